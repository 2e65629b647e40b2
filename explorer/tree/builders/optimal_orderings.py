"""Encode a dataset for the optimal search, and decode its candidates as splits.

A feature's candidates are the prefixes of its orderings, or for a categorical feature the groups. A numeric feature
with missing values has two orderings, which put them first and last, so that each threshold is tried both ways.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.errors import TableError
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.kernels.optimal_bounds import OrderingArray
from explorer.tree.kernels.optimal_stumps import OptimalProblem
from explorer.tree.model.split import Split
from explorer.tree.model.split_encoding import compute_midpoint
from explorer.tree.model.tree_model import TreeModel

MAX_OPTIMAL_VALUES = 20_000_000
_COST_BITS = 56


class NodeOrderings(NamedTuple):
    entries: OrderingArray  # (orderings, at least `row_count`)
    row_count: int


@dataclass(frozen=True, eq=False)
class EncodedProblem:
    """Rows are numbered by their position in `row_indices`."""

    dataset: Dataset
    row_indices: IntArray
    problem: OptimalProblem
    root: NodeOrderings
    sources: list[tuple[int, bool]]  # by ordering: its feature index, and whether missing values come last
    uses_midpoints: bool

    def decode_split(self, node: NodeOrderings, ordering_index: int, stop: int) -> tuple[Split, bool]:
        """Return the split whose left rows end at position `stop`, and whether they take its True branch."""
        feature_index, is_missing_last = self.sources[ordering_index]
        encoder = self.dataset.encoders[feature_index]
        rows = self.row_indices[node.entries[ordering_index, stop - 1 : min(stop + 1, node.row_count)] >> 1]
        values = self.dataset.feature_values[feature_index, rows]
        last_left, first_right = float(values[0]), float(values[-1])
        if np.isnan(last_left):
            return Split(encoder.name, "blank", None, True), True
        if self.problem.is_categorical[ordering_index]:
            return Split(encoder.name, "==", encoder.decode_value(last_left)), True
        if np.isnan(first_right):
            return Split(encoder.name, "blank", None, True), False
        if self.uses_midpoints and encoder.column_type != "text":
            midpoint = compute_midpoint(last_left, first_right, encoder)
            return Split(encoder.name, ">", encoder.decode_value(midpoint), is_missing_last), False
        return Split(encoder.name, ">=", encoder.decode_value(first_right), is_missing_last), False


def encode_problem(greedy_tree: TreeModel, max_depth: int) -> EncodedProblem:
    """Encode the rows, weights and features from which `greedy_tree` was built."""
    dataset, row_indices = greedy_tree.dataset, np.sort(greedy_tree.row_indices)
    is_categorical = dataset.feature_matrix.is_categorical
    if (value_count := len(row_indices) * len(dataset.encoders)) > MAX_OPTIMAL_VALUES:
        raise TableError(
            f"The optimal search takes up to {MAX_OPTIMAL_VALUES:,} cells, and the training rows have "
            f"{value_count:,}. Keep fewer rows or features."
        )
    orderings, sources = [], []
    for feature_index, all_values in enumerate(dataset.feature_values):
        values = all_values[row_indices]
        is_missing = np.isnan(values)
        for is_missing_last in (False, True) if is_missing.any() and not is_categorical[feature_index] else (False,):
            orderings.append(_sort_rows(np.where(is_missing, np.inf if is_missing_last else -np.inf, values)))
            sources.append((feature_index, is_missing_last))
    problem = OptimalProblem(
        _scale_weights(greedy_tree.get_fit_weights(row_indices), min(2**max_depth, len(row_indices))),
        dataset.target.class_indices[row_indices],
        len(dataset.target.classes),
        is_categorical[[feature_index for feature_index, _ in sources]],
        np.zeros(1, bool),
    )
    root = NodeOrderings(np.array(orderings), len(row_indices))
    return EncodedProblem(dataset, row_indices, problem, root, sources, greedy_tree.parameters.thresholds == "midpoint")


def _sort_rows(values: FloatArray) -> OrderingArray:
    rows = np.argsort(values)
    is_first = np.append(True, values[rows[1:]] != values[rows[:-1]])
    return (2 * rows + is_first).astype(np.uint32)


def _scale_weights(weights: FloatArray, max_leaf_count: int) -> IntArray:
    """Return integer multiples of `max_leaf_count + 1`. The scale is a power of two, so whole weights stay exact."""
    exponent = _COST_BITS - (max_leaf_count + 1).bit_length() - len(weights).bit_length() - np.frexp(weights.max())[1]
    return np.rint(np.ldexp(weights, exponent)).astype(np.int64) * (max_leaf_count + 1)
