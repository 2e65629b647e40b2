"""Estimates the memory that an object keeps alive."""

import gc
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np
import pandas as pd

# These belong to the program, and their references lead to the whole heap.
_STATIC_TYPES = (type, ModuleType, FunctionType, BuiltinFunctionType)
_MAX_SAMPLED_REFERENTS = 256


def iterate_object_sizes(root: object, is_excluded: Callable[[object], bool]) -> Iterator[tuple[object, int]]:
    """Yield each object reachable from `root` once, with its size in bytes, without entering excluded objects.

    A long container is sampled, and each sampled item's size is scaled to cover the items that were skipped.
    """
    visited_ids: set[int] = set()
    stack = [(root, 1)]
    while stack:
        item, weight = stack.pop()
        if id(item) in visited_ids or isinstance(item, _STATIC_TYPES) or is_excluded(item):
            continue
        visited_ids.add(id(item))
        byte_count, referents = _inspect_object(item)
        yield item, byte_count * weight
        # An odd stride samples both the keys and the values of a dict.
        stride = len(referents) // _MAX_SAMPLED_REFERENTS | 1
        stack.extend((referent, weight * stride) for referent in referents[::stride])


def _inspect_object(item: object) -> tuple[int, list[object]]:
    """Return the size of `item` itself, and the objects that it references."""
    if isinstance(item, np.ndarray):
        return (0, [item.base]) if isinstance(item.base, np.ndarray) else (item.nbytes, [])
    if isinstance(item, pd.DataFrame | pd.Series | pd.Index):
        return sys.getsizeof(item), []  # pandas includes the data
    return sys.getsizeof(item), gc.get_referents(item)
