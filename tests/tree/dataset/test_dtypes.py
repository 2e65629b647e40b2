"""`fit` and `predict` accept every pandas dtype."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import explorer
from explorer.tree.search import evaluate_split
from tests.tree.helpers import fit_xy, predict_x

LABELS = list("AABBC")
DAYS = pd.Series(pd.to_datetime(["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-04", None]))


def assert_has_split(column, question):
    """Rows 0 and 1 are one class, rows 2 and 3 another, and the missing value a third."""
    tree = fit_xy(column, LABELS)
    assert question in {node.question for node in tree.nodes} | set(tree.candidates(tree.root)["question"])
    assert (tree.leaf_count, predict_x(tree, column)) == (3, LABELS)


@pytest.mark.parametrize(
    "dtype",
    ["float32", "float16", "Int8", "UInt64", "Float64", "int32[pyarrow]", "double[pyarrow]", object, "Sparse[float]"],
)
def test_numeric_dtypes(dtype):
    assert_has_split(pd.Series([1, 2, 3, 4, None], dtype=dtype), "Is x >= 3?")


@pytest.mark.parametrize("dtype", [object, pd.ArrowDtype(pa.decimal128(4, 1))])
def test_decimal_dtypes(dtype):
    assert_has_split(pd.Series([*map(Decimal, ["0.1", "0.2", "0.3", "0.4"]), None], dtype=dtype), "Is x >= 0.3?")


@pytest.mark.parametrize(
    "dtype",
    [
        "str",
        object,
        "string[python]",
        "category",
        pd.CategoricalDtype(["unused", "b", "a"]),
        pd.ArrowDtype(pa.string()),
        pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())),
    ],
)
def test_string_dtypes(dtype):
    assert_has_split(pd.Series(["a", "a", "b", "b", None], dtype=dtype), "Is x == b?")


@pytest.mark.parametrize("dtype", [object, "boolean", "bool[pyarrow]"])
def test_boolean_dtypes(dtype):
    assert_has_split(pd.Series([False, False, True, True, None], dtype=dtype), "Is x == True?")


@pytest.mark.parametrize(
    ("first", "second", "expected_text"),
    [
        ("a", 2.0, "2"),
        ([1], [1, 2], "[1, 2]"),
        (pd.Period("2024-01"), pd.Period("2024-02"), "2024-02"),
        (pd.Interval(0.5, 1.5), pd.Interval(1.5, 2.5), "(1.5, 2.5]"),
        (pd.Timedelta(0), pd.Timedelta(days=1), "1 days 00:00:00"),
        (datetime.time(9), datetime.time(10), "10:00:00"),
    ],
)
def test_other_values_are_encoded_as_text(first, second, expected_text):
    assert_has_split(pd.Series([first, first, second, second, None]), f"Is x == {expected_text}?")


def test_chunked_and_sliced_string_column():
    long_texts, short_texts = ["a long value, one", "a long value, two"], [" ", "é"]
    column = pd.concat(
        [pd.Series(["skipped", *long_texts, None], dtype="str")[1:], pd.Series(short_texts + long_texts, dtype="str")]
    )
    tree = fit_xy(column.reset_index(drop=True), "ABCDEAB", algorithm="id3")
    assert list(tree.root.children) == [" ", *long_texts, "é", "(blank)"]
    assert predict_x(tree, column) == list("ABCDEAB")


@pytest.mark.parametrize(
    "column",
    [
        DAYS,
        DAYS.astype("datetime64[s]"),
        DAYS.astype("datetime64[ns]"),
        DAYS.astype(object),
        DAYS.dt.date,
        DAYS.astype("timestamp[ms][pyarrow]"),
        DAYS.astype("date32[pyarrow]"),
        DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    ],
    ids=lambda column: str(column.dtype),
)
def test_date_dtypes(column):
    assert_has_split(column, "Is x >= 2024-03-03?")


def test_prediction_is_invariant_to_time_zone():
    timestamps = pd.Series(pd.date_range("2024-10-27", periods=4, freq="h", tz="Europe/Paris"))
    tree = fit_xy(timestamps, "AAAB")
    assert predict_x(tree, timestamps.dt.tz_convert("America/Lima")) == list("AAAB")


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
@pytest.mark.parametrize(
    ("first", "dtype"),
    [
        (2**53 - 1, "int64"),
        (-(2**63), "int64"),
        (2**64 - 4, "uint64"),
        (2**60, "Int64"),
        (2**60, "int64[pyarrow]"),
        (10**30, object),
    ],
)
def test_integers_beyond_float_precision_stay_distinct(first, dtype, thresholds):
    column = pd.Series([first + offset for offset in range(4)], dtype=dtype)
    tree = fit_xy(column, "AABB", thresholds=thresholds)
    assert tree.root.question == (f"Is x >= {first + 2}?" if thresholds == "observed" else f"Is x > {first + 1}?")
    assert predict_x(tree, column) == list("AABB")
    assert predict_x(tree, pd.Series([first + 2, None], dtype=object)) == ["B", "A"]
    assert evaluate_split(tree.root, tree.root.split).gain == 0.5


def test_integers_that_collide_as_floats_raise():
    assert fit_xy([0, 2**60, 2**61], "ABC").leaf_count == 3
    with pytest.raises(explorer.TableError, match=r"Column x .* too long"):
        fit_xy([0, 2**60, 2**60 + 1], "ABC")


@pytest.mark.parametrize(
    "y",
    [
        pd.Series([True, True, False, False]),
        pd.Series([True, True, False, False], dtype="boolean"),
        pd.Series(list("bbaa"), dtype=pd.CategoricalDtype(["c", "b", "a"])),
        pd.Series([7, 7, 3, 3], dtype="Int8"),
        pd.Series([2**60 + 1, 2**60 + 1, 2**60, 2**60]),
        pd.Series([0.5, 0.5, 1.5, 1.5], dtype="double[pyarrow]"),
        pd.Series(["a", "a", 1, 1]),
        pd.Series([(1, 2), (1, 2), (0, 1), (0, 1)]),
        pd.Series(pd.to_datetime(["2024-01-02"] * 2 + ["2024-01-01"] * 2)),
    ],
    ids=lambda y: str(y.dtype),
)
def test_target_dtypes(y):
    table = pd.DataFrame({"x": range(4), "y": y})
    tree = explorer.fit(table, "y")
    assert (tree.leaf_count, tree.predict(table).tolist()) == (2, y.tolist())


@pytest.mark.parametrize(
    "names",
    [
        pd.RangeIndex(3),
        [1.5, "x", 0],
        [("a", 1), ("a", 2), ("b", 1)],
        pd.MultiIndex.from_arrays([list("aab"), [1, 2, 1]]),
    ],
)
def test_non_string_column_names(names):
    table = pd.DataFrame([[0, 1, "A"], [0, 2, "B"]], columns=names)
    tree = explorer.fit(table, names[2])
    assert tree.root.column == names[1]
    assert tree.predict(table).tolist() == ["A", "B"]
    assert tree.candidates(tree.root)["chosen"].tolist() == [True]


def test_duplicate_index_is_kept_and_input_is_not_modified():
    table = pd.DataFrame({"x": [-0.0, 2, 3, 4], "y": ["A", None, "B", "B"]}, index=[5, 5, 1, 1])
    original = table.copy()
    predictions = explorer.fit(table, "y").predict(table)
    assert (predictions.tolist(), predictions.index.tolist()) == (list("AABB"), [5, 5, 1, 1])
    pd.testing.assert_frame_equal(table, original)
    assert np.signbit(table["x"].iloc[0])


def test_duplicate_column_names_raise():
    with pytest.raises(explorer.TableError, match="Two columns are named x"):
        explorer.fit(pd.DataFrame([[1, 2, "A"]], columns=["x", "x", "y"]), "y")


def test_predict_matches_used_features_by_name():
    tree = explorer.fit(pd.DataFrame({"unused": [0, 0], "x": [1, 2], "y": ["A", "B"]}), "y")
    assert tree.predict(pd.DataFrame({"extra": ["p", "q"], "x": [np.inf, -np.inf]})).tolist() == ["B", "A"]
    with pytest.raises(explorer.TableError, match="no column named x"):
        tree.predict(pd.DataFrame({"unused": [0]}))
    with pytest.raises(explorer.TableError, match="x must hold numbers"):
        predict_x(tree, ["many"])
