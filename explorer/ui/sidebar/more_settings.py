"""The controls under More settings: a leaf limit, weights, stopping rules and the details of the search."""

from contextlib import suppress
from functools import partial

import streamlit as st

from explorer.errors import TableError
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.queries import get_weight_columns
from explorer.project.state import Project
from explorer.tree.parameters import TreeParameters
from explorer.ui.sidebar.parameters import bind_count, bind_parameter
from explorer.ui.sidebar.size import render_leaf_limit
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_action, shorten_labels

_NO_WEIGHT_COLUMN = "none"
_MAX_CUSTOM_WEIGHT_CLASSES = 10


def render_more_settings(analysis: Analysis) -> None:
    render_leaf_limit(analysis.parameters)
    if not analysis.roles.is_regression and "error" in analysis.parameters.criteria:
        bind_action(
            st.checkbox,
            "Split by misclassification error",
            analysis.parameters.criterion == "error",
            lambda analysis, value: actions.set_parameters(analysis.project, criterion="error" if value else None),
        )
    _render_weight_column(analysis)
    # If the training rows cannot be encoded, the page reports the error.
    with st.container(), suppress(TableError):
        if not analysis.roles.is_regression and analysis.parameters.is_supported("class_weight"):
            _render_class_weights(analysis)
    _render_stopping_controls(analysis.parameters)
    _render_search_controls(analysis.parameters)


def _render_weight_column(analysis: Analysis) -> None:
    if columns := get_weight_columns(analysis):
        bind_action(
            st.selectbox,
            "Weight or count column",
            analysis.state.weight_column_id if analysis.roles.weight else _NO_WEIGHT_COLUMN,
            lambda analysis, value: actions.set_weight_column(
                analysis.project, None if value == _NO_WEIGHT_COLUMN else value
            ),
            options={_NO_WEIGHT_COLUMN: "None", **shorten_labels(columns)},
            help="Each row counts as many times as this column says.",
        )


def _render_class_weights(analysis: Analysis) -> None:
    class_weight, labels = analysis.parameters.class_weight, analysis.dataset.target.classes
    mode = "custom" if isinstance(class_weight, tuple) else class_weight or "equal"
    options = {"equal": "Every row counts the same", "balanced": "Every class counts the same"}
    if len(labels) <= _MAX_CUSTOM_WEIGHT_CLASSES or mode == "custom":
        options["custom"] = "Custom"
    bind_action(st.radio, "Class weights", mode, _set_class_weight_mode, options=options)
    if not isinstance(class_weight, tuple):
        return
    for index, label in enumerate(labels[:_MAX_CUSTOM_WEIGHT_CLASSES]):
        with st.container(horizontal=True, vertical_alignment="center"):
            # A widget's label is Markdown, so it cannot hold the user's text.
            text.render_paragraph(str(label))
            bind_action(
                st.number_input,
                f"Weight of class {index + 1}",
                dict(class_weight).get(str(label), 1.0),
                partial(_set_class_weight, label),
                min_value=1e-9,
                max_value=1e9,
                step=1.0,
                format="%g",
                label_visibility="collapsed",
                width=90,
            )


def _set_class_weight(label: object, analysis: Analysis, weight: float) -> Project:
    return actions.set_class_weight(analysis, label, weight)


def _set_class_weight_mode(analysis: Analysis, mode: str) -> Project:
    return actions.set_parameters(analysis.project, class_weight={"equal": None, "custom": ()}.get(mode, mode))


def _render_stopping_controls(parameters: TreeParameters) -> None:
    bind_count("Fewest rows in a leaf", parameters, "min_samples_leaf", 2 if parameters.algorithm == "c45" else 1)
    bind_count("Fewest rows to split", parameters, "min_samples_split", 2)
    bind_parameter(st.number_input, "Smallest gain", parameters, "min_gain", min_value=0.0, step=0.01, format="%g")


def _render_search_controls(parameters: TreeParameters) -> None:
    thresholds = {"observed": "A value from the table", "midpoint": "Midway between values"}
    bind_parameter(st.radio, "Thresholds", parameters, "thresholds", options=thresholds)
    if not parameters.is_multiway:
        categories = {"single": "One value", "subsets": "Subsets"}
        bind_parameter(st.radio, "Text splits", parameters, "categories", options=categories)
    ties = {"first": "The first wins", "last": "The last wins"}
    bind_parameter(st.radio, "Of equal gains", parameters, "ties", value=parameters.tie_rule, options=ties)
