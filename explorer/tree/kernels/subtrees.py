"""Sums over subtrees. A parent's id must be lower than its children's."""

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.buffers import RowPartition
from explorer.tree.kernels.compilation import compile_kernel
from explorer.tree.kernels.packing import get_class_index
from explorer.tree.kernels.records import RecordArray


def compute_subtree_ranges(nodes: RecordArray, item_counts: IntArray) -> tuple[IntArray, IntArray]:
    """Lay out `item_counts[i]` items for each node i in postorder, and return each subtree's start and length."""
    starts, lengths = np.zeros(len(nodes), np.int64), item_counts.astype(np.int64)
    _accumulate_ranges(nodes, starts, lengths)
    return starts, lengths


@compile_kernel
def _accumulate_ranges(nodes: RecordArray, starts: IntArray, lengths: IntArray) -> None:
    for node_id in range(len(nodes) - 1, 0, -1):
        lengths[nodes[node_id]["parent"]] += lengths[node_id]
    for node_id in range(len(nodes)):
        node, start = nodes[node_id], starts[node_id]
        for child_id in range(node["first_child"], node["first_child"] + node["child_count"]):
            starts[child_id] = start
            start += lengths[child_id]


@compile_kernel
def copy_leaf_totals(
    nodes: RecordArray, rows: RowPartition, class_indices: NDArray[np.int16], weights: FloatArray
) -> None:
    """Copy each leaf's class totals from `rows` to its slice of the `ClassTotals` arrays."""
    for node_id in range(len(nodes)):
        node = nodes[node_id]
        if node["child_count"] == 0:
            for offset in range(node["totals_length"]):
                index = node["row_start"] + offset
                class_indices[node["totals_start"] + offset] = get_class_index(rows.class_entries[index])
                weights[node["totals_start"] + offset] = rows.class_totals[index]
