"""Parse numbers with either decimal mark, thousands separators, currency symbols and accounting signs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.reader.arrays import ArrowArray, is_full_match, to_mask
from explorer.tables.reader.options import DECIMAL_MARKS, DecimalMark
from explorer.tables.units import CURRENCY_PATTERN

SYMBOL_PATTERN = f"(?:{CURRENCY_PATTERN}|%)"
INFINITY_PATTERN = r"(?i:[-+]?(?:inf|infinity|∞))"
MAX_EXACT_INTEGER = 2**53

_SPACE = "[ \u00a0\u202f\u2009]"
_SIGN = "[-+−–]"
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# Two quick tests, which settle most cells.
_POINT_ONLY_NUMBER = re.compile(r"-?\d+\.(?:\d\d?|\d{4,})")
_NUMBER_PREFIX = re.compile(rf"[-+−–(.,\d]|{SYMBOL_PATTERN}")


def _build_number_pattern(decimal: str, thousands: str) -> str:
    western_groups = rf"[1-9]\d{{0,2}}(?:(?:[{thousands}'’]|{_SPACE})\d{{3}})+"
    indian_groups = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    integer = rf"\d+|{western_groups}|{indian_groups}"
    unsigned = rf"(?:(?:{integer})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    prefix, suffix = f"(?:{SYMBOL_PATTERN}{_SPACE}*)", f"(?:{_SPACE}*{SYMBOL_PATTERN})"
    return (
        rf"(?:{_SIGN}?{prefix}?|{prefix}{_SIGN}){unsigned}{suffix}?"
        rf"|{prefix}?\({prefix}?{unsigned}{suffix}?\)|(?:{integer})[{decimal}]\d+-"
    )


_NUMBER_PATTERNS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(_build_number_pattern(".", ","), re.ASCII),
    ",": re.compile(_build_number_pattern(",", "."), re.ASCII),
}


def get_valid_decimal_marks(cell: str) -> tuple[DecimalMark, ...]:
    """Return the decimal marks with which `cell` parses as a number."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell)
    elif cell.isdigit():
        return DECIMAL_MARKS
    elif _POINT_ONLY_NUMBER.fullmatch(cell):
        return (".",)
    if not _NUMBER_PREFIX.match(cell):
        return ()
    return tuple(decimal for decimal, pattern in _NUMBER_PATTERNS.items() if pattern.fullmatch(cell))


def is_plain_number(cell: str, decimal: DecimalMark) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell.replace(decimal, ".")))


def detect_decimal_mark(sample_columns: Iterable[Counter[str]]) -> DecimalMark | None:
    """Return the decimal mark that the numeric `sample_columns` require, or None if none does or they conflict."""
    required_marks: set[DecimalMark] = set()
    for counts in sample_columns:
        mark_counts: Counter[tuple[DecimalMark, ...]] = Counter()
        for cell, count in counts.items():
            mark_counts[get_valid_decimal_marks(cell)] += count
        cell_count = counts.total()
        if 2 * mark_counts[()] < cell_count:
            required_marks.update(mark for mark in DECIMAL_MARKS if 10 * mark_counts[(mark,)] >= cell_count)
    return required_marks.pop() if len(required_marks) == 1 else None


def parse_plain_numbers(cells: pa.Array) -> np.ndarray:
    """Parse float literals, with NaN for other cells."""
    is_valid = is_full_match(cells, _PLAIN_NUMBER.pattern)
    numbers = np.full(len(cells), np.nan)
    numbers[is_valid] = cells.filter(is_valid).cast(pa.float64()).to_numpy()
    return numbers


def parse_numbers(cells: pa.Array, decimal: DecimalMark) -> np.ndarray:
    """Parse plain and formatted numbers, with NaN for other cells."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        # Normalize only cells with full-width digits, because NFKC turns 10² into 102.
        cells = pc.if_else(is_full_match(cells, ".*[０-９].*"), pc.utf8_normalize(cells, "NFKC"), cells)
    if decimal == ".":
        numbers = parse_plain_numbers(cells)
    else:  # the underscore makes a cell with a point invalid
        numbers = parse_plain_numbers(pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", "."))
    indices = np.flatnonzero(np.isnan(numbers))
    if len(indices):
        indices = indices[is_full_match(cells.take(indices), _NUMBER_PATTERNS[decimal].pattern)]
    if len(indices):
        formatted = cells.take(indices)
        digits = pc.replace_substring_regex(formatted, rf"{SYMBOL_PATTERN}|^{_SIGN}|-$|[^-+\deE{decimal}]", "")
        magnitudes = np.abs(pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy())
        numbers[indices] = np.where(is_full_match(formatted, r"\D*[-−–(].*|.*-"), -magnitudes, magnitudes)
    return numbers


def has_numeric_codes(cells: ArrowArray, numbers: np.ndarray) -> bool:
    """Return whether converting `cells` to `numbers` loses a leading zero, or digits beyond float64 precision."""
    is_candidate = numbers == np.floor(numbers)
    if len(cells) > 1_000 and 100 * is_candidate.sum() > len(cells):  # the regex is slow, so filter first
        is_zero_padded = to_mask(pc.starts_with(cells, "0")) & to_mask(pc.greater(pc.binary_length(cells), 1))
        is_candidate &= is_zero_padded | (np.abs(numbers) >= MAX_EXACT_INTEGER)
    if not is_candidate.any():
        return False
    candidates = cells.filter(is_candidate)
    is_inexact = np.abs(numbers[is_candidate]) >= MAX_EXACT_INTEGER
    return bool((is_full_match(candidates, r"0\d+") | (is_inexact & is_full_match(candidates, r"[-+]?\d+"))).any())


def downcast_integers(numbers: np.ndarray) -> np.ndarray:
    """Cast to int64 if all `numbers` are exact integers, so none is NaN."""
    if numbers.dtype.kind == "i":
        return numbers
    is_integral = all((part == np.floor(part)).all() for part in (numbers[:100], numbers))  # the prefix fails fast
    return numbers.astype(np.int64) if is_integral and (np.abs(numbers) < MAX_EXACT_INTEGER).all() else numbers
