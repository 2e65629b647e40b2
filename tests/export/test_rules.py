import pandas as pd
import pytest

import explorer
from tests.support.projects import analyze_sample

EXPECTED_FRUIT_TEXT = """\
Is diameter >= 3?
--> True:
  Is color == Yellow?
  --> True:
    Predict {'Apple': 1, 'Lemon': 1}
  --> False:
    Predict {'Apple': 1}
--> False:
  Predict {'Grape': 2}"""


def test_to_text_formats_fruit_tree():
    assert explorer.to_text(analyze_sample("fruit").tree) == EXPECTED_FRUIT_TEXT


def test_to_text_marks_branch_of_missing_values():
    tree = explorer.fit(pd.DataFrame({"x": [1, 2, None], "y": list("aba")}), "y")
    assert [line for line in explorer.to_text(tree).splitlines() if "-->" in line] == [
        "--> True:",
        "--> False or blank:",
    ]


def test_to_dict_nests_tennis_tree():
    assert explorer.to_dict(analyze_sample("tennis").tree) == {
        "Outlook": {
            "Overcast": "Yes",
            "Rain": {"Wind": {"Strong": "No", "Weak": "Yes"}},
            "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
        }
    }


def test_to_rules_merges_conditions_on_one_feature():
    table = pd.DataFrame({"age": [5, 10, 18, 30, 35, 60, 70], "y": list("aabbaaa")})
    assert explorer.to_rules(explorer.fit(table, "y")).splitlines() == [
        "if age >= 35 then y = a  (3 rows, accuracy 100%)",
        "if 18 <= age < 35 then y = b  (2 rows, accuracy 100%)",
        "if age < 18 then y = a  (2 rows, accuracy 100%)",
    ]


@pytest.mark.parametrize(
    ("targets", "expected"),
    [([0.1, 0.2, 0.2, 9], "0.167"), ([100.0001, 100.0002, 100.0002, 100.0009], "100.000167"), ([2, 3, 2.5, 90], "2.5")],
)
def test_mean_is_rounded_to_the_precision_of_the_target(targets, expected):
    tree = explorer.fit(pd.DataFrame({"x": [1, 1, 1, 2], "y": targets}), "y")
    assert explorer.to_text(tree).endswith(f"Predict {expected}")
    assert f"y = {expected}  (" in explorer.to_rules(tree)
