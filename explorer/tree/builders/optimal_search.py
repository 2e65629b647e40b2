"""Branch and bound for the tree of a given depth with the lowest cost: fewest errors, then fewest leaves.

The method is ConTree's (Briţa, van der Linden and Demirović, 2025). Python steers the levels above the last two.
"""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.tree.builders.optimal_orderings import EncodedProblem, NodeOrderings
from explorer.tree.kernels.optimal_bounds import (
    INFINITE_COST,
    NO_CANDIDATE,
    CandidateQueue,
    OrderingArray,
    create_candidate_queue,
    partition_orderings,
    pop_candidate,
    reset_queue,
)
from explorer.tree.kernels.optimal_depth_two import NO_ORDERING, create_depth_two_buffers, solve_shallow_tree
from explorer.tree.model.split import Split
from explorer.tree.parallel import WorkerPool

# Solving a child beyond the cutoff costs more, but rules out more neighbours. A quarter of the slack measured best.
_SLACK_DIVISOR = 4
# Below this many (ordering, ordering, row) triples, one thread solves depth 2 sooner than several can share it.
_MIN_PARALLEL_DEPTH_TWO_SIZE = 2_000_000


class Subtree(NamedTuple):
    """Without a `split`, the node's best stump or leaf. A search that finds nothing returns its cutoff as `cost`."""

    cost: int
    split: Split | None = None
    children: tuple[Subtree, ...] = ()  # the True branch, then the False branch


# The kernel reports only the total cost of a depth-2 tree.
_STUMP_PAIR = (Subtree(0), Subtree(0))


@dataclass
class _Incumbent:
    """The best subtree so far. If `breaks_ties`, the earliest candidate of equal cost wins, on any thread."""

    subtree: Subtree
    breaks_ties: bool
    rank: tuple[int, int] = (NO_ORDERING, NO_CANDIDATE)  # ordering index and candidate number of its root split
    left_range: tuple[int, int] = (0, 0)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def get_cutoff(self, ordering_index: int) -> tuple[int, int]:
        """Return the `cutoff` and `tie_limit` for `pop_candidate`."""
        with self.lock:
            cost, (best_index, best_number) = self.subtree.cost, self.rank
        if not self.breaks_ties or ordering_index > best_index:
            return cost, 0
        return cost, best_number if ordering_index == best_index else INFINITE_COST


class _Worker:
    """The search on one thread, with that thread's buffers."""

    def __init__(self, encoded: EncodedProblem) -> None:
        self._encoded, self._problem = encoded, encoded.problem
        self._buffers = create_depth_two_buffers(encoded.problem)
        self._is_left = np.zeros(encoded.root.row_count, np.uint8)
        self._queues_by_depth: dict[int, CandidateQueue] = {}

    def solve_node(self, node: NodeOrderings, depth: int, cutoff: int) -> Subtree:
        if depth <= 2:
            cost, index, stop = solve_shallow_tree(self._problem, *node, depth, cutoff, self._buffers)
            if index == NO_ORDERING:
                return Subtree(cost)
            return Subtree(cost, self._encoded.decode_split(node, index, stop)[0], _STUMP_PAIR)
        shallower = self.solve_node(node, depth - 1, cutoff)
        incumbent = _Incumbent(shallower, breaks_ties=False)
        for index in range(len(node.entries)):
            self.search_ordering(node, depth, index, shallower.cost, incumbent)
        return incumbent.subtree

    def partition_node(self, node: NodeOrderings, left_entries: OrderingArray) -> tuple[NodeOrderings, NodeOrderings]:
        left, right = (
            NodeOrderings(np.empty((len(node.entries), row_count + 1), np.uint32), row_count)
            for row_count in (len(left_entries), node.row_count - len(left_entries))
        )
        partition_orderings(*node, left_entries, self._is_left, left.entries, right.entries)
        return left, right

    def search_ordering(
        self, node: NodeOrderings, depth: int, index: int, unsplit_cost: int, incumbent: _Incumbent
    ) -> None:
        """Try the root splits of one ordering. `unsplit_cost` is a lower bound for `node` at `depth - 1`."""
        if depth not in self._queues_by_depth:
            self._queues_by_depth[depth] = create_candidate_queue(len(self._is_left))
        queue, ordering = self._queues_by_depth[depth], node.entries[index, : node.row_count]
        is_categorical = bool(self._problem.is_categorical[index])
        reset_queue(queue, ordering, self._problem.weights, is_categorical, unsplit_cost)
        while not self._problem.stop_flag[0]:
            cutoff, tie_limit = incumbent.get_cutoff(index)
            candidate = pop_candidate(queue, is_categorical, cutoff, tie_limit)
            if candidate.number == NO_CANDIDATE:
                return
            cutoff += (candidate.number < tie_limit) + candidate.slack // _SLACK_DIVISOR
            sides = self.partition_node(node, ordering[candidate.start : candidate.stop])
            costs, subtrees = [candidate.left_bound, candidate.right_bound], list(_STUMP_PAIR)
            # The larger side is likelier to exceed the cutoff alone.
            for side in (0, 1) if sides[0].row_count >= sides[1].row_count else (1, 0):
                if sum(costs) < cutoff:
                    subtrees[side] = self.solve_node(sides[side], depth - 1, cutoff - costs[1 - side])
                    costs[side] = subtrees[side].cost
            queue.left_costs[candidate.number], queue.right_costs[candidate.number] = costs
            cost, rank = sum(costs), (index, candidate.number)
            with incumbent.lock:
                is_earlier = incumbent.breaks_ties and rank < incumbent.rank
                if cost < min(cutoff, incumbent.subtree.cost + is_earlier):
                    incumbent.subtree = self.create_subtree(node, index, candidate.stop, *subtrees)
                    incumbent.rank, incumbent.left_range = rank, (candidate.start, candidate.stop)

    def create_subtree(self, node: NodeOrderings, index: int, stop: int, left: Subtree, right: Subtree) -> Subtree:
        split, is_left_true = self._encoded.decode_split(node, index, stop)
        return Subtree(left.cost + right.cost, split, (left, right) if is_left_true else (right, left))


