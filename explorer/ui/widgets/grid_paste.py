"""Handles the pastes that the editor's grid would truncate, or whose headings it would take for a row."""

from typing import Any

from explorer.errors import TableError
from explorer.formatting import format_count
from explorer.project import actions, table_actions
from explorer.project.analysis import Analysis
from explorer.project.stages.table import read_file
from explorer.project.state import Project, SourceFile
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import ReadOptions
from explorer.ui import session
from explorer.ui.components import mount_component
from explorer.ui.loading import open_source
from explorer.ui.widgets.file_input import PASTED_FILE_NAME
from explorer.web.assets import Component

_MAX_CHECKED_ROW_COUNT = 1_000


def mount_paste_handler(table: EditedTable, key: str, is_test_table: bool) -> None:
    """Mount it in the container of the grid, whose key must be `key` followed by "-grid"."""
    is_empty = len(table.frame) <= _MAX_CHECKED_ROW_COUNT and not table.frame.notna().to_numpy().any()

    def handle_paste(paste: dict[str, Any]) -> None:
        if paste["fillsTable"]:
            session.dispatch_action(
                lambda analysis: _fill_table(analysis, paste["text"], paste["width"], is_test_table)
            )
            return
        session.set_notification(
            f"Nothing was pasted: the cells span {format_count(paste['width'], 'column')}, and only "
            f"{paste['capacity']:,} can be edited from the selected cell on. Select another cell, add columns, "
            "or open the cells as a new table with Paste, above."
        )

    payload = {"containerClass": f"st-key-{key}-grid", "columnCount": len(table.column_ids), "isEmpty": is_empty}
    mount_component(Component.GRID_PASTE, f"{key}-paste", payload, paste=handle_paste)


def _fill_table(analysis: Analysis, text: str, width: int, is_test_table: bool) -> Project:
    """Open `text` as a file if it has headings or more columns than the table. Otherwise keep the table's columns."""
    source = SourceFile(PASTED_FILE_NAME, text.encode())
    if width <= len(table_actions.get_table(analysis, is_test_table).column_ids) and not _has_header(analysis, source):
        return table_actions.fill_empty_table(analysis, text, is_test_table)
    if is_test_table:
        return actions.open_test_table(analysis, source)
    parameters = analysis.state.parameters
    return actions.set_parameters(
        open_source(analysis, source), algorithm=parameters.algorithm, criterion=parameters.criterion
    )


def _has_header(analysis: Analysis, source: SourceFile) -> bool:
    try:
        return bool(read_file(source, ReadOptions(), progress=analysis.progress).resolved_options.header_row)
    except TableError:
        return False
