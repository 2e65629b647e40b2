import pandas as pd
import pytest

import explorer
from explorer.explanation.narration import compare_with_best
from explorer.explanation.steps import NoteType
from explorer.explanation.timeline import StepGranularity
from explorer.tree.model.split import Split
from explorer.tree.search import NodeSearch, evaluate_split
from tests.explanation.helpers import build_node_step, list_steps
from tests.support.projects import analyze_sample


def get_note_text(node, note_type):
    return " ".join(note.text for note in build_node_step(node).notes if note.type == note_type)


def test_sentences_compare_each_candidate_with_best_so_far():
    assert [step.sentence for step in list_steps(analyze_sample("fruit").tree, StepGranularity.CANDIDATE)[:6]] == [
        "The 5 rows (Apple: 2, Grape: 2, Lemon: 1) have gini 0.640: which question lowers it most?",
        "“Is color == Green?” gains 0.140: the one to beat.",
        "“Is color == Red?” gains 0.373: the best so far.",
        "“Is color == Yellow?” gains 0.173, less than “Is color == Red?” at 0.373.",
        "“Is diameter >= 3?” gains 0.373: a tie with “Is color == Red?”.",
        "“Is diameter >= 3?” wins a tie, with a gain of 0.373.",
    ]


def test_tie_notes_name_tie_rule_and_equivalent_splits():
    assert get_note_text(analyze_sample("fruit").tree.root, NoteType.TIE) == (
        "It ties with “Is color == Red?”. Of equal gains, the last one tried wins. "
        "“Is diameter >= 3?” and “Is color == Red?” make the same split of these rows."
    )
    assert "the first one tried wins" in get_note_text(analyze_sample("restaurant").tree.follow(["Full"]), NoteType.TIE)
    assert get_note_text(analyze_sample("loan").tree.root, NoteType.TIE).endswith("the last one tried wins.")


def test_tie_with_complement_appears_only_in_notes():
    table = pd.DataFrame({"sex": list("mmmfff"), "age": [1, 2, 3, 2, 3, 4], "y": list("aaabbb")})
    root = explorer.fit(table, "y").root
    assert build_node_step(root).sentence.startswith(
        "“Is sex == m?” wins with a gain of 0.500, ahead of “Is age >= 4?”"
    )
    assert "It ties with “Is sex == f?”" in get_note_text(root, NoteType.TIE)


def test_gain_ratio_note_names_candidate_below_mean_gain():
    text = get_note_text(analyze_sample("weather").tree.root, NoteType.GAIN_RATIO)
    assert "not enough for “Is temperature > 84?” (0.305)" in text


@pytest.mark.parametrize(
    ("sample_key", "parameters", "path", "expected"),
    [
        ("tennis", {}, ["Overcast"], "These 4 rows are one class"),
        ("tennis", {"max_depth": 1}, ["Rain"], "depth limit of 1"),
        ("tennis", {"min_samples_split": 6}, ["Rain"], "fewer than the 6"),
        ("tennis", {"min_samples_leaf": 8}, [], "No question leaves 8 rows"),
        ("tennis", {"min_gain": 0.3}, [], "best gain, 0.247, is under the minimum of 0.3"),
        ("tennis", {"ccp_alpha": 0.5}, [], "Pruning removed “Outlook?” and its 5 leaves"),
        ("fruit", {}, ["True", "True"], "alike in every feature"),
        ("fruit", {}, ["True", "False"], "Only one row is left"),
        ("xor", {}, ["True"], "No question lowers the gini"),
    ],
)
def test_leaf_sentence_gives_stop_reason(sample_key, parameters, path, expected):
    assert expected in build_node_step(analyze_sample(sample_key, **parameters).tree.follow(path)).sentence


def test_pruning_note_gives_alpha_and_impurity_decrease():
    text = get_note_text(analyze_sample("tennis", ccp_alpha=0.5).tree.root, NoteType.PRUNING)
    assert "charges 0.500 for each leaf, and these lowered the tree's entropy by at most 0.235" in text


@pytest.mark.parametrize(
    ("values", "target", "parameters", "note_type", "expected"),
    [
        ([1, 2, 8, 9, None], "AABBB", {}, NoteType.MISSING_VALUES, "Rows with a missing x (1 of 5) answer True"),
        (["a", "b", None], "ABB", {}, NoteType.MISSING_VALUES, "Rows with a missing x (1 of 3) answer False"),
        (["a", "b", None], "ABB", {"algorithm": "id3"}, NoteType.MISSING_VALUES, "get a branch of their own"),
        ([0, 0, 0, 1, 1, 1], "AAAAAB", {}, NoteType.SAME_PREDICTION, "Every branch predicts A, yet the split gains"),
        ([0, 1, 1], "ABB", {}, NoteType.BRANCHES, "Branches: True (B: 2) and False (A: 1)."),
        ([0, 0, 1, 1], "ABAB", {}, NoteType.NO_GAIN, "CART stops when nothing gains"),
        ([0, 0], "BA", {}, NoteType.CLASS_TIE, "A comes first in sorted order"),
    ],
)
def test_note_has_expected_type_and_text(values, target, parameters, note_type, expected):
    tree = explorer.fit(pd.DataFrame({"x": values, "y": list(target)}), "y", **parameters)
    assert expected in get_note_text(tree.root, note_type)


@pytest.mark.parametrize(("category_count", "has_note"), [(12, False), (13, True)])
def test_ordered_subsets_note_appears_above_exhaustive_limit(category_count, has_note):
    codes = list(range(category_count)) * 3
    table = pd.DataFrame({"x": [f"v{code}" for code in codes], "y": [code % 3 for code in codes]})
    text = get_note_text(explorer.fit(table, "y", categories="subsets").root, NoteType.ORDERED_SUBSETS)
    assert ("only along one order" in text) == has_note


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        ("Red", "gains 0.373, as much as “Is diameter >= 3?”"),
        ("Green", "gains 0.140: 0.233 less than the search's “Is diameter >= 3?”"),
    ],
)
def test_user_split_is_compared_with_winner(color, expected):
    root = analyze_sample("fruit").tree.root
    assert compare_with_best(evaluate_split(root, Split("color", "==", color)), NodeSearch(root).winner) == expected
