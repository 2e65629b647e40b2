import json
import re

import pandas as pd
import pytest

import explorer
from explorer.explanation.pruning.arithmetic import build_pruning_formulas
from explorer.explanation.pruning.timeline import PruningTimeline, create_preview_pruner
from explorer.tree.pruning.validation import route_table_rows
from explorer.web.pruning_lesson import PruningLesson
from tests.support.strategies import make_mixed_table
from tests.tree.helpers import fit_xy, read_sample

RECIPES = [
    (False, {"pruning": "auto"}),
    (False, {"pruning": "auto", "algorithm": "id3", "class_weight": "balanced"}),
    (False, {"pruning": "pessimistic"}),
    (False, {"pruning": "reduced_error", "algorithm": "id3"}),
    (False, {"ccp_alpha": 0.01}),
    (False, {"ccp_alpha": 0.01, "ccp_cost": "error"}),
    (False, {"algorithm": "c45"}),
    (True, {"pruning": "auto"}),
    (True, {"pruning": "reduced_error"}),
    (True, {"ccp_alpha": 0.03}),
]


def make_table(is_regression, seed=0):
    return make_mixed_table(seed, 120, is_regression).drop(columns="high_cardinality")


def create_timeline(tree, **kwargs):
    return PruningTimeline(tree.unpruned_tree, tree.pruner, **kwargs)


def evaluate_latex(expression):
    """Return the value of a displayed expression, or None if it has words."""
    expression = expression.split(" = ")[-1].replace("{,}", "").replace(r" \text{ with no branch}", "")
    if r"\text" in expression:
        return None
    expression = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1) / (\2))", expression).replace(r"\times", "*")
    return pd.eval(re.sub(r"\\log_2 (\d+)", r"(log(\1) / log(2))", expression), engine="python")


@pytest.mark.parametrize(("is_regression", "keywords"), RECIPES)
def test_displayed_arithmetic_gives_displayed_result(is_regression, keywords):
    timeline = create_timeline(explorer.fit(make_table(is_regression), "y", **keywords))
    checked_count = 0
    for step_index in range(0, len(timeline.trace), 3):
        for line in build_pruning_formulas(timeline, step_index):
            if (value := evaluate_latex(line.expression)) is not None:
                assert value == pytest.approx(line.value, rel=0.02, abs=2 * 10**-line.decimal_count), line
                checked_count += 1
    assert checked_count >= 4


@pytest.mark.parametrize(("is_regression", "keywords"), RECIPES)
def test_drawn_tree_has_leaf_count_of_each_step(is_regression, keywords):
    tree = explorer.fit(make_table(is_regression), "y", **keywords)
    timeline = create_timeline(tree)
    for step_index, leaf_count in enumerate(timeline.leaf_counts):
        current_tree, node = timeline.build_current_tree(timeline.get_snapshot(step_index))
        assert current_tree.leaf_count == leaf_count
        assert node is None or node.leaf_count == timeline.trace[step_index].subtree_leaf_count
    assert [node.question for node in current_tree.nodes] == [node.question for node in tree.nodes]
    lesson = PruningLesson(timeline)
    for step_number in (1, lesson.step_count // 2, lesson.step_count):
        frame = lesson.build_frame(step_number)
        diagram, _ = resources = [lesson.build_resource(key) for key in frame["resourceKeys"]]
        json.dumps([frame, resources], allow_nan=False)
        assert frame["treeState"]["currentId"] in [
            None,
            *(node["id"] for node in diagram["nodes"] if node["isExpanded"]),
        ]


def test_point_moves_along_errors_of_pruned_trees():
    table, test_rows = make_table(False), make_table(False, seed=1)
    tree = explorer.fit(table, "y", pruning="pessimistic")
    lesson = PruningLesson(create_timeline(tree, test_rows=route_table_rows(tree.unpruned_tree, test_rows)))
    traces = {trace["name"]: trace for trace in lesson.build_resource("chart")["data"]}
    for step_number, expected_tree, index in ((1, tree.unpruned_tree, -1), (lesson.step_count, tree, 0)):
        cursor = lesson.build_frame(step_number)["cursorTrace"]
        errors = [(expected_tree.predict(rows) != rows["y"]).mean() for rows in (table, test_rows)]
        assert cursor["x"][0] == traces["test"]["x"][index] == expected_tree.leaf_count
        assert [cursor["y"][0], cursor["y"][-1]] == pytest.approx(errors)
        assert [traces[name]["y"][index] for name in ("training", "test")] == pytest.approx(errors)


@pytest.mark.parametrize(("keywords", "expected_type"), [({"pruning": "pessimistic"}, None), ({"ccp_alpha": 1}, "log")])
def test_leaf_axis_is_logarithmic_only_for_wide_range(keywords, expected_type):
    tree = explorer.fit(make_mixed_table(0, 400, False), "y", **keywords)
    assert tree.unpruned_tree.leaf_count > 30
    assert PruningLesson(create_timeline(tree)).build_resource("chart")["layout"]["xaxis"].get("type") == expected_type


def test_quinlan_example_is_worded_with_its_numbers():
    tree = fit_xy(["n"] * 6 + ["y"] * 9 + ["u"], "D" * 15 + "R", algorithm="id3", pruning="pessimistic")
    timeline = create_timeline(tree)
    frame = PruningLesson(timeline).build_frame(2)
    assert frame["sentence"] == "Collapse “x?”: 2.48 estimated errors as a leaf, against 3.27 with the split."
    assert build_pruning_formulas(timeline, 0)[1].expression == r"6 \times 0.206 + 1 \times 0.750 + 9 \times 0.143"
    assert frame["treeState"] == {"currentId": 0, "prunedIds": [], "markedIds": [0]}


def test_unpruned_tree_previews_whole_path_and_offers_each_alpha():
    tree = explorer.fit(read_sample("iris"), "species")
    lesson = PruningLesson(PruningTimeline(tree, create_preview_pruner("impurity")))
    frames = [lesson.build_frame(number) for number in range(1, lesson.step_count + 1)]
    sizes = {button["label"]: tree.prune(button["value"]).leaf_count for frame in frames for button in frame["buttons"]}
    assert sizes == {f"Stop at {count} leaves": count for count in (7, 5, 4, 3, 2)} | {"Stop at 1 leaf": 1}


def test_raising_step_names_both_splits():
    timeline = create_timeline(
        explorer.fit(make_mixed_table(2, 400, False).drop(columns="high_cardinality"), "y", algorithm="c45")
    )
    step_index = timeline.trace.actions.tolist().index("raise")
    step, nodes = timeline.trace.steps[step_index], timeline.tree.nodes
    frame, lines = PruningLesson(timeline).build_frame(step_index + 2), build_pruning_formulas(timeline, step_index)
    assert frame["treeState"]["markedIds"] == []
    assert (lines[-1].label, lines[-1].expression, lines[-1].value) == ("Chosen", r"\text{raise}", step.raised_estimate)
    assert frame["sentence"].startswith(
        f"Raise “{nodes[step.raised_child_id].question}” in place of “{nodes[step.node_id].question}”"
    )
    raised_tree = timeline.get_snapshot(step_index + 1).tree
    assert (
        raised_tree.follow(timeline.get_snapshot(step_index).node.path).question == nodes[step.raised_child_id].question
    )
