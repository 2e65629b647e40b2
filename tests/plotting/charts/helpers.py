"""Accessors for the values and axes of a Plotly figure dictionary."""

import json

import plotly.graph_objects as go


def validate_figure(figure):
    """Return `figure` after a JSON round trip, and raise if it has NaN or violates Plotly's schema."""
    figure = json.loads(json.dumps(figure, allow_nan=False))
    go.Figure(figure)
    return figure


def get_axis_titles(figure):
    return tuple(figure["layout"][axis_name]["title"]["text"] for axis_name in ("xaxis", "yaxis"))


def list_bars(figure, trace_index=0):
    """Return (label, length) for each horizontal bar from top to bottom; the length is None for a label alone."""
    trace, layout = figure["data"][trace_index], figure["layout"]
    assert trace["orientation"] == "h" and "y" not in trace
    bottom, top = layout["yaxis"]["range"]
    assert top < 0 and bottom > len(layout["yaxis"]["tickvals"]) - 1
    if "range" in layout["xaxis"]:
        left, right = layout["xaxis"]["range"]
        assert all(left <= length < right for length in trace["x"] if length is not None)
    lengths = dict(enumerate(trace["x"]))
    ticks = zip(layout["yaxis"]["tickvals"], layout["yaxis"]["ticktext"], strict=True)
    return [(label, lengths.get(position)) for position, label in ticks]


def list_points(trace):
    return list(zip(trace["x"], trace["y"], strict=True))
