"""Divide a column into the few bins of a small chart."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from explorer.tables.schema import ColumnSchema, get_column_schema

_MAX_BIN_COUNT = 16
_MAX_CATEGORY_COUNT = 8
_MAX_TICK_COUNT = 4
_SAMPLE_SIZE = 5_000
_OUTLIER_SHARE = 0.005  # at each end; the outermost bins take these values


@dataclass(frozen=True, eq=False)
class BinnedColumn:
    """Bin `i` is drawn at the axis position `i`. A last bin named "blank" holds the missing values, if any."""

    name: str
    codes: np.ndarray  # each row's bin
    labels: list[str]
    ticks: dict[float, str]  # by axis position
    is_continuous: bool


def bin_column(column: pd.Series) -> BinnedColumn:
    schema, is_missing = get_column_schema(column), column.isna().to_numpy()
    is_continuous = schema.column_type != "text" and _has_many_values(column)
    if is_continuous:
        codes, labels, ticks = _bin_by_range(column, schema)
    else:
        codes, labels = _bin_by_value(column, schema)
        stride = 1 if schema.column_type == "text" else math.ceil(len(labels) / (_MAX_TICK_COUNT + 1)) or 1
        ticks = {float(index): labels[index] for index in range(0, len(labels), stride)}
    if is_missing.any():
        codes = np.where(is_missing, len(labels), codes)
        if schema.column_type != "text":
            ticks = {position: text for position, text in ticks.items() if position < 0.75 * len(labels)}
        ticks, labels = ticks | {len(labels): "missing"}, [*labels, "missing"]
    return BinnedColumn(str(column.name), codes, labels, ticks, is_continuous)


def _has_many_values(column: pd.Series) -> bool:
    return column.head(_SAMPLE_SIZE).nunique() > _MAX_BIN_COUNT or column.nunique() > _MAX_BIN_COUNT


def _bin_by_value(column: pd.Series, schema: ColumnSchema) -> tuple[np.ndarray, list[str]]:
    codes, uniques = pd.factorize(column)
    values = uniques.tolist()
    indices = list(range(len(values)))
    if schema.column_type == "text" and len(values) > _MAX_CATEGORY_COUNT:
        indices = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: _MAX_CATEGORY_COUNT - 1].tolist()
    indices_by_value = {values[index]: index for index in indices}
    if isinstance(column.dtype, pd.CategoricalDtype):
        ordered = [value for value in column.cat.categories if value in indices_by_value]
    elif schema.column_type == "text":
        ordered = schema.sort_categories(indices_by_value)
    else:
        ordered = sorted(indices_by_value)
    bins = np.full(len(values) + 1, len(ordered))
    bins[[indices_by_value[value] for value in ordered]] = np.arange(len(ordered))
    labels = [_format_label(value, schema) for value in ordered]
    if other_count := len(values) - len(ordered):
        labels.append(f"{other_count:,} others")
    return bins[codes], labels


def _bin_by_range(column: pd.Series, schema: ColumnSchema) -> tuple[np.ndarray, list[str], dict[float, str]]:
    is_date = schema.column_type == "date"
    numbers = (column - pd.Timestamp(0)).dt.total_seconds().to_numpy() / 86_400 if is_date else column.to_numpy(float)
    edges = _choose_edges(numbers[~np.isnan(numbers)])
    bounds = [pd.Timestamp(np.datetime64(round(edge * 86_400), "s")) for edge in edges] if is_date else edges
    texts = [_format_label(bound, schema) for bound in bounds]
    labels = [f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"]
    stride = math.ceil(len(edges) / (_MAX_TICK_COUNT if max(map(len, texts)) <= 5 else 2))
    ticks = {index + 0.5: texts[index] for index in range(stride // 3, len(edges), stride)}
    return np.searchsorted(edges, numbers, "right"), labels, ticks


def _choose_edges(numbers: np.ndarray) -> list[float]:
    """Return round, equally spaced edges between the bins."""
    low, high = np.quantile(
        numbers[:: len(numbers) // _SAMPLE_SIZE + 1], [_OUTLIER_SHARE, 1 - _OUTLIER_SHARE], method="nearest"
    )
    if low == high:
        low, high = numbers.min(), numbers.max()
    min_step = max(high / _MAX_BIN_COUNT - low / _MAX_BIN_COUNT, 1e-12 * max(abs(low), abs(high)), 1e-300)
    magnitude = 10.0 ** math.floor(math.log10(min_step))
    step = next((factor * magnitude for factor in (1, 2, 5) if factor * magnitude >= min_step), 10 * magnitude)
    first_index = math.floor(low / step) + 1
    # Formatting removes the rounding error of the product, so that a value on an edge falls into the upper bin.
    return [
        float(f"{index * step:.14g}") for index in range(first_index, max(math.floor(high / step), first_index) + 1)
    ]


def _format_label(value: object, schema: ColumnSchema) -> str:
    return schema.format_value(float(f"{value:.12g}") if isinstance(value, float) else value)
