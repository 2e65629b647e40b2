"""A node's rows sorted by one feature, which is the splitter's input."""

from typing import NamedTuple

from explorer.tree.array_types import IntArray
from explorer.tree.kernels.buffers import FeatureMatrix, KernelParameters, RowPartition, SearchBuffers
from explorer.tree.kernels.compilation import compile_inline, compile_subroutine, int64
from explorer.tree.kernels.packing import (
    get_class_index,
    get_rank,
    get_row_index,
    pack_fields,
    to_unsigned,
)
from explorer.tree.kernels.records import ImpurityType, Record


class SortedEntries(NamedTuple):
    entries: IntArray  # by ascending value, missing values last
    is_aggregated: bool  # whether an entry represents all the rows with one level and class, or a single row


@compile_inline
def load_node_weights(rows: RowPartition, node: Record) -> None:
    """Make `rows.weights` valid for the node's rows, if a row's weight differs between nodes."""
    if len(rows.entry_weights):
        for index in range(node["row_start"], node["row_start"] + node["row_count"]):
            rows.weights[get_row_index(rows.entries[index])] = rows.entry_weights[index]


@compile_inline
def get_row_weight(rows: RowPartition, entry: int) -> int:
    return rows.weights[get_row_index(entry)] if len(rows.weights) else 1


@compile_inline
def gather_sorted_entries(
    features: FeatureMatrix,
    rows: RowPartition,
    node: Record,
    feature_index: int,
    parameters: KernelParameters,
    buffers: SearchBuffers,
) -> SortedEntries:
    start, row_count = int64(node["row_start"]), int64(node["row_count"])
    level_count = features.level_counts[feature_index]
    load_node_weights(rows, node)
    if level_count == 0:
        return SortedEntries(rows.sorted_entries[feature_index, start : start + row_count], False)
    entries, level_indices = rows.entries[start : start + row_count], features.level_indices[feature_index]
    gathered = buffers.gathered_entries
    if row_count * row_count < level_count * node["present_class_count"]:
        # Sorting this few rows is faster than visiting every histogram bin.
        for index in range(row_count):
            gathered[index] = entries[index] | pack_fields(level_indices[get_row_index(entries[index])], 0, 0)
        sort_in_place(gathered[:row_count])
        return SortedEntries(gathered[:row_count], False)

    histogram, stride = buffers.histogram, to_unsigned(parameters.class_count)
    if parameters.impurity_type == ImpurityType.SQUARED_ERROR:
        for level in range(level_count):
            buffers.residual_sums[level] = 0
        for entry in entries:
            row_index = get_row_index(entry)
            histogram[level_indices[row_index]] += get_row_weight(rows, entry)
            buffers.residual_sums[level_indices[row_index]] += rows.residuals[row_index]
    else:
        for entry in entries:
            histogram[get_class_index(entry) + stride * level_indices[get_row_index(entry)]] += get_row_weight(
                rows, entry
            )
    entry_count = 0
    for level in range(level_count):
        for class_entry in rows.class_entries[start : start + node["present_class_count"]]:
            bin_index = get_class_index(class_entry) + stride * to_unsigned(level)
            weight, histogram[bin_index] = histogram[bin_index], 0
            gathered[to_unsigned(entry_count)] = pack_fields(level, get_class_index(class_entry), entry_count)
            buffers.gathered_weights[to_unsigned(entry_count)] = weight
            entry_count += weight > 0
    return SortedEntries(gathered[:entry_count], True)


@compile_inline
def get_feature_value(features: FeatureMatrix, feature_index: int, sorted_entries: SortedEntries, index: int) -> float:
    entry = sorted_entries.entries[index]
    if sorted_entries.is_aggregated:
        return features.levels[feature_index, get_rank(entry)]
    return features.values[feature_index, get_row_index(entry)]


@compile_subroutine
def sort_in_place(keys: IntArray) -> None:
    """Shell sort. Numba's own sort allocates, which kernels cannot."""
    gap = max(len(keys) // 8, 1)
    while gap:
        for index in range(gap, len(keys)):
            key, insert_index = keys[index], index
            while insert_index >= gap and keys[insert_index - gap] > key:
                keys[insert_index] = keys[insert_index - gap]
                insert_index -= gap
            keys[insert_index] = key
        gap = 1 if gap == 2 else gap * 5 // 11
