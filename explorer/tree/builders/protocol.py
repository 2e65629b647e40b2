"""The interface of a tree builder."""

from typing import Protocol

from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.model.arrays import TreeArrays
from explorer.tree.parallel import ProgressCallback


class TreeBuilder(Protocol):
    def build_tree(self, data: TrainingData, on_progress: ProgressCallback | None = None) -> TreeArrays: ...
