"""Values, numbers and lists as text, identical on every page and in every export."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

MAX_LISTED_ITEMS = 5

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def normalize_number(value: float) -> float | int:
    """Return an `int` for an integral float, so that 3.0 is displayed as 3."""
    return int(value) if float(value).is_integer() and abs(value) < 1e16 else float(value)


def format_value(value: Any) -> str:
    """Format a cell or a threshold without rounding: the text parses back to `value`."""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        is_positional = 1e-9 <= abs(value) < 1e16
        return np.format_float_positional(value, trim="-") if is_positional else str(normalize_number(value))
    return str(value)


def format_set(values: Iterable[str]) -> str:
    return "{" + ", ".join(values) + "}"


def format_number(value: float, decimal_count: int | None = None) -> str:
    """Round a statistic for display, by default to `choose_decimal_count(value)` decimals."""
    if math.isnan(value):
        return "n/a"
    if abs(value) >= 1e15 or 0 < abs(value) < 1e-7:
        return f"{value:.2e}"
    return f"{value + 0.0:,.{choose_decimal_count(value) if decimal_count is None else decimal_count}f}"


def choose_decimal_count(value: float) -> int:
    """Return 3, or enough for two significant digits below 0.01, or fewer from 100 up."""
    magnitude = abs(value)
    if magnitude >= 100:
        return 0 if magnitude >= 10_000 else 1
    return 3 if not 1e-7 <= magnitude < 0.01 else 1 - math.floor(math.log10(magnitude))


def format_percent(fraction: float) -> str:
    """Round to one decimal, but print 0% and 100% only when exact."""
    if 0 < fraction < 0.0005 or 0.9995 <= fraction < 1:
        return ">99.9%" if fraction > 0.5 else "<0.1%"
    return f"{fraction * 100:.1f}".removesuffix(".0") + "%"


def format_weight(weight: float) -> str:
    """Format a count of rows, which sample weights and C4.5 can make fractional: 1,200 or 3.54 or 0.0012."""
    if 0 < weight < 0.01:
        return format_number(weight)
    return f"{weight + 0.0:,.2f}".rstrip("0").removesuffix(".")


def format_count(count: float, noun: str, plural: str | None = None) -> str:
    return f"{format_weight(count)} {noun if count == 1 else plural or f'{noun}s'}"


def format_leaf_count(count: int) -> str:
    return format_count(count, "leaf", "leaves")


def format_list(items: Sequence[str], total_count: int | None = None) -> str:
    """Join the first `MAX_LISTED_ITEMS` of `total_count` items, as in "a, b and c" or "a, b, c, d, e and 7 more"."""
    parts = list(items[:MAX_LISTED_ITEMS])
    if omitted_count := (total_count or len(items)) - len(parts):
        parts.append(f"{omitted_count:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def quote_text(text: str) -> str:
    """Quote user text for a message, on one line of at most 60 characters."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:57] + '...'}”"


def truncate_text(text: str, max_length: int) -> str:
    """Remove the middle, because similar names often differ only at the end."""
    head_length = max_length * 3 // 5
    return text if len(text) <= max_length else f"{text[:head_length]}…{text[head_length + 1 - max_length :]}"


def to_single_line(text: object) -> str:
    """Replace line breaks and other unprintable characters with spaces."""
    return _UNPRINTABLE.sub(" ", str(text))
