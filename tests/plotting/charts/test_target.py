import numpy as np
import pandas as pd
from pytest import approx

import explorer
from explorer.plotting.charts.target import plot_target_distribution
from explorer.plotting.theme import get_class_color
from tests.plotting.charts.helpers import get_axis_titles, list_bars, list_points, validate_figure


def plot_root_target(target):
    tree = explorer.fit(pd.DataFrame({"x": range(len(target)), "y": target}), "y")
    return validate_figure(plot_target_distribution(tree.root))


def test_numeric_classes_are_labels_with_row_counts():
    figure = plot_root_target([1.0, 2, 2, 2, 10, 10])
    assert list_bars(figure) == [("1", 1), ("2", 3), ("10", 2)]
    assert figure["data"][0]["marker"]["color"] == [get_class_color(class_index) for class_index in range(3)]


def test_regression_target_is_on_x_axis_and_row_count_on_y_axis():
    figure = plot_root_target([0.5, 0.5, 7.25])
    assert list_points(figure["data"][0]) == [(0.5, 2), (7.25, 1)]
    assert get_axis_titles(figure) == ("y", "rows")


def test_regression_histogram_matches_numpy():
    target = np.random.default_rng(0).normal(50, size=200)
    counts, edges = np.histogram(target, 24)
    [trace] = plot_root_target(target)["data"]
    assert (trace["x"], trace["y"]) == (approx((edges[1:] + edges[:-1]) / 2), counts.tolist())
