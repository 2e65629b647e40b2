"""Bottom-up passes that collapse subtrees. A parent's id must be lower than its children's.

A split's *change* is the cost of its children as leaves, plus its own cost, minus the cost of its node as a leaf. A
subtree costs as much as its root as a leaf, plus the changes of all its splits.
"""

from explorer.tree.array_types import BoolArray, FloatArray, IntArray
from explorer.tree.kernels.compilation import compile_kernel
from explorer.tree.kernels.records import NO_NODE, RecordArray


@compile_kernel
def select_cheaper_subtrees(
    nodes: RecordArray, changes: FloatArray, tolerances: FloatArray, is_kept: BoolArray
) -> None:
    """Keep each split whose best subtree is cheaper than a leaf, and each split that is already in `is_kept`.

    On return, `changes` holds the total change of each node's best subtree.
    """
    for node_id in range(len(nodes) - 1, -1, -1):
        is_kept[node_id] |= changes[node_id] < -tolerances[node_id]
        if is_kept[node_id] and node_id > 0:
            changes[nodes[node_id]["parent"]] += changes[node_id]


@compile_kernel
def sum_subtrees(nodes: RecordArray, values: FloatArray) -> None:
    """Replace each node's value with the sum over its subtree."""
    for node_id in range(len(nodes) - 1, 0, -1):
        values[nodes[node_id]["parent"]] += values[node_id]


@compile_kernel
def clear_descendants(nodes: RecordArray, split_mask: BoolArray) -> None:
    """Clear `split_mask` below every node where it is false."""
    for node_id in range(1, len(nodes)):
        split_mask[node_id] &= split_mask[nodes[node_id]["parent"]]


@compile_kernel
def replay_collapses(
    nodes: RecordArray, node_ids: IntArray, is_collapsed: BoolArray, subtree_sums: FloatArray, step_sums: FloatArray
) -> None:
    """Write the subtree sum of `node_ids[step]` at each step, removing each collapsed subtree from its ancestors."""
    for step in range(len(node_ids)):
        node_id = node_ids[step]
        step_sums[step] = subtree_sums[node_id]
        while is_collapsed[step] and node_id != NO_NODE:
            subtree_sums[node_id] -= step_sums[step]
            node_id = nodes[node_id]["parent"]
