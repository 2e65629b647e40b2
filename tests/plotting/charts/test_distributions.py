import numpy as np
import pandas as pd
import pytest

from explorer.plotting.charts.distributions import plot_distributions
from explorer.plotting.theme import get_class_color
from explorer.tables.distributions import bin_column
from explorer.tree.dataset.target import encode_target


def test_classes_are_stacked_by_weight_in_natural_order():
    column = bin_column(pd.Series(["10-14", "5-9", "5-9", None], name="age"))
    target = encode_target(pd.Series(["yes", "no", "yes", "no"], name="y"), is_regression=False)
    figure = plot_distributions([column, column], target, np.array([1, 2, 3, 4.0]))
    assert figure["layout"]["xaxis2"]["ticktext"] == ["5-9", "10-14", "missing"]
    assert [(trace["name"], trace["y"], trace["marker"]["color"], trace["xaxis"]) for trace in figure["data"][2:]] == [
        ("no", [2, 0, 4], get_class_color(0), "x2"),
        ("yes", [3, 1, 0], get_class_color(1), "x2"),
    ]


def test_long_categories_get_horizontal_bars():
    labels = ["Married-civ-spouse", "Never-married", "Never-married", "Widowed"]
    target = encode_target(pd.Series(["a", "a", "a", "b"], name="y"), is_regression=False)
    figure = plot_distributions([bin_column(pd.Series(labels, name="status"))], target, np.ones(4))
    assert figure["layout"]["yaxis"]["ticktext"] == sorted(set(labels))
    assert [figure["data"][0][key] for key in ("orientation", "x", "y")] == ["h", [1, 2, 0], [0, 1, 2]]


def test_number_target_is_averaged_by_bin():
    target = encode_target(pd.Series([1.0, 3.0, 10.0], name="y"), is_regression=True)
    points, means = plot_distributions([bin_column(pd.Series([7, 7, 2], name="x"))], target, np.ones(3))["data"]
    assert (means["x"], means["y"]) == ([0, 1], [10, 2])
    assert sorted(zip(np.round(points["x"]), points["y"], strict=True)) == [(0, 10), (1, 1), (1, 3)]


def test_numbers_fall_into_the_bins_that_their_labels_name():
    column = bin_column(pd.Series([*(np.arange(1_000) / 1_000), 1e9]))
    assert [column.labels[column.codes[index]] for index in (99, 300, 1_000)] == ["< 0.1", "0.3 to < 0.4", "≥ 0.9"]


def test_rare_categories_share_a_bin():
    column = bin_column(pd.Series([*"abcdefg"] * 2 + [*"xyz"]))
    assert (column.labels[-1], np.bincount(column.codes)[-1]) == ("3 others", 3)


@pytest.mark.parametrize(
    "values",
    [
        np.linspace(-1, 1, 40) * 1e308,
        np.arange(40) * 1e-200,
        1e15 + np.arange(40),
        [0] * 9_000 + [*range(20)],
        pd.date_range("2020-01-01", periods=40, freq="h"),
        [np.nan] * 3,
    ],
)
def test_extreme_columns_have_few_valid_bins(values):
    column = bin_column(pd.Series(values))
    assert 0 <= column.codes.min() <= column.codes.max() < len(column.labels) <= 18
