"""Incremental evaluation of a binary split.

All rows start on the right. Moving an entry to the left or back updates both sides' sums in constant time.
Left and right are the splitter's working sets: either can become the True branch.
"""

from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.compilation import compile_inline, int64
from explorer.tree.kernels.criterion import (
    compute_class_term,
    compute_gain,
    compute_totals_impurity,
    compute_weighted_impurity,
    sum_fit_weights,
)
from explorer.tree.kernels.packing import get_class_index, get_rank, get_row_index
from explorer.tree.kernels.records import ImpurityType

# The left weight, the left criterion sum and the right criterion sum.
type SplitSums = tuple[int, int, int]

TO_LEFT, TO_RIGHT = int64(1), int64(-1)


class CriterionState(NamedTuple):
    """What evaluating a split needs to know about the rows that it divides."""

    impurity_type: int
    is_aggregated: bool
    has_weights: bool
    uses_class_totals: bool
    uses_gain_ratio: bool
    weight_sum: int
    criterion_sum: int
    min_leaf_weight: int
    parent_impurity: float  # times the weight
    gain_scale: float
    class_entries: IntArray
    left_totals: IntArray  # by class, as are the next three
    right_totals: IntArray
    node_totals: IntArray
    class_weights: FloatArray
    weights: IntArray  # by the last field of an entry
    residuals: IntArray  # by level if `is_aggregated`, otherwise by row
    entropy_table: IntArray


@compile_inline
def specialize_state(state: CriterionState, impurity_type: int) -> CriterionState:
    """Make the state of unweighted rows constant, so that LLVM removes the branches on it from the caller's loop."""
    return CriterionState(
        int64(impurity_type),
        False,
        False,
        False,
        state.uses_gain_ratio and impurity_type == ImpurityType.ENTROPY,
        state.weight_sum,
        state.criterion_sum,
        state.min_leaf_weight,
        state.parent_impurity,
        state.gain_scale,
        state.class_entries,
        state.left_totals,
        state.right_totals,
        state.node_totals,
        state.class_weights,
        state.weights,
        state.residuals,
        state.entropy_table,
    )


@compile_inline
def reset_sums(state: CriterionState) -> SplitSums:
    """Put all rows on the right."""
    for entry in state.class_entries:
        class_index = get_class_index(entry)
        state.left_totals[class_index], state.right_totals[class_index] = 0, state.node_totals[class_index]
    return int64(0), int64(0), state.criterion_sum


@compile_inline
def get_entry_weight(state: CriterionState, entry: int) -> int:
    return state.weights[get_row_index(entry)] if state.has_weights else 1


@compile_inline
def get_residual(state: CriterionState, entry: int) -> int:
    return state.residuals[get_rank(entry) if state.is_aggregated else get_row_index(entry)]


@compile_inline
def move_entry(state: CriterionState, sums: SplitSums, entry: int, direction: int) -> SplitSums:
    left_weight, left_sum, right_sum = sums
    delta = direction * get_entry_weight(state, entry)
    impurity_type, table = state.impurity_type, state.entropy_table
    if impurity_type == ImpurityType.SQUARED_ERROR:
        residual = direction * get_residual(state, entry)
        return left_weight + delta, left_sum + residual, right_sum - residual
    class_index = get_class_index(entry)
    left = state.left_totals[class_index]
    right = state.node_totals[class_index] - left
    state.left_totals[class_index] = left + delta
    if state.uses_class_totals:
        state.right_totals[class_index] = right - delta
        return left_weight + delta, left_sum, right_sum
    left_sum += compute_class_term(impurity_type, left + delta, table) - compute_class_term(impurity_type, left, table)
    right_sum += compute_class_term(impurity_type, right - delta, table)
    right_sum -= compute_class_term(impurity_type, right, table)
    return left_weight + delta, left_sum, right_sum


@compile_inline
def move_entries(state: CriterionState, sums: SplitSums, entries: IntArray, direction: int) -> SplitSums:
    for entry in entries:
        sums = move_entry(state, sums, entry, direction)
    return sums


@compile_inline
def compute_side_impurity(state: CriterionState, weight: int, criterion_sum: int, totals: IntArray) -> float:
    """Return the impurity of one side, times its weight."""
    if state.uses_class_totals:
        return compute_totals_impurity(state.impurity_type, state.class_entries, totals, state.class_weights)
    return compute_weighted_impurity(state.impurity_type, weight, criterion_sum, state.entropy_table)


@compile_inline
def compute_left_fit_weight(state: CriterionState, sums: SplitSums) -> float:
    if state.uses_class_totals:
        return sum_fit_weights(state.class_entries, state.left_totals, state.class_weights)
    return float(sums[0])


@compile_inline
def compute_split_gain(state: CriterionState, sums: SplitSums) -> float:
    """Return the gain, or -inf if either side is below `min_leaf_weight`."""
    left_weight, left_sum, right_sum = sums
    right_weight = state.weight_sum - left_weight
    if min(left_weight, right_weight) < state.min_leaf_weight:
        return -np.inf
    children_impurity = compute_side_impurity(state, left_weight, left_sum, state.left_totals)
    children_impurity += compute_side_impurity(state, right_weight, right_sum, state.right_totals)
    return compute_gain(state.parent_impurity, children_impurity, state.gain_scale)
