import sys

import numpy as np
import pandas as pd
import pytest

from explorer.project.memory_usage import iterate_object_sizes


def measure_bytes(root, is_excluded=lambda _: False):
    return sum(byte_count for _, byte_count in iterate_object_sizes(root, is_excluded))


def test_views_count_their_base_array_once():
    array = np.zeros(10**6, np.uint8)
    assert measure_bytes([array[:1], array[1:]]) == pytest.approx(10**6, rel=0.01)


def test_dataframe_includes_its_strings():
    assert measure_bytes(pd.DataFrame({"text": ["x" * 1_000] * 1_000})) == pytest.approx(10**6, rel=0.05)


def test_long_container_is_estimated_from_a_sample():
    labels = {index + 1_000: f"{index:0100}" for index in range(100_000)}
    expected = sum(map(sys.getsizeof, [labels, *labels, *labels.values()]))
    assert measure_bytes(labels) == pytest.approx(expected, rel=0.05)


def test_excluded_objects_and_modules_are_not_entered():
    excluded = [np.zeros(10**6)]
    assert measure_bytes([excluded, np], lambda item: item is excluded) < 1_000
