"""The distribution of the target at a node."""

import numpy as np

from explorer.formatting import format_weight
from explorer.plotting.charts.common import create_axis, create_figure, plot_bars, select_most_frequent
from explorer.plotting.theme import REGRESSION_COLOR, Figure, get_class_color
from explorer.tree.model.node import Node

_MAX_BIN_COUNT = 24
_MAX_CLASS_COUNT = 9


def plot_target_distribution(node: Node, max_label_length: int = 30) -> Figure:
    """Plot the row count of each class, or for regression, a histogram of the target."""
    if node.tree.is_regression:
        return _plot_target_histogram(node)
    class_indices = select_most_frequent(node.class_counts, _MAX_CLASS_COUNT)
    counts = node.class_totals[class_indices].tolist()
    names = [node.tree.classes[class_index] for class_index in class_indices]
    colors = [get_class_color(class_index) for class_index in class_indices]
    return plot_bars(names, counts, list(map(format_weight, counts)), "rows", colors, max_label_length=max_label_length)


def _plot_target_histogram(node: Node) -> Figure:
    target_values = node.tree.dataset.target.values[node.row_indices]
    centers, value_indices = np.unique(target_values, return_inverse=True)
    counts = np.bincount(value_indices, node.row_weights)
    if len(centers) > _MAX_BIN_COUNT:
        # Subtracting the minimum keeps the bin edges distinct when the values are large and nearly equal.
        min_value = centers[0]
        counts, edges = np.histogram(target_values - min_value, _MAX_BIN_COUNT, weights=node.row_weights)
        centers = min_value + (edges[1:] + edges[:-1]) / 2
    trace = {
        "type": "bar",
        "x": centers.tolist(),
        "y": counts.tolist(),
        "marker": {"color": REGRESSION_COLOR},
        "hoverinfo": "x+y",
    }
    return create_figure([trace], create_axis(node.tree.target), create_axis("rows"))
