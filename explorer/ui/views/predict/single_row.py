"""The prediction for one row, with its probabilities and decision path."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.explanation.rules import explain_decision_path
from explorer.explanation.segments import describe_segment
from explorer.explanation.terms import format_distribution, format_prediction
from explorer.formatting import format_count, format_list, format_number, format_percent, format_value, quote_text
from explorer.plotting.charts.common import plot_bars
from explorer.plotting.theme import get_class_color
from explorer.project.analysis import Analysis
from explorer.project.prediction import describe_cutoff, find_unseen_categories, parse_input_row
from explorer.tree.array_types import FloatArray
from explorer.tree.model.node import Node
from explorer.tree.tree import Tree
from explorer.ui.views.predict.inputs import render_row_form, select_fallback_class
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.notes import render_expandable_note
from explorer.ui.widgets.tree_viewer import render_tree

_MAX_BAR_COUNT = 5
_MAX_OPEN_PATH_COUNT = 6

type WeightedNodes = list[tuple[Node, float]]


def render_row_prediction(analysis: Analysis) -> None:
    tree = analysis.tree
    headline_container = st.container()
    left, right = st.columns([1, 2], gap="medium")
    with left:
        inputs = render_row_form(analysis)
        fallback = select_fallback_class(tree)
    with headline_container, text.report_table_errors():
        row = parse_input_row(analysis, inputs)
        values = tree.encode_rows(row, tree.used_feature_indices)
        terminals = sorted(tree.find_terminal_weights(values), key=lambda terminal: -terminal[1])
        node = terminals[0][0]
        _render_headline(terminals, values, fallback)
        if len(terminals) == 1:
            _render_unseen_value_alert(tree, node, row)
        with right:
            if not tree.is_regression:
                _render_probabilities(tree, tree.predict_proba_encoded(values)[0])
            highlighted_nodes = [terminal for terminal, _ in terminals[:_MAX_OPEN_PATH_COUNT]]
            render_tree(
                analysis, "path", "max(300px, 100vh - 400px)", current_node=node, highlighted_nodes=highlighted_nodes
            )
            if len(terminals) == 1:
                text.render_notes(explain_decision_path(node, row.astype(object).iloc[0]), is_numbered=True)
            else:
                _render_blended_paths(terminals, row)


def _render_headline(terminals: WeightedNodes, values: FloatArray, fallback: Any) -> None:
    node = terminals[0][0]
    tree, rows = node.tree, format_count(node.weighted_row_count, "training row")
    prefix = f"The tree predicts {tree.target} ="
    if not node.is_leaf and fallback is not None:
        text.render_headline(f"{prefix} {fallback}, your fallback.", f"The row stops among {rows}.")
        return
    if tree.is_regression:
        text.render_headline(
            f"{prefix} {format_prediction(node)}.",
            f"It is the mean of {rows}, whose standard deviation is {format_number(node.impurity**0.5)}.",
        )
        return
    class_index = int(tree.predict_encoded(values)[0])
    probability = format_percent(tree.predict_proba_encoded(values)[0, class_index])
    if len(terminals) == 1:
        caption = f"The row ends among {rows} ({format_distribution(node)})."
    else:
        caption = f"A value is missing, so the answer blends {len(terminals):,} paths."
    text.render_headline(
        f"{prefix} {format_value(tree.classes[class_index])}, with probability {probability}.",
        f"{caption} {describe_cutoff(tree)}",
    )


def _render_blended_paths(terminals: WeightedNodes, row: pd.DataFrame) -> None:
    splits = (ancestor.split for node, _ in terminals for ancestor, _ in node.ancestors)
    missing_names = dict.fromkeys(quote_text(split.column) for split in splits if split and row[split.column].hasnans)
    text.render_paragraph(
        f"The row lacks {format_list(list(missing_names))}. At such a split it takes every branch, "
        "in the same shares as the training rows:"
    )
    paths = [
        f"{format_percent(weight)} of the row: {describe_segment(node)} → {format_distribution(node)}"
        for node, weight in terminals
    ]
    text.render_notes(paths[:_MAX_OPEN_PATH_COUNT])
    if remaining := paths[_MAX_OPEN_PATH_COUNT:]:
        render_expandable_note(format_count(len(remaining), "more path"), remaining)


def _render_unseen_value_alert(tree: Tree, node: Node, row: pd.DataFrame) -> None:
    unseen_values = [
        f"{name} = {row[name].iloc[0]}" for name, mask in find_unseen_categories(tree, row).items() if mask.iloc[0]
    ]
    if unseen_values:
        message = f"Unseen value. No training row had {format_list(unseen_values)}."
    elif not node.is_leaf:
        message = f"Unseen value. No training row here had this {node.column}."
    else:
        return
    text.render_alert(message if node.is_leaf else f"{message} The path stops there.")


def _render_probabilities(tree: Tree, probabilities: FloatArray) -> None:
    """With more than `_MAX_BAR_COUNT` classes, plot only the most probable ones that are possible."""
    class_indices = list(range(len(probabilities)))
    if len(probabilities) > _MAX_BAR_COUNT:
        top_indices = np.argsort(-probabilities, kind="stable")[:_MAX_BAR_COUNT].tolist()
        class_indices = sorted(index for index in top_indices if probabilities[index])
    figure = plot_bars(
        [tree.classes[index] for index in class_indices],
        probabilities[class_indices].tolist(),
        [format_percent(probabilities[index]) for index in class_indices],
        "",
        [get_class_color(index) for index in class_indices],
        min_axis_end=1,
    )
    # The chart's height fits its bars, so remove the padding that `plot_bars` adds below a short list.
    figure["layout"]["yaxis"]["range"][0] = len(class_indices) - 0.5
    render_chart(figure, "probabilities", f"{20 + 24 * len(class_indices)}px")
