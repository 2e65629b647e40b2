"""The reader's entry points."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from explorer.errors import TableError, TableWarning
from explorer.formatting import format_list, quote_text
from explorer.tables import limits
from explorer.tables.column_types import COLUMN_TYPES, ColumnType
from explorer.tables.reader.diagnostics import DiagnosticType, attach_detected_options
from explorer.tables.reader.options import DECIMAL_MARKS, DEFAULT_OPTIONS, DecimalMark, ReadOptions
from explorer.tables.reader.pipeline import parse_table
from explorer.tables.reader.result import ReadResult
from explorer.tables.schema import READER_VERSION

type TableSource = str | os.PathLike[str] | bytes | BinaryIO


def read_table(
    source: TableSource,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    kinds: Mapping[str, ColumnType] | None = None,
    blanks: Mapping[str, Iterable[str]] | None = None,
    extract_numbers: Mapping[str, bool] | None = None,
    keep_footer: bool | None = None,
    version: int = READER_VERSION,
) -> pd.DataFrame:
    """Read a path, bytes or binary file as a typed table, detecting every option that is None.

    `kinds` maps column names to types, and `blanks` maps them to missing-value tokens, and `extract_numbers` to whether
    "12 min" is read as 12. `version=1` reads as version 1 projects do. `.attrs["notes"]` of the result lists what was
    assumed or dropped. Ambiguous or invalid cells emit `TableWarning`; bad input raises `TableError`.
    """
    kinds, blanks, extract_numbers = kinds or {}, blanks or {}, extract_numbers or {}
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise TableError(f"decimal must be one of {DECIMAL_MARKS}; got {decimal!r}.")
    for name, column_type in kinds.items():
        if column_type not in COLUMN_TYPES:
            raise TableError(f"kinds[{name!r}] must be one of {COLUMN_TYPES}; got {column_type!r}.")
    missing_tokens = tuple(
        (name, (tokens,) if isinstance(tokens, str) else tuple(map(str, tokens))) for name, tokens in blanks.items()
    )
    options = ReadOptions(
        sheet,
        header_row,
        separator,
        encoding,
        decimal,
        day_first,
        tuple(kinds.items()),
        missing_tokens,
        tuple(extract_numbers.items()),
        keep_footer,
        version,
    )
    result = read_training_table(*read_source(source), options)
    for parameter, names in (("kinds", kinds), ("blanks", blanks), ("extract_numbers", extract_numbers)):
        if unknown_names := [repr(name) for name in names if name not in result.table.columns]:
            raise TableError(f"The keys of {parameter} must be column names; got {format_list(unknown_names)}.")
    for message in result.get_messages(DiagnosticType.AMBIGUITY, DiagnosticType.INVALID_CELLS):
        warnings.warn(message, TableWarning, stacklevel=2)
    result.table.attrs["notes"] = result.get_messages()
    return result.table


def read_training_table(data: bytes, file_name: str, options: ReadOptions = DEFAULT_OPTIONS) -> ReadResult:
    """Read a table of at least two columns. `file_name` is used only in messages."""
    result = parse_table(data, file_name, options)
    if result.table.shape[1] < 2:
        with attach_detected_options(result.resolved_options, result.sheet_names):
            raise TableError(
                f"{quote_text(file_name)} has only one column, and a tree needs a target and a feature; "
                f"add a column or choose another {'sheet' if result.sheet_names else 'separator'}."
            )
    return result


def read_matching_table(
    data: bytes,
    file_name: str,
    reference_table: pd.DataFrame,
    options: ReadOptions = DEFAULT_OPTIONS,
    reference_options: ReadOptions = DEFAULT_OPTIONS,
) -> ReadResult:
    """Read a table to test or score, with the column schemas and category spellings of `reference_table`.

    `reference_options` supplies the decimal mark and date order where `data` is ambiguous.
    """
    return parse_table(data, file_name, options, reference_table, reference_options)


def check_required_columns(table: pd.DataFrame, table_name: str, required_columns: Sequence[str]) -> None:
    if missing_names := [quote_text(name) for name in required_columns if name not in table.columns]:
        present_names = format_list([quote_text(name) for name in table.columns] or ["none"])
        raise TableError(
            f"{table_name} lacks {format_list(missing_names)}; add or rename columns to match (it has {present_names})."
        )


def read_source(source: TableSource) -> tuple[bytes, str]:
    """Return the content and file name of `source`."""
    if isinstance(source, bytes):
        return source, "table"
    if not isinstance(source, str | os.PathLike):
        data = source.read(limits.MAX_FILE_BYTES + 1)
        return data.encode() if isinstance(data, str) else data, Path(str(getattr(source, "name", "table"))).name
    path = Path(source).expanduser()
    try:
        limits.check_file_size(path.stat().st_size)
        return path.read_bytes(), path.name
    except OSError as error:
        raise TableError(f"{quote_text(str(path))} cannot be opened ({error.strerror}); check the path.") from None
