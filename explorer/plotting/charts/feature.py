"""One feature at one node: the gain of each threshold, and the distribution of the target over the feature."""

import math
from bisect import bisect_left
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.explanation.narration import count_missing_rows
from explorer.formatting import format_number, format_weight
from explorer.plotting.charts.common import (
    Axis,
    Trace,
    create_axis,
    create_category_axis,
    create_figure,
    format_label,
    plot_bars,
    select_most_frequent,
)
from explorer.plotting.theme import (
    ACCENT_COLOR,
    LIGHT_NEUTRAL_COLOR,
    REGRESSION_COLOR,
    Figure,
    get_class_color,
)
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import FeatureEncoder
from explorer.tree.model.node import Node
from explorer.tree.model.split import MISSING_LABEL, Split
from explorer.tree.search import FeatureSearch

_MAX_POINT_COUNT = 300
_MAX_MARKER_COUNT = 40
_MAX_ORDERED_TICK_COUNT = 4
_MAX_BIN_COUNT = 30
_MAX_CLASS_COUNT = 8
_MAX_CATEGORY_COUNT = 9
_DISTINCT_SAMPLE_SIZE = 2_000


def plot_feature(node: Node, feature_search: FeatureSearch, split: Split | None, max_label_length: int = 30) -> Figure:
    """Plot the gain curve with the threshold of `split` marked, or the target by category if there is no threshold."""
    if feature_search.threshold_count:
        return _plot_threshold_gains(node, feature_search, split)
    return _plot_categories(node, feature_search.feature_index, max_label_length)


def _plot_threshold_gains(node: Node, feature_search: FeatureSearch, split: Split | None) -> Figure:
    """Plot the gain of each threshold, above a histogram of the feature with a separate bar for missing values."""
    encoder = feature_search.encoder
    indices = downsample_gains(feature_search.gains[: feature_search.threshold_count])
    gains, thresholds = feature_search.gains[indices], to_axis_values(encoder, feature_search.get_thresholds(indices))
    curve = {
        "x": thresholds.tolist(),
        "y": gains.tolist(),
        "mode": "lines+markers" if feature_search.threshold_count <= _MAX_MARKER_COUNT else "lines",
        "line": {"color": ACCENT_COLOR},
        "marker": {"size": 5},
        "showlegend": False,
        "hoverinfo": "x+y",
    }
    values = to_axis_values(encoder, node.tree.dataset.feature_values[feature_search.feature_index][node.row_indices])
    centers, bin_indices = _assign_bins(values)
    histogram_traces, missing_traces = _build_histogram_traces(node, centers, bin_indices)
    peak_index = gains.argmax()
    is_peak_on_right = thresholds[peak_index] > centers[0] / 2 + centers[-1] / 2
    peak_text = format_number(gains[peak_index])
    star = {
        "x": float(thresholds[peak_index]),
        "y": float(gains[peak_index]),
        "text": f"{peak_text} ★" if is_peak_on_right else f"★ {peak_text}",
        "xanchor": "right" if is_peak_on_right else "left",
        "xshift": 7 if is_peak_on_right else -7,
        "yanchor": "bottom",
        "showarrow": False,
    }
    shapes = []
    if split and split.is_threshold:
        x = get_threshold_position(encoder, split)
        line = {"color": ACCENT_COLOR, "width": 2, "dash": "dash"}
        shapes.append({"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": line})
    # All features of a node share one gain scale, so that their curves can be compared.
    max_gain = max(float(feature_search.gains.max()), node.best_gain)
    min_gain = min(float(gains.min()), 0.0)  # C4.5's penalty can make a gain negative.
    figure = create_figure(
        [curve, *({**trace, "yaxis": "y2"} for trace in histogram_traces)],
        create_feature_axis(encoder, anchor="y2"),
        create_axis("gain", domain=[0.46, 1], range=[min_gain, min_gain + (max_gain - min_gain) * 1.35 or 1], nticks=4),
        yaxis2=create_axis("mean" if node.tree.is_regression else "rows", domain=[0, 0.4], nticks=3),
        annotations=[star],
        shapes=shapes,
        barmode="stack",
        bargap=0.1,
        showlegend=not node.tree.is_regression,
    )
    if missing_weight := count_missing_rows(node, feature_search.feature_index):
        figure["data"] += [{**trace, "xaxis": "x2", "yaxis": "y2", "showlegend": False} for trace in missing_traces]
        figure["layout"]["xaxis"]["domain"] = [0, 0.76]
        ticks = {"tickvals": [0], "ticktext": [f"{format_weight(missing_weight)}<br>missing"], "tickangle": 0}
        figure["layout"]["xaxis2"] = create_axis(domain=[0.84, 1], anchor="y2", range=[-1, 1], showgrid=False, **ticks)
    return figure


