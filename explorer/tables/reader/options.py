"""Overrides for the reader's detection."""

import copy
from dataclasses import dataclass, fields
from typing import Any

from explorer.tables.column_types import ColumnType
from explorer.tables.schema import READER_VERSION, DecimalMark

DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (EUC-KR)",
    "mac-roman": "Western European (Mac)",
}

_PER_COLUMN_FIELDS = ("column_types", "missing_tokens", "extract_numbers")


@dataclass(frozen=True)
class ReadOptions:
    """A field that is None, or has no entry for a column, is detected from the file."""

    sheet: str | None = None
    header_row: int | None = None  # 1-based; 0 means no header
    separator: str | None = None  # " " matches any run of spaces and tabs
    encoding: str | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    column_types: tuple[tuple[str, ColumnType], ...] = ()  # by column name
    missing_tokens: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by column name; they replace the default tokens
    extract_numbers: tuple[tuple[str, bool], ...] = ()  # by column name: whether "12 min" is 12 or missing
    keep_footer: bool | None = None  # whether last rows that resemble totals or notes are data
    version: int = READER_VERSION  # of the rules to read by


DEFAULT_OPTIONS = ReadOptions()


def merge_options(options: ReadOptions, overrides: ReadOptions) -> ReadOptions:
    """Return `options` with every field and column entry that is set in `overrides`, except `version`."""
    changes: dict[str, Any] = {}
    for field in fields(ReadOptions):
        value = getattr(overrides, field.name)
        if field.name in _PER_COLUMN_FIELDS:
            changes[field.name] = tuple((dict(getattr(options, field.name)) | dict(value)).items())
        elif value is not None and field.name != "version":
            changes[field.name] = value
    return copy.replace(options, **changes)


def pin_changed_guesses(options: ReadOptions, saved_guesses: ReadOptions, current_guesses: ReadOptions) -> ReadOptions:
    """Override each guess that has changed since a project was saved, as it can with a new version of a library."""
    changes: dict[str, Any] = {}
    for field in fields(ReadOptions):
        saved, current = getattr(saved_guesses, field.name), getattr(current_guesses, field.name)
        if saved != current:
            is_per_column = field.name in _PER_COLUMN_FIELDS
            changes[field.name] = tuple(entry for entry in saved if entry not in current) if is_per_column else saved
    return merge_options(options, ReadOptions(**changes)) if changes else options
