"""Apply edits to a table that was read from a file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables import limits
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.edits import (
    AddColumn,
    AddRow,
    DeleteColumn,
    DeleteRows,
    DeriveColumn,
    Edits,
    RenameColumn,
    SetCell,
)
from explorer.tables.preparation import Preparation, find_unfiltered_row_ids, resolve_preparation
from explorer.tables.reader import Diagnostic, DiagnosticType, ReadOptions, ReadResult, match_categories, parse_cells
from explorer.tables.reader.inference.categories import get_categories
from explorer.tables.reader.inference.column import ColumnRequest, FormatHints
from explorer.tables.reader.inference.parser import parse_column
from explorer.tables.schema import ColumnSchema, get_column_schema, set_schemas

# A test table's derived columns come from the training table. Their ids lie beyond those of any file's columns.
_FIRST_INHERITED_COLUMN_ID = 2**30


@dataclass(frozen=True, eq=False)
class EditedTable:
    """A table with its edits applied. `frame.index` holds the row labels that the user sees."""

    frame: pd.DataFrame
    row_ids: np.ndarray
    column_ids: tuple[int, ...]
    invalid_cell_messages: dict[int, str]  # by column id
    unfiltered_frame: pd.DataFrame
    preparation: Preparation = field(default_factory=Preparation)

    @cached_property
    def column_names(self) -> dict[int, str]:
        return dict(zip(self.column_ids, self.frame.columns, strict=True))

    @cached_property
    def column_ids_by_name(self) -> dict[str, int]:
        return {name: column_id for column_id, name in self.column_names.items()}

    @cached_property
    def derived_names(self) -> set[str]:
        return {derived.name for derived in self.preparation.derived_columns}


def apply_edits(read_result: ReadResult, edits: Edits, training_table: EditedTable | None = None) -> EditedTable:
    """Apply `edits` in order, ignoring those whose row or column is not in `read_result`.

    A test table takes the schemas, category spellings, derived columns and filters of `training_table`.
    """
    column_names = _apply_column_edits(read_result.column_names, edits)
    derived_ids = {edit.column_id for edit in edits if isinstance(edit, DeriveColumn)}
    stored_names = {column_id: name for column_id, name in column_names.items() if column_id not in derived_ids}
    reference_frame = training_table.unfiltered_frame if training_table else None
    frame, row_ids, messages = _apply_cell_edits(read_result, edits, stored_names, reference_frame)
    limits.check_shape(len(row_ids), len(column_names))
    if training_table:
        preparation = replace(training_table.preparation, orders=())
    else:
        preparation = resolve_preparation(frame, column_names, edits)
    if not preparation:
        return EditedTable(frame, row_ids, tuple(column_names), messages, frame)

    frame = preparation.apply_orders(preparation.add_derived_columns(frame))
    inherited_names = [name for name in frame.columns if name not in column_names.values()]
    column_names |= dict(enumerate(inherited_names, _FIRST_INHERITED_COLUMN_ID))
    frame = frame[list(column_names.values())]
    is_kept = preparation.compute_row_mask(frame) | np.isin(row_ids, find_unfiltered_row_ids(edits))
    return EditedTable(frame[is_kept], row_ids[is_kept], tuple(column_names), messages, frame, preparation)


def _apply_column_edits(column_names: dict[int, str], edits: Edits) -> dict[int, str]:
    """Return the names by column id. A derived column exists only while its source does."""
    for edit in edits:
        match edit:
            case AddColumn() | DeriveColumn():
                column_names[edit.column_id] = edit.name
            case RenameColumn() if edit.column_id in column_names:
                column_names[edit.column_id] = edit.name
            case DeleteColumn():
                column_names.pop(edit.column_id, None)
    for edit in edits:
        if isinstance(edit, DeriveColumn) and edit.source_id not in column_names:
            column_names.pop(edit.column_id, None)
    _check_column_names(column_names.values())
    return column_names


def _apply_cell_edits(
    read_result: ReadResult, edits: Edits, column_names: dict[int, str], reference_frame: pd.DataFrame | None
) -> tuple[pd.DataFrame, np.ndarray, dict[int, str]]:
    """Return the frame of `column_names`, its row ids, and the invalid-cell messages by column id."""
    invalid_cells = {
        item.column_id: item
        for item in read_result.diagnostics
        if item.type is DiagnosticType.INVALID_CELLS and item.column_id is not None and item.column_id in column_names
    }
    messages = {column_id: diagnostic.message for column_id, diagnostic in invalid_cells.items()}
    if not edits:
        return read_result.table, read_result.row_ids, messages

    frame, row_ids = _apply_row_edits(read_result, edits)
    limits.check_shape(len(row_ids), len(column_names))
    source_names, options = read_result.column_names, read_result.resolved_options
    declared_types = {edit.column_id: edit.column_type for edit in edits if isinstance(edit, AddColumn)}
    cell_edits: dict[int, dict[int, str | None]] = defaultdict(dict)  # column id -> row id -> text
    for edit in edits:
        if isinstance(edit, SetCell):
            cell_edits[edit.column_id][edit.row_id] = edit.text

    columns, schemas, row_id_index = {}, {}, pd.Index(row_ids)
    for column_id, name in column_names.items():
        row_indices, texts = _locate_cell_edits(cell_edits[column_id], row_id_index)
        source = frame[source_names[column_id]] if column_id in source_names else None
        reference = None if reference_frame is None else reference_frame.get(name)
        is_fixed = column_id in invalid_cells and _is_fixed(invalid_cells[column_id], row_ids, cell_edits[column_id])
        if is_fixed:
            del messages[column_id]
        if source is not None and not _is_type_outdated(source, has_edits=bool(texts), is_fixed=is_fixed):
            columns[name] = _overwrite_cells(source, row_indices, texts, reference, options.version)
            schemas[name] = get_column_schema(source)
            continue
        cells = np.full(len(row_ids), "", object) if source is None else source.fillna("").to_numpy(object)
        cells[row_indices] = [text or "" for text in texts]
        # Messages add 1 to each row id, so this makes them show the row labels.
        request = ColumnRequest(column_id, name, pa.chunked_array([cells], pa.string()), frame.index.to_numpy() - 1)
        request = _set_reference(request, reference, declared_types.get(column_id))
        columns[name], schemas[name], messages[column_id] = _parse_entered_column(
            request, _get_format_hints(options, is_added=source is None)
        )

    edited_frame = pd.DataFrame(columns, copy=False, index=pd.RangeIndex(len(row_ids))).set_axis(frame.index)
    messages = {column_id: message for column_id, message in messages.items() if message}
    return set_schemas(edited_frame, schemas), row_ids, messages


def _apply_row_edits(read_result: ReadResult, edits: Edits) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the frame and its row ids after every `AddRow` and `DeleteRows`."""
    frame, row_ids = read_result.table, read_result.row_ids
    if added_ids := list(dict.fromkeys(edit.row_id for edit in edits if isinstance(edit, AddRow))):
        max_label = frame.index.max() if len(frame) else -1
        labels = frame.index.append(pd.Index(max_label - np.array(added_ids)))
        frame = frame.reset_index(drop=True).reindex(range(len(labels))).set_axis(labels)
        row_ids = np.append(row_ids, added_ids)
    if deleted_ids := [row_id for edit in edits if isinstance(edit, DeleteRows) for row_id in edit.row_ids]:
        is_kept = ~np.isin(row_ids, deleted_ids)
        frame, row_ids = frame[is_kept], row_ids[is_kept]
    return frame, row_ids


