"""Encode the target column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.formatting import format_list, normalize_number
from explorer.tables.limits import MAX_CLASSES
from explorer.tables.schema import ColumnSchema, get_column_schema
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import factorize_column, infer_column_type, to_numeric_array

_MAX_INFERRED_CLASSES = 20
# Sums of squares of larger values overflow a float64.
_MAX_TARGET_MAGNITUDE = 1e140
# Squares of smaller differences underflow.
_MIN_TARGET_RANGE = 1e-140


@dataclass(frozen=True, eq=False)
class Target:
    name: Any
    classes: tuple[Any, ...]  # sorted; empty for regression
    class_indices: IntArray  # all zero for regression
    values: FloatArray  # the target, or the class index as a float
    schema: ColumnSchema

    @property
    def is_regression(self) -> bool:
        return not self.classes

    def get_class_index(self, label: Any, parameter_name: str) -> int:
        """Return the index of the class `label`, which may also be given as its text."""
        for labels in (self.classes, tuple(map(str, self.classes))):
            if label in labels:
                return labels.index(label)
        class_list = format_list([repr(known_label) for known_label in self.classes]) if self.classes else "none"
        raise ValueError(f"{parameter_name} must name a class of {self.name!r} ({class_list}); got {label!r}.")


def encode_target(column: pd.Series, is_regression: bool) -> Target:
    """Encode a column that has no missing values."""
    if is_regression:
        return Target(
            column.name,
            (),
            np.zeros(len(column), np.int64),
            _encode_regression_values(column),
            get_column_schema(column),
        )
    codes, uniques = factorize_column(column)
    if len(uniques) > MAX_CLASSES:
        raise TableError(
            f"The target {column.name} has {len(uniques):,} different values, and the limit is "
            f"{MAX_CLASSES:,} classes. Choose another target, or predict it as a number."
        )
    labels = [normalize_class_label(value) for value in uniques]
    classes = sorted(labels, key=get_class_sort_key)
    indices_by_label = {label: index for index, label in enumerate(classes)}
    class_indices = np.array([indices_by_label[label] for label in labels])[codes]
    return Target(
        column.name, tuple(classes), class_indices, class_indices.astype(np.float64), get_column_schema(column)
    )


def normalize_class_label(value: Any) -> Any:
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    return normalize_number(value) if isinstance(value, float) else value


def get_class_sort_key(label: Any) -> tuple[int, Any]:
    """Sort numbers by value, then all other labels as text."""
    return (0, label) if isinstance(label, int | float) else (1, str(label))


def is_regression_target(column: pd.Series, total_weight: float | None = None) -> bool:
    """Return whether the column is numeric, unless it holds a few repeated integers."""
    if infer_column_type(column) != "number":
        return False
    values = to_numeric_array(column)
    values = values[~np.isnan(values)]
    # The first rows usually decide, which avoids hashing the whole column.
    if len(set(values[:100].tolist())) > _MAX_INFERRED_CLASSES:
        return True
    uniques = pd.unique(values)
    row_count = max(len(values), total_weight or 0)
    return len(uniques) > min(_MAX_INFERRED_CLASSES, row_count / 2) or bool((uniques != np.floor(uniques)).any())


def _encode_regression_values(column: pd.Series) -> FloatArray:
    if infer_column_type(column) != "number":
        raise TableError(f"Squared error needs a number target, but {column.name} is not one. Use gini or entropy.")
    values = np.add(to_numeric_array(column), 0.0, dtype=np.float64)
    if (is_too_large := np.abs(values) > _MAX_TARGET_MAGNITUDE).any():
        row_label = column.index[is_too_large.argmax()]
        raise TableError(
            f"The target {column.name} is infinite or too large in row {row_label}. Correct or blank that cell."
        )
    if 0 < np.ptp(values) < _MIN_TARGET_RANGE:
        raise TableError(
            f"The target {column.name} varies by less than {_MIN_TARGET_RANGE:g}, which is too little to square. "
            "Multiply it by a power of ten."
        )
    return values
