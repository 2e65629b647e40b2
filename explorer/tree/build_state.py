"""The working arrays for one set of training rows, used by builders and by `NodeSearch`."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.dataset.weights import choose_weight_unit, resolve_class_weights
from explorer.tree.kernels.buffers import KernelParameters, RowPartition, SearchBuffers, allocate_search_buffers
from explorer.tree.kernels.criterion import TIE_TOLERANCE, get_entropy_table, initialize_nodes
from explorer.tree.kernels.packing import ROW_BITS
from explorer.tree.kernels.presort import filter_sort_order
from explorer.tree.kernels.records import NO_NODE, NODE_DTYPE, ImpurityType, RecordArray
from explorer.tree.kernels.subtrees import compute_subtree_ranges, copy_leaf_totals
from explorer.tree.model.arrays import ClassTotals
from explorer.tree.parameters import Criterion, TreeParameters

_IMPURITY_TYPES: dict[Criterion, ImpurityType] = {
    "gini": ImpurityType.GINI,
    "entropy": ImpurityType.ENTROPY,
    "gain_ratio": ImpurityType.ENTROPY,
    "error": ImpurityType.ERROR,
    "squared_error": ImpurityType.SQUARED_ERROR,
}
_WEIGHT_BITS = 61
# Larger whole weights would leave too few bits for a regression target.
_MAX_WHOLE_WEIGHT_TOTAL = 2**26
_C45_MIN_LEAF_WEIGHT = 2
# C4.5 leaves a feature out of the mean gain if it has at least this many categories for each row.
_C45_MANY_VALUES_FRACTION = 0.3
_NO_WEIGHTS = np.empty(0, np.int64)


class BuildState:
    def __init__(self, data: TrainingData, parameters: TreeParameters) -> None:
        dataset = self.dataset = data.dataset
        self.row_indices = data.select_rows()
        row_count = self.row_count = len(self.row_indices)
        # Kernels read a node's first row, and index the entropy table by row count, without checking.
        if not 1 <= row_count <= dataset.row_count:
            raise ValueError(f"row_indices must have a length in the range [1, {dataset.row_count}]; got {row_count}.")
        self.class_weights = data.class_weights
        if self.class_weights is None:
            self.class_weights = resolve_class_weights(parameters.class_weight, dataset, self.row_indices)
        self.parameters = _create_kernel_parameters(parameters, dataset, self.class_weights)
        self.features = dataset.feature_matrix
        if parameters.is_multiway:
            # An ordered category gets a branch for each value too.
            is_categorical = np.array([encoder.is_categorical for encoder in dataset.encoders], np.bool_)
            self.features = self.features._replace(is_categorical=is_categorical)
        self.rows = self.allocate_rows(row_count)
        np.bitwise_or(dataset.target.class_indices[self.row_indices] << ROW_BITS, self.row_indices, self.rows.entries)
        if len(self.rows.weights):
            weights = dataset.get_sample_weights(self.row_indices) if data.row_weights is None else data.row_weights
            self.rows.weights[self.row_indices] = np.maximum(np.rint(weights / self.parameters.weight_unit), 1)
        if self.parameters.is_c45:
            self.rows.entry_weights[:] = self.rows.weights[self.row_indices]
        self._buffers_by_worker: dict[int, SearchBuffers] = {}

    def allocate_rows(self, entry_count: int) -> RowPartition:
        """Return an uninitialized partition. Pages that are never written use no memory."""
        dataset, is_c45 = self.dataset, self.parameters.is_c45
        is_weighted = is_c45 or dataset.sample_weights is not None
        return RowPartition(
            entries=np.empty(entry_count, np.int64),
            sorted_entries=np.empty((len(dataset.encoders), entry_count), np.int64),
            class_entries=np.empty(entry_count, np.int64),
            class_totals=np.empty(entry_count, np.int64),
            entry_weights=np.empty(entry_count, np.int64) if is_c45 else _NO_WEIGHTS,
            split_categories=np.empty(entry_count),
            weights=np.empty(dataset.row_count, np.int64) if is_weighted else _NO_WEIGHTS,
            residuals=np.empty(dataset.row_count, np.int64),
            is_after_first_branch=np.empty(dataset.row_count, np.uint8),
            branch_indices=np.empty(dataset.row_count, np.int32),
        )

    def get_search_rows(self) -> RowPartition:
        """Return `rows` for one thread's search, which in C4.5 overwrites `weights` at every node."""
        return self.rows._replace(weights=np.empty_like(self.rows.weights)) if self.parameters.is_c45 else self.rows

    def allocate_buffers(self) -> SearchBuffers:
        return allocate_search_buffers(self.row_count, self.parameters.class_count)

    def get_buffers(self, worker_index: int = 0) -> SearchBuffers:
        if worker_index not in self._buffers_by_worker:
            self._buffers_by_worker[worker_index] = self.allocate_buffers()
        return self._buffers_by_worker[worker_index]

    def create_root(self, capacity: int = 1) -> RecordArray:
        """Return an array of `capacity` nodes in which only the root is initialized."""
        nodes = np.zeros(capacity, NODE_DTYPE)
        nodes[0]["row_count"], nodes[0]["parent"] = self.row_count, NO_NODE
        self.initialize_nodes(nodes[:1], self.get_buffers())
        return nodes

    def initialize_nodes(self, nodes: RecordArray, buffers: SearchBuffers) -> None:
        initialize_nodes(nodes, self.rows, self.dataset.target.values, self.parameters, buffers.class_counter)

    def write_sorted_entries(self, feature_index: int, out: IntArray) -> None:
        """Write the root's entries for a presorted feature."""
        filter_sort_order(self.dataset.sort_orders[feature_index], self._masked_class_indices, out)

    def collect_class_totals(self, nodes: RecordArray) -> ClassTotals:
        """Return the class totals of a finished tree, and set each node's slice of them."""
        if self.dataset.target.is_regression:
            return ClassTotals(np.empty(0, np.int16), np.empty(0))
        starts, lengths = compute_subtree_ranges(nodes, np.where(nodes["child_count"], 0, nodes["present_class_count"]))
        nodes["totals_start"], nodes["totals_length"] = starts, lengths
        totals = ClassTotals(np.empty(lengths[0], np.int16), np.empty(lengths[0]))
        copy_leaf_totals(nodes, self.rows, *totals)
        totals.weights[:] *= self.parameters.weight_unit
        return totals

    @cached_property
    def _masked_class_indices(self) -> NDArray[np.int16]:
        """Each dataset row's class index, or -1 if it is not in `row_indices`."""
        class_indices = np.full(self.dataset.row_count, -1, np.int16)
        class_indices[self.row_indices] = self.dataset.target.class_indices[self.row_indices]
        # Duplicates would leave part of `sorted_entries` uninitialized, and kernels use its contents as indices.
        if duplicate_count := self.row_count - np.count_nonzero(class_indices >= 0):
            raise ValueError(f"row_indices must be unique; got {duplicate_count} duplicates.")
        return class_indices


