import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from pytest import approx

import explorer
from explorer.explanation.timeline import StepGranularity
from explorer.tree.model.split import Split
from explorer.web.lesson import build_offline_payload
from explorer.web.steps.dots import MAX_DOT_COUNT
from explorer.web.steps.keys import ResourceType, format_key
from explorer.web.steps.lesson import SplitLesson
from tests.support.projects import analyze_sample
from tests.support.strategies import fit_arguments


def create_lesson(sample_key, granularity=None):
    return SplitLesson(analyze_sample(sample_key).tree, granularity)


def build_root_resource(lesson, resource_type, *arguments):
    return lesson.build_resource(format_key(resource_type, 0, *arguments))


def count_branch_dots(lesson, frame):
    dots = lesson.build_resource(format_key(ResourceType.NODE, frame["nodeId"]))["dots"]
    return {
        branch["label"]: Counter(dots["styles"][str(dots["groups"][index])]["label"] for index in branch["dots"])
        for branch in frame["split"]["branches"]
    }


@pytest.mark.parametrize(
    ("sample_key", "expected_phrases"),
    [
        ("fruit", ["gini 0.640", "Green?” gains 0.140", "Red?” gains 0.373", "Yellow?” gains 0.173", "3?” wins a tie"]),
        ("tennis", ["entropy 0.940", "gains 0.247", "gains 0.029", "gains 0.152", "gains 0.048", "“Outlook?” wins"]),
        ("restaurant", ["“Patrons?” gains 0.541", "“Type?” gains 0.000", "“Patrons?” wins"]),
        ("loan", ["gini 0.420", "wins a tie, with a gain of 0.120", "MaritalStatus == Married"]),
    ],
)
def test_root_steps_show_textbook_values(sample_key, expected_phrases):
    lesson = create_lesson(sample_key)
    frames = map(lesson.build_frame, range(1, lesson.timeline.get_last_step_number(lesson.tree.root) + 1))
    text = " ".join(part for frame in frames for part in (frame["sentence"], *frame["notes"]))
    assert [phrase for phrase in expected_phrases if phrase not in text] == []


@settings(max_examples=25)
@given(fit_arguments(categories=("single", "subsets")))
def test_offline_lesson_is_strict_json_and_branches_partition_dots(arguments):
    table, parameters = arguments
    payload = build_offline_payload(
        SplitLesson(explorer.fit(table, "y", **parameters)), max_step_count=8, max_bytes=200_000
    )
    json.dumps(payload, allow_nan=False)
    for frame in payload["frames"].values():
        if frame["split"]:
            dot_count = len(payload["resources"][frame["resourceKeys"][0]]["dots"]["ids"])
            assert sorted(index for branch in frame["split"]["branches"] for index in branch["dots"]) == [
                *range(dot_count)
            ]


@pytest.mark.parametrize("include_rows", [True, False])
def test_dots_fall_into_branches_of_winner(include_rows):
    lesson = SplitLesson(analyze_sample("tennis").tree, include_rows=include_rows)
    assert count_branch_dots(lesson, lesson.build_frame(6)) == {
        "Overcast": {"Yes": 4},
        "Rain": {"No": 2, "Yes": 3},
        "Sunny": {"No": 3, "Yes": 2},
    }


def test_low_values_are_on_the_left():
    lesson = create_lesson("fruit")
    dots = count_branch_dots(lesson, lesson.build_frame(6))
    assert list(dots.items()) == [("< 3", {"Grape": 2}), ("≥ 3", {"Apple": 2, "Lemon": 1})]


def test_large_node_has_stated_stratified_sample_and_exact_counts():
    table = pd.DataFrame({"x": range(4_000), "y": ["a"] * 3_000 + ["b"] * 998 + ["c"] * 2})
    node = build_root_resource(SplitLesson(explorer.fit(table, "y")), ResourceType.NODE)
    assert Counter(node["dots"]["groups"]) == {0: 120, 1: 39, 2: 1}
    assert f"sample of {MAX_DOT_COUNT} of 4,000 rows" in node["dots"]["caption"]
    assert node["summary"]["counts"] == [(0, "3,000"), (1, "998"), (2, "2")]


def test_first_step_states_goal_and_last_step_recaps():
    lesson = create_lesson("tennis")
    first, last = lesson.build_frame(1), lesson.build_frame(21)
    assert "unmix" in first["sentence"]
    assert "entropy" not in json.dumps([first["sentence"], first["card"]])
    assert last["card"]["title"] == "The tree is grown: 5 leaves, depth 2"
    assert "The entropy fell from 0.940 at the root to 0.000 in the leaves." in last["card"]["lines"]


def test_guess_offers_every_feature_and_hides_gains():
    guess = build_root_resource(create_lesson("cancer"), ResourceType.GUESS)
    assert (len(guess["options"]), guess["decisionStep"]) == (30, 32)
    assert sum("You guessed" in option["verdict"] for option in guess["options"]) == 1
    assert {bar["gain"] for bar in guess["frame"]["gains"]["bars"]} == {None}


def test_sweep_has_view_of_each_threshold():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aabb")})
    trials = build_root_resource(SplitLesson(explorer.fit(table, "y")), ResourceType.SWEEP, 0)["trials"]
    assert [trial["split"]["thresholdPosition"] for trial in trials] == [2, 3, 4]
    assert [trial["ownBar"]["gain"] for trial in trials] == approx([1 / 6, 1 / 2, 1 / 6])
    assert [trial["isNew"] for trial in trials] == [True, False, True]


