"""Sample weights, which count as rows, and class weights, which change only the fit."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.formatting import format_value
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import infer_column_type, to_numeric_array
from explorer.tree.parameters import ClassWeight

if TYPE_CHECKING:
    from explorer.tree.dataset.dataset import Dataset

MIN_SAMPLE_WEIGHT, MAX_SAMPLE_WEIGHT = 1e-100, 1e15


def read_sample_weights(column: pd.Series) -> FloatArray:
    """Return a weight column as floats, or raise `TableError` at its first invalid cell."""
    if infer_column_type(column) != "number":
        raise TableError(f"The weight column {column.name} must hold numbers. Choose another column.")
    weights = np.add(to_numeric_array(column), 0.0, dtype=np.float64)
    is_valid = (weights == 0) | ((weights >= MIN_SAMPLE_WEIGHT) & (weights <= MAX_SAMPLE_WEIGHT))
    if not is_valid.all():
        index = int(is_valid.argmin())
        value_text = "missing" if np.isnan(weights[index]) else format_value(float(weights[index]))
        raise TableError(
            f"The weight column {column.name} is {value_text} in row {column.index[index]}. "
            f"A weight must be 0, or a positive number from {MIN_SAMPLE_WEIGHT:g} to {MAX_SAMPLE_WEIGHT:g}."
        )
    return weights


def choose_weight_unit(total_weight: float, bit_count: int) -> float:
    """Return the smallest power of two in whose multiples `total_weight` has at most `bit_count` bits."""
    return math.ldexp(1.0, math.frexp(total_weight)[1] - bit_count)


def resolve_class_weights(class_weight: ClassWeight | None, dataset: Dataset, row_indices: IntArray) -> FloatArray:
    """Return the weight of each class for a fit on `row_indices`, or one weight of 1 for regression."""
    target = dataset.target
    weights = np.ones(max(len(target.classes), 1))
    if class_weight is None:
        return weights
    if target.is_regression:
        raise ValueError(f"class_weight requires a classification target; {target.name!r} is a regression target.")
    if isinstance(class_weight, str):
        # Multiples of one unit add exactly, so the order of the rows cannot change a total.
        unit = choose_weight_unit(dataset.total_weight, 52)
        row_weights = np.ceil(dataset.get_sample_weights(row_indices) / unit)
        totals = np.bincount(target.class_indices[row_indices], row_weights, len(weights))
        return np.divide(totals.sum() / np.count_nonzero(totals), totals, out=weights, where=totals > 0)
    for label, weight in dict(class_weight).items():
        weights[target.get_class_index(label, "class_weight")] = weight
    return weights
