import pytest
from pytest import approx

from explorer.plotting.charts.impurity import build_branch_trace, plot_impurity_curves
from explorer.plotting.theme import ACCENT_COLOR
from tests.plotting.charts.helpers import get_axis_titles, list_points, validate_figure
from tests.support.projects import analyze_sample


@pytest.mark.parametrize(
    ("name", "expected"), [("entropy", [0, 0.811278, 1, 0]), ("gini", [0, 0.375, 0.5, 0]), ("error", [0, 0.25, 0.5, 0])]
)
def test_curve_has_impurity_of_each_proportion(name, expected):
    traces = validate_figure(plot_impurity_curves(analyze_sample("tennis").tree.root))["data"]
    trace = next(trace for trace in traces if trace.get("name") == name)
    assert [trace["x"][index] for index in (0, 25, 50, 100)] == approx([0, 0.25, 0.5, 1])
    assert [trace["y"][index] for index in (0, 25, 50, 100)] == approx(expected, abs=1e-6)
    assert (trace["line"]["color"] == ACCENT_COLOR) == (name == "entropy")


def test_markers_have_class_proportion_on_x_axis_and_impurity_on_y_axis():
    root = analyze_sample("tennis").tree.root
    figure, markers = plot_impurity_curves(root), build_branch_trace(root, list(root.children.items()))
    assert list_points(figure["data"][-1]) == [approx((9 / 14, 0.940286))]
    assert markers["text"] == ["Overcast", "Rain", "Sunny"]
    assert markers["x"] == approx([1, 3 / 5, 2 / 5])
    assert markers["y"] == approx([0, 0.970951, 0.970951], abs=1e-6)
    assert get_axis_titles(figure) == ("share of Yes", "impurity")


def test_multiclass_tree_uses_class_present_at_node():
    figure = plot_impurity_curves(analyze_sample("fruit").tree.follow(["False"]))
    assert (get_axis_titles(figure)[0], list_points(figure["data"][-1])) == ("share of Grape", [(1, 0)])
