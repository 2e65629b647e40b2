"""Tables with borders of pipes and dashes, as in Markdown and database consoles."""

import re

# Matches |---|:-:|, +===+===+ and |-|-|, but not a row of + and - values.
_RULE = rb"(?=[^\r\n]*(?:--|==|:-|-:)|(?:\| ?- ?)+\|)[-=+|: ]+(?:\r?\n|\Z)"
_RULE_BELOW_ROW = re.compile(rb"\|[^|\r\n]*\r?\n(?=[^\r\n]*[|+])" + _RULE)
_RULE_LINE = re.compile(b"^" + _RULE, re.MULTILINE)
_BORDERED_ROW = re.compile(rb"^ *\|([^\r\n]*)\| *(?=\r?$)", re.MULTILINE)
_EMPHASIS = re.compile(rb"(\*\*|`)([^|*`\r\n]+)\1")


def is_pipe_table(text: bytes) -> bool:
    """Return whether a horizontal rule follows one of the first rows, outside any quoted cell."""
    match = _RULE_BELOW_ROW.search(text, 0, 2**14)
    return match is not None and text.count(b'"', 0, match.start()) % 2 == 0


def remove_borders(text: bytes) -> bytes:
    """Remove rules, outer pipes and Markdown emphasis, leaving pipe-separated cells."""
    return _EMPHASIS.sub(rb"\2", _BORDERED_ROW.sub(rb"\1", _RULE_LINE.sub(b"", text)))
