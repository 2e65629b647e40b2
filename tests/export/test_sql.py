"""The SQL export on columns of each database's own types, in its default mode."""

import re
from dataclasses import replace
from datetime import time

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.export.sql_dialects import DIALECTS

THRESHOLD_MODES = ["observed", "midpoint"]


def list_expressions(tree, database, **options):
    """Return the dialect's expression and, where the default mode accepts it, the standard one."""
    dialects = [database.dialect] if database.dialect == "mysql" else [database.dialect, None]
    return [explorer.to_sql(tree, dialect, **options) for dialect in dialects]


def create_alternating_table(values):
    return pd.DataFrame({"x": values, "y": [f"class {index}" for index in range(len(values))]})


@pytest.mark.parametrize("spellings", [("true", "false"), ("Yes", "No"), ("T", "F"), (True, False)])
@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_boolean_feature_matches_boolean_and_text_columns(database, spellings, algorithm):
    table = pd.DataFrame({"on": pd.Series([*spellings, None] * 2, dtype=object), "y": list("abc") * 2})
    tree = explorer.fit(table, "y", algorithm=algorithm)
    for expression in list_expressions(tree, database):
        booleans = pd.DataFrame({"on": [True, False, None]})
        assert database.evaluate(expression, booleans, {"on": "BOOLEAN"}) == ["a", "b", "c"]
        assert database.evaluate(expression, pd.DataFrame({"on": ["True", "false", None]})) == ["a", "b", "c"]


@pytest.mark.parametrize("thresholds", THRESHOLD_MODES)
@pytest.mark.parametrize("column_type", ["REAL", "DOUBLE PRECISION", "DECIMAL(10, 2)"])
def test_value_equal_to_threshold_takes_the_same_branch_in_any_number_type(database, thresholds, column_type):
    tree = explorer.fit(create_alternating_table(np.arange(-9, 40, 2) / 10), "y", thresholds=thresholds)
    rows = pd.DataFrame({"x": np.arange(-10, 41) / 10})
    for expression in list_expressions(tree, database):
        assert database.evaluate(expression, rows, {"x": column_type}) == tree.predict(rows).tolist()


@pytest.mark.parametrize("thresholds", THRESHOLD_MODES)
def test_adjacent_floats_and_long_integers_stay_distinct(database, thresholds):
    floats = [np.nextafter(0.7, 0), 0.7, np.nextafter(0.7, 1), 0.1 + 0.2, 0.3, 1234.5678901234567]
    for values in (floats, [2**60 + offset for offset in range(4)], [2**24 + offset for offset in range(4)]):
        table = create_alternating_table(values)
        for expression in list_expressions(explorer.fit(table, "y", thresholds=thresholds), database):
            assert database.evaluate(expression, table) == table["y"].tolist()


@pytest.mark.parametrize("thresholds", THRESHOLD_MODES)
@pytest.mark.parametrize("frequency", ["24h", "36h"])
def test_date_thresholds_match_date_and_timestamp_columns(database, thresholds, frequency):
    table = create_alternating_table(pd.date_range("2020-01-01", periods=6, freq=frequency))
    tree = explorer.fit(table, "y", thresholds=thresholds)
    days = pd.DataFrame({"x": pd.date_range("2019-12-31", periods=10).date})
    hours = pd.DataFrame({"x": pd.date_range("2019-12-31", periods=40, freq="6h")})
    for expression in list_expressions(tree, database):
        assert database.evaluate(expression, days, {"x": "DATE"}) == tree.predict(days).tolist()
    expression, expected = explorer.to_sql(tree, database.dialect), tree.predict(hours).tolist()
    assert database.evaluate(expression, hours) == expected
    assert (
        database.evaluate(expression, hours.assign(x=hours["x"].dt.tz_localize("UTC")), {"x": "TIMESTAMPTZ"})
        == expected
    )


