"""Derived columns, row filters and category orders, which apply after the edits of cells, rows and columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.formatting import format_list, quote_text
from explorer.tables.column_types import get_column_type
from explorer.tables.derived_columns import DerivedColumn, get_comparison_schema, parse_bounds, to_comparable, to_texts
from explorer.tables.edits import AddRow, DeriveColumn, Edits, FilterRows, SetCategoryOrder
from explorer.tables.schema import ColumnSchema, get_column_schema, set_schemas


@dataclass(frozen=True)
class RowFilter:
    column: str
    edit: FilterRows
    schema: ColumnSchema  # in the training table

    def compute_mask(self, column: pd.Series) -> np.ndarray:
        edit, schema = self.edit, get_comparison_schema(self.schema)
        is_kept = np.ones(len(column), bool)
        if edit.categories:
            is_kept &= to_texts(column).isin(edit.categories).to_numpy() != edit.excludes_categories
        for text, compare in ((edit.minimum, pd.Series.ge), (edit.maximum, pd.Series.le)):
            for bound in parse_bounds([text] if text else [], schema):
                is_kept &= compare(to_comparable(column, schema), bound).to_numpy()
        return np.where(column.isna(), edit.keep_missing, is_kept)

    @property
    def description(self) -> str:
        edit = self.edit
        clauses = [f"at least {edit.minimum}"] if edit.minimum else []
        clauses += [f"at most {edit.maximum}"] if edit.maximum else []
        if edit.categories:
            clauses.append(f"{'none' if edit.excludes_categories else 'one'} of {format_list(edit.categories)}")
        condition = " and ".join(clauses) or "not missing"
        return f"{quote_text(self.column)} is {condition}{', or missing' if edit.keep_missing else ''}"


@dataclass(frozen=True)
class CategoryOrder:
    column: str
    categories: tuple[str, ...]

    def to_ordered(self, column: pd.Series) -> pd.Series:
        """Values that are not in `categories`, such as those typed later, follow them."""
        texts = column.astype("str")
        new_values = get_column_schema(column).sort_categories(set(texts.dropna().unique()) - set(self.categories))
        return texts.astype(pd.CategoricalDtype(pd.Index([*self.categories, *new_values], dtype="str"), ordered=True))

    @property
    def description(self) -> str:
        return f"{quote_text(self.column)} is ordered: {' < '.join(self.categories)}"


@dataclass(frozen=True)
class Preparation:
    """The steps by column name, so that they also apply to a test table and to rows that are scored."""

    derived_columns: tuple[DerivedColumn, ...] = ()  # each follows its source
    filters: tuple[RowFilter, ...] = ()
    orders: tuple[CategoryOrder, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.derived_columns or self.filters or self.orders)

    def add_derived_columns(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Compute each derived column whose source is in `frame`, replacing a column of the same name."""
        frame = frame.copy(deep=False)
        for derived in self.derived_columns:
            if derived.source in frame.columns:
                frame[derived.name] = derived.compute_values(frame[derived.source]).array
                set_schemas(frame, {derived.name: ColumnSchema(get_column_type(frame[derived.name]))})
        return frame

    def apply_orders(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.copy(deep=False)
        for order in self.orders:
            frame[order.column] = order.to_ordered(frame[order.column]).array
        return frame

    def compute_row_mask(self, frame: pd.DataFrame) -> np.ndarray:
        """Ignore a filter whose column is not in `frame`."""
        masks = [item.compute_mask(frame[item.column]) for item in self.filters if item.column in frame.columns]
        return np.logical_and.reduce([np.ones(len(frame), bool), *masks])

    def get_source_columns(self, names: Iterable[str]) -> list[str]:
        """Replace each derived column with the column from which it ultimately comes, and drop duplicates."""
        roots: dict[str, str] = {}
        for derived in self.derived_columns:
            roots[derived.name] = roots.get(derived.source, derived.source)
        return list(dict.fromkeys(roots.get(name, name) for name in names))

    def describe_steps(self) -> list[str]:
        return [
            *(f"{quote_text(derived.name)} is {derived.description}." for derived in self.derived_columns),
            *(f"Only rows where {row_filter.description}." for row_filter in self.filters),
            *(f"{order.description}." for order in self.orders),
        ]


def resolve_preparation(frame: pd.DataFrame, column_names: dict[int, str], edits: Edits) -> Preparation:
    """Resolve the column ids in `edits`. `frame` has every column of `column_names` that is not derived."""
    empty_frame, derived_columns = frame.iloc[:0], []
    filters: dict[int, FilterRows] = {}
    orders: dict[int, tuple[str, ...]] = {}
    for edit in edits:
        match edit:
            case DeriveColumn() if edit.column_id in column_names:
                source = column_names[edit.source_id]
                schema = get_column_schema(empty_frame[source])
                derived_columns.append(DerivedColumn(column_names[edit.column_id], source, edit.transform, schema))
                empty_frame = Preparation((derived_columns[-1],)).add_derived_columns(empty_frame)
            case FilterRows() if edit.column_id in column_names:
                filters[edit.column_id] = edit
            case SetCategoryOrder() if edit.column_id in column_names:
                orders[edit.column_id] = tuple(dict.fromkeys(edit.categories))
    return Preparation(
        tuple(derived_columns),
        tuple(
            RowFilter(column_names[column_id], edit, get_column_schema(empty_frame[column_names[column_id]]))
            for column_id, edit in filters.items()
            if edit != FilterRows(column_id)
        ),
        tuple(
            CategoryOrder(column_names[column_id], categories)
            for column_id, categories in orders.items()
            if categories and get_column_type(empty_frame[column_names[column_id]]) == "text"
        ),
    )


def find_unfiltered_row_ids(edits: Edits) -> list[int]:
    """Return the rows that were added after the last filter. Filtering would hide them before they are filled in."""
    start = max((index for index, edit in enumerate(edits) if isinstance(edit, FilterRows)), default=0)
    return [edit.row_id for edit in edits[start:] if isinstance(edit, AddRow)]
