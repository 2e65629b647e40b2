"""A tree under construction, and the two steps that every greedy builder repeats: search nodes, and expand them."""

from itertools import pairwise

import numpy as np

from explorer.tree.array_types import IntArray
from explorer.tree.build_state import BuildState
from explorer.tree.builders.forced_splits import ForcedSplitTracker
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.kernels.best_split import BEST_FEATURE, search_nodes
from explorer.tree.kernels.buffers import SearchBuffers
from explorer.tree.kernels.packing import ROW_MASK
from explorer.tree.kernels.partition import partition_rows, partition_sorted_features
from explorer.tree.kernels.records import FEATURE_SUMMARY_DTYPE, NODE_DTYPE, RecordArray, StopReason
from explorer.tree.model.arrays import TreeArrays, concatenate_ranges
from explorer.tree.model.split import ForcedSplits
from explorer.tree.model.split_encoding import SplitConverter
from explorer.tree.parallel import WorkerPool
from explorer.tree.parameters import TreeParameters

_BEST_FEATURE_ONLY = np.array([BEST_FEATURE])
_NOT_STOPPED = StopReason.NOT_STOPPED.value
_VALUES_PER_TASK = 400_000
_INITIAL_NODE_CAPACITY = 256


def _resize_nodes(nodes: RecordArray, capacity: int) -> RecordArray:
    resized = np.zeros(capacity, NODE_DTYPE)
    # Copying raw bytes is faster, because NumPy copies a structured array field by field.
    resized.view(np.uint8)[: nodes.nbytes] = nodes.view(np.uint8)
    return resized


