"""Random combinations of features. For a longer run, set `TREE_EXPLORER_WALK_COUNT` and `NUMBA_BOUNDSCHECK=1`."""

import os

import pytest

import explorer
from explorer.evaluation.holdout import Holdout
from explorer.export.handout import to_handout
from explorer.project.optimal_search import compare_with_optimal
from explorer.tables.edits import AddRow
from tests.support.projects import analyze_edits, analyze_sample
from tests.support.random_walk import INVARIANTS, TABLE_FACTORIES, assert_code_agrees, generate_analyses
from tests.ui.driver import AppTestDriver

WALK_COUNT = int(os.environ.get("TREE_EXPLORER_WALK_COUNT", "1"))
STEP_COUNT = 10


@pytest.mark.parametrize("seed", range(WALK_COUNT))
@pytest.mark.parametrize("table_name", TABLE_FACTORIES)
def test_saved_and_exported_trees_equal_the_original(table_name, seed):
    steps = list(generate_analyses(table_name, seed, STEP_COUNT))
    assert steps
    for action_name, analysis in steps:
        print(action_name)
        for assert_invariant in INVARIANTS:
            assert_invariant(analysis)


@pytest.mark.parametrize("seed", range(WALK_COUNT))
def test_every_pane_renders(seed):
    table_name = list(TABLE_FACTORIES)[seed % len(TABLE_FACTORIES)]
    *_, (_, analysis) = generate_analyses(table_name, seed, 2 * STEP_COUNT)
    driver = AppTestDriver(analysis.project)
    driver.visit_all_panes()
    assert driver.session.project.state == analysis.state


def test_optimal_search_keeps_the_greedy_tree_in_a_tie():
    comparison = compare_with_optimal(analyze_sample("iris").replace_state(holdout=Holdout()), depth=2, timeout=60)
    assert comparison.right.tree.is_optimal
    assert explorer.to_text(comparison.right.tree) == explorer.to_text(comparison.left.tree)


@pytest.mark.parametrize(
    ("changes", "expected_text"),
    [
        ({}, "Its splits are the optimal ones"),
        ({"max_depth": 3}, "search again on Compare"),
        ({"algorithm": "c45"}, "Click a node to see its rows."),
    ],
)
def test_tree_page_describes_adopted_optimal_tree(changes, expected_text):
    adopted = compare_with_optimal(analyze_sample("xor"), depth=2, timeout=60).right
    assert expected_text in AppTestDriver(adopted.replace_parameters(**changes).project).open_page("tree").text


def test_c45_handout_ignores_an_earlier_optimal_search():
    adopted = compare_with_optimal(analyze_sample("xor"), depth=2, timeout=60).right
    c45 = adopted.replace_parameters(algorithm="c45")
    assert to_handout(c45, True) == to_handout(c45.replace_state(forced_splits=()), True)


def test_new_test_rows_discard_the_optimal_splits():
    driver = AppTestDriver(compare_with_optimal(analyze_sample("xor"), depth=2, timeout=60).right.project)
    driver.open_page("accuracy").click_button("Hold out 25% to test on")
    assert driver.session.project.state.forced_splits == ()
    assert "the greedy tree is back" in driver.text


def test_criteria_are_compared_without_the_optimal_splits():
    greedy = analyze_sample("xor", max_depth=2)
    adopted = compare_with_optimal(greedy, depth=2, timeout=60).right
    assert AppTestDriver(adopted.project).open_page("compare").text == (
        AppTestDriver(greedy.project).open_page("compare").text
    )


def test_exported_python_breaks_a_blended_c45_tie_as_the_tree_does():
    assert_code_agrees(analyze_edits(analyze_sample("fruit", algorithm="c45", max_depth=1), AddRow(-1)))
