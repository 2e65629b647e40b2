"""Entropy, gini and error as functions of the class proportion, for a node with at most two classes."""

from collections.abc import Sequence

import numpy as np

from explorer.explanation.formulas import Branches
from explorer.explanation.terms import get_impurity_name
from explorer.plotting.charts.common import Trace, create_axis, create_figure, format_label
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR, Figure
from explorer.tree.model.node import Node

_DASH_STYLES = {"entropy": "dash", "gini": "dashdot", "error": "dot"}


def has_impurity_curves(node: Node) -> bool:
    return not node.tree.is_regression and len(node.counts) <= 2


def plot_impurity_curves(node: Node) -> Figure:
    """Plot the three curves, and mark `node` on the curve of the tree's criterion."""
    marker = _build_marker_trace(node, [("node", node)], "top center", {"size": 15, "color": ACCENT_COLOR})
    return create_figure(
        [*_build_curve_traces(get_impurity_name(node.tree)), marker],
        create_axis(f"share of {node.tree.classes[_get_class_index(node)]}", range=[-0.08, 1.08], tickformat=".0%"),
        create_axis("impurity", range=[-0.18, 1.18]),
        showlegend=True,
    )


def build_branch_trace(node: Node, branches: Branches) -> Trace:
    """Return the markers to add to the figure of `node` for the `branches` of a split."""
    return _build_marker_trace(
        node, branches, "bottom center", {"size": 10, "color": NEUTRAL_COLOR, "symbol": "diamond"}
    )


def _get_class_index(node: Node) -> int:
    return int(np.flatnonzero(node.class_totals)[-1]) if len(node.tree.classes) > 2 else len(node.tree.classes) - 1


def _build_marker_trace(node: Node, points: Sequence[tuple[str, Node]], text_position: str, marker: Trace) -> Trace:
    class_index = _get_class_index(node)
    return {
        "x": [float(source.fit_totals[class_index] / source.fit_weight) for _, source in points],
        "y": [source.impurity for _, source in points],
        "text": [format_label(label, 16) for label, _ in points],
        # The labels of many branches would overlap, so they appear on hover only.
        "mode": "markers+text" if len(points) <= 3 else "markers",
        "textposition": text_position,
        "marker": marker,
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "text+y",
    }


def _build_curve_traces(highlighted_name: str) -> list[Trace]:
    proportions = np.linspace(0, 1, 101)[1:-1]  # log2(0) is undefined, so the endpoints are added below.
    complements = 1 - proportions
    curves = {
        "entropy": -proportions * np.log2(proportions) - complements * np.log2(complements),
        "gini": 2 * proportions * complements,
        "error": np.minimum(proportions, complements),
    }
    return [
        {
            "x": [0, *proportions.round(2).tolist(), 1],
            "y": [0, *impurities.round(6).tolist(), 0],
            "name": name,
            "mode": "lines",
            "line": {"color": ACCENT_COLOR}
            if name == highlighted_name
            else {"color": NEUTRAL_COLOR, "dash": _DASH_STYLES[name], "width": 1.5},
            "hoverinfo": "skip",
        }
        for name, impurities in curves.items()
    ]
