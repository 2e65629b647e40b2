"""Rules that random tables seldom exercise."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree.search import NodeSearch
from tests.support.strategies import make_mixed_table
from tests.tree import reference
from tests.tree.helpers import fit_xy, predict_x


@pytest.mark.parametrize(("difference", "question"), [(1e-9, "Is x >= 2?"), (1e-11, "Is x >= 4?")])
def test_gain_difference_within_tolerance_is_tie(difference, question):
    assert fit_xy([1, 2, 3, 4], [-difference, 1, 1, 0], criterion="squared_error").root.question == question


@pytest.mark.parametrize(("excess", "stop"), [(1e-9, "min_gain"), (1e-11, None)])
def test_gain_within_tolerance_satisfies_min_gain(excess, stop):
    assert fit_xy([1, 2], "AB", min_gain=0.5 + excess).root.stop == stop


def test_missing_values_take_false_branch_on_tie():
    tree = fit_xy([1, 1, 2, 2, None, None], "AABBAB", max_depth=1)
    assert [child.row_count for child in tree.root.children.values()] == [2, 4]


@pytest.mark.parametrize(("ties", "row_counts"), [("first", [6, 1]), ("last", [3, 4])])
def test_gain_ratio_uses_candidate_selected_by_tie_rule(ties, row_counts):
    """Both thresholds have the same gain, but one divides the rows more evenly."""
    tree = fit_xy([1, 2, 2, 2, 3, 3, 3], "BABBAAB", criterion="gain_ratio", ties=ties)
    assert [child.row_count for child in tree.root.children.values()] == row_counts
    expected_ratio = tree.root.gain / reference.compute_entropy(row_counts)
    assert NodeSearch(tree.root).get_best_candidate(0).gain_ratio == pytest.approx(expected_ratio)


def test_ordered_subsets_sort_categories_by_majority_class():
    values = list("abcdefghijklmn")
    tree = fit_xy(values, "CBCBCBCACACCCC", categories="subsets")
    assert tree.root.question == "Is x in {b, d, f, h, j}?"


def test_subset_lists_smaller_side_and_unseen_category_is_false():
    tree = fit_xy(list("abcde"), "NYNYN", categories="subsets")
    assert tree.root.question == "Is x in {b, d}?"
    assert predict_x(tree, ["b", "new", None]) == ["Y", "N", "N"]


def test_routing_is_consistent_across_chunks():
    table = make_mixed_table(9, 1_001, is_regression=True)
    tree = explorer.fit(table, "y")
    assert np.array_equal(tree.apply(pd.concat([table] * 40)), np.tile(tree.apply(table), 40))
