"""Minimal cost-complexity pruning, with alpha on the same scale as scikit-learn's `ccp_alpha`.

A node's cost R is its impurity or its error rate, times its fraction of the training weight. A subtree is kept only if
it lowers R by more than alpha for each leaf that it adds.
"""

from dataclasses import dataclass

import numpy as np

from explorer.tree.array_types import FloatArray
from explorer.tree.kernels.weakest_link import compute_collapse_alphas, compute_cost_alphas
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parameters import CcpCost
from explorer.tree.pruning.costs import RELATIVE_TOLERANCE, NodeCosts, build_node_costs, compute_training_errors
from explorer.tree.pruning.protocol import PruningResult
from explorer.tree.pruning.trace import PruningTrace, build_trace


@dataclass(frozen=True)
class CostComplexityPruner:
    alpha: float
    cost: CcpCost = "impurity"

    def prune_tree(self, tree: TreeModel) -> PruningResult:
        collapse_alphas = find_collapse_alphas(tree, self.cost)
        return PruningResult(*tree.arrays.select_splits(collapse_alphas > self.alpha), self.alpha, collapse_alphas)

    def trace_pruning(self, tree: TreeModel) -> PruningTrace:
        """Collapse the weakest links in ascending order of alpha, then keep each split that remains."""
        alphas = find_collapse_alphas(tree, self.cost)
        # A split that has its parent's alpha is removed by the collapse of the parent.
        is_weakest_link = alphas < np.append(np.inf, alphas[tree.parent_ids[1:]])
        node_ids = np.flatnonzero(~tree.leaf_mask & (is_weakest_link | (alphas > self.alpha)))
        node_ids = node_ids[np.lexsort((-tree.depths[node_ids], alphas[node_ids]))]
        return build_trace(tree, node_ids, alphas[node_ids] <= self.alpha, compute_node_risks(tree, self.cost))


def find_collapse_alphas(tree: TreeModel, cost: CcpCost) -> FloatArray:
    """Return the alpha from which each node's split is pruned: -inf at a leaf, inf at or above a forced split."""
    if cost == "impurity" or tree.is_regression:
        return compute_collapse_alphas(tree.arrays.nodes)
    # Dividing last keeps ties between whole numbers of errors exact.
    errors, changes = build_node_costs(tree, compute_training_errors(tree))
    decreases = np.where(-changes > errors * RELATIVE_TOLERANCE, -changes, 0.0)
    return compute_cost_alphas(tree.arrays.nodes, decreases) / float(tree.fit_weights[0])


def compute_node_risks(tree: TreeModel, cost: CcpCost) -> NodeCosts:
    """Return Breiman's R, without the alpha term."""
    totals = tree.impurities * tree.fit_weights if cost == "impurity" else compute_training_errors(tree)
    return build_node_costs(tree, totals / tree.fit_weights[0])
