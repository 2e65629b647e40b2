"""Parse a column's distinct cells, choosing its decimal mark or date order.

`counts` holds the row count of each cell. A cell that fails to parse becomes NaN or NaT.
"""

import numpy as np
import pyarrow as pa

from explorer.formatting import quote_text
from explorer.tables.reader.arrays import is_full_match
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, ReadChoice
from explorer.tables.reader.inference.column import FormatHints, ParsedColumn
from explorer.tables.reader.inference.dates import TWO_DIGIT_YEAR_PATTERN, UTC_OFFSET_PATTERN, parse_dates
from explorer.tables.reader.inference.numbers import (
    INFINITY_PATTERN,
    parse_numbers,
    parse_plain_numbers,
)
from explorer.tables.reader.options import DecimalMark, ReadOptions

DECIMAL_COMMA_CLAUSE = Diagnostic("the comma was read as the decimal mark")


def resolve_numbers(cells: pa.Array, counts: np.ndarray, hints: FormatHints) -> ParsedColumn[np.ndarray]:
    clauses: list[Diagnostic] = []
    if hints.decimal:
        decimal, numbers = hints.decimal, parse_numbers(cells, hints.decimal)
    else:
        decimal, numbers, clauses = _infer_decimal_mark(cells, counts, hints)
    if hints.is_workbook:
        numbers = np.where(np.isnan(numbers), parse_plain_numbers(cells), numbers)
    if decimal == ",":
        clauses.append(DECIMAL_COMMA_CLAUSE)
    unparsed_indices = np.flatnonzero(np.isnan(numbers))
    numbers[unparsed_indices[is_full_match(cells.take(unparsed_indices), INFINITY_PATTERN)]] = np.inf
    return ParsedColumn(numbers, clauses, decimal=decimal)


def _infer_decimal_mark(
    cells: pa.Array, counts: np.ndarray, hints: FormatHints
) -> tuple[DecimalMark, np.ndarray, list[Diagnostic]]:
    """Return the decimal mark, the parsed numbers and the clauses that describe the choice."""
    point_values, comma_values = parse_numbers(cells, "."), parse_numbers(cells, ",")
    is_point_valid, is_comma_valid = ~np.isnan(point_values), ~np.isnan(comma_values)
    is_point_only, is_comma_only = is_point_valid & ~is_comma_valid, is_comma_valid & ~is_point_valid
    if hints.separator == "," and hints.detected_decimal != "," and 10 * counts[is_comma_only].sum() < counts.sum():
        is_comma_only[:] = False  # in a comma-separated file, a rare "2,4" is more likely a list
    ambiguous_indices = np.flatnonzero((point_values != comma_values) & is_point_valid & is_comma_valid)
    example = cells[ambiguous_indices[0]].as_py() if len(ambiguous_indices) else ""
    point_margin = counts[is_point_only].sum() - counts[is_comma_only].sum()
    decimal: DecimalMark = "."
    if point_margin < 0:
        decimal = ","
    elif point_margin == 0 and example:
        integer_count = int((point_values == comma_values).sum())
        decimal = hints.detected_decimal or _guess_decimal_mark(example, integer_count, hints)
    default_values = point_values if decimal == "." else comma_values
    numbers = np.where(is_point_only, point_values, np.where(is_comma_only, comma_values, default_values))

    clauses = []
    if is_point_only.any() and is_comma_only.any():
        clauses.append(Diagnostic("both the point and the comma were read as decimal marks", DiagnosticType.AMBIGUITY))
    elif example and point_margin == 0 and not hints.detected_decimal:
        message = (
            f"{quote_text(example)} was read as {numbers[ambiguous_indices[0]]:g}, but nothing shows whether it has "
            "decimals or thousands; choose the decimal mark if that is wrong"
        )
        alternative = (comma_values if decimal == "." else point_values)[ambiguous_indices[0]]
        choice = ReadChoice(f"Read as {alternative:g}", ReadOptions(decimal="," if decimal == "." else "."))
        clauses.append(Diagnostic(message, DiagnosticType.AMBIGUITY, choices=(choice,)))
    elif (
        decimal == "."
        and (example or is_point_only.any())
        and is_full_match(cells, r".*\d,\d{3}.*")[is_point_valid].any()
    ):
        clauses.append(Diagnostic("commas were read as thousands separators"))
    return decimal, numbers, clauses


def _guess_decimal_mark(example: str, integer_count: int, hints: FormatHints) -> DecimalMark:
    """Guess for a column in which every point or comma precedes exactly three digits, as in `example`."""
    if hints.separator != ";":
        return "."
    is_thousands_separator = integer_count >= 3  # measurements with three decimals are rarely integers
    return "," if ("," in example) != is_thousands_separator else "."


def resolve_dates(cells: pa.Array, counts: np.ndarray, hints: FormatHints) -> ParsedColumn[np.ndarray]:
    day_first_values, month_first_values = parse_dates(cells)
    clauses = []
    if is_full_match(cells[:100], UTC_OFFSET_PATTERN).any():
        clauses.append(Diagnostic("times with a zone were converted to UTC"))
    if is_full_match(cells[:100], TWO_DIGIT_YEAR_PATTERN).any():
        clauses.append(Diagnostic("two-digit years were read as 1969 to 2068"))
    differing_indices = np.flatnonzero(day_first_values.view(np.int64) != month_first_values.view(np.int64))
    if not len(differing_indices):
        return ParsedColumn(day_first_values, clauses)

    day_first_margin = counts[np.isnat(month_first_values)].sum() - counts[np.isnat(day_first_values)].sum()
    day_first = hints.day_first
    if day_first is None:
        day_first = bool(day_first_margin > 0) if day_first_margin else hints.detected_day_first
    diagnostic_type, caveat, choices = DiagnosticType.INFO, "", []
    if day_first is None:
        example = cells[differing_indices[0]].as_py()
        day_first = "." in example[:3] or hints.separator == ";" or "," in (hints.decimal, hints.detected_decimal)
        diagnostic_type = DiagnosticType.AMBIGUITY
        caveat = f", but {quote_text(example)} and the rest fit either order; choose the other if that is wrong"
        choices.append(
            ReadChoice(f"Read the {'month' if day_first else 'day'} first", ReadOptions(day_first=not day_first))
        )
    message = f"dates were read with the {'day' if day_first else 'month'} first{caveat}"
    clauses.append(Diagnostic(message, diagnostic_type, choices=tuple(choices)))
    return ParsedColumn(day_first_values if day_first else month_first_values, clauses, day_first=day_first)
