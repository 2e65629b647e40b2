"""Factorize an Arrow string column.

`pandas.factorize` and Arrow's `dictionary_encode` give the same result, but either makes a depth-8 fit of the adult
table (48,842 rows, 9 string columns) about 16% slower, and a depth-3 fit about 20% slower.
"""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from explorer.tree.array_types import IntArray
from explorer.tree.kernels.compilation import HASH_MULTIPLIER, compile_inline, compile_kernel, int64

_HASH_BITS = 14
MAX_HASHED_STRINGS = 1 << (_HASH_BITS - 1)


def factorize_strings(column: pd.Series) -> tuple[IntArray, list[str]] | None:
    """Return codes (-1 for missing) and distinct values, or None for another dtype or above `MAX_HASHED_STRINGS`."""
    if not (isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "pyarrow" and len(column)):
        return None
    chunks = column.array.__arrow_array__()
    strings = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    if not pa.types.is_large_string(strings.type):
        return None
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1, 8 * strings.offset)
    # The padding lets a 64-bit word be read at every byte offset.
    data = b"".join((data_buffer[offsets[0] : offsets[-1]], bytes(16)))
    words: Any = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))
    codes = np.zeros(len(strings), np.int64)
    if strings.null_count:
        codes -= strings.is_null().to_numpy(zero_copy_only=False)
    uniques = np.empty((min(len(codes), MAX_HASHED_STRINGS), 4), np.int64)
    # Linear probing does not wrap around, so the table has one extra slot for each string.
    hash_table = np.zeros((1 << _HASH_BITS) + MAX_HASHED_STRINGS, np.int16)
    unique_count = _assign_codes(offsets - offsets[0], words, hash_table, uniques, codes)
    if unique_count < 0:
        return None
    return codes, [data[start : start + length].decode() for start, length in uniques[:unique_count, :2].tolist()]


@compile_inline
def _read_word(words: NDArray[np.uint64], start: int, length: int) -> int:
    """Return `min(length, 8)` bytes from `start` as an integer."""
    return int64(words[np.uint64(start)]) & (-1 if length >= 8 else (1 << 8 * length) - 1)


@compile_kernel
def _assign_codes(
    offsets: IntArray, words: NDArray[np.uint64], hash_table: NDArray[np.int16], uniques: IntArray, codes: IntArray
) -> int:
    """Write every code that is not -1. Return the number of distinct strings, or -1 if `uniques` is too short.

    A row of `uniques` holds a string's start, length, first word and last word, which identify it up to 16 bytes.
    """
    unique_count = 0
    for row_index in range(len(codes)):
        if codes[row_index] < 0:
            continue
        start, length = offsets[row_index], offsets[row_index + 1] - offsets[row_index]
        first_word = _read_word(words, start, length)
        last_word = _read_word(words, start + max(length - 8, 0), length)
        hash_value = (first_word * HASH_MULTIPLIER + last_word + length) * HASH_MULTIPLIER
        for offset in range(8, length - 8, 8):
            hash_value = (hash_value + _read_word(words, start + offset, 8)) * HASH_MULTIPLIER
        slot = np.uint64(hash_value) >> np.uint64(64 - _HASH_BITS)
        while hash_table[slot]:
            other = uniques[np.uint16(hash_table[slot] - 1)]
            is_equal = (other[1] == length) & (other[2] == first_word) & (other[3] == last_word)
            for offset in range(8, length - 8 if is_equal else 0, 8):
                is_equal &= words[start + offset] == words[other[0] + offset]
            if is_equal:
                break
            slot += np.uint64(1)
        if not hash_table[slot]:
            if unique_count == len(uniques):
                return -1
            unique = uniques[unique_count]
            unique[0], unique[1], unique[2], unique[3] = start, length, first_word, last_word
            unique_count += 1
            hash_table[slot] = unique_count
        codes[row_index] = hash_table[slot] - 1
    return unique_count
