"""Compute a derived column from its source column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from explorer.formatting import format_list, quote_text
from explorer.tables.column_types import get_column_type
from explorer.tables.edits import Bins, Groups, Logarithm, Threshold, Transform
from explorer.tables.reader import parse_cells
from explorer.tables.schema import ColumnSchema, format_column

_LOGARITHMS = {"e": np.log, "10": np.log10, "2": np.log2}
_LOGARITHM_NAMES = {"e": "natural", "10": "base-10", "2": "base-2"}


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    source: str
    transform: Transform
    source_schema: ColumnSchema  # in the training table

    def compute_values(self, source: pd.Series) -> pd.Series:
        """A missing source value gives a missing value, as does the logarithm of a number that is not positive."""
        schema = get_comparison_schema(self.source_schema)
        values: pd.Series
        match self.transform:
            case Logarithm(base, add_one):
                numbers = to_comparable(source, ColumnSchema("number")).astype(float) + add_one
                values = pd.Series(_LOGARITHMS[base](numbers.where(numbers > 0)))
            case Threshold(value, is_inclusive):
                values = _apply_threshold(to_comparable(source, schema), parse_bounds([value], schema), is_inclusive)
            case Bins(edges):
                values = _assign_bins(to_comparable(source, schema), parse_bounds(edges, schema), schema)
            case Groups(groups, other_label):
                texts = to_texts(source)
                labels = texts.map({value: label for label, members in groups for value in members}).astype("str")
                values = labels.fillna(texts if other_label is None else other_label).where(texts.notna())
        return pd.Series(values.array, source.index, name=self.name)

    @property
    def description(self) -> str:
        source = quote_text(self.source)
        match self.transform:
            case Logarithm(base, add_one):
                return f"the {_LOGARITHM_NAMES[base]} logarithm of {'1 + ' if add_one else ''}{source}"
            case Threshold(value, is_inclusive):
                return f"yes where {source} {'≥' if is_inclusive else '>'} {value}, otherwise no"
            case Bins(edges):
                return f"{source} in bins, cut at {'; '.join(edges)}"
            case Groups(groups, other_label):
                parts = [f"{label} for {format_list(members)}" for label, members in groups if members]
                other = "other values as they are" if other_label is None else f"otherwise {other_label}"
                return f"{source} in groups: {'; '.join([*parts, other])}"


def get_comparison_schema(schema: ColumnSchema) -> ColumnSchema:
    """A source can become text when the read options change. Its cells are then compared as numbers."""
    return ColumnSchema("number") if schema.column_type == "text" else schema


def to_comparable(column: pd.Series, schema: ColumnSchema) -> pd.Series:
    """Return `column` in the type of `schema`, with missing values where a cell has another type."""
    if get_column_type(column) == schema.column_type:
        return column
    return parse_cells(to_texts(column).fillna("").tolist(), schema).set_axis(column.index)


def to_texts(column: pd.Series) -> pd.Series:
    return column.astype("str") if get_column_type(column) == "text" else format_column(column)


def parse_bounds(texts: Sequence[str], schema: ColumnSchema) -> list[Any]:
    """Return the distinct valid values of `texts`, in ascending order."""
    return sorted(set(parse_cells(texts, schema).dropna().tolist()))


def _apply_threshold(values: pd.Series, bounds: list[Any], is_inclusive: bool) -> pd.Series:
    if not bounds:
        return pd.Series(None, values.index, "str")
    passes = values >= bounds[0] if is_inclusive else values > bounds[0]
    codes = np.where(values.isna(), -1, passes)
    return pd.Series(pd.array(["no", "yes"], "str").take(codes, allow_fill=True))


def _assign_bins(values: pd.Series, edges: list[Any], schema: ColumnSchema) -> pd.Series:
    if not edges:
        return pd.Series(None, values.index, "str")
    texts = [schema.format_value(edge) for edge in edges]
    labels = [f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"]
    codes = np.where(values.isna(), -1, np.searchsorted(pd.Series(edges).to_numpy(), values.to_numpy(), "right"))
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype="str"), ordered=True))
