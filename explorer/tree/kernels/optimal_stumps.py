"""The stump with the fewest errors on one ordering, found for both sides of a split in one sweep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import BoolArray, IntArray
from explorer.tree.kernels.compilation import compile_inline, compile_subroutine
from explorer.tree.kernels.optimal_bounds import OrderingArray

LEFT, RIGHT = 0, 1
# An unsigned shift gives an unsigned index, which Numba does not check for negative values.
_ONE = np.uint32(1)


class OptimalProblem(NamedTuple):
    weights: IntArray  # by row, in cost units
    class_indices: IntArray  # by row
    class_count: int
    is_categorical: BoolArray  # by ordering
    stop_flag: NDArray[np.bool_]  # one element, which another thread sets to end the search


class StumpBuffers(NamedTuple):
    row_keys: IntArray  # by row: `2 * class_index + side`
    signed_weights: IntArray  # (rows, sides): the row's weight on its own side, negated for class 0
    totals: IntArray  # by key
    counts: IntArray  # by key
    prefix_maxima: IntArray  # (positions, sides)


def create_stump_buffers(problem: OptimalProblem) -> StumpBuffers:
    row_count = len(problem.weights)
    signed_weights, prefix_maxima = np.empty((2, row_count, 2), np.int64)
    totals, counts = np.zeros((2, 2 * max(problem.class_count, 2)), np.int64)
    return StumpBuffers(np.empty(row_count, np.int64), signed_weights, totals, counts, prefix_maxima)


@compile_subroutine
def move_rows(problem: OptimalProblem, buffers: StumpBuffers, entries: OrderingArray, side: int) -> None:
    """Move the rows of `entries` to `side`, from the other side."""
    for entry in entries:
        row = entry >> _ONE
        weight, key = problem.weights[row], 2 * problem.class_indices[row] + side
        buffers.row_keys[row] = key
        buffers.totals[key] += weight
        buffers.totals[key ^ 1] -= weight
        buffers.signed_weights[row, side], buffers.signed_weights[row, 1 - side] = weight if key > 1 else -weight, 0


@compile_inline
def _sweep_two_classes(ordering: OrderingArray, buffers: StumpBuffers, is_categorical: bool) -> tuple[int, int]:
    """With two classes, the best stump is at an extreme of the running difference between them."""
    signed_weights, totals = buffers.signed_weights, buffers.totals
    left = right = left_max = left_min = right_max = right_min = 0
    for entry in ordering:
        if entry & _ONE:
            left_max, left_min = max(left_max, left), min(left_min, left)
            right_max, right_min = max(right_max, right), min(right_min, right)
            if is_categorical:
                left = right = 0
        left += signed_weights[entry >> _ONE, LEFT]
        right += signed_weights[entry >> _ONE, RIGHT]
    return (
        max(totals[LEFT] + max(left_max, left), totals[2 + LEFT] - min(left_min, left)),
        max(totals[RIGHT] + max(right_max, right), totals[2 + RIGHT] - min(right_min, right)),
    )


@compile_inline
def _count_row(problem: OptimalProblem, buffers: StumpBuffers, entry: int, left: int, right: int) -> tuple[int, int]:
    """Add a row to `counts`, and update `left` and `right`, the weight of each side's majority class."""
    key = np.uint64(buffers.row_keys[entry >> _ONE])
    count = buffers.counts[key] + problem.weights[entry >> _ONE]
    buffers.counts[key] = count
    right_count = count & -np.int64(key & _ONE)
    return max(left, count - right_count), max(right, right_count)


@compile_inline
def _sweep_thresholds(problem: OptimalProblem, ordering: OrderingArray, buffers: StumpBuffers) -> tuple[int, int]:
    """A running majority costs the same for any class count, so sweep forward for prefixes and back for suffixes."""
    maxima = buffers.prefix_maxima
    left = right = 0
    buffers.counts[:] = 0
    for position in range(len(ordering)):
        maxima[position, LEFT], maxima[position, RIGHT] = left, right
        left, right = _count_row(problem, buffers, ordering[position], left, right)
    left = right = best_left = best_right = 0
    buffers.counts[:] = 0
    for offset in range(len(ordering)):
        index = np.uint64(len(ordering) - 1 - offset)
        left, right = _count_row(problem, buffers, ordering[index], left, right)
        if ordering[index] & _ONE:
            best_left = max(best_left, left + maxima[index, LEFT])
            best_right = max(best_right, right + maxima[index, RIGHT])
    return best_left, best_right


@compile_inline
def _sweep_categories(problem: OptimalProblem, ordering: OrderingArray, buffers: StumpBuffers) -> tuple[int, int]:
    counts, totals = buffers.counts, buffers.totals
    left = right = best_left = best_right = 0
    counts[:] = 0
    for position in range(len(ordering)):
        left, right = _count_row(problem, buffers, ordering[position], left, right)
        if position + 1 == len(ordering) or ordering[position + 1] & _ONE:
            for key in range(0, len(counts), 2):
                best_left = max(best_left, left + totals[key + LEFT] - counts[key + LEFT])
                best_right = max(best_right, right + totals[key + RIGHT] - counts[key + RIGHT])
                counts[key + LEFT] = counts[key + RIGHT] = 0
            left = right = 0
    return best_left, best_right


@compile_inline
def _compute_side_cost(totals: IntArray, side: int, correct_weight: int) -> int:
    """Return the cost of a stump that classifies `correct_weight` correctly, or of a leaf if that is lower."""
    weight = majority_weight = 0
    for key in range(side, len(totals), 2):
        weight, majority_weight = weight + totals[key], max(majority_weight, totals[key])
    return min(weight - majority_weight + 1, weight - correct_weight + 2)


@compile_subroutine
def compute_stump_costs(
    problem: OptimalProblem, ordering: OrderingArray, is_categorical: bool, buffers: StumpBuffers
) -> tuple[int, int]:
    """Return the cost of the best stump or leaf on `ordering`, for the left rows and for the right rows."""
    # A literal flag compiles a loop without the test.
    if problem.class_count <= 2 and is_categorical:
        left, right = _sweep_two_classes(ordering, buffers, True)
    elif problem.class_count <= 2:
        left, right = _sweep_two_classes(ordering, buffers, False)
    elif is_categorical:
        left, right = _sweep_categories(problem, ordering, buffers)
    else:
        left, right = _sweep_thresholds(problem, ordering, buffers)
    return _compute_side_cost(buffers.totals, LEFT, left), _compute_side_cost(buffers.totals, RIGHT, right)