def get_threshold_position(encoder: FeatureEncoder, split: Split) -> float:
    return float(to_axis_values(encoder, encoder.encode_value(split.value)))


def downsample_gains(gains: FloatArray) -> IntArray:
    """Return the indices to plot: both endpoints and the maximum of each bucket, which preserves the global maximum."""
    if len(gains) <= _MAX_POINT_COUNT:
        return np.arange(len(gains))
    boundaries = np.linspace(0, len(gains), _MAX_POINT_COUNT + 1).astype(np.int64)
    peak_indices = [start + gains[start:end].argmax() for start, end in pairwise(boundaries)]
    return np.unique([0, *peak_indices, len(gains) - 1])


def find_nearest_threshold(feature_search: FeatureSearch, axis_value: float) -> int:
    """Return the index of the candidate whose threshold is nearest to `axis_value` on the chart's x axis."""

    def get_axis_value(index: int) -> float:
        return float(to_axis_values(feature_search.encoder, feature_search.get_thresholds(np.array([index])))[0])

    upper_index = bisect_left(range(feature_search.threshold_count - 1), axis_value, key=get_axis_value)
    return min(max(upper_index - 1, 0), upper_index, key=lambda index: abs(get_axis_value(index) - axis_value))


def to_axis_values(encoder: FeatureEncoder, values: Any) -> Any:
    """Convert encoded values to Plotly's units: dates are encoded in microseconds and plotted in milliseconds."""
    return values / 1000 if encoder.column_type == "date" else values


def create_feature_axis(encoder: FeatureEncoder, **options: Any) -> Axis:
    title = f"{encoder.name} − {encoder.origin}" if encoder.origin else encoder.name
    if unit := encoder.schema.display_unit:
        title = f"{title} ({unit})"
    if encoder.is_ordered:
        codes = list(range(0, len(encoder.categories), math.ceil(len(encoder.categories) / _MAX_ORDERED_TICK_COUNT)))
        options |= {"tickvals": codes, "ticktext": [format_label(encoder.categories[code], 8) for code in codes]}
    return create_axis(title, type="date" if encoder.column_type == "date" else "linear", showgrid=False, **options)


def _plot_categories(node: Node, feature_index: int, max_label_length: int) -> Figure:
    """Plot the class counts or the target mean of the most frequent categories."""
    tree, encoder = node.tree, node.tree.encoders[feature_index]
    feature_values = tree.dataset.feature_values[feature_index][node.row_indices]
    codes, bin_indices, row_counts = np.unique(feature_values, return_inverse=True, return_counts=True)
    visible_bins = select_most_frequent(row_counts, _MAX_CATEGORY_COUNT)
    names = [MISSING_LABEL if np.isnan(code) else encoder.decode_value(code) for code in codes[visible_bins]]
    title_suffix = f", for {len(visible_bins)} of {len(codes):,} values" if len(visible_bins) < len(codes) else ""
    if tree.is_regression:
        weights, means = _compute_bin_means(node, bin_indices, len(codes))
        texts = [f"{format_number(means[index])} ({format_weight(weights[index])})" for index in visible_bins]
        title = f"mean {tree.target} (rows){title_suffix}"
        return plot_bars(
            names, means[visible_bins].tolist(), texts, title, REGRESSION_COLOR, max_label_length=max_label_length
        )
    options = {"orientation": "h", "texttemplate": "%{x:,.2~f}", "textangle": 0, "textposition": "inside"}
    traces = [
        {**trace, **options, "x": counts[visible_bins].tolist()}
        for trace, counts in _build_class_traces(node, bin_indices, len(codes))
    ]
    return create_figure(
        traces,
        create_axis(f"rows{title_suffix}"),
        create_category_axis(names, max_label_length=max_label_length),
        barmode="stack",
        showlegend=True,
        uniformtext={"mode": "hide", "minsize": 11},
    )


