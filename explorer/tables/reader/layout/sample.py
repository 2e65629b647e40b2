"""A sample of rows from both ends of a grid, with per-column statistics for header and footer detection."""

from collections import Counter
from statistics import median_high
from typing import NamedTuple

import numpy as np

from explorer.tables.column_types import COLUMN_TYPES
from explorer.tables.reader.grid import Grid
from explorer.tables.reader.inference.cell_types import CellType, infer_cell_type


class SampleRow(NamedTuple):
    row_id: int
    cells: tuple[str, ...]
    cell_types: tuple[CellType, ...]
    filled_count: int
    width: int
    is_after_gap: bool  # the previous row is empty

    @property
    def filled_columns(self) -> list[int]:
        return [column_id for column_id, cell in enumerate(self.cells) if cell]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


class RowAgreement(NamedTuple):
    match_count: int  # cells that resemble the rest of their column
    conflict_count: int  # cells of another type in a number or date column


class GridSample:
    def __init__(self, grid: Grid, row_ids: np.ndarray) -> None:
        """Sample the first and last of `row_ids`, the ascending ids of non-empty rows."""
        self.grid = grid
        rows_per_end = max(12, min(120, 12_000 // len(grid.columns)))
        head = np.arange(min(rows_per_end, len(row_ids)))
        tail = np.arange(max(rows_per_end, len(row_ids) - rows_per_end), len(row_ids))
        indices = np.concatenate([head, tail])
        is_after_gap = row_ids[indices] - row_ids[np.maximum(indices - 1, 0)] > 1
        rows = grid.get_rows(row_ids[indices])
        get_type = {cell: infer_cell_type(cell) for cell in set().union(*rows)}.__getitem__
        self.rows = [
            SampleRow(
                row_id,
                cells,
                tuple(map(get_type, cells)),
                len(cells) - cells.count(""),
                grid.get_row_width(row_id),
                has_gap,
            )
            for row_id, cells, has_gap in zip(row_ids[indices].tolist(), rows, is_after_gap.tolist(), strict=True)
        ]
        # Titles and notes can outnumber the data rows, so the statistics exclude single cells and "Author:" lines.
        body_rows = [row for row in self.rows if row.filled_count > 1 and not row.cells[0].endswith(":")] or self.rows
        self.body_row_count = len(body_rows)
        self.median_filled_count = median_high(row.filled_count for row in body_rows)
        self.median_width = median_high(row.width for row in body_rows)
        self.value_counts = [
            Counter(filter(None, cells)) for cells in zip(*(row.cells for row in body_rows), strict=True)
        ]
        self.populated_column_ids = [
            column_id for column_id, counts in enumerate(self.value_counts) if 2 * counts.total() > len(body_rows)
        ]
        self._type_counts = [Counter(types) for types in zip(*(row.cell_types for row in body_rows), strict=True)]
        self._row_counts = Counter(row.cells for row in body_rows)

    def get_dominant_type(self, column_id: int, excluded_row: SampleRow) -> CellType:
        """Return the most frequent type of a column's non-missing cells outside `excluded_row`."""
        excluded_type = excluded_row.cell_types[column_id] if excluded_row.cells in self._row_counts else None
        counts = self._type_counts[column_id]
        number_count, date_count, text_count = (counts[name] - (name == excluded_type) for name in COLUMN_TYPES)
        if max(number_count, date_count) >= max(text_count, 1):
            return "date" if date_count > number_count else "number"
        return "text" if text_count else "missing"

    def is_repeated(self, column_id: int, row: SampleRow) -> bool:
        """Return whether the cell's value also occurs in a row that is not a duplicate of `row`."""
        return self.value_counts[column_id][row.cells[column_id]] > self._row_counts[row.cells]

    def is_categorical(self, column_id: int) -> bool:
        return 2 * len(self.value_counts[column_id]) <= self.value_counts[column_id].total() + 2

    def measure_agreement(self, row: SampleRow) -> RowAgreement:
        match_count = conflict_count = 0
        for column_id in row.filled_columns:
            dominant_type, cell_type = self.get_dominant_type(column_id, row), row.cell_types[column_id]
            if self.is_repeated(column_id, row) or cell_type == "missing" or cell_type == dominant_type != "text":
                match_count += 1
            elif dominant_type in ("number", "date"):
                conflict_count += 1
        return RowAgreement(match_count, conflict_count)