class OptimalSearch:
    """The search on several threads, each of which takes one ordering at a time."""

    def __init__(self, encoded: EncodedProblem, pool: WorkerPool) -> None:
        self._encoded, self._pool = encoded, pool
        self._workers = [_Worker(encoded) for _ in range(pool.thread_count)]
        self.completed_fraction = 0.0

    def partition_node(self, node: NodeOrderings, left_entries: OrderingArray) -> tuple[NodeOrderings, NodeOrderings]:
        return self._workers[0].partition_node(node, left_entries)

    def warm_up_kernels(self) -> None:
        """Call every kernel on no rows, so that a first compilation does not count against the timeout."""
        worker, entries = self._workers[0], self._encoded.root.entries
        node, _ = worker.partition_node(NodeOrderings(entries, 0), entries[0, :0])
        worker.search_ordering(node, 2, 0, 1, _Incumbent(worker.solve_node(node, 1, INFINITE_COST), breaks_ties=False))

    def improve_subtree(self, node: NodeOrderings, depth: int, initial: Subtree) -> Subtree:
        """Return the optimal subtree, or once the stop flag is set the best so far. `initial` wins ties."""
        worker, is_stopped = self._workers[0], self._encoded.problem.stop_flag
        is_small = len(node.entries) ** 2 * node.row_count < _MIN_PARALLEL_DEPTH_TWO_SIZE
        if depth == 1 or (depth == 2 and is_small):
            return min(initial, worker.solve_node(node, depth, initial.cost), key=_get_cost)
        if is_stopped[0]:
            return initial
        shallower = self.improve_subtree(node, depth - 1, Subtree(INFINITE_COST))
        incumbent = _Incumbent(min(initial, shallower, key=_get_cost), breaks_ties=True)
        is_root = node is self._encoded.root

        def search_ordering(worker_index: int, index: int) -> None:
            self._workers[worker_index].search_ordering(node, depth, index, shallower.cost, incumbent)
            self.completed_fraction += is_root / len(node.entries)

        self.completed_fraction = 0.0
        self._pool.run_tasks(search_ordering, range(len(node.entries)), self._pool.thread_count)
        index, (start, stop) = incumbent.rank[0], incumbent.left_range
        if index == NO_ORDERING or is_stopped[0]:
            return incumbent.subtree
        # Which of several equal children was found depends on the cutoff, and so on the threads' timing.
        sides = worker.partition_node(node, node.entries[index, start:stop])
        children = [worker.solve_node(side, depth - 1, incumbent.subtree.cost) for side in sides]
        return min(worker.create_subtree(node, index, stop, *children), incumbent.subtree, key=_get_cost)


def _get_cost(subtree: Subtree) -> int:
    return subtree.cost
