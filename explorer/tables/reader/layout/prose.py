"""Tell running text from a table."""

import re

from explorer.tables.reader.layout.sample import GridSample

_MIN_SENTENCE_WORD_COUNT = 6
_SENTENCE_END = re.compile(r"[^\W\d]{2}[.!?](?: |$)")


def is_prose(sample: GridSample) -> bool:
    """Return whether the rows are sentences, split at spaces or punctuation into columns that share nothing."""
    separator = sample.grid.resolved_options.separator
    rows = sample.rows[:: len(sample.rows) // 40 + 1]
    is_indented_text = separator == "\t" and all(len(row.filled_columns) == 1 for row in rows)
    if separator not in (" ", ",", ";") and not is_indented_text:
        return False
    for column_id in range(len(sample.grid.columns)):
        regular_count = sum(
            row.cell_types[column_id] in ("number", "date") or sample.is_repeated(column_id, row) for row in rows
        )
        if regular_count >= max(2, 0.6 * (len(rows) - 1)):
            return False
    has_salutation = separator == "," and (rows[0].width, rows[0].filled_columns) == (2, [0])
    widths = [len(row.filled_columns) for row in rows]
    has_ragged_words = separator == " " and max(widths) >= _MIN_SENTENCE_WORD_COUNT and len(set(widths)) > 2
    if not has_salutation and not has_ragged_words and not any(_SENTENCE_END.search(row.text) for row in sample.rows):
        return False
    if separator in (" ", "\t"):
        return True
    # In a sentence, a space follows each comma or semicolon, except within a number.
    cells = (cell for column in sample.grid.columns[1:] for cell in column[: len(sample.rows)].to_pylist())
    return not any(cell[:1].isalpha() for cell in cells)
