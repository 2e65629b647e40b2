"""A tree's predictions over its training rows: regions for two numeric or date features, a staircase for one."""

from typing import Any

import numpy as np

from explorer.formatting import format_list, format_value, truncate_text
from explorer.plotting.charts.common import Axis, Trace, create_axis, create_category_axis, create_figure, format_label
from explorer.plotting.charts.feature import create_feature_axis, to_axis_values
from explorer.plotting.charts.split_lines import add_split_lines
from explorer.plotting.theme import ACCENT_COLOR, REGRESSION_SCALE, Figure, get_class_color, get_class_symbol
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import FeatureEncoder, get_value_range
from explorer.tree.model.tree_model import TreeModel

_MAX_POINT_COUNT = 1_200
_MAX_EDGE_COUNT = 100
_MAX_LEGEND_CLASS_COUNT = 30
_MAX_SCANNED_SPLIT_COUNT = 1_000
_REGRESSION_STOPS = [[index / (len(REGRESSION_SCALE) - 1), color] for index, color in enumerate(REGRESSION_SCALE)]


def get_plottable_features(tree: TreeModel) -> list[int]:
    """Return the indices of the numeric and date features, in order of first use by a split and then table order."""
    split_features = tree.feature_indices[~tree.leaf_mask][:_MAX_SCANNED_SPLIT_COUNT].tolist()
    feature_indices = dict.fromkeys([*split_features, *range(len(tree.features))])
    return [index for index in feature_indices if not tree.encoders[index].is_categorical]


def plot_decision_regions(
    tree: TreeModel,
    x_feature_index: int,
    y_feature_index: int | None,
    expanded_count: int | None = None,
    max_point_count: int = _MAX_POINT_COUNT,
) -> tuple[Figure, str]:
    """Return the figure and its caption, using only the splits of the first `expanded_count` nodes if it is given.

    If `y_feature_index` is None, the y axis is the target, and the predictions form a staircase.
    """
    if expanded_count is not None:
        tree = tree.truncate_growth(expanded_count)
    fixed_values = {
        feature_index: _compute_median_or_mode(tree, feature_index)
        for feature_index in tree.used_feature_indices
        if feature_index not in (x_feature_index, y_feature_index)
    }
    row_count, values = tree.dataset.row_count, tree.dataset.feature_values
    row_indices = np.random.default_rng(0).choice(row_count, min(row_count, max_point_count), replace=False)
    axis_features = [x_feature_index] if y_feature_index is None else [x_feature_index, y_feature_index]
    row_indices = row_indices[~np.isnan(values[np.ix_(axis_features, row_indices)]).any(axis=0)]
    x_values = to_axis_values(tree.encoders[x_feature_index], values[x_feature_index][row_indices])
    if y_feature_index is None:
        y_values, y_axis = _compute_target_coordinates(tree, row_indices)
        traces = [
            *_build_scatter_traces(tree, row_indices, x_values, y_values),
            _build_staircase_trace(tree, x_feature_index, fixed_values),
        ]
    else:
        y_values = to_axis_values(tree.encoders[y_feature_index], values[y_feature_index][row_indices])
        y_axis = _create_scatter_axis(tree.encoders[y_feature_index], y_values)
        traces = [
            _build_heatmap_trace(tree, x_feature_index, y_feature_index, fixed_values),
            *_build_scatter_traces(tree, row_indices, x_values, y_values),
        ]
    figure = create_figure(
        traces,
        _create_scatter_axis(tree.encoders[x_feature_index], x_values),
        y_axis,
        showlegend=0 < len(tree.classes) <= _MAX_LEGEND_CLASS_COUNT,
    )
    add_split_lines(figure, tree, x_feature_index, y_feature_index, fixed_values)
    return figure, _build_caption(tree, fixed_values, len(row_indices))


def _compute_target_coordinates(tree: TreeModel, row_indices: IntArray) -> tuple[FloatArray, Axis]:
    """Classes are jittered, so that rows with equal values stay distinct."""
    values = tree.dataset.target.values[row_indices]
    if tree.is_regression:
        return values, create_axis(tree.target, range=_pad_range(tree.dataset.target.values))
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(values))
    return values + jitter, create_category_axis(tree.classes, is_reversed=False, max_label_length=14)


def _build_staircase_trace(tree: TreeModel, feature_index: int, fixed_values: dict[int, float]) -> Trace:
    edges = _compute_grid_edges(tree, feature_index)
    predictions = _predict_grid(tree, {**fixed_values, feature_index: edges[1:] / 2 + edges[:-1] / 2}, len(edges) - 1)
    return {
        "x": to_axis_values(tree.encoders[feature_index], edges).tolist(),
        "y": [*predictions.tolist(), float(predictions[-1])],
        "mode": "lines",
        "name": "prediction",
        "line": {"shape": "hv", "color": ACCENT_COLOR, "width": 3},
        "hoverinfo": "skip",
    }


def _predict_grid(tree: TreeModel, values_by_feature: dict[int, Any], point_count: int) -> FloatArray:
    grid_values = np.empty((len(tree.features), point_count))
    for feature_index, values in values_by_feature.items():
        grid_values[feature_index] = values
    return tree.predict_encoded(grid_values)


