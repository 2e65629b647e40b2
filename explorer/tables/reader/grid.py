"""The raw cells of a file, before header detection and type inference."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.reader.arrays import is_empty, take_sorted, to_mask
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.options import ReadOptions
from explorer.tables.schema import ColumnSchema

_MAX_RUN_GAP = 10


class SchemaField(NamedTuple):
    """What a file declares about a column."""

    name: str
    schema: ColumnSchema | None  # None leaves the type to inference
    role: Literal["feature", "target", "ignored", "index"] = "feature"


class MergedRange(NamedTuple):
    """Vertically merged cells of a sheet. Only `first_row_id` holds the value."""

    column_id: int
    first_row_id: int
    last_row_id: int


@dataclass(frozen=True)
class Grid:
    """Columns of equal length, with one cell per record of the file. Cells are strings unless `schema` is set."""

    columns: list[pa.ChunkedArray]
    resolved_options: ReadOptions
    row_widths: np.ndarray | None = None  # the cell count of each record, for delimited text
    schema: tuple[SchemaField, ...] | None = None  # for formats that declare names and types
    sheet_names: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    merged_ranges: tuple[MergedRange, ...] = ()
    source_columns: list[pa.ChunkedArray] | None = None  # the cells as the file shows them, if `columns` differ

    def get_rows(self, row_ids: np.ndarray) -> list[tuple[str, ...]]:
        """Return the trimmed cells of ascending `row_ids`."""
        # One array for all columns, because each call to Arrow has a fixed cost.
        runs = np.split(row_ids, np.flatnonzero(np.diff(row_ids) > _MAX_RUN_GAP) + 1)
        spans = [(int(run[0]), int(run[-1] - run[0]) + 1) for run in runs if len(run)]
        chunks = [chunk for column in self.columns for span in spans for chunk in column.slice(*span).chunks]
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(chunks)).to_numpy(zero_copy_only=False)
        span_ids = np.concatenate([np.arange(start, start + length) for start, length in spans])
        return list(map(tuple, cells.reshape(len(self.columns), -1).T[span_ids.searchsorted(row_ids)].tolist()))

    def get_row_width(self, row_id: int) -> int:
        return len(self.columns) if self.row_widths is None else int(self.row_widths[row_id])

    def find_empty_rows(self) -> np.ndarray:
        return self._find_rows(lambda _, cells: is_empty(cells))

    def find_equal_rows(self, row_id: int) -> np.ndarray:
        return self._find_rows(lambda column, cells: to_mask(pc.equal(cells, column[row_id])))

    def _find_rows(self, predicate: Callable[[pa.ChunkedArray, pa.ChunkedArray], np.ndarray]) -> np.ndarray:
        """Return the ids of rows where `predicate(column, cells)` holds in every column, narrowing column by column."""
        row_ids = np.flatnonzero(predicate(self.columns[0], self.columns[0]))
        for column in self.columns[1:]:
            if len(row_ids):
                row_ids = row_ids[predicate(column, take_sorted(column, row_ids))]
        return row_ids

    def fill_merged_cells(self, min_row_id: int, max_row_id: int) -> Grid:
        """Copy the value of each merged range that starts in [`min_row_id`, `max_row_id`] to all of its rows."""
        source_rows: dict[int, np.ndarray] = {}
        for column_id, first_row_id, last_row_id in self.merged_ranges:
            if min_row_id <= first_row_id <= max_row_id and column_id < len(self.columns):
                if column_id not in source_rows:
                    source_rows[column_id] = np.arange(len(self.columns[column_id]))
                source_rows[column_id][first_row_id : last_row_id + 1] = first_row_id
        if not source_rows:
            return self
        columns = [
            cells.take(source_rows[column_id]) if column_id in source_rows else cells
            for column_id, cells in enumerate(self.columns)
        ]
        diagnostic = Diagnostic("A cell merged down a column gave its value to each of its rows.")
        return copy.replace(self, columns=columns, diagnostics=(*self.diagnostics, diagnostic), merged_ranges=())


def format_native_cells(cells: pa.ChunkedArray, declared_schema: ColumnSchema | None) -> pa.ChunkedArray:
    """Convert the numbers or timestamps of a format with a schema to text, with their unit."""
    if declared_schema and declared_schema.unit:
        texts = [None if value is None else declared_schema.format_value(value) for value in cells.to_pylist()]
        return pa.chunked_array([texts], pa.string())
    return cells.cast(pa.string())
