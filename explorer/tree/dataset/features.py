"""Encode any pandas column as float64: a number as itself, a date in microseconds, a category as its sorted index."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from explorer.errors import TableError
from explorer.formatting import normalize_number
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.reader import convert_column
from explorer.tables.schema import ColumnSchema, get_column_schema, match_boolean
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.string_hash import factorize_strings

UNSEEN_CATEGORY = -1.0

_MAX_EXACT_INTEGER = 2**53  # in a float64
_TYPES_BY_INFERRED_DTYPE: dict[str, ColumnType] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal"), "number"),
    **dict.fromkeys(("date", "datetime", "datetime64"), "date"),
}


@dataclass(frozen=True)
class FeatureEncoder:
    name: Any
    column_type: ColumnType
    schema: ColumnSchema
    categories: tuple[str, ...] = ()  # the sorted training values of a text column, or all values of an ordered one
    origin: int = 0  # subtracted from integers that a float64 cannot hold exactly
    is_ordered: bool = False
    is_float32: bool = False

    @classmethod
    def fit(cls, name: Hashable, column: pd.Series, out: FloatArray) -> Self:
        """Create the encoder for a training column, and write the encoded column to `out`."""
        column_type, schema = infer_column_type(column), get_column_schema(column)
        if column_type == "text":
            codes, labels = factorize_as_text(column)
            dtype = column.dtype
            is_ordered = isinstance(dtype, pd.CategoricalDtype) and bool(dtype.ordered)
            all_labels = map(_to_label, column.cat.categories.tolist()) if is_ordered else sorted(labels)
            encoder = cls(name, column_type, schema, tuple(filter(None, dict.fromkeys(all_labels))), 0, is_ordered)
            encoder._remap_codes(codes, labels, out)
            return encoder
        encoder = cls(name, column_type, schema._replace(column_type=column_type), is_float32=has_float32_dtype(column))
        encoder.encode_column(column, out)
        may_be_integer = column_type == "number" and column.dtype.kind != "f"
        if may_be_integer and max(map(abs, get_value_range(out))) >= _MAX_EXACT_INTEGER:
            encoder = replace(encoder, origin=_choose_origin(name, column, out))
            encoder.encode_column(column, out)
        return encoder

    @property
    def is_categorical(self) -> bool:
        return self.column_type == "text"

    @property
    def has_thresholds(self) -> bool:
        return self.is_ordered or not self.is_categorical

    @cached_property
    def display_ranks(self) -> IntArray | None:
        """Each category's position in display order, or None if that is its code."""
        ordered = self.categories if self.is_ordered else tuple(self.schema.sort_categories(self.categories))
        return None if ordered == self.categories else np.argsort([*map(self._codes_by_category.__getitem__, ordered)])

    def sort_categories(self, categories: Iterable[str]) -> list[str]:
        """Sort some of `self.categories` in display order."""
        codes, ranks = self._codes_by_category, self.display_ranks
        return sorted(
            categories, key=lambda category: codes[category] if ranks is None else ranks[int(codes[category])]
        )

    def encode_input(self, column: pd.Series, out: FloatArray) -> None:
        """Encode a column to predict on, which may hold text to parse, or numbers in another unit."""
        self.encode_column(convert_column(column, self.schema), out)

    def encode_column(self, column: pd.Series, out: FloatArray) -> None:
        """Write NaN for a missing value, and `UNSEEN_CATEGORY` for a category that is not in `categories`."""
        if self.is_categorical:
            self._remap_codes(*factorize_as_text(column), out)
            return
        try:
            values = to_numeric_array(column) if self.column_type == "number" else _to_microseconds(column)
            # Adding zero normalizes -0.0 to 0.0.
            np.add(values, 0.0, out=out)
            if self.origin:
                is_finite = np.isfinite(out)
                out[is_finite] = [self.encode_value(value) for value in column[is_finite].tolist()]
        except (ValueError, TypeError, OverflowError) as error:
            raise TableError(f"Column {self.name} must hold {self.column_type}s. {error}") from error

    def encode_value(self, value: Any) -> float:
        if self.is_categorical:
            return self._codes_by_category.get(value, UNSEEN_CATEGORY)
        if self.column_type == "date":
            return float(_to_microseconds(pd.Series([value]))[0])
        return float(Fraction(value) - self.origin if self.origin else value)

    def decode_value(self, code: float) -> Any:
        if self.is_categorical:
            return self.categories[int(code)]
        if self.column_type == "date":
            return pd.Timestamp(np.datetime64(int(code), "us"))
        return self.origin + int(code) if self.origin else normalize_number(code)

    @cached_property
    def _codes_by_category(self) -> dict[str, float]:
        return {category: float(code) for code, category in enumerate(self.categories)}

    def _remap_codes(self, codes: IntArray, labels: list[str], out: FloatArray) -> None:
        # A missing value's code is -1, which selects the final NaN.
        known_codes = self._codes_by_category
        mapping = [known_codes[label] if label in known_codes else self._encode_unknown(label) for label in labels]
        np.array([*mapping, np.nan]).take(codes, out=out, mode="wrap")

    def _encode_unknown(self, label: str) -> float:
        """Empty text is a missing value, a boolean matches any spelling of it, and 7 matches the code 007."""
        if label.isdecimal() and self.code_width:
            return self.encode_value(label.zfill(self.code_width))
        return self.encode_value(match_boolean(label, self.categories)) if label else np.nan

    @cached_property
    def code_width(self) -> int | None:
        """The length of the categories, if they are all digits that are padded with zeros to one length."""
        widths = {len(category) if category.isdecimal() else 0 for category in self.categories}
        is_padded = len(widths) == 1 and min(widths) > 1 and min(self.categories).startswith("0")
        return min(widths) if is_padded else None


