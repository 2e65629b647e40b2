"""Parse one sheet of an xlsx, xls or ods workbook."""

import io
import zipfile
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from explorer.errors import TableError
from explorer.formatting import format_count, format_list, quote_text
from explorer.tables import limits
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, attach_detected_options
from explorer.tables.reader.formats import sheet_markup
from explorer.tables.reader.formats.corruption import translate_parser_errors
from explorer.tables.reader.formats.sheet_markup import SheetMarkup
from explorer.tables.reader.formats.workbook_size import check_archive_size
from explorer.tables.reader.grid import Grid, MergedRange
from explorer.tables.reader.options import ReadOptions
from explorer.tables.units import format_clock_time

_PREVIEW_ROW_COUNT = 50
_MAX_COVER_ROWS = 12


class _Percent(float):
    """A number that the sheet displays with a percent sign, already multiplied by 100."""


def read_workbook(data: bytes, file_name: str, options: ReadOptions, reference_names: frozenset[str]) -> Grid:
    """Read the sheet `options.sheet`, or if that is None the first sheet with a table, preferring visible sheets."""
    quoted_name = quote_text(file_name)
    corruption_message = (
        f"{quoted_name} is damaged or is not a workbook; unpack it if it is an archive, or else save it again."
    )
    with translate_parser_errors(corruption_message):
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        ods_markup = None
        if archive:
            check_archive_size(archive)
            if sheet_markup.ODS_CONTENT_PATH in archive.namelist():
                ods_markup = sheet_markup.read_ods_markup(archive)
        try:
            sheets = _load_non_empty_sheets(data, load_merged_cells=ods_markup is None)
        except PasswordError:
            raise TableError(f"{quoted_name} is protected by a password; save a copy without one.") from None
    if not sheets:
        raise TableError(f"Every sheet of {quoted_name} is empty; choose a workbook that holds a table.")
    names = tuple(name for name, sheet in sheets.items() if min(sheet.height, sheet.width) > 1) or tuple(sheets)

    with attach_detected_options(ReadOptions(), names), translate_parser_errors(corruption_message):
        sheet_name = options.sheet
        if sheet_name is None:
            sheet_name = (
                _choose_sheet([sheets[name] for name in names], reference_names) if options.version > 1 else names[0]
            )
        if sheet_name not in sheets:
            choices = format_list([quote_text(name) for name in names])
            raise TableError(
                f"{quoted_name} has no table on a sheet called {quote_text(str(sheet_name))}; it has {choices}."
            )
        sheet, markup = sheets[sheet_name], SheetMarkup()
        if options.version > 1:
            if ods_markup is not None:
                markup = ods_markup[sheet_name]
            elif archive:
                markup = sheet_markup.read_xlsx_markup(archive, sheet_name)
            else:
                markup = sheet_markup.read_xls_markup(data, sheet_name)
        columns = _read_columns(sheet, markup, options.version)
        merged_ranges = _get_vertical_merges(sheet) if ods_markup is None else tuple(markup.merged_ranges)
    diagnostics = _describe_unevaluated_cells(markup)
    if len(names) > 1:
        diagnostics.append(
            Diagnostic(f"The sheet {quote_text(sheet_name)} was read, of {len(names)} that hold a table.")
        )
    return Grid(
        [_format_column(column, _is_numeric(column)) for column in columns],
        ReadOptions(sheet=sheet_name),
        sheet_names=names,
        diagnostics=tuple(diagnostics),
        merged_ranges=merged_ranges,
        source_columns=[_format_column(column, pad_decimals=False) for column in columns] if reference_names else None,
    )


