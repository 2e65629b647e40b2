"""C4.5's treatment of a missing value: the row takes every branch, in the branches' shares of the known rows."""

import math

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, Int32Array, IntArray, NodeIdArray
from explorer.tree.kernels.buffers import RowPartition, SearchBuffers
from explorer.tree.kernels.compilation import compile_kernel, int64
from explorer.tree.kernels.packing import get_row_index
from explorer.tree.kernels.records import NO_BRANCH, RecordArray
from explorer.tree.kernels.routing import find_branch, set_bounds


@compile_kernel
def count_fractional_rows(
    feature_values: FloatArray,
    rows: RowPartition,
    nodes: RecordArray,
    parent_ids: IntArray,
    entry_branches: Int32Array,
) -> None:
    """Write the branch of each parent's entries, and set each child's `row_count` and its known `weight_sum`."""
    for parent_id in parent_ids:
        node = nodes[parent_id]
        set_bounds(node)
        node["category_start"], node["missing_branch"] = node["row_start"], NO_BRANCH
        children = nodes[node["first_child"] : node["first_child"] + node["child_count"]]
        values, missing_count = feature_values[node["feature_index"]], 0
        for index in range(node["row_start"], node["row_start"] + node["row_count"]):
            branch = find_branch(node, rows.split_categories, values[get_row_index(rows.entries[index])])
            entry_branches[index] = branch
            if branch == NO_BRANCH:
                missing_count += 1
            else:
                children[branch]["row_count"] += 1
                children[branch]["weight_sum"] += rows.entry_weights[index]
        for branch in range(len(children)):
            child = children[branch]
            child["row_count"] += missing_count
            child["parent"], child["depth"] = parent_id, node["depth"] + 1


@compile_kernel
def copy_fractional_rows(
    source: RowPartition,
    target: RowPartition,
    nodes: RecordArray,
    parent_ids: IntArray,
    entry_branches: Int32Array,
    presorted_indices: IntArray,
    buffers: SearchBuffers,
) -> None:
    """Copy the parents' rows to their children's slices of `target`, after `count_fractional_rows`."""
    offsets = buffers.branch_offsets
    for parent_id in parent_ids:
        node = nodes[parent_id]
        children = nodes[node["first_child"] : node["first_child"] + node["child_count"]]
        start, end, known_weight = node["row_start"], node["row_start"] + node["row_count"], 0
        for branch in range(len(children)):
            offsets[branch] = children[branch]["row_start"]
            known_weight += children[branch]["weight_sum"]
        for index in range(start, end):
            entry, weight, branch = source.entries[index], source.entry_weights[index], entry_branches[index]
            source.branch_indices[get_row_index(entry)] = branch
            is_missing = branch == NO_BRANCH
            for child in range(0 if is_missing else branch, len(children) if is_missing else branch + 1):
                target.entries[offsets[child]], target.entry_weights[offsets[child]] = entry, weight
                if is_missing:
                    fraction = children[child]["weight_sum"] / known_weight
                    target.entry_weights[offsets[child]] = max(int64(weight * fraction + 0.5), 1)
                offsets[child] += 1
        for feature_index in presorted_indices:
            for branch in range(len(children)):
                offsets[branch] = children[branch]["row_start"]
            for entry in source.sorted_entries[feature_index, start:end]:
                branch = source.branch_indices[get_row_index(entry)]
                is_missing = branch == NO_BRANCH
                for child in range(0 if is_missing else branch, len(children) if is_missing else branch + 1):
                    target.sorted_entries[feature_index, offsets[child]] = entry
                    offsets[child] += 1


@compile_kernel
def find_branches(
    nodes: RecordArray, node_id: int, split_categories: FloatArray, values: FloatArray, branches: IntArray
) -> None:
    """Write the branch that each of `values` takes at one node."""
    for index in range(len(values)):
        branches[index] = find_branch(nodes[node_id], split_categories, values[index])


@compile_kernel
def find_row_fractions(
    nodes: RecordArray,
    split_categories: FloatArray,
    values: FloatArray,
    row_index: int,
    node_ids: NodeIdArray,
    fractions: FloatArray,
) -> int:
    """Write the terminal nodes of one row with the fraction that reaches each, and return their count.

    `values` has shape (features, rows). The outputs need one element for each node.
    """
    node_ids[0], fractions[0] = 0, 1.0
    index, count = 0, 1
    while index < count:
        node = nodes[node_ids[index]]
        if node["child_count"] == 0:
            index += 1
            continue
        value = values[node["feature_index"], row_index]
        branch = find_branch(node, split_categories, value)
        if branch != NO_BRANCH:
            node_ids[index] = node["first_child"] + branch
        elif math.isnan(value):
            fraction = fractions[index] / node["weighted_row_count"]
            # The first child replaces its parent, and the others are appended.
            for branch in range(node["child_count"]):
                child_id, position = node["first_child"] + branch, count + branch - 1 if branch else index
                node_ids[position], fractions[position] = child_id, fraction * nodes[child_id]["weighted_row_count"]
            count += node["child_count"] - 1
        else:
            index += 1
    return count


@compile_kernel
def blend_probabilities(
    nodes: RecordArray,
    split_categories: FloatArray,
    total_classes: NDArray[np.int16],
    total_weights: FloatArray,
    values: FloatArray,
    row_indices: IntArray,
    node_ids: NodeIdArray,
    fractions: FloatArray,
    probabilities: FloatArray,
) -> None:
    """Add the class distributions of each row's terminal nodes, times its fractions, to its row of `probabilities`."""
    for row_index in row_indices:
        for index in range(find_row_fractions(nodes, split_categories, values, row_index, node_ids, fractions)):
            node = nodes[node_ids[index]]
            scale = fractions[index] / node["weighted_row_count"]
            for pair in range(node["totals_start"], node["totals_start"] + node["totals_length"]):
                probabilities[row_index, total_classes[pair]] += scale * total_weights[pair]
