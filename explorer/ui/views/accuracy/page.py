"""Lays out the Accuracy page: the scores, the holdout controls and the selected pane."""

import streamlit as st

from explorer.evaluation.metrics import ClassificationMetrics, Metrics, compute_metrics, compute_training_score
from explorer.project import queries, scoring
from explorer.project.analysis import Analysis
from explorer.ui import session
from explorer.ui.navigation import PageId
from explorer.ui.views.accuracy.cutoff import has_cutoff_curve, render_cutoff
from explorer.ui.views.accuracy.holdout import render_holdout_controls
from explorer.ui.views.accuracy.model_panes import render_cross_validation, render_importances
from explorer.ui.views.accuracy.prediction_panes import render_class_report, render_predictions
from explorer.ui.views.accuracy.state import PANE, CrossValidationState, Pane
from explorer.ui.views.accuracy.summary import (
    find_missed_class,
    is_cross_validation_primary,
    render_cautions,
    render_headline,
    render_scores,
)
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import select_saved_pane
from explorer.ui.widgets.table_editor import render_table_editor

# The training score exceeds the test score by more than this in a tree that overfits.
_MIN_OVERFITTING_GAP = 0.1


def render_page() -> None:
    analysis, validation_state = session.create_analysis(), session.get_view(CrossValidationState)
    fingerprint = analysis.state.without_decision().fingerprint
    is_validation_pending = validation_state.state_fingerprint != fingerprint
    tree = metrics = None
    # The holdout controls must still render if the split leaves no rows to train on or to score.
    with st.container(), text.report_table_errors():
        tree = analysis.tree
        metrics = compute_metrics(test_set) if (test_set := scoring.find_test_set(analysis)) else None
        render_headline(analysis, metrics)
        with (scores_slot := st.empty()):
            render_scores(analysis, metrics, is_validation_pending)
        render_cautions(analysis)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        render_holdout_controls(analysis)
        if metrics:
            _render_next_step(analysis, metrics)
    _render_pane(analysis, has_tree=tree is not None)
    if tree and is_validation_pending and is_cross_validation_primary(analysis, metrics):
        with scores_slot:
            render_scores(analysis, metrics, is_validation_pending=False)
        validation_state.state_fingerprint = fingerprint


def _render_next_step(analysis: Analysis, metrics: Metrics) -> None:
    can_open_cutoff = has_cutoff_curve(analysis) and session.get_setting(PANE) != Pane.CUTOFF
    if isinstance(metrics, ClassificationMetrics) and can_open_cutoff and find_missed_class(metrics):
        st.button("Find more of the rare class", on_click=session.set_setting, args=(PANE, Pane.CUTOFF))
    elif compute_training_score(analysis.tree) - metrics.score > _MIN_OVERFITTING_GAP:
        st.page_link(PageId.PRUNE.script_path, label="See the overfitting →")
    else:
        st.page_link(PageId.SEGMENTS.script_path, label="See which groups matter →")


def _render_pane(analysis: Analysis, has_tree: bool) -> None:
    is_available = {
        Pane.CLASSES: has_tree and not analysis.tree.is_regression,
        Pane.CUTOFF: has_tree and has_cutoff_curve(analysis),
        Pane.TEST_TABLE: analysis.state.active_test_table is not None,
    }
    panes = [pane for pane in Pane if is_available.get(pane, has_tree)]
    if not panes:
        return
    pane = select_saved_pane(PANE, panes)
    if analysis.state.active_test_table and pane != Pane.TEST_TABLE:
        for warning in queries.get_test_table_warnings(analysis):
            text.render_alert(f"Test table: {warning}")
    match pane:
        case Pane.ROWS:
            render_predictions(analysis)
        case Pane.CLASSES:
            render_class_report(analysis)
        case Pane.CUTOFF:
            render_cutoff(analysis)
        case Pane.TEST_TABLE:
            render_table_editor(analysis, height=290, is_test_table=True)
        case Pane.CROSS_VALIDATION:
            render_cross_validation(analysis)
        case Pane.IMPORTANCE:
            render_importances(analysis)
