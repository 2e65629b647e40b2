"""The process-wide cache of computed results, keyed by a function and its arguments."""

import functools
import itertools
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, cast
from weakref import WeakValueDictionary

from cachetools import TTLCache
from cachetools.keys import hashkey

from explorer.project.memory_usage import iterate_object_sizes
from explorer.project.progress import ProgressReporter, ignore_progress

MAX_CACHE_BYTES = 2 * 2**30
IDLE_TIMEOUT_SECONDS = 30 * 60

# The minimum charge for an entry, which bounds their number, and the size from which a shared object is charged once.
_BLOCK_BYTES = 64 * 2**10


@dataclass(eq=False)
class _Entry:
    key: Hashable
    value: Any
    byte_count: int  # without the dependencies
    owned_objects: list[object]  # referenced here so that their ids stay valid
    dependencies: list[_Entry]  # transitive, newest first
    sequence_number: int = field(default_factory=itertools.count().__next__)

    @property
    def total_byte_count(self) -> int:
        return self.byte_count + sum(dependency.byte_count for dependency in self.dependencies)


class ResultCache:
    """A thread-safe LRU cache, bounded by bytes, whose entries expire after `idle_timeout` seconds without a hit.

    Results reference each other, as a tree does its dataset. Shared memory is charged to the first entry that holds
    it, and later entries depend on that one. A hit refreshes an entry and then its dependencies, so an entry is always
    evicted before them, and never keeps evicted memory alive.

    The bound is `max_bytes`, or twice the largest entry with its dependencies if that is more. A very large table is
    therefore not recomputed on each access.
    """

    def __init__(
        self,
        max_bytes: int = MAX_CACHE_BYTES,
        idle_timeout: float = IDLE_TIMEOUT_SECONDS,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.max_bytes = max_bytes
        self._entries: TTLCache[Hashable, _Entry] = TTLCache(
            math.inf, idle_timeout, clock, getsizeof=lambda entry: entry.byte_count
        )
        self._owners_by_object_id: WeakValueDictionary[int, _Entry] = WeakValueDictionary()
        self._key_locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()  # guards the three mappings, and is never held during a computation

    @property
    def byte_count(self) -> int:
        with self._lock:
            return int(self._entries.currsize)

    def get_or_compute[T](
        self, key: Hashable, compute: Callable[[], T], progress: ProgressReporter = ignore_progress
    ) -> T:
        """Concurrent callers share one computation. If it raises, nothing is stored and the next caller computes."""
        if entry := self._find_entry(key):
            return entry.value
        with self._lock:
            key_lock = self._key_locks.setdefault(key, threading.Lock())
        if key_lock.locked():
            with progress("Working"), key_lock:
                pass
        with key_lock:
            return (self._find_entry(key) or self._add_entry(key, compute())).value

    def expire(self) -> None:
        with self._lock:
            self._entries.expire()

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def _find_entry(self, key: Hashable) -> _Entry | None:
        with self._lock:
            if entry := self._entries.get(key):
                has_grown = (declared_bytes := _get_declared_bytes(entry.value)) > entry.byte_count
                if has_grown:
                    entry.byte_count = declared_bytes
                self._refresh_entry(entry)
                if has_grown:
                    self._evict_entries(entry)
            return entry

    def _refresh_entry(self, entry: _Entry) -> None:
        for refreshed in (entry, *entry.dependencies):
            self._entries[refreshed.key] = refreshed

    def _add_entry(self, key: Hashable, value: object) -> _Entry:
        entry = self._create_entry(key, value)
        with self._lock:
            self._owners_by_object_id.update({id(item): entry for item in entry.owned_objects})
            self._refresh_entry(entry)
            self._evict_entries(entry)
        return entry

    def _evict_entries(self, newest_entry: _Entry) -> None:
        if self._entries.currsize > self.max_bytes:
            largest = max(owner.total_byte_count for owner in (newest_entry, *self._owners_by_object_id.values()))
            while self._entries.currsize > max(self.max_bytes, 2 * largest):
                self._entries.popitem()

    def _create_entry(self, key: Hashable, value: Any) -> _Entry:
        dependencies: set[_Entry] = set()

        def record_dependency(item: object) -> bool:
            if owner := self._owners_by_object_id.get(id(item)):
                dependencies.update((owner, *owner.dependencies))
            return owner is not None

        byte_count, owned_objects = 0, []
        for item, item_bytes in iterate_object_sizes((key, value), is_excluded=record_dependency):
            byte_count += item_bytes
            # Unrelated results can share a built-in value such as None.
            if item_bytes >= _BLOCK_BYTES or (item is value and type(item).__module__ != "builtins"):
                owned_objects.append(item)
        byte_count = max(byte_count, _get_declared_bytes(value), _BLOCK_BYTES)
        newest_first = sorted(dependencies, key=lambda dependency: -dependency.sequence_number)
        return _Entry(key, value, byte_count, owned_objects, newest_first)


def _get_declared_bytes(value: Any) -> int:
    """A result that fills itself lazily declares its current size. A DataFrame's `nbytes` would be a column."""
    return value.nbytes if hasattr(type(value), "nbytes") else 0


RESULT_CACHE = ResultCache()


def cached[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Cache a pure function in `RESULT_CACHE`. Its arguments are the key, except for the keyword `progress`.

    All sessions share the result, so callers must not mutate it.
    """

    @functools.wraps(function)
    def call_cached(*args: P.args, **kwargs: P.kwargs) -> T:
        key = hashkey(function, *args, **{name: value for name, value in kwargs.items() if name != "progress"})
        progress = cast(ProgressReporter, kwargs.get("progress", ignore_progress))
        return RESULT_CACHE.get_or_compute(key, lambda: function(*args, **kwargs), progress)

    return call_cached
