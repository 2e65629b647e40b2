"""The input and output of column parsing."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables.column_types import ColumnType
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.options import DecimalMark
from explorer.tables.schema import READER_VERSION, ColumnSchema

TEXT_DTYPE = pd.StringDtype("pyarrow", na_value=np.nan)

_TEXT_SCHEMA = ColumnSchema("text")


@dataclass(frozen=True)
class ColumnRequest:
    """A column to parse. `column_type` and `missing_tokens` are inferred if None."""

    column_id: int
    name: str
    cells: pa.ChunkedArray
    row_ids: np.ndarray
    column_type: ColumnType | None = None
    missing_tokens: tuple[str, ...] | None = None
    reference_categories: pa.Array | None = None  # from the same column of the reference table
    reference_schema: ColumnSchema | None = None  # likewise
    declared_schema: ColumnSchema | None = None  # from the file
    is_verbatim: bool = False  # text is used as it is, because the format declares it
    extract_numbers: bool | None = None
    row_labels: pd.Index | None = None  # as the table shows them; by default, `row_ids` + 1


class DistinctCells:
    """A dictionary-encoded column. Most text columns never need the codes, so those are computed on demand."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self.column = column.fill_null("") if column.null_count else column
        self.raw_cells = self.column.unique()

    @cached_property
    def cells(self) -> pa.Array:
        return pc.utf8_trim_whitespace(self.raw_cells)

    @cached_property
    def codes(self) -> np.ndarray:
        """For each row, an index into `cells`."""
        return pc.index_in(self.column, self.raw_cells).to_numpy()

    @cached_property
    def counts(self) -> np.ndarray:
        """The row count of each cell."""
        return np.bincount(self.codes, minlength=len(self.raw_cells))


@dataclass(frozen=True)
class FormatHints:
    """File-level evidence for ambiguous numbers and dates."""

    decimal: DecimalMark | None = None  # set by the user
    day_first: bool | None = None  # set by the user
    detected_decimal: DecimalMark | None = None  # from other columns or the reference table
    detected_day_first: bool | None = None
    separator: str | None = None
    is_workbook: bool = False  # numeric cells then use a decimal point, whatever text cells use
    version: int = READER_VERSION


@dataclass(frozen=True)
class ParsedColumn[Values: np.ndarray | pd.api.extensions.ExtensionArray]:
    values: Values
    clauses: list[Diagnostic] = field(default_factory=list)  # each message completes "In <column>, "
    missing_tokens: tuple[str, ...] = ()  # those that were applied
    invalid_cells: Diagnostic | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    schema: ColumnSchema = _TEXT_SCHEMA  # `parse_column` completes it
    has_codes: bool = False  # as numbers, the cells lose leading zeros or digits


def to_text_array(cells: pa.Array | pa.ChunkedArray) -> pd.arrays.ArrowStringArray:
    return pd.arrays.ArrowStringArray(cells.cast(pa.large_string()), dtype=TEXT_DTYPE)  # type: ignore[call-arg]


def check_finite(request: ColumnRequest, numbers: np.ndarray) -> None:
    if (is_infinite := np.isinf(numbers)).any():
        raise TableError(
            f"{quote_text(request.name)} is infinite in row {request.row_ids[is_infinite.argmax()] + 1}; "
            "put a number there or leave the cell blank."
        )
