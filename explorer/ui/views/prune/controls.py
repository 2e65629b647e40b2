"""The controls of the Prune page. All but the download change the project, so every page follows."""

import sys
from collections.abc import Callable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.tables.csv_writer import to_csv
from explorer.tree.parameters import MAX_CONFIDENCE, TreeParameters
from explorer.ui import session
from explorer.ui.views.prune.state import SlowJobState, bind_change
from explorer.ui.widgets import text

_COST_COMPLEXITY = "cost_complexity"
_METHOD_NAMES = {
    "none": "No pruning",
    "auto": "Automatic",
    _COST_COMPLEXITY: "Cost-complexity",
    "reduced_error": "Reduced-error",
    "pessimistic": "Pessimistic",
}
_COST_NAMES = {"impurity": "Cost by impurity", "error": "Cost by error"}
_RULE_NAMES = {"min": "Least error", "one_se": "One standard error"}
_FOLD_COUNTS = (2, 3, 4, 5, 6, 10, 20)
_MIN_CONFIDENCE = 0.0001


def render_method_controls(analysis: Analysis) -> None:
    parameters = analysis.parameters
    method = _get_method(parameters)
    options = {
        key: name for key, name in _METHOD_NAMES.items() if key != "pessimistic" or not analysis.roles.is_regression
    }
    if parameters.algorithm == "c45":
        options = {"pessimistic": "C4.5's pruning"}
    bind_change(st.selectbox, "Method", method, _set_method, options=options, width=152, label_visibility="collapsed")
    if method == "pessimistic":
        _render_label("Confidence")
        bind_change(
            st.number_input,
            "Confidence",
            float(parameters.confidence),
            lambda analysis, value: actions.set_parameters(analysis.project, confidence=value),
            min_value=min(_MIN_CONFIDENCE, float(parameters.confidence)),
            max_value=MAX_CONFIDENCE,
            step=0.05,
            format="%g",
            width=124,
            label_visibility="collapsed",
        )
    elif method == _COST_COMPLEXITY:
        _render_alpha_input(parameters)
        with st.popover("Options"):
            render_cost_controls(analysis)


def render_cost_controls(analysis: Analysis) -> None:
    parameters = analysis.parameters
    if not analysis.roles.is_regression:
        bind_change(
            st.selectbox,
            "Cost",
            parameters.ccp_cost,
            _set_cost,
            options=_COST_NAMES,
            width=175,
            label_visibility="collapsed",
        )
    rule = parameters.ccp_rule if parameters.ccp_alpha == "auto" else None
    bind_change(
        st.selectbox,
        "Rule for α",
        rule,
        _set_rule,
        options=_RULE_NAMES,
        placeholder="Choose α by…",
        width=195,
        label_visibility="collapsed",
    )
    render_fold_control(parameters)


def render_fold_control(parameters: TreeParameters) -> None:
    fold_counts = sorted({*_FOLD_COUNTS, parameters.fold_count or _FOLD_COUNTS[0]})
    bind_change(
        st.selectbox,
        "Folds",
        parameters.fold_count or 0,
        lambda analysis, fold_count: actions.set_parameters(analysis.project, fold_count=fold_count or None),
        options={0: "Default folds"} | {fold_count: f"{fold_count} folds" for fold_count in fold_counts},
        width=150,
        label_visibility="collapsed",
    )


def render_slow_job_button(label: str) -> None:
    def allow_slow_jobs() -> None:
        session.get_view(SlowJobState).is_allowed = True

    st.button(
        label, on_click=allow_slow_jobs, type="primary", help="This fits many trees, which takes a while on this table."
    )


def render_download_button(
    toolbar: DeltaGenerator, analysis: Analysis, get_frame: Callable[[], pd.DataFrame], name_suffix: str
) -> None:
    file_name = f"{analysis.state.table.source.stem}-{name_suffix}.csv"
    toolbar.download_button("Download CSV", lambda: to_csv(get_frame()), file_name, on_click="ignore")


def render_test_rows_warning(analysis: Analysis) -> None:
    if analysis.state.is_size_chosen_on_test_rows:
        text.render_alert("This size was picked while looking at test rows, so its test score is optimistic.")


def _render_alpha_input(parameters: TreeParameters) -> None:
    _render_label("α")
    bind_change(
        st.number_input,
        "α",
        None if parameters.ccp_alpha == "auto" else float(parameters.ccp_alpha),
        lambda analysis, alpha: actions.set_pruning(analysis.project, ccp_alpha="auto" if alpha is None else alpha),
        min_value=0.0,
        max_value=sys.float_info.max,
        step=0.001,
        format="%.4g",
        placeholder="Auto",
        width=80,
        label_visibility="collapsed",
    )


def _render_label(label: str) -> None:
    st.caption(label, width="content")


def _get_method(parameters: TreeParameters) -> str:
    if parameters.algorithm == "c45":
        return "pessimistic"
    return parameters.pruning or (_COST_COMPLEXITY if parameters.ccp_alpha else "none")


def _set_method(analysis: Analysis, method: str) -> Project:
    return actions.set_parameters(
        analysis.project,
        algorithm=analysis.parameters.algorithm,  # not the state's C4.5, if the target is a number
        pruning=None if method in ("none", _COST_COMPLEXITY) else method,
        ccp_alpha="auto" if method == _COST_COMPLEXITY else 0.0,
    )


def _set_cost(analysis: Analysis, cost: str) -> Project:
    """A typed alpha is in the units of the previous cost."""
    return actions.set_parameters(analysis.project.reset_alpha(), ccp_cost=cost)


def _set_rule(analysis: Analysis, rule: str | None) -> Project:
    return actions.set_parameters(analysis.project, ccp_rule=rule or "min", pruning=None, ccp_alpha="auto")