def _load_non_empty_sheets(data: bytes, load_merged_cells: bool) -> dict[str, CalamineSheet]:
    """Return the worksheets by name, visible ones first."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    entries = sorted(workbook.sheets_metadata, key=lambda entry: entry.visible != SheetVisibleEnum.Visible)
    names = [entry.name for entry in entries if entry.typ == SheetTypeEnum.WorkSheet]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=load_merged_cells) for name in names)
    return {sheet.name: sheet for sheet in sheets if sheet.height}


def _choose_sheet(sheets: list[CalamineSheet], reference_names: frozenset[str]) -> str:
    """Return the first sheet that has the most `reference_names` in one row, and is not a cover sheet."""
    previews = {
        sheet.name: [[cell for cell in row if cell != ""] for row in sheet.to_python(nrows=_PREVIEW_ROW_COUNT)]
        for sheet in sheets
    }
    cell_counts = {name: sum(len(row) for row in rows if len(row) > 1) for name, rows in previews.items()}

    def score_sheet(name: str) -> tuple[int, bool]:
        rows = previews[name]
        # A cover has titles and a few label-value pairs, and is smaller than the data.
        is_sparse = sum(len(row) > 2 for row in rows) < 3 and sum(len(row) > 1 for row in rows) <= _MAX_COVER_ROWS
        is_cover = is_sparse and 3 * cell_counts[name] < 2 * max(cell_counts.values())
        return max(len(reference_names.intersection(map(str, row))) for row in rows), not is_cover

    return max(previews, key=score_sheet)


def _get_vertical_merges(sheet: CalamineSheet) -> tuple[MergedRange, ...]:
    return tuple(
        MergedRange(column_id, first_row_id, last_row_id)
        for (first_row_id, column_id), (last_row_id, _) in sheet.merged_cell_ranges
        if last_row_id > first_row_id
    )


def _describe_unevaluated_cells(markup: SheetMarkup) -> list[Diagnostic]:
    if not markup.unevaluated_cells:
        return []
    row_id, column_id = markup.unevaluated_cells[0]
    message = (
        f"The workbook has no saved value for {format_count(len(markup.unevaluated_cells), 'formula')}, starting in "
        f"row {row_id + 1}, column {column_id + 1}, so those cells are blank; open it in a spreadsheet and save it."
    )
    return [Diagnostic(message, DiagnosticType.AMBIGUITY)]


def _read_columns(sheet: CalamineSheet, markup: SheetMarkup, version: int) -> list[list[Any]]:
    last_row_id, last_column_id = sheet.end or (0, 0)
    limits.check_sheet_size(last_row_id + 1, last_column_id + 1)
    columns: list[list[Any]] = list(map(list, zip(*sheet.to_python(skip_empty_area=False), strict=True)))
    for row_id, column_id in markup.unevaluated_cells:
        if row_id <= last_row_id and column_id <= last_column_id:
            columns[column_id][row_id] = ""
    for row_id, column_id in markup.percent_cells:
        if row_id <= last_row_id and column_id <= last_column_id and type(columns[column_id][row_id]) in (int, float):
            columns[column_id][row_id] = _Percent(f"{100 * columns[column_id][row_id]:.15g}")
    for column in columns:
        if version > 1 and timedelta in map(type, column):
            column[:] = [
                format_clock_time(cell / timedelta(hours=1)) if isinstance(cell, timedelta) else cell for cell in column
            ]
    return columns


def _is_numeric(cells: Sequence[object]) -> bool:
    return 2 * sum(isinstance(cell, float) for cell in cells) >= len(cells) - cells.count("")


def _format_column(cells: Sequence[object], pad_decimals: bool) -> pa.ChunkedArray:
    return pa.chunked_array([[_format_cell(cell, pad_decimals) for cell in cells]], pa.string())


def _format_cell(cell: object, pad_decimals: bool) -> str:
    text = str(cell)
    if isinstance(cell, float):
        # Padded to 1.2340, a numeric 1.234 cannot be parsed as a thousand.
        text = text + "0" if pad_decimals and text[-4:-3] == "." else text.removesuffix(".0")
        return f"{text}%" if isinstance(cell, _Percent) else text
    return text.upper() if isinstance(cell, bool) else text
