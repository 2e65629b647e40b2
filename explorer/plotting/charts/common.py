"""The layout, axes and bar chart that the other chart modules build on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.formatting import truncate_text
from explorer.plotting.escaping import escape_plotly
from explorer.plotting.theme import ACCENT_COLOR, Figure
from explorer.tree.array_types import FloatArray, IntArray

type Trace = dict[str, Any]
type Axis = dict[str, Any]

MAX_BAR_COUNT = 14


def create_figure(traces: list[Trace], x_axis: Axis, y_axis: Axis, **layout: Any) -> Figure:
    default_layout = {
        "margin": {"l": 8, "r": 16, "t": 10, "b": 8},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
        "hovermode": "closest",
    }
    return {"data": traces, "layout": {**default_layout, "xaxis": x_axis, "yaxis": y_axis, **layout}}


def create_axis(title: object = "", **options: Any) -> Axis:
    title_options = {"text": format_label(title, 60), "standoff": 6}
    return {"title": title_options, "automargin": True, "fixedrange": True, "zeroline": False, **options}


def create_category_axis(
    names: Sequence[object], title: str = "", is_reversed: bool = True, max_label_length: int = 30
) -> Axis:
    """Label the positions 0, 1, 2, ... with `names`. Plotly would merge equal names and treat digits as numbers."""
    axis_range = [-0.5, len(names) - 0.5]
    return create_axis(
        title,
        tickvals=list(range(len(names))),
        ticktext=[format_label(name, max_label_length) for name in names],
        range=axis_range[::-1] if is_reversed else axis_range,
        showgrid=False,
        ticklabelstandoff=6,
    )


def format_label(name: object, max_length: int = 30) -> str:
    return escape_plotly(truncate_text(str(name), max_length))


def select_most_frequent(counts: IntArray | FloatArray, max_count: int) -> list[int]:
    """Return the indices of the `max_count` largest `counts`, in ascending index order."""
    return sorted(np.argsort(-counts, kind="stable")[:max_count].tolist())


def plot_bars(
    names: Sequence[object],
    values: Sequence[float],
    texts: Sequence[str],
    title: str,
    colors: Sequence[str] | str = ACCENT_COLOR,
    min_axis_end: float = 0.0,
    max_label_length: int = 30,
) -> Figure:
    """Plot horizontal bars from top to bottom, annotated with `texts`. Names beyond `len(values)` have no bar."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [float(value) if np.isfinite(value) else None for value in values],
        "text": [escape_plotly(text) for text in texts],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colors},
        "hovertext": [format_label(name, 120) for name in names],
        "hoverinfo": "text",
    }
    min_value, max_value = float(np.nanmin([0.0, *values])), float(np.nanmax([min_axis_end, *values]))
    # The range extends past the bars to fit their text.
    padding_factor = 1.1 + 0.025 * max([12, *map(len, texts)])
    x_range = [min_value - max_value / 4 if min_value < 0 else 0.0, max_value * padding_factor or 1]
    y_axis = create_category_axis(names, max_label_length=max_label_length)
    y_axis["range"][0] = max(len(names), 4) - 0.5  # Limits the thickness of one to three bars.
    return create_figure([trace], create_axis(title, range=x_range, showticklabels=False, showgrid=False), y_axis)
