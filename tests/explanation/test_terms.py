import pandas as pd
import pytest

import explorer
from explorer.explanation.terms import describe_algorithm, format_distribution, format_prediction, format_score
from tests.support.projects import analyze_sample


@pytest.mark.parametrize(
    ("sample_key", "score", "expected"),
    [
        ("fruit", 1, "100%"),
        ("fruit", 0.99999, ">99.9%"),
        ("fruit", 0.8, "80%"),
        ("fruit", 0.00001, "<0.1%"),
        ("diabetes", 0.2467, "0.247"),
        ("diabetes", -0.0001, "0.000"),
    ],
)
def test_score_is_percent_for_classification_and_decimal_for_regression(sample_key, score, expected):
    assert format_score(analyze_sample(sample_key, ccp_alpha=0.0).tree, score) == expected


def test_algorithm_description_names_criterion():
    assert describe_algorithm(analyze_sample("weather").tree) == "ID3 with gain ratio"


def test_distribution_prefixes_numeric_classes_and_keeps_most_frequent():
    target = [class_label for class_label in range(1, 9) for _ in range(class_label)]
    root = explorer.fit(pd.DataFrame({"x": range(36), "y": target}), "y").root
    assert format_distribution(root, 3) == "class 8: 8, class 7: 7, 6 more"


def test_nearly_equal_means_are_formatted_differently():
    tree = explorer.fit(pd.DataFrame({"x": [0, 1], "y": [100.01, 100.04]}), "y", criterion="squared_error")
    assert [format_prediction(child) for child in tree.root.children.values()] == ["100.0400", "100.0100"]
