"""The column schema: what a column's values mean, learned once by the reader and carried in `DataFrame.attrs`."""

import calendar
import math
import re
from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from explorer import formatting
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.units import CLOCK_UNIT, attach_unit, format_clock_time

type DecimalMark = Literal[".", ","]

# The version of the reading rules. A saved project records it, so increment it with any change to a table's values.
READER_VERSION = 2

TRUE_SPELLINGS = ("true", "t", "yes", "y", "1", "1.0")
FALSE_SPELLINGS = ("false", "f", "no", "n", "0", "0.0")

_ATTRS_KEY = "schemas"
_BOOLEANS = dict.fromkeys(TRUE_SPELLINGS, True) | dict.fromkeys(FALSE_SPELLINGS, False)
_NUMBER = re.compile(r"((?:(?<![\w.)\]])-)?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)")
_UPPER_BOUND_PREFIX = re.compile(r"(?:<=?|≤|under|below|less than|up to|\(-inf-?) *")
_LOWER_BOUND_PREFIX = re.compile(r"(?:>=?|≥|over|above|more than) *")
_ORDINAL_SCALES = [
    {spelling: rank for rank, name in enumerate(names) for spelling in (name, name[:3])}
    for names in (
        [day.name.lower() for day in calendar.Day],
        [month.name.lower() for month in calendar.Month],
        ["none", "low", "small", "medium", "big", "large", "high"],
    )
]


class ColumnSchema(NamedTuple):
    """A tuple of JSON types, because pandas and Arrow serialize `attrs` as JSON."""

    column_type: ColumnType
    unit: str = ""
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    category_order: tuple[str, ...] = ()  # only if the file declares one
    median_magnitude: float = 0.0  # of the non-zero numbers; it tells 0.45 from 45 as the meaning of 45%
    has_unscaled_cells: bool = False  # the file has cells such as 0.38 beside 45%, or 97500 beside 70K
    version: int = READER_VERSION  # version 1 displays no units, and sorts categories as strings

    @property
    def is_clock_time(self) -> bool:
        return self.unit == CLOCK_UNIT

    @property
    def display_unit(self) -> str:
        if self.version < 2:
            return ""
        return "h" if self.is_clock_time else self.unit

    def format_value(self, value: Any) -> str:
        """Format a cell or a threshold with its unit and without rounding: the text parses back to `value`."""
        if self.is_clock_time and math.isfinite(value):
            return format_clock_time(value)
        return self.add_unit(formatting.format_value(value))

    def add_unit(self, number_text: str) -> str:
        return attach_unit(number_text, self.display_unit) if self.display_unit else number_text

    def sort_categories(self, categories: Iterable[str]) -> list[str]:
        """Sort for display: as declared, by weekday, month or size, or else with digits compared as numbers."""
        ordered = sorted(categories)
        if self.version < 2:
            return ordered
        if self.category_order:
            declared_ranks = {category: rank for rank, category in enumerate(self.category_order)}
            return sorted(ordered, key=lambda category: declared_ranks.get(category, math.inf))
        for ranks in _ORDINAL_SCALES:
            if all(category.lower() in ranks for category in ordered):
                return sorted(ordered, key=lambda category: ranks[category.lower()])
        return sorted(ordered, key=_build_natural_key)


class _SchemaMap(dict[Hashable, ColumnSchema]):
    """Never mutated, so pandas can share it where it would deep-copy `attrs` for every derived object."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


def get_column_schema(column: pd.Series) -> ColumnSchema:
    """Return the schema that `column` carries, or a plain one if it has none or its type has since changed."""
    column_type, schemas = get_column_type(column), column.attrs.get(_ATTRS_KEY)
    schema = schemas.get(column.name) if isinstance(schemas, dict) else None
    if isinstance(schema, list) and len(schema) == len(ColumnSchema._fields):  # restored by pandas.read_parquet
        schema = ColumnSchema._make(tuple(field) if isinstance(field, list) else field for field in schema)
    is_current = isinstance(schema, ColumnSchema) and schema.column_type == column_type
    return schema if schema and is_current else ColumnSchema(column_type)


def set_schemas(frame: pd.DataFrame, schemas: Mapping[Any, ColumnSchema]) -> pd.DataFrame:
    """Attach `schemas` to `frame` in place, keeping those of other columns, and return `frame`."""
    frame.attrs[_ATTRS_KEY] = _SchemaMap({**frame.attrs.get(_ATTRS_KEY, {}), **schemas})
    return frame


def format_column(column: pd.Series) -> pd.Series:
    """Return each cell as `ColumnSchema.format_value` writes it. Missing values stay missing."""
    schema = get_column_schema(column)
    codes, values = pd.factorize(column)
    texts = pd.array([schema.format_value(value) for value in values.tolist()], dtype="str")
    return pd.Series(texts.take(codes, allow_fill=True), column.index, name=column.name)


def parse_boolean(value: object) -> bool | None:
    return bool(value) if isinstance(value, bool | np.bool_) else _BOOLEANS.get(str(value).strip().lower())


def match_boolean(value: object, categories: Iterable[str]) -> str | None:
    """Return the category that denotes the same boolean as `value`, if `categories` are a pair such as yes and no."""
    boolean = parse_boolean(value)
    if boolean is None:
        return None
    spellings = list(islice(categories, 3))
    by_lowercase = {spelling.lower(): spelling for spelling in spellings}
    for pair in zip(FALSE_SPELLINGS, TRUE_SPELLINGS, strict=True):
        if len(by_lowercase) == len(spellings) and set(by_lowercase) <= set(pair):
            # Single letters are often codes for something else.
            is_code = pair[0] in ("f", "n") and (len(spellings) < 2 or str(value).lower() in ("t", "f", "y", "n"))
            return None if is_code else by_lowercase.get(pair[boolean])
    return None


def _build_natural_key(category: str) -> list[str | float]:
    """Return alternating text and numbers, with "under 5" before "5-9" and "over 60" after "60"."""
    text = category.casefold().strip("'\"")
    if prefix := _UPPER_BOUND_PREFIX.match(text):
        text, offset = text[prefix.end() :], -math.inf
    elif prefix := _LOWER_BOUND_PREFIX.match(text):
        text, offset = text[prefix.end() :], math.inf
    else:
        text, offset = text.lstrip("(["), 0
    parts = _NUMBER.split(text)
    key: list[str | float] = [float(part.replace(",", "")) if index % 2 else part for index, part in enumerate(parts)]
    return [*key[:2], offset, *key[2:]] if len(key) > 1 else key
