"""The charts inside a diagram's nodes, built from Graphviz table cells so that every image format has them."""

from typing import NamedTuple

import numpy as np

from explorer.formatting import format_value, truncate_text
from explorer.plotting.diagram_colors import MUTED_COLOR, SPLIT_COLOR
from explorer.plotting.escaping import escape_graphviz
from explorer.plotting.theme import REGRESSION_COLOR
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import FeatureEncoder
from explorer.tree.model.node import Node

_BAR_WIDTH, _BAR_HEIGHT = 44, 4
_CHART_WIDTH, _LEAF_CHART_WIDTH, _CHART_HEIGHT = 144, 72, 40
_BIN_WIDTH, _MAX_COLUMN_WIDTH, _MARKER_WIDTH = 6, 44, 2
_MAX_CATEGORY_COUNT = 18
# In bins. It keeps a value on a bin's edge from falling into the next bin through rounding error.
_EDGE_TOLERANCE = 1e-6
_MAX_AXIS_LABEL_LENGTH = 10
_TABLE_ATTRIBUTES = 'border="0" cellspacing="0" cellpadding="0"'


class Histogram(NamedTuple):
    weights: FloatArray  # of shape (bins, classes), or (bins, 1) for regression
    marker_index: int | None = None  # the number of bins to the left of the split
    axis_labels: tuple[str, str] | None = None  # of the lowest and the highest value


def build_stacked_bar(weights: FloatArray, colors: list[str]) -> str:
    widths = _round_lengths(weights, _BAR_WIDTH / (weights.sum() or 1))
    cells = [_build_cell(width, _BAR_HEIGHT, color) for width, color in zip(widths, colors, strict=True) if width]
    return _build_table([cells or [_build_cell(_BAR_WIDTH, _BAR_HEIGHT)]], _BAR_WIDTH, _BAR_HEIGHT)


def build_distribution_chart(node: Node, class_colors: list[str]) -> str | None:
    """Draw the split's feature at an internal node, and the target at a regression leaf. None at any other leaf."""
    if not node.is_leaf:
        return _draw_histogram(compute_feature_histogram(node), class_colors or [REGRESSION_COLOR], _CHART_WIDTH)
    if node.tree.is_regression:
        return _draw_histogram(compute_target_histogram(node), [REGRESSION_COLOR], _LEAF_CHART_WIDTH)
    return None


def compute_feature_histogram(node: Node) -> Histogram:
    """Bin the split's feature by class. No bin of a binary split holds rows of both branches."""
    split, encoder, dataset = node.split, node.encoder, node.tree.dataset
    assert split and encoder
    values = dataset.feature_values[node.feature_index, node.row_indices]
    is_present = ~np.isnan(values)
    if split.is_missing_test:
        return Histogram(_sum_weights(node, is_present.astype(np.int64), 2), 1, ("missing", "present"))
    bin_indices = np.full(len(values), -1)
    if encoder.is_categorical or split.is_multiway:
        bin_indices[is_present], bin_count, marker_index = _bin_categories(node, values[is_present])
        axis_labels = (
            _name_bin(encoder, values[bin_indices == 0]),
            _name_bin(encoder, values[bin_indices == bin_count - 1]),
        )
        return Histogram(_sum_weights(node, bin_indices, bin_count), marker_index, axis_labels)
    values, threshold = values[is_present], encoder.encode_value(split.value)
    is_inclusive = split.branch_predicates[0].is_inclusive
    low, high = float(values.min()), float(values.max())
    bin_indices[is_present], bin_count, marker_index = _bin_numbers(values, threshold, is_inclusive)
    axis_labels = (_format_axis_value(encoder, low), _format_axis_value(encoder, high))
    return Histogram(_sum_weights(node, bin_indices, bin_count), marker_index, axis_labels)


def compute_target_histogram(node: Node) -> Histogram:
    """Bin the target over its range at the root, so that leaves can be compared."""
    target_values, bin_count = node.tree.dataset.target.values, _LEAF_CHART_WIDTH // _BIN_WIDTH
    low, high = target_values.min(), target_values.max()
    positions = (target_values[node.row_indices] - low) / ((high - low) or 1) * bin_count
    return Histogram(_sum_weights(node, positions.astype(np.int64).clip(0, bin_count - 1), bin_count))


