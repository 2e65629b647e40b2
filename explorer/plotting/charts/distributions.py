"""Small charts of features against the target, in a grid."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.formatting import format_count, format_number, format_percent, format_value
from explorer.plotting.charts.common import Axis, Trace, create_axis, create_figure, format_label, select_most_frequent
from explorer.plotting.theme import NEUTRAL_COLOR, REGRESSION_COLOR, Figure, get_class_color
from explorer.tables.distributions import BinnedColumn
from explorer.tree.array_types import FloatArray
from explorer.tree.dataset.target import Target

_MAX_CLASS_COUNT = 8
_MAX_POINT_COUNT = 300
_PATTERNS = ("", "/", ".", "\\", "x", "-", "|", "+")
_GRID_WIDTH = 2
_COLUMN_GAP = 0.07
# Shares of a panel: of its height for the title and the tick labels, and of its width for category labels.
_TITLE_SHARE = 0.14
_TICK_SHARE = 0.16
_LABEL_SHARE = 0.42
# The characters that fit along a panel. Longer category labels are written beside horizontal bars.
_MAX_AXIS_TEXT_LENGTH = 36
_MAX_LABEL_LENGTH = 18


def plot_distributions(columns: Sequence[BinnedColumn], target: Target, weights: FloatArray) -> Figure:
    """Plot each column's rows stacked by class, or for a number target, sample rows and the mean of each bin."""
    build_traces = _build_mean_traces if target.is_regression else _build_class_traces
    grid_height = max(math.ceil(len(columns) / _GRID_WIDTH), 2)
    traces: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    for index, column in enumerate(columns):
        suffix = str(index + 1) if index else ""
        grid_row, grid_column = divmod(index, _GRID_WIDTH)
        width = (1 + _COLUMN_GAP) / _GRID_WIDTH - _COLUMN_GAP
        left, top = grid_column * (width + _COLUMN_GAP), 1 - (grid_row + _TITLE_SHARE) / grid_height
        bottom = 1 - (grid_row + 1 - _TICK_SHARE) / grid_height
        x_axis, y_axis, panel_traces = (
            _create_bin_axis(column),
            _create_value_axis(target),
            build_traces(column, target, weights),
        )
        x_start = left
        if _is_horizontal(column):
            x_axis, y_axis = y_axis, x_axis | {"range": x_axis["range"][::-1]}
            panel_traces = [trace | {"x": trace["y"], "y": trace["x"], "orientation": "h"} for trace in panel_traces]
            x_start += _LABEL_SHARE * width
            bottom -= 0 if target.is_regression else 0.7 * _TICK_SHARE / grid_height
        traces += [
            trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": not index} for trace in panel_traces
        ]
        layout[f"xaxis{suffix}"] = x_axis | {"domain": [x_start, min(left + width, 1)], "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = y_axis | {"domain": [bottom, top], "anchor": f"x{suffix}"}
        layout["annotations"].append(_create_title(column.name, left, top))
    figure = create_figure(traces, layout.pop("xaxis"), layout.pop("yaxis"), barmode="stack", bargap=0.12, **layout)
    figure["layout"]["showlegend"] = True
    figure["layout"]["legend"] |= {"font": {"size": 13}, "itemclick": False, "itemdoubleclick": False}
    return figure


def _is_horizontal(column: BinnedColumn) -> bool:
    is_fully_labeled = len(column.ticks) == len(column.labels)
    return is_fully_labeled and len(column.labels) * max(map(len, column.labels)) > _MAX_AXIS_TEXT_LENGTH


def _create_title(name: str, left: float, top: float) -> dict[str, Any]:
    position = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return {"text": f"<b>{format_label(name, 32)}</b>", "showarrow": False, "font": {"size": 13}, **position}


def _create_bin_axis(column: BinnedColumn) -> Axis:
    return create_axis(
        range=[-0.6, len(column.labels) - 0.4],
        tickvals=list(column.ticks),
        ticktext=[format_label(text, _MAX_LABEL_LENGTH) for text in column.ticks.values()],
        tickfont={"size": 11},
        tickangle=0,
        ticklabelstandoff=2,
        showgrid=False,
    )


def _create_value_axis(target: Target) -> Axis:
    """Every panel of a number target has the same range, so that they can be compared."""
    if not target.is_regression:
        return create_axis(showgrid=False, showticklabels=False)
    low, high = float(target.values.min()), float(target.values.max())
    padding = 0.05 * (high - low) or 1
    return create_axis(range=[low - padding, high + padding], nticks=4, tickfont={"size": 11})


def _build_class_traces(column: BinnedColumn, target: Target, weights: FloatArray) -> list[Trace]:
    bin_count, class_count = len(column.labels), len(target.classes)
    cell_indices = target.class_indices * bin_count + column.codes
    counts = np.bincount(cell_indices, weights, class_count * bin_count).reshape(class_count, bin_count)
    shown_count = class_count if class_count <= _MAX_CLASS_COUNT else _MAX_CLASS_COUNT - 1
    class_indices = select_most_frequent(np.bincount(target.class_indices, minlength=class_count), shown_count)
    series = [(format_value(target.classes[index]), counts[index], get_class_color(index)) for index in class_indices]
    if other_count := class_count - shown_count:
        series.append((f"{other_count:,} others", np.delete(counts, class_indices, axis=0).sum(axis=0), NEUTRAL_COLOR))
    totals = counts.sum(axis=0)
    return [
        {
            "type": "bar",
            "name": format_label(name, 20),
            "x": list(range(bin_count)),
            "y": values.tolist(),
            "marker": {
                "color": color,
                "pattern": {"shape": pattern, "size": 5, "solidity": 0.15, "fillmode": "overlay"},
            },
            "hovertext": [
                f"{format_label(label, 60)}<br>{format_label(name, 60)}: {format_count(value, 'row')}, "
                f"{format_percent(value / (total or 1))} of this bar"
                for label, value, total in zip(column.labels, values.tolist(), totals.tolist(), strict=True)
            ],
            "hoverinfo": "text",
        }
        for (name, values, color), pattern in zip(series, _PATTERNS, strict=False)
    ]


def _build_mean_traces(column: BinnedColumn, target: Target, weights: FloatArray) -> list[Trace]:
    totals = np.bincount(column.codes, weights, len(column.labels))
    bins = np.flatnonzero(totals)
    means = np.bincount(column.codes, weights * target.values, len(column.labels))[bins] / totals[bins]
    generator = np.random.default_rng(0)
    rows = generator.choice(len(weights), min(len(weights), _MAX_POINT_COUNT), replace=False)
    spread = 0.5 if column.is_continuous else 0.3
    points = {
        "type": "scatter",
        "mode": "markers",
        "name": "a row" if len(rows) == len(weights) else f"a sample of {len(rows)} rows",
        "x": (column.codes[rows] + generator.uniform(-spread, spread, len(rows))).round(2).tolist(),
        "y": target.values[rows].tolist(),
        "marker": {"color": NEUTRAL_COLOR, "size": 3, "opacity": 0.6},
        "hoverinfo": "skip",
    }
    mean_markers = {
        "type": "scatter",
        "mode": "markers",
        "name": format_label(f"mean {target.name}", 40),
        "x": bins.tolist(),
        "y": means.tolist(),
        "marker": {"color": REGRESSION_COLOR, "size": 8, "symbol": "diamond"},
        "hovertext": [
            f"{format_label(column.labels[index], 60)}<br>"
            f"mean {format_number(mean)} of {format_count(totals[index], 'row')}"
            for index, mean in zip(bins, means, strict=True)
        ],
        "hoverinfo": "text",
    }
    return [points, mean_markers]
