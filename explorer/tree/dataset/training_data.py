"""The input of a tree builder."""

from typing import NamedTuple

import numpy as np

from explorer.errors import TableError
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset


class TrainingData(NamedTuple):
    dataset: Dataset
    row_indices: IntArray | None = None  # without duplicates; None selects every row
    # These repeat the search at a node of a fitted tree.
    class_weights: FloatArray | None = None  # replaces `TreeParameters.class_weight`
    row_weights: FloatArray | None = None  # C4.5's fractional weight for each of `row_indices`

    def select_rows(self) -> IntArray:
        """Return the indices of the rows to learn from, which exclude those of weight 0."""
        dataset = self.dataset
        row_indices = np.arange(dataset.row_count) if self.row_indices is None else self.row_indices.astype(np.int64)
        if dataset.sample_weights is None:
            return row_indices
        row_indices = row_indices[dataset.sample_weights[row_indices] > 0]
        if not len(row_indices):
            raise TableError(f"The weight column {dataset.weight_name} is 0 in every training row.")
        return row_indices
