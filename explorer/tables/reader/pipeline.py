"""Run the reader's stages in order: grid, layout, index, column names, column values."""

import copy
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.tables import limits
from explorer.tables.reader.arrays import take_sorted
from explorer.tables.reader.diagnostics import Diagnostic, attach_detected_options, merge_column_clauses
from explorer.tables.reader.formats.detection import read_grid
from explorer.tables.reader.grid import Grid, format_native_cells
from explorer.tables.reader.inference.categories import get_categories
from explorer.tables.reader.inference.column import ColumnRequest, FormatHints, ParsedColumn, to_text_array
from explorer.tables.reader.inference.dates import detect_day_first
from explorer.tables.reader.inference.fast_paths import try_parse_plain_numbers
from explorer.tables.reader.inference.numbers import detect_decimal_mark
from explorer.tables.reader.inference.parser import parse_column
from explorer.tables.reader.layout.column_names import (
    INDEX_HEADERS,
    UNNAMED_HEADERS,
    deduplicate_names,
    match_name_case,
)
from explorer.tables.reader.layout.detection import Layout, detect_layout
from explorer.tables.reader.options import DEFAULT_OPTIONS, ReadOptions
from explorer.tables.reader.result import ReadResult
from explorer.tables.schema import READER_VERSION, get_column_schema, set_schemas

_MIN_PARALLEL_ROWS = 20_000


def parse_table(
    data: bytes,
    file_name: str,
    options: ReadOptions,
    reference_table: pd.DataFrame | None = None,
    reference_options: ReadOptions = DEFAULT_OPTIONS,
) -> ReadResult:
    reference_names = frozenset(() if reference_table is None else reference_table.columns)
    with attach_detected_options(options):
        if not 1 <= options.version <= READER_VERSION:
            raise TableError(f"version must be in the range [1, {READER_VERSION}]; got {options.version!r}.")
        grid = read_grid(data, file_name, options, reference_names)
        with attach_detected_options(grid.resolved_options, grid.sheet_names):
            layout = detect_layout(grid, file_name, options, reference_names)
            return _build_result(grid, layout, options, reference_table, reference_options)


def _build_result(
    grid: Grid,
    layout: Layout,
    options: ReadOptions,
    reference_table: pd.DataFrame | None,
    reference_options: ReadOptions,
) -> ReadResult:
    reference_names = frozenset(() if reference_table is None else reference_table.columns)
    source_grid, grid = grid, grid.fill_merged_cells(layout.row_ids[0], layout.row_ids[-1])
    diagnostics = [*grid.diagnostics, *layout.diagnostics]

    names = dict(layout.column_names)
    index = _detect_index(grid, layout, reference_names)
    if index is not None:
        del names[min(names)]
        diagnostics.append(Diagnostic("The first column numbers the rows, so it became the index."))
    limits.check_shape(len(layout.row_ids), len(names))
    names, name_diagnostics = deduplicate_names(match_name_case(names, reference_names), layout.header_row != 0)
    diagnostics += name_diagnostics

    index = pd.RangeIndex(len(layout.row_ids)) if index is None else index
    requests = [
        _build_request(grid, layout, index, column_id, name, options, reference_table)
        for column_id, name in names.items()
    ]
    hints = _detect_format_hints(grid, layout, options, reference_options)
    columns = dict(zip(names.values(), _parse_columns(requests, hints), strict=True))
    diagnostics += merge_column_clauses((name, clause) for name, column in columns.items() for clause in column.clauses)
    diagnostics += [column.invalid_cells for column in columns.values() if column.invalid_cells]
    table = pd.DataFrame({name: column.values for name, column in columns.items()}, index=index, copy=False)
    roles = {name: layout.fields[column_id].role for column_id, name in names.items() if column_id in layout.fields}
    return ReadResult(
        table=set_schemas(table, {name: column.schema for name, column in columns.items()}),
        row_ids=layout.row_ids.astype(np.int64, copy=False),
        column_ids=tuple(names),
        resolved_options=_resolve_options(grid, layout, options, columns),
        sheet_names=grid.sheet_names,
        diagnostics=tuple(diagnostics),
        declared_target=next((name for name, role in roles.items() if role == "target"), None),
        declared_ignored=tuple(name for name, role in roles.items() if role in ("ignored", "index")),
        source_cells=None if reference_table is None else _get_source_cells(source_grid, layout, table.index),
    )


def _get_source_cells(grid: Grid, layout: Layout, index: pd.Index) -> pd.DataFrame:
    columns = {}
    names, _ = deduplicate_names(layout.column_names, has_header=False)
    for column_id, name in names.items():
        cells = take_sorted((grid.source_columns or grid.columns)[column_id], layout.row_ids)
        if cells.type != pa.string():
            is_timestamp = pa.types.is_timestamp(cells.type)
            cells = format_native_cells(cells, layout.fields[column_id].schema)
            cells = pc.replace_substring_regex(cells, r"( 00:00:00)?\.0+$", "") if is_timestamp else cells
        is_unnamed = layout.header_row != 0 and not layout.column_names[column_id] and "" not in columns
        columns["" if is_unnamed else name] = to_text_array(cells)
    return pd.DataFrame(columns, index=index, copy=False)


