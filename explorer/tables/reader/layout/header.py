"""Find a table's first row, and classify header rows."""

import re
from itertools import pairwise

from explorer.tables.reader.layout.sample import GridSample, SampleRow

_YEAR = re.compile(r"(?:19|20)\d\d")


def find_first_row(sample: GridSample) -> SampleRow:
    """Return the header or first data row: the first row that spans the table, unless a likelier header follows."""
    rows = [row for row in sample.rows if 2 * row.filled_count > sample.median_filled_count or _is_indexed_header(row)]
    rows = [row for row in rows if not (row.cells[0].startswith("#") and _count_mismatches(sample, row))] or rows
    best_row, data_row_count = rows[0], 0
    if _is_indexed_header(best_row):
        return best_row
    for row in rows[1:30]:
        match_count, conflict_count = sample.measure_agreement(row)
        improvement = _count_mismatches(sample, best_row) - _count_mismatches(sample, row)
        is_new_block = improvement > 0 and row.is_after_gap
        has_only_names = (is_new_block or not match_count) if conflict_count else (is_new_block and not match_count)
        # Of two header rows, the lower one names the columns that the upper one spans.
        has_new_columns = not set(row.filled_columns) <= set(best_row.filled_columns)
        is_lower_header = row.row_id == best_row.row_id + 1 and has_new_columns
        is_better = improvement > 0 or (improvement == 0 and (row.is_after_gap or is_lower_header))
        if is_better and (has_only_names or _has_numeric_names(row)):
            best_row = row
        if match_count and row.filled_count >= sample.median_filled_count:
            data_row_count += 1
        if data_row_count == 2:
            break
    return best_row


def is_header(sample: GridSample, row: SampleRow) -> bool:
    """Score the cells that differ from their columns against those that resemble them."""
    if _is_indexed_header(row) or _has_numeric_names(row):
        return True
    score = 0
    for column_id in row.filled_columns:
        cell_type, dominant_type = row.cell_types[column_id], sample.get_dominant_type(column_id, row)
        if sample.is_repeated(column_id, row) or cell_type == "missing":
            score -= 1
        elif dominant_type in ("number", "date") and cell_type != dominant_type:
            score += 3
        elif cell_type == dominant_type != "text":
            values = sample.value_counts[column_id]
            year_count = sum(bool(_YEAR.fullmatch(value)) for value in values)
            is_year_label = _YEAR.fullmatch(row.cells[column_id]) and 2 * year_count <= len(values)
            if not is_year_label:
                score -= 1
        elif dominant_type == "text" and sample.body_row_count > 4 and sample.is_categorical(column_id):
            score += 1
    return score >= 0


def is_subheader(sample: GridSample, row: SampleRow) -> bool:
    """Return whether `row`, which follows the header, holds units, further names or a horizontal rule."""
    cells = [row.cells[column_id] for column_id in row.filled_columns]
    # A full row of single dashes may be data.
    rule_pattern = r"[-=:]+" if len(cells) < sample.median_filled_count else r"[-=:]{3,}"
    if all(re.fullmatch(rule_pattern, cell) for cell in cells):
        return True
    match_count, conflict_count = sample.measure_agreement(row)
    missing_count = sum(row.cell_types[column_id] == "missing" for column_id in row.filled_columns)
    if match_count > missing_count or sample.body_row_count < 5:
        return False
    text_cells = [
        cell for column_id, cell in enumerate(row.cells) if sample.get_dominant_type(column_id, row) == "text"
    ]
    is_unlabelled = bool(text_cells) and not any(text_cells)
    is_bracketed = all(cell[0] in "([" for cell in cells)
    return conflict_count >= (1 if is_unlabelled or is_bracketed else 2)


def _count_mismatches(sample: GridSample, row: SampleRow) -> int:
    """Count the populated columns that `row` leaves empty, plus its cells beyond the median width."""
    empty_count = sum(not row.cells[column_id] for column_id in sample.populated_column_ids)
    return empty_count + sum(map(bool, row.cells[sample.median_width :]))


def _is_indexed_header(row: SampleRow) -> bool:
    """Return whether `row` starts the file with only its first cell empty, as pandas and R write a header."""
    return row.row_id == 0 and not row.cells[0] and 1 < row.width == row.filled_count + 1


def _has_numeric_names(row: SampleRow) -> bool:
    """Return whether the numbers in `row` are ascending years or consecutive column numbers."""
    cells = [cell for cell, cell_type in zip(row.cells, row.cell_types, strict=True) if cell_type == "number"]
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    differences = {int(right) - int(left) for left, right in pairwise(cells)}
    if all(_YEAR.fullmatch(cell) for cell in cells):
        return len(cells) > 2 and min(differences) > 0
    min_count = 3 if cells[0] == "0" and len(cells) == row.filled_count else 6
    return differences == {1} and len(cells) >= min_count
