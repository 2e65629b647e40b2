"""Fast paths for machine-written columns. Each returns None if the column needs the general parser."""

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.reader.arrays import CellBuffers, is_in, set_null
from explorer.tables.reader.inference.cell_types import infer_cell_type
from explorer.tables.reader.inference.column import (
    ColumnRequest,
    DistinctCells,
    FormatHints,
    ParsedColumn,
    check_finite,
    to_text_array,
)
from explorer.tables.reader.inference.dates import TIMESTAMP_TYPE
from explorer.tables.reader.inference.disambiguation import DECIMAL_COMMA_CLAUSE
from explorer.tables.reader.inference.missing_values import (
    MISSING_TOKENS,
    choose_text_missing_tokens,
    describe_missing_tokens,
    describe_sentinel,
    get_present_tokens,
)
from explorer.tables.reader.inference.numbers import (
    MAX_EXACT_INTEGER,
    downcast_integers,
    has_numeric_codes,
    is_plain_number,
)
from explorer.tables.reader.inference.quantities import detect_suffixes, parse_clock_time

_MIN_UNIQUE_TEXT_ROWS = 100_000
_MISSING_TOKEN_SET = frozenset(MISSING_TOKENS)


def try_keep_native_values(request: ColumnRequest) -> ParsedColumn | None:
    """Use the numbers or timestamps of a format with a schema as they are."""
    native_type = "date" if request.cells.type == TIMESTAMP_TYPE else "number"
    if request.column_type != native_type or request.missing_tokens is not None:
        return None
    values = request.cells.to_numpy()
    if native_type == "date":
        return ParsedColumn(values.copy())
    check_finite(request, values)
    return ParsedColumn(downcast_integers(values.astype(np.float64)))


def try_parse_plain_numbers(request: ColumnRequest, hints: FormatHints) -> ParsedColumn | None:
    """Parse numbers with one cast and no dictionary encoding."""
    if request.column_type not in (None, "number") or request.missing_tokens is not None:
        return None
    cells = request.cells.fill_null("") if request.cells.null_count else request.cells
    sample = [cell for cell in cells[:20].to_pylist() if cell and cell not in MISSING_TOKENS]
    known_decimal = hints.decimal or hints.detected_decimal
    decimal = known_decimal or "."
    if not sample or not all(is_plain_number(cell, decimal) for cell in sample):
        return None
    buffers = CellBuffers(cells)
    has_point = buffers.has_any_byte(b".")
    if has_point and (
        decimal == "," or not (known_decimal or any("." in cell and cell[-4:-3] != "." for cell in sample))
    ):
        return None  # the point in 1.234 may be a thousands separator
    cells, applied_tokens = _replace_missing_with_null(cells, buffers, MISSING_TOKENS)
    has_decimal_comma = decimal == "," and buffers.has_any_byte(b",")
    normalized = pc.replace_substring(cells, ",", ".") if has_decimal_comma else cells
    has_leading_zero = buffers.has_leading_zero()
    is_integral = not (
        has_point or has_decimal_comma or has_leading_zero or cells.null_count or buffers.has_any_byte(b"+eE")
    )
    numbers = _try_cast(normalized, pa.int64()) if is_integral else None
    if numbers is None and (numbers := _try_cast(normalized, pa.float64())) is None:
        return None
    minimum, maximum = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    if not math.isfinite(maximum - minimum) or (
        buffers.has_any_byte(b"Nn") and np.isnan(numbers).sum() > cells.null_count
    ):
        return None
    is_inexact = max(-minimum, maximum) >= MAX_EXACT_INTEGER
    if (has_leading_zero or is_inexact) and has_numeric_codes(cells, numbers.astype(np.float64)):
        return None
    clauses = describe_missing_tokens(applied_tokens)
    if has_decimal_comma:
        clauses.append(DECIMAL_COMMA_CLAUSE)
    if minimum < 0:
        clauses += describe_sentinel(numbers)
    values = downcast_integers(np.require(numbers, requirements="W"))
    return ParsedColumn(values, clauses, applied_tokens, decimal="," if has_decimal_comma else None)


