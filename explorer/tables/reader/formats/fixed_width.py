"""Text whose columns are aligned with spaces or tabs.

A token ends at any whitespace. A field ends at a tab or two spaces, so it may contain several tokens.
"""

import csv
import io
import re
from collections import Counter

type Span = tuple[int, int]

_TOKEN = re.compile(r'"[^"]*"|[^ \t]+')
_FIELD = re.compile(f"(?:{_TOKEN.pattern})(?: (?:{_TOKEN.pattern}))*")


def split_tokens(line: str) -> list[str]:
    return _TOKEN.findall(line)


def detect_column_count(lines: list[str]) -> int | None:
    """Return the column count if `lines` split more consistently into fields than into tokens, or else None."""
    field_counts = [len(_FIELD.findall(line)) for line in lines]
    frequencies = Counter(count for count in field_counts if count > 1)
    if not frequencies:
        return None
    column_count = max(frequencies, key=lambda count: (frequencies[count], count))
    token_counts = [len(split_tokens(line)) for line in lines]
    field_score = sum(column_count in counts for counts in zip(field_counts, token_counts, strict=True))
    token_score = max(Counter(token_counts).values())
    if frequencies[column_count] < 2 or 2 * field_score < len(lines):
        return None
    return None if token_score == len(lines) or field_score < token_score else column_count


def to_tsv(text: bytes, column_count: int) -> bytes:
    """Convert to tab-separated text, with an empty cell for each gap in a row."""
    lines = [line.decode() for line in text.splitlines()]
    complete_rows = [spans for line in lines[:200] if len(spans := _find_spans(_FIELD, line)) == column_count]
    column_spans = [
        (min(start for start, _ in spans), max(end for _, end in spans)) for spans in zip(*complete_rows, strict=True)
    ]
    output = io.StringIO()
    rows = ([cell.strip('"') for cell in _split_cells(line, column_spans)] for line in lines)
    csv.writer(output, "excel-tab").writerows(rows)
    return output.getvalue().encode()


def collapse_whitespace(text: bytes) -> bytes:
    """Replace each run of spaces and tabs with one space, and trim each line."""
    text = text.replace(b"\t", b" ").strip(b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    for newline in (b"\n", b"\r"):
        text = text.replace(b" " + newline, newline).replace(newline + b" ", newline)
    return text


def _split_cells(line: str, column_spans: list[Span]) -> list[str]:
    fields: list[str] = _FIELD.findall(line)
    if len(fields) >= len(column_spans):
        return fields
    tokens = split_tokens(line)
    if len(fields) < 2:  # a title, or an unaligned row
        return tokens if len(tokens) == len(column_spans) else fields
    # A cell is empty, or is only one space from the next. Assign each token to the column that it overlaps most.
    cells: list[list[str]] = [[] for _ in column_spans]
    for token, (start, end) in zip(tokens, _find_spans(_TOKEN, line), strict=True):
        overlaps = [min(end, column_end) - max(start, column_start) for column_start, column_end in column_spans]
        cells[overlaps.index(max(overlaps))].append(token)
    return [" ".join(cell) for cell in cells]


def _find_spans(pattern: re.Pattern[str], line: str) -> list[Span]:
    """Return the start and end of each match, after tab expansion."""
    return [
        (len(line[: match.start()].expandtabs()), len(line[: match.end()].expandtabs()))
        for match in pattern.finditer(line)
    ]
