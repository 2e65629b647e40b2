"""Selection of the test rows."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables.roles import find_excluded_columns
from explorer.tree.array_types import BoolArray, IntArray
from explorer.tree.dataset.dataset import check_columns
from explorer.tree.dataset.target import is_regression_target
from explorer.tree.repeats import MIN_COPY_SHARE_OF_SUBSET, find_copy_groups
from explorer.tree.shuffling import shuffle_table_rows

HoldoutMethod = Literal["none", "share", "last", "ranges", "table"]
type RowMask = BoolArray

# A smaller table is typically a textbook exercise, which trains on every row.
MIN_ROWS_FOR_HOLDOUT = 50
MAX_SEED = 2**31
MAX_LAST_ROW_COUNT = 2**31

_MAX_QUANTILE_COUNT = 10
_MIN_ROWS_PER_QUANTILE = 4

_GROUPED_NUMBER = re.compile(r"(?<!\d)[1-9]\d{0,2}(?:[,\s]\d{3})+(?!\d)")


@dataclass(frozen=True)
class Holdout:
    method: HoldoutMethod = "none"
    share: float = 0.25
    seed: int = 0
    last_row_count: int = 4
    train_ranges: str = ""  # such as "1-9, 12"; empty selects every row outside `test_ranges`
    test_ranges: str = ""

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise ValueError(f"share must be in the range (0, 1); got {self.share}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise ValueError(f"seed must be in the range [0, {MAX_SEED}]; got {self.seed}.")
        if not 1 <= self.last_row_count <= MAX_LAST_ROW_COUNT:
            raise ValueError(
                f"last_row_count must be in the range [1, {MAX_LAST_ROW_COUNT}]; got {self.last_row_count}."
            )


def split(
    table: pd.DataFrame, target: Hashable, share: float = 0.25, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the app's training and test rows: seeded, stratified by `target`, and independent of row order."""
    check_columns(table, [target])
    test_mask = draw_test_mask(table, target, Holdout("share", share, seed))
    return table[~test_mask], table[test_mask]


def draw_test_mask(table: pd.DataFrame, target: Hashable, holdout: Holdout) -> RowMask:
    """Draw rows or, if the table holds copies of rows, whole groups of equal rows.

    Lesson links store only `share` and `seed`, so the selected rows must never change.
    """
    strata = _assign_strata(table[target])
    if not (copies := find_copies(table, target)):
        return _draw_systematic_sample(table, strata, holdout)
    features, group_ids = copies
    has_target = strata > 0
    first_indices = np.flatnonzero(has_target)[np.unique(group_ids, return_index=True)[1]]
    group_strata = pd.Series(strata[has_target]).groupby(group_ids).min().to_numpy()
    test_mask = np.zeros(len(table), bool)
    test_mask[has_target] = _draw_systematic_sample(table[features].iloc[first_indices], group_strata, holdout)[
        group_ids
    ]
    return test_mask


def find_copies(table: pd.DataFrame, target: Hashable) -> tuple[list[Hashable], IntArray] | None:
    """Return the columns in which copies are equal, and the group id of each row that has a target."""
    rows = table[table[target].notna().to_numpy()] if table[target].hasnans else table
    features: list[Hashable] = [name for name in rows.columns if name != target]
    if (group_ids := find_copy_groups([rows[name] for name in features], rows[target])) is not None:
        return features, group_ids
    # Copies can differ in a row number, another identifier or the time at which each was recorded.
    columns = rows[features].set_axis([str(index) for index in range(len(features))], axis=1)
    timestamps = {name for name, column in columns.items() if column.dtype.kind == "M" and column.is_unique}
    if excluded := {*find_excluded_columns(columns), *timestamps}:
        features = [name for index, name in enumerate(features) if str(index) not in excluded]
        group_ids = find_copy_groups([rows[name] for name in features], rows[target], MIN_COPY_SHARE_OF_SUBSET)
    return None if group_ids is None else (features, group_ids)


