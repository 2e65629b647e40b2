"""The flat arrays that a builder returns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import BoolArray, FloatArray, IntArray
from explorer.tree.kernels.records import NODE_DTYPE, RecordArray, StopReason
from explorer.tree.model.split import NodePath


class ClassTotals(NamedTuple):
    """The (class, weight) pairs of every leaf, from left to right. Empty for regression.

    A node's totals are the sum, by class, of its slice `[totals_start : totals_start + totals_length]`, which spans
    its subtree. The size is therefore at most one pair for each training row, whatever the depth and class count.
    In C4.5, whose rows can reach several leaves, every node has a slice of its own.
    """

    class_indices: NDArray[np.int16]
    weights: FloatArray


class Cutoff(NamedTuple):
    """Predict one of two classes wherever its probability is at least `value`."""

    class_index: int
    value: float


@dataclass(frozen=True, eq=False)
class TreeArrays:
    """Node ids are in level order, and siblings are adjacent. `expansion_order` is the order of growth."""

    nodes: RecordArray
    split_categories: FloatArray
    row_indices: IntArray  # dataset rows; each node has a slice, except in C4.5
    class_totals: ClassTotals
    rejected_paths: tuple[NodePath, ...] = ()  # forced splits that could not be applied
    is_optimal: bool = False  # whether a complete search found no better tree of its depth
    class_weights: FloatArray | None = None  # None if all are 1
    cutoff: Cutoff | None = None
    row_weights: FloatArray | None = None  # of `row_indices`, if they differ from the sample weights

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.nodes, self.split_categories, self.row_indices, *self.class_totals))

    def compute_error_weights(self) -> FloatArray:
        """Return each node's sample weight outside the class that it predicts."""
        nodes, totals = self.nodes, self.class_totals
        pairs = concatenate_ranges(nodes["totals_start"], nodes["totals_length"])
        node_ids = np.repeat(np.arange(len(nodes)), nodes["totals_length"])
        is_wrong = totals.class_indices[pairs] != nodes["prediction"][node_ids]
        return np.bincount(node_ids, totals.weights[pairs] * is_wrong, len(nodes)).astype(np.float64, copy=False)

    def select_splits(self, split_mask: BoolArray) -> tuple[TreeArrays, IntArray]:
        """Keep the splits in `split_mask`, which must include their ancestors. Also return each node's previous id."""
        is_kept = split_mask[self.nodes["parent"]]
        is_kept[0] = True
        previous_ids, new_ids = np.flatnonzero(is_kept), is_kept.cumsum() - 1
        nodes = take_nodes(self.nodes, previous_ids)
        is_pruned = (nodes["child_count"] > 0) & ~split_mask[previous_ids]
        nodes["stop_reason"][is_pruned], nodes["child_count"][is_pruned] = StopReason.PRUNED, 0
        nodes["first_child"] = new_ids[nodes["first_child"]]
        nodes["parent"][1:] = new_ids[nodes["parent"][1:]]
        nodes["expansion_order"] = (np.bincount(nodes["expansion_order"]).cumsum() - 1)[nodes["expansion_order"]]
        return replace(self, nodes=nodes, is_optimal=False), previous_ids


def take_nodes(nodes: RecordArray, node_ids: IntArray) -> RecordArray:
    # Indexing raw bytes is faster, because NumPy copies a structured array field by field.
    return nodes.view(f"V{NODE_DTYPE.itemsize}")[node_ids].view(NODE_DTYPE)


def sort_nodes_by_level(nodes: RecordArray) -> RecordArray:
    """Renumber a tree whose siblings are adjacent, so that its ids are in level order."""
    levels = [np.arange(1)]
    while len(levels[-1]):
        levels.append(concatenate_ranges(nodes["first_child"][levels[-1]], nodes["child_count"][levels[-1]]))
    previous_ids = np.concatenate(levels)
    new_ids, nodes = np.argsort(previous_ids), take_nodes(nodes, previous_ids)
    nodes["first_child"] = new_ids[nodes["first_child"]]
    nodes["parent"][1:] = new_ids[nodes["parent"][1:]]
    return nodes


def concatenate_ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> IntArray:
    """Return the indices `start, ..., start + length - 1` of every range, in one array."""
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
