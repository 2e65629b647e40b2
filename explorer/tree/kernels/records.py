"""The structured dtypes that kernels read and write, and the enums stored in them."""

from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Record = Any  # one element of a structured array
type RecordArray = NDArray[np.void]

# The child indices of a binary split.
TRUE_BRANCH, FALSE_BRANCH = 0, 1
NO_BRANCH = -1
NO_FEATURE = -1
NO_NODE = -1


class ImpurityType(IntEnum):
    GINI = auto()
    ENTROPY = auto()
    SQUARED_ERROR = auto()
    ERROR = auto()


class SplitType(IntEnum):
    GREATER_EQUAL = auto()
    GREATER = auto()
    EQUAL = auto()
    IS_MISSING = auto()
    SUBSET = auto()
    MULTIWAY = auto()
    # Candidates only: a node stores this as GREATER_EQUAL with `missing_branch == TRUE_BRANCH`.
    GREATER_EQUAL_OR_MISSING = auto()


class StopReason(IntEnum):
    """Why a node is a leaf. The lower-case names are the public values of `Node.stop`."""

    NOT_STOPPED = auto()
    PURE = auto()
    MAX_DEPTH = auto()
    MIN_SAMPLES_SPLIT = auto()
    NO_CANDIDATE = auto()
    NO_GAIN = auto()
    MIN_GAIN = auto()
    FORCED = auto()
    PRUNED = auto()
    MAX_LEAF_NODES = auto()
    COLLAPSED = auto()
    RAISED = auto()


NODE_DTYPE = np.dtype(
    [
        # The split. Routing reads only these fields, so they are adjacent.
        ("lower_bound", "f8"),  # a comparison is true if lower_bound <= value <= upper_bound
        ("upper_bound", "f8"),
        ("feature_index", "i4"),
        ("first_child", "i4"),
        ("child_count", "i4"),
        ("missing_branch", "i4"),
        ("category_start", "i4"),  # the split's slice of `split_categories`
        ("category_count", "i4"),
        ("split_type", "i1"),
        # How the split was chosen.
        ("has_training_missing", "?"),
        ("is_forced", "?"),
        ("stop_reason", "i1"),
        ("searched_feature_count", "i4"),
        ("candidate_count", "i8"),
        ("threshold", "f8"),
        ("previous_value", "f8"),  # the largest training value below the threshold
        ("gain", "f8"),
        # The position in the tree.
        ("parent", "i4"),
        ("depth", "i4"),
        ("expansion_order", "i4"),
        # The training rows.
        ("row_start", "i4"),  # the node's slice of `row_indices`
        ("row_count", "i4"),
        ("totals_start", "i4"),  # the node's slice of `ClassTotals`
        ("totals_length", "i4"),
        ("present_class_count", "i4"),
        ("weighted_row_count", "f8"),  # the total sample weight
        ("weight_sum", "i8"),  # the same, in multiples of `KernelParameters.weight_unit`
        ("fit_weight", "f8"),  # the total of sample weight times class weight
        ("impurity", "f8"),
        ("prediction", "f8"),  # a class index, or the mean
        ("criterion_sum", "i8"),  # see `criterion`
        ("impurity_scale", "f8"),  # converts a fixed-point impurity to its real value
    ],
    align=True,
)

# One feature's best candidate at one node. `gain_ratio` is NaN under any other criterion.
FEATURE_SUMMARY_DTYPE = np.dtype([("gain", "f8"), ("gain_ratio", "f8"), ("candidate_count", "i8")])
