import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.tree.kernels.string_hash import MAX_HASHED_STRINGS, factorize_strings
from tests.tree.helpers import fit_xy


def sample_padding(text):
    """Place `text` in the first, last and middle words of a string."""
    return st.sampled_from([text, "x" * 7 + text, text + "x" * 14, "x" * 8 + text + "x" * 8, "x" * 17 + text + "x" * 9])


@given(st.lists(st.none() | st.text("ab\0é", max_size=3).flatmap(sample_padding), min_size=1, max_size=30))
def test_factorize_strings_round_trips(texts):
    codes, uniques = factorize_strings(pd.Series(texts, dtype="str"))
    assert [uniques[code] if code >= 0 else None for code in codes] == texts
    assert len(uniques) == len(set(texts) - {None})


@pytest.mark.parametrize("category_count", [MAX_HASHED_STRINGS, MAX_HASHED_STRINGS + 1])
def test_strings_with_common_prefix_and_suffix_stay_distinct_at_capacity(category_count):
    texts = [f"a common prefix {index:05} and a common suffix" for index in range(category_count)]
    tree = fit_xy(texts, "A" * (category_count - 1) + "B")
    assert (tree.encoders[0].categories, tree.root.split.value) == (tuple(texts), texts[-1])