def has_float32_dtype(column: pd.Series) -> bool:
    dtype = column.dtype
    return dtype.kind == "f" and getattr(dtype, "itemsize", None) == 4


def infer_column_type(column: pd.Series) -> ColumnType:
    """Extend `get_column_type` to decimals and object columns, which only callers of the API can pass."""
    dtype = column.dtype
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_decimal(dtype.pyarrow_dtype):
        return "number"
    if isinstance(dtype, np.dtype) and dtype.kind == "O":
        return _TYPES_BY_INFERRED_DTYPE.get(pd.api.types.infer_dtype(column.dropna()), "text")
    return get_column_type(column)


def get_value_range(values: FloatArray) -> tuple[float, float]:
    """Return the minimum and the maximum, ignoring NaN."""
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


def to_numeric_array(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy()
    if get_column_type(column) == "date":
        raise TypeError("It holds dates.")
    return column.astype(object).where(column.notna(), np.nan).to_numpy(np.float64)


def factorize_column(column: pd.Series) -> tuple[IntArray, list[Any]]:
    """Return each row's index among the distinct values (-1 if missing), and those values."""
    if result := factorize_strings(column):
        return result
    try:
        codes, uniques = pd.factorize(column)
    except TypeError, NotImplementedError:  # unhashable values, such as lists
        codes, uniques = pd.factorize(column.map(str, na_action="ignore"))
    return codes, uniques.tolist()


def factorize_as_text(column: pd.Series) -> tuple[IntArray, list[str]]:
    codes, uniques = factorize_column(column)
    return codes, [_to_label(value) for value in uniques]


def _to_label(value: object) -> str:
    return str(normalize_number(value) if isinstance(value, float) else value)


def _to_microseconds(column: pd.Series) -> FloatArray:
    if get_column_type(column) == "number" and column.notna().any():
        raise TypeError("It holds numbers.")
    timestamps = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.where(np.isnat(timestamps), np.nan, timestamps.view(np.int64))


def _choose_origin(name: Hashable, column: pd.Series, rounded_values: FloatArray) -> int:
    """Return an origin at which distinct values of `column` stay distinct as floats."""
    values = column.dropna().tolist()
    if all(isinstance(value, int) for value in values) and max(values) - min(values) <= _MAX_EXACT_INTEGER:
        return int(min(values))
    if len(set(values)) > pd.Series(rounded_values).nunique():
        raise TableError(
            f"Column {name} has numbers too long to tell apart, for only 15 digits are kept. "
            "Round them, or make the column text."
        )
    return 0
