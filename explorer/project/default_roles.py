"""The default task and the columns that are excluded by default.

A column of the file is judged as the file has it, so that no edit or filter changes its role.
"""

import pandas as pd

from explorer.formatting import quote_text
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.stages.table import load_table, read_file
from explorer.project.state import TableSpec
from explorer.tables.column_types import get_column_type
from explorer.tables.edited_table import EditedTable
from explorer.tables.identifiers import get_exclusion_reason
from explorer.tables.reader import ReadResult
from explorer.tables.roles import find_excluded_columns, has_coded_classes
from explorer.tree.dataset.target import is_regression_target


@cached
def infer_default_roles(spec: TableSpec, target_id: int, *, progress: ProgressReporter) -> tuple[bool, dict[str, str]]:
    """Return `is_regression`, and the reason for each excluded column by name."""
    table, read_result = load_table(spec, progress=progress), read_file(spec.source, spec.options, progress=progress)
    source_names, target = read_result.column_names, table.column_names[target_id]
    unchanged_ids = _find_unchanged_columns(table, read_result)
    source_reasons = _find_source_exclusions(read_result, source_names.get(target_id))
    reasons = {}
    for index, (column_id, name) in enumerate(table.column_names.items()):
        if column_id in unchanged_ids:
            reasons[name] = source_reasons.get(source_names[column_id])
        else:
            reasons[name] = get_exclusion_reason(table.unfiltered_frame[name], index == 0, len(table.column_ids) == 2)
    reasons |= _find_target_relatives(table, target)
    if target_id in unchanged_ids:
        is_regression = _is_source_regression_target(read_result, source_names[target_id])
    else:
        is_regression = _is_regression(table.unfiltered_frame[target])
    return is_regression, {name: reason for name, reason in reasons.items() if reason and name != target}


def _find_unchanged_columns(table: EditedTable, read_result: ReadResult) -> set[int]:
    """Return the ids of the file's columns that no edit has changed to or from text."""
    return {
        column_id
        for column_id, name in read_result.column_names.items()
        if column_id in table.column_names
        and get_column_type(read_result.table[name]) == get_column_type(table.frame[table.column_names[column_id]])
    }


@cached
def _find_source_exclusions(read_result: ReadResult, target: str | None) -> dict[str, str]:
    declared_reasons = dict.fromkeys(read_result.declared_ignored, "not a feature, says the file")
    return find_excluded_columns(read_result.table, target) | declared_reasons


@cached
def _is_source_regression_target(read_result: ReadResult, target: str) -> bool:
    return _is_regression(read_result.table[target])


def _is_regression(column: pd.Series) -> bool:
    return is_regression_target(column) and not has_coded_classes(column)


def _find_target_relatives(table: EditedTable, target: str) -> dict[str, str]:
    """Return the columns that share their source with `target`, and would therefore leak it."""
    get_sources = table.preparation.get_source_columns
    (source,) = get_sources([target])
    reason = "derived from the target" if source == target else f"derived from {quote_text(source)}, as the target is"
    relatives = {name: reason for name in table.derived_names if get_sources([name]) == [source]}
    return relatives | {source: "the source of the target"}
