"""Detect the format and encoding from a file's content, because extensions are often wrong."""

import codecs
import copy
import re

import chardet

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables import limits
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType, ReadChoice, attach_detected_options
from explorer.tables.reader.formats.arff import read_arff
from explorer.tables.reader.formats.delimited import read_delimited
from explorer.tables.reader.formats.parquet import read_parquet
from explorer.tables.reader.formats.workbook import read_workbook
from explorer.tables.reader.grid import Grid
from explorer.tables.reader.options import ENCODINGS, ReadOptions

# With Big5 or other single-byte encodings as candidates, chardet misdetects many small Western files.
_VERSION_1_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CANDIDATE_ENCODINGS = (*_VERSION_1_ENCODINGS, "gb18030", "cp932", "cp949")
_SAMPLE_BYTES = 2**16
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_MARKUP_START = re.compile(rb'\s*(?:<(?:!doctype|html|\?xml|table)\b|\[\s*[\[{]|\{\s*")', re.IGNORECASE)
_NON_ASCII_WORD = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}")
_ACCENTED_RUN = re.compile("[À-ÿ]{4,}")
_CONVERSION_ADVICE = "save the table as CSV or xlsx and load that."


def read_grid(data: bytes, file_name: str, options: ReadOptions, reference_names: frozenset[str]) -> Grid:
    limits.check_file_size(len(data))
    if data.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(data, file_name, options, reference_names)
    if data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1")):
        return read_parquet(data, file_name, options.version)
    encoding = options.encoding or _detect_encoding(data, file_name, options.version)
    with attach_detected_options(ReadOptions(encoding=encoding)):
        grid = _read_text_grid(_to_utf8(data, file_name, encoding), file_name, encoding, options, reference_names)
    if options.encoding or encoding.startswith(("utf", "ascii")):
        return grid
    return copy.replace(grid, diagnostics=(_describe_encoding(data.decode(encoding), encoding), *grid.diagnostics))


def _describe_encoding(text: str, encoding: str) -> Diagnostic:
    # Western words rarely have four accented letters in a row, but those of other scripts do if misread.
    garbled_word = _ACCENTED_RUN.search(text)
    example = garbled_word or _NON_ASCII_WORD.search(text)
    message = (
        f"The file is not UTF-8, so its encoding was guessed: {ENCODINGS.get(encoding, encoding)}. "
        f"If {quote_text(example[0] if example else '')} looks wrong, choose another encoding."
    )
    if encoding == "cp1252":
        return Diagnostic(message, DiagnosticType.AMBIGUITY if garbled_word else DiagnosticType.INFO)
    # The multi-byte encodings accept most other text too.
    choice = ReadChoice("Read as Western European", ReadOptions(encoding="cp1252"))
    return Diagnostic(message, DiagnosticType.AMBIGUITY, choices=(choice,))


def _read_text_grid(
    text: bytes, file_name: str, encoding: str, options: ReadOptions, reference_names: frozenset[str]
) -> Grid:
    if not text or text.isspace():
        raise TableError(f"{quote_text(file_name)} is empty; choose a file with a header and rows below it.")
    if _MARKUP_START.match(text):
        raise TableError(f"{quote_text(file_name)} holds a web page, XML or JSON, not a table; {_CONVERSION_ADVICE}")
    if _ARFF_START.match(text):
        return read_arff(text, file_name, encoding, options.version)
    return read_delimited(text, encoding, options.separator, reference_names)


def _detect_encoding(data: bytes, file_name: str, version: int) -> str:
    # The only non-ASCII character may be on the last line.
    max_bytes = len(data) if data[:_SAMPLE_BYTES].isascii() and not data.isascii() else _SAMPLE_BYTES
    candidates = _CANDIDATE_ENCODINGS if version > 1 else _VERSION_1_ENCODINGS
    result = chardet.detect(data, max_bytes=max_bytes, include_encodings=candidates, compat_names=False)
    if result["encoding"] is None:
        raise TableError(
            f"{quote_text(file_name)} is a picture, an archive or some other file that is not text; "
            f"{_CONVERSION_ADVICE}"
        )
    return result["encoding"]


def _to_utf8(data: bytes, file_name: str, encoding: str) -> bytes:
    """Transcode `data`, without a byte order mark or DOS end-of-file marker."""
    try:
        characters = data.decode(encoding)
        text = data if encoding in ("ascii", "utf-8", "utf-8-sig") else characters.encode()
    except LookupError:
        raise TableError(f"There is no encoding called {quote_text(encoding)}; try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line_number = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TableError(
            f"Line {line_number} of {quote_text(file_name)} is not {encoding} text; choose another encoding."
        ) from None
    return text.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")
