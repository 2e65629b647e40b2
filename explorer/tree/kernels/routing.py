"""Map a value to a branch. Training and prediction both use `find_branch`."""

import math

import numpy as np

from explorer.tree.array_types import FloatArray, NodeIdArray
from explorer.tree.kernels.buffers import MAX_REORDERED_CATEGORIES
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, compile_subroutine
from explorer.tree.kernels.records import FALSE_BRANCH, NO_BRANCH, TRUE_BRANCH, Record, RecordArray, SplitType

_BATCH_SIZE = 8


@compile_inline
def set_bounds(node: Record) -> None:
    """Convert the node's comparison to the closed interval on which it is true, so that routing has one case."""
    split_type, threshold = node["split_type"], node["threshold"]
    if split_type == SplitType.GREATER:
        node["lower_bound"] = np.nextafter(threshold, np.inf)
    elif split_type == SplitType.IS_MISSING:
        node["lower_bound"] = np.nan
    else:
        node["lower_bound"] = threshold
    node["upper_bound"] = threshold if split_type == SplitType.EQUAL else np.inf


@compile_inline
def find_branch(node: Record, split_categories: FloatArray, value: float) -> int:
    if math.isnan(value):
        return node["missing_branch"]
    if node["split_type"] != SplitType.SUBSET and node["split_type"] != SplitType.MULTIWAY:
        # Branchless: the outcome is unpredictable.
        return 1 - ((node["lower_bound"] <= value) & (value <= node["upper_bound"]))
    start = node["category_start"]
    categories = split_categories[start : start + node["category_count"]]
    index = _find_category(categories, value)
    if node["split_type"] == SplitType.MULTIWAY:
        if index == NO_BRANCH and len(categories) <= MAX_REORDERED_CATEGORIES:
            for branch in range(len(categories)):
                if categories[branch] == value:
                    return branch
        return index
    return FALSE_BRANCH if index == NO_BRANCH else TRUE_BRANCH


@compile_subroutine
def _find_category(categories: FloatArray, value: float) -> int:
    """Return the index of `value` by binary search, or `NO_BRANCH`."""
    low, length = 0, len(categories)
    while length > 1:
        half = length // 2
        low += half * (categories[low + half] <= value)
        length -= half
    return low if length and categories[low] == value else NO_BRANCH


@compile_kernel
def find_terminal_nodes(
    nodes: RecordArray, split_categories: FloatArray, values: FloatArray, first_row: int, node_ids: NodeIdArray
) -> None:
    """Route `len(node_ids)` rows, from `first_row`, to a leaf or to a node with no branch for their value.

    `values` has shape (features, rows).
    """
    # One row's steps depend on each other, so a batch descends together to let the processor overlap them.
    for start in range(0, len(node_ids), _BATCH_SIZE):
        batch = node_ids[start : start + _BATCH_SIZE]
        for index in range(len(batch)):
            batch[index] = 0
        has_advanced = True
        while has_advanced:
            has_advanced = False
            for index in range(len(batch)):
                node = nodes[np.uint32(batch[index])]
                if node["child_count"]:
                    value = values[np.uint32(node["feature_index"]), np.uint64(first_row + start + index)]
                    branch = find_branch(node, split_categories, value)
                    if branch != NO_BRANCH:
                        batch[index] = node["first_child"] + branch
                        has_advanced = True


@compile_kernel
def is_nontrivial_split(nodes: RecordArray, split_categories: FloatArray, values: FloatArray) -> bool:
    """Return whether the split of `nodes[0]` sends `values` to more than one branch."""
    node = nodes[0]
    set_bounds(node)
    for index in range(1, len(values)):
        if find_branch(node, split_categories, values[index]) != find_branch(node, split_categories, values[0]):
            return True
    return False
