"""The pass that pessimistic and automatic pruning share: collapse each subtree that costs no less than a leaf."""

from abc import ABC, abstractmethod

import numpy as np

from explorer.tree.array_types import BoolArray
from explorer.tree.kernels.collapse import select_cheaper_subtrees
from explorer.tree.kernels.subtrees import compute_subtree_ranges
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.costs import RELATIVE_TOLERANCE, NodeCosts, find_protected_splits
from explorer.tree.pruning.protocol import PruningResult
from explorer.tree.pruning.trace import PruningTrace, build_trace, collapse_nodes


class BottomUpPruner(ABC):
    @abstractmethod
    def compute_costs(self, tree: TreeModel) -> NodeCosts: ...

    def prune_tree(self, tree: TreeModel) -> PruningResult:
        is_kept, _ = find_cheapest_tree(tree, self.compute_costs(tree))
        return PruningResult(*collapse_nodes(tree, np.flatnonzero(~is_kept)))

    def trace_pruning(self, tree: TreeModel) -> PruningTrace:
        costs = self.compute_costs(tree)
        is_kept, _ = find_cheapest_tree(tree, costs)
        starts, sizes = compute_subtree_ranges(tree.arrays.nodes, np.ones(tree.node_count, np.int64))
        postorder = np.argsort(starts + sizes)
        node_ids = postorder[~tree.leaf_mask[postorder]]
        return build_trace(tree, node_ids, ~is_kept[node_ids], costs)


def find_cheapest_tree(tree: TreeModel, costs: NodeCosts) -> tuple[BoolArray, float]:
    """Return whether each split passes its own test, whatever happens above it, and the cost of the pruned tree."""
    is_kept, changes = find_protected_splits(tree), costs.changes.copy()
    select_cheaper_subtrees(tree.arrays.nodes, changes, costs.leaf_costs * RELATIVE_TOLERANCE, is_kept)
    return is_kept, float(costs.leaf_costs[0] + changes[0] * is_kept[0])
