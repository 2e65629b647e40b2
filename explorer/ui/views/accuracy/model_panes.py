"""The panes about the model: Cross-validation and Importance."""

from itertools import islice

import streamlit as st

from explorer.evaluation.importance import compute_gain_importances
from explorer.explanation.terms import format_score, get_score_name
from explorer.formatting import format_leaf_count, format_list, format_number, format_percent, quote_text
from explorer.plotting.charts.common import plot_bars
from explorer.plotting.theme import NEUTRAL_COLOR
from explorer.project import queries, scoring
from explorer.project.analysis import Analysis
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart

_CHART_HEIGHT = "max(245px, 100vh - 407px)"
_MAX_BAR_COUNT = 14


def render_cross_validation(analysis: Analysis) -> None:
    validation, tree = queries.get_cross_validation(analysis), analysis.tree
    if validation is None:
        text.render_caption(
            "The optimal search chose these splits on the rows of every fold, so they cannot be cross-validated."
            if analysis.optimal_search
            else "Cross-validation needs at least two different training rows."
        )
        return
    scores, score_name = validation.fold_scores, get_score_name(tree)
    text.render_paragraph(
        f"Cross-validated {score_name}: {format_score(tree, validation.score)}. The training rows are divided into "
        f"{len(scores)} folds, and each is scored by a tree grown and sized on the others."
        + (" These scores are at the default cut-off." if tree.cutoff else "")
    )
    names = [f"fold {number}" for number in range(1, len(scores) + 1)]
    labels = [
        f"{format_score(tree, score)}, {format_leaf_count(leaf_count)}"
        for score, leaf_count in zip(scores, validation.fold_leaf_counts, strict=True)
    ]
    render_chart(plot_bars(names, scores, labels, score_name, NEUTRAL_COLOR), "folds", _CHART_HEIGHT)


def render_importances(analysis: Analysis) -> None:
    if analysis.tree.root.is_leaf:
        text.render_caption("The tree has no split, so no feature matters to it.")
        return
    importances = dict(islice(compute_gain_importances(analysis.tree).items(), _MAX_BAR_COUNT))
    top_features = format_list([quote_text(str(name)) for name in islice(importances, 3)])
    text.render_paragraph(
        f"The tree relies most on {top_features}. That is what predicts, which need not be what causes."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        labels = [format_percent(importance) for importance in importances.values()]
        figure = plot_bars(list(importances), list(importances.values()), labels, "share of all gain")
        render_chart(figure, "importance-by-gain", _CHART_HEIGHT)
        text.render_caption("By gain: how much of the impurity removed in training is owed to each column.")
    with right, text.report_table_errors():
        _render_permutation_importances(analysis)


def _render_permutation_importances(analysis: Analysis) -> None:
    if not scoring.find_test_set(analysis):
        text.render_caption("Importance by permutation needs test rows.")
        return
    tree = analysis.tree
    importances = dict(islice(queries.get_permutation_importance(analysis).items(), _MAX_BAR_COUNT))
    labels = [
        format_number(importance, 3) if tree.is_regression else f"{100 * importance:z.1f} points"
        for importance in importances.values()
    ]
    figure = plot_bars(list(importances), list(importances.values()), labels, f"fall in test {get_score_name(tree)}")
    render_chart(figure, "importance-by-permutation", _CHART_HEIGHT)
    text.render_caption("By permutation: what is lost when a column's test values are shuffled.")
