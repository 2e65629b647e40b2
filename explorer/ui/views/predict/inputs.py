"""The Predict page's inputs: the form for one row, and the fallback class."""

from functools import partial
from typing import Any

import streamlit as st

from explorer.formatting import format_value, to_single_line
from explorer.project.analysis import Analysis
from explorer.project.column_values import list_values
from explorer.project.prediction import get_input_columns
from explorer.tables.edited_table import EditedTable
from explorer.tables.schema import get_column_schema
from explorer.tree.tree import Tree
from explorer.ui import session
from explorer.ui.views.predict.state import PredictViewState, RowFormState
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_input, bind_value
from explorer.ui.widgets.notes import render_list_note

# With more features than this, the form omits those that the tree does not use.
_MAX_FULL_FORM_FEATURE_COUNT = 5
_MAX_WIDE_INPUT_COUNT = 6


def render_row_form(analysis: Analysis) -> dict[str, str | None]:
    """Return the input text by column name. The form asks for the source of a derived feature."""
    tree, table, form = analysis.tree, analysis.table, _get_form_state(analysis)
    all_names, used_names = table.preparation.get_source_columns(tree.features), get_input_columns(analysis)
    names = all_names if len(all_names) <= _MAX_FULL_FORM_FEATURE_COUNT else used_names
    width = 310 if len(names) <= _MAX_WIDE_INPUT_COUNT else 140
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for index, name in enumerate(names):
            with st.container(width=width, key=f"field-{index}"):
                _render_input(form, table, name)
    st.button("Clear", on_click=form.clear_inputs, size="small")
    if form.initial_row_label is not None:
        text.render_caption(f"Filled in from row {form.initial_row_label}; change any field, or type a new value.")
    if unused_names := [name for name in all_names if name not in used_names]:
        render_list_note("The tree never splits on", unused_names)
    return {name: form.inputs.get(column_id) for column_id, name in table.column_names.items()}


def _get_form_state(analysis: Analysis) -> RowFormState:
    """When the source file changes, fill the form from the first test row, or the first row if there is none."""
    form, table = session.get_view(RowFormState), analysis.table
    source_hash = hash(analysis.state.table.source)
    if form.source_hash != source_hash:
        row = table.frame.iloc[[int(analysis.split.test_mask.argmax())]]
        form.inputs = {
            column_id: get_column_schema(row[name]).format_value(row[name].tolist()[0])
            for column_id, name in table.column_names.items()
            if not row[name].hasnans
        }
        form.source_hash, form.initial_row_label = source_hash, row.index[0]
    return form


def _render_input(form: RowFormState, table: EditedTable, name: str) -> None:
    """A widget's own label is Markdown, so it is hidden and only names the field for assistive technology."""
    column_id, schema = table.column_ids_by_name[name], get_column_schema(table.frame[name])
    value, on_change = form.inputs.get(column_id) or "", partial(form.set_input, column_id)
    unit = f" ({schema.display_unit})" if schema.display_unit and not schema.is_clock_time else ""
    st.html(text.format_paragraph(name + unit, "field-label"))
    # Even a hidden label would load a Markdown image.
    label, key = to_single_line(name).replace("![", "! ["), f"feature-input-{column_id}-{schema.column_type}"
    arguments: dict[str, Any] = {"label_visibility": "collapsed"}
    if schema.column_type == "text":
        options = {"": "(missing)"} | {item: item for item in (*list_values(table, name), value) if item}
        bind_value(st.selectbox, label, value, on_change, key, options=options, accept_new_options=True, **arguments)
    else:
        bind_value(st.text_input, label, value, on_change, key, placeholder="missing", **arguments)


def select_fallback_class(tree: Tree) -> Any:
    """Return the class to predict for a value with no branch, or None. Only a multiway split can lack a branch."""
    if tree.is_regression or tree.parameters.algorithm != "id3":
        return None
    classes = {repr(label): label for label in tree.classes}
    options = {"": "The commonest class at that node"} | {key: format_value(label) for key, label in classes.items()}
    state = session.get_view(PredictViewState).fallback_key
    key = bind_input(
        st.selectbox, "If a value has no branch, answer", state, "", "fallback", options=options, width=310
    )
    return classes.get(key)
