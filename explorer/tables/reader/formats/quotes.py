"""Quote handling that Arrow's CSV parser lacks: spaces before an opening quote, and unclosed quotes."""

import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables.reader.formats.dialect import Dialect
from explorer.tables.reader.formats.lines import count_lines


def remove_quote_padding(text: bytes, dialect: Dialect) -> bytes:
    return _replace_regex(text, rf"(\A|[{_build_terminators(dialect)}]) *({_build_quoted_pattern(dialect)})", r"\1\2")


def check_quotes_closed(text: bytes, dialect: Dialect) -> None:
    """Raise `TableError` for an unclosed quote, which would merge the following rows into one cell."""
    terminators = _build_terminators(dialect)
    unquoted = f"[^{dialect.quote}{terminators}][^{terminators}]*"
    partly_quoted = _build_quoted_pattern(dialect, excluded=r"\r\n") + unquoted
    valid_prefix = rf"\A(?:(?:{_build_quoted_pattern(dialect)} *|{partly_quoted}|{unquoted})?[{terminators}])*"
    if remainder := _replace_regex(text + b"\n", valid_prefix, ""):
        line_number = count_lines(text[: len(text) + 2 - len(remainder)])
        excerpt = remainder[:40].splitlines()[0].decode(errors="ignore")
        raise TableError(
            f"The quote on line {line_number}, at {quote_text(excerpt)}, is never closed; close it or remove it."
        )


def _build_terminators(dialect: Dialect) -> str:
    """Return the characters that end a cell, for use in a regex character class."""
    return rf"\x{ord(dialect.separator):02x}\r\n"


def _build_quoted_pattern(dialect: Dialect, excluded: str = "") -> str:
    """Return the regex of a quoted cell that contains none of the `excluded` characters."""
    quote = dialect.quote
    character = rf"[^{quote}\\{excluded}]|\\(?s:.)" if dialect.has_backslash_escapes else f"[^{quote}{excluded}]"
    return f"{quote}(?:{character}|{quote}{quote})*{quote}"


def _replace_regex(text: bytes, pattern: str, replacement: str) -> bytes:
    """Like `re.sub`, but in linear time and without holding the GIL."""
    return pc.replace_substring_regex(pa.scalar(text, pa.large_binary()), pattern, replacement).as_py()
