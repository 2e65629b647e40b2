"""The user's actions. Each returns the next `Project` and mutates nothing."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.holdout import MIN_ROWS_FOR_HOLDOUT, Holdout
from explorer.explanation.timeline import LAST_OFFSET, StepCursor
from explorer.formatting import quote_text
from explorer.plotting.collapse import CollapseState
from explorer.project.analysis import Analysis
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.queries import get_source_column_name
from explorer.project.stages.table import load_table, read_file
from explorer.project.state import (
    COLUMN_OPTION_FIELDS,
    ForcedSplit,
    Project,
    ProjectState,
    SourceFile,
    TableSpec,
    Task,
    remove_column_options,
)
from explorer.tables.column_types import ColumnType
from explorer.tables.count_column import find_count_column
from explorer.tables.edits import AddColumn, AddRow, DeleteColumn, Edit, Edits, RenameColumn
from explorer.tables.reader import DiagnosticType, ReadOptions, check_required_columns
from explorer.tables.reader.options import DEFAULT_OPTIONS
from explorer.tables.roles import check_has_target, guess_target
from explorer.tree.model.split import ForcedSplits, NodePath, Split
from explorer.tree.parameters import CcpAlpha, PruningMethod, TreeParameters

_UNLIMITED_SIZE: dict[str, Any] = {
    "pruning": None,
    "ccp_alpha": 0.0,
    "max_leaf_nodes": None,
    "min_samples_leaf": 1,
    "min_samples_split": 2,
    "min_gain": 0.0,
}
_NEW_TABLE_COLUMNS = ("A", "B", "Class")
_NEW_TABLE_ROWS = tuple(AddRow(row_id) for row_id in range(-1, -15, -1))


def validate_project(project: Project, progress: ProgressReporter = ignore_progress) -> Project:
    """Return `project`, with a guessed target if its target column is gone.

    Raise `TableError` if its tables cannot be read, edited or split.
    """
    state = project.state
    table = load_table(state.table, progress=progress)
    if table.column_names and state.target_id not in table.column_names:
        project = set_target(project, table.column_ids_by_name[guess_target(table.frame, state.table.source.name)])
    if len(table.column_names) >= 2:
        _ = Analysis(project, progress).test_rows
    return project


# Tables


def open_table(
    source: SourceFile,
    sheet: str | None = None,
    *,
    options: ReadOptions | None = None,
    progress: ProgressReporter = ignore_progress,
) -> Project:
    """Guess the target and the count column. Unless the table is small, hold out test rows and prune automatically."""
    _check_not_empty(source)
    spec = TableSpec(source, options or ReadOptions(sheet=sheet))
    table = load_table(spec, progress=progress)
    read_result = read_file(source, spec.options, progress=progress)
    try:
        check_has_target(table.frame, source.name, read_result.declared_target)
    except TableError as error:
        # An ambiguous reading is often the cause.
        raise TableError(" ".join((str(error), *read_result.get_messages(DiagnosticType.AMBIGUITY)))) from None
    count_name = find_count_column(table.frame)
    if count_name == read_result.declared_target:
        count_name = None
    candidates = table.frame.drop(columns=count_name) if count_name else table.frame
    target_id = table.column_ids_by_name[guess_target(candidates, source.name, read_result.declared_target)]
    weight_column_id = table.column_ids_by_name[count_name] if count_name else None
    project = Project(ProjectState(spec, target_id, weight_column_id=weight_column_id))
    if len(table.frame) < MIN_ROWS_FOR_HOLDOUT:
        return project
    return project.replace_state(parameters=TreeParameters(pruning="auto"), holdout=Holdout("share"))


def create_table(project: Project) -> Project:
    """Start a project with an empty table, keeping the algorithm and the criterion."""
    parameters = TreeParameters(project.state.parameters.algorithm, project.state.parameters.criterion)
    spec = _create_empty_spec("New table", _NEW_TABLE_COLUMNS)
    return Project(ProjectState(spec, target_id=-len(_NEW_TABLE_COLUMNS), parameters=parameters))


def open_test_table(analysis: Analysis, source: SourceFile, options: ReadOptions = DEFAULT_OPTIONS) -> Project:
    _check_not_empty(source)
    project = set_holdout(analysis.project, method="table").replace_state(test_table=TableSpec(source, options))
    frame = Analysis(project, analysis.progress).test_table.frame
    check_required_columns(frame, quote_text(source.name), (analysis.roles.target, *analysis.roles.features))
    return project


def create_test_table(analysis: Analysis) -> Project:
    spec = _create_empty_spec("New test table", analysis.table.frame.columns)
    return set_holdout(analysis.project, method="table").replace_state(test_table=spec)


def _check_not_empty(source: SourceFile) -> None:
    if not source.data:
        raise TableError(f"{quote_text(source.name)} is empty; choose a file that holds a table.")


def _create_empty_spec(table_name: str, column_names: Iterable[str]) -> TableSpec:
    columns = (AddColumn(-number, name) for number, name in enumerate(column_names, start=1))
    return TableSpec(SourceFile(table_name), edits=(*columns, *_NEW_TABLE_ROWS))


def set_read_options(project: Project, **changes: Any) -> Project:
    spec = project.state.table
    options = replace(spec.options, **changes)
    if (options.header_row, options.encoding) != (spec.options.header_row, spec.options.encoding):
        options = _rename_column_options(spec, options)
    return project.replace_state(table=replace(spec, options=options))


def _rename_column_options(spec: TableSpec, options: ReadOptions) -> ReadOptions:
    """Key each column's options by the name that the column has when `spec.source` is read with `options`."""
    items_by_field = {name: items for name in COLUMN_OPTION_FIELDS if (items := getattr(options, name))}
    if not items_by_field:
        return options
    old_names, new_names = (
        read_file(spec.source, version, progress=ignore_progress).column_names
        for version in (spec.options, remove_column_options(options))
    )
    renames = {name: new_names.get(column_id, name) for column_id, name in old_names.items()}
    changes: dict[str, Any] = {
        field: tuple((renames.get(name, name), value) for name, value in items)
        for field, items in items_by_field.items()
    }
    return replace(options, **changes)


