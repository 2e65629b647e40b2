"""`pruning="auto"`: keep a split only if it saves more than it costs. It needs one fit and no folds.

A split that won among many candidates is more likely to fit noise, so it costs more. For classes the unit is the bit,
as in minimum description length. For a number target it is squared error, as in Mallows' Cp.
"""

import math
from dataclasses import dataclass

import numpy as np

from explorer.tree.array_types import FloatArray
from explorer.tree.kernels.records import SplitType
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.bottom_up import BottomUpPruner, find_cheapest_tree
from explorer.tree.pruning.costs import NodeCosts, build_node_costs, compute_class_statistics

# Tuned on the tables that docs/pruning.md lists. A change would alter the trees of saved projects.
CHOICE_FACTOR = 1.5
MIN_BRANCH_BITS = 2
BASE_ERROR_BITS = 4
ERROR_BITS_PER_CLASS_BIT = 2
SPLIT_VARIANCES = 8
BRANCH_VARIANCES = 2
ROOT_VARIANCES = 0.5


@dataclass(frozen=True, eq=False)
class DescriptionLength:
    """The terms of each node's cost, indexed by node id."""

    row_counts: FloatArray
    spreads: FloatArray  # the entropy in bits, or the variance
    choice_bits: FloatArray  # log2 of the number of splits that the node could have had
    split_costs: FloatArray
    errors: FloatArray  # the misclassified rows; 0 for a number target
    class_bits: float = 0.0  # the cost of naming a leaf's class
    error_bits: float = 0.0  # the cost of one error
    branch_bits: float = 0.0  # the cost of each leaf that a split adds

    @property
    def leaf_costs(self) -> FloatArray:
        return self.row_counts * self.spreads + self.class_bits + self.error_bits * self.errors


@dataclass(frozen=True)
class DescriptionLengthPruner(BottomUpPruner):
    def compute_costs(self, tree: TreeModel) -> NodeCosts:
        terms = compute_description_length(tree)
        return build_node_costs(tree, terms.leaf_costs, terms.split_costs)


def compute_description_length(tree: TreeModel) -> DescriptionLength:
    row_scale = _compute_row_scale(tree)
    row_counts = tree.weighted_row_counts * row_scale
    choice_bits, added_leaf_counts = _compute_choice_bits(tree), tree.child_counts - 1
    if tree.is_regression:
        split_costs = tree.impurities * (choice_bits + SPLIT_VARIANCES + BRANCH_VARIANCES * added_leaf_counts)
        # This term removes splits that are real, but negligible on the scale of the whole target.
        split_costs += ROOT_VARIANCES * tree.root.impurity
        errors = np.zeros(tree.node_count)
        return DescriptionLength(row_counts, tree.impurities, choice_bits, split_costs, errors)
    errors, entropies = compute_class_statistics(tree)
    errors *= row_counts[0] / tree.fit_weights[0]
    class_bits = float(np.log2(np.count_nonzero(tree.root.class_totals)))
    # An error is worth correcting where the classes are predictable, and is mostly noise where they are not.
    lenient_split_costs = choice_bits + MIN_BRANCH_BITS * added_leaf_counts
    signal = _measure_signal(tree, row_counts * entropies + class_bits, lenient_split_costs)
    error_bits = (BASE_ERROR_BITS + ERROR_BITS_PER_CLASS_BIT * class_bits) * signal
    # As errors cost more, so must branches, or every stray row would get a leaf.
    branch_bits = MIN_BRANCH_BITS + signal * math.log2(row_counts[0])
    split_costs = CHOICE_FACTOR * choice_bits + branch_bits * added_leaf_counts
    return DescriptionLength(
        row_counts, entropies, choice_bits, split_costs, errors, class_bits, error_bits, branch_bits
    )


def _measure_signal(tree: TreeModel, leaf_costs: FloatArray, split_costs: FloatArray) -> float:
    """Return the fraction of the root's bits that the cheapest tree saves."""
    _, total_cost = find_cheapest_tree(tree, build_node_costs(tree, leaf_costs, split_costs))
    return max(1 - total_cost / float(leaf_costs[0]), 0.0) if leaf_costs[0] else 0.0


def _compute_choice_bits(tree: TreeModel) -> FloatArray:
    nodes = tree.arrays.nodes
    choice_bits = np.log2(np.maximum(tree.candidate_counts, 1))
    # The subset search sorts the categories first, so it chooses among more subsets than it scores.
    for node_id in np.flatnonzero((nodes["split_type"] == SplitType.SUBSET) & ~tree.leaf_mask):
        node = nodes[node_id]
        category_count = min(len(tree.encoders[node["feature_index"]].categories), int(node["candidate_count"]) + 1)
        subset_count = math.comb(category_count, min(int(node["category_count"]), category_count))
        choice_bits[node_id] = max(choice_bits[node_id], math.log2(subset_count))
    return choice_bits


def _compute_row_scale(tree: TreeModel) -> float:
    """Whole-number weights count as rows. Any others are relative, so they are scaled to a mean of 1."""
    weights = tree.dataset.get_sample_weights(tree.row_indices)
    return 1.0 if (weights == weights.round()).all() else float(tree.root.row_count / tree.root.weighted_row_count)
