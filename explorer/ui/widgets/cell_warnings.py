"""Warnings about how a table's cells were read, each with the buttons that settle it."""

from dataclasses import replace

import numpy as np
import streamlit as st

from explorer.formatting import MAX_LISTED_ITEMS
from explorer.project import actions, queries, table_actions
from explorer.project.analysis import Analysis
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import Diagnostic, DiagnosticType, ReadChoice, ReadOptions, ReadResult
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import render_action_button
from explorer.ui.widgets.notes import render_expandable_note
from explorer.ui.widgets.read_controls import UpdateHandler, is_unsettled, render_diagnostics


def render_cell_warnings(analysis: Analysis, on_update: UpdateHandler, is_test_table: bool = False) -> None:
    table, options = (
        table_actions.get_table(analysis, is_test_table),
        analysis.state.get_table_spec(is_test_table).options,
    )
    read_result = queries.read_test_file(analysis) if is_test_table else analysis.read_result
    diagnostics, invalid_cells = [], []
    for diagnostic in read_result.diagnostics:
        if not is_unsettled(diagnostic, read_result, options):
            continue
        if diagnostic.type is not DiagnosticType.INVALID_CELLS:
            diagnostics.append(diagnostic)
        elif diagnostic.column_id in table.invalid_cell_messages:
            invalid_cells.append(diagnostic if is_test_table else _add_acceptance(diagnostic, read_result))
    render_diagnostics([*invalid_cells, *diagnostics], on_update, "test-warning" if is_test_table else "warning")
    _render_invalid_rows(invalid_cells, read_result)
    file_column_ids = {diagnostic.column_id for diagnostic in read_result.diagnostics}
    for column_id, message in table.invalid_cell_messages.items():
        if column_id not in file_column_ids:
            text.render_alert(message)
            if not is_test_table:
                _render_type_button(table, column_id)


def _add_acceptance(diagnostic: Diagnostic, read_result: ReadResult) -> Diagnostic:
    """Add the choice that keeps the current reading, and so dismisses the warning."""
    assert diagnostic.column_id is not None
    name = read_result.column_names[diagnostic.column_id]
    column = read_result.table[name]
    is_missing = column[np.isin(read_result.row_ids, diagnostic.row_ids)].isna().all()
    overrides = ReadOptions(column_types=((name, get_column_type(column)),))
    choice = ReadChoice("Treat them as missing" if is_missing else "Keep this reading", overrides)
    return replace(diagnostic, choices=(*diagnostic.choices, choice))


def _render_invalid_rows(diagnostics: list[Diagnostic], read_result: ReadResult) -> None:
    """List the rows that a message abbreviates."""
    for diagnostic in diagnostics[:3]:
        if len(diagnostic.row_ids) > MAX_LISTED_ITEMS and diagnostic.column_id is not None:
            labels = read_result.table.index[np.isin(read_result.row_ids, diagnostic.row_ids)]
            name = read_result.column_names[diagnostic.column_id]
            render_expandable_note(f"All {len(labels):,} such rows of {name}", [str(label) for label in labels], ", ")


def _render_type_button(table: EditedTable, column_id: int) -> None:
    is_text = get_column_type(table.frame[table.column_names[column_id]]) == "text"
    column_type: ColumnType = "number" if is_text else "text"
    with st.container(horizontal=True):
        render_action_button(
            "Read as numbers" if is_text else "Read the column as text",
            lambda analysis: actions.set_column_type(analysis, column_id, column_type),
            key=f"set-type-{column_id}-{column_type}",
            size="small",
        )
