"""Cells of a number or date column that do not parse: when they make it text, and how the user is told."""

import numpy as np
import pyarrow as pa

from explorer.formatting import MAX_LISTED_ITEMS, format_count, format_list, format_value, quote_text
from explorer.tables.column_types import ColumnType
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, ReadChoice
from explorer.tables.reader.inference.column import ColumnRequest, DistinctCells
from explorer.tables.reader.inference.numbers import parse_numbers
from explorer.tables.reader.inference.quantities import remove_trailing_words
from explorer.tables.reader.options import DecimalMark, ReadOptions
from explorer.tables.schema import ColumnSchema

MAX_INVALID_SHARE = 0.05


def has_few_invalid_cells(is_invalid: np.ndarray, is_missing: np.ndarray, counts: np.ndarray) -> bool:
    """Return whether invalid cells are rare, or are at most 3 distinct strings among over 20 distinct values."""
    invalid_row_count, filled_row_count = counts[is_invalid].sum(), counts[~is_missing].sum()
    is_rare = invalid_row_count <= max(MAX_INVALID_SHARE * filled_row_count, min(2, filled_row_count // 4))
    return bool(is_rare or (is_invalid.sum() <= 3 and (~is_missing & ~is_invalid).sum() > 20))


def is_categorical(numbers: np.ndarray, counts: np.ndarray) -> bool:
    """Return whether a few numbers repeat, as in 2, 3, 4, "5 or more", where text loses less than missing values."""
    distinct_count = len(np.unique(numbers[~np.isnan(numbers)]))
    return bool(distinct_count <= 10 and 2 * distinct_count <= counts.sum())


def extract_numbers(cells: pa.Array, decimal: DecimalMark | None) -> np.ndarray:
    """Return the number that precedes the words of each cell, or NaN."""
    number_cells = remove_trailing_words(cells)
    return np.where(np.asarray(number_cells) == np.asarray(cells), np.nan, parse_numbers(number_cells, decimal or "."))


def describe_text_fallback(
    request: ColumnRequest, distinct: DistinctCells, is_invalid: np.ndarray, schema: ColumnSchema
) -> Diagnostic:
    choice = _build_type_choice(request, "Read as numbers", "number")
    problem, outcome = f"with no {_get_noun(schema)}", ", so the column was read as text."
    return _build_diagnostic(request, distinct, is_invalid, problem, outcome, [choice])


def describe_invalid_cells(
    request: ColumnRequest,
    distinct: DistinctCells,
    is_invalid: np.ndarray,
    schema: ColumnSchema,
    is_extractable: np.ndarray,
    values: np.ndarray,
) -> Diagnostic:
    """`is_invalid`, `is_extractable` and `values` have an element for each distinct cell."""
    is_extracted = is_invalid & ~np.isnan(values)
    problem, outcome, choices = f"with no {_get_noun(schema)}", "; such cells were read as missing.", []
    if (is_extractable & ~is_extracted).any():
        choices.append(ReadChoice("Keep their numbers", ReadOptions(extract_numbers=((request.name, True),))))
    if is_extracted.any():
        index = is_extracted.argmax()
        problem = "with words"
        outcome = f"; {quote_text(distinct.cells[index].as_py())} was read as {format_value(float(values[index]))}"
        outcome += ", and some others as missing." if (is_invalid & ~is_extracted).any() else "."
        choices.append(ReadChoice("Read them as missing", ReadOptions(extract_numbers=((request.name, False),))))
    if request.reference_schema is None:
        choices.append(_build_type_choice(request, "Read the column as text", "text"))
    return _build_diagnostic(request, distinct, is_invalid, problem, outcome, choices)


def _get_noun(schema: ColumnSchema) -> str:
    if schema.is_clock_time:
        return "time"
    return f"number in {schema.display_unit}" if schema.display_unit else schema.column_type


def _build_type_choice(request: ColumnRequest, label: str, column_type: ColumnType) -> ReadChoice:
    return ReadChoice(label, ReadOptions(column_types=((request.name, column_type),)))


def _build_diagnostic(
    request: ColumnRequest,
    distinct: DistinctCells,
    is_invalid: np.ndarray,
    problem: str,
    outcome: str,
    choices: list[ReadChoice],
) -> Diagnostic:
    row_indices = np.flatnonzero(is_invalid[distinct.codes])
    row_labels = request.row_ids + 1 if request.row_labels is None else request.row_labels
    examples = [
        f"{quote_text(distinct.cells[distinct.codes[index]].as_py())} in row {row_labels[index]}"
        for index in row_indices[:MAX_LISTED_ITEMS]
    ]
    message = (
        f"{quote_text(request.name)} has {format_count(len(row_indices), 'cell')} {problem}: "
        f"{format_list(examples, len(row_indices))}{outcome}"
    )
    row_ids = request.row_ids[row_indices]
    return Diagnostic(message, DiagnosticType.INVALID_CELLS, request.column_id, row_ids, tuple(choices))
