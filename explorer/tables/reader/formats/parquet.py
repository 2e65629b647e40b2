"""Parse Parquet, keeping its declared types."""

import json
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.formatting import format_list, quote_text
from explorer.tables import limits
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.formats.corruption import translate_parser_errors
from explorer.tables.reader.grid import Grid, SchemaField
from explorer.tables.reader.options import ReadOptions
from explorer.tables.schema import ColumnSchema
from explorer.tables.units import CLOCK_UNIT, SECONDS_PER_UNIT

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

_PANDAS_INDEX = "__index_level_0__"
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_DELTA_ENCODINGS = frozenset(("DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"))
_NUMBER, _DATE, _TEXT = ColumnSchema("number"), ColumnSchema("date"), ColumnSchema("text")


def read_parquet(data: bytes, file_name: str, version: int) -> Grid:
    corruption_message = f"{quote_text(file_name)} is a damaged Parquet file; export it again."
    with translate_parser_errors(corruption_message):
        table, declared_schema = _read_flat_columns(data)
        index_names = [_PANDAS_INDEX]
        if version > 1:
            index_names += (declared_schema.pandas_metadata or {}).get("index_columns", [])
        fields = [field for field in declared_schema if not _is_nested(field.type)]
        dropped_names = [field.name for field in declared_schema if _is_nested(field.type)]
        entries = sorted(zip(fields, table.columns, strict=True), key=lambda entry: entry[0].name not in index_names)
    columns, schema = [], []
    for field, column in entries:
        with translate_parser_errors(corruption_message):
            column.validate(full=True)  # the Parquet reader does not check that strings are UTF-8
            try:
                converted = _convert_declared_type(column, field) if version > 1 else None
                cells, column_schema = converted or _convert_column(column)
            except pa.ArrowException:
                dropped_names.append(field.name)
                continue
        columns.append(cells)
        name = "" if field.name.startswith("__index_level_") and field.name in index_names else field.name
        is_index = version > 1 and field.name in index_names
        schema.append(SchemaField(name, column_schema, "index" if is_index else "feature"))
    diagnostics = []
    if dropped_names:
        names = format_list([quote_text(name) for name in dropped_names])
        diagnostics.append(Diagnostic(f"Columns of lists, records or raw bytes were dropped: {names}."))
    if version > 1 and any(getattr(field.type, "tz", None) for field in fields):
        diagnostics.append(Diagnostic("Times with a zone were converted to UTC."))
    return Grid(columns, ReadOptions(), schema=tuple(schema), diagnostics=tuple(diagnostics))


def _is_nested(data_type: pa.DataType) -> bool:
    return pa.types.is_nested(getattr(data_type, "storage_type", data_type))


def _read_flat_columns(data: bytes) -> tuple[pa.Table, pa.Schema]:
    """Return the columns that are not nested, and the schema of all. Strings are measured before they are expanded."""
    from pyarrow.parquet import ParquetFile  # slow to import

    file = ParquetFile(pa.BufferReader(data))
    metadata, declared_schema = file.metadata, file.schema_arrow
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    row_groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limits.check_uncompressed_size(sum(group.total_byte_size for group in row_groups))
    flat_names = {field.name for field in declared_schema if not _is_nested(field.type)}
    leaves = {index: leaf for index, leaf in enumerate(file.schema) if leaf.path in flat_names}
    byte_count = sum(leaf.length * metadata.num_rows for leaf in leaves.values())  # only fixed-length leaves have one
    string_indices = [index for index, leaf in leaves.items() if leaf.physical_type == "BYTE_ARRAY"]
    delta_indices = [
        index
        for index in string_indices
        if any(_DELTA_ENCODINGS.intersection(group.column(index).encodings) for group in row_groups)
    ]
    limits.check_uncompressed_size(byte_count)
    byte_count = _measure_in_batches(file, [leaves[index].path for index in delta_indices], byte_count)
    dictionary_indices = [index for index in string_indices if index not in delta_indices]
    table = ParquetFile(pa.BufferReader(data), read_dictionary=dictionary_indices).reader.read_all(list(leaves))
    for column in table.columns:
        if pa.types.is_dictionary(column.type):
            byte_count += sum(
                pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
                for chunk in column.chunks
            )
    limits.check_uncompressed_size(byte_count)
    return table, declared_schema


def _measure_in_batches(file: ParquetFile, names: list[str], byte_count: int) -> int:
    """Add the decoded size of the columns `names`, which Arrow cannot read as dictionaries, to `byte_count`."""
    for batch in file.iter_batches(batch_size=128, columns=names) if names else ():
        byte_count += batch.nbytes
        limits.check_uncompressed_size(byte_count)
    return byte_count


def _convert_declared_type(column: pa.ChunkedArray, field: pa.Field) -> tuple[pa.ChunkedArray, ColumnSchema] | None:
    """Convert the types whose meaning `_convert_column` loses, or return None."""
    if getattr(field.type, "tz", None):
        return column.cast(pa.timestamp("us"), safe=False), _DATE
    if pa.types.is_time(field.type):
        microseconds = column.cast(pa.time64("us"), safe=False).cast(pa.int64())
        return pc.divide(pc.divide(microseconds, 1e6), 3600.0), ColumnSchema("number", CLOCK_UNIT)
    if pa.types.is_duration(field.type):
        ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        seconds = pc.divide(ticks, float(_TICKS_PER_SECOND[field.type.unit]))
        for unit in ("days", "h", "min"):
            values = pc.divide(seconds, float(SECONDS_PER_UNIT[unit]))
            if pc.floor(values).equals(values):
                return values, ColumnSchema("number", unit)
        return seconds, ColumnSchema("number", "s")
    if frequency := _get_period_frequency(field):
        periods = pd.PeriodIndex.from_ordinals(_get_storage(column).fill_null(pd.NaT.value).to_numpy(), freq=frequency)
        return pa.chunked_array([pa.array(periods.start_time)]).cast(pa.timestamp("us"), safe=False), _DATE
    if pa.types.is_dictionary(field.type) and field.type.ordered and pa.types.is_dictionary(column.type):
        chunks = column.unify_dictionaries().chunks
        categories = chunks[0].dictionary.cast(pa.string()).to_pylist() if chunks else []
        return column.cast(pa.string()), ColumnSchema("text", category_order=tuple(categories))
    return None


def _get_period_frequency(field: pa.Field) -> str | None:
    """Arrow knows pandas' period type only once pandas has registered it, and otherwise leaves it in the metadata."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    metadata = field.metadata or {}
    is_period = metadata.get(b"ARROW:extension:name") == b"pandas.period"
    return json.loads(metadata[b"ARROW:extension:metadata"])["freq"] if is_period else None


def _get_storage(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(getattr(column.type, "storage_type", column.type))


def _convert_column(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, ColumnSchema]:
    """Cast `column` to numbers, timestamps or strings. Binary types raise `ArrowException`."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if getattr(column.type, "extension_name", None) == "pandas.period":
        column = _get_storage(column)
    if column.type == pa.float64():
        return column, _NUMBER
    if pa.types.is_integer(column.type):
        max_magnitude = pc.max(pc.abs(column.cast(pa.float64(), safe=False))).as_py() or 0
        return (column.cast(pa.string()), _TEXT) if max_magnitude >= 2**53 else (column, _NUMBER)
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64()), _NUMBER  # via string, so that float32 0.1 stays 0.1
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        local_times = pc.local_timestamp(column) if getattr(column.type, "tz", None) else column
        return local_times.cast(pa.timestamp("us"), safe=False), _DATE
    return column.cast(pa.string()), _TEXT
