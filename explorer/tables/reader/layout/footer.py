"""Find the footnotes and totals below a table."""

import re
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from explorer.tables.reader.inference.numbers import parse_numbers
from explorer.tables.reader.layout.sample import GridSample, SampleRow
from explorer.tables.reader.options import DECIMAL_MARKS, ReadOptions

_FOOTNOTE_PREFIX = re.compile(r"(?:(?:data )?sources?|notes?|quelle|fuente)\s*:|[#*]+ |©|```|\(\d+ rows", re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    r"(?:(?:grand |sub)?totals?|totale|totaal|sum|summe|gesamt|insgesamt)(?: *\(.*\))?:?", re.IGNORECASE
)
_STATISTIC_LABEL = re.compile(r"(?:average|mean|median|count):?", re.IGNORECASE)


def split_footer(
    sample: GridSample, first_data_row_id: int, options: ReadOptions
) -> tuple[list[SampleRow], list[SampleRow]]:
    """Divide the last rows that resemble totals or notes into those to keep as data, and those to drop."""
    rows = _find_footer_rows(sample, first_data_row_id)
    kept_rows = []
    if options.keep_footer:
        kept_rows = [row for row in rows if "number" in row.cell_types]
    elif options.keep_footer is None and options.version > 1:
        kept_rows = list(takewhile(lambda row: _is_record(sample, row, first_data_row_id), rows))
    return kept_rows, [row for row in rows if row not in kept_rows]


def _is_record(sample: GridSample, row: SampleRow, first_data_row_id: int) -> bool:
    """Return whether only its label makes `row` a total, as for a company named Total."""
    if row.is_after_gap or not row.cells[row.filled_columns[0]].isalpha() or "number" not in row.cell_types:
        return False
    if row.filled_count < sample.median_filled_count and not _has_category(sample, row):
        return False
    number_ids = [column_id for column_id in row.filled_columns if row.cell_types[column_id] == "number"]
    return not any(_is_column_sum(sample, row, column_id, first_data_row_id, 2, 0.005) for column_id in number_ids)


def _has_category(sample: GridSample, row: SampleRow) -> bool:
    return any(
        row.cell_types[column_id] == "text" and sample.is_repeated(column_id, row) for column_id in row.filled_columns
    )


def _find_footer_rows(sample: GridSample, first_data_row_id: int) -> list[SampleRow]:
    rows = [row for row in sample.rows if row.row_id > first_data_row_id]
    start = len(rows)
    while start and (_is_summary(sample, rows[start - 1]) or _is_possible_footnote(sample, rows[start - 1])):
        start -= 1
    if start > 2 and _is_unlabelled_total(sample, rows[start - 1], first_data_row_id):
        return rows[start - 1 :]
    candidates = rows[start:]
    # A row with only a name may be data, so the footer starts at the first row that cannot be.
    for index, row in enumerate(candidates):
        if row.is_after_gap or _is_summary(sample, row):
            return candidates[index:]
        if _is_certain_footnote(sample, row):
            # An indented footnote continues the candidates above it.
            return candidates[index:] if row.cells[0] else candidates
    return []


def _is_summary(sample: GridSample, row: SampleRow) -> bool:
    column_id = row.filled_columns[0]
    if sample.is_repeated(column_id, row) or "number" not in row.cell_types:
        return False
    is_atypical = (
        row.is_after_gap
        or row.filled_count < sample.median_filled_count
        or sample.get_dominant_type(column_id, row) != "text"
    )
    label = row.cells[column_id]
    return bool(_TOTAL_LABEL.fullmatch(label) or (is_atypical and _STATISTIC_LABEL.fullmatch(label)))


def _is_unlabelled_total(sample: GridSample, row: SampleRow, first_data_row_id: int) -> bool:
    """Return whether `row` holds only the sums of some columns, as a spreadsheet's AutoSum inserts them."""
    if row.filled_count >= sample.median_filled_count:
        return False
    if any(row.cell_types[column_id] != "number" for column_id in row.filled_columns):
        return False
    return all(_is_column_sum(sample, row, column_id, first_data_row_id, 3, 1e-5) for column_id in row.filled_columns)


def _is_column_sum(
    sample: GridSample, row: SampleRow, column_id: int, first_data_row_id: int, min_term_count: int, tolerance: float
) -> bool:
    cells = pc.utf8_trim_whitespace(sample.grid.columns[column_id][first_data_row_id : row.row_id + 1]).combine_chunks()
    for decimal in DECIMAL_MARKS:
        numbers = parse_numbers(cells, decimal)
        terms = numbers[:-1][np.abs(numbers[:-1]) > 0]
        if len(terms) >= min_term_count and np.isclose(terms.sum(), numbers[-1], rtol=tolerance):
            return True
    return False


def _is_possible_footnote(sample: GridSample, row: SampleRow) -> bool:
    if sample.median_filled_count < 2:
        return False
    match_count, conflict_count = sample.measure_agreement(row)
    has_atypical_width = row.width != sample.median_width
    if _FOOTNOTE_PREFIX.match(row.text):
        return not match_count or has_atypical_width
    has_label = row.cells[row.filled_columns[0]].endswith(":")
    if row.is_after_gap and has_label and row.filled_count < sample.median_filled_count:
        return True
    is_sparse = 2 * row.filled_count <= sample.median_filled_count
    return not match_count and (is_sparse or (row.is_after_gap and (conflict_count > 0 or has_atypical_width)))


def _is_certain_footnote(sample: GridSample, row: SampleRow) -> bool:
    column_id = row.filled_columns[0]
    word_counts = [len(value.split()) for value in sample.value_counts[column_id] if value != row.cells[column_id]]
    is_prose = len(row.text.split()) > max(word_counts, default=0) + 1
    return bool(_FOOTNOTE_PREFIX.match(row.text)) or is_prose or sample.measure_agreement(row).conflict_count > 0
