"""Select the column names, data rows and columns of a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.formatting import format_count, quote_text
from explorer.tables.formula_escaping import remove_text_prefix, unescape_formulas
from explorer.tables.reader.arrays import is_empty, take_sorted
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, ReadChoice, format_row_numbers
from explorer.tables.reader.grid import Grid, SchemaField
from explorer.tables.reader.layout.column_names import has_only_generated_names
from explorer.tables.reader.layout.footer import split_footer
from explorer.tables.reader.layout.header import find_first_row, is_header, is_subheader
from explorer.tables.reader.layout.orange import find_orange_header
from explorer.tables.reader.layout.prose import is_prose
from explorer.tables.reader.layout.sample import GridSample, SampleRow
from explorer.tables.reader.options import ReadOptions

_KEEP_FOOTER = ReadChoice("Keep as data", ReadOptions(keep_footer=True))
_DROP_FOOTER = ReadChoice("Drop as a total", ReadOptions(keep_footer=False))


@dataclass(frozen=True)
class Layout:
    column_names: dict[int, str]  # by column id; "" for an unnamed column
    row_ids: np.ndarray
    header_row: int | None  # as in ReadOptions; None if the format declares a schema
    sample_rows: list[SampleRow]
    diagnostics: list[Diagnostic]
    fields: dict[int, SchemaField]  # by column id, if the file declares any


def detect_layout(grid: Grid, file_name: str, options: ReadOptions, reference_names: frozenset[str]) -> Layout:
    if grid.schema is None:
        layout = _detect_undeclared_layout(grid, file_name, options, reference_names)
    else:
        fields = dict(enumerate(grid.schema))
        row_ids = np.arange(len(grid.columns[0]) if grid.columns else 0)
        layout = Layout({column_id: field.name for column_id, field in fields.items()}, row_ids, None, [], [], fields)
    if not len(layout.row_ids):
        causes = [item.message for item in grid.diagnostics if item.type is DiagnosticType.AMBIGUITY]
        message = f"{quote_text(file_name)} has a header but no rows; add rows below the names."
        raise TableError(" ".join([message, *causes]))
    return layout


def _detect_undeclared_layout(
    grid: Grid, file_name: str, options: ReadOptions, reference_names: frozenset[str]
) -> Layout:
    header_row = 0 if options.header_row is None and has_only_generated_names(reference_names) else options.header_row
    is_data = np.ones(len(grid.columns[0]), dtype=bool)
    is_data[grid.find_empty_rows()] = False
    non_empty_ids = np.flatnonzero(is_data)
    if not len(non_empty_ids):
        raise TableError("Every cell is empty; choose a file with a header and rows below it.")
    if header_row and (header_row - 1) not in non_empty_ids:
        raise TableError(f"Row {header_row} is empty or is not in the file; choose another header row.")
    sample = GridSample(grid, non_empty_ids[non_empty_ids.searchsorted((header_row or 0) - 1) :])
    if options.version > 1 and options.separator is None and not reference_names and is_prose(sample):
        raise TableError(
            f"{quote_text(file_name)} holds sentences, not a table; choose another file, or else its separator."
        )
    orange_header = find_orange_header(sample) if options.version > 1 and header_row in (None, 1) else None
    first_row, has_header = _find_table_start(sample, 1 if orange_header else header_row, reference_names)
    diagnostics = []

    def add_diagnostic(message: str, choices: tuple[ReadChoice, ...] = ()) -> None:
        diagnostics.append(Diagnostic(message, choices=choices))

    def drop_rows(candidate_ids: Sequence[int], reason: str, choices: tuple[ReadChoice, ...] = ()) -> None:
        if dropped_ids := [row_id for row_id in candidate_ids if is_data[row_id]]:
            is_data[dropped_ids] = False
            example = " ".join(filter(None, grid.get_rows(np.array(dropped_ids[:1]))[0]))
            add_diagnostic(f"Dropped {format_row_numbers(dropped_ids)}, {reason}: {quote_text(example)}.", choices)

    if not has_header:
        cause = "" if header_row == 0 else f"Row {first_row.row_id + 1} looks like data, not names. "
        add_diagnostic(f"{cause}The table was read without a header, and its columns were numbered.")
    drop_rows(non_empty_ids[: non_empty_ids.searchsorted(first_row.row_id)].tolist(), "above the table")
    if orange_header:
        is_data[: orange_header.row_count] = False
        add_diagnostic("The header declares the columns' types and roles, in Orange's format.")
    elif has_header:
        is_data[first_row.row_id] = False
        next_row = next((row for row in sample.rows if row.row_id > first_row.row_id), None)
        if next_row and is_subheader(sample, next_row) and (first_row.cells[0] or next_row.cell_types[0] != "number"):
            drop_rows([next_row.row_id], "as a second line of the header")
        if first_row.filled_count > 1:
            drop_rows(grid.find_equal_rows(first_row.row_id).tolist(), "as the header again")
    kept_rows, dropped_rows = split_footer(sample, int(is_data.argmax()), options)
    if kept_rows:
        add_diagnostic(
            f"The row {quote_text(kept_rows[0].text)} was kept as data, not dropped as a total.", (_DROP_FOOTER,)
        )
    may_be_data = any("number" in row.cell_types for row in dropped_rows)
    drop_rows([row.row_id for row in dropped_rows], "as notes or totals", (_KEEP_FOOTER,) if may_be_data else ())
    row_ids = np.flatnonzero(is_data)
    if empty_row_count := len(is_data) - len(non_empty_ids) - int(non_empty_ids[0]):
        add_diagnostic(f"Dropped {format_count(empty_row_count, 'empty row')}.")

    names = _read_header_names(grid, first_row) if has_header else [""] * len(grid.columns)
    fields = dict(enumerate(orange_header.fields)) if orange_header else {}
    if fields:
        names = [field.name for field in fields.values()]
    elif has_header and _has_implicit_index(grid, first_row, row_ids):
        names = ["", *names[:-1]]
        add_diagnostic("Every row has one cell more than the header, so the first column was taken to have no name.")
    table_width = max(first_row.width, sample.median_width)
    _check_long_rows(grid, row_ids, table_width)
    if short_ids := _find_short_rows(grid, row_ids, table_width, names):
        add_diagnostic(f"Cells absent from the end of {format_row_numbers(short_ids)} were read as missing.")
    column_names = {
        column_id: name
        for column_id, name in enumerate(names)
        if name or not is_empty(take_sorted(grid.columns[column_id], row_ids)).all()
    }
    if (empty_column_count := min(len(names), sample.median_width) - len(column_names)) > 0:
        add_diagnostic(f"Dropped {format_count(empty_column_count, 'empty column')} without a name.")
    return Layout(
        column_names=column_names,
        row_ids=row_ids,
        header_row=first_row.row_id + 1 if has_header else 0,
        sample_rows=[row for row in sample.rows if is_data[row.row_id]],
        diagnostics=diagnostics,
        fields=fields,
    )


def _find_table_start(
    sample: GridSample, header_row: int | None, reference_names: frozenset[str]
) -> tuple[SampleRow, bool]:
    """Return the table's first row, and whether it is a header."""
    if header_row:
        return sample.rows[0], True
    first_row = find_first_row(sample)
    if header_row is None and reference_names:
        best_match = max(sample.rows[:50], key=lambda row: len(reference_names.intersection(row.cells)))
        if len(reference_names.intersection(best_match.cells)) >= min(2, best_match.filled_count):
            return best_match, True
    return first_row, header_row is None and is_header(sample, first_row)


