"""Infer the type of a single cell."""

import re
from typing import Literal

from explorer.tables.column_types import ColumnType
from explorer.tables.reader.inference.dates import get_valid_day_orders
from explorer.tables.reader.inference.missing_values import NUMERIC_MISSING_TOKENS
from explorer.tables.reader.inference.numbers import get_valid_decimal_marks

type CellType = ColumnType | Literal["missing"]

_DIGIT = re.compile("[0-9]")
_MISSING_CELLS = frozenset(("", *NUMERIC_MISSING_TOKENS))


def infer_cell_type(cell: str) -> CellType:
    if cell in _MISSING_CELLS:
        return "missing"
    if cell.isascii():  # quick tests, which settle most cells
        if cell.replace(".", "", 1).isdigit():
            return "number"
        if not _DIGIT.search(cell):
            return "text"
    if get_valid_decimal_marks(cell):
        return "number"
    return "date" if get_valid_day_orders(cell) else "text"