class PartialTree:
    def __init__(
        self, data: TrainingData, parameters: TreeParameters, forced_splits: ForcedSplits, pool: WorkerPool
    ) -> None:
        state = self.state = BuildState(data, parameters)
        self.tracker, self._pool = ForcedSplitTracker(forced_splits, state), pool
        self._converter = SplitConverter(parameters, state.dataset, state.row_indices)
        self.nodes, self.node_count = state.create_root(_INITIAL_NODE_CAPACITY), 1
        self._category_chunks, self._category_count = [np.empty(0)], 0
        self._is_presorted = state.features.level_counts == 0
        # These let a small table skip the steps that it cannot need, which take longer than its search.
        self._has_presorted, self._has_categorical = self._is_presorted.any(), state.features.is_categorical.any()
        self._is_small = pool.choose_worker_count(state.row_count * max(len(self._is_presorted), 3)) == 1
        # Presorted features take longest, so they are scheduled first.
        self._feature_order = np.argsort(~self._is_presorted, kind="stable")
        self._features_then_best = np.concatenate((self._feature_order, _BEST_FEATURE_ONLY))

    def choose_splits(self, node_ids: IntArray) -> IntArray:
        """Set the split or the stop reason of each new node, and return the nodes that have a split."""
        self._find_best_splits(self._select_open_nodes(node_ids))
        self.tracker.apply_splits(self.nodes)
        return node_ids[self.nodes["child_count"][node_ids] > 0]

    def expand_nodes(self, parent_ids: IntArray) -> IntArray:
        """Create the children of each parent, and return their ids."""
        if not len(parent_ids):
            return parent_ids
        child_bounds = self._allocate_children(parent_ids)
        self._partition_rows(parent_ids, child_bounds)
        self.tracker.advance_frontier(self.nodes)
        if self._has_categorical or self.tracker.has_splits:
            self._store_split_categories(parent_ids)
        return np.arange(child_bounds[0], child_bounds[-1])

    def copy_nodes(self) -> RecordArray:
        """Return the nodes so far, with their ids as their `expansion_order`."""
        nodes = _resize_nodes(self.nodes[: self.node_count], self.node_count)
        nodes["expansion_order"] = np.arange(len(nodes))
        return nodes

    def create_arrays(self, nodes: RecordArray) -> TreeArrays:
        """Return the finished tree, whose `nodes` are in level order."""
        state = self.state
        self.tracker.update_gains(nodes)
        return TreeArrays(
            nodes,
            np.concatenate(self._category_chunks),
            state.rows.entries & ROW_MASK,
            state.collect_class_totals(nodes),
            self.tracker.pending_paths,
            class_weights=state.class_weights,
        )

    def _select_open_nodes(self, node_ids: IntArray) -> IntArray:
        """Return the nodes to which no stopping rule has applied yet."""
        return node_ids[self.nodes["stop_reason"][node_ids] == _NOT_STOPPED]

    def _find_best_splits(self, node_ids: IntArray) -> None:
        if not len(node_ids):
            return
        state, nodes, feature_count = self.state, self.nodes, len(self._feature_order)
        summaries = np.empty((len(node_ids), feature_count), FEATURE_SUMMARY_DTYPE)
        row_counts, parent_ids = nodes["row_count"][node_ids], nodes["parent"][node_ids].astype(np.int64)

        def search_features(worker_index: int, feature_indices: IntArray, chunk: slice = slice(None)) -> None:
            buffers = state.get_buffers(worker_index)
            if self._has_presorted:
                self._update_sorted_entries(feature_indices, parent_ids, buffers)
            search_nodes(
                state.features,
                state.get_search_rows(),
                nodes,
                node_ids[chunk],
                feature_indices,
                state.parameters,
                buffers,
                summaries[chunk],
                np.empty(feature_count),
            )

        def select_splits(worker_index: int, chunk: slice) -> None:
            search_features(worker_index, _BEST_FEATURE_ONLY, chunk)

        value_count = 0 if self._is_small else int(row_counts.sum()) * feature_count
        worker_count = self._pool.choose_worker_count(value_count)
        if worker_count == 1:
            search_features(0, self._features_then_best)
        else:
            task_count = min(feature_count, worker_count * max(value_count // (worker_count * _VALUES_PER_TASK), 1))
            feature_groups = [self._feature_order[index::task_count].copy() for index in range(task_count)]
            self._pool.run_tasks(search_features, feature_groups, worker_count)
            self._pool.run_tasks(select_splits, self._compute_chunks(row_counts), worker_count)
        self._converter.convert_thresholds(nodes, node_ids)
        self._converter.order_branches(nodes, node_ids, state.rows.split_categories)

    def _allocate_children(self, parent_ids: IntArray) -> IntArray:
        """Return the id of each parent's first child, followed by the new node count."""
        first_id = self.node_count
        child_bounds = np.empty(len(parent_ids) + 1, np.int64)
        child_bounds[0], child_bounds[1:] = first_id, first_id + self.nodes["child_count"][parent_ids].cumsum()
        self.node_count = int(child_bounds[-1])
        if self.node_count > len(self.nodes):
            self.nodes = _resize_nodes(self.nodes[:first_id], 4 * self.node_count)
        self.nodes["first_child"][parent_ids] = child_bounds[:-1]
        return child_bounds

    def _partition_rows(self, parent_ids: IntArray, child_bounds: IntArray) -> None:
        state, nodes = self.state, self.nodes

        def split_parents(worker_index: int, chunk: slice) -> None:
            buffers = state.get_buffers(worker_index)
            partition_rows(state.dataset.feature_values, state.rows, nodes, parent_ids[chunk], buffers)
            state.initialize_nodes(nodes[child_bounds[chunk.start] : child_bounds[chunk.stop]], buffers)

        if self._is_small:
            split_parents(0, slice(0, len(parent_ids)))
        else:
            chunks = self._compute_chunks(nodes["row_count"][parent_ids])
            self._pool.run_tasks(split_parents, chunks, self._pool.thread_count)

    def _store_split_categories(self, parent_ids: IntArray) -> None:
        """Copy the splits' categories out of `RowPartition`, where the next level would overwrite them."""
        counts = self.nodes["category_count"][parent_ids]
        if not counts.any():
            return
        indices = concatenate_ranges(self.nodes["row_start"][parent_ids], counts)
        self._category_chunks.append(self.state.rows.split_categories[indices])
        self.nodes["category_start"][parent_ids] = self._category_count + counts.cumsum() - counts
        self._category_count += len(indices)

    def estimate_progress(self, level_ids: IntArray) -> float:
        open_fraction = self.nodes["row_count"][self._select_open_nodes(level_ids)].sum() / self.state.row_count
        # The final depth is unknown, so each level counts as 5% of the remaining work.
        return float(1 - open_fraction * 0.95 ** self.nodes["depth"][level_ids].max(initial=0))

    def _update_sorted_entries(self, feature_indices: IntArray, parent_ids: IntArray, buffers: SearchBuffers) -> None:
        """Partition presorted features only when a child is searched, because leaves do not need them."""
        feature_indices = feature_indices[feature_indices != BEST_FEATURE]
        feature_indices = feature_indices[self._is_presorted[feature_indices]]
        if self.node_count == 1:
            for feature_index in feature_indices:
                self.state.write_sorted_entries(feature_index, self.state.rows.sorted_entries[feature_index])
        elif len(feature_indices):
            partition_sorted_features(self.state.rows, self.nodes, parent_ids, feature_indices, buffers)

    def _compute_chunks(self, row_counts: IntArray) -> list[slice]:
        """Divide consecutive nodes into one slice for each worker, with about equal row counts."""
        worker_count = min(self._pool.choose_worker_count(int(row_counts.sum()) * 3), len(row_counts))
        if worker_count == 1:
            return [slice(0, len(row_counts))]
        ends = row_counts.cumsum()
        bounds = np.searchsorted(ends - row_counts / 2, np.linspace(0, ends[-1], worker_count + 1)).tolist()
        return [slice(start, stop) for start, stop in pairwise(bounds) if start < stop]
