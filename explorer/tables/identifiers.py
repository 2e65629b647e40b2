"""Detect row numbers, identifiers and other columns by which a tree would memorize rows."""

import re

import numpy as np
import pandas as pd

from explorer.tables.column_names import tokenize_name
from explorer.tables.column_types import get_column_type

_IDENTIFIER_TOKENS = frozenset(("id", "rid", "tid", "uid", "uuid", "guid", "key", "index", "row", "serial", "#"))
_COUNTER_TOKENS = frozenset(("no", "nr", "num", "number", "example", "instance", "case", "sample", "record", "day"))
_NUMBERING_TOKEN = re.compile(r"no|nr|номер|.*(?:number|nummer|n[uú]m[eé]ro|编号|編號|番号|번호)")
# Values cannot tell 1 to 10 hours of study from rows 1 to 10, so a name that denotes a quantity keeps the column.
_QUANTITY_TOKEN = re.compile(
    r"hours?|hrs|horas?|heures?|ore|(?:lern)?stunden|uren|godziny|часы|часов|.*(?:小时|时间|時間|시간|年龄|年齢|나이).*"
    r"|stud(?:y|ied)|studytime|minutes?|mins|seconds|days|weeks|months|years|yrs|años|ans|jahre|anos|anni|duration"
    r"|age|edad|âge|alter|idade|età|возраст|experience|experiencia|tenure|size|height|weight|length|width|depth"
    r"|distance|speed|temp|temperature|dose|dosage|price|cost|income|salary|amount|quantity|qty|count|units|visits"
    r"|score|rating|rank|level|grade|marks|points|rooms|bedrooms|children|absences|attempts|cm|mm|km|kg|mg"
)
_VARIABLE_NAME = re.compile(r"[a-hk-mo-z]\d?")  # such as x or A1; i, j and n are counters

_MIN_ROW_COUNT = 5
_MIN_ROW_COUNT_WITH_GAPS = 10
# From this many rows, a measurement is unlikely to have a counter's values, wherever its column is.
_LARGE_ROW_COUNT = 30
_MIN_UNIT_STEP_SHARE = 0.25
_MIN_SERIAL_NUMBER = 10_000


def get_exclusion_reason(column: pd.Series, is_first: bool = False, is_only_feature: bool = False) -> str | None:
    """Return why `column` is no feature by default, for display, or None."""
    column_type = get_column_type(column)
    if column_type == "date":
        return None
    tokens = tokenize_name(column.name) or [""]
    has_id_name = tokens[-1] in _IDENTIFIER_TOKENS or tokens[0] == "id"
    values = column.dropna()
    row_count = len(values)
    if column_type == "number":
        numbers = values.to_numpy()
        if row_count < 3 or (numbers[:100] % 1).any():
            return None
        if has_id_name:
            return "an identifier" if len(pd.unique(numbers)) >= 0.9 * row_count else None
        if _is_row_number(numbers, tokens, is_first, is_only_feature):
            return "a row number"
        has_numbering_name = _NUMBERING_TOKEN.fullmatch(tokens[-1]) and not is_only_feature
        return "an identifier" if has_numbering_name and row_count >= _LARGE_ROW_COUNT and values.is_unique else None
    distinct_count = values.nunique()
    is_unique = distinct_count == row_count
    if is_unique and row_count > 2 and (has_id_name or tokens[-1] == "name" or _has_serial_codes(values)):
        return "an identifier"
    if row_count >= 15 and distinct_count >= 0.9 * row_count:
        return "a different value in every row" if is_unique else "a different value in nearly every row"
    if distinct_count > 50 and row_count < 5 * distinct_count:
        return f"{distinct_count:,} values, with under 5 rows each"
    return None


def _is_row_number(numbers: np.ndarray, tokens: list[str], is_first: bool, is_only_feature: bool) -> bool:
    is_large, minimum, maximum = len(numbers) >= _LARGE_ROW_COUNT, float(numbers.min()), float(numbers.max())
    is_year_range = minimum >= 1500 and maximum <= 2200
    if is_year_range or minimum < 0 or any(map(_QUANTITY_TOKEN.fullmatch, tokens)):
        return False
    steps = np.diff(numbers if numbers[0] < numbers[-1] else numbers[::-1])
    if not (steps > 0).all():
        is_full_range = maximum - minimum == len(numbers) - 1
        return is_first and is_large and is_full_range and not is_only_feature and pd.Index(numbers).is_unique
    unit_step_share = float((steps == 1).mean())
    if tokens[-1] in _COUNTER_TOKENS and unit_step_share >= _MIN_UNIT_STEP_SHARE:
        return True
    if is_only_feature:
        return False
    is_serial_range = minimum >= _MIN_SERIAL_NUMBER and maximum < 1.5 * minimum
    if is_large:
        return unit_step_share >= _MIN_UNIT_STEP_SHARE or (is_first and is_serial_range)
    if _VARIABLE_NAME.fullmatch("".join(tokens)) or 3 < minimum < 100:
        return False
    if not is_first:
        return len(numbers) >= _MIN_ROW_COUNT_WITH_GAPS and minimum <= 1 and unit_step_share == 1
    min_row_count = _MIN_ROW_COUNT if unit_step_share == 1 else _MIN_ROW_COUNT_WITH_GAPS
    return len(numbers) >= min_row_count and unit_step_share >= _MIN_UNIT_STEP_SHARE


def _has_serial_codes(values: pd.Series) -> bool:
    """Return whether the first values are one prefix followed by digits, as in D1, D2, D3."""
    matches = [re.fullmatch(r"(\D*)\d+", str(value)) for value in values.iloc[:15]]
    return all(matches) and len({match[1] for match in matches if match}) == 1
