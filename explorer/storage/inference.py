"""What the app infers from a project's state. A saved project keeps it, even if the rules have since changed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from explorer.errors import TableError
from explorer.project.analysis import Analysis
from explorer.project.queries import read_test_file
from explorer.project.stages.split import DRAWN_METHODS, get_drawn_row_ids
from explorer.project.state import Project, ProjectState, TableSpec
from explorer.storage.schema_v2 import RolesRecord
from explorer.tables.reader.options import ReadOptions, pin_changed_guesses


@dataclass(frozen=True)
class Inference:
    table_options: ReadOptions | None = None
    test_table_options: ReadOptions | None = None
    roles: RolesRecord | None = None
    test_row_ids: bytes | None = None


def get_inference(analysis: Analysis) -> Inference:
    state = analysis.state
    inference = Inference(_get_table_guesses(analysis), _get_test_table_guesses(analysis))
    # A project can be saved while its table has no target.
    with suppress(TableError):
        feature_ids = tuple(analysis.table.column_ids_by_name[name] for name in analysis.roles.features)
        roles = RolesRecord(feature_ids=feature_ids, is_regression=analysis.roles.is_regression)
        inference = replace(inference, roles=roles)
        if state.holdout.method in DRAWN_METHODS:
            inference = replace(inference, test_row_ids=get_drawn_row_ids(state, progress=analysis.progress))
    return inference


def restore_inference(analysis: Analysis, saved: Inference) -> Project:
    """Turn each part of `saved` that the current rules would infer otherwise into an explicit choice."""

    # Not `replace_state`: nothing has changed for the user, so no other field may be reset.
    def restore_fields(**changes: Any) -> Analysis:
        return Analysis(replace(analysis.project, state=replace(analysis.state, **changes)), analysis.progress)

    analysis = restore_fields(
        table=_pin_options(analysis.state.table, saved.table_options, _get_table_guesses(analysis))
    )
    if spec := analysis.state.test_table:
        analysis = restore_fields(
            test_table=_pin_options(spec, saved.test_table_options, _get_test_table_guesses(analysis))
        )
    state, current = analysis.state, get_inference(analysis)
    if saved.roles and current.roles:
        state = _restore_roles(state, saved.roles, current.roles)
    if saved.test_row_ids != current.test_row_ids:
        state = replace(state, saved_test_row_ids=saved.test_row_ids)
    return replace(analysis.project, state=state)


def _get_table_guesses(analysis: Analysis) -> ReadOptions | None:
    return analysis.read_result.guesses if analysis.state.table.source.data else None


def _get_test_table_guesses(analysis: Analysis) -> ReadOptions | None:
    spec = analysis.state.active_test_table
    # Its column types are those of the training table.
    return replace(read_test_file(analysis).guesses, column_types=()) if spec and spec.source.data else None


def _pin_options(spec: TableSpec, saved: ReadOptions | None, current: ReadOptions | None) -> TableSpec:
    return replace(spec, options=pin_changed_guesses(spec.options, saved, current)) if saved and current else spec


def _restore_roles(state: ProjectState, saved: RolesRecord, current: RolesRecord) -> ProjectState:
    if saved.is_regression != current.is_regression:
        state = replace(state, task="number" if saved.is_regression else "classes")
    changed_ids = sorted(set(saved.feature_ids) ^ set(current.feature_ids))
    overrides = dict(state.feature_overrides) | {column_id: column_id in saved.feature_ids for column_id in changed_ids}
    return replace(state, feature_overrides=tuple(overrides.items()))
