"""The tree and its errors at each step of a pruner."""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.evaluation.curves import route_training_rows
from explorer.tree.array_types import BoolArray, FloatArray, IntArray
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parameters import CcpCost
from explorer.tree.pruning.alpha_selection import PruningCurve, PruningPath
from explorer.tree.pruning.bottom_up import BottomUpPruner
from explorer.tree.pruning.c45 import C45Pruner, RaisingTrace
from explorer.tree.pruning.cost_complexity import CostComplexityPruner, compute_node_risks
from explorer.tree.pruning.costs import NodeCosts, compute_training_errors, find_protected_splits
from explorer.tree.pruning.description_length import DescriptionLength, compute_description_length
from explorer.tree.pruning.pessimistic import PessimisticPruner, estimate_errors
from explorer.tree.pruning.protocol import Pruner
from explorer.tree.pruning.reduced_error import ReducedErrorPruner
from explorer.tree.pruning.subtree_raising import prune_with_raising
from explorer.tree.pruning.trace import PruningStep, PruningTrace, collapse_nodes, compute_total_costs
from explorer.tree.pruning.validation import RoutedRows, compute_node_losses

# Finite, so that forced splits are still kept.
_PREVIEW_ALPHA = sys.float_info.max
_MAX_RAISED_TREE_COUNT = 16


class Snapshot(NamedTuple):
    """The tree after the last subtree raising, and the collapses since then."""

    first_step_index: int
    tree: TreeModel
    collapsed_ids: IntArray  # in `tree`
    node: Node | None  # the split under test


