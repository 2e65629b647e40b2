"""Detect a frequency table, in which one column counts the cases that each row stands for."""

import math

import pandas as pd

from explorer.tables.column_names import normalize_name
from explorer.tables.column_types import get_column_type

_COUNT_NAMES = frozenset(("count", "counts", "freq", "frequency", "n", "instances", "numberofinstances"))
_MAX_CATEGORY_COUNT = 12
# A frequency table lists much of the cross product of its categories. A table of individuals lists little of it.
_MIN_CROSS_PRODUCT_SHARE = 1 / 16


def find_count_column(table: pd.DataFrame) -> str | None:
    """Return the column that is named like a count, if the other columns list distinct combinations of categories."""
    names = [name for name in table.columns if normalize_name(name) in _COUNT_NAMES]
    if len(names) != 1 or len(table.columns) < 3:
        return None
    counts, others = table[names[0]], table.drop(columns=names)
    if get_column_type(counts) != "number" or not ((counts >= 0) & (counts % 1 == 0)).all() or counts.max() <= 1:
        return None
    category_counts = others.nunique(dropna=False).tolist()
    is_categorical = max(category_counts) <= min(_MAX_CATEGORY_COUNT, len(table) / 2)
    if not is_categorical or len(table) < _MIN_CROSS_PRODUCT_SHARE * math.prod(category_counts):
        return None
    return None if others.duplicated().any() else str(names[0])
