"""The exported Python and SQL must predict as the tree does."""

import csv
import io
from datetime import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from tests.export.helpers import compile_python, evaluate_sql, predict_with_python
from tests.support.strategies import NUMBERS, TEXTS, fit_arguments

SPECIAL_FEATURE_NAMES = [
    "R&D",
    'say "hi"',
    "Macy's",
    "日本",
    "class",
    "row",
    "a b",
    "x\ny",
    "select",
    "column_1",
    "float",
    "'); --",
    "\\",
]
SPECIAL_VALUES = dict(zip([*TEXTS, "P", "Q"], ["<50K", "it's", '"""', "\\", "%", ">=50K", "O'Neil\n"], strict=True))


def assert_code_matches_tree(tree, rows):
    expected = tree.predict(rows).tolist()
    assert predict_with_python(tree, rows) == expected
    sql_predictions = evaluate_sql(explorer.to_sql(tree), rows)
    assert sql_predictions == (pytest.approx(expected, rel=1e-14) if tree.is_regression else expected)


@given(fit_arguments(categories=("single", "subsets")), st.permutations(SPECIAL_FEATURE_NAMES), st.booleans())
def test_code_matches_random_trees_with_special_characters(arguments, feature_names, use_dates):
    table, parameters = arguments
    rng, features = np.random.default_rng(0), table.columns.drop("y")
    unlabelled_columns = {}
    for name in features:
        values = [*NUMBERS, 0.4, 1.5, -9, None] if table[name].dtype == float else [*TEXTS, "new", None]
        unlabelled_columns[name] = pd.Series(rng.choice(np.array(values, object), 60), dtype=table[name].dtype)
    rows = pd.concat([table, pd.DataFrame(unlabelled_columns)], ignore_index=True)
    for name in rows:
        if rows[name].dtype != float:
            rows[name] = rows[name].replace(SPECIAL_VALUES)
        elif use_dates and name != "y":
            rows[name] = pd.to_datetime((rows[name] % 1000 * 86_400).round(), unit="s")
    rows = rows.rename(columns=dict(zip(features, feature_names, strict=False)))
    assert_code_matches_tree(explorer.fit(rows, "y", **parameters), rows)


def test_exports_support_depth_above_recursion_limit():
    table = pd.DataFrame({"x": range(1_500), "y": list("ab") * 750})
    tree = explorer.fit(table, "y")
    assert tree.depth > 1_000
    assert_code_matches_tree(tree, table)
    assert explorer.to_text(tree).count("Predict") == len(explorer.to_rules(tree).splitlines()) == 1_500
    assert explorer.to_dict(tree)


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
def test_code_preserves_integers_beyond_float_precision(thresholds):
    table = pd.DataFrame({"x": [2**60 + offset for offset in range(4)], "y": list("abba")})
    assert_code_matches_tree(explorer.fit(table, "y", thresholds=thresholds), table)


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
def test_code_accepts_booleans_and_dates_stored_as_text(thresholds):
    days = ["2020-01-01", "2020-01-02", "2020-01-03", "2020-01-04"] * 2
    expected = [1, 1, 2, 2, 10, 10, 10, 1]
    table = pd.DataFrame({"on": [True] * 4 + [False] * 4, "day": pd.to_datetime(days), "y": expected})
    tree = explorer.fit(table, "y", thresholds=thresholds)
    assert_code_matches_tree(tree, table)
    text_table = table.assign(day=days)
    assert evaluate_sql(explorer.to_sql(tree), text_table) == predict_with_python(tree, text_table) == expected


def test_python_rejects_class_without_literal():
    table = pd.DataFrame({"x": [1, 2], "y": pd.to_datetime(["2020-01-01", "2020-01-02"])})
    with pytest.raises(explorer.ExportError, match="cannot be written as plain Python"):
        explorer.to_python(explorer.fit(table, "y"))


@pytest.mark.parametrize("missing_value", [None, "", np.nan, pd.NA, pd.NaT])
def test_python_accepts_any_missing_value(missing_value):
    for values in ([1.5, 2.5, None], ["a", "b", None], pd.to_datetime(["2020-01-01", "2020-01-02", None])):
        tree = explorer.fit(pd.DataFrame({"x": values, "y": ["p", "q", "missing"]}), "y")
        assert compile_python(tree)({"x": missing_value}) == "missing"


def test_python_matches_tree_on_rows_of_csv_reader():
    table = explorer.load_sample("penguins").dropna(subset="sex").assign(big=lambda rows: rows["body_mass_g"] > 4_000)
    table = table.drop(columns="body_mass_g").mask(
        np.random.default_rng(0).random((len(table), table.shape[1] - 1)) < 0.1
    )
    tree = explorer.fit(table, "sex")
    predict, rows = compile_python(tree), csv.DictReader(io.StringIO(table.to_csv()))
    assert [predict(row) for row in rows] == tree.predict(table).tolist()


