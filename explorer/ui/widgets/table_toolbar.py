"""The table editor's toolbar: add a column, change a column, reset and download."""

from collections import defaultdict
from dataclasses import dataclass, field

import streamlit as st

from explorer.project import actions, queries, table_actions
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.project.view_state import TableViewState
from explorer.tables.column_types import COLUMN_TYPES, get_column_type
from explorer.tables.csv_writer import to_csv
from explorer.tables.edited_table import EditedTable
from explorer.tables.edits import AddColumn, RenameColumn, get_next_column_id
from explorer.tables.roles import name_download
from explorer.ui import session
from explorer.ui.callbacks import get_state_value
from explorer.ui.widgets.controls import InputState, bind_action, bind_input, render_action_button, shorten_labels

_GUESS_ROW_COUNT = 5_000


@dataclass
class _ToolbarState(TableViewState):
    selected_column_ids: defaultdict[str, InputState[int]] = field(default_factory=lambda: defaultdict(InputState))


def render_table_toolbar(analysis: Analysis, table: EditedTable, key: str, is_test_table: bool) -> None:
    spec = analysis.state.get_table_spec(is_test_table)
    with st.popover("Add column", size="small"):
        _render_add_column_form(key, is_test_table)
    # A test table's derived columns belong to the training table.
    column_names = {
        column_id: name
        for column_id, name in table.column_names.items()
        if not (is_test_table and name in table.derived_names)
    }
    # Deleting a column closes the popover, so that a second click cannot delete the next column.
    with st.popover("Change column", size="small", disabled=not column_names, key=f"{key}-change-{len(column_names)}"):
        if column_names:
            _render_column_controls(analysis, column_names, key, is_test_table)
    render_action_button(
        "Reset",
        lambda analysis: actions.reset_edits(analysis.project, is_test_table),
        key=f"{key}-reset",
        disabled=not spec.edits,
        size="small",
    )
    file_name = spec.source.stem + ("-edited.csv" if spec.edits else ".csv")
    if not is_test_table and spec.edits and analysis.state.target_id in table.column_names:
        file_name = name_download(table.frame.head(_GUESS_ROW_COUNT), file_name, analysis.roles.target)
    st.download_button(
        "Download", lambda: to_csv(table.frame), file_name, "text/csv", f"{key}-save", on_click="ignore", size="small"
    )


def _render_add_column_form(key: str, is_test_table: bool) -> None:
    name_key = f"{key}-new-name"

    def handle_submit() -> None:
        name = get_state_value(name_key).strip()

        def add_column(analysis: Analysis) -> Project:
            column_id = get_next_column_id(analysis.state.get_table_spec(is_test_table).edits)
            return actions.add_edit(analysis.project, AddColumn(column_id, name), is_test_table)

        session.dispatch_action(add_column)

    with st.form(f"{key}-add", clear_on_submit=True, border=False):
        st.text_input("Name of the new column", key=name_key)
        st.form_submit_button("Add", on_click=handle_submit)


def _render_column_controls(analysis: Analysis, column_names: dict[int, str], key: str, is_test_table: bool) -> None:
    table = table_actions.get_table(analysis, is_test_table)
    state = session.get_view(_ToolbarState).selected_column_ids[key]
    column_id = bind_input(
        st.selectbox, "Column", state, next(iter(column_names)), f"{key}-column", options=shorten_labels(column_names)
    )
    name = table.column_names[column_id]

    def rename_column(analysis: Analysis, new_name: str) -> Project:
        return actions.add_edit(analysis.project, RenameColumn(column_id, new_name.strip()), is_test_table)

    bind_action(st.text_input, "Name", name, rename_column, key=f"{key}-name-{column_id}")
    if not is_test_table and name not in table.derived_names:
        bind_action(
            st.radio,
            "Type",
            get_column_type(table.frame[name]),
            lambda analysis, column_type: actions.set_column_type(analysis, column_id, column_type),
            options={column_type: column_type.capitalize() for column_type in COLUMN_TYPES},
            horizontal=True,
        )
        if column_id in analysis.read_result.column_names:
            _render_missing_tokens_input(analysis, column_id, key)
    render_action_button(
        "Delete column",
        lambda analysis: table_actions.delete_column(analysis, column_id, is_test_table),
        key=f"{key}-delete-column-{column_id}",
    )


def _render_missing_tokens_input(analysis: Analysis, column_id: int, key: str) -> None:
    def set_tokens(analysis: Analysis, input_text: str) -> Project:
        tokens = tuple(token.strip() for token in input_text.split(";") if token.strip())
        return actions.set_missing_tokens(analysis, column_id, tokens)

    tokens_by_column = dict(analysis.read_result.resolved_options.missing_tokens)
    tokens = tokens_by_column.get(queries.get_source_column_name(analysis, column_id), ())
    label = "Missing values, separated by semicolons"
    bind_action(st.text_input, label, "; ".join(tokens), set_tokens, key=f"{key}-missing-tokens-{column_id}")