def _read_header_names(grid: Grid, header: SampleRow) -> list[str]:
    raw_cells = pa.array([column[header.row_id].as_py() for column in grid.columns], pa.string())
    cells = remove_text_prefix(raw_cells) or unescape_formulas(pc.utf8_trim_whitespace(raw_cells))
    names: list[str] = cells.fill_null("").to_pylist()
    if header.row_id and "" in names:  # a name merged across two header rows is stored in the upper row
        upper_names = grid.get_rows(np.array([header.row_id - 1]))[0]
        is_header_like = sum(map(bool, upper_names)) > 1 and not upper_names[0].endswith(":")
        if is_header_like and grid.get_row_width(header.row_id - 1) == header.width:
            return [name or upper_name for name, upper_name in zip(names, upper_names, strict=True)]
    return names


def _has_implicit_index(grid: Grid, header: SampleRow, row_ids: np.ndarray) -> bool:
    """Return whether the header omits the cell above a column of row names, as R's `write.table` does."""
    if grid.row_widths is None or not len(row_ids) or (grid.row_widths[row_ids] != header.width + 1).any():
        return False
    first_column = take_sorted(grid.columns[0], row_ids)
    last_column = take_sorted(grid.columns[header.width], row_ids)
    return not is_empty(last_column).all() and len(first_column.unique()) == len(first_column)


def _check_long_rows(grid: Grid, row_ids: np.ndarray, table_width: int) -> None:
    """Reject a row with a value beyond `table_width`, because its cells have probably shifted."""
    if grid.row_widths is None:
        return
    long_ids = row_ids[grid.row_widths[row_ids] > table_width]
    for column in grid.columns[table_width:]:
        if len(invalid_ids := long_ids[~is_empty(take_sorted(column, long_ids))]):
            raise TableError(
                f"Row {invalid_ids[0] + 1} has {grid.row_widths[invalid_ids[0]]} cells where the table has "
                f"{table_width}; put quotes round any cell that holds the separator, or choose another separator."
            )


def _find_short_rows(grid: Grid, row_ids: np.ndarray, table_width: int, names: list[str]) -> list[int]:
    """Return the ids of rows that end before the last named column."""
    if grid.row_widths is None:
        return []
    min_width = max((column_id + 1 for column_id, name in enumerate(names) if name), default=table_width)
    return row_ids[grid.row_widths[row_ids] < min_width].tolist()
