"""A training table, encoded and presorted once for reuse by every fit, fold and search."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.tree.array_types import FloatArray, Int32Array, IntArray
from explorer.tree.dataset.features import FeatureEncoder, get_value_range
from explorer.tree.dataset.target import Target, encode_target
from explorer.tree.dataset.weights import read_sample_weights
from explorer.tree.kernels.buffers import MAX_HISTOGRAM_SIZE, MAX_LEVELS, FeatureMatrix
from explorer.tree.kernels.packing import ROW_MASK
from explorer.tree.kernels.presort import compute_sort_order, find_levels
from explorer.tree.parallel import WorkerPool

_MAX_TRAINING_ROWS = ROW_MASK // 2
# Encoding a shorter column is mostly Python code, which holds the GIL.
_MIN_PARALLEL_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Dataset:
    encoders: tuple[FeatureEncoder, ...]
    target: Target
    feature_matrix: FeatureMatrix
    sort_orders: Int32Array  # (features, rows), written for presorted features only
    index: pd.Index  # the table's label for each row
    missing_target_count: int  # the rows that were dropped
    weight_name: Any = None
    sample_weights: FloatArray | None = None  # a row counts as this many rows

    @property
    def feature_values(self) -> FloatArray:
        """The encoded features, of shape (features, rows)."""
        return self.feature_matrix.values

    @property
    def row_count(self) -> int:
        return len(self.index)

    @cached_property
    def total_weight(self) -> float:
        return self.row_count if self.sample_weights is None else math.fsum(self.sample_weights.tolist())

    @property
    def nbytes(self) -> int:
        presorted_count = int((self.feature_matrix.level_counts == 0).sum())
        return self.row_count * (9 * len(self.encoders) + 4 * presorted_count + 24)

    def get_sample_weights(self, row_indices: IntArray) -> FloatArray:
        return np.ones(len(row_indices)) if self.sample_weights is None else self.sample_weights[row_indices]

    def get_feature_index(self, name: Any) -> int | None:
        return next((index for index, encoder in enumerate(self.encoders) if encoder.name == name), None)


def build_dataset(
    table: pd.DataFrame,
    target: Hashable,
    features: Iterable[Hashable] | None,
    is_regression: bool,
    sample_weight: Hashable = None,
) -> Dataset:
    """Encode the rows whose target is not missing. `features=None` selects every other column."""
    names = _select_feature_names(table, target, features, sample_weight)
    target_column = table[target]
    has_target = ~np.asarray(target_column.array.isna())
    row_count = int(np.count_nonzero(has_target))
    if row_count == 0:
        raise TableError(f"The target {target} has no values to learn from. Fill it in, or choose another target.")
    if row_count > _MAX_TRAINING_ROWS:
        raise TableError(
            f"The table has {row_count:,} rows, and a tree can learn from {_MAX_TRAINING_ROWS:,}. Take a sample."
        )
    weights = None if sample_weight is None else read_sample_weights(table[sample_weight][has_target])
    if row_count < len(table):
        table, target_column = table.loc[has_target, names], target_column[has_target]
    encoded_target = encode_target(target_column, is_regression)

    # A feature uses either `level_indices` or `sort_orders`. Pages that are never written use no memory.
    shape = (len(names), row_count)
    matrix = FeatureMatrix(
        values=np.empty(shape),
        is_categorical=np.empty(len(names), bool),
        has_missing=np.empty(len(names), bool),
        level_counts=np.empty(len(names), np.int64),
        levels=np.empty((len(names), MAX_LEVELS)),
        level_indices=np.empty(shape, np.uint8),
    )
    sort_orders = np.empty(shape, np.int32)
    max_level_count = min(MAX_HISTOGRAM_SIZE, row_count) // max(len(encoded_target.classes), 1)
    columns = [table[name] for name in names]
    encoders: list[Any] = [None] * len(names)

    def encode_feature(index: int) -> None:
        values, levels = matrix.values[index], matrix.levels[index]
        encoder = encoders[index] = FeatureEncoder.fit(names[index], columns[index], values)
        level_count = find_levels(values, levels[:max_level_count], matrix.level_indices[index])
        matrix.is_categorical[index], matrix.level_counts[index] = not encoder.has_thresholds, level_count
        minimum, maximum = get_value_range(levels[:level_count] if level_count else values)
        if math.isinf(minimum) or math.isinf(maximum):
            row_label = table.index[np.isinf(values).argmax()]
            raise TableError(f"Column {encoder.name} is infinite in row {row_label}. Correct or blank that cell.")
        if not level_count:
            compute_sort_order(values, minimum, maximum, sort_orders[index])
        last_value = levels[level_count - 1] if level_count else values[sort_orders[index, -1] >> 1]
        matrix.has_missing[index] = math.isnan(last_value)

    with WorkerPool() as pool:
        work_size = row_count * len(names) if row_count >= _MIN_PARALLEL_ROWS else 0
        pool.apply_to_items(encode_feature, range(len(names)), work_size)
    dropped_count = len(has_target) - row_count
    return Dataset(
        tuple(encoders), encoded_target, matrix, sort_orders, table.index, dropped_count, sample_weight, weights
    )


def check_columns(table: pd.DataFrame, names: Iterable[Hashable]) -> None:
    """Raise `TableError` if the table has duplicate column names, or lacks any of `names`."""
    if not table.columns.is_unique:
        raise TableError(f"Two columns are named {table.columns[table.columns.duplicated()][0]}. Rename one.")
    if absent_names := [str(name) for name in names if name not in table.columns]:
        present_names = ", ".join(map(str, table.columns[:20]))
        raise TableError(f"The table has no column named {', '.join(absent_names)}. Its columns are: {present_names}.")


def _select_feature_names(
    table: pd.DataFrame, target: Hashable, features: Iterable[Hashable] | None, sample_weight: Hashable
) -> list[Hashable]:
    reserved_names = [target] if sample_weight is None else [target, sample_weight]
    requested = dict.fromkeys([features] if isinstance(features, str) else () if features is None else features)
    check_columns(table, [*reserved_names, *requested])
    if target in requested:
        raise TableError(f"The target {target} cannot also be a feature. Take it out of the features.")
    if target in reserved_names[1:]:
        raise TableError(f"The target {target} cannot also be the weight column. Choose another column.")
    return [name for name in table.columns if (features is None or name in requested) and name not in reserved_names]