@dataclass(frozen=True, eq=False)
class PruningTimeline:
    """Step index `i` is the state before decision `i`. The last index, `len(trace)`, is the result."""

    tree: TreeModel  # unpruned
    pruner: Pruner
    test_rows: RoutedRows | None = None
    curve: PruningCurve | None = None  # of cost-complexity pruning
    is_full_tree_best: bool = False  # whether cross-validation chose not to prune
    _raised_trees: dict[int, tuple[TreeModel, dict[int, int]]] = field(default_factory=dict, init=False)

    @property
    def is_preview(self) -> bool:
        """Whether this is the whole path of weakest links, shown for a tree that is not pruned."""
        return isinstance(self.pruner, CostComplexityPruner) and self.pruner.alpha == _PREVIEW_ALPHA

    @cached_property
    def trace(self) -> PruningTrace:
        return self.pruner.trace_pruning(self.tree)

    @cached_property
    def leaf_counts(self) -> IntArray:
        return np.append(self.tree.leaf_count, self.trace.leaf_counts)

    @cached_property
    def description_length(self) -> DescriptionLength:
        return compute_description_length(self.tree)

    @cached_property
    def costs(self) -> NodeCosts:
        """The costs that the pruner compares. C4.5 has none by node, because raising moves rows."""
        match self.pruner:
            case CostComplexityPruner(cost=cost):
                return compute_node_risks(self.tree, cost)
            case ReducedErrorPruner(validation_rows=rows):
                return compute_node_losses(self.tree, rows)
            case BottomUpPruner():
                return self.pruner.compute_costs(self.tree)
        raise TypeError(f"{type(self.pruner).__name__} has no costs by node.")

    @cached_property
    def errors(self) -> dict[str, FloatArray]:
        """The error rate or the mean squared error at each step index, by the name of its series."""
        tree, trace = self.tree, self.trace
        if isinstance(self.pruner, C45Pruner):
            return {"estimated": self._sum_raising_estimates(self.pruner.confidence) / tree.root.weighted_row_count}
        errors = {"training": self._compute_mean_losses(route_training_rows(tree))}
        if isinstance(self.pruner, ReducedErrorPruner):
            errors["validation"] = self._compute_mean_losses(self.pruner.validation_rows)
        if isinstance(self.pruner, PessimisticPruner):
            errors["estimated"] = compute_total_costs(tree, trace, self.costs) / tree.root.fit_weight
        if self.curve:
            # Links that are equally weak go at one alpha, so the sizes between them are interpolated.
            curve_points = self.curve.leaf_counts[::-1], self.curve.validation_losses[::-1]
            errors["cross-validated"] = np.interp(self.leaf_counts, *curve_points)
        if self.test_rows and len(self.test_rows.weights):
            errors["test"] = self._compute_mean_losses(self.test_rows)
        return errors

    def is_protected(self, step: PruningStep) -> bool:
        """Return whether the split is kept because it is forced, or above a forced node."""
        return bool(self._protected_mask[step.node_id])

    def find_alpha(self, step_index: int) -> float | None:
        """Return an alpha that prunes to the tree at `step_index`. None for the unpruned tree, or within a tie."""
        return self._alphas_by_leaf_count.get(int(self.leaf_counts[step_index])) or None

    def get_snapshot(self, step_index: int) -> Snapshot:
        trace = self.trace
        raise_indices = self._raise_indices[self._raise_indices < step_index]
        first_index = int(raise_indices[-1]) + 1 if len(raise_indices) else 0
        collapsed_ids = trace.node_ids[first_index:step_index][self._is_collapsed[first_index:step_index]]
        node_id = int(trace.node_ids[step_index]) if step_index < len(trace) else None
        tree = self.tree
        if first_index:
            tree, new_ids = self._get_raised_tree(first_index)
            collapsed_ids = np.array([new_ids[source_id] for source_id in collapsed_ids.tolist()], np.int64)
            node_id = None if node_id is None else new_ids[node_id]
        return Snapshot(first_index, tree, collapsed_ids, None if node_id is None else tree.nodes[node_id])

    def build_current_tree(self, snapshot: Snapshot) -> tuple[TreeModel, Node | None]:
        """Apply the snapshot's collapses, and return the tree with its split under test."""
        arrays, node_ids = collapse_nodes(snapshot.tree, snapshot.collapsed_ids)
        tree = TreeModel(self.tree.dataset, self.tree.parameters, arrays, {})
        return tree, snapshot.node and tree.nodes[int(np.searchsorted(node_ids, snapshot.node.id))]

    def list_subtree_leaves(self, step_index: int) -> list[Node]:
        """Return the current leaves below the split under test, from the first branch to the last."""
        snapshot = self.get_snapshot(step_index)
        collapsed_ids, leaves, stack = set(snapshot.collapsed_ids.tolist()), [], [snapshot.node]
        while stack and (node := stack.pop()):
            if node.is_leaf or node.id in collapsed_ids:
                leaves.append(node)
            else:
                stack += reversed(node.children.values())
        return leaves

    @cached_property
    def _alphas_by_leaf_count(self) -> dict[int, float]:
        if not isinstance(self.pruner, CostComplexityPruner):
            return {}
        path = PruningPath(self.tree, self.pruner.cost)
        alphas = path.choose_alphas()
        return dict(zip(path.count_leaves(alphas).tolist(), alphas.tolist(), strict=True))

    @cached_property
    def _protected_mask(self) -> BoolArray:
        return find_protected_splits(self.tree)

    @cached_property
    def _is_collapsed(self) -> BoolArray:
        return self.trace.is_collapsed

    @cached_property
    def _raise_indices(self) -> IntArray:
        return np.flatnonzero(self.trace.actions == "raise")

    def _get_raised_tree(self, step_count: int) -> tuple[TreeModel, dict[int, int]]:
        """Return the tree after `step_count` steps, and the id that each split of the unpruned tree has in it."""
        if (entry := self._raised_trees.get(step_count)) is None:
            assert isinstance(self.pruner, C45Pruner)
            result = prune_with_raising(self.tree, self.pruner.confidence, step_count)
            tree = TreeModel(self.tree.dataset, self.tree.parameters, result.arrays, {})
            split_ids = np.flatnonzero(~tree.leaf_mask)
            entry = tree, dict(zip(result.node_ids[split_ids].tolist(), split_ids.tolist(), strict=True))
            if len(self._raised_trees) >= _MAX_RAISED_TREE_COUNT:
                self._raised_trees.clear()
            self._raised_trees[step_count] = entry
        return entry

    def _compute_mean_losses(self, rows: RoutedRows) -> FloatArray:
        return compute_total_costs(self.tree, self.trace, compute_node_losses(self.tree, rows)) / rows.weights.sum()

    def _sum_raising_estimates(self, confidence: float) -> FloatArray:
        assert isinstance(self.trace, RaisingTrace)
        tree = self.tree
        estimates = estimate_errors(tree.weighted_row_counts, compute_training_errors(tree), confidence)
        changes = [
            {"collapse": step.leaf_estimate, "raise": step.raised_estimate}.get(step.action, step.subtree_estimate)
            - step.subtree_estimate
            for step in self.trace.steps
        ]
        return estimates[tree.leaf_mask].sum() + np.append(0.0, np.cumsum(changes))


def create_preview_pruner(cost: CcpCost) -> CostComplexityPruner:
    """Return a pruner that collapses every weakest link, down to the root."""
    return CostComplexityPruner(_PREVIEW_ALPHA, cost)
