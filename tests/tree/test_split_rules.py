"""Thresholds, missing values, ties and unseen categories."""

import pandas as pd
import pytest

import explorer
from explorer.tree.search import NodeSearch
from tests.tree.helpers import describe_nodes, describe_subtree, fit_xy, list_tied_best, predict_x, read_sample


@pytest.mark.parametrize(
    ("thresholds", "question", "value", "expected"),
    [("observed", "Is x >= 5?", 5, "B"), ("midpoint", "Is x > 4?", 4, "A")],
)
def test_value_equal_to_threshold(thresholds, question, value, expected):
    tree = fit_xy([1, 3, 5, 7], "AABB", thresholds=thresholds)
    assert (tree.root.question, predict_x(tree, [value])) == (question, [expected])


def test_midpoint_uses_decimal_arithmetic():
    tree = fit_xy([0.1, 0.7], "AB", thresholds="midpoint")
    assert (tree.root.question, predict_x(tree, [0.4, 0.4000000000000001])) == ("Is x > 0.4?", ["A", "B"])


def test_missing_values_take_branch_with_higher_gain():
    tree = fit_xy([1, 2, 8, 9, None], "AABBB")
    assert describe_subtree(tree.root) == ("Is x >= 8?", {"True": {"B": 3}, "False": {"A": 2}})
    assert tree.root.split.blanks
    assert predict_x(tree, [None]) == ["B"]


def test_missing_value_test_is_candidate():
    root = fit_xy([1, 2, 3, None, None], "AAABB").root
    assert (root.question, root.gain) == ("Is x blank?", pytest.approx(0.48))


@pytest.mark.parametrize(("y", "expected"), [("ABBB", "B"), ("AAAB", "A"), ("AABB", "A")])
def test_missing_value_unseen_in_training_takes_larger_branch_or_false(y, expected):
    assert predict_x(fit_xy([1, 2, 3, 4], y), [None]) == [expected]


def test_missing_and_unseen_categories_take_false_branch():
    tree = fit_xy(["a", "b", "b", "b"], "NYYY")
    assert (tree.root.question, predict_x(tree, [None, "c", "b"])) == ("Is x == b?", ["N", "N", "Y"])


@pytest.mark.parametrize(
    ("parameters", "expected_feature"),
    [({}, "b"), ({"ties": "first"}, "a"), ({"algorithm": "id3"}, "a"), ({"algorithm": "id3", "ties": "last"}, "b")],
)
def test_tie_rule_selects_among_identical_features(parameters, expected_feature):
    tree = explorer.fit(pd.DataFrame({"a": [1, 2], "b": [1, 2], "y": ["N", "Y"]}), "y", **parameters)
    assert list_tied_best(tree.root) == ["Is a >= 2?", "Is b >= 2?"]
    assert tree.root.column == expected_feature
    assert NodeSearch(tree.root).winner.split == tree.root.split


def test_subset_categories_need_not_be_adjacent():
    tree = fit_xy(["blue", "green", "red", "white"], "YNYN", categories="subsets")
    assert (tree.leaf_count, tree.root.question, tree.root.gain) == (2, "Is x in {blue, red}?", 0.5)


@pytest.mark.parametrize(
    ("values", "question"),
    [
        ([0.0001, 0.0002, 0.0003, 0.0004], "Is x >= 0.0003?"),
        ([1700000001, 1700000002, 1700000003, 1700000004], "Is x >= 1700000003?"),
    ],
)
def test_close_values_stay_distinct(values, question):
    tree = fit_xy(values, "AABB")
    assert (tree.leaf_count, tree.root.question, predict_x(tree, values)) == (2, question, list("AABB"))


def test_reversed_rows_give_same_tree_and_classes():
    table = read_sample("fruit_train")
    tree, reversed_tree = explorer.fit(table, "label"), explorer.fit(table[::-1], "label")
    assert (describe_nodes(tree), tree.classes) == (describe_nodes(reversed_tree), reversed_tree.classes)


def test_special_characters_in_names_are_preserved():
    classes = ["<50K", ">=50K", "Macy's", "$$", "日本"]
    table = pd.DataFrame({"R&D": classes, "y": classes})
    tree = explorer.fit(table, "y", algorithm="id3")
    assert (tree.root.question, sorted(tree.root.children)) == ("R&D?", sorted(classes))
    assert tree.predict(table).tolist() == classes


def test_value_without_branch_gets_prediction_of_its_node():
    tree = fit_xy(["sun"] * 3 + ["rain"] * 2, "YYYNN", algorithm="id3")
    rows = pd.DataFrame({"x": ["fog", "rain", None]})
    assert tree.predict(rows).tolist() == ["Y", "N", "Y"]
    assert tree.unseen(rows).tolist() == [True, False, True]
    assert tree.predict_proba(rows)["Y"].tolist() == [0.6, 0, 0.6]
    assert tree.predict(rows, default="?").tolist() == ["?", "N", "?"]


def test_default_prediction_applies_below_root():
    tree = explorer.fit(read_sample("play_tennis", index_col=0), "PlayTennis", algorithm="id3")
    rows = pd.DataFrame({"Outlook": ["Rain"], "Wind": ["Gale"], "Humidity": ["High"]})
    assert (tree.predict(rows).item(), tree.predict(rows, default="No").item()) == ("Yes", "No")


@pytest.mark.parametrize("dtype", [int, float])
def test_numeric_classes_are_sorted_integers(dtype):
    tree = fit_xy(range(6), map(dtype, [10, 10, 2, 2, 1, 1]))
    assert [repr(name) for name in tree.classes] == ["1", "2", "10"]
    assert repr(predict_x(tree, [0])) == "[10]"


def test_xor_stops_cart_but_not_id3():
    table = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": list("NYYN")})
    assert explorer.fit(table, "y").root.stop == "no_gain"
    assert explorer.fit(table, "y", algorithm="id3").predict(table).tolist() == list("NYYN")
