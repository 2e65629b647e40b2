"""Numbers with a unit, such as 150 g, €30, 45% or 17:10, and their conversion to one unit for each column."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.reader.arrays import is_full_match, is_in
from explorer.tables.reader.inference.missing_values import NUMERIC_MISSING_TOKENS
from explorer.tables.schema import ColumnSchema
from explorer.tables.units import (
    CURRENCY_PATTERN,
    KNOWN_SUFFIXES,
    MULTIPLIERS,
    get_conversion_factor,
    normalize_currency,
    split_currency,
)

_DIGITS = r"[-+]?[\d.,]*\d"
# Excludes codes, in which capitals directly follow the digits (4WD, 12A), and ordinals (4th).
_ANY_MEASUREMENT = re.compile(_DIGITS + r"(?: ?(°[CF]?|K|[KMGT]B|(?!st$|nd$|rd$|th$)[a-zµ][a-zA-Z/²³]*)| ([A-Za-z/]+))")
_AMOUNT = rf"-?(?:(?:{CURRENCY_PATTERN}) ?)?{_DIGITS}"
_KNOWN_MEASUREMENT = re.compile(rf"{_AMOUNT} ?(?:{'|'.join(sorted(KNOWN_SUFFIXES))})")
_CLOCK_TIME = re.compile(
    r"(?P<sign>-?)(?P<hour>\d{1,4})(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?)?"
    r"(?: ?(?P<meridiem>[ap])\.?m\.?)?",
    re.IGNORECASE | re.ASCII,
)
_MAGNITUDE_SAMPLE_SIZE = 1_000


class CellUnits(NamedTuple):
    """The currency and the suffix of each cell, or empty strings."""

    currencies: np.ndarray
    suffixes: np.ndarray


def detect_suffixes(distinct_cells: pa.Array, first_cells: list[str], version: int) -> frozenset[str]:
    """Return the suffixes that a column of measurements may use, or none if `distinct_cells` are not one.

    Only a suffix in `first_cells` is considered, so that other columns cost almost nothing.
    """
    suffix = next((match[1] or match[2] for match in map(_ANY_MEASUREMENT.fullmatch, first_cells) if match), None)
    has_known_suffix = version > 1 and any(map(_KNOWN_MEASUREMENT.fullmatch, first_cells))
    if not (suffix or has_known_suffix):
        return frozenset()
    cells = distinct_cells.filter(~is_in(distinct_cells, ("", *NUMERIC_MISSING_TOKENS)))
    if has_known_suffix:
        is_known = is_full_match(cells, _KNOWN_MEASUREMENT.pattern)
        if is_known.mean() >= 0.5 and (is_known | is_full_match(cells, _AMOUNT)).mean() >= 0.9:
            return KNOWN_SUFFIXES
    if suffix is None:
        return frozenset()
    spellings = _get_spellings(suffix) if version > 1 else frozenset([suffix])
    if is_full_match(cells, f"{_DIGITS} ?(?:{'|'.join(spellings)})").mean() < 0.9:
        return frozenset()
    return spellings | KNOWN_SUFFIXES if version > 1 else spellings


def get_accepted_suffixes(unit: str) -> frozenset[str]:
    """Return the suffixes to recognize in a column of `unit`."""
    suffix = split_currency(unit)[1]
    return KNOWN_SUFFIXES | _get_spellings(suffix) if suffix else frozenset(MULTIPLIERS)


def _get_spellings(suffix: str) -> frozenset[str]:
    singular = suffix.removesuffix("s")
    return frozenset([singular, f"{singular}s"] if len(singular) > 2 else [suffix])


def split_units(cells: pa.Array, suffixes: Iterable[str]) -> tuple[pa.Array, CellUnits]:
    """Return `cells` without any of `suffixes`, and their units. Currencies stay, because a sign may precede them."""
    units = CellUnits(np.full(len(cells), "", object), np.full(len(cells), "", object))
    has_symbols = ~is_full_match(cells, r"[-+\d.,]*")
    if not has_symbols.any():
        return cells, units
    candidates = cells.filter(has_symbols)
    suffix_pattern = rf"(?P<digit>\d)[ \x{{a0}}\x{{202f}}]?(?P<suffix>{'|'.join(map(re.escape, suffixes)) or '$^'})$"
    currencies = pc.extract_regex(candidates, f"(?P<currency>{CURRENCY_PATTERN})").field(0).dictionary_encode()
    signs = np.array([normalize_currency(currency) for currency in currencies.dictionary.to_pylist()], object)
    units.currencies[has_symbols] = signs[currencies.indices.to_numpy()]
    units.suffixes[has_symbols] = pc.extract_regex(candidates, suffix_pattern).field(1).to_numpy(zero_copy_only=False)
    if (is_percent := (units.suffixes == "") & is_full_match(cells, ".*%.*")).any():  # as in (45%) and %45
        units.suffixes[is_percent] = "%"
    return pc.replace_substring_regex(cells, suffix_pattern, r"\1"), units


def learn_unit(numbers: np.ndarray, units: CellUnits, counts: np.ndarray) -> ColumnSchema:
    """Return a schema with the most frequent currency and suffix. `counts` holds the row count of each number."""
    counts = np.where(np.isnan(numbers), 0, counts)

    def find_mode(labels: np.ndarray) -> str:
        totals = {label: counts[labels == label].sum() for label in sorted(set(labels) - {""})}
        return max((label for label in totals if totals[label]), key=totals.__getitem__, default="")

    suffix = find_mode(units.suffixes)
    is_bare = (units.suffixes == "") & (counts > 0)
    if 2 * counts[is_bare].sum() > counts.sum():
        suffix = ""
    unit = find_mode(units.currencies) + suffix if suffix in ("", *MULTIPLIERS) else suffix
    schema = ColumnSchema("number", unit, median_magnitude=measure_magnitude(numbers[units.suffixes == suffix]))
    if suffix not in MULTIPLIERS or not is_bare.any():
        return schema
    has_several_multipliers = len(set(units.suffixes[counts > 0]) - {""}) > 1  # as in 950, 1.2K, 3M
    is_unscaled = has_several_multipliers or is_unscaled_magnitude(measure_magnitude(numbers[is_bare]), schema)
    return schema._replace(has_unscaled_cells=bool(is_unscaled))


def measure_magnitude(numbers: np.ndarray) -> float:
    """Return the median absolute value of a sample of the non-zero `numbers`, or 0 if there is none."""
    magnitudes = np.abs(numbers[:: len(numbers) // _MAGNITUDE_SAMPLE_SIZE + 1])
    magnitudes = np.sort(magnitudes[(magnitudes > 0) & (magnitudes < np.inf)])
    return float(magnitudes[len(magnitudes) // 2]) if len(magnitudes) else 0.0


def is_unscaled_magnitude(magnitude: float | np.ndarray, schema: ColumnSchema) -> np.ndarray:
    """Return whether a bare number lacks the column's multiplier, as 0.38 does beside 45% and 97500 beside 70K."""
    multiplier = MULTIPLIERS.get(split_currency(schema.unit)[1])
    if multiplier is None or not schema.median_magnitude:
        return np.zeros(np.shape(magnitude), bool)
    midpoint = schema.median_magnitude * multiplier**0.5  # between the two scales, geometrically
    return np.greater(magnitude, midpoint) if multiplier > 1 else np.less_equal(magnitude, min(midpoint, 1))


