"""The cumulative gains and lift charts."""

import numpy as np

from explorer.evaluation.gains import ROW_SHARES, GainsCurve
from explorer.evaluation.segments import Outcome
from explorer.formatting import truncate_text
from explorer.plotting.charts.common import Axis, Trace, create_axis, create_figure
from explorer.plotting.theme import NEUTRAL_COLOR, REGRESSION_COLOR, Figure, get_class_color
from explorer.tree.array_types import FloatArray


def get_outcome_color(outcome: Outcome) -> str:
    return REGRESSION_COLOR if outcome.tree.is_regression else get_class_color(outcome.class_index)


def get_captured_title(outcome: Outcome) -> str:
    if outcome.tree.is_regression:
        return f"share of total {truncate_text(str(outcome.tree.target), 24)}"
    return f"share of all “{truncate_text(str(outcome.label), 24)}” reached"


def plot_gains(curve: GainsCurve, rows_name: str) -> Figure:
    """`curve.has_ratios` must be true."""
    trace = _build_curve_trace(curve, np.append(0, ROW_SHARES), np.append(0, curve.captured_shares))
    trace |= {"fill": "tonexty", "fillcolor": f"{get_outcome_color(curve.outcome)}22"}
    y_axis = create_axis(get_captured_title(curve.outcome), range=[0, 1.04], tickformat=".0%")
    return _create_figure(trace, (0, 1), rows_name, y_axis)


def plot_lift(curve: GainsCurve, rows_name: str) -> Figure:
    """Without `curve.has_ratios`, plot the mean itself."""
    if not curve.has_ratios:
        y_axis = create_axis(f"mean {curve.outcome.tree.target}")
        trace = _build_curve_trace(curve, ROW_SHARES, curve.rates)
        return _create_figure(trace, (curve.overall_rate, curve.overall_rate), rows_name, y_axis)
    y_axis = create_axis("lift", range=[0, 1.08 * float(curve.lifts.max())], ticksuffix="×")
    return _create_figure(_build_curve_trace(curve, ROW_SHARES, curve.lifts), (1, 1), rows_name, y_axis)


def _build_curve_trace(curve: GainsCurve, x: FloatArray, y: FloatArray) -> Trace:
    line = {"color": get_outcome_color(curve.outcome), "width": 3}
    return {"x": x.tolist(), "y": y.tolist(), "mode": "lines", "line": line, "hoverinfo": "skip"}


def _create_figure(trace: Trace, baseline_ends: tuple[float, float], rows_name: str, y_axis: Axis) -> Figure:
    line = {"color": NEUTRAL_COLOR, "dash": "dot"}
    baseline = {"x": [0, 1], "y": list(baseline_ends), "mode": "lines", "line": line, "hoverinfo": "skip"}
    label = {"x": 0.5, "y": sum(baseline_ends) / 2, "xanchor": "left", "yanchor": "top", "showarrow": False}
    if baseline_ends[0] == baseline_ends[1]:
        # A flat line can be too close to the axis for text below it.
        label |= {"x": 0.12, "yanchor": "bottom"}
    x_axis = create_axis(f"share of {rows_name} taken, best first", range=[0, 1.02], tickformat=".0%")
    return create_figure([baseline, trace], x_axis, y_axis, annotations=[{**label, "text": "at random"}])
