"""A value means the same in training and in prediction, and is displayed as in its file."""

import io

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree.search import NodeSearch, evaluate_split
from tests.tree.helpers import fit_xy, predict_x

SIZES = pd.CategoricalDtype(["tiny", "small", "medium", "large", "huge"], ordered=True)
AGE_BANDS = ["5-9", "10-14", "15-19", "100+"]


def fit_csv(text, **kwargs):
    return explorer.fit(explorer.read_table(io.BytesIO(text.encode())), "y", **kwargs)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
@pytest.mark.parametrize("training_values", [["true", "false"], ["TRUE", "FALSE"], [True, False]])
def test_booleans_match_any_spelling(training_values, algorithm):
    tree = fit_xy(training_values * 3, "ababab", algorithm=algorithm)
    for values in ([True, False], pd.array([True, False], "boolean"), ["true", "FALSE"], [1, 0]):
        assert predict_x(tree, values) == ["a", "b"]


def test_threshold_has_unit_and_input_is_converted():
    tree = fit_csv("x,y\n100 g,A\n200 g,A\n800 g,B\n990 g,B\n")
    assert tree.root.question == "Is x >= 800 g?"
    assert predict_x(tree, ["2 kg", "0.3 kg", "900"]) == ["B", "A", "B"]
    with pytest.raises(explorer.TableError, match="2 m"):
        predict_x(tree, ["2 m"])


def test_threshold_of_clock_times_is_a_time():
    tree = fit_csv("x,y\n12:10,A\n16:40,A\n17:10,B\n21:40,B\n")
    assert (tree.root.question, predict_x(tree, ["17:09", "17:10"])) == ("Is x >= 17:10?", ["A", "B"])


@pytest.mark.parametrize("training_values", [[1, 2, None], ["a", "b", None], ["a", "b", ""]])
def test_empty_text_and_na_are_missing(training_values):
    tree = fit_xy(training_values, "AAB")
    assert tree.root.question == "Is x blank?"
    assert predict_x(tree, pd.Series(["", pd.NA, None, training_values[0]], dtype=object)) == ["B", "B", "B", "A"]


@pytest.mark.parametrize("threshold", [0.7, 0.1, float(np.float32(0.1))])
def test_float32_equal_to_threshold_takes_its_branch(threshold):
    assert predict_x(fit_xy([0, threshold], "AB"), np.float32([threshold, 0.05])) == ["B", "A"]
    assert predict_x(fit_xy([0, 2 * threshold], "AB", thresholds="midpoint"), np.float32([threshold])) == ["A"]


def test_target_that_varies_too_little_is_refused():
    assert fit_xy([1, 2], [1e-139, 3e-139]).leaf_count == 2
    with pytest.raises(explorer.TableError, match="varies by less than"):
        fit_xy([1, 2], [1e-200, 3e-200])


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_branches_are_in_natural_order(algorithm):
    tree = fit_xy(AGE_BANDS * 3, "abcd" * 3, algorithm=algorithm)
    for root in (tree.root, evaluate_split(tree.root, tree.root.split)):
        assert [(label, child.prediction) for label, child in root.children.items()] == [
            *zip(AGE_BANDS, "abcd", strict=True)
        ]
    assert NodeSearch(tree.root).winner.split == tree.root.split
    assert predict_x(tree, AGE_BANDS) == list("abcd")


def test_subset_is_in_natural_order():
    assert fit_xy(AGE_BANDS, "aabb", categories="subsets").root.question == "Is x in {5-9, 10-14}?"


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
def test_ordered_category_splits_at_threshold(thresholds):
    tree = fit_xy(pd.Series(["small", "medium", "large"], dtype=SIZES), "ABB", thresholds=thresholds)
    assert tree.candidates(tree.root)["question"].tolist() == ["Is x >= medium?", "Is x >= large?"]
    assert tree.root.children["True"].predicate.value == ("medium", "large", "huge")
    assert predict_x(tree, ["tiny", "huge", "unknown"]) == ["A", "B", "A"]
    assert evaluate_split(tree.root, explorer.Question("x", ">=", "large")).children["True"].counts == {"B": 1}
    assert evaluate_split(tree.root, explorer.Question("x", ">=", "unknown")) is None


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_ordered_category_has_branches_in_its_order(algorithm):
    tree = fit_xy(pd.Series(["large", "small", "medium"] * 3, dtype=SIZES), "ABC" * 3, algorithm=algorithm)
    assert list(tree.root.children) == ["small", "medium", "large"]


def test_order_of_categories_does_not_move_test_rows():
    table = pd.DataFrame(
        {"x": np.random.default_rng(0).choice(SIZES.categories, 40), "z": range(40), "y": list("AB" * 20)}
    )
    assert explorer.split(table.astype({"x": SIZES}), "y")[1].index.equals(explorer.split(table, "y")[1].index)
