"""Distinguishes copied rows, which flatter a held-out score, from the repeats that a few categorical columns cause."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.tree.array_types import IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.features import factorize_column

MIN_COPY_SHARE = 0.02
# Omitting an identifier column makes some different rows equal, so a subset of the columns needs more evidence.
MIN_COPY_SHARE_OF_SUBSET = 0.25

# Copies share their target, so many more distinct rows than feature combinations indicate separate observations.
_MAX_TARGETS_PER_GROUP = 1.2
# Groups of this mean size, with no number feature of more levels than this, cover the whole population.
_SATURATED_GROUP_SIZE = 10
_MAX_DISCRETE_LEVEL_COUNT = 20
# Relative to the same columns shuffled independently.
_MIN_REPEAT_RATIO = 2
_MAX_GROUP_RATIO = 0.6


def get_row_groups(dataset: Dataset, min_copy_share: float = MIN_COPY_SHARE) -> IntArray | None:
    """Return `find_copy_groups` for every row of `dataset`."""
    features = [
        pd.Series(values, dtype="category" if encoder.is_categorical else None, copy=False)
        for values, encoder in zip(dataset.feature_values, dataset.encoders, strict=True)
    ]
    target = pd.Series(dataset.target.values)
    group_ids = find_copy_groups(features, target, min_copy_share)
    # Copies can differ in the time at which each was recorded.
    subset = [
        feature
        for feature, encoder in zip(features, dataset.encoders, strict=True)
        if not (group_ids is None and encoder.column_type == "date" and feature.is_unique)
    ]
    return find_copy_groups(subset, target, MIN_COPY_SHARE_OF_SUBSET) if len(subset) < len(features) else group_ids


def find_copy_groups(
    features: Sequence[pd.Series], target: pd.Series, min_copy_share: float = MIN_COPY_SHARE
) -> IntArray | None:
    """Return a group id for each row, equal for equal `features`, or None if chance explains the repeated rows.

    The ids are consecutive from 0. The partition does not depend on the order of the rows, but the ids do.
    """
    row_count = len(target)
    copy_count = row_count - count_groups(assign_group_ids([*features, target], row_count))
    if not features or copy_count < max(min_copy_share * row_count, 2):
        return None
    group_ids = assign_group_ids(features, row_count)
    group_count = count_groups(group_ids)
    if group_count < 2 or row_count - copy_count > _MAX_TARGETS_PER_GROUP * group_count:
        return None
    level_sizes = [np.sort(np.bincount(factorize_column(feature)[0] + 1)) for feature in features]
    is_discrete = all(
        feature.dtype.kind not in "iufM" or np.count_nonzero(sizes) <= _MAX_DISCRETE_LEVEL_COUNT
        for feature, sizes in zip(features, level_sizes, strict=True)
    )
    # Sampling gives groups of many sizes, and concatenating a table with itself gives groups of one size.
    has_equal_sizes = 2 * np.bincount(np.bincount(group_ids)).max() > group_count
    if is_discrete and row_count >= _SATURATED_GROUP_SIZE * group_count and not has_equal_sizes:
        return None
    rng = np.random.default_rng(0)
    shuffled_features = [pd.Series(rng.permutation(np.repeat(np.arange(len(sizes)), sizes))) for sizes in level_sizes]
    chance_group_count = count_groups(assign_group_ids(shuffled_features, row_count))
    has_excess_repeats = row_count - group_count > _MIN_REPEAT_RATIO * (row_count - chance_group_count)
    return group_ids if has_excess_repeats or group_count < _MAX_GROUP_RATIO * chance_group_count else None


def assign_group_ids(columns: Sequence[pd.Series], row_count: int) -> IntArray:
    """Return consecutive ids from 0 that are equal for rows that are equal in all `columns`."""
    # Only rows that still have an equal are compared on the next column, so a table without repeats exits early.
    repeated_indices, repeated_ids = np.arange(row_count), np.zeros(row_count, np.int64)
    for column in columns:
        if not len(repeated_indices):
            break
        codes, levels = factorize_column(column.iloc[repeated_indices])
        repeated_ids = pd.factorize(repeated_ids * (len(levels) + 1) + codes + 1)[0]
        is_repeated = np.bincount(repeated_ids)[repeated_ids] > 1
        repeated_indices, repeated_ids = repeated_indices[is_repeated], repeated_ids[is_repeated]
    keys = np.arange(row_count) + row_count
    keys[repeated_indices] = repeated_ids
    return pd.factorize(keys)[0]


def count_groups(group_ids: IntArray) -> int:
    return int(group_ids.max(initial=-1)) + 1
