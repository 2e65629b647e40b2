"""The lines that a tree's thresholds draw across a chart of one or two features."""

import numpy as np

from explorer.plotting.charts.common import format_label
from explorer.plotting.charts.feature import get_threshold_position, to_axis_values
from explorer.plotting.theme import NEUTRAL_COLOR, Figure
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel

type Interval = tuple[float, float]

_MAX_LINE_COUNT = 40
_MAX_VISITED_NODE_COUNT = 100
_MAX_LABEL_COUNT = 6
# As fractions of the axes: a shorter line has no label, and no two labels are closer than this on both axes.
_MIN_LABELLED_LENGTH = 0.3
_MIN_LABEL_DISTANCE = 0.2


def add_split_lines(
    figure: Figure, tree: TreeModel, x_index: int, y_index: int | None, fixed_values: dict[int, float]
) -> None:
    """Draw the top thresholds on the plotted features, in the slice where the others have `fixed_values`."""
    layout, label_positions = figure["layout"], list[tuple[float, float]]()
    layout["shapes"], layout["annotations"] = [], []

    def to_fraction(axis_name: str, value: float) -> float:
        low, high = layout[f"{axis_name}axis"]["range"]
        return float((value / 2 - low / 2) / (high / 2 - low / 2))

    plotted_indices = [x_index] if y_index is None else [x_index, y_index]
    for node_id in np.flatnonzero(np.isin(tree.feature_indices, plotted_indices))[:_MAX_VISITED_NODE_COUNT].tolist():
        node = tree.nodes[node_id]
        if not (node.split and node.encoder and node.split.is_threshold):
            continue
        (x0, x1), (y0, y1) = compute_node_bounds(figure, node, x_index, y_index)
        position, is_vertical = get_threshold_position(node.encoder, node.split), node.feature_index == x_index
        is_inside = x0 < position < x1 if is_vertical else y0 < position < y1
        if not (is_inside and _is_reachable(node, x_index, y_index, (x0 / 2 + x1 / 2, y0 / 2 + y1 / 2), fixed_values)):
            continue
        x0, x1, y0, y1 = (position, position, y0, y1) if is_vertical else (x0, x1, position, position)
        line = {"color": NEUTRAL_COLOR, "width": 1.5}
        layout["shapes"].append({"type": "line", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": line})
        x, y = to_fraction("x", x1), to_fraction("y", y1)
        is_long = max(x - to_fraction("x", x0), y - to_fraction("y", y0)) >= _MIN_LABELLED_LENGTH
        is_clear = all(max(abs(x - a), 2.5 * abs(y - b)) >= _MIN_LABEL_DISTANCE for a, b in label_positions)
        if is_long and is_clear and len(label_positions) < _MAX_LABEL_COUNT:
            label_positions.append((x, y))
            layout["annotations"].append(
                {
                    "x": x1,
                    "y": y1,
                    "text": format_label(node.split.value_text, 14),
                    "hovertext": format_label(node.split, 90),
                    "xanchor": "left" if is_vertical and x < 0.85 else "right",
                    "yanchor": "top" if is_vertical or y > 0.9 else "bottom",
                    "showarrow": False,
                }
            )
        if len(layout["shapes"]) == _MAX_LINE_COUNT:
            break


def compute_node_bounds(figure: Figure, node: Node, x_index: int, y_index: int | None) -> tuple[Interval, Interval]:
    """Return the intervals of the figure's x and y axes in which the thresholds above `node` confine its rows."""

    def compute_interval(axis_name: str, feature_index: int | None) -> Interval:
        low, high = figure["layout"][axis_name]["range"]
        for ancestor, label in node.ancestors:
            split, encoder = ancestor.split, ancestor.encoder
            if split and encoder and split.is_threshold and ancestor.feature_index == feature_index:
                position = min(max(get_threshold_position(encoder, split), low), high)
                low, high = (position, high) if label == split.branch_labels[0] else (low, position)
        return low, high

    return compute_interval("xaxis", x_index), compute_interval("yaxis", y_index)


def _is_reachable(
    node: Node, x_index: int, y_index: int | None, point: Interval, fixed_values: dict[int, float]
) -> bool:
    """Return whether the chart's `point` reaches `node`."""
    tree = node.tree
    values = np.zeros((len(tree.features), 1))
    for feature_index, value in fixed_values.items():
        values[feature_index] = value
    for axis_feature_index, axis_value in zip((x_index, y_index), point, strict=True):
        if axis_feature_index is not None:
            values[axis_feature_index] = axis_value / to_axis_values(tree.encoders[axis_feature_index], 1.0)
    return len(tree.find_rows_reaching(node, tree.route_rows(values))) > 0
