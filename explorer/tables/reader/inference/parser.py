"""Infer a column's type and parse it: by a fast path if one applies, or else once per distinct cell."""

import copy
import math
import re

import numpy as np
import pyarrow as pa

from explorer.tables.column_types import ColumnType, get_type_of_dtype
from explorer.tables.formula_escaping import remove_text_prefix
from explorer.tables.reader.arrays import is_in
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.grid import format_native_cells
from explorer.tables.reader.inference import fast_paths, invalid_cells, quantities
from explorer.tables.reader.inference.cell_types import infer_cell_type
from explorer.tables.reader.inference.column import (
    ColumnRequest,
    DistinctCells,
    FormatHints,
    ParsedColumn,
    check_finite,
)
from explorer.tables.reader.inference.dates import DATE_NAME_PATTERN
from explorer.tables.reader.inference.disambiguation import resolve_dates
from explorer.tables.reader.inference.missing_values import (
    NUMERIC_MISSING_TOKENS,
    describe_missing_tokens,
    describe_sentinel,
    get_present_tokens,
)
from explorer.tables.reader.inference.number_column import parse_number_cells
from explorer.tables.reader.inference.numbers import downcast_integers, parse_numbers
from explorer.tables.reader.inference.text_column import parse_text
from explorer.tables.schema import ColumnSchema
from explorer.tables.units import CLOCK_UNIT, CURRENCY_PATTERN, MULTIPLIERS, split_currency

_WORD_PREFIX = re.compile(rf"(?!{CURRENCY_PATTERN}|(?i:{DATE_NAME_PATTERN}|inf|n[/.]?a|null))[A-Za-z]")


def parse_column(request: ColumnRequest, hints: FormatHints) -> ParsedColumn:
    if (reference := request.reference_schema) and hints.version > 1:
        day_first = reference.day_first if hints.detected_day_first is None else hints.detected_day_first
        decimal = hints.detected_decimal or reference.decimal
        hints = copy.replace(hints, detected_decimal=decimal, detected_day_first=day_first)
    column = _parse_values(request, hints)
    return copy.replace(column, schema=_complete_schema(request, column, hints))


def _complete_schema(request: ColumnRequest, column: ParsedColumn, hints: FormatHints) -> ColumnSchema:
    column_type = get_type_of_dtype(column.values.dtype)
    if request.reference_schema and request.reference_schema.column_type == column_type:
        return request.reference_schema
    candidates = (request.declared_schema, column.schema, ColumnSchema(column_type))
    schema = next(schema for schema in candidates if schema and schema.column_type == column_type)
    if column_type == "number":
        # A column of integers proves no decimal mark of its own.
        own_decimal = column.decimal if column.decimal == "," or column.values.dtype.kind == "f" else None
        decimal = hints.decimal or own_decimal or hints.detected_decimal
        schema = schema._replace(decimal=decimal, median_magnitude=quantities.measure_magnitude(column.values))
    elif column_type == "date":
        orders = (column.day_first, hints.day_first, hints.detected_day_first)
        schema = schema._replace(day_first=next((order for order in orders if order is not None), None))
    return schema._replace(version=hints.version)


def _parse_values(request: ColumnRequest, hints: FormatHints) -> ParsedColumn:
    needs_conversion = _needs_conversion(request, hints)
    if request.cells.type != pa.string():
        if not needs_conversion and (column := fast_paths.try_keep_native_values(request)):
            return column
        cells = format_native_cells(request.cells, request.declared_schema)
        request, hints = copy.replace(request, cells=cells), FormatHints(decimal=".", version=hints.version)
    elif not needs_conversion and (
        column := fast_paths.try_parse_plain_numbers(request, hints)
        or fast_paths.try_parse_iso_dates(request)
        or fast_paths.try_parse_unique_text(request, hints)
    ):
        return column
    distinct = DistinctCells(request.cells)
    suffixes: frozenset[str] = frozenset()
    if request.column_type in (None, "number"):
        suffixes = _detect_units(distinct.cells, hints.version)
    column_type = request.column_type or (
        "number" if suffixes else _guess_column_type(distinct.cells, len(request.cells))
    )
    if column_type == "text":
        return parse_text(request, distinct, hints)
    return _parse_numbers_or_dates(request, distinct, column_type, suffixes, hints)


def _needs_conversion(request: ColumnRequest, hints: FormatHints) -> bool:
    """Return whether even plain numbers may be on another scale than the reference column."""
    reference, declared = request.reference_schema, request.declared_schema
    if reference is None or hints.version < 2:
        return False
    if declared and declared.unit:
        return declared.unit != reference.unit
    return reference.is_clock_time or split_currency(reference.unit)[1] in MULTIPLIERS


