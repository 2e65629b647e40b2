"""Degenerate and extreme inputs have defined results."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tables.limits import MAX_CLASSES
from tests.tree.helpers import fit_xy, predict_x

MAX_FLOAT, MIN_SUBNORMAL = np.finfo(float).max, 5e-324


@pytest.mark.parametrize("parameters", [{}, {"algorithm": "id3"}, {"criterion": "gain_ratio"}, {"ccp_alpha": "auto"}])
@pytest.mark.parametrize(
    ("values", "y", "stop"),
    [
        ([1, 2, 3], "AAA", "pure"),
        ([1], "A", "pure"),
        ([1], [2.5], "pure"),
        ([1, 2, 3], [0.1] * 3, "pure"),
        ([7, 7], "AB", "no_candidate"),
        ([0.0, -0.0], "AB", "no_candidate"),
        (["a", "a"], "AB", "no_candidate"),
        ([np.nan, -np.nan], "AB", "no_candidate"),
        ([None, None], "AB", "no_candidate"),
        ([pd.NaT, pd.NaT], "AB", "no_candidate"),
    ],
)
def test_unsplittable_table_gives_single_leaf(values, y, stop, parameters):
    tree = fit_xy(values, y, **parameters)
    assert (tree.leaf_count, tree.depth, tree.root.stop) == (1, 0, stop)
    assert predict_x(tree, values) == [y[0]] * len(values)
    assert not tree.candidates(tree.root)["chosen"].any()


def test_table_without_features():
    tree = explorer.fit(pd.DataFrame({"y": list("ABB")}), "y", ccp_alpha="auto")
    assert (tree.root.stop, predict_x(tree, [1])) == ("no_candidate", ["B"])
    assert tree.candidates(tree.root).empty


def test_predict_on_empty_table():
    tree, rows = fit_xy([1, 2], "AB"), pd.DataFrame({"x": []})
    assert (len(tree.predict(rows)), tree.predict_proba(rows).shape) == (0, (0, 2))


def test_rows_with_missing_target_are_dropped():
    tree = fit_xy([1, 2, 3], ["A", None, "B"])
    assert (tree.root.question, tree.dataset.missing_target_count, list(tree.dataset.index)) == (
        "Is x >= 3?",
        1,
        [0, 2],
    )


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
@pytest.mark.parametrize("padding", [0, 400], ids=["histogram", "presorted"])
@pytest.mark.parametrize(
    "pair",
    [(1.0, 1.0000000000000002), (0.3, 0.1 + 0.2), (0.0, MIN_SUBNORMAL), (-MAX_FLOAT, MAX_FLOAT), (1e308, MAX_FLOAT)],
)
def test_displayed_threshold_separates_any_two_floats(pair, padding, thresholds):
    lower_values = pair[0] - np.arange(padding) * (1e300 if pair[0] > 1e300 else 1)
    values = [*lower_values, *pair]
    tree = fit_xy(values, "A" * (padding + 1) + "B", thresholds=thresholds)
    assert (tree.leaf_count, predict_x(tree, pair)) == (2, ["A", "B"])
    threshold = float(tree.root.question.split()[-1].removesuffix("?"))
    assert [value >= threshold if thresholds == "observed" else value > threshold for value in pair] == [False, True]


@pytest.mark.parametrize("close_count", [5, 3000])
def test_nearly_equal_values_are_sorted_despite_outliers(close_count):
    close_values = 1 + np.arange(close_count) * 2.0**-52
    values = np.random.default_rng(0).permutation([*close_values, *np.linspace(1e200, 1e300, 500), np.nan, np.nan])
    tree = fit_xy(values, np.where(values >= close_values[3], "B", "A"))
    assert (tree.leaf_count, tree.root.split.value) == (2, close_values[3])
    assert len(tree.candidates(tree.root)) == close_count + 500


@pytest.mark.parametrize(
    "y",
    [[1e9 + 0.001, 1e9 + 0.002, 1e9 + 0.004], [1e-100, 2e-100, 4e-100], [0.001, 0.002, 1e140], [-1e140, 0.5, 1e140]],
)
def test_regression_targets_of_any_scale(y):
    tree = fit_xy([1, 2, 3], y)
    assert predict_x(tree, [1, 2, 3]) == y
    assert tree.root.impurity == pytest.approx(np.var(y), rel=1e-6, abs=0)


def test_tree_deeper_than_recursion_limit():
    values = np.arange(1200)
    tree = fit_xy(values, values % 2)
    assert tree.depth == 1199
    assert predict_x(tree, values) == list(values % 2)
    assert tree.prune(1.0).leaf_count == 1


def test_class_count_at_and_above_limit():
    labels = [f"c{index}" for index in range(MAX_CLASSES + 1)]
    assert predict_x(fit_xy(range(MAX_CLASSES), labels[:-1], criterion="entropy"), range(MAX_CLASSES)) == labels[:-1]
    with pytest.raises(explorer.TableError, match="limit"):
        fit_xy(range(MAX_CLASSES + 1), labels)


@pytest.mark.parametrize(
    ("y", "is_regression"),
    [
        ([*range(20)] * 2, False),
        ([*range(21)] * 2, True),
        ([1, 2, 1], True),
        ([0.5, 1.0] * 5, True),
        ([*range(2)] * 5000 + [0.5], True),
        ([1.0, 2.0, None] * 2, False),
        ([True, False], False),
    ],
)
def test_task_is_inferred_from_target_values(y, is_regression):
    assert fit_xy(0, y).is_regression == is_regression


@pytest.mark.parametrize(
    ("values", "y", "parameters", "message"),
    [
        ([], [], {}, "no values"),
        ([1, 2], [None, None], {}, "no values"),
        ([1, np.inf], "AB", {}, "x is infinite in row 1"),
        ([-np.inf, *range(399)], "AB" * 200, {}, "x is infinite in row 0"),
        ([1, 2], [0.5, 1.1e140], {}, "too large in row 1"),
        ([1, 2], "AB", {"criterion": "squared_error"}, "needs a number target"),
        ([1, 2], "AB", {"features": ["z"]}, "no column named z"),
        ([1, 2], "AB", {"features": ["y"]}, "cannot also be a feature"),
    ],
)
def test_invalid_table_raises_table_error(values, y, parameters, message):
    with pytest.raises(explorer.TableError, match=message):
        fit_xy(values, y, **parameters)


@pytest.mark.parametrize(
    "parameter",
    [
        {"algorithm": "chaid"},
        {"max_depth": -1},
        {"max_depth": 1.5},
        {"min_samples_leaf": 0},
        {"min_samples_split": 1},
        {"min_gain": np.nan},
        {"ccp_alpha": "best"},
    ],
)
def test_invalid_parameter_is_named_in_error(parameter):
    with pytest.raises(ValueError, match=next(iter(parameter))):
        fit_xy([1, 2], "AB", **parameter)


@pytest.mark.parametrize(
    ("parameter", "boundary", "beyond_boundary", "stop"),
    [
        ("max_depth", 1, 0, "max_depth"),
        ("min_samples_split", 4, 5, "min_samples_split"),
        ("min_samples_leaf", 2, 3, "no_candidate"),
        ("min_gain", 0.5, 0.500001, "min_gain"),
        ("ccp_alpha", 0.499999, 0.5, "pruned"),
    ],
)
def test_size_limit_at_and_beyond_boundary(parameter, boundary, beyond_boundary, stop):
    assert fit_xy([1, 2, 3, 4], "AABB", **{parameter: boundary}).leaf_count == 2
    assert fit_xy([1, 2, 3, 4], "AABB", **{parameter: beyond_boundary}).root.stop == stop
