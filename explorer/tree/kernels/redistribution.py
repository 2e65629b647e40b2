"""Send weighted rows through some splits of a C4.5 tree, to find what a raised branch would hold."""

import math
from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, int64
from explorer.tree.kernels.records import NO_BRANCH, Record, RecordArray, SplitType
from explorer.tree.kernels.routing import find_branch

# A key identifies a branch: the category code at a multiway split, which may have no branch for it yet, or else the
# branch index. A group is the rows that take one branch.
ROUTE_DTYPE = np.dtype(
    [
        # Input: a split of the tree, and the branch of an earlier route that leads to it.
        ("node_id", "i8"),
        ("parent_index", "i8"),
        ("key", "i8"),
        # Output.
        ("group_index", "i8"),  # the group that enters the split
        ("row_start", "i8"),
        ("row_end", "i8"),
        ("group_start", "i8"),
        ("group_end", "i8"),
        ("missing_count", "i8"),
    ]
)
GROUP_DTYPE = np.dtype([("key", "i8"), ("row_count", "i8"), ("fraction", "f8"), ("weight", "f8"), ("errors", "f8")])

ROW_OVERFLOW, GROUP_OVERFLOW = -1, -2


class RedistributionBuffers(NamedTuple):
    # A stack with the rows of each split on the current path.
    row_indices: IntArray
    row_weights: FloatArray
    row_keys: IntArray
    groups: RecordArray  # the first is all the rows
    group_totals: FloatArray  # (groups, classes)
    group_indices: IntArray  # by key; all zero between calls that succeed
    missing_totals: FloatArray  # by class


@compile_kernel
def redistribute_rows(
    nodes: RecordArray,
    split_categories: FloatArray,
    feature_values: FloatArray,
    class_indices: IntArray,
    routes: RecordArray,
    row_count: int,
    weight_unit: float,
    buffers: RedistributionBuffers,
) -> int:
    """Divide the first `row_count` rows of `buffers` by `routes`, which are in preorder.

    Returns the group count, `ROW_OVERFLOW` or `GROUP_OVERFLOW`. Weights must be multiples of `weight_unit`.
    """
    routes[0]["group_index"], routes[0]["row_start"], routes[0]["row_end"] = 0, 0, row_count
    _reset_group(buffers, 0, NO_BRANCH)
    for index in range(row_count):
        buffers.group_totals[0, class_indices[buffers.row_indices[index]]] += buffers.row_weights[index]
    buffers.groups[0]["row_count"] = row_count
    _summarize_group(buffers, 0)
    group_count = 1
    for route_index in range(len(routes)):
        route = routes[route_index]
        if route_index:
            parent = routes[route["parent_index"]]
            if 2 * parent["row_end"] - parent["row_start"] > len(buffers.row_indices):
                return ROW_OVERFLOW
            _select_rows(route, parent, weight_unit, buffers)
        node = nodes[route["node_id"]]
        route["group_start"] = group_count
        if not _group_rows(
            route, node, split_categories, feature_values[node["feature_index"]], class_indices, buffers
        ):
            return GROUP_OVERFLOW
        group_count = route["group_end"]
    return group_count


@compile_inline
def _reset_group(buffers: RedistributionBuffers, group_index: int, key: int) -> None:
    buffers.groups[group_index]["key"], buffers.groups[group_index]["row_count"] = key, 0
    for class_index in range(len(buffers.missing_totals)):
        buffers.group_totals[group_index, class_index] = 0


@compile_inline
def _summarize_group(buffers: RedistributionBuffers, group_index: int) -> None:
    weight, max_total = 0.0, 0.0
    for total in buffers.group_totals[group_index]:
        weight, max_total = weight + total, max(max_total, total)
    buffers.groups[group_index]["weight"], buffers.groups[group_index]["errors"] = weight, weight - max_total


@compile_inline
def _select_rows(route: Record, parent: Record, weight_unit: float, buffers: RedistributionBuffers) -> None:
    """Push the parent's rows that have the route's key, and a fraction of those that have none."""
    group_index, key, end = parent["group_start"], route["key"], parent["row_end"]
    while buffers.groups[group_index]["key"] != key:
        group_index += 1
    fraction = buffers.groups[group_index]["fraction"]
    for index in range(parent["row_start"], parent["row_end"]):
        weight, is_missing = buffers.row_weights[index], buffers.row_keys[index] == NO_BRANCH
        if is_missing:
            weight = np.ceil(weight * fraction / weight_unit) * weight_unit
        buffers.row_indices[end], buffers.row_weights[end] = buffers.row_indices[index], weight
        end += is_missing | (buffers.row_keys[index] == key)
    route["group_index"], route["row_start"], route["row_end"] = group_index, parent["row_end"], end


@compile_inline
def _group_rows(
    route: Record,
    node: Record,
    split_categories: FloatArray,
    values: FloatArray,
    class_indices: IntArray,
    buffers: RedistributionBuffers,
) -> bool:
    """Append a group for each key among the route's rows. Return False if there is no room."""
    group_end, missing_count, known_weight = route["group_start"], 0, 0.0
    for class_index in range(len(buffers.missing_totals)):
        buffers.missing_totals[class_index] = 0
    for index in range(route["row_start"], route["row_end"]):
        row_index, weight = buffers.row_indices[index], buffers.row_weights[index]
        value = values[row_index]
        if math.isnan(value):
            buffers.row_keys[index] = NO_BRANCH
            buffers.missing_totals[class_indices[row_index]] += weight
            missing_count += 1
            continue
        key = int64(value if node["split_type"] == SplitType.MULTIWAY else find_branch(node, split_categories, value))
        if buffers.group_indices[key] == 0:
            if group_end == len(buffers.groups):
                return False
            _reset_group(buffers, group_end, key)
            buffers.group_indices[key] = group_end
            group_end += 1
        buffers.row_keys[index] = key
        buffers.group_totals[buffers.group_indices[key], class_indices[row_index]] += weight
        buffers.groups[buffers.group_indices[key]]["row_count"] += 1
        known_weight += weight
    for group_index in range(route["group_start"], group_end):
        group = buffers.groups[group_index]
        _summarize_group(buffers, group_index)
        buffers.group_indices[group["key"]], group["fraction"] = 0, group["weight"] / known_weight
        group["row_count"] += missing_count
        for class_index in range(len(buffers.missing_totals)):
            buffers.group_totals[group_index, class_index] += group["fraction"] * buffers.missing_totals[class_index]
        _summarize_group(buffers, group_index)
    route["group_end"], route["missing_count"] = group_end, missing_count
    return True