def _draw_systematic_sample(table: pd.DataFrame, strata: IntArray, holdout: Holdout) -> RowMask:
    """Select evenly spaced rows from those sorted by stratum and shuffled within each."""
    eligible_indices = shuffle_table_rows(table, holdout.seed, strata)
    stratum_sizes = np.bincount(strata, minlength=1)
    # A single-row class stays in the training set, unless such classes make up half of the table or more.
    if 2 * (stratum_sizes == 1).sum() < len(table):
        eligible_indices = eligible_indices[stratum_sizes[strata[eligible_indices]] > 1]
    test_row_count = min(max(round(holdout.share * len(table)), 1), len(eligible_indices) - 1)
    test_mask = np.zeros(len(table), bool)
    if test_row_count > 0:
        offsets = (np.arange(test_row_count) + 0.5) * len(eligible_indices) / test_row_count
        test_mask[eligible_indices[offsets.astype(np.int64)]] = True
    return test_mask


def parse_row_ranges(row_labels: pd.Index, text: str) -> RowMask:
    """Return the mask of the `row_labels` within the inclusive ranges in `text`, such as "1-9, 12"."""
    normalized_text = re.sub(r"\s*(?:-|–|to|\.\.)\s*", "-", text.strip())
    mask = np.zeros(len(row_labels), bool)
    for bounds in _tokenize_ranges(_remove_thousands_separators(normalized_text, row_labels)):
        mask |= (row_labels >= min(map(int, bounds))) & (row_labels <= max(map(int, bounds)))
    return mask


def _tokenize_ranges(text: str) -> list[list[str]]:
    """Return the digits of each row number, or of both ends of each range."""
    tokens = list(filter(None, re.split(r"[,;\s]+", text)))
    for token in tokens:
        if not re.fullmatch(r"\d{1,18}(-\d{1,18})?", token):
            raise TableError(f"{quote_text(token)} is not a row number or a range; write them as in 1-9, 12.")
    return [token.split("-") for token in tokens]


def _remove_thousands_separators(text: str, row_labels: pd.Index) -> str:
    """A comma also separates ranges, so join digit groups only if `text` makes no sense as a list."""
    matches = list(_GROUPED_NUMBER.finditer(text))
    if not matches:
        return text
    ranges = _tokenize_ranges(text)
    has_leading_zero = any(len(digits) == 3 and digits[0] == "0" for bounds in ranges for digits in bounds)
    if has_leading_zero or any(len(bounds) == 2 and int(bounds[0]) >= int(bounds[1]) for bounds in ranges):
        # In "1,000-2,000 500-600", the space separates two ranges.
        separator = "," if any("," in match[0] for match in matches) else r"\s"
        pattern = rf"(?<!\d)[1-9]\d{{0,2}}(?:{separator}\d{{3}})+(?!\d)"
        return re.sub(pattern, lambda match: re.sub(r"\D", "", match[0]), text)
    for match in matches:
        number = re.sub(r"\D", "", match[0])
        is_range_end = "-" in text[max(match.start() - 1, 0) : match.end() + 1]
        if is_range_end and "," in match[0] and len(row_labels) and int(number[:19]) <= row_labels.max():
            raise TableError(
                f"{quote_text(match[0])} could be one row number or two. "
                f"Write {number}, or put a space after the comma."
            )
    return text


def _assign_strata(target_values: pd.Series) -> IntArray:
    """Return each row's class rank, or its quantile for a regression target, from 1. Missing values are stratum 0."""
    if is_regression_target(target_values):
        quantile_count = min(_MAX_QUANTILE_COUNT, max(target_values.count() // _MIN_ROWS_PER_QUANTILE, 1))
        percentile_ranks = target_values.rank(pct=True, method="max").fillna(0).to_numpy()
        return np.ceil(percentile_ranks * quantile_count).astype(np.int64)
    codes, labels = pd.factorize(target_values)
    class_ranks = np.argsort(np.argsort([str(label) for label in labels])) + 1
    # A missing value has code -1, which indexes the appended 0.
    return np.append(class_ranks, 0)[codes]
