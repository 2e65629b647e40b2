"""Stage 2: choose the target, the task and the features."""

from dataclasses import dataclass, field, replace

import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.leakage import find_leaking_features
from explorer.project.cache import cached
from explorer.project.default_roles import infer_default_roles
from explorer.project.progress import ProgressReporter
from explorer.project.stages.table import load_table, read_file
from explorer.project.state import ProjectState, TableSpec
from explorer.tables.column_types import get_column_type


@dataclass(frozen=True)
class ColumnRoles:
    target: str
    features: tuple[str, ...]
    is_regression: bool
    exclusion_reasons: dict[str, str] = field(compare=False)  # the columns that are excluded by default
    weight: str | None = None


@dataclass(frozen=True)
class _InferenceTable:
    """The table in which leakage is sought: `columns` selects columns of `spec` by id, and names them."""

    spec: TableSpec
    columns: tuple[tuple[int, str], ...]

    def load_frame(self, progress: ProgressReporter) -> pd.DataFrame:
        table = load_table(self.spec, progress=progress)
        frame = table.frame[[table.column_names[column_id] for column_id, _ in self.columns]]
        return frame.set_axis([name for _, name in self.columns], axis=1)


def assign_roles(state: ProjectState, *, progress: ProgressReporter) -> ColumnRoles:
    table = load_table(state.table, progress=progress)
    if len(table.column_names) < 2 or state.target_id not in table.column_names:
        raise TableError("A tree needs a target and a column to ask about; add a column on the Data page.")
    target = table.column_names[state.target_id]
    is_regression, exclusion_reasons = infer_default_roles(state.table, state.target_id, progress=progress)
    if state.task and get_column_type(table.frame[target]) == "number":
        is_regression = state.task == "number"
    weight = None if state.weight_column_id is None else table.column_names.get(state.weight_column_id)
    overrides = dict(state.feature_overrides)
    features = tuple(
        name
        for column_id, name in table.column_names.items()
        if name not in (target, weight) and overrides.get(column_id, name not in exclusion_reasons)
    )
    return ColumnRoles(target, features, is_regression, exclusion_reasons, weight)


def detect_leakage(spec: TableSpec, roles: ColumnRoles, *, progress: ProgressReporter) -> list[str]:
    return _detect_leakage(_select_inference_table(spec, progress=progress), roles, progress=progress)


@cached
def _select_inference_table(spec: TableSpec, *, progress: ProgressReporter) -> _InferenceTable:
    """Prefer the unedited file, so that editing a test row cannot change the result.

    That is impossible if an edit added a column, or changed one to or from text.
    """
    table = load_table(spec, progress=progress)
    read_result = read_file(spec.source, spec.options, progress=progress)
    source_dtypes = dict(zip(read_result.column_ids, read_result.table.dtypes, strict=True))
    matches_source = all(
        column_id in source_dtypes and (source_dtypes[column_id] == "str") == (dtype == "str")
        for column_id, dtype in zip(table.column_ids, table.frame.dtypes, strict=True)
    )
    return _InferenceTable(replace(spec, edits=()) if matches_source else spec, tuple(table.column_names.items()))


@cached
def _detect_leakage(table: _InferenceTable, roles: ColumnRoles, *, progress: ProgressReporter) -> list[str]:
    return find_leaking_features(table.load_frame(progress), roles.target, roles.features, roles.is_regression)
