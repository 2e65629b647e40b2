"""Orange's headers, which declare each column's type and role: in two more rows, or in a prefix such as cD#."""

import re
from typing import Literal, NamedTuple

import numpy as np

from explorer.tables.column_types import ColumnType
from explorer.tables.reader.grid import SchemaField
from explorer.tables.reader.layout.sample import GridSample
from explorer.tables.schema import ColumnSchema

_TYPES: dict[str, ColumnType | None] = {
    **dict.fromkeys(("d", "discrete", "s", "string", "text"), "text"),
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("t", "time", ""), None),  # a time variable holds dates, clock times or seconds
}
_ROLES: dict[str, Literal["target", "ignored"]] = {
    **dict.fromkeys(("c", "class"), "target"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "ignored"),
}
_PREFIXED_NAME = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#(.+)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


class OrangeHeader(NamedTuple):
    fields: list[SchemaField]
    row_count: int


def find_orange_header(sample: GridSample) -> OrangeHeader | None:
    grid = sample.grid
    if sample.rows[0].row_id != 0 or len(grid.columns[0]) < 3:
        return None
    names = sample.rows[0].cells
    matches = [_PREFIXED_NAME.fullmatch(name) for name in names]
    if sum(map(bool, matches)) > 1 or any(match and match[1] for match in matches):
        declarations = [
            (match[3], match[2].lower(), match[1]) if match else (name, "", "")
            for name, match in zip(names, matches, strict=True)
        ]
        return OrangeHeader([_build_field(*declaration) for declaration in declarations], 1)
    if len(sample.rows) < 2 or not any(cell and cell in _TYPES for cell in sample.rows[1].cells):
        return None
    types, flags = grid.get_rows(np.array([1, 2]))
    tokens = [token for cell in flags for token in cell.split() if "=" not in token]
    has_only_types = any(types) and all(cell in _TYPES or " " in cell for cell in types)
    # Full rows of single letters may be data.
    is_distinctive = "" in flags or any(len(token) > 1 for token in tokens)
    if not (has_only_types and is_distinctive and all(token in _ROLES for token in tokens)):
        return None
    return OrangeHeader([_build_field(*declaration) for declaration in zip(names, types, flags, strict=True)], 3)


def _build_field(name: str, type_cell: str, flag_cell: str) -> SchemaField:
    if type_cell in _TYPES:
        schema = ColumnSchema(column_type) if (column_type := _TYPES[type_cell]) else None
    else:  # a list of categories
        categories = tuple(category.replace("\\ ", " ") for category in _UNESCAPED_SPACE.split(type_cell))
        schema = ColumnSchema("text", category_order=categories)
    roles = [_ROLES[token] for token in flag_cell.split() if token in _ROLES]
    return SchemaField(name, schema, roles[0] if roles else "feature")
