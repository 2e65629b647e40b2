"""The interface of a pruner."""

from dataclasses import dataclass
from typing import Protocol

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.model.arrays import TreeArrays
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.trace import PruningTrace


@dataclass(frozen=True, eq=False)
class PruningResult:
    """Only cost-complexity pruning has alphas."""

    arrays: TreeArrays
    node_ids: IntArray  # each node's id in the unpruned tree
    alpha: float = 0.0
    collapse_alphas: FloatArray | None = None  # indexed by node id in the unpruned tree


class Pruner(Protocol):
    def prune_tree(self, tree: TreeModel) -> PruningResult: ...

    def trace_pruning(self, tree: TreeModel) -> PruningTrace:
        """Return every decision that leads to the result of `prune_tree`."""
        ...