def _build_histogram_traces(node: Node, centers: FloatArray, bin_indices: IntArray) -> tuple[list[Trace], list[Trace]]:
    """Return the traces of the bins, and those of the missing values at x = 0.

    They are stacked bars of the class counts, or for regression, markers at the target mean.
    """
    positions = np.append(centers, 0.0)
    is_missing_bin = np.arange(len(positions)) == len(centers)
    if node.tree.is_regression:
        row_counts, means = _compute_bin_means(node, bin_indices, len(positions))
        marker_sizes = 4 + 8 * np.sqrt(row_counts / row_counts.max())
        bins, missing = (
            {
                "x": positions[mask].tolist(),
                "y": means[mask].tolist(),
                "mode": "markers",
                "marker": {"color": REGRESSION_COLOR, "size": marker_sizes[mask].round(1).tolist()},
                "hoverinfo": "y",
            }
            for mask in ((row_counts > 0) & ~is_missing_bin, (row_counts > 0) & is_missing_bin)
        )
        return [bins], [missing]
    # A bar spans 90% of the smallest gap, and at least 1/120 of the range. Scaling before subtracting avoids overflow.
    half_width = np.diff(centers * 0.45).min(initial=centers[-1] * 0.45 - centers[0] * 0.45)
    bar_width = float(max(half_width * 2, centers[-1] / 120 - centers[0] / 120))
    class_traces = _build_class_traces(node, bin_indices, len(positions))
    return (
        [
            {**trace, "x": centers[mask].tolist(), "y": counts[:-1][mask].tolist(), "width": bar_width}
            for trace, counts in class_traces
            for mask in [counts[:-1] > 0]
        ],
        [{**trace, "x": [0], "y": [float(counts[-1])]} for trace, counts in class_traces if counts[-1]],
    )


def _compute_bin_means(node: Node, bin_indices: IntArray, bin_count: int) -> tuple[FloatArray, FloatArray]:
    """Return the weighted row count and the target mean of each bin. The mean of an empty bin is 0."""
    row_counts = np.bincount(bin_indices, node.row_weights, bin_count)
    target_sums = np.bincount(
        bin_indices, node.tree.dataset.target.values[node.row_indices] * node.row_weights, bin_count
    )
    return row_counts, target_sums / np.where(row_counts, row_counts, 1)


def _assign_bins(values: FloatArray) -> tuple[FloatArray, IntArray]:
    """Return the bin centers and each value's bin index, which is `len(centers)` for a missing value.

    Each distinct value has its own bin if there are at most `_MAX_BIN_COUNT`; otherwise the bins have equal width.
    """
    is_missing = np.isnan(values)
    # Finding the distinct values in a prefix avoids sorting a large node.
    distinct_values = np.unique(values[:_DISTINCT_SAMPLE_SIZE][~is_missing[:_DISTINCT_SAMPLE_SIZE]])
    if 0 < len(distinct_values) <= _MAX_BIN_COUNT and np.isin(values[~is_missing], distinct_values).all():
        return distinct_values, np.searchsorted(distinct_values, values)
    # Dividing before subtracting avoids overflow.
    min_value = np.nanmin(values)
    bin_width = np.nanmax(values) / _MAX_BIN_COUNT - min_value / _MAX_BIN_COUNT
    centers = bin_width * (min_value / bin_width + np.arange(_MAX_BIN_COUNT) + 0.5)
    bin_indices = np.minimum(values / bin_width - min_value / bin_width, _MAX_BIN_COUNT - 1)
    return centers, np.where(is_missing, _MAX_BIN_COUNT, bin_indices).astype(np.int64)


def _build_class_traces(node: Node, bin_indices: IntArray, bin_count: int) -> list[tuple[Trace, FloatArray]]:
    """Return a bar trace and its row count per bin for each frequent class, and one for all other classes."""
    classes = node.tree.classes
    visible_classes = select_most_frequent(node.class_counts, _MAX_CLASS_COUNT)
    styles = [(format_label(classes[index], 20), get_class_color(index)) for index in visible_classes]
    styles.append(("other classes", LIGHT_NEUTRAL_COLOR))
    trace_indices = np.full(len(classes), len(visible_classes))
    trace_indices[visible_classes] = np.arange(len(visible_classes))
    flat_indices = trace_indices[node.tree.dataset.target.class_indices[node.row_indices]] * bin_count + bin_indices
    counts_by_trace = np.bincount(flat_indices, node.row_weights, len(styles) * bin_count).reshape(-1, bin_count)
    return [
        ({"type": "bar", "name": name, "marker": {"color": color}, "hoverinfo": "name+x+y"}, counts)
        for (name, color), counts in zip(styles, counts_by_trace, strict=True)
        if counts.any()
    ]