def convert_units(
    numbers: np.ndarray, units: CellUnits, schema: ColumnSchema, is_unscaled: bool | np.ndarray = False
) -> np.ndarray:
    """Return `numbers` in the unit of `schema`, with NaN where no conversion exists.

    A bare number is in that unit already, except where `is_unscaled`.
    """
    currency, suffix = split_currency(schema.unit)
    factors = np.ones(len(numbers))
    for cell_suffix in set(units.suffixes) - {""}:
        factors[units.suffixes == cell_suffix] = _get_factor(cell_suffix, suffix, schema) or np.nan
    factors[(units.suffixes == "") & is_unscaled] = 1 / MULTIPLIERS.get(suffix, 1)
    if currency or suffix not in ("", *MULTIPLIERS) or suffix == "%":
        factors[(units.currencies != "") & (units.currencies != currency)] = np.nan
    return scale_numbers(numbers, factors)


def _get_factor(cell_suffix: str, column_suffix: str, schema: ColumnSchema) -> float | None:
    if column_suffix:
        return get_conversion_factor(cell_suffix, column_suffix)
    if cell_suffix != "%":
        return MULTIPLIERS.get(cell_suffix)
    if schema.unit:
        return None
    return 0.01 if 0 < schema.median_magnitude <= 1 else 1


def scale_numbers(numbers: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
    """Multiply, and round to 15 digits so that 1.1 kg is exactly 1100 g."""
    with np.errstate(over="ignore"):
        products = numbers * factors
    is_changed = np.isfinite(products) & (products != numbers)
    distinct_products, codes = np.unique(products[is_changed], return_inverse=True)
    products[is_changed] = np.array([float(f"{product:.15g}") for product in distinct_products])[codes]
    return products


def parse_clock_time(cell: str) -> float:
    """Return the hours in text such as 17:10, 5:10:30 pm or 36:00, or NaN."""
    match = _CLOCK_TIME.fullmatch(cell)
    if not match or not (match["minute"] or match["meridiem"]):
        return np.nan
    hour = int(match["hour"])
    if match["meridiem"]:
        if hour > 12:
            return np.nan
        hour = hour % 12 + 12 * (match["meridiem"] in "pP")
    seconds = 3600 * hour + 60 * int(match["minute"] or 0) + float((match["second"] or "0").replace(",", "."))
    return (-seconds if match["sign"] else seconds) / 3600


def parse_clock_times(cells: pa.Array) -> np.ndarray:
    return np.array([parse_clock_time(cell) for cell in cells.to_pylist()], float)


def remove_trailing_words(cells: pa.Array) -> pa.Array:
    """Reduce "977 combined" to "977". A cell with further digits, such as "3 to 5", is unchanged."""
    return pc.replace_substring_regex(cells, rf"^({_AMOUNT})\D+$", r"\1")


def is_plausible(numbers: np.ndarray, schema: ColumnSchema) -> np.ndarray:
    """Return whether `numbers`, whose words were removed, are within a factor of 10 of a column without a unit."""
    magnitudes, median = np.abs(numbers), schema.median_magnitude
    return (magnitudes >= median / 10) & (magnitudes <= median * 10) & (not split_currency(schema.unit)[1])