def _detect_units(cells: pa.Array, version: int) -> frozenset[str]:
    """Return the suffixes of a column of measurements, or `CLOCK_UNIT` for a column of times."""
    first_cells = cells[:40].to_pylist()
    if version > 1:
        first_cells = [cell for cell in first_cells if cell and cell not in NUMERIC_MISSING_TOKENS]
        if 2 * sum(math.isnan(quantities.parse_clock_time(cell)) for cell in first_cells) < len(first_cells):
            return frozenset([CLOCK_UNIT])
    return quantities.detect_suffixes(cells, first_cells[:5], version)


def _guess_column_type(cells: pa.Array, row_count: int) -> ColumnType:
    stride = len(cells) // 100 + 1
    sample = (cells[::stride] if stride > 1 else cells).to_pylist()
    cell_types = [cell_type for cell in sample if (cell_type := infer_cell_type(cell)) != "missing"]
    if not cell_types:  # only the missing token indicates the type
        if "NaN" in sample:
            return "number"
        return "date" if "NaT" in sample else "text"
    column_type: ColumnType = "date" if cell_types.count("date") > cell_types.count("number") else "number"
    if 3 * cell_types.count(column_type) < len(cell_types):
        return "text"
    # Words alone may exceed the limit on invalid cells, which saves parsing the rest.
    word_count = sum(map(bool, map(_WORD_PREFIX.match, cells.to_pylist()))) if "text" in cell_types else 0
    return "text" if word_count > max(3, invalid_cells.MAX_INVALID_SHARE * row_count) else column_type


def _parse_numbers_or_dates(
    request: ColumnRequest,
    distinct: DistinctCells,
    column_type: ColumnType,
    suffixes: frozenset[str],
    hints: FormatHints,
) -> ParsedColumn:
    """Parse as `column_type`. If the type was only guessed and fits poorly, fall back to text."""
    missing_tokens = NUMERIC_MISSING_TOKENS if request.missing_tokens is None else request.missing_tokens
    is_missing = is_in(distinct.cells, ("", *missing_tokens))
    cells, counts = distinct.cells.filter(~is_missing), distinct.counts[~is_missing]
    if request.column_type:
        cells = remove_text_prefix(cells) or cells
    if column_type == "number":
        reference = request.reference_schema if hints.version > 1 else None
        parsed = parse_number_cells(cells, counts, suffixes, reference, hints)
    else:
        parsed = copy.replace(resolve_dates(cells, counts, hints), schema=ColumnSchema("date"))
    distinct_values = np.full(len(is_missing), None, parsed.values.dtype)
    distinct_values[~is_missing] = parsed.values
    is_invalid = ~is_missing & np.isnan(distinct_values)

    if request.column_type is None:
        if parsed.has_codes and 2 * is_invalid.sum() < len(cells):
            column = parse_text(request, distinct, hints)
            clause = Diagnostic("digits stay text, as codes with leading zeros or many digits")
            return copy.replace(column, clauses=[clause, *column.clauses])
        if not invalid_cells.has_few_invalid_cells(is_invalid, is_missing, distinct.counts):
            return parse_text(request, distinct, hints)
        if is_invalid.any() and column_type == "number" and invalid_cells.is_categorical(parsed.values, counts):
            diagnostic = invalid_cells.describe_text_fallback(request, distinct, is_invalid, parsed.schema)
            return copy.replace(parse_text(request, distinct, hints), invalid_cells=diagnostic)

    if is_invalid.any():
        extracted = np.full(len(is_invalid), np.nan)
        if column_type == "number" and not parsed.schema.is_clock_time:
            extracted[is_invalid] = invalid_cells.extract_numbers(distinct.cells.filter(is_invalid), parsed.decimal)
            is_kept = ~np.isnan(extracted) & bool(request.extract_numbers)
            if request.extract_numbers is None and hints.version > 1:
                is_kept = quantities.is_plausible(extracted, parsed.schema)
            distinct_values[is_kept] = extracted[is_kept]
        diagnostic = invalid_cells.describe_invalid_cells(
            request, distinct, is_invalid, parsed.schema, ~np.isnan(extracted), distinct_values
        )
        parsed = copy.replace(parsed, invalid_cells=diagnostic)
    applied_tokens = get_present_tokens(distinct.cells, is_missing)
    if column_type == "number" and request.missing_tokens:  # compare as numbers, so that -200 also matches -200.0
        sentinels = parse_numbers(pa.array(request.missing_tokens), parsed.decimal or ".")
        distinct_values[np.isin(distinct_values, sentinels)] = np.nan
        applied_tokens = tuple(token for token in request.missing_tokens if token)
    values = distinct_values[distinct.codes]
    clauses = describe_missing_tokens(applied_tokens) + parsed.clauses
    if column_type == "number":
        check_finite(request, values)
        clauses += describe_sentinel(values)
        values = downcast_integers(values)
    return copy.replace(parsed, values=values, clauses=clauses, missing_tokens=applied_tokens)
