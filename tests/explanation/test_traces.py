import json
from dataclasses import asdict

import pandas as pd
import pytest
from hypothesis import given, settings
from pytest import approx

import explorer
from explorer.explanation.gain_bars import list_gain_bars
from explorer.explanation.steps import NodeSummary, StepPhase
from explorer.explanation.timeline import StepGranularity
from explorer.tree.search import NodeSearch
from tests.explanation.helpers import build_node_step, list_steps
from tests.support.projects import analyze_sample
from tests.support.strategies import fit_arguments


@settings(max_examples=60)
@given(fit_arguments(categories=("single", "subsets")))
def test_steps_evaluate_all_candidates_in_order_and_end_with_tree_split(arguments):
    table, parameters = arguments
    tree = explorer.fit(table, "y", **parameters)
    for granularity in (StepGranularity.CANDIDATE, StepGranularity.FEATURE):
        steps = list_steps(tree, granularity)
        assert [step.node_id for step in steps if step.phase == StepPhase.DECIDE] == list(range(tree.node_count))
        for node in (node for node in tree.nodes if not node.is_leaf):
            _, *evaluations, decision = [step for step in steps if step.node_id == node.id]
            assert decision.current.split.condition_text == node.split.condition_text
            assert decision.current.gain == approx(node.gain)
            expected_gains = [step.current.gain for step in evaluations]
            assert [step.split.gain for step in evaluations] == approx(expected_gains, abs=1e-7)
            if granularity == StepGranularity.CANDIDATE:
                assert [str(step.current.split) for step in evaluations] == tree.candidates(node)["question"].tolist()
            if parameters["criterion"] != "gain_ratio":
                assert evaluations[-1].best.split == decision.current.split
        for step in steps:
            node = tree.nodes[step.node_id]
            assert step.sentence[-1] in ".?"
            assert all(note.text for note in step.notes)
            assert sum(bar.is_best for bar in list_gain_bars(node, NodeSearch(node), step).bars) == bool(step.best)


@pytest.mark.parametrize("sample_key", ["fruit", "weather", "penguins", "diabetes"])
def test_step_contains_only_json_types(sample_key):
    for step in list_steps(analyze_sample(sample_key).tree, StepGranularity.FEATURE):
        assert json.loads(json.dumps(asdict(step)))["sentence"] == step.sentence


def test_decision_step_summarizes_node_branches_and_runner_up():
    step = build_node_step(analyze_sample("tennis").tree.root)
    assert step.node == NodeSummary(14, approx(0.940286, abs=1e-6), (5, 9), "No: 5, Yes: 9")
    class_counts = {label: branch.class_counts for label, branch in step.split.branches.items()}
    assert class_counts == {"Overcast": (0, 4), "Rain": (2, 3), "Sunny": (3, 2)}
    assert (step.split.gain, step.split.weighted_impurity) == approx((0.246750, 0.693536), abs=1e-6)
    assert (step.runner_up.split.column, step.runner_up.gain) == ("Humidity", approx(0.151836, abs=1e-6))


def test_tie_count_includes_ties_that_are_not_listed():
    table = pd.DataFrame({f"x{index}": [0, 1] for index in range(9)} | {"y": ["a", "b"]})
    step = build_node_step(explorer.fit(table, "y").root)
    assert (len(step.ties), len(step.equivalent_ties), step.tie_count) == (5, 5, 8)


def test_split_summary_limits_branches():
    table = pd.DataFrame({"x": [f"v{index}" for index in range(400)], "y": list("ab") * 200})
    summary = build_node_step(explorer.fit(table, "y", algorithm="id3").root).split
    assert (len(summary.branches), summary.branch_count) == (8, 400)
