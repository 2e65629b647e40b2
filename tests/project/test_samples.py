import pytest

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import SAMPLES, open_sample
from tests.project.helpers import get_test_accuracy
from tests.support.projects import analyze_sample


@pytest.mark.parametrize("key", SAMPLES)
def test_sample_has_a_tree_and_uses_every_column(key):
    analysis = analyze_sample(key)
    assert analysis.tree.leaf_count > 1
    assert len(analysis.roles.features) == analysis.table.frame.shape[1] - 1 - bool(analysis.roles.weight)


def test_fruit_test_table_matches_textbook():
    fruit = analyze_sample("fruit")
    assert get_test_accuracy(fruit) == 4 / 5
    assert fruit.tree.predict_proba(fruit.test_rows)["Apple"].tolist() == [1, 0.5, 0, 0, 0.5]


def test_tennis_lesson_matches_textbook():
    tennis = Analysis(actions.set_holdout(open_sample("tennis"), **SAMPLES["tennis"].lesson.holdout))
    assert tennis.tree.predict(tennis.test_rows).tolist() == ["No", "Yes", "Yes", "No"]
    assert (tennis.tree.root.row_count, get_test_accuracy(tennis)) == (9, 3 / 4)


@pytest.mark.parametrize(("criterion", "expected_column"), [("entropy", "Example"), ("gain_ratio", "Patrons")])
def test_identifier_wins_by_gain_but_not_by_gain_ratio(criterion, expected_column):
    assert analyze_sample("identifier", criterion=criterion).tree.root.column == expected_column


def test_counts_matches_textbook():
    tree = analyze_sample("counts").tree
    assert (tree.root.column, tree.root.weighted_row_count) == ("A", 100)
    assert (tree.root.impurity, tree.root.gain) == pytest.approx((0.5, 0.25))


def test_overfitting_sample_tests_better_with_its_three_true_leaves():
    full, small = analyze_sample("overfitting"), analyze_sample("overfitting", max_leaf_nodes=3)
    assert full.tree.leaf_count > 40
    assert set(small.tree.used_features) == {"Study hours", "Sleep hours"}
    assert get_test_accuracy(small) > get_test_accuracy(full) + 0.05
