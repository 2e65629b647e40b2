"""The handout's tables of training rows and test rows, divided so that each part fits the width of a page."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.formatting import format_count, format_number, format_value
from explorer.project.analysis import Analysis
from explorer.project.queries import get_scorable_test_rows
from explorer.tables.schema import format_column

# A table with all of its rows can be worked by hand, which needs all of its features. A longer one is only a preview.
_MAX_ROW_COUNT, _MAX_PREVIEW_ROW_COUNT = 50, 15
_MAX_FEATURE_COUNT, _MAX_PREVIEW_FEATURE_COUNT = 60, 8
# In characters of the table's font.
_PAGE_WIDTH, _CELL_PADDING, _MAX_UNWRAPPED_LENGTH = 110, 3, 16

type Column = tuple[str, list[str]]


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    note: str = ""


def build_training_tables(analysis: Analysis) -> list[Table]:
    row_indices = np.flatnonzero(analysis.split.train_mask)
    rows, extra_columns = analysis.table.frame.iloc[row_indices[: _count_visible_rows(len(row_indices))]], []
    if analysis.parameters.pruning == "reduced_error":
        is_grown_on = rows.index.isin(analysis.tree.dataset.index[analysis.tree.row_indices])
        extra_columns = [("used for", np.where(is_grown_on, "growth", "validation").tolist())]
    return _build_tables(analysis, rows, len(row_indices), extra_columns)


def build_test_tables(analysis: Analysis, include_predictions: bool) -> list[Table]:
    test_rows = get_scorable_test_rows(analysis)
    rows = test_rows.head(_count_visible_rows(len(test_rows)))
    if not len(rows):
        return []
    format_prediction = format_number if analysis.tree.is_regression else format_value
    predictions = list(map(format_prediction, analysis.tree.predict(rows))) if include_predictions else [""] * len(rows)
    return _build_tables(analysis, rows, len(test_rows), [("predicted", predictions)])


def _count_visible_rows(row_count: int) -> int:
    return row_count if row_count <= _MAX_ROW_COUNT else _MAX_PREVIEW_ROW_COUNT


def _build_tables(analysis: Analysis, rows: pd.DataFrame, row_count: int, extra_columns: list[Column]) -> list[Table]:
    """`rows` are the first of `row_count` rows. Every feature that the tree uses is shown."""
    roles = analysis.roles
    features = [name for name in roles.features if name in rows.columns]
    used_features = set(analysis.tree.used_features)
    max_count = _MAX_FEATURE_COUNT if len(rows) == row_count else _MAX_PREVIEW_FEATURE_COUNT
    unused_features = [name for name in features if name not in used_features]
    visible_features = used_features.union(unused_features[: max(max_count - len(used_features), 0)])
    names = [*(name for name in features if name in visible_features), roles.weight, roles.target]
    columns = [(str(name), format_column(rows[name]).fillna("").tolist()) for name in names if name in rows.columns]

    note = ""
    if len(rows) < row_count or len(visible_features) < len(features):
        note = (
            f"This is {len(rows)} of {format_count(row_count, 'row')} and {len(visible_features):,} of "
            f"{format_count(len(features), 'feature')}: work from the full table."
        )
    parts = _divide_columns(("row", list(map(str, rows.index))), columns + extra_columns)
    return [
        Table(
            [header for header, _ in part],
            [list(row) for row in zip(*(cells for _, cells in part), strict=True)],
            note if part is parts[-1] else "",
        )
        for part in parts
    ]


def _divide_columns(row_column: Column, columns: list[Column]) -> list[list[Column]]:
    """Start each part with `row_column`."""
    parts = [[row_column]]
    for column in columns:
        if len(parts[-1]) > 1 and sum(map(_estimate_width, [*parts[-1], column])) > _PAGE_WIDTH:
            parts.append([row_column])
        parts[-1].append(column)
    return parts


def _estimate_width(column: Column) -> int:
    """Text wraps only at spaces."""
    header, cells = column
    longest_word_length = max((len(word) for text in (header, *cells) for word in text.split()), default=0)
    return max(longest_word_length, min(max(map(len, cells), default=0), _MAX_UNWRAPPED_LENGTH)) + _CELL_PADDING
