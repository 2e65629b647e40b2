"""Standard read_sample examples, to six decimals."""

from functools import partial

import pandas as pd
import pytest

import explorer
from tests.tree.helpers import describe_subtree, fit_xy, get_candidate_gains, list_tied_best, read_sample

approx = partial(pytest.approx, abs=1e-6)


def test_fruit_root_candidates():
    table = read_sample("fruit_train")
    tree = explorer.fit(table, "label")
    assert tree.root.impurity == approx(0.64)
    assert explorer.fit(table, "label", criterion="entropy").root.impurity == approx(1.521928)
    candidates = tree.candidates(tree.root)
    assert candidates["question"].tolist() == [
        "Is color == Green?",
        "Is color == Red?",
        "Is color == Yellow?",
        "Is diameter >= 3?",
    ]
    assert candidates["gain"].tolist() == approx([0.14, 0.373333, 0.173333, 0.373333])
    assert candidates["chosen"].tolist() == [False, False, False, True]
    assert explorer.fit(table, "label", ties="first").root.question == "Is color == Red?"


def test_fruit_tree_and_predictions():
    tree, rows = explorer.fit(read_sample("fruit_train"), "label"), read_sample("fruit_test")
    true_subtree = ("Is color == Yellow?", {"True": {"Apple": 1, "Lemon": 1}, "False": {"Apple": 1}})
    assert describe_subtree(tree.root) == ("Is diameter >= 3?", {"True": true_subtree, "False": {"Grape": 2}})
    assert tree.predict_proba(rows).to_dict("list") == {
        "Apple": [1, 0.5, 0, 0, 0.5],
        "Grape": [0, 0, 1, 1, 0],
        "Lemon": [0, 0.5, 0, 0, 0.5],
    }
    assert (tree.predict(rows) == rows["label"]).tolist() == [True, True, True, True, False]
    leaf = tree.follow(("False",))
    assert (leaf.column, leaf.question, leaf.gain, leaf.children) == (None, None, 0, {})


@pytest.mark.parametrize(("fruits", "gini"), [("AA", 0), ("AO", 0.5), ("AOGLB", 0.8)])
def test_gini_impurity(fruits, gini):
    assert fit_xy(0, fruits).root.impurity == approx(gini)


def test_play_tennis():
    table = read_sample("play_tennis", index_col=0)
    tree = explorer.fit(table, "PlayTennis", algorithm="id3")
    assert tree.root.impurity == approx(0.940286)
    expected = {"Outlook?": 0.246750, "Temperature?": 0.029223, "Humidity?": 0.151836, "Wind?": 0.048127}
    assert get_candidate_gains(tree, tree.root) == approx(expected)
    assert describe_subtree(tree.root) == (
        "Outlook?",
        {
            "Overcast": {"Yes": 4},
            "Rain": ("Wind?", {"Strong": {"No": 2}, "Weak": {"Yes": 3}}),
            "Sunny": ("Humidity?", {"High": {"No": 3}, "Normal": {"Yes": 2}}),
        },
    )
    assert tree.predict(table).tolist() == table["PlayTennis"].tolist()


def test_play_tennis_with_nine_training_rows():
    table = read_sample("play_tennis", index_col=0)
    tree = explorer.fit(table.iloc[1:10], "PlayTennis", algorithm="id3")
    sunny = tree.follow(("Sunny",))
    assert list_tied_best(sunny) == ["Temperature?", "Humidity?"]
    assert (sunny.column, sunny.gain) == ("Temperature", approx(0.918296))
    assert tree.predict(table.iloc[10:]).tolist() == ["No", "Yes", "Yes", "No"]


def test_restaurant():
    tree = explorer.fit(read_sample("restaurant"), "WillWait", algorithm="id3")
    root_gains = get_candidate_gains(tree, tree.root)
    assert (root_gains["Patrons?"], root_gains["Type?"]) == (approx(0.540852), 0)
    assert list(tree.root.children) == ["Full", "None", "Some"]
    path = ("Full", "Yes", "Thai")
    assert [tree.follow(path[:depth]).column for depth in range(4)] == ["Patrons", "Hungry", "Type", "Friday"]
    full = tree.follow(("Full",))
    assert (len(list_tied_best(full)), full.gain) == (5, approx(0.251629))


@pytest.mark.parametrize(
    ("name", "target", "criterion", "expected_feature"),
    [
        ("restaurant", "WillWait", "entropy", "id"),
        ("restaurant", "WillWait", "gain_ratio", "Patrons"),
        ("play_tennis", "PlayTennis", "entropy", "id"),
        ("play_tennis", "PlayTennis", "gain_ratio", "id"),
    ],
)
def test_identifier_feature_under_entropy_and_gain_ratio(name, target, criterion, expected_feature):
    table = read_sample(name, index_col=0 if name == "play_tennis" else None)
    table["id"] = [f"row {row}" for row in table.index]
    assert explorer.fit(table, target, algorithm="id3", criterion=criterion).root.column == expected_feature


def test_loan_default():
    tree = explorer.fit(read_sample("loan_default"), "Defaulted", thresholds="midpoint")
    assert tree.root.impurity == approx(0.42)
    income = tree.candidates(tree.root, "Income")
    thresholds = [65, 72.5, 80, 87.5, 92.5, 97.5, 110, 122.5, 172.5]
    assert income["question"].tolist() == [f"Is Income > {threshold}?" for threshold in thresholds]
    assert income["weighted_impurity"].tolist() == approx(
        [0.4, 0.375, 0.342857, 0.416667, 0.4, 0.3, 0.342857, 0.375, 0.4]
    )
    assert list_tied_best(tree.root) == ["Is MaritalStatus == Married?", "Is Income > 97.5?"]
    assert tree.root.question == "Is Income > 97.5?"


def test_numeric_weather():
    table = read_sample("weather_numeric")
    tree = explorer.fit(table, "play", algorithm="id3", criterion="gain_ratio", thresholds="midpoint")
    questions = [tree.follow(path).question for path in [(), ("sunny",), ("rainy",)]]
    assert questions == ["outlook?", "Is humidity > 77.5?", "windy?"]
    best_candidates = tree.candidates(tree.root).dropna().set_index("question")
    assert best_candidates["ratio"][["outlook?", "Is temperature > 84?"]].tolist() == approx([0.156428, 0.305471])
    assert best_candidates["gain"]["Is temperature > 84?"] < best_candidates["gain"].mean()
    assert tree.root.gain == approx(0.246750)


def test_subset_split_groups_edible_odors():
    odors = {"almond": "ee", "anise": "ee", "fishy": "pp", "foul": "ppp", "musty": "p", "none": "eeeeep", "spicy": "p"}
    table = pd.DataFrame([(odor, label) for odor, labels in odors.items() for label in labels], columns=["odor", "y"])
    tree = explorer.fit(table, "y", categories="subsets", max_depth=1)
    assert describe_subtree(tree.root) == (
        "Is odor in {almond, anise, none}?",
        {"True": {"e": 9, "p": 1}, "False": {"p": 7}},
    )
