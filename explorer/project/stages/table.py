"""Stage 1: read a source file and apply its edits."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.state import SourceFile, TableSpec
from explorer.tables.edited_table import EditedTable, apply_edits
from explorer.tables.edits import AddColumn, DeriveColumn, RenameColumn
from explorer.tables.reader import EMPTY_READ_RESULT, ReadOptions, ReadResult, read_matching_table, read_training_table
from explorer.tables.schema import ColumnSchema, get_column_schema, set_schemas


@cached
def read_file(source: SourceFile, options: ReadOptions, *, progress: ProgressReporter) -> ReadResult:
    if not source.data:
        return EMPTY_READ_RESULT
    with progress("Reading the table"):
        return read_training_table(source.data, source.name, options)


@cached
def load_table(spec: TableSpec, *, progress: ProgressReporter) -> EditedTable:
    return apply_edits(read_file(spec.source, spec.options, progress=progress), spec.edits)


@cached
def read_matching_file(
    training_spec: TableSpec, source: SourceFile, options: ReadOptions, *, progress: ProgressReporter
) -> ReadResult:
    """Read `source` with the training table's types and formats. A renamed column also matches its former names."""
    training_frame = load_table(training_spec, progress=progress).unfiltered_frame
    training_result = read_file(training_spec.source, training_spec.options, progress=progress)
    current_names = _map_former_names(training_spec, progress)
    reference_table = training_frame.copy(deep=False)
    missing_tokens = dict(training_spec.options.missing_tokens)
    for former_name, current_name in current_names.items():
        reference_table[former_name] = training_frame[current_name].array
        if former_name in missing_tokens:
            missing_tokens[current_name] = missing_tokens[former_name]
    former_schemas = {former: get_column_schema(training_frame[name]) for former, name in current_names.items()}
    set_schemas(reference_table, _get_schemas(training_frame) | former_schemas)
    options = replace(options, missing_tokens=tuple(missing_tokens.items()))
    with progress("Reading the table"):
        result = read_matching_table(
            source.data, source.name, reference_table, options, training_result.resolved_options
        )
    renames = _select_renames(result.table.columns, current_names)
    schemas = {renames.get(name, name): schema for name, schema in _get_schemas(result.table).items()}
    return replace(result, table=set_schemas(result.table.rename(columns=renames), schemas))


def read_test_file(training_spec: TableSpec, test_spec: TableSpec, *, progress: ProgressReporter) -> ReadResult:
    if not test_spec.source.data:
        return EMPTY_READ_RESULT
    return read_matching_file(training_spec, test_spec.source, test_spec.options, progress=progress)


@cached
def load_test_table(training_spec: TableSpec, test_spec: TableSpec, *, progress: ProgressReporter) -> EditedTable:
    added_names = (edit.name for edit in test_spec.edits if isinstance(edit, AddColumn))
    renames = _select_renames(added_names, _map_former_names(training_spec, progress))
    edits = tuple(
        replace(edit, name=renames.get(edit.name, edit.name)) if isinstance(edit, AddColumn) else edit
        for edit in test_spec.edits
    )
    read_result = read_test_file(training_spec, test_spec, progress=progress)
    return apply_edits(read_result, edits, load_table(training_spec, progress=progress))


def _get_schemas(frame: pd.DataFrame) -> dict[Any, ColumnSchema]:
    return {name: get_column_schema(column) for name, column in frame.items()}


def _map_former_names(spec: TableSpec, progress: ProgressReporter) -> dict[str, str]:
    """Map each name that a column had, and that no column has now, to that column's current name."""
    table = load_table(spec, progress=progress)
    name_history = list(read_file(spec.source, spec.options, progress=progress).column_names.items())
    name_history += [
        (edit.column_id, edit.name) for edit in spec.edits if isinstance(edit, AddColumn | DeriveColumn | RenameColumn)
    ]
    return {
        name: table.column_names[column_id]
        for column_id, name in name_history
        if column_id in table.column_names and name not in table.column_ids_by_name
    }


def _select_renames(column_names: Iterable[str], current_names: dict[str, str]) -> dict[str, str]:
    """Return the entries of `current_names` that apply to `column_names` without creating a duplicate name."""
    column_names = list(column_names)
    former_names = {current_names[name]: name for name in column_names if name in current_names}
    return {former: current for current, former in former_names.items() if current not in column_names}
