"""Parse a file into a typed table: `formats` builds a grid, `layout` locates the table, `inference` types it."""

from explorer.tables.reader.api import (
    TableSource,
    check_required_columns,
    read_matching_table,
    read_source,
    read_table,
    read_training_table,
)
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, ReadChoice, ReadError
from explorer.tables.reader.inference.categories import match_categories
from explorer.tables.reader.inference.user_input import convert_column, parse_cells
from explorer.tables.reader.options import DEFAULT_OPTIONS, ENCODINGS, DecimalMark, ReadOptions, pin_changed_guesses
from explorer.tables.reader.result import EMPTY_READ_RESULT, ReadResult
from explorer.tables.schema import READER_VERSION

__all__ = [
    "DEFAULT_OPTIONS",
    "EMPTY_READ_RESULT",
    "ENCODINGS",
    "READER_VERSION",
    "DecimalMark",
    "Diagnostic",
    "DiagnosticType",
    "ReadChoice",
    "ReadError",
    "ReadOptions",
    "ReadResult",
    "TableSource",
    "check_required_columns",
    "convert_column",
    "match_categories",
    "parse_cells",
    "pin_changed_guesses",
    "read_matching_table",
    "read_source",
    "read_table",
    "read_training_table",
]
