"""Grow a C4.5 tree, in which a row with a missing value continues in every branch with a fraction of its weight.

The splitter applies C4.5's scoring rules. `pruning.subtree_raising` prunes the result.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, override

import numpy as np

from explorer.errors import TableError
from explorer.tree.array_types import FloatArray, Int32Array, IntArray
from explorer.tree.builders.partial_tree import PartialTree
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.kernels.buffers import RowPartition, SearchBuffers
from explorer.tree.kernels.fractional_rows import copy_fractional_rows, count_fractional_rows
from explorer.tree.kernels.packing import ROW_BITS
from explorer.tree.kernels.records import RecordArray, StopReason
from explorer.tree.kernels.subtrees import compute_subtree_ranges
from explorer.tree.model.arrays import ClassTotals, TreeArrays, concatenate_ranges, sort_nodes_by_level
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, WorkerPool
from explorer.tree.parameters import TreeParameters

# Fractional rows multiply with depth, so a level is expanded in batches of about this many, depth first.
BATCH_ROW_COUNT = 1_000_000
MAX_ROWS_PER_SPLIT = 20_000_000
# A subtree is collapsed unless it has at least this much less training error than a leaf.
_MIN_ERROR_DECREASE = 1e-3


@dataclass(frozen=True)
class C45TreeBuilder:
    parameters: TreeParameters
    forced_splits: ForcedSplits  # only `evaluate_split` passes one, for the root
    thread_count: int = DEFAULT_THREAD_COUNT

    def build_tree(self, data: TrainingData, on_progress: ProgressCallback | None = None) -> TreeArrays:
        with WorkerPool(self.thread_count) as pool:
            tree = _FractionalTree(data, self.parameters, self.forced_splits, pool)
            batches, progress = tree.choose_batches(np.arange(1)), 0.0
            while batches:
                batches += tree.choose_batches(tree.expand_batch(batches.pop()))
                if on_progress:
                    # The number of batches is unknown, so each counts as 5% of the remaining work.
                    progress += (1 - progress) * 0.05
                    on_progress(progress)
        arrays = tree.create_arrays(sort_nodes_by_level(tree.copy_nodes()))
        arrays.nodes["expansion_order"] = np.arange(len(arrays.nodes))
        if self.forced_splits:
            return replace(arrays, row_weights=data.row_weights)
        return _collapse_subtrees(arrays, tree.state.parameters.weight_unit)


class _Batch(NamedTuple):
    """Consecutive parents whose children are allocated but have no rows yet."""

    rows: RowPartition
    entry_branches: Int32Array
    parent_ids: IntArray


class _FractionalTree(PartialTree):
    """Children have more rows than their parent, so each batch gets a new `RowPartition`."""

    def __init__(
        self, data: TrainingData, parameters: TreeParameters, forced_splits: ForcedSplits, pool: WorkerPool
    ) -> None:
        super().__init__(data, parameters, forced_splits, pool)
        self._class_chunks: list[IntArray] = []
        self._total_chunks: list[FloatArray] = []
        self._pair_count = 0
        # A root that is not searched has no sorted entries to copy, and if it is split by force its children need none.
        is_root_open = self.nodes[0]["stop_reason"] == StopReason.NOT_STOPPED
        self._presorted_indices = np.flatnonzero(self._is_presorted & is_root_open)

    def choose_batches(self, node_ids: IntArray) -> list[_Batch]:
        """Search the new nodes, and group those that have a split."""
        self._store_class_totals(node_ids)
        parent_ids, rows = self.choose_splits(node_ids), self.state.rows
        if not len(parent_ids):
            return []
        child_bounds, entry_branches = self._allocate_children(parent_ids), np.empty(len(rows.entries), np.int32)
        count_fractional_rows(self.state.features.values, rows, self.nodes, parent_ids, entry_branches)
        self._store_split_categories(parent_ids)
        child_row_counts = self.nodes["row_count"][child_bounds[0] : child_bounds[-1]].astype(np.int64)
        row_counts = np.add.reduceat(child_row_counts, child_bounds[:-1] - child_bounds[0])
        if row_counts.max() > max(MAX_ROWS_PER_SPLIT, self.state.row_count):
            name = self.state.dataset.encoders[self.nodes["feature_index"][parent_ids[row_counts.argmax()]]].name
            raise TableError(
                f"Column {name} has so many categories and missing values that C4.5 would divide the rows into "
                f"{row_counts.max():,} fractions, and the limit is {MAX_ROWS_PER_SPLIT:,}. Leave it out, or use CART."
            )
        batch_indices = (row_counts.cumsum() - row_counts) // BATCH_ROW_COUNT
        bounds = [0, *(np.flatnonzero(np.diff(batch_indices)) + 1), len(parent_ids)]
        return [_Batch(rows, entry_branches, parent_ids[start:stop]) for start, stop in pairwise(bounds)]

    def expand_batch(self, batch: _Batch) -> IntArray:
        """Give the children of `batch` their rows, and return their ids."""
        state, nodes, last_parent = self.state, self.nodes, self.nodes[batch.parent_ids[-1]]
        start, stop = nodes["first_child"][batch.parent_ids[0]], last_parent["first_child"] + last_parent["child_count"]
        children, buffers = nodes[start:stop], state.get_buffers()
        children["row_start"] = children["row_count"].cumsum() - children["row_count"]
        state.rows = state.allocate_rows(int(children["row_count"].sum()))
        copy_fractional_rows(
            batch.rows, state.rows, nodes, batch.parent_ids, batch.entry_branches, self._presorted_indices, buffers
        )
        state.initialize_nodes(children, buffers)
        return np.arange(start, stop, dtype=np.int64)

    @override
    def create_arrays(self, nodes: RecordArray) -> TreeArrays:
        self.tracker.update_gains(nodes)
        totals = ClassTotals(np.concatenate(self._class_chunks).astype(np.int16), np.concatenate(self._total_chunks))
        categories = np.concatenate(self._category_chunks)
        return TreeArrays(nodes, categories, self.state.row_indices, totals, self.tracker.pending_paths)

    @override
    def _update_sorted_entries(self, feature_indices: IntArray, parent_ids: IntArray, buffers: SearchBuffers) -> None:
        """Below the root, `expand_batch` has already written them."""
        if self.node_count == 1:
            super()._update_sorted_entries(feature_indices, parent_ids, buffers)

    def _store_class_totals(self, node_ids: IntArray) -> None:
        rows, lengths = self.state.rows, self.nodes["present_class_count"][node_ids]
        indices = concatenate_ranges(self.nodes["row_start"][node_ids], lengths)
        self._class_chunks.append(rows.class_entries[indices] >> ROW_BITS)
        self._total_chunks.append(rows.class_totals[indices].astype(np.float64) * self.state.parameters.weight_unit)
        self.nodes["totals_start"][node_ids] = self._pair_count + lengths.cumsum() - lengths
        self.nodes["totals_length"][node_ids] = lengths
        self._pair_count += len(indices)


def _collapse_subtrees(arrays: TreeArrays, weight_unit: float) -> TreeArrays:
    """Replace by a leaf every subtree that does not lower the training error."""
    nodes = arrays.nodes
    errors = np.rint(arrays.compute_error_weights() / weight_unit).astype(np.int64)
    subtree_errors = compute_subtree_ranges(nodes, np.where(nodes["child_count"], 0, errors))[1]
    # The decreases within a subtree add up, so a split that is kept has all its ancestors kept.
    collapsed, _ = arrays.select_splits((errors - subtree_errors) * weight_unit > _MIN_ERROR_DECREASE)
    collapsed.nodes["stop_reason"][collapsed.nodes["stop_reason"] == StopReason.PRUNED] = StopReason.COLLAPSED
    return collapsed