@pytest.mark.parametrize("thresholds", THRESHOLD_MODES)
def test_clock_time_thresholds_match_time_column(database, thresholds):
    table = explorer.read_table(b"x,y\n08:05,a\n09:20,b\n17:10,c\n17:11,d\n23:59,e\n")
    rows = pd.DataFrame({"x": [time(8, 5), time(9, 20), time(17, 10), time(17, 11), time(23, 59)]})
    expression = explorer.to_sql(explorer.fit(table, "y", thresholds=thresholds), database.dialect)
    assert database.evaluate(expression, rows, {"x": "TIME"}) == list("abcde")


@pytest.mark.parametrize("options", [{}, {"algorithm": "id3"}, {"categories": "subsets"}])
def test_names_and_categories_stay_literal(database, options):
    categories = ["a", "A", "a ", "á", "\\", "it's", "\\'); --", "%", "日本", "😀", "0", "x\ny", None]
    table = pd.DataFrame({"we`ird \"na]me' ?": categories, "y": [f"{category}\\'" for category in categories]})
    for expression in list_expressions(explorer.fit(table, "y", **options), database):
        assert database.evaluate(expression, table) == table["y"].tolist()


def test_outputs_match_tree(database):
    table = explorer.load_sample("penguins").iloc[::4]
    tree = explorer.fit(table, "species", max_depth=2)
    segments = explorer.to_sql(tree, database.dialect, output="segment")
    assert database.evaluate(segments, table) == tree.apply(table).tolist()
    for positive_class, expected_class in (("Gentoo", "Gentoo"), (None, "Chinstrap")):
        expression = explorer.to_sql(tree, database.dialect, output="probability", positive_class=positive_class)
        probabilities = [float(value) for value in database.evaluate(expression, table)]
        assert probabilities == pytest.approx(tree.predict_proba(table)[expected_class].tolist())


def test_mixed_class_types_become_text(database):
    table = pd.DataFrame({"x": [1, 2], "y": pd.Series([1, "more"], dtype=object)})
    assert database.evaluate(explorer.to_sql(explorer.fit(table, "y"), database.dialect), table[["x"]]) == ["1", "more"]


def test_flattened_case_predicts_as_nested_case(database, monkeypatch):
    table = explorer.load_sample("penguins").iloc[::2].dropna(subset="sex")
    tree = explorer.fit(table, "sex")
    monkeypatch.setitem(DIALECTS, database.dialect, replace(DIALECTS[database.dialect], max_case_depth=1))
    expression = explorer.to_sql(tree, database.dialect)
    assert expression.count("CASE") == 1
    assert database.evaluate(expression, table) == tree.predict(table).tolist()


def test_sql_server_nests_at_most_ten_cases():
    table = pd.DataFrame({"x": np.arange(2**12), "y": np.arange(2**12) + 0.5})
    tree = explorer.fit(table, "y")

    def get_case_depth(expression):
        return max(np.cumsum([1 if token == "CASE" else -1 for token in re.findall("CASE|END", expression)]))

    assert get_case_depth(explorer.to_sql(tree)) == 12
    assert get_case_depth(explorer.to_sql(tree, "sqlserver")) == 10


def test_sql_server_spelling():
    table = pd.DataFrame({"a]b": ["é", "z", "z"], "y": [True, False, False]})
    assert explorer.to_sql(explorer.fit(table, "y"), "sqlserver").splitlines()[1:3] == [
        "  WHEN CAST([a]]b] AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2 = N'é' THEN CAST(1 AS BIT)",
        "  ELSE CAST(0 AS BIT)",
    ]


@pytest.mark.parametrize(
    ("columns", "expected_message"),
    [({"a": [1, 2], "A": [1, 1]}, "differs only in case"), ({"a": ["x", "y\0"]}, "NUL")],
)
def test_unrepresentable_names_and_values_are_rejected(columns, expected_message):
    with pytest.raises(explorer.ExportError, match=expected_message):
        explorer.to_sql(explorer.fit(pd.DataFrame({**columns, "y": ["p", "q"]}), "y"))


@pytest.mark.parametrize(
    "options", [{"dialect": "oracle"}, {"output": "rule"}, {"positive_class": "r", "output": "probability"}]
)
def test_invalid_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        explorer.to_sql(explorer.fit(pd.DataFrame({"x": [1, 2], "y": ["p", "q"]}), "y"), **options)
