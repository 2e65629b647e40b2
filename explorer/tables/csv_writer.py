"""Write CSV that is safe to open in a spreadsheet and round-trips through the reader."""

import codecs
from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from explorer.errors import TableError
from explorer.tables.column_types import get_column_type
from explorer.tables.formula_escaping import add_text_prefix, escape_formulas, escape_reversibly
from explorer.tables.reader import read_training_table
from explorer.tables.schema import format_column, get_column_schema, set_schemas

_MAX_ATTEMPTS = 3


def to_csv(table: pd.DataFrame) -> bytes:
    """Serialize `table`, adding an index column and text prefixes only where the round trip requires them."""
    schemas = {str(name): get_column_schema(column) for name, column in table.items()}
    table = set_schemas(table.rename(columns=str), schemas)
    text_columns = [name for name, column in table.items() if get_column_type(column) == "text"]
    include_index = not table.index.equals(pd.RangeIndex(len(table)))
    prefixed_columns: list[Hashable] = []
    if table.shape[1] < 2 or table.empty:  # the reader rejects these shapes
        return _write_csv(table, include_index, prefixed_columns)
    for _ in range(_MAX_ATTEMPTS):
        data = _write_csv(table, include_index, prefixed_columns)
        changed_columns = _find_changed_columns(table, data, text_columns)
        if changed_columns is None:
            include_index = True
        elif changed_columns:
            prefixed_columns += changed_columns
        else:
            return data
    return _write_csv(table, include_index=True, prefixed_columns=text_columns, prefix_header=True)


def to_verbatim_csv(table: pd.DataFrame) -> bytes:
    """Serialize `table` without its index, and with its text unchanged unless a spreadsheet would evaluate it."""
    names = escape_formulas(pa.array([str(name) for name in table.columns], pa.string())).to_pylist()
    columns = [
        escape_formulas(_to_strings(column))
        if get_column_type(column) == "text"
        else _to_arrow(column, is_prefixed=False)
        for _, column in table.items()
    ]
    return _serialize_columns(columns, names)


def _find_changed_columns(table: pd.DataFrame, data: bytes, text_columns: list[Hashable]) -> list[Hashable] | None:
    """Return the `text_columns` that differ when `data` is read back, or None if the index or header differs."""
    try:
        parsed = read_training_table(data, "table.csv").table
    except TableError:
        return None
    if not (parsed.columns.equals(table.columns) and parsed.index.equals(table.index)):
        return None
    return [name for name in text_columns if not table[name].astype("str").equals(parsed[name])]


def _write_csv(
    table: pd.DataFrame, include_index: bool, prefixed_columns: list[Hashable], prefix_header: bool = False
) -> bytes:
    header = pa.array([str(name) for name in table.columns], pa.string())
    names = (add_text_prefix(header) if prefix_header else escape_reversibly(header)).to_pylist()
    columns = [_to_arrow(column, name in prefixed_columns) for name, column in table.items()]
    if include_index:
        names.insert(0, "")
        columns.insert(0, _to_arrow(table.index.to_series(), is_prefixed=False))
    return _serialize_columns(columns, names)


def _serialize_columns(columns: list[pa.Array], names: list[str]) -> bytes:
    sink = pa.BufferOutputStream()
    sink.write(codecs.BOM_UTF8)  # without it, Excel decodes the file as Windows-1252
    csv.write_csv(pa.table(columns, names=names), sink)
    return sink.getvalue().to_pybytes()


def _to_strings(column: pd.Series) -> pa.Array:
    return pa.array(column.astype("str"), pa.large_string(), from_pandas=True)


def _to_arrow(column: pd.Series, is_prefixed: bool) -> pa.Array:
    column_type = get_column_type(column)
    if column_type == "text":
        strings = _to_strings(column)
        return add_text_prefix(strings) if is_prefixed else escape_reversibly(strings)
    if column.isna().all():  # only the missing token can preserve the type
        return pa.repeat("NaN" if column_type == "number" else "NaT", len(column))
    if get_column_schema(column).display_unit:
        return escape_formulas(_to_strings(format_column(column)))
    values = pa.array(column, from_pandas=True)
    if column_type == "date":
        timestamps = column.dropna().to_numpy(dtype="M8[us]")
        for unit, coarser_type in (("D", pa.date32()), ("s", pa.timestamp("s"))):
            if np.array_equal(timestamps.astype(f"M8[{unit}]"), timestamps):
                return pc.cast(values, coarser_type)
    return values
