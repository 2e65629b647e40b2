"""The editable grid, for the training table or the test table."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.formatting import truncate_text
from explorer.project import queries, table_actions
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.project.view_state import TransientViewState
from explorer.tables.column_types import get_column_type
from explorer.tables.edited_table import EditedTable
from explorer.tables.edits import AddRow, DeleteRows, Edit, Edits, SetCell, get_next_row_id
from explorer.tables.schema import get_column_schema
from explorer.ui import session
from explorer.ui.callbacks import get_state_value
from explorer.ui.widgets.cell_warnings import render_cell_warnings
from explorer.ui.widgets.grid import ROW_HEIGHT, select_page
from explorer.ui.widgets.grid_paste import mount_paste_handler
from explorer.ui.widgets.read_controls import render_read_popover
from explorer.ui.widgets.table_toolbar import render_table_toolbar

_MAX_PAGE_ROW_COUNT = 1_000
_MAX_PAGE_CELL_COUNT = 60_000
_ROW_LABEL_COLUMN = "row"
_DERIVED_DECIMAL_COUNT = 4
_PAGER_HEIGHT = 45
# A column is as wide as its title, so a long one would push its values out of view.
_MAX_TITLE_LENGTH = 32


@dataclass
class _MountedEditor:
    """`st.data_editor` reports cumulative changes to `base_frame`, and loses edits if that frame changes."""

    widget_key: str
    dependencies: tuple[object, ...]  # a change to any of them requires a new editor
    base_frame: pd.DataFrame  # columns are named by column id
    row_ids: np.ndarray
    base_edits: Edits  # already applied to `base_frame`
    reported_edits: Edits  # `base_edits` plus this editor's changes; any other edits require a new editor


@dataclass
class _EditorState(TransientViewState):
    editors: dict[str, _MountedEditor] = field(default_factory=dict)


def render_table_editor(analysis: Analysis, height: int, is_test_table: bool = False) -> None:
    key = "test-editor" if is_test_table else "editor"
    spec, table = analysis.state.get_table_spec(is_test_table), table_actions.get_table(analysis, is_test_table)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        render_table_toolbar(analysis, table, key, is_test_table)
        if is_test_table and spec.source.data:
            render_read_popover(spec.options, queries.read_test_file(analysis), _update_test_options, key)
    if is_test_table:
        with st.container():
            render_cell_warnings(analysis, _update_test_options, is_test_table)

    grid_container = st.container(key=f"{key}-grid")
    page_size = min(_MAX_PAGE_ROW_COUNT, _MAX_PAGE_CELL_COUNT // max(len(table.column_names), 1))
    page = select_page(len(table.frame), page_size, f"{key}-page")
    editor = _get_editor(analysis, page, key, is_test_table)

    def handle_change() -> None:
        edits = editor.base_edits + _convert_changes(get_state_value(editor.widget_key), editor)
        editor.reported_edits = edits

        def enter_edits(analysis: Analysis) -> Project:
            if analysis.state.get_table_spec(is_test_table).source != spec.source:
                return analysis.project  # a paste has replaced the table
            return table_actions.enter_edits(analysis, edits, is_test_table)

        session.dispatch_action(enter_edits)

    with grid_container:
        mount_paste_handler(table, key, is_test_table)
        st.data_editor(
            editor.base_frame,
            height=height - _PAGER_HEIGHT * (len(table.frame) > page_size),
            hide_index=True,
            column_config=_build_column_configs(table),
            num_rows="dynamic",
            key=editor.widget_key,
            on_change=handle_change,
            row_height=ROW_HEIGHT,
            placeholder="",
        )


def _update_test_options(update: table_actions.OptionsUpdate) -> None:
    session.dispatch_action(lambda analysis: table_actions.update_test_read_options(analysis, update))


def _get_editor(analysis: Analysis, page: slice, key: str, is_test_table: bool) -> _MountedEditor:
    """Return the mounted editor, or a new one if anything other than its own changes has altered what it shows."""
    state, table = analysis.state, table_actions.get_table(analysis, is_test_table)
    spec, preparation = state.get_table_spec(is_test_table), table.preparation
    input_names = {derived.source for derived in preparation.derived_columns} | {
        item.column for item in preparation.filters
    }
    input_edits = [
        edit
        for edit in spec.edits
        if isinstance(edit, SetCell) and table.column_names.get(edit.column_id) in input_names
    ]
    training_spec = state.table if is_test_table else None
    dependencies = (spec.source, spec.options, page, state.holdout, state.target_id, training_spec, input_edits)
    editors = session.get_view(_EditorState).editors
    editor = editors.get(key)
    if (
        not editor
        or (editor.dependencies, editor.reported_edits) != (dependencies, spec.edits)
        or editor.widget_key not in st.session_state
    ):
        editor = editors[key] = _MountedEditor(
            widget_key=f"{key}-{secrets.token_hex(4)}",
            dependencies=dependencies,
            base_frame=_build_base_frame(table, page),
            row_ids=table.row_ids[page],
            base_edits=spec.edits,
            reported_edits=spec.edits,
        )
    return editor


def _build_base_frame(table: EditedTable, page: slice) -> pd.DataFrame:
    """Every cell is text, because the grid's own number and date cells would parse an input in their own way."""
    rows = table.frame.iloc[page]
    arrays: dict[str, Any] = {_ROW_LABEL_COLUMN: rows.index.to_numpy(float)}
    for column_id, (name, values) in zip(table.column_ids, rows.items(), strict=True):
        schema = get_column_schema(values)
        if name in table.derived_names and schema.column_type == "number":
            values = values.round(_DERIVED_DECIMAL_COUNT)
        texts = [None if pd.isna(value) else schema.format_value(value) for value in values.tolist()]
        arrays[str(column_id)] = pd.array(texts, "str")
    return pd.DataFrame(arrays, copy=False)


def _build_column_configs(table: EditedTable) -> dict[str, Any]:
    configs = {
        _ROW_LABEL_COLUMN: st.column_config.NumberColumn("row", disabled=True, pinned=True, width=55, format="%d")
    }
    for column_id, name in table.column_names.items():
        # A change of configuration resets the open cell, and an added column's type changes as the user types.
        is_number = (column_id >= 0 or name in table.derived_names) and get_column_type(table.frame[name]) == "number"
        configs[str(column_id)] = st.column_config.TextColumn(
            truncate_text(name, _MAX_TITLE_LENGTH),
            disabled=name in table.derived_names,
            alignment="right" if is_number else None,
        )
    return configs


def _convert_changes(changes: dict[str, Any], editor: _MountedEditor) -> Edits:
    edits: list[Edit] = []
    for row_index, values in changes["edited_rows"].items():
        edits += _build_cell_edits(int(editor.row_ids[int(row_index)]), values)
    for added_index, values in enumerate(changes["added_rows"]):
        row_id = get_next_row_id(editor.base_edits) - added_index
        edits += [AddRow(row_id), *_build_cell_edits(row_id, values)]
    if changes["deleted_rows"]:
        edits.append(DeleteRows(tuple(editor.row_ids[changes["deleted_rows"]].tolist())))
    return tuple(edits)


def _build_cell_edits(row_id: int, values: dict[str, Any]) -> list[SetCell]:
    """Ignore keys of `values` that are not column ids, such as the row label."""
    return [
        SetCell(row_id, int(column_key), value)
        for column_key, value in values.items()
        if column_key.lstrip("-").isdigit()
    ]
