"""The Cut-off pane: the ROC or precision-recall curve, the costs of mistakes, and the resulting confusion matrix."""

import streamlit as st

from explorer.evaluation.cutoff import CutoffCurve, ErrorCosts, compute_cutoff_curve, find_current_index
from explorer.evaluation.metrics import ClassificationMetrics, compute_metrics
from explorer.formatting import format_count, format_percent, format_weight, quote_text, truncate_text
from explorer.plotting.charts.metrics import (
    plot_confusion_matrix,
    plot_precision_recall_curve,
    plot_roc_curve,
    sample_curve_indices,
)
from explorer.project import actions, scoring
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.ui import session
from explorer.ui.views.accuracy.state import CURVE_TYPE, CurveType, SuggestionState
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.controls import bind_action, render_action_button, select_saved_pane
from explorer.ui.widgets.handle_chart import HandleStop, render_handle_chart
from explorer.ui.widgets.segment_filter import render_outcome_selector

_CURVE_HEIGHT = "max(230px, 100vh - 445px)"
_MATRIX_HEIGHT = "max(200px, 100vh - 455px)"
_EQUAL_COSTS = ErrorCosts(1.0, 1.0)
_MIN_COST, _MAX_COST = 1e-6, 1e12


def has_cutoff_curve(analysis: Analysis) -> bool:
    return len(analysis.tree.classes) == 2


def render_cutoff(analysis: Analysis) -> None:
    evaluation_set, rows_name = scoring.get_displayed_set(analysis)
    class_index = scoring.get_outcome(analysis).class_index
    curve, index = compute_cutoff_curve(evaluation_set, class_index), find_current_index(evaluation_set, class_index)
    left, middle, right = st.columns([5, 3, 4], gap="small")
    with left:
        if curve:
            _render_curve(analysis, curve, index)
        else:
            text.render_caption(f"A curve needs both classes among the {rows_name}.")
    with middle:
        metrics = compute_metrics(evaluation_set)
        assert isinstance(metrics, ClassificationMetrics)
        render_chart(plot_confusion_matrix(metrics), "cutoff-confusion", _MATRIX_HEIGHT)
        caption = f"The {rows_name}."
        if curve and (costs := analysis.state.error_costs):
            caption += f" Their mistakes cost {format_weight(curve.compute_costs(ErrorCosts(*costs))[index])}."
        text.render_caption(f"{caption} Predict and the exports follow the cut-off.")
    with right:
        _render_controls(analysis)


def _render_curve(analysis: Analysis, curve: CutoffCurve, current_index: int) -> None:
    label, cutoff = analysis.positive_class, analysis.tree.cutoff
    curve_container = st.container()
    if select_saved_pane(CURVE_TYPE, list(CurveType)) == CurveType.ROC:
        figure, x, y = plot_roc_curve(curve, label), curve.false_positive_rates, curve.recalls
    else:
        figure, x, y = plot_precision_recall_curve(curve, label), curve.recalls, curve.precisions
    reachable_indices = {index for index in sample_curve_indices(len(x)) if index >= curve.first_index}
    indices = sorted(reachable_indices | {current_index})
    recalls, quoted_label = curve.recalls, quote_text(truncate_text(str(label), 24))

    def build_stop(index: int) -> HandleStop:
        value = cutoff.value if cutoff and index == current_index else curve.get_cutoff(index)
        subject = "The default cut-off" if index == current_index and not cutoff else f"A cut-off of {100 * value:.4g}%"
        sentence = (
            f"{subject} finds {format_percent(recalls[index])} of {quoted_label}, "
            f"with {format_count(curve.false_positives[index], 'false positive')}."
        )
        return HandleStop(float(x[index]), float(y[index]), sentence, value)

    with curve_container:
        stops, stop_index = [build_stop(index) for index in indices], indices.index(current_index)
        render_handle_chart(
            figure, stops, stop_index, _dispatch_cutoff, label="Cut-off on the curve", key="roc", height=_CURVE_HEIGHT
        )


def _dispatch_cutoff(cutoff: float) -> None:
    session.dispatch_action(lambda analysis: actions.set_cutoff(analysis, cutoff))


def _render_controls(analysis: Analysis) -> None:
    cutoff, costs = analysis.tree.cutoff, analysis.state.error_costs or _EQUAL_COSTS
    left, right = st.columns(2, gap="xsmall")
    with left:
        render_outcome_selector(analysis)
    with right:
        bind_action(
            st.number_input,
            "Cut-off, %",
            float(f"{100 * cutoff.value:.5g}") if cutoff else None,
            lambda analysis, percent: actions.set_cutoff(analysis, percent and round(percent / 100, 12)),
            min_value=0.0,
            max_value=100.0,
            step=1.0,
            format="%g",
            placeholder="default",
        )
    for column, cost, name in zip(st.columns(2, gap="xsmall"), costs, ErrorCosts._fields, strict=True):
        with column:
            bind_action(
                st.number_input,
                f"{name.replace('_', ' ').capitalize()} cost",
                min(max(float(cost), _MIN_COST), _MAX_COST),
                lambda analysis, value, name=name: _set_cost(analysis, name, value),  # type: ignore[misc]
                min_value=_MIN_COST,
                max_value=_MAX_COST,
                step=1.0,
                format="%g",
            )
    with st.container(horizontal=True):
        render_action_button("Suggest a cut-off", _apply_suggestion)
        if cutoff:
            render_action_button("Reset", lambda analysis: actions.set_cutoff(analysis, None))
    text.render_caption(_explain_cutoff(analysis))


def _explain_cutoff(analysis: Analysis) -> str:
    costs, label = analysis.state.error_costs, quote_text(truncate_text(str(analysis.positive_class), 24))
    if session.get_view(SuggestionState).state_fingerprint == analysis.state.fingerprint:
        goal = "the lowest cost" if costs else "the best balanced accuracy"
        return f"This cut-off had {goal} in cross-validation. No test row was used."
    if costs and analysis.state.cutoff == ErrorCosts(*costs).cutoff:
        false_positive, false_negative = (f"{cost:g}" for cost in costs)
        return f"The expected cost is lowest at a cut-off of {false_positive} / ({false_positive} + {false_negative})."
    return (
        f"The tree predicts {label} where its probability reaches the cut-off. A false positive is a wrong {label}; "
        "a false negative is a missed one."
    )


def _set_cost(analysis: Analysis, name: str, cost: float) -> Project:
    costs = ErrorCosts(*analysis.state.error_costs or _EQUAL_COSTS)._replace(**{name: cost})
    return actions.set_cutoff(analysis, costs.cutoff, (costs.false_positive, costs.false_negative))


def _apply_suggestion(analysis: Analysis) -> Project:
    project = actions.set_cutoff(analysis, scoring.suggest_cutoff(analysis), analysis.state.error_costs)
    session.get_view(SuggestionState).state_fingerprint = project.state.fingerprint
    return project
