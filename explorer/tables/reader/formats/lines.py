"""Sample and count the lines of UTF-8 text with any line endings."""

from itertools import islice

import numpy as np

_SAMPLE_BYTES = 2**16
_MAX_SAMPLE_LINES = 150
_CHUNK_BYTES = 2**18  # fits in the CPU cache
_CR, _LF = b"\r\n"


def get_sample_lines(text: bytes) -> list[str]:
    """Return the first non-empty lines, or `[""]` if there are none."""
    head = (text.lstrip(b"\r\n") if text[:1].isspace() else text)[:_SAMPLE_BYTES]
    lines = head.splitlines()
    if len(head) == _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be truncated
    return [line.decode(errors="ignore") for line in islice(filter(bytes.strip, lines), _MAX_SAMPLE_LINES)] or [""]


def count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    line_count = int(not text.endswith(b"\n"))  # the loop does not count a final CR or an unterminated line
    has_carriage_returns = b"\r" in text
    for start in range(0, len(codes), _CHUNK_BYTES):
        chunk = codes[start : start + _CHUNK_BYTES + 1]
        line_count += int(np.count_nonzero(chunk[:_CHUNK_BYTES] == _LF))
        if has_carriage_returns:
            line_count += int(np.count_nonzero((chunk[:-1] == _CR) & (chunk[1:] != _LF)))
    return line_count
