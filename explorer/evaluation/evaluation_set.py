"""Labelled rows, encoded for one tree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.formatting import normalize_number
from explorer.tree.array_types import BoolArray, FloatArray, IntArray, NodeIdArray
from explorer.tree.dataset.dataset import check_columns
from explorer.tree.dataset.features import to_numeric_array
from explorer.tree.dataset.target import get_class_sort_key, normalize_class_label
from explorer.tree.dataset.weights import read_sample_weights
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    tree: TreeModel
    rows: pd.DataFrame
    feature_values: FloatArray  # shape (features, rows); features that the tree does not use are uninitialized
    y_true: FloatArray  # the target value, or the index into `classes`
    classes: tuple[Any, ...]  # the tree's classes, then those that occur only in `rows`
    weights: FloatArray  # the number of rows that each row counts as; always positive
    with_copies: EvaluationSet | None = None  # the set before its copies of training rows were dropped, if it had any

    def __len__(self) -> int:
        return len(self.y_true)

    @property
    def weighted_row_count(self) -> float:
        """The count to report."""
        return normalize_number(float(self.weights.sum()))

    @property
    def copy_count(self) -> float:
        """The weighted count of the rows that were dropped as copies of training rows."""
        return self.with_copies.weighted_row_count - self.weighted_row_count if self.with_copies else 0

    @cached_property
    def node_ids(self) -> NodeIdArray:
        """The id of the node where each row's decision path ends."""
        return self.tree.route_rows(self.feature_values)

    @cached_property
    def y_pred(self) -> FloatArray:
        """The predictions, encoded like `y_true`."""
        return self.tree.predict_encoded(self.feature_values)

    @property
    def probabilities(self) -> FloatArray:
        """The predicted probabilities, of shape (rows, `tree.classes`)."""
        return self.tree.predict_proba_encoded(self.feature_values)

    @property
    def losses(self) -> FloatArray:
        """The zero-one loss or the squared error of each row."""
        return self.tree.compute_losses(self.y_pred, self.y_true)

    def get_row_indices(self, node: Node) -> IntArray:
        """Return the indices of the rows whose decision path contains `node`."""
        return self.tree.find_rows_reaching(node, self.node_ids)

    def select_rows(self, mask: BoolArray) -> EvaluationSet:
        feature_values = self.feature_values.compress(mask, axis=1)
        return EvaluationSet(
            self.tree, self.rows[mask], feature_values, self.y_true[mask], self.classes, self.weights[mask]
        )


def build_evaluation_set(tree: TreeModel, rows: pd.DataFrame) -> EvaluationSet:
    """Encode `rows` for `tree`, dropping those with a missing target or a weight of 0.

    Each row has a weight of 1 if `rows` lacks the tree's weight column.
    """
    check_columns(rows, [tree.target])
    if rows[tree.target].hasnans:
        rows = rows[rows[tree.target].notna().to_numpy()]
    weight_name = tree.dataset.weight_name
    has_weights = weight_name is not None and weight_name in rows.columns and len(rows) > 0
    weights = read_sample_weights(rows[weight_name]) if has_weights else np.ones(len(rows))
    if not weights.all():
        rows, weights = rows[weights > 0], weights[weights > 0]
    feature_values = tree.encode_rows(rows, tree.used_feature_indices)
    if tree.is_regression:
        y_true = to_numeric_array(rows[tree.target]).astype(np.float64)
        return EvaluationSet(tree, rows, feature_values, y_true, (), weights)
    codes, unique_values = pd.factorize(rows[tree.target])
    labels = [normalize_class_label(value) for value in unique_values.tolist()]
    classes = (*tree.classes, *sorted(set(labels) - set(tree.classes), key=get_class_sort_key))
    class_indices = {label: index for index, label in enumerate(classes)}
    y_true = np.array([class_indices[label] for label in labels], np.float64)[codes]
    return EvaluationSet(tree, rows, feature_values, y_true, classes, weights)