def _bin_numbers(values: FloatArray, threshold: float, is_inclusive: bool) -> tuple[IntArray, int, int]:
    """Return each value's bin, the bin count, and the number of bins below `threshold`, which is a bin edge.

    If `is_inclusive` is true, a value equal to `threshold` is above the edge.
    """
    # Halving keeps the range of any two floats finite.
    offsets = values / 2 - threshold / 2
    bin_width = np.ptp(offsets) / (_CHART_WIDTH // _BIN_WIDTH - 2) or 1.0
    # A bin that is a whole multiple of the values' spacing leaves no comb of empty bins.
    spacing = np.diff(np.unique(offsets[:1_000])).min(initial=np.inf)
    if bin_width / 100 < spacing < np.inf:
        bin_width = np.ceil(bin_width / spacing) * spacing
    is_high = values >= threshold if is_inclusive else values > threshold
    bins = np.floor(offsets / bin_width + (_EDGE_TOLERANCE if is_inclusive else -_EDGE_TOLERANCE))
    bins = np.where(is_high, bins.clip(min=0), bins.clip(max=-1))
    bin_count = int(np.ptp(bins)) + 1
    return (bins - bins.min()).astype(np.int64), bin_count, int(np.clip(-bins.min(), 0, bin_count))


def _bin_categories(node: Node, codes: FloatArray) -> tuple[IntArray, int, int | None]:
    """Give each category a bin, in the order of the drawn branches. The rarest ones of a branch share a bin."""
    split, encoder = node.split, node.encoder
    assert split and encoder
    unique_codes, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
    categories = [encoder.decode_value(code) for code in unique_codes]
    if split.is_multiway:
        ranks = {category: rank for rank, category in enumerate(split.value)}
        bins = np.array([ranks.get(category, len(ranks)) for category in categories]).clip(max=_MAX_CATEGORY_COUNT)
        return bins[inverse], int(bins.max()) + 1, None
    left_categories = set(split.branch_predicates[0].value)
    is_left = np.array([category in left_categories for category in categories]) != split.is_threshold
    bins, bin_count, side_counts = np.zeros(len(categories), np.int64), 0, []
    for side in (np.flatnonzero(is_left), np.flatnonzero(~is_left)):
        order = side if split.is_threshold else side[np.argsort(-counts[side], kind="stable")]
        side_counts.append(min(len(side), _MAX_CATEGORY_COUNT // 2))
        bins[order] = bin_count + np.arange(len(side)).clip(max=side_counts[-1] - 1)
        bin_count += side_counts[-1]
    return bins[inverse], bin_count, side_counts[0]


def _sum_weights(node: Node, bin_indices: IntArray, bin_count: int) -> FloatArray:
    """`bin_indices` is aligned with `node.row_indices`. A row with a negative index is skipped."""
    class_count, is_binned = max(len(node.tree.classes), 1), bin_indices >= 0
    keys = bin_indices * class_count + node.tree.dataset.target.class_indices[node.row_indices]
    weights = np.bincount(keys[is_binned], node.row_weights[is_binned], bin_count * class_count)
    return weights.astype(np.float64).reshape(bin_count, class_count)


def _name_bin(encoder: FeatureEncoder, codes: FloatArray) -> str:
    if not len(codes) or codes.min() < codes.max():
        return "…"
    return truncate_text(format_value(encoder.decode_value(codes[0])), _MAX_AXIS_LABEL_LENGTH)


def _format_axis_value(encoder: FeatureEncoder, code: float) -> str:
    value = encoder.decode_value(code)
    if encoder.column_type == "date":
        return str(value.date())
    if isinstance(value, float) and not encoder.schema.is_clock_time:
        value = float(f"{value:.3g}") if abs(value) < 100 else round(value, 1)
    return truncate_text(encoder.schema.format_value(value), _MAX_AXIS_LABEL_LENGTH)


def _draw_histogram(histogram: Histogram, colors: list[str], max_width: int) -> str:
    column_width = min(max_width // len(histogram.weights), _MAX_COLUMN_WIDTH)
    scale = (_CHART_HEIGHT - 1) / (histogram.weights.sum(axis=1).max() or 1)
    cells = [_build_column(weights, scale, colors, column_width) for weights in histogram.weights]
    width = column_width * len(cells)
    if histogram.marker_index is not None:
        cells.insert(histogram.marker_index, _build_cell(_MARKER_WIDTH, _CHART_HEIGHT, SPLIT_COLOR))
        width += _MARKER_WIDTH
    rows = [f'<tr><td colspan="2">{_build_table([cells], width, _CHART_HEIGHT)}</td></tr>']
    rows.append(f'<tr><td colspan="2" width="{width}" height="1" bgcolor="{MUTED_COLOR}"></td></tr>')
    if histogram.axis_labels:
        low, high = (
            f'<td align="{side}"><font point-size="11" color="{MUTED_COLOR}">{escape_graphviz(label)}</font></td>'
            for side, label in zip(("left", "right"), histogram.axis_labels, strict=True)
        )
        rows.append(f"<tr>{low}{high}</tr>")
    return f"<table {_TABLE_ATTRIBUTES}>{''.join(rows)}</table>"


def _build_column(weights: FloatArray, scale: float, colors: list[str], width: int) -> str:
    heights = _round_lengths(weights, scale)
    if weights.any() and not heights.any():
        heights[weights.argmax()] = 1
    bar_width = width - 1 if width > 3 else width
    segments = [
        [_build_cell(bar_width, height, color)] for height, color in zip(heights, colors, strict=True) if height
    ]
    rows = [[_build_cell(bar_width, _CHART_HEIGHT - int(heights.sum()))], *reversed(segments)]
    return f'<td width="{width}">{_build_table(rows, bar_width, _CHART_HEIGHT)}</td>'


def _round_lengths(weights: FloatArray, scale: float) -> IntArray:
    """Round the cumulative lengths, so that rounding errors do not add up."""
    return np.diff(np.rint(np.append(0, weights.cumsum()) * scale).astype(np.int64))


def _build_cell(width: int, height: int, color: str | None = None) -> str:
    background = f' bgcolor="{color}"' if color else ""
    return f'<td width="{width}" height="{height}" fixedsize="true"{background}></td>'


def _build_table(rows: list[list[str]], width: int, height: int) -> str:
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table {_TABLE_ATTRIBUTES} width="{width}" height="{height}" fixedsize="true">{body}</table>'