def test_sweep_of_many_thresholds_is_bounded_and_includes_best():
    table = pd.DataFrame({"x": range(500), "y": ["a"] * 137 + ["b"] * 363})
    trials = build_root_resource(SplitLesson(explorer.fit(table, "y")), ResourceType.SWEEP, 0)["trials"]
    assert len(trials) <= 101
    assert {1, 137, 499} <= {trial["split"]["thresholdPosition"] for trial in trials}


@pytest.mark.parametrize(("text", "expected"), [("2.5", ["Is x >= 2.5?"]), ("99", []), ("abc", []), ("", [])])
def test_typed_threshold_is_tried_or_refused(text, expected):
    lesson = SplitLesson(explorer.fit(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aabb")}), "y"))
    resource = build_root_resource(lesson, ResourceType.TRIAL, {"feature": 0, "text": text})
    assert [trial["split"]["question"] for trial in resource["trials"]] == expected
    assert bool(resource["message"]) == (not expected)


def test_forced_split_is_shown_by_every_panel():
    tree = explorer.fit(explorer.load_sample("iris"), "species", forced={(): Split("sepal_width", ">=", 3.1)})
    frame = SplitLesson(tree, StepGranularity.NODE).build_frame(1)
    assert (frame["split"]["thresholdPosition"], json.loads(frame["chartKey"])) == (3.1, ["feature", 0, 1])
    assert "sepal_width >= 3.1" in frame["formulaTitle"]
    assert frame["ownBar"]["label"] == "yours: sepal_width >= 3.1"
    assert not any(bar["isCurrent"] for bar in frame["gains"]["bars"])
    optimal_frame = SplitLesson(tree, StepGranularity.NODE, is_optimal_search=True).build_frame(1)
    assert optimal_frame["sentence"].startswith("The optimal search chose")


def test_row_pages_list_every_row_and_column_once():
    lesson = create_lesson("cancer")
    pages = [build_root_resource(lesson, ResourceType.ROWS, {}, index) for index in range(10)]
    labels = {row[0] for page in pages for row in page["rows"]}
    assert (len(labels), len(pages[0]["columns"])) == (lesson.tree.root.row_count, 32)
    assert pages[0]["columns"][2] == lesson.tree.root.column


def test_candidates_have_six_decimals():
    rows = build_root_resource(create_lesson("tennis"), ResourceType.CANDIDATES)["rows"]
    assert rows[0] == {"cells": ["Outlook?", "0.693536", "0.246750"], "revealedAt": 1}


@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_lesson_without_rows_has_no_value_outside_tree(algorithm):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": [0, 1] * 20, "y": list("ab") * 20}, index=[f"SECRET{index}" for index in range(40)])
    table = table.assign(
        name=rng.choice(["SECRETA", "SECRETB", "SECRETC"], 40), pay=rng.integers(7_654_000, 7_655_000, 40)
    )
    tree = explorer.fit(table, "y", algorithm=algorithm)
    for include_rows in (True, False):
        text = json.dumps(build_offline_payload(SplitLesson(tree, StepGranularity.CANDIDATE, include_rows), 12))
        assert ("SECRET" in text, any(str(value) in text for value in table["pay"])) == (include_rows, include_rows)


def test_c45_divides_row_with_missing_value_among_branches():
    table = pd.DataFrame({"x": ["u"] * 6 + ["v"] * 2 + [None], "y": list("aaaaaabba")})
    frame = SplitLesson(explorer.fit(table, "y", algorithm="c45"), StepGranularity.NODE).build_frame(1)
    left, right = frame["split"]["branches"]
    (shared_dot,) = set(left["dots"]) & set(right["dots"])
    areas = [branch["scales"][branch["dots"].index(shared_dot)] ** 2 for branch in (left, right)]
    assert areas == approx([0.75, 0.25], abs=0.01)
    assert "Rows with a missing x (1 of 9) go down every branch in fractions: 75% and 25%." in frame["notes"]


def test_best_first_step_says_why_node_is_next():
    table = pd.DataFrame({"x": range(12), "y": [0.0, 0, 2, 2, 20, 20, 20, 20, 26, 26, 26, 26]})
    lesson = SplitLesson(explorer.fit(table, "y", criterion="squared_error", max_leaf_nodes=3), StepGranularity.NODE)
    assert (
        "9.000 × 66.7% = 6.000, is the highest of the open nodes; the runner-up has 0.333"
        in lesson.build_frame(2)["notes"][0]
    )
    assert lesson.build_frame(5)["sentence"].startswith("The limit of 3 leaves is reached")


def test_ordered_category_has_thresholds_and_form_of_questions():
    sizes = pd.Categorical(["S", "M", "L"] * 2, ["S", "M", "L"], ordered=True)
    lesson = SplitLesson(explorer.fit(pd.DataFrame({"size": sizes, "y": list("aab") * 2}), "y"), StepGranularity.NODE)
    frame = lesson.build_frame(1)
    assert (frame["split"]["question"], frame["split"]["thresholdPosition"]) == ("Is size >= L?", 2)
    assert lesson.build_resource(frame["chartKey"])["figure"]["layout"]["xaxis"]["ticktext"] == ["S", "M", "L"]
    options = build_root_resource(lesson, ResourceType.INPUT, 0)["options"]
    assert [option["name"] for option in options] == ["Is size >= M?", "Is size >= L?"]