def _compute_median_or_mode(tree: TreeModel, feature_index: int) -> float:
    values = tree.dataset.feature_values[feature_index]
    values = values[~np.isnan(values)]
    if tree.encoders[feature_index].is_categorical:
        return float(np.bincount(values.astype(np.int64)).argmax())
    return float(np.quantile(values, 0.5, method="lower"))


def _build_heatmap_trace(
    tree: TreeModel, x_feature_index: int, y_feature_index: int, fixed_values: dict[int, float]
) -> Trace:
    x_edges, y_edges = _compute_grid_edges(tree, x_feature_index), _compute_grid_edges(tree, y_feature_index)
    x_centers, y_centers = np.meshgrid(*(edges[1:] / 2 + edges[:-1] / 2 for edges in (x_edges, y_edges)))
    grid_values = {**fixed_values, x_feature_index: x_centers.ravel(), y_feature_index: y_centers.ravel()}
    return {
        "type": "heatmap",
        "x": to_axis_values(tree.encoders[x_feature_index], x_edges).tolist(),
        "y": to_axis_values(tree.encoders[y_feature_index], y_edges).tolist(),
        "z": _predict_grid(tree, grid_values, x_centers.size).reshape(x_centers.shape).tolist(),
        "hoverinfo": "skip",
        **_build_color_scale(tree),
    }


def _compute_grid_edges(tree: TreeModel, feature_index: int) -> FloatArray:
    """Use the tree's thresholds, which makes the regions exact, or a uniform grid above `_MAX_EDGE_COUNT` of them."""
    min_value, max_value = get_value_range(tree.dataset.feature_values[feature_index])
    if np.isnan(min_value):
        min_value, max_value = 0.0, 1.0
    margin = (max_value / 25 - min_value / 25) or max(abs(min_value) / 25, 0.5)
    thresholds = tree.get_thresholds(feature_index)
    if len(thresholds) > _MAX_EDGE_COUNT:
        return np.linspace(min_value - margin, max_value + margin, _MAX_EDGE_COUNT)
    thresholds = thresholds[(thresholds >= min_value) & (thresholds <= max_value)]
    return np.array([min_value - margin, *thresholds, max_value + margin])


def _build_color_scale(tree: TreeModel) -> dict[str, Any]:
    if tree.is_regression:
        min_target, max_target = get_value_range(tree.dataset.target.values)
        color_bar = {"title": {"text": format_label(tree.target, 16)}, "thickness": 10, "outlinewidth": 0}
        return {
            "colorscale": _REGRESSION_STOPS,
            "zmin": min_target,
            "zmax": max_target,
            "opacity": 0.55,
            "colorbar": color_bar,
        }
    class_count = len(tree.classes)
    stops = [[(index + end) / class_count, get_class_color(index)] for index in range(class_count) for end in (0, 1)]
    return {"colorscale": stops, "zmin": -0.5, "zmax": class_count - 0.5, "opacity": 0.28, "showscale": False}


def _build_scatter_traces(
    tree: TreeModel, row_indices: IntArray, x_values: FloatArray, y_values: FloatArray
) -> list[Trace]:
    target = tree.dataset.target
    options = {"mode": "markers", "hoverinfo": "x+y+name"}
    marker: dict[str, Any] = {"size": 11 if len(row_indices) < 60 else 6, "line": {"width": 0.5, "color": "white"}}
    if tree.is_regression:
        min_target, max_target = get_value_range(target.values)
        colors = target.values[row_indices].tolist()
        marker |= {"color": colors, "colorscale": _REGRESSION_STOPS, "cmin": min_target, "cmax": max_target}
        return [{**options, "x": x_values.tolist(), "y": y_values.tolist(), "marker": marker, "name": ""}]
    class_indices = target.class_indices[row_indices]
    return [
        {
            **options,
            "x": x_values[class_indices == class_index].tolist(),
            "y": y_values[class_indices == class_index].tolist(),
            "name": format_label(tree.classes[class_index], 20),
            "marker": {**marker, "color": get_class_color(class_index), "symbol": get_class_symbol(class_index)},
        }
        for class_index in np.unique(class_indices).tolist()
    ]


def _create_scatter_axis(encoder: FeatureEncoder, values: FloatArray) -> Axis:
    """Fit the range to the plotted `values`, so that an outlier outside the sample does not compress the chart."""
    return create_feature_axis(encoder, range=_pad_range(values))


def _pad_range(values: FloatArray) -> list[float]:
    min_value, max_value = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = (max_value / 25 - min_value / 25) or max(abs(min_value) / 25, 0.5)
    return [min_value - margin, max_value + margin]


def _build_caption(tree: TreeModel, fixed_values: dict[int, float], point_count: int) -> str:
    assignments = [
        truncate_text(f"{tree.features[index]} = {format_value(tree.encoders[index].decode_value(value))}", 50)
        for index, value in fixed_values.items()
    ]
    caption = "No other column has been asked about."
    if assignments:
        caption = f"The other columns are held at their median or commonest value: {format_list(assignments)}."
    if point_count < tree.dataset.row_count:
        caption += f" {point_count:,} of the {tree.dataset.row_count:,} training rows are drawn."
    return caption
