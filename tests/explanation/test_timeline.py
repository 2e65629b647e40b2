from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings

import explorer
from explorer.explanation.timeline import LAST_OFFSET, StepCursor, StepGranularity, Timeline
from tests.support.projects import analyze_sample
from tests.support.strategies import fit_arguments


def test_granularity_values_match_link_parameters():
    assert list(StepGranularity) == ["candidate", "column", "node"]


@settings(max_examples=30)
@given(fit_arguments())
def test_step_number_and_cursor_round_trip(arguments):
    table, parameters = arguments
    tree = explorer.fit(table, "y", **parameters)
    for granularity in StepGranularity:
        timeline = Timeline(tree, granularity)
        for step_number in range(1, len(timeline) + 1):
            node_id, offset = timeline.locate_step(step_number)
            assert timeline.get_step_number(StepCursor(tree.nodes[node_id].path, offset)) == step_number


def test_step_count_depends_on_granularity():
    # The root has 4 candidates on 2 features, its True child has 2 on 1 feature, and there are 3 leaves.
    tree = analyze_sample("fruit").tree
    assert [len(Timeline(tree, granularity)) for granularity in StepGranularity] == [6 + 4 + 3, 4 + 3 + 3, 5]


def test_nodes_are_ordered_by_expansion_order():
    expansion_orders = [0, 2, 1]
    tree = SimpleNamespace(
        blends_missing=False,
        node_ids_by_expansion=np.argsort(expansion_orders),
        searched_mask=np.array([True, False, True]),
        searched_feature_counts=np.array([1, 0, 2]),
        follow=lambda path: SimpleNamespace(depth=1, expansion_order=expansion_orders[1]),
    )
    timeline = Timeline(tree, StepGranularity.FEATURE)
    assert [timeline.locate_step(step_number)[0] for step_number in range(1, 9)] == [0, 0, 0, 2, 2, 2, 2, 1]
    assert timeline.get_step_number(StepCursor(("True",))) == 8


@pytest.mark.parametrize(
    ("sample_key", "expected"), [("restaurant", StepGranularity.CANDIDATE), ("cancer", StepGranularity.FEATURE)]
)
def test_default_granularity_depends_on_root_candidate_count(sample_key, expected):
    assert Timeline(analyze_sample(sample_key).tree).granularity == expected


def test_cursor_with_nonexistent_path_resolves_to_decision_of_nearest_ancestor():
    tree = analyze_sample("tennis", max_depth=1).tree
    timeline = Timeline(tree)
    node_id, offset = timeline.locate_step(timeline.get_step_number(StepCursor(("Sunny", "High"), 0)))
    assert (tree.nodes[node_id].path, offset) == (("Sunny",), LAST_OFFSET)


def test_out_of_range_step_number_is_clamped():
    timeline = Timeline(analyze_sample("fruit").tree)
    assert (timeline.locate_step(-3), timeline.locate_step(999)) == ((0, 0), (4, LAST_OFFSET))
