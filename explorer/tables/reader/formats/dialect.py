"""Detect the separator and quoting of delimited text."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables.reader.formats.fixed_width import detect_column_count, split_tokens
from explorer.tables.reader.formats.lines import get_sample_lines

NO_SEPARATOR = "\x1f"  # a placeholder for files with a single column

_COMMON_SEPARATORS = (",", ";", "\t", "|")
_QUOTED_CELL = r'"(?:[^"]|"")*+"'
_QUOTED_ROW = re.compile(rf"{_QUOTED_CELL}([,;\t|]){_QUOTED_CELL}(?:\1{_QUOTED_CELL})*$", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    column_count: int  # the modal number of cells per record
    quote: str = '"'
    has_backslash_escapes: bool = False  # a quote inside quotes is \" instead of ""
    has_quote_padding: bool = False  # spaces precede an opening quote


def detect_dialect(text: bytes, separator: str | None, reference_names: frozenset[str]) -> Dialect:
    lines = get_sample_lines(text)
    sample = "\n".join(lines)
    if separator is None:
        separator = NO_SEPARATOR if lines[0].strip(' "') in reference_names else _detect_separator(lines)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise TableError(f"{quote_text(repr(separator))} cannot be a separator; choose one character, such as a comma.")
    boundary = f"[{re.escape(separator)}\n]"

    def find_paddings(quote: str) -> list[str]:
        """Return the spaces before each cell that is enclosed in `quote`."""
        pattern = f"{boundary}( *){quote}(?:[^{quote}]|{quote * 2})*+{quote}(?= *{boundary})"
        return re.findall(pattern, f"\n{sample}\n") if quote in sample else []

    quote, paddings = '"', find_paddings('"')
    if not paddings and 2 * len(single_quote_paddings := find_paddings("'")) >= len(lines):
        quote, paddings = "'", single_quote_paddings
    return Dialect(
        separator=separator,
        column_count=_get_modal_width(_measure_widths(lines, separator, quote)),
        quote=quote,
        has_backslash_escapes="\\" in sample and bool(re.search(rf"\\{quote}(?!{boundary}|{quote}|$)", sample)),
        has_quote_padding=any(paddings),
    )


def _detect_separator(lines: list[str]) -> str:
    if header := _QUOTED_ROW.match("\n".join(lines)):  # decisive, whatever characters the cells contain
        return header[1]
    lines = [line for line in lines if not line.startswith("#")] or lines
    sample = "\n".join(lines)
    widths = {separator: _measure_widths(lines, separator) for separator in _COMMON_SEPARATORS if separator in sample}
    # A candidate must occur on most lines, which excludes a comma in a title.
    candidates = [separator for separator in widths if _get_modal_width(widths[separator]) > 1]
    if candidates in ([], ["\t"], [","]) and _is_whitespace_separated(lines, candidates[0] if candidates else None):
        return " "
    if len(candidates) > 1:
        # Decimal commas and lists are consistent across data rows, but absent from the header.
        scores = {separator: widths[separator].count(_get_modal_width(widths[separator])) for separator in candidates}
        candidates = [separator for separator in candidates if scores[separator] == max(scores.values())]
    if len(candidates) == 1:
        return candidates[0]
    import clevercsv  # slow to import, and rarely needed

    sample = sample.replace("\0", "")  # clevercsv rejects NUL
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates or list(_COMMON_SEPARATORS))
    if dialect and dialect.delimiter:
        return dialect.delimiter
    return candidates[-1] if candidates else NO_SEPARATOR


def _is_whitespace_separated(lines: list[str], other_separator: str | None) -> bool:
    """Return whether whitespace separates `lines` better than `other_separator`: a tab, a comma or None."""
    if other_separator == "," and _measure_widths(lines, ",")[0] > 1:  # decimal commas would not be in the header
        return False
    rows = [split_tokens(line) for line in lines]
    widths = [len(row) for row in rows]
    modal_width = _get_modal_width(widths)
    aligned_width = detect_column_count(lines)
    if aligned_width and other_separator is None:
        return True
    if other_separator == "\t" and len(set(_measure_widths(lines, "\t"))) > 1:  # extra tabs may pad short values
        non_empty_counts = {sum(map(bool, line.split("\t"))) for line in lines}
        if non_empty_counts == {aligned_width or modal_width}:
            return True
    if modal_width < 2 or widths.count(modal_width) < max(2, 0.8 * len(rows) - 2):
        return False
    if other_separator is None:
        return True
    if other_separator == ",":
        return widths[0] == modal_width and not re.search(r"\D,|,\D", "\n".join(lines[1:]))
    other_widths = _measure_widths(lines, other_separator)
    number_count = sum(bool(_NUMBER.fullmatch(token)) for row in rows for token in row)
    is_tab_worse = modal_width > _get_modal_width(other_widths) or len(set(other_widths)) > 1
    return len(set(widths)) == 1 and is_tab_worse and 2 * number_count > sum(widths)


def _measure_widths(lines: list[str], separator: str, quote: str = '"') -> list[int]:
    """Return the cell count of each record."""
    if separator == " ":
        return [len(split_tokens(line)) for line in lines]
    return [len(row) for row in csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)]


def _get_modal_width(widths: list[int]) -> int:
    """Return the most frequent of `widths`, the largest on a tie, and at least 1."""
    counts = Counter(widths)
    return max(1, max(counts, key=lambda width: (counts[width], width)))
