"""Parse delimited text, including ragged rows."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables import limits
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.formats import fixed_width
from explorer.tables.reader.formats.dialect import NO_SEPARATOR, Dialect, detect_dialect
from explorer.tables.reader.formats.lines import count_lines, get_sample_lines
from explorer.tables.reader.formats.pipe_table import is_pipe_table, remove_borders
from explorer.tables.reader.formats.quotes import check_quotes_closed, remove_quote_padding
from explorer.tables.reader.grid import Grid
from explorer.tables.reader.layout.column_names import INDEX_HEADERS
from explorer.tables.reader.options import ReadOptions

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
_SEP_DIRECTIVE = re.compile(rb'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_LINE = re.compile(rb"[^\r\n]+")
_QUOTED_TEXT = re.compile('"([^"]*)"')
_MAX_NON_DATA_RECORDS = 1_000  # the size checks before layout detection allow for this many titles and notes
_BLOCK_BYTES = 2**23


def read_delimited(text: bytes, encoding: str, separator: str | None, reference_names: frozenset[str]) -> Grid:
    if directive := _SEP_DIRECTIVE.match(text):
        separator = separator or directive[1].decode()
        text = text[directive.end() :]  # the newline stays, to preserve row ids
    if text.isspace():
        raise TableError("The file has nothing after its sep= line; choose a file with a header and rows below it.")
    diagnostics = []
    if separator in (None, "|") and is_pipe_table(text):
        text, separator = remove_borders(text), "|"
        diagnostics.append(Diagnostic("The lines drawn around the cells were dropped, and are not counted as rows."))
    dialect = detect_dialect(text, separator, reference_names)
    separator, line_count = dialect.separator, count_lines(text)
    _check_header_width(text, dialect)
    _check_size(text, line_count, dialect)
    if separator == " ":
        if column_count := fixed_width.detect_column_count(get_sample_lines(text)):
            text, dialect = fixed_width.to_tsv(text, column_count), Dialect("\t", column_count)
        else:
            text = fixed_width.collapse_whitespace(text)
    if dialect.has_quote_padding:
        text = remove_quote_padding(text, dialect)
    try:
        columns, row_widths = _parse_ragged_rows(text, dialect, line_count)
    except pa.ArrowInvalid:
        check_quotes_closed(text, dialect)
        raise TableError(f"A row is longer than {_BLOCK_BYTES // 2**20} MB; check the file's line ends.") from None
    last_line = text[-(2**16) :].splitlines()[-1]
    if len(row_widths) != line_count or last_line.count(dialect.quote.encode()) % 2:  # a quote spans a line end
        check_quotes_closed(text, dialect)
    if separator == NO_SEPARATOR:
        return Grid(columns, ReadOptions(encoding=encoding), row_widths)
    if separator != ",":
        separator_name = _SEPARATOR_NAMES.get(separator, quote_text(separator))
        diagnostics.insert(0, Diagnostic(f"The file was read as text separated by {separator_name}."))
    return Grid(
        columns, ReadOptions(separator=separator, encoding=encoding), row_widths, diagnostics=tuple(diagnostics)
    )


def _check_header_width(text: bytes, dialect: Dialect) -> None:
    """Reject too many columns before parsing. A line may be longer than the sample of `detect_dialect`."""
    separator = dialect.separator
    lines = (line[0] for line in islice(_LINE.finditer(text), 10))  # a title may precede the header
    header = next((line for line in lines if separator.encode() in line), b"")
    if header.count(separator.encode()) >= limits.MAX_COLUMNS and separator != " " and header.count(b'"') % 2 == 0:
        unquoted = _QUOTED_TEXT.sub(lambda match: match[1].replace(separator, "_"), header.decode())
        names = [name.strip() for name in unquoted.split(separator)]
        limits.check_shape(0, sum(map(bool, names[1:])) + (names[0].lower() not in INDEX_HEADERS))


def _check_size(text: bytes, line_count: int, dialect: Dialect) -> None:
    try:
        _check_record_shape(line_count, dialect.column_count)
    except TableError:
        if dialect.quote.encode() not in text:
            raise
        # Recount without the newlines inside quotes.
        codes = np.frombuffer(text, np.uint8)
        is_quoted = np.bitwise_xor.accumulate(codes == ord(dialect.quote))
        record_count = max(int(np.count_nonzero((codes == newline) & ~is_quoted)) for newline in b"\r\n")
        _check_record_shape(record_count, dialect.column_count)


def _check_record_shape(record_count: int, column_count: int) -> None:
    limits.check_shape(record_count - _MAX_NON_DATA_RECORDS, column_count - 1)  # one column may be the index


def _parse_ragged_rows(text: bytes, dialect: Dialect, line_count: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """Return the columns, padded to the widest row, and each row's original width."""
    with suppress(pa.ArrowInvalid):
        table = _parse_csv(text, dialect, dialect.column_count, is_parallel=True)
        if len(table) == line_count:
            return table.columns, np.full(line_count, dialect.column_count)
    ragged_rows: list[csv.InvalidRow] = []

    def collect_ragged_row(row: csv.InvalidRow) -> str:
        ragged_rows.append(row)
        return "skip"

    table = _parse_csv(text, dialect, dialect.column_count, on_invalid_row=collect_ragged_row)
    row_widths = np.full(len(table) + len(ragged_rows), dialect.column_count)
    if not ragged_rows:
        return table.columns, row_widths
    ragged_ids = np.array([row.number - 1 for row in ragged_rows], dtype=int)
    row_widths[ragged_ids] = [row.actual_columns for row in ragged_rows]
    max_width = int(row_widths.max(initial=dialect.column_count))
    _check_record_shape(len(row_widths), max_width)

    padded_text = "".join(f"{row.text}{dialect.separator * (max_width - row.actual_columns)}\n" for row in ragged_rows)
    ragged_table = _parse_csv(padded_text.encode(), dialect, max_width)
    empty_columns = [pa.repeat("", len(table))] * (max_width - dialect.column_count)
    table = pa.table(table.columns + empty_columns, ragged_table.column_names)
    is_ragged = np.zeros(len(row_widths), dtype=bool)
    is_ragged[ragged_ids] = True
    file_order = np.where(is_ragged, len(table) + np.cumsum(is_ragged), np.cumsum(~is_ragged)) - 1
    return pa.concat_tables([table, ragged_table]).take(file_order).columns, row_widths


def _parse_csv(
    text: bytes,
    dialect: Dialect,
    column_count: int,
    is_parallel: bool = False,
    on_invalid_row: Callable[[csv.InvalidRow], str] | None = None,
) -> pa.Table:
    """Parse `text` as string columns. With `is_parallel`, the result is correct only if every line is one record."""
    names = [str(column_id) for column_id in range(column_count)]
    block_bytes = min(_BLOCK_BYTES, max(len(text) // 8, 2**19)) if is_parallel else _BLOCK_BYTES
    return csv.read_csv(
        pa.BufferReader(text),
        # With threads, Arrow does not report the number of an invalid row.
        csv.ReadOptions(
            column_names=names, use_threads=is_parallel and len(text) > block_bytes, block_size=block_bytes
        ),
        csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            escape_char="\\" if dialect.has_backslash_escapes else False,
            newlines_in_values=not is_parallel and dialect.quote.encode() in text,
            ignore_empty_lines=False,
            invalid_row_handler=on_invalid_row,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
