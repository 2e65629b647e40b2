"""Parse values that the user types into a field or cell, or passes to `predict`."""

import datetime
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.reader.inference import quantities
from explorer.tables.reader.inference.dates import parse_dates
from explorer.tables.reader.inference.invalid_cells import extract_numbers
from explorer.tables.reader.inference.missing_values import NUMERIC_MISSING_TOKENS
from explorer.tables.reader.inference.numbers import downcast_integers, parse_numbers
from explorer.tables.schema import READER_VERSION, ColumnSchema, format_column, get_column_schema
from explorer.tables.units import CLOCK_UNIT, format_clock_time, get_conversion_factor, split_currency


def parse_cells(
    cells: Sequence[str | None], schema: ColumnSchema | ColumnType, version: int = READER_VERSION
) -> pd.Series:
    """Parse each cell independently, in the format and unit of `schema`. An invalid cell becomes a missing value."""
    if isinstance(schema, str) or version < 2:
        schema = ColumnSchema(schema if isinstance(schema, str) else schema.column_type)
    if schema.column_type == "text":
        return pd.Series([(cell or "").strip() or None for cell in cells], dtype="str")
    trimmed = pc.utf8_trim_whitespace(pa.array([cell or "" for cell in cells], pa.string()))
    if schema.column_type == "date":
        return pd.Series(_parse_date_cells(trimmed, schema))
    numbers = _parse_quantities(trimmed, schema) if version > 1 else _parse_either_decimal_mark(trimmed, schema)
    return pd.Series(downcast_integers(np.where(np.isinf(numbers), np.nan, numbers)))


def _parse_date_cells(cells: pa.Array, schema: ColumnSchema) -> np.ndarray:
    day_first_values, month_first_values = parse_dates(cells)
    is_dotted = np.asarray(pc.match_substring_regex(cells, r"^\d\d?\."))
    prefer_day_first = is_dotted if schema.day_first is None else schema.day_first
    is_day_first = np.isnat(month_first_values) | (prefer_day_first & ~np.isnat(day_first_values))
    return np.where(is_day_first, day_first_values, month_first_values)


def _parse_quantities(cells: pa.Array, schema: ColumnSchema) -> np.ndarray:
    if schema.is_clock_time:
        return quantities.parse_clock_times(cells)
    number_cells, units = quantities.split_units(cells, quantities.get_accepted_suffixes(schema.unit))
    numbers = _parse_either_decimal_mark(number_cells, schema)
    is_unscaled = schema.has_unscaled_cells & quantities.is_unscaled_magnitude(np.abs(numbers), schema)
    extracted = extract_numbers(cells, schema.decimal)
    is_extracted = np.isnan(numbers) & quantities.is_plausible(extracted, schema)
    return np.where(is_extracted, extracted, quantities.convert_units(numbers, units, schema, is_unscaled))


def _parse_either_decimal_mark(cells: pa.Array, schema: ColumnSchema) -> np.ndarray:
    point_values, comma_values = parse_numbers(cells, "."), parse_numbers(cells, ",")
    prefer_comma = np.zeros(len(cells), bool)
    if schema.decimal == ",":
        # The file writes a thousand as 1.000, but the app displays a decimal point. Take the nearer magnitude.
        is_nearer = np.abs(point_values) * 1000**0.5 < schema.median_magnitude
        prefer_comma = (np.asarray(pc.match_substring(cells, ",")) | is_nearer) & ~np.isnan(comma_values)
    return np.where(np.isnan(point_values) | prefer_comma, comma_values, point_values)


def convert_column(column: pd.Series, schema: ColumnSchema) -> pd.Series:
    """Return `column` in the unit and type of `schema`, parsing any text. Raise `TableError` for an invalid cell."""
    if schema.column_type == "text":
        return column
    if column.dtype.kind in "iufbM":
        source = get_column_schema(column)
        if get_column_type(column) != schema.column_type or source.unit in ("", schema.unit):
            return column
        if not schema.unit and source.unit != CLOCK_UNIT and split_currency(source.unit)[1] != "%":
            return column
        column = format_column(column)
    codes, values = pd.factorize(column)
    texts = {index: text for index, value in enumerate(values) if (text := _to_text(value, schema)) is not None}
    if not texts:
        return column
    if schema.column_type == "date" and schema.day_first is None:
        _check_unambiguous(column.name, list(texts.values()))
    converted = np.array([*values, None], object)  # the code of a missing value is -1
    for (index, text), value in zip(texts.items(), parse_cells(list(texts.values()), schema), strict=True):
        if pd.isna(value) and text.strip() not in ("", *NUMERIC_MISSING_TOKENS):
            expected = "times" if schema.is_clock_time else f"{schema.column_type}s"
            unit = f" in {schema.unit}" if schema.unit and not schema.is_clock_time else ""
            raise TableError(f"Column {column.name} must hold {expected}{unit}; got {quote_text(text)}.")
        converted[index] = None if pd.isna(value) else value
    return pd.Series(converted[codes], column.index, name=column.name).infer_objects()


def _check_unambiguous(column_name: object, texts: list[str]) -> None:
    day_first_values, month_first_values = parse_dates(pc.utf8_trim_whitespace(pa.array(texts, pa.string())))
    if (is_ambiguous := (day_first_values < month_first_values) | (day_first_values > month_first_values)).any():
        raise TableError(
            f"Column {column_name} has {quote_text(texts[is_ambiguous.argmax()])}, which fits either order of day and "
            "month; write dates as YYYY-MM-DD, or read them with read_table(day_first=...)."
        )


def _to_text(value: object, schema: ColumnSchema) -> str | None:
    """Return the text to parse, or None for a number or date, which needs no parsing."""
    if isinstance(value, datetime.timedelta):
        seconds = value.total_seconds()
        if schema.is_clock_time:
            return format_clock_time(seconds / 3600)
        return f"{seconds} s" if get_conversion_factor("s", schema.unit) else str(value)
    return str(value) if isinstance(value, str | datetime.time) else None