def try_parse_iso_dates(request: ColumnRequest) -> ParsedColumn | None:
    if request.column_type not in (None, "date") or request.missing_tokens is not None:
        return None
    is_candidate = (request.cells[0].as_py() or "0000-")[4:5] == "-"
    timestamps = _try_cast(request.cells, TIMESTAMP_TYPE) if is_candidate else None
    return None if timestamps is None else ParsedColumn(np.require(timestamps, requirements="W"))


def _try_cast(cells: pa.ChunkedArray, data_type: pa.DataType) -> np.ndarray | None:
    try:
        if len(cells) > 1_000:
            cells[:100].cast(data_type)  # a failing cast is slow, so test a prefix first
        return cells.cast(data_type).to_numpy()
    except pa.ArrowInvalid:
        return None


def try_parse_unique_text(request: ColumnRequest, hints: FormatHints) -> ParsedColumn | None:
    """Parse identifiers or free text in a long table, where dictionary encoding is slow and saves nothing."""
    if len(request.cells) < _MIN_UNIQUE_TEXT_ROWS or request.column_type or request.missing_tokens is not None:
        return None
    if len(request.cells[:1_000].unique()) < 500:  # too many repeats for the next test
        return None
    sample = pa.chunked_array(request.cells[:5_000].chunks + request.cells[-5_000:].chunks).unique()
    if len(sample) < 9_500 or detect_suffixes(sample, sample[:5].to_pylist(), hints.version):
        return None
    if hints.version > 1 and not np.isnan(parse_clock_time(sample[0].as_py())):
        return None
    if any(infer_cell_type(cell.strip()) in ("number", "date") for cell in sample[::100].to_pylist()):
        return None
    cells, buffers = request.cells, CellBuffers(request.cells)
    if buffers.may_have_whitespace():
        cells = pc.utf8_trim_whitespace(cells)
        buffers = CellBuffers(cells)
    if buffers.has_any_byte(b"'") and pc.any(pc.starts_with(cells, "'")).as_py():
        return None
    cells, applied_tokens = _replace_missing_with_null(cells, buffers, choose_text_missing_tokens(sample))
    values = to_text_array(cells)
    return ParsedColumn(values, describe_missing_tokens(applied_tokens), applied_tokens)


def try_keep_plain_text(request: ColumnRequest, distinct: DistinctCells) -> ParsedColumn | None:
    """Use the cells as they are, if they need no trimming, unescaping or merging, and only empty ones are missing."""
    if (
        request.missing_tokens is not None
        or request.reference_categories is not None
        or len(distinct.raw_cells) > 5_000
    ):
        return None
    cells = distinct.raw_cells.to_pylist()
    text = "".join(cells)
    if not (text.isascii() and text.isprintable()) or len(set(map(str.lower, cells))) < len(cells):
        return None
    lines = "\n" + "\n".join(cells) + "\n"
    if any(edge in lines for edge in ("\n ", " \n", "\n'")) or not _MISSING_TOKEN_SET.isdisjoint(cells):
        return None
    column = distinct.column
    if "" in cells:
        column = set_null(column, CellBuffers(column).find_empty_cells())
    return ParsedColumn(to_text_array(column))


def _replace_missing_with_null(
    cells: pa.ChunkedArray, buffers: CellBuffers, missing_tokens: tuple[str, ...]
) -> tuple[pa.ChunkedArray, tuple[str, ...]]:
    """Return the new cells, and the `missing_tokens` that were present."""
    may_have_tokens = buffers.has_any_byte(b"?Nn#")  # every token in MISSING_TOKENS contains one of these
    is_missing = is_in(cells, ("", *missing_tokens)) if may_have_tokens else buffers.find_empty_cells()
    if not is_missing.any():
        return cells, ()
    return set_null(cells, is_missing), get_present_tokens(cells, is_missing) if may_have_tokens else ()
