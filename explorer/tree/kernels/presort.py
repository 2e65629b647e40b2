"""Sort each feature once, for all later searches.

A sort order lists the rows by ascending value, missing values last. Each element is `2 * row_index`, plus 1 if the
value differs from the previous one.
"""

import math

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, Int32Array, IntArray
from explorer.tree.kernels.buffers import MAX_LEVELS
from explorer.tree.kernels.compilation import HASH_MULTIPLIER, compile_kernel, int64
from explorer.tree.kernels.packing import ROW_BITS, get_row_index, pack_fields, to_unsigned

_HASH_BITS = 11
_HASH_MASK = (1 << _HASH_BITS) - 1
_MAX_INSERTION_MOVES_PER_ROW = 8


def find_levels(values: FloatArray, levels: FloatArray, level_indices: NDArray[np.uint8]) -> int:
    """Write the sorted distinct values and each row's index among them. Return their count, or 0 if they do not fit."""
    # Linear probing does not wrap around, so the table has one extra slot for each level.
    hash_table = np.zeros((1 << _HASH_BITS) + MAX_LEVELS, np.int16)
    return _hash_levels(values, values.view(np.int64), levels[:MAX_LEVELS], hash_table, level_indices)


def compute_sort_order(values: FloatArray, minimum: float, maximum: float, sort_order: Int32Array) -> None:
    # NumPy sorts integers three times as fast as it argsorts, so sort keys of a quantized value and a row index.
    keys = np.empty(len(values), np.int64)
    _compute_sort_keys(values, minimum, maximum, keys)
    keys.sort()
    if not _resolve_sort_keys(values, keys, sort_order):
        _resolve_sort_keys(values, np.argsort(values), sort_order)


@compile_kernel
def _hash_levels(
    values: FloatArray,
    value_bits: IntArray,
    levels: FloatArray,
    hash_table: NDArray[np.int16],
    level_indices: NDArray[np.uint8],
) -> int:
    level_count = 0
    for row_index in range(len(values)):
        value, bits = values[row_index], value_bits[row_index]
        is_missing = math.isnan(value)
        slot = 0 if is_missing else (bits ^ bits >> 32) * HASH_MULTIPLIER >> (64 - _HASH_BITS) & _HASH_MASK
        while True:
            level = hash_table[to_unsigned(slot)] - 1
            if level < 0:
                if level_count == len(levels):
                    return 0
                level, levels[level_count], hash_table[slot] = level_count, value, level_count + 1
                level_count += 1
                break
            if levels[to_unsigned(level)] == value or (is_missing and math.isnan(levels[level])):
                break
            slot += 1
        level_indices[row_index] = level
    # The levels are in order of first occurrence. The hash table is no longer needed, so it holds their ranks.
    ranks = hash_table
    for level in range(level_count):
        ranks[level] = 0
        for other in range(level_count):
            ranks[level] += levels[other] < levels[level] or (math.isnan(levels[level]) and other != level)
    for row_index in range(len(values)):
        level_indices[row_index] = ranks[level_indices[row_index]]
    for level in range(level_count):
        while ranks[level] != level:
            other = ranks[level]
            levels[level], levels[other] = levels[other], levels[level]
            ranks[level], ranks[other] = ranks[other], other
    return level_count


@compile_kernel
def _compute_sort_keys(values: FloatArray, minimum: float, maximum: float, keys: IntArray) -> None:
    max_key = 2.0 ** (62 - ROW_BITS)
    # Halving prevents overflow in the subtractions.
    scale = max_key / max(maximum / 2 - minimum / 2, 1e-280)
    for row_index in range(len(values)):
        value = values[row_index]
        quantized = max_key + 2 if math.isnan(value) else (value / 2 - minimum / 2) * scale
        keys[row_index] = int64(quantized) << ROW_BITS | row_index


@compile_kernel
def _resolve_sort_keys(values: FloatArray, keys: IntArray, sort_order: Int32Array) -> bool:
    """Convert sorted keys to a sort order, insertion-sorting equal keys. Return False if that takes too many moves."""
    remaining_moves, start = _MAX_INSERTION_MOVES_PER_ROW * len(keys), 0
    while start < len(keys):
        end = start + 1
        while end < len(keys) and keys[end] >> ROW_BITS == keys[start] >> ROW_BITS:
            key, insert_index = keys[end], end
            while insert_index > start and values[get_row_index(keys[insert_index - 1])] > values[get_row_index(key)]:
                keys[insert_index] = keys[insert_index - 1]
                insert_index -= 1
            keys[insert_index] = key
            remaining_moves -= end - insert_index
            if remaining_moves < 0:
                return False
            end += 1
        sort_order[start] = 2 * get_row_index(keys[start]) + 1
        for index in range(start + 1, end):
            previous_value, row_index = values[get_row_index(keys[index - 1])], get_row_index(keys[index])
            sort_order[index] = 2 * row_index + (not math.isnan(previous_value) and previous_value != values[row_index])
        start = end
    return True


@compile_kernel
def filter_sort_order(sort_order: Int32Array, class_indices: NDArray[np.int16], entries: IntArray) -> None:
    """Fill `entries` with the rows whose class index is not negative, in sort order."""
    rank, entry_count = -1, 0
    for element in sort_order:
        if entry_count == len(entries):
            return
        rank, row_index = rank + (element & 1), to_unsigned(int64(element) >> 1)
        entries[to_unsigned(entry_count)] = pack_fields(rank, int64(class_indices[row_index]), row_index)
        entry_count += class_indices[row_index] >= 0
