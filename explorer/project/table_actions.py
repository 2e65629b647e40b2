"""Actions of the table editor and of the Prepare pane. Each validates the user's input before it becomes an edit."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

import pandas as pd

from explorer.errors import TableError
from explorer.formatting import format_count, format_value, quote_text
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.tables.derived_columns import parse_bounds
from explorer.tables.edited_table import EditedTable
from explorer.tables.edits import (
    AddRow,
    Bins,
    DeleteColumn,
    DeriveColumn,
    Edit,
    Edits,
    FilterRows,
    Groups,
    Logarithm,
    SetCell,
    Threshold,
    Transform,
    get_next_column_id,
    get_next_row_id,
)
from explorer.tables.reader import ReadOptions, check_required_columns, parse_cells
from explorer.tables.reader.inference.missing_values import NUMERIC_MISSING_TOKENS
from explorer.tables.schema import ColumnSchema, get_column_schema

type OptionsUpdate = Callable[[ReadOptions], ReadOptions]

MAX_BIN_COUNT = 100


def get_table(analysis: Analysis, is_test_table: bool) -> EditedTable:
    return analysis.test_table if is_test_table else analysis.table


def update_test_read_options(analysis: Analysis, update: OptionsUpdate) -> Project:
    """Raise `TableError` if the test table would then lack a column, or its edits would apply to another sheet."""
    spec = analysis.state.get_table_spec(is_test_table=True)
    options = update(spec.options)
    if spec.edits and options.sheet != spec.options.sheet:
        raise TableError("The test table has edits, which belong to this sheet. Download or reset them first.")
    project = analysis.project.replace_state(test_table=replace(spec, options=options))
    frame = Analysis(project, analysis.progress).test_table.frame
    check_required_columns(
        frame, "Read that way, the test table", [analysis.roles.target, *analysis.tree.used_features]
    )
    return project


def update_read_options(project: Project, update: OptionsUpdate) -> Project:
    spec = project.state.table
    options = update(spec.options)
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    changes = {name: value for name, value in values.items() if value != getattr(spec.options, name)}
    return actions.set_read_options(project, **changes)


# Cells


def enter_edits(analysis: Analysis, edits: Edits, is_test_table: bool = False) -> Project:
    """Replace the table's edits. Raise `TableError` if a new cell is invalid in a number or date column of the file."""
    table, known_edits = get_table(analysis, is_test_table), set(analysis.state.get_table_spec(is_test_table).edits)
    read_result = queries.read_test_file(analysis) if is_test_table else analysis.read_result
    source_names, options = read_result.column_names, read_result.resolved_options
    new_cells: dict[int, list[SetCell]] = defaultdict(list)
    for edit in edits:
        if isinstance(edit, SetCell) and edit.text and edit.column_id in source_names and edit not in known_edits:
            new_cells[edit.column_id].append(edit)
    replacements: dict[Edit, Edit] = {}
    for column_id in new_cells.keys() & table.column_names.keys():
        cells, name = new_cells[column_id], table.column_names[column_id]
        schema = get_column_schema(read_result.table[source_names[column_id]])
        if schema.column_type == "text":
            continue
        texts = [cell.text or "" for cell in cells]
        missing_tokens = (*NUMERIC_MISSING_TOKENS, *dict(options.missing_tokens).get(source_names[column_id], ()))
        values = parse_input_cells(texts, schema, name, missing_tokens, "Nothing was changed")
        # An older project parses its stored edits by the rules of its version, so those are stored as plain values.
        for cell, value, stored_value in zip(cells, values, parse_cells(texts, schema, options.version), strict=True):
            if pd.notna(value) and value != stored_value:
                replacements[cell] = replace(cell, text=format_value(value))
    return actions.set_edits(analysis.project, tuple(replacements.get(edit, edit) for edit in edits), is_test_table)


