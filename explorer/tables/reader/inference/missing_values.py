"""Tokens and sentinel numbers that denote a missing value."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.formatting import quote_text
from explorer.tables.reader.arrays import ArrowArray, is_full_match, is_in
from explorer.tables.reader.diagnostics import Diagnostic

# Case-sensitive, because Na is sodium and Nan is a name.
MISSING_TOKENS = (
    *("?", "NA", "N/A", "n/a", "NULL", "null", "nan", "NaN", "NAN", "NaT", "<NA>", "\\N"),
    *("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!"),
)
# For number and date columns. In a text column, the additional tokens may be categories.
NUMERIC_MISSING_TOKENS = (
    *MISSING_TOKENS,
    *("-", "--", "---", "–", "—", ".", "..", "...", "…", ":", "na", "Na", "Nan", "Null", "N/a", "n.a.", "N.A."),
)


def choose_text_missing_tokens(distinct_cells: pa.Array) -> tuple[str, ...]:
    categories = distinct_cells.filter(~is_in(distinct_cells, ("", *MISSING_TOKENS)))
    if not len(categories):
        return MISSING_TOKENS
    if pc.mean(pc.utf8_length(categories)).as_py() > 80:  # in free text, these tokens are responses
        return tuple(token for token in MISSING_TOKENS if token not in ("?", "n/a", "N/A"))
    is_two_letter_code = is_full_match(categories[:1000], "[A-Z]{2}") & ~is_in(categories[:1000], ("NO", "OK"))
    if is_two_letter_code.mean() >= 0.4:
        return tuple(token for token in MISSING_TOKENS if token != "NA")
    return MISSING_TOKENS


def get_present_tokens(cells: ArrowArray, is_missing: np.ndarray) -> tuple[str, ...]:
    """Return the distinct non-empty `cells[is_missing]`, in order of first occurrence."""
    return tuple(token for token in cells.filter(is_missing).unique().to_pylist() if token)


def describe_missing_tokens(tokens: Iterable[str]) -> list[Diagnostic]:
    return [Diagnostic(f"{quote_text(token)} was read as missing") for token in tokens]


def describe_sentinel(numbers: np.ndarray) -> list[Diagnostic]:
    """Report a repeated negative integer far below all other `numbers`, such as -999."""
    minimum = np.fmin.reduce(numbers, initial=0)
    if (
        minimum <= -99
        and minimum % 1 == 0
        and 1 < (numbers == minimum).sum() == (numbers < minimum / 4).sum() < len(numbers)
    ):
        return [Diagnostic(f"{minimum:.0f} lies far below all other values; list it as a missing value if it is one")]
    return []
