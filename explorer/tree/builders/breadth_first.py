"""Build a tree one level at a time: find each node's best split, partition its rows, and repeat for its children."""

from dataclasses import dataclass

import numpy as np

from explorer.tree.builders.partial_tree import PartialTree
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.model.arrays import TreeArrays
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, WorkerPool
from explorer.tree.parameters import TreeParameters


@dataclass(frozen=True)
class BreadthFirstTreeBuilder:
    parameters: TreeParameters
    forced_splits: ForcedSplits
    thread_count: int = DEFAULT_THREAD_COUNT

    def build_tree(self, data: TrainingData, on_progress: ProgressCallback | None = None) -> TreeArrays:
        with WorkerPool(self.thread_count) as pool:
            tree = PartialTree(data, self.parameters, self.forced_splits, pool)
            level_ids = np.arange(1)
            while len(level_ids):
                level_ids = tree.expand_nodes(tree.choose_splits(level_ids))
                if on_progress:
                    on_progress(tree.estimate_progress(level_ids))
        return tree.create_arrays(tree.copy_nodes())
