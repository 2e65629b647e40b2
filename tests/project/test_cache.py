import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from explorer.project.cache import ResultCache, cached
from explorer.project.progress import ignore_progress

MEGABYTE = 2**20
TIMEOUT_SECONDS = 20


class JobCancelled(BaseException):
    """Streamlit also stops a run with a BaseException."""


def allocate_array(megabytes=1):
    return np.zeros(megabytes * MEGABYTE, np.uint8)


def find_misses(cache, keys, megabytes=1):
    """Access each key in turn, and return those that had to be computed."""
    misses = []
    for key in keys:
        cache.get_or_compute(key, lambda key=key: (misses.append(key), allocate_array(megabytes)))
    return "".join(misses)


def test_key_is_function_and_arguments_without_progress():
    @cached
    def create_list(value, *, count=1, progress=ignore_progress):
        return [value] * count

    assert create_list("a") is create_list("a", progress=Mock())
    assert (create_list("b"), create_list("a", count=2)) == (["b"], ["a", "a"])
    assert cached(str.upper)("a") == "A"


def test_cache_evicts_least_recently_used_entry_above_limit():
    cache = ResultCache(max_bytes=int(2.5 * MEGABYTE))
    assert find_misses(cache, "abacab") == "abcb"
    assert 2 * MEGABYTE < cache.byte_count <= cache.max_bytes


def test_entry_expires_when_idle_and_a_hit_resets_the_timeout():
    clock = Mock(return_value=0)
    cache = ResultCache(idle_timeout=10, clock=clock)
    for seconds, expected_misses in ((0, "a"), (9, ""), (18, ""), (28, "a")):
        clock.return_value = seconds
        assert find_misses(cache, "a") == expected_misses
    clock.return_value = 38
    cache.expire()
    assert cache.byte_count == 0


def test_result_above_limit_is_computed_once_and_eventually_evicted():
    cache = ResultCache(max_bytes=3 * MEGABYTE)
    assert find_misses(cache, "L", megabytes=8) + find_misses(cache, "aLbLaL") == "Lab"
    find_misses(cache, "cdefghijklmnop")
    assert cache.byte_count <= cache.max_bytes


def test_shared_memory_is_charged_once_and_outlives_its_dependents():
    cache = ResultCache(max_bytes=5 * MEGABYTE)
    array_reference = weakref.ref(cache.get_or_compute("dataset", lambda: allocate_array(2)))
    cache.get_or_compute("tree", lambda: [array_reference()])
    assert cache.byte_count < 2.5 * MEGABYTE
    for key in "abcdef":
        assert find_misses(cache, [key, "tree"]) == key
    assert find_misses(cache, ["dataset"]) == ""
    find_misses(cache, "ghijk")
    assert array_reference() is None


def test_memory_of_an_evicted_entry_is_charged_to_its_next_holder():
    cache = ResultCache()
    array = cache.get_or_compute("dataset", allocate_array)
    cache.clear()
    cache.get_or_compute("tree", lambda: [array])
    assert cache.byte_count >= MEGABYTE


def test_declared_size_is_charged_but_a_column_named_nbytes_is_not():
    class LazyResult:
        nbytes = 3 * MEGABYTE

    cache = ResultCache()
    cache.get_or_compute("lazy", LazyResult)
    cache.get_or_compute("frame", lambda: pd.DataFrame({"nbytes": [10**9, 10**9]}))
    assert 3 * MEGABYTE < cache.byte_count < 4 * MEGABYTE


@pytest.mark.parametrize(("is_cancelled", "expected"), [(False, "first"), (True, "second")])
def test_waiting_caller_shares_the_result_or_computes_after_a_cancellation(is_cancelled, expected):
    cache, has_started, is_waiting = ResultCache(), threading.Event(), threading.Event()

    def compute_first():
        has_started.set()
        assert is_waiting.wait(TIMEOUT_SECONDS)
        if is_cancelled:
            raise JobCancelled
        return "first"

    def report_waiting(_message):
        is_waiting.set()
        return nullcontext()

    with ThreadPoolExecutor(1) as executor:
        first = executor.submit(cache.get_or_compute, "key", compute_first)
        assert has_started.wait(TIMEOUT_SECONDS)
        assert cache.get_or_compute("key", lambda: "second", report_waiting) == expected
        assert isinstance(first.exception(), JobCancelled) == is_cancelled


def test_result_that_grows_is_charged_again_and_evicts_others():
    class LazyResult:
        nbytes = 0

    cache = ResultCache(max_bytes=10 * MEGABYTE)
    result = cache.get_or_compute("lazy", LazyResult)
    find_misses(cache, "abcdefgh")
    assert find_misses(cache, "abcdefgh") == ""
    result.nbytes = 4 * MEGABYTE
    cache.get_or_compute("lazy", LazyResult)
    assert cache.byte_count <= 10 * MEGABYTE
    assert find_misses(cache, "ha") == "a"
