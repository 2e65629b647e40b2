import numpy as np
import pandas as pd
import pytest

from explorer.tables.roles import TargetProblemType, find_excluded_columns, find_target_problem, guess_target


@pytest.mark.parametrize(
    ("names", "file_name", "expected"),
    [
        ("a b c", "t.csv", "c"),
        ("Class a b", "t.csv", "Class"),
        ("class survived b", "titanic.csv", "survived"),
        ("PlayTennis a b", "play_tennis.csv", "PlayTennis"),
        ("quality a b", "wine-quality.csv", "quality"),
        ("class a satisfaction", "airline_satisfaction.csv", "satisfaction"),
        ("x y z", "t.csv", "z"),
    ],
)
def test_guess_target_uses_column_and_file_names(names, file_name, expected):
    assert guess_target(pd.DataFrame({name: ["p", "q", "p"] for name in names.split()}), file_name) == expected


def test_guess_target_prefers_price_unless_last_column_is_categorical():
    table = pd.DataFrame({"price": np.arange(30) * 2.5, "depth": np.arange(30) * 0.1})
    assert guess_target(table, "t.csv") == "price"
    assert guess_target(table.assign(sold=[0, 1] * 15), "t.csv") == "sold"


def test_guess_target_skips_invalid_targets():
    table = pd.DataFrame({"a": ["p", "q"] * 10, "text": [f"note {index}" for index in range(20)], "id": range(20)})
    assert guess_target(table.assign(label="same", empty=np.nan), "t.csv") == "a"


def test_find_target_problem_detects_missing_and_constant_columns():
    assert find_target_problem(pd.Series(["a", "b"])) is None
    assert find_target_problem(pd.Series([np.nan])).type is TargetProblemType.ALL_MISSING
    problem = find_target_problem(pd.Series(["a;b", None, "a;b"]))
    assert problem.type is TargetProblemType.SINGLE_CLASS
    assert problem.description == "has only one class, “a;b”"
    assert problem.message == "has only one class, “a;b”; add rows of another"


def test_small_table_excludes_only_identifiers():
    table = pd.DataFrame(
        {
            "Day": ["D1", "D2", "D3", "D4", "D5"],
            "RID": [1, 2, 3, 4, 5],
            "hours": [1, 2, 3, 4, 5],
            "colour": ["red", "green", "blue", "pink", "grey"],
            "valid": [3, 1, 4, 5, 9],
            "target": list("abcde"),
        }
    )
    assert list(find_excluded_columns(table, "target")) == ["Day", "RID"]


def test_large_table_excludes_counters_and_high_cardinality_text():
    row_indices = np.arange(255)
    table = pd.DataFrame(
        {
            "n": row_indices + 1,
            "year": row_indices + 1770,
            "name": [f"person {index % 250}" for index in row_indices],
            "above threshold": [f"town {index % 52}" for index in row_indices],
            "at threshold": [f"town {index % 51}" for index in row_indices],
            "weight": row_indices * 1.5,
        }
    )
    assert list(find_excluded_columns(table, "weight")) == ["n", "name", "above threshold"]
