import pandas as pd

import explorer
from explorer.explanation.gain_bars import list_gain_bars
from explorer.explanation.timeline import LAST_OFFSET, StepGranularity
from explorer.tree.search import NodeSearch
from tests.explanation.helpers import build_node_step
from tests.support.projects import analyze_sample


def describe_bars(node, offset, granularity=StepGranularity.FEATURE):
    bars = list_gain_bars(node, NodeSearch(node), build_node_step(node, offset, granularity)).bars
    return [f"{'▸' * bar.is_current}{bar.label} {bar.text}{'★' * bar.is_best}".strip() for bar in bars]


def test_evaluation_marks_current_feature_and_hides_pending_gains():
    root = analyze_sample("tennis").tree.root
    assert describe_bars(root, 2) == ["Outlook 0.247★", "▸Temperature 0.029", "Humidity", "Wind"]


def test_candidates_are_in_search_order_during_evaluation():
    assert describe_bars(analyze_sample("fruit").tree.root, 3, StepGranularity.CANDIDATE) == [
        "color == Green 0.140",
        "color == Red 0.373★",
        "▸color == Yellow 0.173",
        "diameter >= 3",
    ]


def test_tie_winner_is_first_at_decision():
    bars = describe_bars(analyze_sample("fruit").tree.root, LAST_OFFSET, StepGranularity.CANDIDATE)
    assert bars[:2] == ["▸diameter >= 3 0.373★", "color == Red 0.373"]


def test_gain_ratio_is_in_text():
    assert describe_bars(analyze_sample("weather").tree.root, LAST_OFFSET)[0] == "▸outlook 0.247, ratio 0.156★"


def test_current_feature_is_visible_above_bar_limit():
    features = {f"x{index}": [0, 0, 1, 1] for index in range(15)} | {"noise": [0, 1, 0, 1]}
    root = explorer.fit(pd.DataFrame({**features, "y": list("aabb")}), "y").root
    assert describe_bars(root, 16)[13:] == ["▸noise >= 1 0.000"]
