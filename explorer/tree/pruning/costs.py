"""Costs that are sums over a tree's nodes, in the form that every pruner works with."""

from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import BoolArray, FloatArray
from explorer.tree.kernels.collapse import sum_subtrees
from explorer.tree.kernels.loss import summarize_class_totals
from explorer.tree.model.tree_model import TreeModel

# Costs that differ by less than this fraction are tied, so that rounding cannot decide.
RELATIVE_TOLERANCE = 1e-9


class NodeCosts(NamedTuple):
    """Indexed by node id. A subtree costs `leaf_costs` at its root, plus the `changes` of all its splits."""

    leaf_costs: FloatArray
    changes: FloatArray  # 0 at a leaf


class ClassStatistics(NamedTuple):
    errors: FloatArray  # the misclassified training rows, multiplied by their class weights
    entropies: FloatArray  # in bits


def build_node_costs(tree: TreeModel, leaf_costs: FloatArray, split_costs: FloatArray | float = 0.0) -> NodeCosts:
    """Return the costs of a tree that pays `leaf_costs` at each of its leaves and `split_costs` at each split."""
    child_costs = np.bincount(tree.parent_ids[1:], leaf_costs[1:], tree.node_count)
    return NodeCosts(leaf_costs, np.where(tree.leaf_mask, 0.0, child_costs + split_costs - leaf_costs))


def compute_leaf_count_costs(tree: TreeModel) -> NodeCosts:
    return build_node_costs(tree, np.ones(tree.node_count))


def compute_class_statistics(tree: TreeModel) -> ClassStatistics:
    statistics = ClassStatistics(np.empty(tree.node_count), np.empty(tree.node_count))
    totals = np.zeros(len(tree.classes))
    summarize_class_totals(tree.arrays.nodes, *tree.arrays.class_totals, tree.class_weights, totals, *statistics)
    return statistics


def compute_training_errors(tree: TreeModel) -> FloatArray:
    """Return each node's misclassified rows as a leaf, or its sum of squared errors."""
    return tree.impurities * tree.fit_weights if tree.is_regression else compute_class_statistics(tree).errors


def compute_subtree_sums(tree: TreeModel, values: FloatArray) -> FloatArray:
    sums = values.astype(np.float64)
    sum_subtrees(tree.arrays.nodes, sums)
    return sums


def find_protected_splits(tree: TreeModel) -> BoolArray:
    """Return the splits that are forced or above a forced node. No method prunes them."""
    return (compute_subtree_sums(tree, tree.arrays.nodes["is_forced"]) > 0) & ~tree.leaf_mask
