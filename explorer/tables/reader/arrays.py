"""Helpers for Arrow string arrays. Every mask is a NumPy boolean array, with False for null."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

type ArrowArray = pa.Array | pa.ChunkedArray


def take_sorted(column: pa.ChunkedArray, indices: np.ndarray) -> pa.ChunkedArray:
    """Return the cells at ascending `indices`, without a copy if they are contiguous."""
    if not len(indices):
        return column.slice(0, 0)
    span = column.slice(indices[0], indices[-1] - indices[0] + 1)
    return span if len(span) == len(indices) else span.take(indices - indices[0])


def to_mask(flags: ArrowArray) -> np.ndarray:
    return np.asarray(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def is_full_match(cells: ArrowArray, pattern: str) -> np.ndarray:
    return to_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_in(cells: ArrowArray, tokens: Sequence[str]) -> np.ndarray:
    return to_mask(pc.is_in(cells, _to_array(tuple(tokens))))


@lru_cache(maxsize=64)
def _to_array(tokens: tuple[str, ...]) -> pa.Array:
    return pa.array(tokens, pa.string())


def is_empty(cells: pa.ChunkedArray) -> np.ndarray:
    """Return the mask of empty or whitespace-only cells."""
    buffers = CellBuffers(cells)
    mask = buffers.find_empty_cells()
    return mask | to_mask(pc.utf8_is_space(cells)) if buffers.may_have_whitespace() else mask


def set_null(cells: pa.ChunkedArray, mask: np.ndarray) -> pa.ChunkedArray:
    """Return string `cells` with null exactly where `mask` is true, without copying any text."""
    chunks, start = [], 0
    for chunk in cells.chunks:
        is_valid = np.zeros(chunk.offset + len(chunk), bool)
        is_valid[chunk.offset :] = ~mask[start : start + len(chunk)]
        buffers = [pa.py_buffer(np.packbits(is_valid, bitorder="little")), *chunk.buffers()[1:]]
        chunks.append(pa.Array.from_buffers(cells.type, len(chunk), buffers, offset=chunk.offset))
        start += len(chunk)
    return pa.chunked_array(chunks, cells.type)


class CellBuffers:
    """Searches in the buffers of a string column, which are much faster than a search per cell."""

    def __init__(self, cells: pa.ChunkedArray) -> None:
        self._chunks = []
        for chunk in cells.chunks:
            if len(chunk):
                # A slice shares its buffers with cells outside it, such as the header.
                _, offset_buffer, data = chunk.buffers()
                offsets = np.frombuffer(offset_buffer, np.int32, len(chunk) + 1, 4 * chunk.offset)
                start, end = int(offsets[0]), int(offsets[-1])
                self._chunks.append((offsets, data[start:end].to_pybytes() if end > start else b""))

    def has_any_byte(self, characters: bytes) -> bool:
        return any(character in data for _, data in self._chunks for character in characters)

    def may_have_whitespace(self) -> bool:
        return any(np.frombuffer(data, np.int8).min(initial=127) <= ord(" ") for _, data in self._chunks)

    def find_empty_cells(self) -> np.ndarray:
        return np.concatenate([offsets[1:] == offsets[:-1] for offsets, _ in self._chunks] or [np.zeros(0, bool)])

    def has_leading_zero(self) -> bool:
        """Return whether a cell starts with 0 and continues with anything but a decimal mark."""
        for offsets, data in self._chunks:
            if b"0" in data:
                codes = np.frombuffer(data, np.uint8)
                indices = np.flatnonzero(codes.take(offsets[:-1] - offsets[0], mode="clip") == ord("0"))
                starts = offsets[indices]
                if (codes[starts[offsets[indices + 1] - starts > 1] + (1 - offsets[0])] > ord(".")).any():
                    return True
        return False
