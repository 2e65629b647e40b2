"""The form that derives a column."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

import pandas as pd
import streamlit as st

from explorer.errors import TableError
from explorer.formatting import format_list
from explorer.project import table_actions
from explorer.project.analysis import Analysis
from explorer.project.column_values import list_values
from explorer.project.state import Project
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.derived_columns import DerivedColumn
from explorer.tables.edits import Bins, Groups, Logarithm, Threshold, Transform
from explorer.tables.profiles import profile_column
from explorer.tables.schema import get_column_schema
from explorer.ui.views.data.prepare.forms import bind_field, get_form, reset_forms, select_column
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import render_action_button


class Method(StrEnum):
    LOGARITHM = "Logarithm"
    THRESHOLD = "Threshold"
    BINS = "Bins"
    GROUPS = "Groups"


_METHODS: dict[ColumnType, list[Method]] = {
    "number": list(Method),
    "date": [Method.THRESHOLD, Method.BINS],
    "text": [Method.GROUPS],
}
_MAX_GROUP_COUNT = 20


@dataclass
class _Group:
    members: list[str] = field(default_factory=list)
    label: str = ""


@dataclass
class _DeriveForm:
    method: Method
    is_target: bool
    threshold: str
    edges: str
    base: Literal["e", "10", "2"] = "e"
    add_one: bool = False
    is_inclusive: bool = True
    groups: list[_Group] = field(default_factory=list)
    other_label: str = ""
    name: str = ""

    def to_transform(self) -> Transform:
        match self.method:
            case Method.LOGARITHM:
                return Logarithm(self.base, self.add_one)
            case Method.THRESHOLD:
                return Threshold(self.threshold.strip(), self.is_inclusive)
            case Method.BINS:
                return Bins(tuple(edge.strip() for edge in self.edges.split(";") if edge.strip()))
            case Method.GROUPS:
                groups = (
                    (group.label.strip() or format_list(group.members), tuple(group.members))
                    for group in self.groups
                    if group.members
                )
                return Groups(tuple(groups), self.other_label.strip() or None)

    def get_name(self, source: str) -> str:
        default_names = {
            Method.LOGARITHM: f"log{self.base.strip('e')} {source}",
            Method.THRESHOLD: f"{source} {'at least' if self.is_inclusive else 'over'} {self.threshold.strip()}",
            Method.BINS: f"{source} bin",
            Method.GROUPS: f"{source} group",
        }
        return self.name.strip() or default_names[self.method]


def render_derive_form(analysis: Analysis) -> None:
    table, target_id = analysis.table, analysis.state.target_id
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column_id = select_column(table.column_names, target_id)
        source = table.frame[table.column_names[column_id]]
        methods = _METHODS[get_column_type(source)]
        form = get_form(column_id, _create_form(source, is_target=column_id == target_id))
        form.method = form.method if form.method in methods else methods[0]
        bind_field(st.selectbox, "Method", form, "method", options=methods, width=150)
    _render_method_fields(analysis, form, source)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bind_field(st.text_input, "New column", form, "name", placeholder=form.get_name(str(source.name)), width=230)
        bind_field(st.checkbox, "Make it the target", form, "is_target")
    text.render_caption(_describe_result(source, form.to_transform()))

    def add_column(analysis: Analysis) -> Project:
        name = form.get_name(str(source.name))
        project = table_actions.derive_column(analysis, name, column_id, form.to_transform(), form.is_target)
        reset_forms()
        return project

    render_action_button("Add the column", add_column, type="primary", size="small")


def _create_form(source: pd.Series, is_target: bool) -> _DeriveForm:
    """Suggest the median as a threshold, and the quartiles as cut points."""
    schema, values = get_column_schema(source), source.dropna()
    quartiles = ["", "", ""]
    if schema.column_type != "text" and len(values):
        quantiles = values.quantile([0.25, 0.5, 0.75], interpolation="higher").tolist()
        quartiles = [
            schema.format_value(float(f"{value:.6g}") if isinstance(value, float) else value) for value in quantiles
        ]
    return _DeriveForm(_METHODS[schema.column_type][0], is_target, quartiles[1], "; ".join(dict.fromkeys(quartiles)))


def _render_method_fields(analysis: Analysis, form: _DeriveForm, source: pd.Series) -> None:
    if form.method is Method.GROUPS:
        _render_group_fields(form, list_values(analysis.table, str(source.name)))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        match form.method:
            case Method.LOGARITHM:
                bind_field(
                    st.selectbox, "Base", form, "base", options={"e": "e (natural)", "10": "10", "2": "2"}, width=230
                )
                bind_field(st.checkbox, "Add 1 first", form, "add_one")
            case Method.THRESHOLD:
                options = {True: "at least", False: "more than"}
                bind_field(st.selectbox, "Yes where it is", form, "is_inclusive", options=options, width=230)
                bind_field(st.text_input, "Threshold", form, "threshold", width=150)
            case Method.BINS:
                bind_field(st.text_input, "Cut points, with semicolons between", form, "edges", width=396)


def _render_group_fields(form: _DeriveForm, values: list[str]) -> None:
    """A value can be in only one group. An empty group follows the last that has values."""
    if not form.groups or (form.groups[-1].members and len(form.groups) < _MAX_GROUP_COUNT):
        form.groups.append(_Group())
    for number, group in enumerate(form.groups, start=1):
        taken = {value for other in form.groups if other is not group for value in other.members}
        options = list(dict.fromkeys([*(value for value in values if value not in taken), *group.members]))
        with st.container(horizontal=True):
            label, key = f"Values of group {number}", f"prepare-group-{number}"
            bind_field(st.multiselect, label, group, "members", key=key, options=options, width=300)
            bind_field(st.text_input, f"Name of group {number}", group, "label", key=f"{key}-name", width=150)
    bind_field(st.text_input, "Name for all other values", form, "other_label", placeholder="Keep them", width=230)


def _describe_result(source: pd.Series, transform: Transform) -> str:
    try:
        table_actions.check_transform(source, transform)
    except TableError as error:
        return str(error)
    values = DerivedColumn("", str(source.name), transform, get_column_schema(source)).compute_values(source)
    if get_column_type(values) == "number":
        summary = profile_column(values).summary
    else:
        group_labels = [label for label, _ in transform.groups] if isinstance(transform, Groups) else []
        counts = sorted(values.value_counts(sort=False).items(), key=lambda item: item[0] not in group_labels)
        summary = format_list([f"{value} ({count:,})" for value, count in counts] or ["none"])
    missing_count = int(values.isna().sum())
    return f"Values: {summary}{f'; {missing_count:,} missing' if missing_count else ''}."
