"""Table edits, stored apart from the source file so that they survive a change of read options.

A row id or column id is the 0-based index in the file, or a negative number for an added row or column.
"""

from dataclasses import dataclass
from typing import Literal

from explorer.tables.column_types import ColumnType


@dataclass(frozen=True)
class SetCell:
    row_id: int
    column_id: int
    text: str | None


@dataclass(frozen=True)
class AddRow:
    row_id: int


@dataclass(frozen=True)
class DeleteRows:
    row_ids: tuple[int, ...]


@dataclass(frozen=True)
class AddColumn:
    column_id: int
    name: str
    column_type: ColumnType | None = None  # None infers the type from the cells


@dataclass(frozen=True)
class RenameColumn:
    column_id: int
    name: str


@dataclass(frozen=True)
class DeleteColumn:
    column_id: int


@dataclass(frozen=True)
class Logarithm:
    base: Literal["e", "10", "2"] = "e"
    add_one: bool = False


@dataclass(frozen=True)
class Threshold:
    """Gives "yes" where the source passes the comparison with `value`, which is cell text, and "no" elsewhere."""

    value: str
    is_inclusive: bool = True  # >= instead of >


@dataclass(frozen=True)
class Bins:
    edges: tuple[str, ...]  # cell text; each bin includes its lower edge


@dataclass(frozen=True)
class Groups:
    groups: tuple[tuple[str, tuple[str, ...]], ...]  # (label, source values)
    other_label: str | None = None  # None keeps the values that are in no group


type Transform = Logarithm | Threshold | Bins | Groups


@dataclass(frozen=True)
class DeriveColumn:
    """Adds a column that is recomputed from the column `source_id` after every other edit."""

    column_id: int
    name: str
    source_id: int
    transform: Transform


@dataclass(frozen=True)
class FilterRows:
    """Replaces the column's previous filter. With the default of every other field, it keeps all rows."""

    column_id: int
    minimum: str | None = None  # cell text; inclusive
    maximum: str | None = None
    categories: tuple[str, ...] = ()  # the only values to keep, or with `excludes_categories` the values to drop
    excludes_categories: bool = False
    keep_missing: bool = True


@dataclass(frozen=True)
class SetCategoryOrder:
    column_id: int
    categories: tuple[str, ...]  # ascending; empty makes the column unordered


type Edit = (
    SetCell
    | AddRow
    | DeleteRows
    | AddColumn
    | RenameColumn
    | DeleteColumn
    | DeriveColumn
    | FilterRows
    | SetCategoryOrder
)
type Edits = tuple[Edit, ...]


def get_next_row_id(edits: Edits) -> int:
    return min((edit.row_id for edit in edits if isinstance(edit, AddRow)), default=0) - 1


def get_next_column_id(edits: Edits) -> int:
    return min((edit.column_id for edit in edits if isinstance(edit, AddColumn | DeriveColumn)), default=0) - 1


def affects_draw(edit: Edit) -> bool:
    """Return whether the test rows are drawn with `edit` applied. If it is not, it can move no row."""
    return not isinstance(edit, FilterRows | SetCategoryOrder)