def set_edits(project: Project, edits: Edits, is_test_table: bool = False) -> Project:
    state = project.state
    if is_test_table and state.test_table:
        return project.replace_state(test_table=replace(state.test_table, edits=edits))
    split_edit_count = min(state.split_edit_count, len(edits))
    return project.replace_state(table=replace(state.table, edits=edits), split_edit_count=split_edit_count)


def add_edit(project: Project, edit: Edit, is_test_table: bool = False) -> Project:
    return set_edits(project, (*project.state.get_table_spec(is_test_table).edits, edit), is_test_table)


def reset_edits(project: Project, is_test_table: bool = False) -> Project:
    """Revert to the source file. A table that was created in the editor keeps its columns."""
    spec = project.state.get_table_spec(is_test_table)
    if spec.source.data:
        return set_edits(project, (), is_test_table)
    column_edits = (edit for edit in spec.edits if isinstance(edit, AddColumn | RenameColumn | DeleteColumn))
    return set_edits(project, (*column_edits, *_NEW_TABLE_ROWS), is_test_table)


def set_column_type(analysis: Analysis, column_id: int, column_type: ColumnType) -> Project:
    spec = analysis.state.table
    if column_id >= 0:
        column_types = _set_item(spec.options.column_types, get_source_column_name(analysis, column_id), column_type)
        return set_read_options(analysis.project, column_types=column_types)
    edits = tuple(
        replace(edit, column_type=column_type) if isinstance(edit, AddColumn) and edit.column_id == column_id else edit
        for edit in spec.edits
    )
    return set_edits(analysis.project, edits)


def set_missing_tokens(analysis: Analysis, column_id: int, tokens: tuple[str, ...]) -> Project:
    column_name = get_source_column_name(analysis, column_id)
    missing_tokens = _set_item(analysis.state.table.options.missing_tokens, column_name, tokens)
    return set_read_options(analysis.project, missing_tokens=missing_tokens)


def _set_item[K, V](items: tuple[tuple[K, V], ...], key: K, value: V) -> tuple[tuple[K, V], ...]:
    return tuple((dict(items) | {key: value}).items())


# Roles, parameters and test rows


def set_target(project: Project, column_id: int) -> Project:
    """Also reset every choice that was specific to the previous target's tree."""
    project = project.reset_alpha().replace_state(
        target_id=column_id, task=None, forced_splits=(), split_edit_count=len(project.state.table.edits)
    )
    return project.replace_view(
        cursor=StepCursor(granularity=project.view.cursor.granularity), collapse=CollapseState()
    )


