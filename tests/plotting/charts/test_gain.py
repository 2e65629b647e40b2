from pytest import approx

from explorer.plotting.charts.gain import plot_feature_ranking
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR
from tests.explanation.helpers import build_node_step
from tests.plotting.charts.helpers import get_axis_titles, list_bars, validate_figure
from tests.support.projects import analyze_sample


def test_features_are_ranked_by_gain():
    root = analyze_sample("tennis").tree.root
    figure = validate_figure(plot_feature_ranking(root, build_node_step(root)))
    names, gains = zip(*list_bars(figure), strict=True)
    assert names == ("Outlook", "Humidity", "Wind", "Temperature")
    assert gains == approx((0.246750, 0.151836, 0.048127, 0.029223), abs=1e-6)
    assert figure["data"][0]["text"] == ["0.247 ★ best", "0.152", "0.048", "0.029"]
    assert figure["data"][0]["marker"]["color"] == [ACCENT_COLOR] + [NEUTRAL_COLOR] * 3
    assert get_axis_titles(figure) == ("best gain of each column", "")
