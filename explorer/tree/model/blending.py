"""The rows and predictions of a C4.5 tree, in which a missing value takes every branch."""

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray, NodeIdArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.kernels.fractional_rows import blend_probabilities, find_branches, find_row_fractions
from explorer.tree.kernels.records import NO_BRANCH
from explorer.tree.model.arrays import TreeArrays


def find_fractional_rows(arrays: TreeArrays, dataset: Dataset, node_id: int) -> tuple[IntArray, FloatArray]:
    """Return the training rows that reach a node, and the weight with which each does."""
    nodes, path, row_indices = arrays.nodes, [node_id], arrays.row_indices
    weights = dataset.get_sample_weights(row_indices) if arrays.row_weights is None else arrays.row_weights
    while path[-1]:
        path.append(int(nodes["parent"][path[-1]]))
    for child_id in reversed(path[:-1]):
        child, parent_id = nodes[child_id], int(nodes["parent"][child_id])
        parent, branches = nodes[parent_id], np.empty(len(row_indices), np.int64)
        values = dataset.feature_values[parent["feature_index"]].take(row_indices)
        find_branches(nodes, parent_id, arrays.split_categories, values, branches)
        is_missing = branches == NO_BRANCH
        is_reached = is_missing | (branches == child_id - parent["first_child"])
        weights = np.where(is_missing, weights * (child["weighted_row_count"] / parent["weighted_row_count"]), weights)
        row_indices, weights = row_indices[is_reached], weights[is_reached]
    return row_indices, weights


def find_terminal_fractions(arrays: TreeArrays, values: FloatArray) -> tuple[NodeIdArray, FloatArray]:
    """Return the terminal nodes of the first row of `values`, and the fraction of it that reaches each."""
    node_ids, fractions = np.empty(len(arrays.nodes), np.int32), np.empty(len(arrays.nodes))
    count = find_row_fractions(arrays.nodes, arrays.split_categories, values, 0, node_ids, fractions)
    return node_ids[:count], fractions[:count]


def blend_rows(arrays: TreeArrays, values: FloatArray, row_indices: IntArray, probabilities: FloatArray) -> None:
    """Overwrite `probabilities[row_indices]` with the weighted mean of each row's terminal nodes."""
    node_ids, fractions = np.empty(len(arrays.nodes), np.int32), np.empty(len(arrays.nodes))
    probabilities[row_indices] = 0
    nodes, categories, totals = arrays.nodes, arrays.split_categories, arrays.class_totals
    blend_probabilities(nodes, categories, *totals, values, row_indices, node_ids, fractions, probabilities)
