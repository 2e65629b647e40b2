import pytest
from pytest import approx

from explorer.explanation.candidates import build_candidate_table
from explorer.explanation.timeline import StepGranularity
from explorer.tree.search import NodeSearch
from tests.explanation.helpers import build_node_step
from tests.support.projects import analyze_sample

FRUIT_GAINS = {"color == Green": 0.14, "color == Red": 0.373333, "color == Yellow": 0.173333, "diameter >= 3": 0.373333}


def test_table_lists_all_candidates_at_row_limit():
    table = build_candidate_table(NodeSearch(analyze_sample("fruit").tree.root), 4)
    assert (table.is_complete, table.candidate_count) == (True, 4)
    assert [row.split.condition_text for row in table.rows] == list(FRUIT_GAINS)
    assert [row.gain for row in table.rows] == approx(list(FRUIT_GAINS.values()), abs=1e-6)
    assert [row.weighted_impurity for row in table.rows] == approx([0.64 - row.gain for row in table.rows])


def test_table_lists_best_of_each_feature_above_row_limit():
    table = build_candidate_table(NodeSearch(analyze_sample("fruit").tree.root), 3)
    assert (table.is_complete, table.candidate_count) == (False, 4)
    assert [row.split.condition_text for row in table.rows] == ["color == Red", "diameter >= 3"]


@pytest.mark.parametrize("offset", range(5))
def test_table_ends_at_current_candidate(offset):
    root = analyze_sample("fruit").tree.root
    table = build_candidate_table(NodeSearch(root), 99, build_node_step(root, offset, StepGranularity.CANDIDATE))
    assert [row.split.condition_text for row in table.rows] == list(FRUIT_GAINS)[:offset]
