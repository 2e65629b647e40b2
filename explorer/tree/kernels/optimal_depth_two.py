"""The optimal tree of depth 1 or 2, which needs no partition of the orderings."""

from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import IntArray
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, int64
from explorer.tree.kernels.optimal_bounds import (
    INFINITE_COST,
    MAX_BISECTION_DEPTH,
    NO_CANDIDATE,
    Candidate,
    CandidateQueue,
    OrderingArray,
    create_candidate_queue,
    pop_candidate,
    reset_queue,
)
from explorer.tree.kernels.optimal_stumps import (
    LEFT,
    RIGHT,
    OptimalProblem,
    StumpBuffers,
    compute_stump_costs,
    create_stump_buffers,
    move_rows,
)

NO_ORDERING = -1
_MIN_DEPTH_TWO_COST = 3


class DepthTwoBuffers(NamedTuple):
    queue: CandidateQueue
    stumps: StumpBuffers
    stump_costs: IntArray  # (slots, orderings, sides): a slot for each end of the range, then one for each level
    slots: IntArray  # by candidate


def create_depth_two_buffers(problem: OptimalProblem) -> DepthTwoBuffers:
    row_count = len(problem.weights)
    return DepthTwoBuffers(
        create_candidate_queue(row_count),
        create_stump_buffers(problem),
        np.empty((2 + MAX_BISECTION_DEPTH, len(problem.is_categorical), 2), np.int64),
        np.empty(row_count + 2, np.int64),
    )


@compile_inline
def _solve_stump(problem: OptimalProblem, orderings: OrderingArray, row_count: int, buffers: DepthTwoBuffers) -> int:
    """Put every row on the right, fill the slots for both ends, and return the cost of the node's best stump."""
    totals, stump_costs = buffers.stumps.totals, buffers.stump_costs
    totals[:] = 0
    move_rows(problem, buffers.stumps, orderings[0, :row_count], int64(RIGHT))
    for key in range(LEFT, len(totals), 2):
        totals[key] = 0
    best_cost = INFINITE_COST
    for index in range(len(orderings)):
        _, cost = compute_stump_costs(
            problem, orderings[index, :row_count], problem.is_categorical[index], buffers.stumps
        )
        stump_costs[0, index, LEFT], stump_costs[0, index, RIGHT] = 1, cost
        stump_costs[1, index, LEFT], stump_costs[1, index, RIGHT] = cost, 1
        best_cost = min(best_cost, cost)
    return best_cost


@compile_inline
def _evaluate_candidate(
    problem: OptimalProblem,
    orderings: OrderingArray,
    row_count: int,
    candidate: Candidate,
    cutoff: int,
    buffers: DepthTwoBuffers,
) -> int:
    """Store the cost of each child's best stump, and return their sum.

    The bounds also hold for each ordering alone. One that cannot beat `cutoff` anywhere in the candidate's range gets
    an infinite cost, so that the narrower ranges skip it too.
    """
    queue, stump_costs, has_upper = buffers.queue, buffers.stump_costs, candidate.upper > 0
    lower, upper = stump_costs[buffers.slots[candidate.lower]], stump_costs[buffers.slots[candidate.upper]]
    slot = buffers.slots[candidate.number] = 2 + candidate.level
    left_bound = max(queue.left_costs[candidate.lower], queue.left_costs[candidate.upper] - candidate.upper_gap)
    right_bound = max(
        queue.right_costs[candidate.upper] if has_upper else 1, queue.right_costs[candidate.lower] - candidate.lower_gap
    )
    best_left = best_right = INFINITE_COST
    for index in range(len(orderings)):
        left = max(lower[index, LEFT], upper[index, LEFT] - candidate.upper_gap)
        right = max(upper[index, RIGHT] if has_upper else 1, lower[index, RIGHT] - candidate.lower_gap)
        if left + right_bound < cutoff or left_bound + right < cutoff:
            left, right = compute_stump_costs(
                problem, orderings[index, :row_count], problem.is_categorical[index], buffers.stumps
            )
        else:
            left = right = INFINITE_COST
        stump_costs[slot, index, LEFT], stump_costs[slot, index, RIGHT] = left, right
        best_left, best_right = min(best_left, left), min(best_right, right)
    queue.left_costs[candidate.number], queue.right_costs[candidate.number] = best_left, best_right
    return best_left + best_right


@compile_kernel
def solve_shallow_tree(
    problem: OptimalProblem,
    orderings: OrderingArray,
    row_count: int,
    depth: int,
    cutoff: int,
    buffers: DepthTwoBuffers,
) -> tuple[int, int, int]:
    """Search the first `row_count` entries of `orderings` for a tree of `depth` 1 or 2 that costs under `cutoff`.

    Return its cost, or `cutoff` if there is none; its root's ordering index, which is NO_ORDERING for a stump or a
    leaf; and the position at which the root's left rows end.
    """
    queue, stumps, left, right = buffers.queue, buffers.stumps, int64(LEFT), int64(RIGHT)
    stump_cost = _solve_stump(problem, orderings, row_count, buffers)
    best_cost, best_index, best_stop = min(stump_cost, cutoff), NO_ORDERING, 0
    for index in range(len(orderings) if depth > 1 else 0):
        ordering, is_categorical = orderings[index, :row_count], problem.is_categorical[index]
        group_count = reset_queue(queue, ordering, problem.weights, is_categorical, stump_cost)
        buffers.slots[0], buffers.slots[group_count] = 0, 1
        start = stop = 0
        while best_cost > _MIN_DEPTH_TWO_COST and not problem.stop_flag[0]:
            candidate = pop_candidate(queue, is_categorical, best_cost, int64(0))
            if candidate.number == NO_CANDIDATE:
                break
            # Move only the rows whose side differs from the previous candidate's.
            move_rows(problem, stumps, ordering[start : min(candidate.start, stop)], right)
            move_rows(problem, stumps, ordering[candidate.stop : stop], right)
            move_rows(problem, stumps, ordering[max(stop, candidate.start) : candidate.stop], left)
            start, stop = candidate.start, candidate.stop
            cost = _evaluate_candidate(problem, orderings, row_count, candidate, best_cost, buffers)
            if cost < best_cost:
                best_cost, best_index, best_stop = cost, index, stop
        move_rows(problem, stumps, ordering[start:stop], right)
    return best_cost, best_index, best_stop
