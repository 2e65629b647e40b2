"""The Prepare pane: the steps so far, and the forms that derive a column, filter rows and order categories."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial

import streamlit as st

from explorer.formatting import format_count, quote_text
from explorer.project import actions, table_actions
from explorer.project.analysis import Analysis
from explorer.project.column_values import list_values
from explorer.project.state import Project
from explorer.project.view_state import ViewState
from explorer.tables.column_types import get_column_type
from explorer.tables.edits import DeleteColumn, FilterRows, SetCategoryOrder
from explorer.tables.profiles import profile_column
from explorer.ui import session
from explorer.ui.views.data.prepare.derive import render_derive_form
from explorer.ui.views.data.prepare.forms import bind_field, get_form, reset_forms, select_column
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import InputState, bind_input, render_action_button

_MAX_ORDERED_CATEGORY_COUNT = 100


class Operation(StrEnum):
    DERIVE = "Derive a column"
    FILTER = "Filter rows"
    ORDER = "Order categories"


@dataclass
class _PrepareState(ViewState):
    operation: InputState[Operation] = field(default_factory=InputState)


@dataclass
class _FilterForm:
    minimum: str
    maximum: str
    categories: list[str]
    excludes_categories: bool
    keep_missing: bool


@dataclass
class _OrderForm:
    categories: list[str]


def render_prepare_pane(analysis: Analysis) -> None:
    state = session.get_view(_PrepareState).operation
    arguments = {"options": list(Operation), "horizontal": True, "label_visibility": "collapsed"}
    operation = bind_input(st.radio, "Operation", state, Operation.DERIVE, "prepare-operation", **arguments)
    with st.container(border=True):
        match operation:
            case Operation.DERIVE:
                render_derive_form(analysis)
            case Operation.FILTER:
                _render_filter_form(analysis)
            case Operation.ORDER:
                _render_order_form(analysis)
    _render_steps(analysis)


def _render_steps(analysis: Analysis) -> None:
    preparation, column_ids = analysis.table.preparation, analysis.table.column_ids_by_name
    removals: list[DeleteColumn | FilterRows | SetCategoryOrder] = [
        *(DeleteColumn(column_ids[derived.name]) for derived in preparation.derived_columns),
        *(FilterRows(column_ids[row_filter.column]) for row_filter in preparation.filters),
        *(SetCategoryOrder(column_ids[order.column], ()) for order in preparation.orders),
    ]
    for description, edit in zip(preparation.describe_steps(), removals, strict=True):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.render_paragraph(description)
            key = f"remove-{type(edit).__name__}-{edit.column_id}"
            render_action_button("Remove", partial(_remove_step, edit=edit), key=key, size="small")


def _remove_step(analysis: Analysis, edit: DeleteColumn | FilterRows | SetCategoryOrder) -> Project:
    reset_forms()
    if isinstance(edit, DeleteColumn):
        return table_actions.delete_column(analysis, edit.column_id)
    return actions.add_edit(analysis.project, edit)


def _render_filter_form(analysis: Analysis) -> None:
    table = analysis.table
    column_id = select_column(table.column_names, table.column_ids[0])
    name = table.column_names[column_id]
    column = table.unfiltered_frame[name]
    is_text = get_column_type(column) == "text"
    current = next(
        (item.edit for item in table.preparation.filters if item.column == name),
        FilterRows(column_id, keep_missing=False),
    )
    form = get_form(
        column_id,
        _FilterForm(
            current.minimum or "",
            current.maximum or "",
            list(current.categories),
            current.excludes_categories,
            current.keep_missing,
        ),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_text:
            options = {False: "only these values", True: "all but these values"}
            bind_field(st.selectbox, "Keep", form, "excludes_categories", options=options, width=180)
            values = list(dict.fromkeys([*list_values(table, name), *form.categories]))
            bind_field(st.multiselect, "Values", form, "categories", options=values, placeholder="Any")
        else:
            bind_field(st.text_input, "At least", form, "minimum", placeholder="Any", width=150)
            bind_field(st.text_input, "At most", form, "maximum", placeholder="Any", width=150)
    if missing_count := int(column.isna().sum()):
        bind_field(
            st.checkbox, f"Keep the {format_count(missing_count, 'row')} where it is missing", form, "keep_missing"
        )
    summary = "" if is_text else f"Values: {profile_column(column).summary}. "
    text.render_caption(f"{summary}No row moves between training and test.")

    def apply_filter(analysis: Analysis) -> Project:
        if is_text:
            edit = FilterRows(
                column_id, None, None, tuple(form.categories), form.excludes_categories, form.keep_missing
            )
        else:
            bounds = (form.minimum.strip() or None, form.maximum.strip() or None)
            edit = FilterRows(column_id, *bounds, keep_missing=form.keep_missing)
        return table_actions.filter_rows(analysis, edit)

    render_action_button("Apply the filter", apply_filter, type="primary", size="small")


def _render_order_form(analysis: Analysis) -> None:
    table, target_id = analysis.table, analysis.state.target_id
    column_names = {
        column_id: name
        for column_id, name in table.column_names.items()
        if column_id != target_id and get_column_type(table.frame[name]) == "text"
    }
    if not column_names:
        text.render_caption("Only a text feature can be ordered, and this table has none.")
        return
    column_id = select_column(column_names, next(iter(column_names)))
    values = list_values(table, column_names[column_id])
    if len(values) > _MAX_ORDERED_CATEGORY_COUNT:
        name = quote_text(column_names[column_id])
        text.render_caption(f"{name} has more than the limit of {_MAX_ORDERED_CATEGORY_COUNT} categories to order.")
        return
    form = get_form(column_id, _OrderForm(values))
    form.categories = [value for value in form.categories if value in values]
    bind_field(st.multiselect, "From lowest to highest", form, "categories", options=values)
    text.render_caption(
        "Remove a value and choose it again to move it to the end. CART then splits the column at a threshold."
    )

    def set_order(analysis: Analysis) -> Project:
        return actions.add_edit(
            analysis.project, SetCategoryOrder(column_id, tuple(dict.fromkeys([*form.categories, *values])))
        )

    render_action_button("Set the order", set_order, type="primary", size="small")
