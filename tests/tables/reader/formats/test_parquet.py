import io
from datetime import date, datetime, time
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explorer.errors import TableError
from explorer.tables import limits
from explorer.tables.schema import format_column, get_column_schema
from tests.tables.helpers import HEADER, ROWS, has_message, read_data, read_matching_data, to_rows, to_values


def test_parquet_keeps_declared_types():
    buffer = io.BytesIO()
    columns = {
        "digits": pa.array(["1", None]).dictionary_encode(),
        "small": pa.array([0.1, None], pa.float32()),
        "price": [Decimal("1.10"), Decimal("2.25")],
        "day": [date(2024, 1, 2), None],
        "flag": [True, False],
        "id": [2**60, 1],
        "lists": [[1], [2]],
    }
    pq.write_table(pa.table(columns), buffer)
    result = read_data(buffer.getvalue())
    assert to_rows(result.table)[1] == ["1", 0.1, 1.1, datetime(2024, 1, 2), "true", str(2**60)]
    assert has_message(result, "“lists”")
    assert to_values(read_data(buffer.getvalue(), column_types=(("small", "text"),)).table["small"]) == ["0.1", None]


def test_parquet_keeps_pandas_index():
    table = pd.DataFrame(ROWS, columns=HEADER, index=[9, 4, 7, 1, 2])
    assert read_data(table.to_parquet()).table.equals(table)


def test_invalid_utf8_in_string_column_raises_table_error():
    data = pd.DataFrame(ROWS, columns=HEADER).to_parquet(compression=None)
    with pytest.raises(TableError, match="damaged"):
        read_data(data.replace(b"Bob", b"\xffob"))


def to_parquet(values):
    return pd.DataFrame({"x": values, "y": 1}).to_parquet()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pd.to_datetime(["2024-01-02 09:00", None]).tz_localize("Asia/Tokyo"), ["2024-01-02", None]),
        (pd.to_timedelta(["90min", None]), ["90 min", None]),
        (pd.to_timedelta(["1.5s", "2min"]), ["1.5 s", "120 s"]),
        (pd.PeriodIndex(["2023Q2", None], freq="Q"), ["2023-04-01", None]),
        ([time(17, 10), None], ["17:10", None]),
        (["NA", "null", "Red", "red", "'=1", " a", None], ["NA", "null", "Red", "red", "'=1", " a", None]),
    ],
)
def test_parquet_type_keeps_its_meaning(values, expected):
    assert to_values(format_column(read_data(to_parquet(values)).table["x"])) == expected


def test_durations_are_converted_to_training_unit():
    training_table = read_data(to_parquet(pd.to_timedelta(["90min", "5min"]))).table
    assert read_matching_data(training_table, to_parquet(pd.to_timedelta(["2h"]))).table["x"].tolist() == [120]


def test_ordered_categories_keep_their_order():
    column = read_data(to_parquet(pd.Categorical(["fair", "ideal"], ["poor", "ideal", "fair"], ordered=True))).table[
        "x"
    ]
    assert get_column_schema(column).sort_categories(column) == ["ideal", "fair"]


def test_named_index_is_not_a_feature():
    table = pd.DataFrame(ROWS, columns=HEADER)
    by_age, by_name = (read_data(table.set_index(name).to_parquet()) for name in ("age", "name"))
    assert (list(by_age.table), list(by_age.table.index)) == (["name", "city"], [31, 45, 27, 52, 38])
    assert (list(by_name.table), by_name.declared_ignored) == (HEADER, ("name",))


@pytest.mark.parametrize(
    ("data_type", "options"),
    [
        (pa.string(), {}),
        (pa.binary(4_000), {}),
        (pa.string(), {"use_dictionary": False, "column_encoding": {"x": "DELTA_BYTE_ARRAY"}}),
    ],
    ids=["dictionary", "fixed length", "delta"],
)
def test_repeated_long_string_is_measured_against_limit(monkeypatch, data_type, options):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"x": pa.array(["a" * 4_000] * 500, data_type), "y": range(500)}), buffer, **options)
    assert len(read_data(buffer.getvalue()).table) == 500
    monkeypatch.setattr(limits, "MAX_UNCOMPRESSED_BYTES", 2**20)
    with pytest.raises(TableError, match="limit of 1 MB"):
        read_data(buffer.getvalue())
