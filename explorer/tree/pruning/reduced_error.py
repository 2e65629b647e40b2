"""Mitchell's reduced-error pruning: repeatedly collapse the split whose removal helps most on validation rows."""

import heapq
from dataclasses import dataclass

import numpy as np

from explorer.tree.array_types import IntArray
from explorer.tree.kernels.records import NO_NODE
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.costs import RELATIVE_TOLERANCE, NodeCosts, compute_subtree_sums, find_protected_splits
from explorer.tree.pruning.protocol import PruningResult
from explorer.tree.pruning.trace import PruningTrace, build_trace, collapse_nodes, find_remaining_splits
from explorer.tree.pruning.validation import RoutedRows, compute_node_losses


@dataclass(frozen=True, eq=False)
class ReducedErrorPruner:
    validation_rows: RoutedRows  # routed through the tree to be pruned

    def prune_tree(self, tree: TreeModel) -> PruningResult:
        losses = compute_node_losses(tree, self.validation_rows)
        return PruningResult(*collapse_nodes(tree, _choose_collapses(tree, losses)))

    def trace_pruning(self, tree: TreeModel) -> PruningTrace:
        """Collapse in order of benefit, then keep each split that remains, from the bottom."""
        losses = compute_node_losses(tree, self.validation_rows)
        collapsed_ids = _choose_collapses(tree, losses)
        node_ids = np.append(collapsed_ids, np.flatnonzero(find_remaining_splits(tree, collapsed_ids))[::-1])
        return build_trace(tree, node_ids, np.arange(len(node_ids)) < len(collapsed_ids), losses)


def _choose_collapses(tree: TreeModel, losses: NodeCosts) -> IntArray:
    """Return the collapsed nodes in order. Of equal benefits the lowest id, which is nearest the root, goes first."""
    subtree_changes, tolerances = compute_subtree_sums(tree, losses.changes), losses.leaf_costs * RELATIVE_TOLERANCE
    # A collapse only lowers the benefits above it, so a split that is harmful to collapse stays harmful.
    is_candidate = (subtree_changes >= -tolerances) & ~tree.leaf_mask & ~find_protected_splits(tree)
    benefits, parent_ids = subtree_changes.tolist(), tree.parent_ids.tolist()
    heap = [(-benefits[node_id], node_id) for node_id in np.flatnonzero(is_candidate).tolist()]
    heapq.heapify(heap)
    collapsed: dict[int, None] = {}
    while heap:
        negated_benefit, node_id = heapq.heappop(heap)
        benefit = benefits[node_id]
        if benefit != -negated_benefit:
            if benefit >= -tolerances[node_id]:
                heapq.heappush(heap, (-benefit, node_id))
            continue
        ancestor_ids, ancestor_id = [], parent_ids[node_id]
        while ancestor_id != NO_NODE and ancestor_id not in collapsed:
            ancestor_ids.append(ancestor_id)
            ancestor_id = parent_ids[ancestor_id]
        if ancestor_id == NO_NODE:
            collapsed[node_id] = None
            for ancestor_id in ancestor_ids:
                benefits[ancestor_id] -= benefit
    return np.array(list(collapsed), np.int64)
