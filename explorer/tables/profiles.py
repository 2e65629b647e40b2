"""Summary statistics of a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.schema import ColumnSchema, get_column_schema

MAX_BINS = 20


@dataclass(frozen=True)
class ColumnProfile:
    column_type: ColumnType
    missing_count: int
    distinct_count: int
    histogram: list[int]  # row counts by ascending value, or for text by descending frequency
    summary: str


def profile_column(column: pd.Series) -> ColumnProfile:
    column_type, values = get_column_type(column), column.dropna()
    missing_count = len(column) - len(values)
    if values.empty:
        return ColumnProfile(column_type, missing_count, 0, [], "all missing")
    if column_type == "text":
        counts = values.astype("str").value_counts()
        summary = ", ".join(str(value)[:30] for value in counts.index[:3]) + (", ..." if len(counts) > 3 else "")
        return ColumnProfile(column_type, missing_count, len(counts), counts.iloc[:MAX_BINS].tolist(), summary)
    distinct_values, histogram = np.unique(values.to_numpy(), return_counts=True)
    if len(distinct_values) > MAX_BINS:
        halved = distinct_values.astype(np.float64) / 2  # so that max - min cannot overflow
        normalized = (halved - halved[0]) / ((halved[-1] - halved[0]) or 1)
        histogram = np.histogram(normalized, MAX_BINS, (0, 1), weights=histogram)[0]
    bounds = dict.fromkeys(_format_bound(bound, get_column_schema(column)) for bound in distinct_values[[0, -1]])
    return ColumnProfile(column_type, missing_count, len(distinct_values), histogram.tolist(), " to ".join(bounds))


def _format_bound(value: np.generic, schema: ColumnSchema) -> str:
    if schema.column_type == "date":
        return str(np.datetime_as_string(np.asarray(value), "D"))
    number = float(np.asarray(value))
    if schema.is_clock_time:
        return schema.format_value(number)
    return schema.add_unit(f"{number:,.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:,.6g}")