def _create_kernel_parameters(
    parameters: TreeParameters, dataset: Dataset, class_weights: FloatArray
) -> KernelParameters:
    is_regression, sample_weights = dataset.target.is_regression, dataset.sample_weights
    criterion, is_c45 = parameters.resolve_criterion(is_regression), parameters.algorithm == "c45"
    impurity_type = _IMPURITY_TYPES[criterion]
    is_weighted = is_c45 or sample_weights is not None or parameters.class_weight is not None
    uses_class_totals = not is_regression and (is_weighted or criterion == "error")
    uses_entropy_table = impurity_type == ImpurityType.ENTROPY and not uses_class_totals
    entropy_table, entropy_scale = get_entropy_table(dataset.row_count if uses_entropy_table else 0)
    is_whole = sample_weights is None or (
        dataset.total_weight <= _MAX_WHOLE_WEIGHT_TOTAL and not (sample_weights % 1).any()
    )
    weight_unit = 1.0 if is_whole and not is_c45 else choose_weight_unit(dataset.total_weight, _WEIGHT_BITS)

    def convert_limit(row_count: int, default: int) -> int:
        # The defaults mean "no limit", also for rows that weigh less than 1.
        if row_count <= default:
            return default
        return math.ceil(min(row_count * (1 - TIE_TOLERANCE) / weight_unit, 2.0 ** (_WEIGHT_BITS + 1)))

    min_samples_leaf, min_samples_split = int(parameters.min_samples_leaf), int(parameters.min_samples_split)
    is_many_valued = np.zeros(len(dataset.encoders), np.bool_)
    if is_c45:
        min_samples_leaf = max(min_samples_leaf, _C45_MIN_LEAF_WEIGHT)
        min_samples_split = 2 * min_samples_leaf
        category_counts = np.array([len(encoder.categories) for encoder in dataset.encoders])
        is_many_valued = category_counts >= _C45_MANY_VALUES_FRACTION * dataset.total_weight
        is_many_valued &= not is_many_valued.all()
    return KernelParameters(
        impurity_type=int(impurity_type),
        uses_gain_ratio=criterion == "gain_ratio",
        is_multiway=parameters.is_multiway,
        is_c45=is_c45,
        uses_subsets=parameters.categories == "subsets",
        prefer_last=parameters.tie_rule == "last",
        max_depth=dataset.row_count if parameters.max_depth is None else int(parameters.max_depth),
        min_split_weight=convert_limit(min_samples_split, 2),
        min_leaf_weight=convert_limit(min_samples_leaf, 1),
        min_gain=float(parameters.min_gain),
        class_count=len(class_weights),
        entropy_table=entropy_table,
        entropy_scale=entropy_scale,
        weight_unit=weight_unit,
        uses_class_totals=uses_class_totals,
        class_weights=class_weights,
        is_many_valued=is_many_valued,
    )
