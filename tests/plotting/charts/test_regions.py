import numpy as np
import pandas as pd

import explorer
from explorer.plotting.charts.regions import get_plottable_features, plot_decision_regions
from explorer.plotting.theme import get_class_color
from tests.plotting.charts.helpers import get_axis_titles, list_points, validate_figure
from tests.support.projects import analyze_sample

TABLE = pd.DataFrame({"text": "t", "u": [1, 2, 1, 2], "v": [10, 10, 30, 30]})


def test_heatmap_cells_equal_predictions_at_cell_centers():
    tree = analyze_sample("iris").tree
    figure, caption = plot_decision_regions(tree, 2, 3)
    heatmap = validate_figure(figure)["data"][0]
    x_centers, y_centers = ((np.array(heatmap[axis][1:]) + heatmap[axis][:-1]) / 2 for axis in "xy")
    medians = dict(zip(tree.features, np.quantile(tree.dataset.feature_values, 0.5, 1, method="lower"), strict=True))
    rows = pd.DataFrame([{**medians, "petal_length": x, "petal_width": y} for y in y_centers for x in x_centers])
    assert np.shape(heatmap["z"]) == (len(y_centers), len(x_centers))
    assert [tree.classes[int(class_index)] for class_index in np.ravel(heatmap["z"])] == tree.predict(rows).tolist()
    assert get_axis_titles(figure) == ("petal_length", "petal_width")
    assert "training rows are drawn" not in caption


def test_regions_use_only_expanded_nodes():
    tree = analyze_sample("iris").tree
    figures = [plot_decision_regions(tree, 2, 3, expanded_count)[0] for expanded_count in (0, 1)]
    assert [np.size(figure["data"][0]["z"]) for figure in figures] == [1, 2]


def test_points_have_feature_coordinates_and_region_color():
    heatmap, *traces = plot_decision_regions(explorer.fit(TABLE.assign(y=list("aabb")), "y"), 1, 2)[0]["data"]
    assert [(trace["name"], trace["marker"]["color"], sorted(list_points(trace))) for trace in traces] == [
        ("a", get_class_color(0), [(1, 10), (2, 10)]),
        ("b", get_class_color(1), [(1, 30), (2, 30)]),
    ]
    assert (heatmap["z"], heatmap["y"][1], heatmap["zmin"], heatmap["zmax"]) == ([[0], [1]], 30, -0.5, 1.5)
    assert [color for _, color in heatmap["colorscale"]] == [get_class_color(index) for index in (0, 0, 1, 1)]


def test_regression_points_and_regions_share_color_range():
    tree = explorer.fit(TABLE.assign(y=[0.5, 1.5, 2.5, 3.5]), "y")
    heatmap, points = validate_figure(plot_decision_regions(tree, 1, 2)[0])["data"]
    assert heatmap["z"] == [[0.5, 1.5], [2.5, 3.5]]
    colors = dict(zip(list_points(points), points["marker"]["color"], strict=True))
    assert colors == {(1, 10): 0.5, (2, 10): 1.5, (1, 30): 2.5, (2, 30): 3.5}
    assert (heatmap["zmin"], heatmap["zmax"]) == (points["marker"]["cmin"], points["marker"]["cmax"]) == (0.5, 3.5)


def test_caption_gives_fixed_values_and_sample_size():
    table = pd.DataFrame({"u": 0, "v": 0, "w": range(1_201), "y": ["a"] * 100 + ["b"] * 1_101})
    figure, caption = plot_decision_regions(explorer.fit(table, "y"), 0, 1)
    assert caption.endswith("value: w = 600. 1,200 of the 1,201 training rows are drawn.")
    assert figure["data"][0]["z"] == [[1]]


def test_plottable_features_exclude_text_and_start_with_root_feature():
    assert get_plottable_features(explorer.fit(TABLE.assign(y=list("aabb")), "y")) == [2, 1]