def set_feature_override(project: Project, column_id: int, is_included: bool) -> Project:
    return project.replace_state(feature_overrides=_set_item(project.state.feature_overrides, column_id, is_included))


def set_task(project: Project, task: Task) -> Project:
    return project.reset_alpha().replace_state(task=task)


def set_parameters(project: Project, *, chosen_on_test_rows: bool = False, **changes: Any) -> Project:
    project = project.replace_parameters(**changes)
    return project.replace_state(is_size_chosen_on_test_rows=True) if chosen_on_test_rows else project


def set_pruning(
    project: Project,
    pruning: PruningMethod | None = None,
    ccp_alpha: CcpAlpha = 0.0,
    *,
    chosen_on_test_rows: bool = False,
) -> Project:
    """Replace the pruning method. The defaults remove it."""
    return set_parameters(project, pruning=pruning, ccp_alpha=ccp_alpha, chosen_on_test_rows=chosen_on_test_rows)


def set_weight_column(project: Project, column_id: int | None) -> Project:
    return project.reset_alpha().replace_state(weight_column_id=column_id)


def set_class_weight(analysis: Analysis, label: object, weight: float) -> Project:
    weights = analysis.state.parameters.class_weight
    weights = _set_item(weights if isinstance(weights, tuple) else (), str(label), float(weight))
    return set_parameters(analysis.project, class_weight=weights)


def set_positive_class(project: Project, label: object) -> Project:
    return project.replace_state(positive_class=str(label))


def set_cutoff(analysis: Analysis, cutoff: float | None, error_costs: tuple[float, float] | None = None) -> Project:
    """Also store the positive class, so that an edit that makes the other class the rarer does not invert `cutoff`."""
    if cutoff is not None and not 0 <= cutoff <= 1:
        raise TableError(f"cutoff must be in the range [0, 1]; got {cutoff}.")
    project = set_positive_class(analysis.project, analysis.positive_class)
    return project.replace_state(cutoff=None if cutoff is None else float(cutoff), error_costs=error_costs)


def set_holdout(project: Project, **changes: Any) -> Project:
    state = project.state
    return project.replace_state(holdout=replace(state.holdout, **changes), split_edit_count=len(state.table.edits))


# Forced splits, the step cursor and the pinned tree


def force_split(analysis: Analysis, path: NodePath, split: Split | None) -> Project:
    """Force `split` at `path`, or a leaf if it is None, replacing the forced splits of that subtree."""
    remaining = remove_forced_splits(analysis.project, path).state.forced_splits
    project = analysis.project.replace_state(forced_splits=(*remaining, _create_forced_split(analysis, path, split)))
    return move_cursor(project, path, LAST_OFFSET)


def adopt_optimal_tree(analysis: Analysis, splits: ForcedSplits, max_depth: int, is_complete: bool) -> Project:
    """Make the result of the optimal search the working tree. `splits` has None for each leaf above `max_depth`."""
    project = set_parameters(analysis.project, algorithm="cart", max_depth=max_depth, **_UNLIMITED_SIZE)
    return move_cursor(project, ()).replace_state(
        forced_splits=tuple(_create_forced_split(analysis, path, split) for path, split in splits.items()),
        optimal_search="complete" if is_complete else "timeout",
    )


def _create_forced_split(analysis: Analysis, path: NodePath, split: Split | None) -> ForcedSplit:
    if split is None:
        return ForcedSplit(path)
    value = split.value.isoformat() if isinstance(split.value, pd.Timestamp) else split.value
    return ForcedSplit(path, analysis.table.column_ids_by_name[split.column], split.test, value, split.blanks)


def remove_forced_splits(project: Project, *paths: NodePath) -> Project:
    """Remove the forced splits at and below each of `paths`."""
    remaining = tuple(
        forced for forced in project.state.forced_splits if all(forced.path[: len(path)] != path for path in paths)
    )
    return project.replace_state(forced_splits=remaining)


def move_cursor(project: Project, path: NodePath, offset: int = 0) -> Project:
    return project.replace_view(cursor=replace(project.view.cursor, path=path, offset=offset))


def pin_tree(project: Project) -> Project:
    return replace(project, pinned=replace(project, pinned=None))
