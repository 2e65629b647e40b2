import math

from explorer.plotting.charts.common import plot_bars
from tests.plotting.charts.helpers import get_axis_titles, list_bars, validate_figure


def test_bars_keep_order_sign_and_duplicate_names():
    figure = validate_figure(plot_bars(["a", "a", "<b>"], [2, -1, math.nan], ["2", "-1", "n/a"], "score"))
    assert list_bars(figure) == [("a", 2), ("a", -1), ("&lt;b&gt;", None)]
    assert figure["data"][0]["text"] == ["2", "-1", "n/a"]
    assert get_axis_titles(figure) == ("score", "")


def test_value_axis_extends_to_min_axis_end():
    start, end = plot_bars(["a"], [0.1], ["10%"], "", min_axis_end=1)["layout"]["xaxis"]["range"]
    assert start == 0 and end > 1
