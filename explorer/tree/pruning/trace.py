"""A pruner's decisions, in order."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.tree.array_types import BoolArray, FloatArray, IntArray
from explorer.tree.kernels.collapse import clear_descendants, replay_collapses
from explorer.tree.model.arrays import TreeArrays
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.costs import NodeCosts, compute_leaf_count_costs, compute_subtree_sums

type PruningAction = Literal["keep", "collapse", "raise"]


class PruningStep(NamedTuple):
    """One decision. The costs are in the method's unit, and the subtree is as the earlier steps left it."""

    node_id: int  # in the unpruned tree
    action: PruningAction
    leaf_cost: float
    subtree_cost: float
    subtree_leaf_count: int
    leaf_count: int  # of the whole tree, after the decision


@dataclass(frozen=True, eq=False)
class PruningTrace:
    """The fields of every `PruningStep`, as one array each."""

    node_ids: IntArray
    actions: NDArray[np.str_]
    leaf_costs: FloatArray
    subtree_costs: FloatArray
    subtree_leaf_counts: IntArray
    leaf_counts: IntArray

    def __len__(self) -> int:
        return len(self.node_ids)

    def __getitem__(self, index: int) -> PruningStep:
        return PruningStep(*(column[index].item() for column in self._columns))

    @property
    def is_collapsed(self) -> BoolArray:
        return np.asarray(self.actions == "collapse")

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(PruningStep._fields, self._columns, strict=True)))

    @property
    def _columns(self) -> tuple[NDArray[np.generic], ...]:
        costs = (self.leaf_costs, self.subtree_costs)
        return (self.node_ids, self.actions, *costs, self.subtree_leaf_counts, self.leaf_counts)


def build_trace(tree: TreeModel, node_ids: IntArray, is_collapsed: BoolArray, costs: NodeCosts) -> PruningTrace:
    """Return the trace of testing `node_ids` in order. No node may follow a collapsed ancestor."""
    added_leaf_counts = replay_changes(tree, node_ids, is_collapsed, compute_leaf_count_costs(tree)).astype(np.int64)
    leaf_costs = costs.leaf_costs[node_ids]
    return PruningTrace(
        node_ids=node_ids,
        actions=np.where(is_collapsed, "collapse", "keep"),
        leaf_costs=leaf_costs,
        subtree_costs=np.maximum(leaf_costs + replay_changes(tree, node_ids, is_collapsed, costs), 0),
        subtree_leaf_counts=added_leaf_counts + 1,
        leaf_counts=tree.leaf_count - np.cumsum(added_leaf_counts * is_collapsed),
    )


def replay_changes(tree: TreeModel, node_ids: IntArray, is_collapsed: BoolArray, costs: NodeCosts) -> FloatArray:
    """Return, for each step, the cost of the tested subtree minus its cost as a leaf."""
    step_sums = np.empty(len(node_ids))
    replay_collapses(tree.arrays.nodes, node_ids, is_collapsed, compute_subtree_sums(tree, costs.changes), step_sums)
    return step_sums


def compute_total_costs(tree: TreeModel, trace: PruningTrace, costs: NodeCosts) -> FloatArray:
    """Return the cost of the whole tree before the first step and after each step."""
    removed = replay_changes(tree, trace.node_ids, trace.is_collapsed, costs) * trace.is_collapsed
    return np.maximum(costs.leaf_costs[0] + costs.changes.sum() - np.append(0.0, removed.cumsum()), 0)


def find_remaining_splits(tree: TreeModel, collapsed_ids: IntArray) -> BoolArray:
    """Return the split mask of `tree` after collapsing `collapsed_ids`."""
    split_mask = ~tree.leaf_mask
    split_mask[collapsed_ids] = False
    clear_descendants(tree.arrays.nodes, split_mask)
    return split_mask


def collapse_nodes(tree: TreeModel, collapsed_ids: IntArray) -> tuple[TreeArrays, IntArray]:
    """Return the arrays of `tree` after collapsing `collapsed_ids`, and each remaining node's previous id."""
    return tree.arrays.select_splits(find_remaining_splits(tree, collapsed_ids))
