"""The panes about the predictions: Rows and Classes."""

from typing import Any

import numpy as np
import streamlit as st

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.metrics import ClassificationMetrics, compute_metrics
from explorer.formatting import format_count, format_percent, quote_text
from explorer.plotting.charts.common import MAX_BAR_COUNT, plot_bars
from explorer.plotting.charts.metrics import plot_confusion_matrix, plot_predictions
from explorer.plotting.theme import get_class_color
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.tree.array_types import IntArray
from explorer.ui import session
from explorer.ui.views.accuracy.state import RowFilterState
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.controls import bind_value
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid
from explorer.ui.widgets.prediction_grid import render_prediction_grid

_CHART_HEIGHT = "max(280px, 100vh - 392px)"
_GRID_HEIGHT = 250
_MAX_CELL_OPTION_COUNT = 200
_ALL_ROWS, _WRONG_ROWS = "all", "wrong"


def render_predictions(analysis: Analysis) -> None:
    """Render the confusion matrix or the predicted-versus-actual chart. A click on it filters the rows."""
    evaluation_set, rows_name = scoring.get_displayed_set(analysis)
    metrics, row_filter = compute_metrics(evaluation_set), session.get_view(RowFilterState)
    point = row_filter.point if row_filter.state_fingerprint == analysis.state.fingerprint else None
    left, right = st.columns([2, 3] if len(evaluation_set.classes) < 10 else 2, gap="medium")
    with left:
        if isinstance(metrics, ClassificationMetrics):
            render_chart(plot_confusion_matrix(metrics), "confusion", _CHART_HEIGHT, on_click=_set_row_filter)
            text.render_caption(f"Confusion matrix of the {rows_name}. Click a cell.")
        else:
            render_chart(plot_predictions(evaluation_set), "predicted", _CHART_HEIGHT, on_click=_set_row_filter)
            text.render_caption(f"The {rows_name}. Click a point for its row.")
    with right:
        row_indices = np.arange(len(evaluation_set))
        if isinstance(metrics, ClassificationMetrics):
            row_indices = _select_cell(evaluation_set, metrics, point, rows_name)
        elif point is not None:
            row_indices = row_indices[point : point + 1]
            st.button("Show all rows", size="small", on_click=_set_row_filter, args=(None,))
        with st.container():
            if len(row_indices):
                render_prediction_grid(evaluation_set, row_indices, "test-rows", max_height=_GRID_HEIGHT)


def _set_row_filter(point: Any) -> None:
    row_filter = session.get_view(RowFilterState)
    row_filter.state_fingerprint = session.get_session().project.state.fingerprint
    row_filter.point = tuple(point) if isinstance(point, list) else point


def _select_cell(evaluation_set: EvaluationSet, metrics: ClassificationMetrics, point: Any, rows_name: str) -> IntArray:
    """Render the matrix's cells as a select box, which the keyboard can reach. Return the selected row indices."""
    matrix, y_true, y_pred = metrics.confusion_matrix, evaluation_set.y_true, evaluation_set.y_pred
    cell_indices = np.argsort(-matrix, axis=None, kind="stable")[
        : min(np.count_nonzero(matrix), _MAX_CELL_OPTION_COUNT)
    ]
    cells = {divmod(index, len(matrix)) for index in cell_indices.tolist()}
    options: dict[Any, str] = {
        _ALL_ROWS: f"All {rows_name}",
        _WRONG_ROWS: f"{format_count(float(evaluation_set.losses @ evaluation_set.weights), 'row')} predicted wrongly",
    }
    for cell in sorted(cells | {point} if isinstance(point, tuple) else cells):
        actual, predicted = (quote_text(str(metrics.classes[class_index])) for class_index in cell)
        options[cell] = f"{format_count(float(matrix[cell]), 'row')} of {actual} predicted as {predicted}"
    point = point or _ALL_ROWS
    bind_value(
        st.selectbox,
        "Rows to list",
        point,
        _set_row_filter,
        "cell",
        options=options,
        label_visibility="collapsed",
        width=340,
    )
    if isinstance(point, tuple):
        return np.flatnonzero((y_true == point[0]) & (y_pred == point[1]))
    return np.flatnonzero(y_true != y_pred) if point == _WRONG_ROWS else np.arange(len(y_true))


def render_class_report(analysis: Analysis) -> None:
    evaluation_set, rows_name = scoring.get_displayed_set(analysis)
    metrics = compute_metrics(evaluation_set)
    assert isinstance(metrics, ClassificationMetrics)
    report = metrics.class_report
    left, right = st.columns(2, gap="medium")
    with left:
        percent_config = st.column_config.NumberColumn(format="percent")
        columns = [
            GridColumn(str(name), values, None if name in ("class", "rows") else percent_config)
            for name, values in report.items()
        ]
        render_grid(columns, height=min(ROW_HEIGHT * len(report) + 40, 290))
        text.render_notes(
            [
                "Precision: of the rows predicted as a class, the share that are.",
                "Recall: of the rows of a class, the share that are found. F1 is the harmonic mean of the two.",
                f"Balanced accuracy, the mean recall, is {format_percent(metrics.balanced_accuracy)}.",
            ]
        )
    with right:
        weakest = report.dropna(subset="recall").nsmallest(MAX_BAR_COUNT, "recall").sort_index()
        recalls, colors = weakest["recall"].tolist(), [get_class_color(index) for index in weakest.index]
        title = f"recall on the {rows_name}" + (", lowest classes" if len(report) > MAX_BAR_COUNT else "")
        figure = plot_bars(weakest["class"].tolist(), recalls, list(map(format_percent, recalls)), title, colors, 1)
        render_chart(figure, "recall", f"min({_CHART_HEIGHT}, {80 + 30 * max(len(recalls), 4)}px)")
