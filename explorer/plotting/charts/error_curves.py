"""Error against the size of the tree or of the training set, and the point that moves along it during pruning."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from explorer.evaluation.curves import ErrorCurve
from explorer.explanation.pruning.narration import format_error, get_error_name
from explorer.explanation.pruning.timeline import PruningTimeline
from explorer.formatting import format_count, format_leaf_count
from explorer.plotting.charts.common import Axis, Trace, create_axis, create_figure, format_label
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR, Figure
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.model.tree_model import TreeModel

_MAX_POINT_COUNT = 120
# A leaf axis is logarithmic if its largest size exceeds its smallest by more than this factor.
_MAX_LINEAR_SIZE_RATIO = 30
_MAX_LARGE_MARKER_COUNT = 30
_MAX_ERROR_BAR_COUNT = 45
_LOG_AXIS_TICKS = [mantissa * 10**exponent for exponent in range(8) for mantissa in (1, 2, 5)]
_AXIS_TITLES = {"depth": "depth limit", "leaves": "leaves", "rows": "training rows"}
_TEST_COLOR = "#d9540f"
# Color, marker symbol and dash, by series name. A method's own estimate has the style of cross-validation.
_SERIES_STYLES = {"training": (NEUTRAL_COLOR, "square", "solid"), "test": (_TEST_COLOR, "diamond", "dot")}
_ESTIMATE_STYLE = (ACCENT_COLOR, "circle", "solid")


def format_size(axis: str, size: int) -> str:
    return (
        f"depth {size}"
        if axis == "depth"
        else format_leaf_count(size)
        if axis == "leaves"
        else format_count(size, "row")
    )


def plot_error_curve(curve: ErrorCurve, tree: TreeModel, current_size: int | None, has_test: bool = True) -> Figure:
    """Error bars are one standard error. `customdata` holds indices into `curve`."""
    best_index = None if curve.axis == "rows" else curve.best_index
    indices = select_point_indices(curve.sizes, [] if best_index is None else [best_index])
    labels = [format_size(curve.axis, size) for size in curve.sizes[indices].tolist()]
    traces = [_build_trace("training", curve.sizes, curve.training, indices, labels, tree)]
    for name, series in (("cross-validated", curve.validation), ("test", curve.test if has_test else None)):
        if series:
            trace = _build_trace(name, curve.sizes, series.means, indices, labels, tree)
            is_sparse = len(indices) <= _MAX_ERROR_BAR_COUNT
            bar_style = {"color": trace["line"]["color"], "thickness": 1 if is_sparse else 0.5, "width": 3 * is_sparse}
            traces.append(trace | {"error_y": {"array": series.standard_errors[indices].tolist(), **bar_style}})
    x_axis = _create_size_axis(curve.axis, curve.sizes)

    def get_annotation_x(size: int) -> float:
        # On a logarithmic axis, Plotly positions annotations by log10 of the value, but shapes by the value itself.
        return float(np.log10(size)) if x_axis.get("type") == "log" else size

    annotations: list[dict[str, Any]] = []
    shapes = []
    if curve.validation and best_index is not None:
        position = {"x": get_annotation_x(int(curve.sizes[best_index])), "y": curve.validation.means[best_index].item()}
        annotations.append({**position, "text": "best", "ax": 0, "ay": -48, "arrowcolor": ACCENT_COLOR})
    if current_size is not None:
        position = {"x": get_annotation_x(current_size), "yref": "paper", "y": 1, "yanchor": "top"}
        annotations.append(
            {
                **position,
                "xanchor": "right" if current_size == curve.sizes[-1] else "left",
                "text": " your tree ",
                "showarrow": False,
            }
        )
        line = {"color": NEUTRAL_COLOR, "dash": "dash"}
        shapes.append(
            {"type": "line", "x0": current_size, "x1": current_size, "yref": "paper", "y0": 0, "y1": 1, "line": line}
        )
    layout = {"showlegend": True, "hovermode": "x", "hoverdistance": -1}
    return create_figure(traces, x_axis, _create_error_axis(tree), annotations=annotations, shapes=shapes, **layout)


def plot_pruning_errors(timeline: PruningTimeline) -> Figure:
    """Plot one point for each size that the tree has. `customdata` holds the first step index with that size."""
    tree = timeline.tree
    sizes, step_indices = np.unique(timeline.leaf_counts, return_index=True)
    indices = select_point_indices(sizes, [])
    labels = [format_leaf_count(size) for size in sizes[indices].tolist()]
    traces = [
        _build_trace(name, sizes, errors[step_indices], indices, labels, tree)
        | {"customdata": step_indices[indices].tolist()}
        for name, errors in timeline.errors.items()
    ]
    x_axis = _create_size_axis("leaves", sizes)
    # C4.5 has only its estimate, which changes too little to be visible on an axis from 0.
    y_axis = _create_error_axis(tree) | ({"rangemode": "nonnegative"} if len(traces) == 1 else {})
    return create_figure(traces, x_axis, y_axis, showlegend=True, hovermode="x", hoverdistance=-1)


def build_cursor_trace(timeline: PruningTimeline, step_index: int) -> Trace:
    """Return the rings that mark the current tree on each series of `plot_pruning_errors`."""
    colors = [_SERIES_STYLES.get(name, _ESTIMATE_STYLE)[0] for name in timeline.errors]
    return {
        "x": [int(timeline.leaf_counts[step_index])] * len(colors),
        "y": [float(errors[step_index]) for errors in timeline.errors.values()],
        "mode": "markers",
        "marker": {"symbol": "circle-open", "size": 17, "color": colors, "line": {"width": 3}},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def select_point_indices(sizes: IntArray, required_indices: Iterable[int]) -> list[int]:
    """Thin out a long series. On a logarithmic axis the small sizes stay dense, because it spreads them out."""
    if len(sizes) <= _MAX_POINT_COUNT:
        return list(range(len(sizes)))
    space = np.geomspace if _has_wide_range(sizes) else np.linspace
    return sorted({*(space(1, len(sizes), _MAX_POINT_COUNT).round().astype(int) - 1).tolist(), *required_indices})


def _build_trace(
    name: str, sizes: IntArray, errors: FloatArray, indices: list[int], labels: list[str], tree: TreeModel
) -> Trace:
    color, symbol, dash = _SERIES_STYLES.get(name, _ESTIMATE_STYLE)
    values = errors[indices].tolist()
    return {
        "name": name,
        "x": sizes[indices].tolist(),
        "y": values,
        "customdata": indices,
        "hovertext": [
            format_label(f"{name}, {label}: {format_error(tree, value)}", 80)
            for label, value in zip(labels, values, strict=True)
        ],
        "hoverinfo": "text",
        "mode": "lines+markers",
        "cliponaxis": False,
        "line": {"color": color, "dash": dash},
        "marker": {"symbol": symbol, "size": 8 if len(indices) <= _MAX_LARGE_MARKER_COUNT else 4},
    }


def _create_size_axis(axis: str, sizes: IntArray) -> Axis:
    if axis == "leaves" and _has_wide_range(sizes):
        return create_axis(_AXIS_TITLES[axis], type="log", tickvals=_LOG_AXIS_TICKS, tickformat=",d")
    return create_axis(_AXIS_TITLES[axis], tickformat=",d", **({"dtick": 1} if sizes[-1] - sizes[0] <= 16 else {}))


def _has_wide_range(sizes: IntArray) -> bool:
    return bool(sizes[-1] > _MAX_LINEAR_SIZE_RATIO * max(sizes[0], 1))


def _create_error_axis(tree: TreeModel) -> Axis:
    tick_format = "" if tree.is_regression else ".1~%"
    return create_axis(get_error_name(tree), rangemode="tozero", tickformat=tick_format, ticklabelstandoff=10)
