"""A grid of labeled rows with their predictions, and the decision path of the selected row."""

import numpy as np
import pandas as pd
import streamlit as st

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.explanation.rules import explain_decision_path
from explorer.explanation.terms import format_distribution, format_prediction
from explorer.formatting import format_count, format_value
from explorer.tree.array_types import IntArray
from explorer.ui.widgets import text
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid, select_page

_PAGE_SIZE = 1_000
_MAX_PROBABILITY_COLUMN_COUNT = 8
_MAX_DATA_COLUMN_COUNT = 40


def render_prediction_grid(evaluation_set: EvaluationSet, row_indices: IntArray, key: str, max_height: int) -> None:
    row_indices = row_indices[select_page(len(row_indices), _PAGE_SIZE, f"{key}-page")]
    tree, rows = evaluation_set.tree, evaluation_set.rows.iloc[row_indices]
    build_columns = _build_regression_columns if tree.is_regression else _build_classification_columns
    column_names = [name for name in dict.fromkeys([*tree.used_features, *rows.columns]) if name != tree.target]
    columns = [
        GridColumn("row", rows.index),
        *build_columns(evaluation_set, row_indices),
        *(GridColumn(name, rows[name]) for name in column_names[:_MAX_DATA_COLUMN_COUNT]),
    ]
    event = render_grid(
        columns,
        height=min(max_height, ROW_HEIGHT * len(row_indices) + 48),
        # The key depends on the rows, so that a selection never carries over to a different row.
        key=f"{key}-{abs(hash((id(evaluation_set), row_indices.tobytes())))}",
        on_select="rerun",
        selection_mode="single-row",
    )
    if event.selection.rows:
        _render_decision_path(evaluation_set, int(row_indices[event.selection.rows[0]]))
    else:
        text.render_caption("Tick a row to see its path.")


def _build_regression_columns(evaluation_set: EvaluationSet, row_indices: IntArray) -> list[GridColumn]:
    y_true, y_pred = evaluation_set.y_true[row_indices], evaluation_set.y_pred[row_indices]
    config = st.column_config.NumberColumn(format="%.5g")
    return [
        GridColumn("actual", evaluation_set.rows[evaluation_set.tree.target].iloc[row_indices]),
        GridColumn("predicted", y_pred, config),
        GridColumn("error", y_pred - y_true, config),
    ]


def _build_classification_columns(evaluation_set: EvaluationSet, row_indices: IntArray) -> list[GridColumn]:
    tree = evaluation_set.tree
    y_true, y_pred = evaluation_set.y_true[row_indices].astype(int), evaluation_set.y_pred[row_indices].astype(int)
    labels = np.array([format_value(label) for label in evaluation_set.classes], object)
    columns = [
        GridColumn("actual", labels[y_true]),
        GridColumn("predicted", labels[y_pred]),
        GridColumn("", np.where(y_pred == y_true, "✓", "wrong")),
    ]
    probabilities = tree.predict_proba_encoded(evaluation_set.feature_values.take(row_indices, axis=1))
    config = st.column_config.NumberColumn(format="percent")
    if len(tree.classes) > _MAX_PROBABILITY_COLUMN_COUNT:
        return [*columns, GridColumn("P(predicted)", probabilities.max(axis=1), config)]
    return columns + [
        GridColumn(f"P({label})", probabilities[:, class_index], config)
        for class_index, label in enumerate(tree.classes)
    ]


def _render_decision_path(evaluation_set: EvaluationSet, row_index: int) -> None:
    node = evaluation_set.tree.nodes[int(evaluation_set.node_ids[row_index])]
    row = evaluation_set.rows.iloc[[row_index]].astype(object).iloc[0]
    sentences = explain_decision_path(node, row)
    if node.tree.blends_missing and not node.is_leaf and pd.isna(row[node.column]):
        prediction = format_value(node.tree.decode_predictions(evaluation_set.y_pred[[row_index]])[0])
        sentences[-1] = f"{node.column} is missing, so the row takes every branch. The leaves blend to {prediction}."
    else:
        training_rows = format_count(node.weighted_row_count, "training row")
        sentences.append(
            f"It ends among {training_rows} ({format_distribution(node)}), so the answer is {format_prediction(node)}."
        )
    text.render_notes(sentences, is_numbered=True)
