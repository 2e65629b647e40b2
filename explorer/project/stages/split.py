"""Stage 3: divide the table into training rows and test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.holdout import Holdout, RowMask, draw_test_mask, parse_row_ranges
from explorer.formatting import MAX_LISTED_ITEMS, format_list
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.stages.table import load_table
from explorer.project.state import ProjectState, TableSpec
from explorer.tables.edited_table import EditedTable

# The holdout methods that select rows once, from the table as it was after `split_edit_count` edits.
DRAWN_METHODS = ("share", "last")

_ROW_ID_DTYPE = "<i8"


@dataclass(frozen=True, eq=False)
class TrainTestSplit:
    table: EditedTable
    train_mask: RowMask
    test_mask: RowMask
    test_rows: pd.DataFrame

    @property
    def train_rows(self) -> pd.DataFrame:
        return self.table.frame[self.train_mask]


def split_table(state: ProjectState, *, progress: ProgressReporter) -> TrainTestSplit:
    table, holdout = load_table(state.table, progress=progress), state.holdout
    if holdout.method in DRAWN_METHODS:
        return _split_by_ids(table, get_drawn_row_ids(state, progress=progress))
    if holdout.method == "ranges":
        return _split_by_ranges(table, holdout.train_ranges, holdout.test_ranges)
    return _split_by_ranges(table, "", "")


def get_drawn_row_ids(state: ProjectState, *, progress: ProgressReporter) -> bytes:
    """Return the sorted ids of the test rows, as int64. `state.holdout.method` must be in `DRAWN_METHODS`."""
    if state.saved_test_row_ids is not None:
        return state.saved_test_row_ids
    draw_spec = _get_draw_spec(state.table, state.split_edit_count)
    return _draw_test_row_ids(draw_spec, state.target_id, state.holdout, progress=progress)


def pack_row_ids(row_ids: np.ndarray) -> bytes:
    return np.sort(row_ids).astype(_ROW_ID_DTYPE).tobytes()


_get_draw_spec = cached(TableSpec.get_draw_spec)


@cached
def _split_by_ids(table: EditedTable, test_row_ids: bytes) -> TrainTestSplit:
    test_mask = np.isin(table.row_ids, np.frombuffer(test_row_ids, _ROW_ID_DTYPE))
    return TrainTestSplit(table, ~test_mask, test_mask, table.frame[test_mask])


@cached
def _draw_test_row_ids(spec: TableSpec, target_id: int, holdout: Holdout, *, progress: ProgressReporter) -> bytes:
    table = load_table(spec, progress=progress)
    if (target := table.column_names.get(target_id)) is None:
        return b""
    if holdout.method == "last":
        return pack_row_ids(table.row_ids[table.frame[target].notna().to_numpy()][-holdout.last_row_count :])
    with progress("Drawing the test rows"):
        return pack_row_ids(table.row_ids[draw_test_mask(table.frame, target, holdout)])


@cached
def _split_by_ranges(table: EditedTable, train_ranges: str, test_ranges: str) -> TrainTestSplit:
    """An empty `train_ranges` selects every row outside `test_ranges`."""
    row_labels = table.frame.index
    test_mask = parse_row_ranges(row_labels, test_ranges)
    train_mask = parse_row_ranges(row_labels, train_ranges) if train_ranges.strip() else ~test_mask
    if len(overlap := row_labels[train_mask & test_mask]):
        rows = format_list([str(label) for label in overlap[:MAX_LISTED_ITEMS]], len(overlap))
        raise TableError(f"A row cannot both train and test, as {rows} would; change one of the ranges.")
    return TrainTestSplit(table, train_mask, test_mask, table.frame[test_mask])
