import pandas as pd
from pytest import approx

import explorer
from explorer.evaluation.cutoff import compute_cutoff_curve
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.gains import compute_gains_curve
from explorer.evaluation.metrics import compute_metrics
from explorer.evaluation.segments import resolve_outcome
from explorer.plotting.charts.gains import plot_gains, plot_lift
from explorer.plotting.charts.metrics import (
    plot_confusion_matrix,
    plot_precision_recall_curve,
    plot_predictions,
    plot_roc_curve,
)
from tests.plotting.charts.helpers import get_axis_titles, list_points, validate_figure


def build_binary_evaluation_set():
    """Return 3 true negatives, 1 false positive, 2 false negatives and 4 true positives."""
    tree = explorer.fit(pd.DataFrame({"x": [0, 1], "y": ["no", "yes"]}), "y")
    rows = [(0, "no")] * 3 + [(1, "no")] + [(0, "yes")] * 2 + [(1, "yes")] * 4
    return build_evaluation_set(tree, pd.DataFrame(rows, columns=["x", "y"]))


def test_confusion_matrix_has_actual_rows_and_predicted_columns():
    figure = validate_figure(plot_confusion_matrix(compute_metrics(build_binary_evaluation_set())))
    [heatmap], layout = figure["data"], figure["layout"]
    assert heatmap["text"] == [["3", "1"], ["2", "4"]]
    assert heatmap["z"] == [[3 / 4, 1 / 4], [2 / 6, 4 / 6]]
    assert (heatmap["customdata"][0][1], heatmap["hovertext"][0][1]) == ([0, 1], "no predicted as yes")
    assert get_axis_titles(figure) == ("predicted", "actual")
    assert layout["xaxis"]["ticktext"] == layout["yaxis"]["ticktext"] == ["no", "yes"]
    assert (layout["xaxis"]["range"], layout["yaxis"]["range"]) == ([-0.5, 1.5], [1.5, -0.5])


def test_confusion_matrix_omits_least_frequent_class_above_limit():
    class_indices = [*range(41), *range(1, 41)]
    table = pd.DataFrame({"x": class_indices, "y": [f"c{index:02}" for index in class_indices]})
    figure = plot_confusion_matrix(compute_metrics(build_evaluation_set(explorer.fit(table, "y"), table)))
    assert get_axis_titles(figure)[0] == "predicted (the 40 commonest classes)"
    assert (figure["layout"]["yaxis"]["ticktext"][0], figure["data"][0]["customdata"][0][1]) == ("c01", [1, 2])


def test_roc_curve_has_false_positive_rate_on_x_axis():
    figure = validate_figure(plot_roc_curve(compute_cutoff_curve(build_binary_evaluation_set(), 1), "yes"))
    diagonal, curve = figure["data"]
    assert list_points(curve) == [(0, 0), (1 / 4, 4 / 6), (1, 1)]
    assert list_points(diagonal) == [(0, 0), (1, 1)]
    assert get_axis_titles(figure) == ("false positive rate", "recall of yes")
    assert figure["layout"]["annotations"][0]["text"] == "area 0.708"


def test_predictions_have_actual_on_x_axis_and_predicted_on_y_axis():
    tree = explorer.fit(pd.DataFrame({"x": [0, 1], "y": [0.5, 10.5]}), "y")
    rows = pd.DataFrame({"x": [0, 1, 1], "y": [2.0, 7.0, 13.0]})
    figure = validate_figure(plot_predictions(build_evaluation_set(tree, rows)))
    diagonal, points = figure["data"]
    points_by_row = dict(zip(points["customdata"], list_points(points), strict=True))
    assert points_by_row == {0: (2, 0.5), 1: (7, 10.5), 2: (13, 10.5)}
    assert list_points(diagonal) == [(2, 2), (13, 13)]
    assert get_axis_titles(figure) == ("actual", "predicted")


def test_precision_recall_curve_has_recall_on_x_axis():
    figure = validate_figure(plot_precision_recall_curve(compute_cutoff_curve(build_binary_evaluation_set(), 1), "yes"))
    baseline, curve = figure["data"]
    assert list_points(curve) == [(0, 4 / 5), (4 / 6, 4 / 5), (1, 6 / 10)]
    assert list_points(baseline) == [(0, 6 / 10), (1, 6 / 10)]
    assert get_axis_titles(figure) == ("recall of yes", "precision")


def test_gains_and_lift_have_row_share_on_x_axis():
    evaluation_set = build_binary_evaluation_set()
    curve = compute_gains_curve(resolve_outcome(evaluation_set.tree, "yes"), evaluation_set)
    gains, lift = (validate_figure(plot(curve, "test rows")) for plot in (plot_gains, plot_lift))
    assert list_points(gains["data"][1])[50] == approx((0.5, 4 / 6))
    assert list_points(lift["data"][1])[49] == approx((0.5, 4 / 3))
    assert get_axis_titles(gains) == ("share of test rows taken, best first", "share of all “yes” reached")
