"""Partition a node's rows among its children."""

import math

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.buffers import RowPartition, SearchBuffers
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, int64
from explorer.tree.kernels.packing import get_row_index, to_unsigned
from explorer.tree.kernels.records import FALSE_BRANCH, TRUE_BRANCH, RecordArray, SplitType
from explorer.tree.kernels.routing import find_branch, set_bounds


@compile_kernel
def partition_rows(
    feature_values: FloatArray, rows: RowPartition, nodes: RecordArray, parent_ids: IntArray, buffers: SearchBuffers
) -> None:
    """Route the rows of each parent, and assign each child its slice of them."""
    for parent_id in parent_ids:
        node = nodes[parent_id]
        set_bounds(node)
        node["category_start"] = node["row_start"]
        children = nodes[node["first_child"] : node["first_child"] + node["child_count"]]
        entries = rows.entries[node["row_start"] : node["row_start"] + node["row_count"]]
        values = feature_values[node["feature_index"]]
        has_missing, false_count = False, 0
        for entry in entries:
            row_index = get_row_index(entry)
            branch = find_branch(node, rows.split_categories, values[row_index])
            rows.is_after_first_branch[row_index] = branch > 0
            has_missing |= math.isnan(values[row_index])
            if len(children) == 2:
                false_count += branch
            else:
                rows.branch_indices[row_index] = branch
                children[branch]["row_count"] += 1
        true_count = len(entries) - false_count
        if len(children) == 2:
            children[TRUE_BRANCH]["row_count"], children[FALSE_BRANCH]["row_count"] = true_count, false_count
        node["has_training_missing"] = has_missing
        is_threshold = node["split_type"] == SplitType.GREATER_EQUAL or node["split_type"] == SplitType.GREATER
        if is_threshold and not has_missing:
            false_weight = _sum_false_weights(entries, rows) if len(rows.weights) else false_count
            node["missing_branch"] = TRUE_BRANCH if node["weight_sum"] > 2 * false_weight else FALSE_BRANCH
        start = node["row_start"]
        for branch in range(len(children)):
            child = children[branch]
            child["row_start"], child["parent"], child["depth"] = start, parent_id, node["depth"] + 1
            start += child["row_count"]
        _partition_entries(entries, children, rows, buffers)


@compile_inline
def _sum_false_weights(entries: IntArray, rows: RowPartition) -> int:
    weight_sum = 0
    for entry in entries:
        weight_sum += rows.weights[get_row_index(entry)] * rows.is_after_first_branch[get_row_index(entry)]
    return weight_sum


@compile_kernel
def partition_sorted_features(
    rows: RowPartition, nodes: RecordArray, parent_ids: IntArray, feature_indices: IntArray, buffers: SearchBuffers
) -> None:
    """Apply the result of `partition_rows` to presorted features. `parent_ids` is sorted and may have duplicates."""
    for feature_index in feature_indices:
        for index in range(len(parent_ids)):
            if index and parent_ids[index] == parent_ids[index - 1]:
                continue
            node = nodes[parent_ids[index]]
            children = nodes[node["first_child"] : node["first_child"] + node["child_count"]]
            entries = rows.sorted_entries[feature_index, node["row_start"] : node["row_start"] + node["row_count"]]
            _partition_entries(entries, children, rows, buffers)


@compile_inline
def _partition_entries(entries: IntArray, children: RecordArray, rows: RowPartition, buffers: SearchBuffers) -> None:
    """Group `entries` by branch. The partition is stable, so a presorted feature stays sorted within each child."""
    displaced, offsets = buffers.displaced_entries, buffers.branch_offsets
    kept_count = displaced_count = 0
    for entry in entries:
        # Writing to both arrays and advancing one index avoids an unpredictable jump.
        entries[to_unsigned(kept_count)] = displaced[to_unsigned(displaced_count)] = entry
        is_displaced = int64(rows.is_after_first_branch[get_row_index(entry)])
        kept_count += 1 - is_displaced
        displaced_count += is_displaced
    if len(children) == 2:
        second_branch_entries = entries[kept_count:]
        for index in range(displaced_count):
            second_branch_entries[index] = displaced[index]
        return
    for branch in range(len(children)):
        offsets[branch] = children[branch]["row_start"] - children[0]["row_start"]
    for entry in displaced[:displaced_count]:
        branch = rows.branch_indices[get_row_index(entry)]
        entries[offsets[branch]] = entry
        offsets[branch] += 1
