"""The cost-complexity pruning path in O(n log n)."""

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.compilation import compile_kernel, compile_subroutine
from explorer.tree.kernels.records import NO_NODE, RecordArray


def compute_collapse_alphas(nodes: RecordArray) -> FloatArray:
    """Return the alpha from which each node's split is pruned: -inf at a leaf, inf at or above a forced split."""
    is_split, weights = nodes["child_count"] > 0, nodes["fit_weight"]
    impurity_decreases = np.where(is_split, nodes["gain"] * weights / weights[0], 0.0)
    return compute_cost_alphas(nodes, impurity_decreases)


def compute_cost_alphas(nodes: RecordArray, cost_decreases: FloatArray) -> FloatArray:
    """Like `compute_collapse_alphas`, for any cost. `cost_decreases` holds the effect of each single split."""
    alphas = np.where(nodes["child_count"] > 0, 0.0, -np.inf)
    alphas[nodes["is_forced"]] = np.inf
    heap_links = np.full((3, len(nodes)), NO_NODE, np.int64)
    _merge_split_groups(nodes, cost_decreases.copy(), nodes["child_count"] - 1.0, alphas, heap_links)
    return alphas


@compile_kernel
def _merge_split_groups(
    nodes: RecordArray,
    cost_decreases: FloatArray,
    added_leaf_counts: FloatArray,
    alphas: FloatArray,
    heap_links: IntArray,
) -> None:
    """Group the splits that are pruned together, bottom-up.

    A split absorbs every group below it whose alpha is at least its own, because such a group is pruned only when the
    split is. The remaining groups of each subtree are kept in a max-heap.
    """
    heap_roots, left, right = heap_links[0], heap_links[1], heap_links[2]
    for node_id in range(len(nodes) - 1, -1, -1):
        heap, parent_id = heap_roots[node_id], nodes[node_id]["parent"]
        is_protected = alphas[node_id] == np.inf
        if is_protected and parent_id != NO_NODE:
            alphas[parent_id] = np.inf
        if nodes[node_id]["child_count"] == 0:
            alphas[node_id] = -np.inf
            continue
        if is_protected:
            continue
        while heap != NO_NODE and alphas[heap] >= cost_decreases[node_id] / added_leaf_counts[node_id]:
            cost_decreases[node_id] += cost_decreases[heap]
            added_leaf_counts[node_id] += added_leaf_counts[heap]
            heap = _merge_heaps(left[heap], right[heap], alphas, left, right)
        alphas[node_id], left[node_id] = cost_decreases[node_id] / added_leaf_counts[node_id], heap
        if parent_id != NO_NODE:
            heap_roots[parent_id] = _merge_heaps(heap_roots[parent_id], node_id, alphas, left, right)
    for node_id in range(1, len(nodes)):
        alphas[node_id] = min(alphas[node_id], alphas[nodes[node_id]["parent"]])


@compile_subroutine
def _merge_heaps(first: int, second: int, keys: FloatArray, left: IntArray, right: IntArray) -> int:
    """Merge two skew heaps, and return the new root."""
    root = tail = NO_NODE
    while first != NO_NODE or second != NO_NODE:
        if first == NO_NODE or (second != NO_NODE and keys[second] > keys[first]):
            first, second = second, first
        if tail == NO_NODE:
            root = first
        else:
            left[tail] = first
        if second == NO_NODE:
            break
        tail, first = first, right[first]
        right[tail] = left[tail]
    return root
