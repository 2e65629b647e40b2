"""Adapts charts to the stage's small panels, where the dots' legend and a panel title replace the chart's own."""

from explorer.explanation.terms import format_prediction
from explorer.formatting import truncate_text
from explorer.plotting.charts.feature import plot_feature
from explorer.plotting.charts.regions import get_plottable_features, plot_decision_regions
from explorer.plotting.charts.split_lines import compute_node_bounds
from explorer.plotting.charts.target import plot_target_distribution
from explorer.plotting.theme import ACCENT_COLOR
from explorer.tree.model.node import Node
from explorer.tree.search import FeatureSearch
from explorer.web.payloads import Payload

_MAX_CATEGORY_LABEL_LENGTH = 12
_MAX_REGION_POINT_COUNT = 400


def build_feature_chart(node: Node, feature_search: FeatureSearch) -> Payload:
    figure = plot_feature(node, feature_search, None, _MAX_CATEGORY_LABEL_LENGTH)
    layout, name = figure["layout"], truncate_text(str(feature_search.encoder.name), 40)
    layout["showlegend"] = False
    has_thresholds = feature_search.threshold_count > 0
    if has_thresholds:
        # Automatic margins make Plotly draw twice, and move the axis between steps.
        for axis in (value for key, value in layout.items() if "axis" in key):
            axis |= {"automargin": False, "title": axis["title"] | {"standoff": 2}}
        layout["xaxis"] |= {"nticks": 5, "tickangle": 0}
        for axis_name in ("yaxis", "yaxis2"):
            layout[axis_name] |= {"showticklabels": False, "showgrid": False}
    title = "Gain of each threshold" if has_thresholds else f"Values of {name}"
    return {"title": title, "figure": figure, "hasThresholds": has_thresholds}


def build_target_chart(node: Node) -> Payload:
    title = f"This node's {node.tree.target}"
    if node.tree.is_regression:
        title += f", mean {format_prediction(node)}"
    figure = plot_target_distribution(node, _MAX_CATEGORY_LABEL_LENGTH)
    return {"title": title, "figure": figure, "hasThresholds": False}


def build_regions_chart(node: Node, built_node_count: int, x_index: int | None, y_index: int | None) -> Payload:
    """Plot the regions so far, with that of `node` outlined. If `x_index` is None, use the first features to split."""
    tree, feature_indices = node.tree, get_plottable_features(node.tree)
    if x_index is None:
        x_index, y_index = feature_indices[0], next(iter(feature_indices[1:]), None)
    figure, caption = plot_decision_regions(tree, x_index, y_index, built_node_count, _MAX_REGION_POINT_COUNT)
    (x0, x1), (y0, y1) = compute_node_bounds(figure, node, x_index, y_index)
    outline = {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": {"color": ACCENT_COLOR, "width": 2.5}}
    figure["layout"] |= {"showlegend": False, "shapes": [*figure["layout"]["shapes"], outline]}
    figure["data"][0] |= {"showscale": False} if y_index is not None else {}
    return {
        "figure": figure,
        "caption": caption,
        "axes": {"x": x_index, "y": y_index},
        "nodeBounds": {"x": [x0, x1], "y": [y0, y1]},
        "features": [{"index": index, "name": str(tree.features[index])} for index in feature_indices],
    }
