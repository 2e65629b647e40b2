"""Adapts subtree raising to the interface of a pruner."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.protocol import PruningResult
from explorer.tree.pruning.subtree_raising import RaisingStep, prune_with_raising
from explorer.tree.pruning.trace import PruningTrace


@dataclass(frozen=True, eq=False)
class RaisingTrace(PruningTrace):
    steps: list[RaisingStep]

    def to_frame(self) -> pd.DataFrame:
        return super().to_frame().assign(raised_cost=[step.raised_estimate for step in self.steps])


@dataclass(frozen=True)
class C45Pruner:
    confidence: float

    def prune_tree(self, tree: TreeModel) -> PruningResult:
        result = prune_with_raising(tree, self.confidence)
        return PruningResult(result.arrays, result.node_ids)

    def trace_pruning(self, tree: TreeModel) -> RaisingTrace:
        steps = prune_with_raising(tree, self.confidence).steps
        return RaisingTrace(
            node_ids=np.array([step.node_id for step in steps], np.int64),
            actions=np.array([step.action for step in steps], np.str_),
            leaf_costs=np.array([step.leaf_estimate for step in steps]),
            subtree_costs=np.array([step.subtree_estimate for step in steps]),
            subtree_leaf_counts=np.array([step.subtree_leaf_count for step in steps], np.int64),
            leaf_counts=np.array([step.leaf_count for step in steps], np.int64),
            steps=steps,
        )
