"""Build a tree of at most `max_leaf_nodes` leaves: always expand the leaf whose split lowers impurity the most."""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from explorer.tree.builders.partial_tree import PartialTree
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.kernels.records import StopReason
from explorer.tree.model.arrays import TreeArrays, sort_nodes_by_level
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, WorkerPool
from explorer.tree.parameters import TreeParameters


@dataclass(frozen=True)
class BestFirstTreeBuilder:
    parameters: TreeParameters
    forced_splits: ForcedSplits
    thread_count: int = DEFAULT_THREAD_COUNT

    def build_tree(self, data: TrainingData, on_progress: ProgressCallback | None = None) -> TreeArrays:
        max_leaf_count, leaf_count = self.parameters.max_leaf_nodes or math.inf, 1
        queue: list[tuple[float, int]] = []  # (negated priority, node id), so that the older node wins a tie
        visited_ids: list[int] = []
        with WorkerPool(self.thread_count) as pool:
            tree = PartialTree(data, self.parameters, self.forced_splits, pool)
            new_ids = np.arange(1)
            while len(new_ids):
                for node_id in tree.choose_splits(new_ids).tolist():
                    heapq.heappush(queue, (-_compute_priority(tree, node_id), node_id))
                visited_ids += new_ids[tree.nodes["child_count"][new_ids] == 0].tolist()
                new_ids = new_ids[:0]
                while queue and not len(new_ids):
                    negated_priority, node_id = heapq.heappop(queue)
                    visited_ids.append(node_id)
                    node = tree.nodes[node_id]
                    new_leaf_count = leaf_count + int(node["child_count"]) - 1
                    if new_leaf_count <= max_leaf_count or math.isinf(negated_priority):
                        leaf_count, new_ids = new_leaf_count, tree.expand_nodes(np.array([node_id]))
                    else:
                        node["stop_reason"], node["child_count"] = StopReason.MAX_LEAF_NODES, 0
                if on_progress:
                    on_progress(min(leaf_count / min(max_leaf_count, tree.state.row_count), 1.0))
        nodes = tree.copy_nodes()
        nodes["expansion_order"][visited_ids] = np.arange(len(nodes))
        return tree.create_arrays(sort_nodes_by_level(nodes))


def _compute_priority(tree: PartialTree, node_id: int) -> float:
    """Return the gain times the node's weight, or infinity at or above a forced split, which no limit removes."""
    node = tree.nodes[node_id]
    if tree.tracker.is_on_forced_path(node_id):
        return math.inf
    # Ten digits, so that a rounding error cannot decide a tie.
    return float(f"{node['gain'] * node['fit_weight']:.9e}")
