"""Labelled rows that are routed through a tree, and their loss at every node."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.tree.array_types import FloatArray, IntArray, NodeIdArray
from explorer.tree.dataset.dataset import check_columns
from explorer.tree.dataset.target import encode_target
from explorer.tree.dataset.weights import read_sample_weights
from explorer.tree.kernels.loss import accumulate_losses
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.costs import NodeCosts

_UNSEEN_CLASS = -1


class RoutedRows(NamedTuple):
    terminal_ids: NodeIdArray
    y_true: FloatArray  # in the encoding of `Target.values`; a class that the tree lacks has any other index
    weights: FloatArray


def route_dataset_rows(tree: TreeModel, row_indices: IntArray, weights: FloatArray) -> RoutedRows:
    return RoutedRows(tree.route_dataset_rows(row_indices), tree.dataset.target.values[row_indices], weights)


def route_table_rows(tree: TreeModel, rows: pd.DataFrame) -> RoutedRows:
    """Route the rows that have a target value."""
    check_columns(rows, [tree.target])
    rows = rows[rows[tree.target].notna().to_numpy()]
    if not len(rows):
        raise TableError(f"validation has no rows with a value for the target {tree.target}.")
    target = encode_target(rows[tree.target], tree.is_regression)
    y_true = target.values
    if not tree.is_regression:
        indices_by_label = {label: index for index, label in enumerate(tree.classes)}
        class_indices = np.array([indices_by_label.get(label, _UNSEEN_CLASS) for label in target.classes], np.float64)
        if (class_indices == _UNSEEN_CLASS).all():
            raise TableError(
                f"validation shares no class with the training rows: it has {target.classes[0]!r} in {tree.target}, "
                f"where they have {tree.classes[0]!r}."
            )
        y_true = class_indices[target.class_indices]
    weight_name = tree.dataset.weight_name
    has_weights = weight_name is not None and weight_name in rows.columns
    weights = read_sample_weights(rows[weight_name]) if has_weights else np.ones(len(rows))
    return RoutedRows(tree.apply(rows), y_true, weights)


def apply_class_weights(tree: TreeModel, rows: RoutedRows) -> RoutedRows:
    """Weight the rows as the fit did. Otherwise pruning would undo `class_weight`."""
    if tree.is_regression:
        return rows
    class_weights = np.append(tree.class_weights, 1.0)  # the last is for `_UNSEEN_CLASS`
    return rows._replace(weights=rows.weights * class_weights[rows.y_true.astype(np.intp)])


def compute_node_losses(tree: TreeModel, rows: RoutedRows, is_squared: bool = False) -> NodeCosts:
    """Return the weighted errors or squared errors of `rows`. `is_squared` squares each row's loss first."""
    costs = NodeCosts(np.zeros(tree.node_count), np.zeros(tree.node_count))
    accumulate_losses(tree.arrays.nodes, *rows, tree.is_regression, is_squared, *costs)
    return costs


def sum_pruned_losses(tree: TreeModel, rows: RoutedRows, sum_costs: Callable[[NodeCosts], FloatArray]) -> FloatArray:
    """Return the total weight, loss and squared loss of `rows`, with shape (3, trees).

    `sum_costs` returns the cost of each of a series of pruned versions of `tree`.
    """
    losses = squares = sum_costs(compute_node_losses(tree, rows))
    if tree.is_regression:
        with np.errstate(over="ignore", invalid="ignore"):
            squares = sum_costs(compute_node_losses(tree, rows, is_squared=True))
    return np.array([np.full(len(losses), rows.weights.sum()), losses, squares])


def estimate_losses(moments: FloatArray, sample_size: float) -> tuple[FloatArray, FloatArray]:
    """Return the mean losses and Breiman's standard errors, from totals in the form of `sum_pruned_losses`."""
    weights, losses, squares = moments
    # The fourth power of a huge target overflows, and its standard error is then reported as 0.
    with np.errstate(over="ignore", invalid="ignore"):
        variances = np.nan_to_num(squares / weights - (losses / weights) ** 2, posinf=0.0)
    return losses / weights, np.sqrt(np.maximum(variances, 0) / sample_size)
