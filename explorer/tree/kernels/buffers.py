"""The arrays and parameters that are passed to kernels, and the size that each buffer needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import BoolArray, FloatArray, Int32Array, IntArray

MAX_LEVELS = 256  # level indices are uint8
MAX_HISTOGRAM_SIZE = 2048  # levels * classes
MAX_EXHAUSTIVE_CATEGORIES = 12
# A multiway split with at most this many categories may store them in display order, and not ascending.
MAX_REORDERED_CATEGORIES = 256


class KernelParameters(NamedTuple):
    impurity_type: int
    uses_gain_ratio: bool
    is_multiway: bool
    is_c45: bool
    uses_subsets: bool
    prefer_last: bool
    max_depth: int
    min_split_weight: int  # in multiples of `weight_unit`, as are all integer weights
    min_leaf_weight: int
    min_gain: float
    class_count: int  # 1 for regression
    entropy_table: IntArray  # c·log₂c for every count c, in multiples of `entropy_scale`
    entropy_scale: float
    weight_unit: float  # 1 unless a row can have a fractional weight
    uses_class_totals: bool  # whether impurity is computed from the class totals, and not from a criterion sum
    class_weights: FloatArray
    is_many_valued: BoolArray  # (features,) whether C4.5 leaves the feature out of the mean gain


class FeatureMatrix(NamedTuple):
    """The encoded features. One with few levels (distinct values) is searched by histogram; any other is presorted."""

    values: FloatArray  # (features, rows)
    is_categorical: BoolArray  # (features,) False for a feature that splits at thresholds
    has_missing: BoolArray  # (features,)
    level_counts: IntArray  # (features,) 0 for a presorted feature
    levels: FloatArray  # (features, MAX_LEVELS) ascending, NaN last
    level_indices: NDArray[np.uint8]  # (features, rows)


class RowPartition(NamedTuple):
    """The training rows, grouped by node."""

    # A node owns `[row_start : row_start + row_count]` of these. It has no more classes or categories than rows.
    entries: IntArray
    sorted_entries: IntArray  # (features, rows) for presorted features, ascending within each node
    class_entries: IntArray  # one entry for each class that is present
    class_totals: IntArray  # the weight of each of `class_entries`
    entry_weights: IntArray  # the weight of each of `entries` in C4.5, where a row can be in several nodes; else empty
    split_categories: FloatArray
    # These are indexed by dataset row.
    weights: IntArray  # empty if every row has weight 1
    residuals: IntArray  # regression: the weight times the target minus the node's mean, in fixed point
    is_after_first_branch: NDArray[np.uint8]  # all that a binary split needs, and small enough to stay in cache
    branch_indices: Int32Array  # written only for a split with more than two branches


class SearchBuffers(NamedTuple):
    """One thread's scratch arrays. Each has a single purpose, so that one bound determines its size."""

    # By candidate: one feature's results.
    gains: FloatArray  # -inf for a candidate that violates min_samples_leaf
    candidates: IntArray
    branch_weights: FloatArray  # for gain ratio: each candidate's left side, or each group of a multiway candidate
    # By class.
    left_totals: IntArray
    right_totals: IntArray
    node_totals: IntArray
    class_counter: IntArray  # all zero between calls
    # By level, or by level and class.
    residual_sums: IntArray
    histogram: IntArray  # all zero between calls
    gathered_entries: IntArray
    gathered_weights: IntArray
    # By group: the rows of one category, or those with a missing value.
    group_starts: IntArray
    group_means: FloatArray
    group_order: IntArray
    is_group_left: BoolArray
    # For partitioning.
    displaced_entries: IntArray
    branch_offsets: IntArray


def allocate_search_buffers(row_count: int, class_count: int) -> SearchBuffers:
    """Allocate buffers for any node of up to `row_count` rows. Pages that are never written use no memory."""
    # Every group and every branch has at least one row.
    max_group_count = max_branch_count = row_count
    # One candidate for each distinct value, or for each subset, including the missing-value test.
    max_candidate_count = max(row_count, 1 << MAX_EXHAUSTIVE_CATEGORIES)
    return SearchBuffers(
        gains=np.empty(max_candidate_count),
        candidates=np.empty(max_candidate_count, np.int64),
        branch_weights=np.empty(max_candidate_count),
        left_totals=np.empty(class_count, np.int64),
        right_totals=np.empty(class_count, np.int64),
        node_totals=np.empty(class_count, np.int64),
        class_counter=np.zeros(class_count, np.int64),
        residual_sums=np.empty(MAX_LEVELS, np.int64),
        histogram=np.zeros(MAX_HISTOGRAM_SIZE, np.int64),
        gathered_entries=np.empty(MAX_HISTOGRAM_SIZE, np.int64),
        gathered_weights=np.empty(MAX_HISTOGRAM_SIZE, np.int64),
        group_starts=np.empty(max_group_count + 1, np.int64),
        group_means=np.empty(max_group_count),
        group_order=np.empty(max_group_count, np.int64),
        is_group_left=np.empty(max_group_count, np.bool_),
        displaced_entries=np.empty(row_count, np.int64),
        branch_offsets=np.empty(max_branch_count, np.int64),
    )
