"""Parse dates and times in common formats."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

TIMESTAMP_TYPE = pa.timestamp("us")
UTC_OFFSET_PATTERN = r".*:\d\d(?:[.,]\d+)? ?[-+]\d\d(?::?\d\d)?"
TWO_DIGIT_YEAR_PATTERN = r"\d\d?[-/. ]\w+[-/. ]\d\d(?: .*)?"

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {key: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for key in (name, name[:3])} | {
    "sept": 9
}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_MONTH_NAME = r"(?P<month>[a-z]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_AMBIGUOUS_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})|(\d\d?)(/)(\d\d?)/(\d\d)|(\d\d)([-.])(\d\d)\10(\d\d)")
_UNAMBIGUOUS_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>(?:1[89]|20)\d\d)[-/](?P<month>\d\d)",
        rf"{_DAY}\.?[-/ ]?(?:of )?{_MONTH_NAME},?[-/ ]?{_YEAR}",
        rf"{_MONTH_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH_NAME}(?:[-/ ]{_DAY})?",
        rf"{_MONTH_NAME},?[-/ ](?P<year>\d{{4}})",
    )
]
_DATE_AND_TIME = re.compile(
    r"^(?P<date>.*?)(?:(?:t|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d+))?)? ?(?P<meridiem>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<offset_sign>[-+])(?P<offset_hour>\d\d):?(?P<offset_minute>\d\d)?)?)?$"
)
DATE_NAME_PATTERN = "|".join([*(name[:3] for name in _MONTH_NAMES.split()), "mon|tue|wed|thu|fri|sat|sun"])
# A date starts with a digit or a name, has two adjacent digits, and is not a plain number.
_DATE_PREFILTER = re.compile(rf"(?=\d|(?i:{DATE_NAME_PATTERN}))(?!\d*[.,]?\d*$).*\d\d")


def get_valid_day_orders(cell: str) -> list[bool]:
    """Return the values of `day_first` with which `cell` parses as a date."""
    if len(cell) > 50 or not _DATE_PREFILTER.match(cell) or not (match := _DATE_AND_TIME.match(cell.lower())):
        return []
    if not _AMBIGUOUS_DATE.search(match["date"]):
        return [True, False] if _parse_date(match["date"], day_first=True) else []
    return [day_first for day_first in (True, False) if _parse_date(match["date"], day_first)]


def detect_day_first(sample_cells: Iterable[str]) -> bool | None:
    """Return the `day_first` that `sample_cells` require, or None if none does or they conflict."""
    required_orders = {orders[0] for orders in map(get_valid_day_orders, sample_cells) if len(orders) == 1}
    return required_orders.pop() if len(required_orders) == 1 else None


def parse_dates(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Return `cells` parsed day first and month first, with NaT where parsing fails."""
    for iso_type in (TIMESTAMP_TYPE, pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            cells[:100].cast(iso_type)  # a failing cast is slow, so test a prefix first
            timestamps = cells.cast(iso_type).to_numpy(zero_copy_only=False, writable=True)
            return timestamps, timestamps
    groups = pc.extract_regex(pc.ascii_lower(cells), "(?s)" + _DATE_AND_TIME.pattern)
    dates = groups.field("date").dictionary_encode()  # far fewer distinct dates than timestamps
    date_texts, times = dates.dictionary.to_pylist(), _parse_times(groups)

    def build_timestamps(day_first: bool) -> np.ndarray:
        return np.array([_parse_date(text, day_first) for text in date_texts], "M8[us]")[dates.indices] + times

    return build_timestamps(day_first=True), build_timestamps(day_first=False)


def _parse_date(text: str, day_first: bool) -> date | None:
    text = _WEEKDAY.sub("", text)
    if match := _AMBIGUOUS_DATE.fullmatch(text):
        first, _, second, year = filter(None, match.groups())
        day, month = (first, second) if day_first else (second, first)
    elif match := next(filter(None, (pattern.fullmatch(text) for pattern in _UNAMBIGUOUS_DATES)), None):
        year, month, day = match["year"], match["month"], match.groupdict().get("day") or "1"
    else:
        return None
    full_year = int(year)
    if len(year) == 2:
        full_year += 1900 if full_year >= 69 else 2000
    try:
        return date(full_year, _MONTH_NUMBERS.get(month) or int(month), int(day))
    except ValueError:
        return None


def _parse_times(groups: pa.StructArray) -> np.ndarray:
    """Convert the time groups of `_DATE_AND_TIME` to timedeltas from midnight UTC."""

    def parse_group(name: str, min_digits: int = 1) -> np.ndarray:
        digits = pc.utf8_slice_codeunits(pc.ascii_rpad(groups.field(name), min_digits, "0"), 0, 6)
        return digits.cast(pa.int64()).to_numpy()

    def has_value(name: str, value: str) -> np.ndarray:
        return np.asarray(pc.equal(groups.field(name), value))

    hours = parse_group("hour")
    hours = np.where(has_value("meridiem", ""), hours, hours % 12 + 12 * has_value("meridiem", "pm"))
    offset_signs = np.where(has_value("offset_sign", "-"), -1, 1)
    offset_minutes = offset_signs * (60 * parse_group("offset_hour") + parse_group("offset_minute"))
    seconds = 60 * (60 * hours + parse_group("minute") - offset_minutes) + parse_group("second")
    times = (seconds * 10**6 + parse_group("fraction", min_digits=6)).astype("m8[us]")
    times[hours > 24] = np.timedelta64("NaT", "us")
    return times