def _locate_cell_edits(
    texts_by_row_id: dict[int, str | None], row_ids: pd.Index
) -> tuple[np.ndarray, list[str | None]]:
    """Return the row indices and texts of the edits whose row is in `row_ids`."""
    if not texts_by_row_id:
        return np.empty(0, int), []
    row_indices = row_ids.get_indexer(pd.Index(list(texts_by_row_id), dtype=np.int64))
    texts = [text for text, index in zip(texts_by_row_id.values(), row_indices, strict=True) if index >= 0]
    return row_indices[row_indices >= 0], texts


def _is_fixed(invalid_cells: Diagnostic, row_ids: np.ndarray, edited_row_ids: Iterable[int]) -> bool:
    """Return whether every invalid cell has been overwritten or deleted."""
    unedited_ids = np.setdiff1d(invalid_cells.row_ids, list(edited_row_ids))
    return not np.isin(unedited_ids, row_ids).any()


def _is_type_outdated(column: pd.Series, has_edits: bool, is_fixed: bool) -> bool:
    """Return whether `column` is text only because it was empty, or because of invalid cells that are now fixed."""
    return get_column_type(column) == "text" and (is_fixed or (has_edits and bool(column.isna().all())))


def _check_column_names(names: Iterable[str]) -> None:
    seen_names = set()
    for name in names:
        if not name.strip():
            raise TableError("A column needs a name; type one in.")
        if name in seen_names:
            raise TableError(f"Two columns would be named {quote_text(name)}; choose another name for one of them.")
        seen_names.add(name)


def _overwrite_cells(
    column: pd.Series, row_indices: np.ndarray, texts: list[str | None], reference: pd.Series | None, version: int
) -> pd.Series:
    schema, column = get_column_schema(column), column.reset_index(drop=True)
    if not texts:
        return column
    values = parse_cells(texts, schema, version)
    if schema.column_type == "text":
        values = match_categories(values, column if reference is None else reference, version)
    else:
        column = column.astype(np.result_type(column.to_numpy(), values.to_numpy()))
    column.iloc[row_indices] = values.to_numpy()
    return column


def _set_reference(
    request: ColumnRequest, reference: pd.Series | None, column_type: ColumnType | None
) -> ColumnRequest:
    if reference is None:
        return replace(request, column_type=column_type)
    schema = get_column_schema(reference)
    categories = get_categories(reference) if schema.column_type == "text" else None
    return replace(request, column_type=schema.column_type, reference_categories=categories, reference_schema=schema)


def _get_format_hints(options: ReadOptions, is_added: bool) -> FormatHints:
    """Entered cells follow the file's formats, except where version 1 projects did not."""
    if options.version < 2:
        return FormatHints(detected_decimal=None if is_added else options.decimal, version=options.version)
    return FormatHints(detected_decimal=options.decimal, detected_day_first=options.day_first)


def _parse_entered_column(request: ColumnRequest, hints: FormatHints) -> tuple[pd.Series, ColumnSchema, str]:
    """Return the values, their schema, and the invalid-cell message or "".

    The file parser makes typed and uploaded tables equal.
    """
    if not len(request.cells):
        schema = ColumnSchema(request.column_type or "text")
        return parse_cells([], schema), schema, ""
    column = parse_column(request, hints)
    return pd.Series(column.values), column.schema, column.invalid_cells.message if column.invalid_cells else ""
