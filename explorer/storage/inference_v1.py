"""The rules by which version 1 inferred the roles and drew the test rows, neither of which it stored.

They are part of that released format: never change them, and never share them with the current rules.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.project.analysis import Analysis
from explorer.project.stages.split import DRAWN_METHODS, pack_row_ids
from explorer.storage.inference import Inference
from explorer.storage.schema_v2 import RolesRecord
from explorer.tables.column_types import get_column_type

_IDENTIFIER_TOKENS = frozenset(("id", "rid", "tid", "uid", "uuid", "guid", "key", "index", "row", "serial", "#"))
_COUNTER_TOKENS = frozenset(("no", "nr", "num", "number", "example", "instance", "case", "sample", "record", "day"))


def infer_as_version_1(analysis: Analysis) -> Inference:
    if analysis.state.target_id not in analysis.table.column_names:
        return Inference()
    is_drawn = analysis.state.holdout.method in DRAWN_METHODS
    test_row_ids = pack_row_ids(_draw_test_row_ids(analysis)) if is_drawn else None
    return Inference(roles=_infer_roles(analysis), test_row_ids=test_row_ids)


# Roles


def _infer_roles(analysis: Analysis) -> RolesRecord:
    state, table = analysis.state, analysis.table
    columns = {column_id: table.frame[name] for column_id, name in table.column_names.items()}
    is_number_target = get_column_type(columns[state.target_id]) == "number"
    unedited = analysis.replace_state(table=replace(state.table, edits=())).table
    unedited_columns = {column_id: unedited.frame[name] for column_id, name in unedited.column_names.items()}
    if all(
        column_id in unedited_columns and (unedited_columns[column_id].dtype == "str") == (column.dtype == "str")
        for column_id, column in columns.items()
    ):
        columns = unedited_columns
    overrides = dict(state.feature_overrides)
    feature_ids = tuple(
        column_id
        for column_id, name in table.column_names.items()
        if column_id != state.target_id and overrides.get(column_id, not _is_excluded(name, columns[column_id]))
    )
    is_regression = state.task == "number" if state.task else _is_regression(columns[state.target_id])
    return RolesRecord(feature_ids=feature_ids, is_regression=is_number_target and is_regression)


def _is_regression(column: pd.Series) -> bool:
    if get_column_type(column) != "number":
        return False
    uniques = column.dropna().unique()
    return len(uniques) > min(20, column.count() / 2) or bool((uniques != np.floor(uniques)).any())


def _is_excluded(name: str, column: pd.Series) -> bool:
    tokens = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]
    has_id_name = tokens[-1] in _IDENTIFIER_TOKENS or tokens[0] == "id"
    column_type, values = get_column_type(column), column.dropna()
    if column_type == "date" or len(values) <= 2:
        return False
    if column_type == "number":
        return _is_numeric_id(values.to_numpy(), has_id_name, tokens[-1] in _COUNTER_TOKENS)
    row_count, distinct_count = len(values), values.nunique()
    return (
        (distinct_count == row_count and (has_id_name or tokens[-1] == "name" or _has_serial_codes(values)))
        or (row_count >= 15 and distinct_count >= 0.9 * row_count)
        or (distinct_count > 50 and row_count < 5 * distinct_count)
    )


def _is_numeric_id(numbers: np.ndarray, has_id_name: bool, has_counter_name: bool) -> bool:
    if (numbers[:100] % 1).any():
        return False
    if has_id_name:
        return len(pd.unique(numbers)) >= 0.9 * len(numbers)
    is_year_range = numbers[0] >= 1500 and numbers[-1] <= 2200
    return (has_counter_name or len(numbers) >= 30) and not is_year_range and bool((np.diff(numbers) == 1).all())


def _has_serial_codes(values: pd.Series) -> bool:
    matches = [re.fullmatch(r"(\D*)\d+", str(value)) for value in values.iloc[:15]]
    return all(matches) and len({match[1] for match in matches if match}) == 1


# Test rows


def _draw_test_row_ids(analysis: Analysis) -> np.ndarray:
    holdout, table = analysis.state.holdout, analysis.replace_state(table=analysis.state.draw_spec).table
    if (target := table.column_names.get(analysis.state.target_id)) is None:
        return table.row_ids[:0]
    frame = table.frame
    if holdout.method == "last":
        return table.row_ids[frame[target].notna().to_numpy()][-holdout.last_row_count :]
    strata = _assign_strata(frame[target])
    order = np.random.default_rng(holdout.seed).permutation(np.argsort(_hash_rows(frame)))
    order = order[np.argsort(strata[order], kind="stable")]
    sizes = np.bincount(strata, minlength=1)
    if 2 * (sizes == 1).sum() < len(frame):
        order = order[sizes[strata[order]] > 1]
    test_count = min(max(round(holdout.share * len(frame)), 1), len(order) - 1)
    if test_count <= 0:
        return table.row_ids[:0]
    return table.row_ids[order[((np.arange(test_count) + 0.5) * len(order) / test_count).astype(np.int64)]]


def _assign_strata(target: pd.Series) -> np.ndarray:
    if _is_regression(target):
        stratum_count = min(10, max(target.count() // 4, 1))
        return np.ceil(target.rank(pct=True, method="max").fillna(0).to_numpy() * stratum_count).astype(np.int64)
    codes, classes = pd.factorize(target)
    return np.append(np.argsort(np.argsort([str(label) for label in classes])) + 1, 0)[codes]


def _hash_rows(frame: pd.DataFrame) -> np.ndarray:
    hashes = np.zeros(len(frame), np.uint64)
    for _, column in frame.items():
        values = np.where(column.isna(), np.nan, _encode_column(column))
        hashes = pd.util.hash_array(hashes) + values.view(np.uint64)
    return pd.util.hash_array(hashes)


def _encode_column(column: pd.Series) -> np.ndarray:
    """The result is arbitrary for a missing value."""
    match get_column_type(column):
        case "text":
            return pd.factorize(column.astype("str"), sort=True)[0]
        case "date":
            return column.to_numpy("datetime64[us]").view(np.int64)
    if column.dtype.kind == "i" and len(column):
        low, high = int(column.min()), int(column.max())
        if max(-low, high) >= 2**53 and high - low <= 2**53:
            column = column - low
    return column.to_numpy(np.float64) + 0.0