def parse_input_cells(
    texts: Sequence[str], schema: ColumnSchema, name: str, missing_tokens: Sequence[str] = (), outcome: str = ""
) -> pd.Series:
    """Parse `texts` as cells of the column `name`. Raise `TableError`, ending in `outcome`, for an invalid one."""
    values = parse_cells(texts, schema)
    for text, is_missing in zip(texts, values.isna(), strict=True):
        if is_missing and text.strip() not in ("", *missing_tokens):
            unit = f" in {schema.display_unit}" if schema.display_unit else ""
            expected = "time" if schema.is_clock_time else schema.column_type + unit
            ending = f" {outcome}." if outcome else ""
            raise TableError(f"{quote_text(text)} is not a {expected}, which {quote_text(name)} needs.{ending}")
    return values


def fill_empty_table(analysis: Analysis, text: str, is_test_table: bool = False) -> Project:
    """Enter the tab-separated `text` from the first cell, adding rows as needed."""
    table, edits = get_table(analysis, is_test_table), analysis.state.get_table_spec(is_test_table).edits
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))
    added_ids = [get_next_row_id(edits) - index for index in range(len(rows) - len(table.row_ids))]
    cells = (
        SetCell(row_id, column_id, cell)
        for row_id, row in zip([*table.row_ids.tolist(), *added_ids], rows, strict=False)
        for column_id, cell in zip(table.column_ids, row, strict=False)
    )
    return enter_edits(analysis, (*edits, *map(AddRow, added_ids), *cells), is_test_table)


# Columns and filters


def delete_column(analysis: Analysis, column_id: int, is_test_table: bool = False) -> Project:
    """Deleting a column again changes nothing, so a double click deletes one column."""
    table = get_table(analysis, is_test_table)
    if (name := table.column_names.get(column_id)) is None:
        return analysis.project
    dependents = [
        f"{quote_text(item.name)} is derived from it"
        for item in table.preparation.derived_columns
        if item.source == name
    ]
    dependents += ["rows are filtered by it" for item in table.preparation.filters if item.column == name]
    if dependents:
        raise TableError(
            f"{quote_text(name)} cannot be deleted while {dependents[0]}. "
            "Remove that under Prepare, or take the column out of the features."
        )
    return actions.add_edit(analysis.project, DeleteColumn(column_id), is_test_table)


def derive_column(
    analysis: Analysis, name: str, source_id: int, transform: Transform, is_target: bool = False
) -> Project:
    check_transform(analysis.table.frame[analysis.table.column_names[source_id]], transform)
    column_id = get_next_column_id(analysis.state.table.edits)
    project = actions.add_edit(analysis.project, DeriveColumn(column_id, name.strip(), source_id, transform))
    if not is_target:
        return project
    # An earlier choice to include the source would leak the new target.
    overrides = tuple(entry for entry in project.state.feature_overrides if entry[0] != source_id)
    return actions.set_target(project.replace_state(feature_overrides=overrides), column_id)


def check_transform(source: pd.Series, transform: Transform) -> None:
    """Raise `TableError` if `transform` is incomplete, or is undefined for a value of `source`."""
    name, schema = str(source.name), get_column_schema(source)
    match transform:
        case Logarithm(add_one=add_one) if invalid_count := int((source <= -add_one).sum()):
            remedy = "Tick Add 1 first, or filter" if source.min() > -1 else "Filter"
            raise TableError(
                f"{quote_text(name)} has {format_count(invalid_count, 'value')} of {-add_one} or less, "
                f"for which there is no logarithm. {remedy} those rows out."
            )
        case Threshold(value) if parse_input_cells([value], schema, name).hasnans:
            raise TableError("Type a threshold.")
        case Bins(edges):
            parse_input_cells(edges, schema, name)
            if not 0 < len(parse_bounds(edges, schema)) < MAX_BIN_COUNT:
                raise TableError(f"Type from 1 to {MAX_BIN_COUNT - 1} cut points, with semicolons between.")
        case Groups(groups) if not groups:
            raise TableError("Choose the values of a group.")


def filter_rows(analysis: Analysis, edit: FilterRows) -> Project:
    name = analysis.table.column_names[edit.column_id]
    schema = get_column_schema(analysis.table.frame[name])
    parse_input_cells([edit.minimum or "", edit.maximum or ""], schema, name)
    project = actions.add_edit(analysis.project, edit)
    if Analysis(project, analysis.progress).table.frame.empty:
        raise TableError(f"No row passes that filter on {quote_text(name)}, so it was not applied.")
    return project
