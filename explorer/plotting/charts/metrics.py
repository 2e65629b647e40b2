"""Evaluation charts: confusion matrix, predicted against actual, ROC and precision-recall curves."""

import numpy as np

from explorer.evaluation.cutoff import CutoffCurve
from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.metrics import ClassificationMetrics
from explorer.formatting import format_number, format_weight
from explorer.plotting.charts.common import (
    Trace,
    create_axis,
    create_category_axis,
    create_figure,
    format_label,
    select_most_frequent,
)
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR, REGRESSION_COLOR, Figure
from explorer.tree.array_types import FloatArray

_MAX_CLASS_COUNT = 40
_MAX_POINT_COUNT = 2_000
_MAX_CURVE_POINT_COUNT = 300
_MAX_MARKER_COUNT = 40
_RATE_AXIS = {"range": [-0.03, 1.04], "tickformat": ".0%"}


def plot_confusion_matrix(metrics: ClassificationMetrics) -> Figure:
    """Plot actual classes as rows and predicted classes as columns. `customdata` holds both class indices."""
    actual_counts = metrics.confusion_matrix.sum(axis=1)
    class_indices = select_most_frequent(actual_counts, _MAX_CLASS_COUNT)
    class_count = len(class_indices)
    counts = metrics.confusion_matrix[np.ix_(class_indices, class_indices)]
    names = [metrics.classes[class_index] for class_index in class_indices]
    labels = [format_label(name) for name in names]
    trace = {
        "type": "heatmap",
        "z": (counts / np.where(actual_counts > 0, actual_counts, 1)[class_indices][:, None]).tolist(),
        "text": [
            [format_weight(count) if count or class_count < 8 else "" for count in row] for row in counts.tolist()
        ],
        "texttemplate": "%{text}",
        "textfont": {"size": 22 if class_count < 5 else 14 if class_count < 13 else 9},
        "customdata": [[[actual, predicted] for predicted in class_indices] for actual in class_indices],
        "hovertext": [[f"{actual} predicted as {predicted}" for predicted in labels] for actual in labels],
        "hoverinfo": "text",
        "colorscale": [[0, "rgba(124, 92, 224, 0.07)"], [1, "rgba(124, 92, 224, 0.6)"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    title_suffix = f" (the {class_count} commonest classes)" if class_count < len(actual_counts) else ""
    x_axis = create_category_axis(names, f"predicted{title_suffix}", is_reversed=False, max_label_length=16)
    y_axis = create_category_axis(names, "actual", max_label_length=16)
    if class_count > 12:
        x_axis["tickfont"] = y_axis["tickfont"] = {"size": 10}
    return create_figure([trace], x_axis, y_axis)


def plot_predictions(evaluation_set: EvaluationSet) -> Figure:
    """Plot predicted against actual target values. `customdata` holds each point's row index."""
    row_count = len(evaluation_set)
    row_indices = np.random.default_rng(0).permutation(row_count)[:_MAX_POINT_COUNT]
    y_true = evaluation_set.y_true[row_indices]
    points = {
        "x": y_true.tolist(),
        "y": evaluation_set.y_pred[row_indices].tolist(),
        "customdata": row_indices.tolist(),
        "mode": "markers",
        "marker": {"color": REGRESSION_COLOR, "opacity": 0.6, "size": 8 if len(row_indices) < 300 else 4},
        "hoverinfo": "x+y",
    }
    diagonal = _build_diagonal_trace(float(y_true.min()), float(y_true.max()))
    title_suffix = f" ({len(row_indices):,} of {row_count:,} rows)" if len(row_indices) < row_count else ""
    return create_figure([diagonal, points], create_axis(f"actual{title_suffix}"), create_axis("predicted"))


def plot_roc_curve(curve: CutoffCurve, positive_class: object) -> Figure:
    return create_figure(
        [_build_diagonal_trace(0, 1), _build_cutoff_trace(curve.false_positive_rates, curve.recalls)],
        create_axis("false positive rate", **_RATE_AXIS),
        create_axis(f"recall of {positive_class}", **_RATE_AXIS),
        annotations=[{"x": 0.7, "y": 0.2, "text": f"area {format_number(curve.auc)}", "showarrow": False}],
    )


def plot_precision_recall_curve(curve: CutoffCurve, positive_class: object) -> Figure:
    """The dotted line is the precision of a random choice."""
    baseline = _build_diagonal_trace(0, 1) | {"y": [float(curve.precisions[-1])] * 2}
    return create_figure(
        [baseline, _build_cutoff_trace(curve.recalls, curve.precisions)],
        create_axis(f"recall of {positive_class}", **_RATE_AXIS),
        create_axis("precision", **_RATE_AXIS),
    )


def sample_curve_indices(point_count: int) -> list[int]:
    return np.unique(np.linspace(0, point_count - 1, _MAX_CURVE_POINT_COUNT).round().astype(int)).tolist()


def _build_cutoff_trace(x: FloatArray, y: FloatArray) -> Trace:
    indices = sample_curve_indices(len(x))
    return {
        "x": x[indices].tolist(),
        "y": y[indices].tolist(),
        "mode": "lines+markers" if len(indices) <= _MAX_MARKER_COUNT else "lines",
        "line": {"color": ACCENT_COLOR, "width": 3},
        "marker": {"size": 7},
        "hoverinfo": "skip",
    }


def _build_diagonal_trace(start: float, end: float) -> Trace:
    line = {"color": NEUTRAL_COLOR, "dash": "dot"}
    return {"x": [start, end], "y": [start, end], "mode": "lines", "line": line, "hoverinfo": "skip"}