def test_python_reads_booleans_clock_times_and_float32():
    predict = compile_python(explorer.fit(explorer.read_table(b"x,y\nTRUE,a\nFALSE,b\nTRUE,a\n"), "y"))
    assert [predict({"x": value}) for value in (True, False, np.True_, "true", 0)] == list("abaab")
    predict = compile_python(explorer.fit(explorer.read_table(b"x,y\nYes,a\nNo,b\nYes,a\n"), "y"))
    assert [predict({"x": value}) for value in (True, False, "Yes", "No")] == list("abab")
    predict = compile_python(explorer.fit(explorer.read_table(b"x,y\n08:05,a\n17:09,a\n17:10,b\n"), "y"))
    assert [predict({"x": value}) for value in ("17:09", "17:10", time(17, 10), "9:00")] == list("abba")
    predict = compile_python(explorer.fit(pd.DataFrame({"x": [0.1, 0.7], "y": ["a", "b"]}), "y"))
    assert predict({"x": np.float32(0.7)}) == "b"


def test_integer_matches_code_with_leading_zeros():
    tree = explorer.fit(explorer.read_table(b"x,y\n007,a\n010,b\n120,c\n"), "y")
    rows = pd.DataFrame({"x": [7, 10, 120]})
    assert tree.predict(rows).tolist() == predict_with_python(tree, rows) == list("abc")


def test_code_omits_splits_that_do_not_change_the_output():
    table = pd.DataFrame({"x": [1, 1, 1, 2, 2, 3, 3], "y": list("aabaabb")})
    tree = explorer.fit(table, "y")
    assert tree.n_leaves == 3
    assert explorer.to_sql(tree).count("WHEN") == explorer.to_python(tree).count("if x ") == 1
    assert explorer.to_sql(tree, output="segment").count("WHEN") == 2
    assert_code_matches_tree(tree, table)


def test_python_outputs_match_tree():
    table = explorer.load_sample("penguins")
    tree, records = explorer.fit(table, "species", max_depth=2), table.to_dict("records")
    assert list(map(compile_python(tree, output="segment"), records)) == tree.apply(table).tolist()
    predict = compile_python(tree, output="probability", positive_class="Adelie")
    assert list(map(predict, records)) == pytest.approx(tree.predict_proba(table)["Adelie"].tolist())


def test_code_follows_cutoff_class_weights_and_category_order():
    table = explorer.load_sample("cancer")
    table = table.assign(size=pd.qcut(table.iloc[:, 0], 5, labels=["tiny", "small", "medium", "large", "huge"]))
    tree = explorer.fit(table, "diagnosis", features=["size"], class_weight="balanced", max_depth=2)
    assert tree.root.question.startswith("Is size >= ")
    assert_code_matches_tree(tree, table)
    cautious_tree = tree.apply_cutoff("malignant", 0.02)
    assert (cautious_tree.predict(table) != tree.predict(table)).any()
    assert_code_matches_tree(cautious_tree, table)


@pytest.mark.parametrize("cutoff", [None, 0.3])
def test_c45_python_blends_and_sql_returns_null_for_blended_rows(cutoff):
    table = explorer.load_sample("penguins").dropna(subset="sex")
    table = table.mask((np.random.default_rng(0).random(table.shape) < 0.15) & (table.columns != "sex"))
    tree = explorer.fit(table, "sex", algorithm="c45")
    tree = tree.apply_cutoff(tree.classes[0], cutoff) if cutoff else tree
    rows = pd.concat([table, table.head(20).assign(species="new", island="new")], ignore_index=True)
    expected = tree.predict(rows)
    assert predict_with_python(tree, rows) == expected.tolist()
    predict = compile_python(tree, output="probability", positive_class=tree.classes[1])
    assert list(map(predict, rows.to_dict("records"))) == pytest.approx(tree.predict_proba(rows).iloc[:, 1].tolist())
    stop_nodes = [tree.nodes[node_id] for node_id in tree.apply(rows)]
    is_blended = [not node.is_leaf and pd.isna(rows.loc[index, node.column]) for index, node in enumerate(stop_nodes)]
    assert 0 < sum(is_blended) < len(rows)
    assert evaluate_sql(explorer.to_sql(tree), rows) == expected.astype(object).mask(is_blended, None).tolist()


def test_default_probability_class_is_the_last_of_equally_rare_classes():
    tree = explorer.fit(pd.DataFrame({"x": [1, 2], "y": ["no", "yes"]}), "y")
    assert compile_python(tree, output="probability")({"x": 2}) == 1
