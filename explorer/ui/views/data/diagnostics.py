"""Warnings about the table, each with a button that resolves it, and notes on what was excluded."""

from explorer.formatting import format_count, format_list, quote_text
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import DiagnosticType, ReadResult
from explorer.tables.roles import explain_skipped_target, guess_target
from explorer.ui.views.data.read_options import update_read_options
from explorer.ui.widgets import text
from explorer.ui.widgets.cell_warnings import render_cell_warnings
from explorer.ui.widgets.controls import render_action_button
from explorer.ui.widgets.notes import render_expandable_note

_MAX_ALERT_COUNT = 3
_MAX_READER_NOTE_COUNT = 3


def render_diagnostics(analysis: Analysis, include_reader_notes: bool) -> None:
    if include_reader_notes:
        render_cell_warnings(analysis, update_read_options)
    for feature in queries.get_leaking_features(analysis)[:_MAX_ALERT_COUNT]:
        _render_leakage_alert(analysis, feature)
    _render_role_notes(analysis)
    if include_reader_notes:
        _render_reader_notes(analysis.read_result)


def _render_leakage_alert(analysis: Analysis, feature: str) -> None:
    column_id = analysis.table.column_ids_by_name[feature]
    text.render_alert(
        f"{quote_text(feature)} alone predicts {quote_text(analysis.roles.target)} almost perfectly. "
        "If it is known only after the outcome, that is target leakage."
    )
    render_action_button(
        "Leave it out",
        lambda analysis: actions.set_feature_override(analysis.project, column_id, is_included=False),
        key=f"exclude-{column_id}",
        size="small",
    )


def _render_role_notes(analysis: Analysis) -> None:
    table, roles, spec = analysis.table, analysis.roles, analysis.state.table
    names = [name for name in roles.exclusion_reasons if name not in roles.features]
    exclusions = [f"{quote_text(name)} ({roles.exclusion_reasons[name]})" for name in names]
    if len(exclusions) == 1:
        text.render_caption(f"Left out of the features: {exclusions[0]}.")
    elif exclusions:
        render_expandable_note(f"Left out of the features: {format_list(names)}.", exclusions)
    if missing_target_count := queries.count_missing_targets(analysis):
        text.render_caption(f"{format_count(missing_target_count, 'row')} with a missing target: left out.")
    if table.preparation.filters:
        conditions = "; ".join(row_filter.description for row_filter in table.preparation.filters)
        hidden_count = len(table.unfiltered_frame) - len(table.frame)
        text.render_caption(f"{format_count(hidden_count, 'row')} filtered out, to keep those where {conditions}.")
    if not spec.edits and (note := _explain_guess(table, spec.source.name, roles.target)):
        text.render_caption(note)


@cached
def _explain_guess(table: EditedTable, file_name: str, target: str) -> str | None:
    note = explain_skipped_target(table.frame, target)
    return note if note and guess_target(table.frame, file_name) == target else None


def _render_reader_notes(read_result: ReadResult) -> None:
    """Those with choices are among the cell warnings."""
    messages = [
        item.message for item in read_result.diagnostics if item.type is DiagnosticType.INFO and not item.choices
    ]
    for message in messages[:_MAX_READER_NOTE_COUNT]:
        text.render_caption(message)
    if remaining := messages[_MAX_READER_NOTE_COUNT:]:
        render_expandable_note(format_count(len(remaining), "more note"), remaining, " ")