def _detect_index(grid: Grid, layout: Layout, reference_names: frozenset[str]) -> pd.Index | None:
    """Return the first column if it has unique integers and is unnamed or a declared index, or counts from 0 or 1."""
    column_id = min(layout.column_names)
    name = layout.column_names[column_id]
    is_declared = column_id in layout.fields and layout.fields[column_id].role == "index"
    if layout.header_row == 0 or name in reference_names or not (is_declared or name.lower() in INDEX_HEADERS):
        return None
    cells = pc.utf8_trim_whitespace(take_sorted(grid.columns[column_id], layout.row_ids).cast(pa.string()))
    column = try_parse_plain_numbers(ColumnRequest(column_id, name, cells, layout.row_ids), FormatHints(decimal="."))
    if column is None or column.values.dtype != np.int64:
        return None
    index = pd.Index(column.values)
    is_consecutive = index[0] in (0, 1) and (np.diff(index) == 1).all()
    may_have_gaps = is_declared or name.lower() in UNNAMED_HEADERS
    return index if is_consecutive or (may_have_gaps and index.is_unique) else None


def _build_request(
    grid: Grid,
    layout: Layout,
    index: pd.Index,
    column_id: int,
    name: str,
    options: ReadOptions,
    reference_table: pd.DataFrame | None,
) -> ColumnRequest:
    declared_schema = layout.fields[column_id].schema if column_id in layout.fields else None
    column_type = declared_schema.column_type if declared_schema else None
    categories = reference_schema = None
    if reference_table is not None and name in reference_table.columns:
        reference_schema = get_column_schema(reference_table[name])
        column_type = reference_schema.column_type
        if column_type == "text":
            categories = get_categories(reference_table[name])
    return ColumnRequest(
        column_id=column_id,
        name=name,
        cells=take_sorted(grid.columns[column_id], layout.row_ids),
        row_ids=layout.row_ids,
        row_labels=index,
        column_type=dict(options.column_types).get(name, column_type),
        missing_tokens=dict(options.missing_tokens).get(name),
        reference_categories=categories,
        reference_schema=reference_schema,
        declared_schema=declared_schema,
        is_verbatim=grid.schema is not None and options.version > 1,
        extract_numbers=dict(options.extract_numbers).get(name),
    )


def _detect_format_hints(
    grid: Grid, layout: Layout, options: ReadOptions, reference_options: ReadOptions
) -> FormatHints:
    cell_columns = zip(*(row.cells for row in layout.sample_rows), strict=True)
    type_columns = zip(*(row.cell_types for row in layout.sample_rows), strict=True)
    number_columns = []
    date_cells: set[str] = set()
    for cells, cell_types in zip(cell_columns, type_columns, strict=True):
        if "number" in cell_types and not "".join(cells).isdigit():  # integers prove no decimal mark
            number_columns.append(Counter(filter(None, cells)))
        if "date" in cell_types:
            date_cells.update(cells)
    day_first = detect_day_first(date_cells)
    return FormatHints(
        decimal=options.decimal,
        day_first=options.day_first,
        detected_decimal=detect_decimal_mark(number_columns) or reference_options.decimal,
        detected_day_first=reference_options.day_first if day_first is None else day_first,
        separator=grid.resolved_options.separator,
        is_workbook=grid.resolved_options.sheet is not None,
        version=options.version,
    )


def _parse_columns(requests: list[ColumnRequest], hints: FormatHints) -> list[ParsedColumn]:
    if not requests or len(requests[0].cells) < _MIN_PARALLEL_ROWS:
        return [parse_column(request, hints) for request in requests]
    with ThreadPoolExecutor(min(8, pa.cpu_count())) as executor:
        return list(executor.map(partial(parse_column, hints=hints), requests))


def _resolve_options(grid: Grid, layout: Layout, options: ReadOptions, columns: dict[str, ParsedColumn]) -> ReadOptions:
    has_decimal_comma = any(column.decimal == "," for column in columns.values())
    return copy.replace(
        grid.resolved_options,
        header_row=layout.header_row,
        decimal=None if grid.schema else options.decimal or ("," if has_decimal_comma else "."),
        day_first=next((column.day_first for column in columns.values() if column.day_first is not None), None),
        column_types=tuple((name, column_type) for name, column_type in options.column_types if name in columns),
        missing_tokens=tuple(
            (name, column.missing_tokens) for name, column in columns.items() if column.missing_tokens
        ),
        extract_numbers=options.extract_numbers,
        keep_footer=options.keep_footer,
        version=options.version,
    )
