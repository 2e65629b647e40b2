import numpy as np
import pandas as pd
import pytest
from pytest import approx

import explorer
from explorer.plotting.charts.feature import downsample_gains, find_nearest_threshold, plot_feature
from explorer.plotting.charts.regions import plot_decision_regions
from explorer.plotting.theme import get_class_color
from explorer.tree.search import NodeSearch
from tests.plotting.charts.helpers import get_axis_titles, list_bars, list_points, validate_figure
from tests.support.projects import analyze_sample


def plot_root_feature(tree, feature_index=0):
    return validate_figure(
        plot_feature(tree.root, NodeSearch(tree.root).search_feature(feature_index), tree.root.split)
    )


def fit_single_feature(values, target, **parameters):
    return explorer.fit(pd.DataFrame({"x": values, "y": target}), "y", **parameters)


def test_curve_has_thresholds_on_x_axis_and_gains_on_y_axis():
    figure = plot_root_feature(analyze_sample("loan").tree, 2)
    weighted_ginis = [0.4, 0.375, 0.342857, 0.416667, 0.4, 0.3, 0.342857, 0.375, 0.4]
    assert figure["data"][0]["x"] == [65, 72.5, 80, 87.5, 92.5, 97.5, 110, 122.5, 172.5]
    assert figure["data"][0]["y"] == approx([0.42 - gini for gini in weighted_ginis], abs=1e-6)
    assert get_axis_titles(figure) == ("Income", "gain")
    assert figure["layout"]["yaxis"]["range"] == approx([0, 0.12 * 1.35])
    [star], [threshold_line] = figure["layout"]["annotations"], figure["layout"]["shapes"]
    assert (star["x"], star["y"], star["text"]) == (97.5, approx(0.12), "★ 0.120")
    assert threshold_line["x0"] == threshold_line["x1"] == 97.5


def test_histogram_counts_each_class_at_each_distinct_value():
    figure = plot_root_feature(fit_single_feature([1, 1, 1, 5, 5, None], list("aabbbb")))
    assert [(trace["name"], trace["yaxis"], list_points(trace)) for trace in figure["data"][1:]] == [
        ("a", "y2", [(1, 2)]),
        ("b", "y2", [(1, 1), (5, 2)]),
        ("b", "y2", [(0, 1)]),
    ]
    assert (figure["data"][-1]["xaxis"], figure["layout"]["xaxis2"]["ticktext"]) == ("x2", ["1<br>missing"])
    assert figure["layout"]["yaxis2"]["title"]["text"] == "rows"


def test_equal_width_histogram_matches_numpy():
    values = np.random.default_rng(0).normal(size=500)
    target = np.where(values > 0.5, "b", "a")
    figure = plot_root_feature(fit_single_feature(values, target))
    edges = np.histogram_bin_edges(values, 30)
    assert [trace["name"] for trace in figure["data"][1:]] == ["a", "b"]
    for trace in figure["data"][1:]:
        counts = np.histogram(values[target == trace["name"]], edges)[0]
        assert trace["x"] == approx(((edges[1:] + edges[:-1]) / 2)[counts > 0])
        assert trace["y"] == counts[counts > 0].tolist()


def test_regression_histogram_has_target_mean_of_each_bin():
    figure = plot_root_feature(fit_single_feature([1, 1, 2, None], [0.5, 2.5, 7.25, 99.5]))
    assert list_points(figure["data"][1]) == [(1, 1.5), (2, 7.25)]
    assert list_points(figure["data"][2]) == [(0, 99.5)]
    assert figure["layout"]["yaxis2"]["title"]["text"] == "mean"


def test_date_thresholds_are_in_epoch_milliseconds():
    figure = plot_root_feature(fit_single_feature(pd.to_datetime(["1970-01-01", "1970-01-02"]), list("ab")))
    assert figure["layout"]["xaxis"]["type"] == "date"
    assert figure["data"][0]["x"] == [figure["layout"]["shapes"][0]["x0"]] == [86_400_000]


def test_categories_have_stacked_class_counts():
    figure = plot_root_feature(analyze_sample("tennis").tree)
    styles = [(trace["name"], trace["marker"]["color"]) for trace in figure["data"]]
    assert styles == [("No", get_class_color(0)), ("Yes", get_class_color(1))]
    assert list_bars(figure, 0) == [("Overcast", 0), ("Rain", 2), ("Sunny", 3)]
    assert list_bars(figure, 1) == [("Overcast", 4), ("Rain", 3), ("Sunny", 2)]
    assert (get_axis_titles(figure), figure["layout"]["barmode"]) == (("rows", ""), "stack")


def test_classes_above_limit_share_one_trace():
    figure = plot_root_feature(fit_single_feature(list("uv") * 5, list("abcdefghij")))
    assert [trace["name"] for trace in figure["data"]] == [*"abcdefgh", "other classes"]
    assert list_bars(figure, 8) == [("u", 1), ("v", 1)]


def test_regression_categories_have_target_means():
    figure = plot_root_feature(fit_single_feature(["u", "u", "v", None], [0.5, 2.5, 7.25, 3.5]))
    assert list_bars(figure) == [("u", 1.5), ("v", 7.25), ("(blank)", 3.5)]
    assert figure["data"][0]["text"] == ["1.500 (2)", "7.250 (1)", "3.500 (1)"]


@pytest.mark.parametrize(
    "values", [[1e308, -1e308, 0, 5], [1e-320, 0, 5e-324, 2e-323], [1, 1 + 2e-16, 1 + 4e-16, None], [None, None, 1, 1]]
)
@pytest.mark.filterwarnings("error")
def test_extreme_values_give_finite_figures(values):
    scaled_values = [None if value is None else value / 2**exponent for exponent in range(40) for value in values]
    for column in (values, scaled_values):
        tree = explorer.fit(pd.DataFrame({"x": column, "z": 1.0, "y": list("aabb") * (len(column) // 4)}), "y")
        plot_root_feature(tree)
        validate_figure(plot_decision_regions(tree, 0, 1)[0])


def test_downsampling_keeps_maximum_and_endpoints():
    gains = np.random.default_rng(0).random(100_000)
    indices = downsample_gains(gains)
    assert {0, gains.argmax(), 99_999} <= set(indices)
    assert len(indices) <= 302


@pytest.mark.parametrize(("axis_value", "expected"), [(0, 65), (96, 97.5), (103, 97.5), (999, 172.5)])
def test_axis_value_maps_to_nearest_threshold(axis_value, expected):
    feature_search = NodeSearch(analyze_sample("loan").tree.root).search_feature(2)
    assert feature_search.get_split(find_nearest_threshold(feature_search, axis_value)).value == expected
