"""Branch and bound over the candidate splits of one ordering, for the optimal tree.

A subtree's cost is the weight of its misclassified rows plus its leaf count. Weights are scaled so that the smallest
outweighs all the leaves. Adding rows to a node never lowers its optimal cost, and raises it by at most their weight, so
each evaluated threshold bounds its neighbours.

An ordering lists a node's rows by one feature. Each entry is `2 * row + is_first_of_its_value`. The rows of one value
are a group. Candidate `c` sends left the groups before `c`, or for a categorical feature group `c - 1` alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import IntArray
from explorer.tree.kernels.compilation import compile_inline, compile_kernel

type OrderingArray = NDArray[np.uint32]

INFINITE_COST = 1 << 60
NO_CANDIDATE = 0
# Each bisection at least halves a range of fewer than 2**32 candidates.
MAX_BISECTION_DEPTH = 34


class CandidateQueue(NamedTuple):
    """The candidates of one ordering that no bound has ruled out. All arrays but `stack` are indexed by candidate."""

    group_starts: IntArray
    prefix_weights: IntArray
    left_costs: IntArray  # lower bounds, set only for evaluated candidates and for both ends
    right_costs: IntArray
    stack: IntArray  # row 0 holds the size; each other row a range, as (lower, upper, first, last, level)


class Candidate(NamedTuple):
    number: int
    start: int  # positions `start:stop` of the ordering go left
    stop: int
    lower: int  # the nearest evaluated candidates; both 0 for a categorical feature
    upper: int
    level: int  # the number of bisections that led here
    lower_gap: int  # the weight between `lower` and the last open candidate of the range
    upper_gap: int  # the weight between the first open candidate of the range and `upper`
    left_bound: int
    right_bound: int
    slack: int  # a cost this far above the cutoff rules out the whole range


def create_candidate_queue(row_count: int) -> CandidateQueue:
    group_starts, prefix_weights, left_costs, right_costs = np.empty((4, row_count + 2), np.int64)
    stack = np.empty((MAX_BISECTION_DEPTH + 2, 5), np.int64)
    return CandidateQueue(group_starts, prefix_weights, left_costs, right_costs, stack)


@compile_inline
def _push_range(stack: IntArray, lower: int, upper: int, first: int, last: int, level: int) -> None:
    if first <= last:
        stack[0, 0] += 1
        top = stack[0, 0]
        stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3], stack[top, 4] = lower, upper, first, last, level


@compile_kernel
def reset_queue(
    queue: CandidateQueue, ordering: OrderingArray, weights: IntArray, is_categorical: bool, unsplit_cost: int
) -> int:
    """Open every candidate, and return the group count. `unsplit_cost` bounds a child that receives all the rows."""
    group_count, weight = 0, 0
    for position in range(len(ordering)):
        queue.group_starts[group_count], queue.prefix_weights[group_count] = position, weight
        group_count += ordering[position] & 1
        weight += weights[ordering[position] >> 1]
    queue.group_starts[group_count], queue.prefix_weights[group_count] = len(ordering), weight
    queue.left_costs[0], queue.right_costs[0] = 1, unsplit_cost
    queue.left_costs[group_count], queue.right_costs[group_count] = unsplit_cost, 1
    queue.stack[0, 0] = 0
    # Two categories have one split between them, and one category has none.
    last = group_count if is_categorical and group_count > 2 else group_count - 1
    _push_range(queue.stack, 0, group_count, 1, last, 0)
    return group_count


@compile_inline
def _compute_bounds(
    queue: CandidateQueue, number: int, lower: int, upper: int, is_categorical: bool
) -> tuple[int, int]:
    prefix = queue.prefix_weights
    if is_categorical:
        return 1, max(queue.right_costs[0] - (prefix[number] - prefix[number - 1]), 1)
    left = max(queue.left_costs[lower], queue.left_costs[upper] - (prefix[upper] - prefix[number]))
    right = max(queue.right_costs[upper], queue.right_costs[lower] - (prefix[number] - prefix[lower]))
    return left, right


@compile_inline
def _is_ruled_out(
    queue: CandidateQueue, number: int, lower: int, upper: int, is_categorical: bool, cutoff: int, tie_limit: int
) -> bool:
    left, right = _compute_bounds(queue, number, lower, upper, is_categorical)
    return left + right >= cutoff + (number < tie_limit)


@compile_kernel
def pop_candidate(queue: CandidateQueue, is_categorical: bool, cutoff: int, tie_limit: int) -> Candidate:
    """Return a candidate that may cost less than `cutoff`, or as much if its number is below `tie_limit`.

    The caller stores lower bounds for it in `left_costs` and `right_costs` before the next call.
    """
    stack, prefix, starts = queue.stack, queue.prefix_weights, queue.group_starts
    while stack[0, 0]:
        top = stack[0, 0]
        stack[0, 0] -= 1
        lower, upper, first, last, level = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3], stack[top, 4]
        while first <= last and _is_ruled_out(queue, first, lower, upper, is_categorical, cutoff, tie_limit):
            first += 1
        while first < last and _is_ruled_out(queue, last, lower, upper, is_categorical, cutoff, tie_limit):
            last -= 1
        if first > last:
            continue
        number = first if is_categorical else (first + last) // 2
        left, right = _compute_bounds(queue, number, lower, upper, is_categorical)
        if is_categorical:
            _push_range(stack, lower, upper, number + 1, last, level)
            weight = prefix[number] - prefix[number - 1]
            return Candidate(number, starts[number - 1], starts[number], 0, 0, 0, weight, INFINITE_COST, left, right, 0)
        _push_range(stack, number, upper, number + 1, last, level + 1)
        _push_range(stack, lower, number, first, number - 1, level + 1)
        lower_gap, upper_gap = prefix[last] - prefix[lower], prefix[upper] - prefix[first]
        slack = max(prefix[number] - prefix[first], prefix[last] - prefix[number])
        return Candidate(number, 0, starts[number], lower, upper, level, lower_gap, upper_gap, left, right, slack)
    return Candidate(NO_CANDIDATE, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)


@compile_kernel
def partition_orderings(
    orderings: OrderingArray,
    row_count: int,
    left_entries: OrderingArray,
    is_left: NDArray[np.uint8],
    left: OrderingArray,
    right: OrderingArray,
) -> None:
    """Write the rows of `left_entries` to `left`, and the others to `right`. Both need one spare column.

    `is_left` is scratch space indexed by row, all zero before and after.
    """
    one = np.uint64(1)
    for entry in left_entries:
        is_left[entry >> one] = 1
    for ordering_index in range(len(orderings)):
        left_ordering, right_ordering = left[ordering_index], right[ordering_index]
        left_count = right_count = left_flag = right_flag = np.uint64(0)
        for entry in orderings[ordering_index, :row_count]:
            goes_left = np.uint64(is_left[entry >> one])
            left_flag |= entry & one
            right_flag |= entry & one
            # Writing to both outputs and advancing one avoids an unpredictable branch.
            left_ordering[left_count], right_ordering[right_count] = entry | left_flag, entry | right_flag
            left_count += goes_left
            right_count += one - goes_left
            left_flag &= one - goes_left
            right_flag &= goes_left
    for entry in left_entries:
        is_left[entry >> one] = 0
