import re
from html import escape

import numpy as np
import pandas as pd
import pytest

from explorer.export import handout
from explorer.export.handout import to_handout
from tests.support.projects import SPECIAL_CHARACTER_CLASSES, SPECIAL_CHARACTER_CSV, analyze_sample, analyze_upload


def test_only_solution_contains_results():
    solution = to_handout(analyze_sample("tennis"))
    exercise = to_handout(analyze_sample("tennis"), include_solution=False)
    for result in ("0.940", "0.247", "0.152", "<svg", "Weighted", "100%."):
        assert result in solution
        assert result not in exercise
    assert exercise.count("<td>Sunny</td>") == 5
    assert "Humidity?" in exercise


def test_solution_omits_branches_note_and_keeps_other_notes():
    solution = to_handout(analyze_sample("fruit"))
    assert "Branches:" not in solution
    assert "It ties with" in solution


def test_exercise_with_many_candidates_omits_best_threshold():
    analysis = analyze_sample("cancer")
    assert escape(analysis.tree.root.question) not in to_handout(analysis, include_solution=False)


def test_handout_lists_only_non_default_limits():
    html = to_handout(analyze_sample("tennis", max_depth=2, min_samples_leaf=3, ccp_alpha=0.01))
    assert "The depth is at most 2." in html
    assert "two branches of 3 rows or more" in html
    assert "prune at α = 0.010:" in html
    assert "A node needs" not in html


def test_handout_is_self_contained_and_escapes_user_text():
    html = to_handout(analyze_upload(SPECIAL_CHARACTER_CSV))
    assert not re.search(r"<(script|link|img|i>|b>class)", html)
    assert all(escape(label, quote=False).replace("'", "&#39;") in html for label in SPECIAL_CHARACTER_CLASSES)


def test_solution_of_large_tree_reports_omitted_nodes():
    assert "This covers the top levels" in to_handout(analyze_sample("diabetes", ccp_alpha=0.0))


def test_gain_ratio_sheets_state_mean_gain_rule():
    analysis = analyze_sample("weather")
    exercise = to_handout(analysis, include_solution=False)
    assert "discard those whose gain is below the mean" in exercise
    assert "(excluded)" in to_handout(analysis)
    assert "below the mean" not in to_handout(analyze_sample("tennis"), include_solution=False)


def test_wide_table_keeps_used_features_in_parts_that_repeat_row_number():
    table = pd.DataFrame(np.random.default_rng(0).integers(9, size=(200, 40))).add_prefix("long_feature_name_")
    table["y"] = np.where(table["long_feature_name_39"] > 4, "a", "b")
    html = to_handout(analyze_upload(table)).split("<h2>The search")[0]
    header_rows = [re.findall("<th>(.*?)</th>", row) for row in re.findall("<thead>.*?</thead>", html)]
    assert [headers[0] for headers in header_rows] == ["row", "row"]
    assert header_rows[-1][-2:] == ["long_feature_name_39", "y"]


@pytest.mark.parametrize(
    ("sample_key", "parameters", "expected_texts"),
    [
        ("counts", {}, ["as many rows as its count says", "<th>count</th>", "100 rows"]),
        ("tennis", {"class_weight": "balanced"}, ["multiply the rows of No by 1.4 and Yes by 0.7778"]),
        ("iris", {"max_leaf_nodes": 3}, ["Grow best-first", "up to 3 leaves"]),
        ("iris", {"pruning": "pessimistic", "confidence": 0.1}, ["at confidence 0.1,"]),
        ("iris", {"pruning": "reduced_error"}, ["<td>validation</td>", "<td>growth</td>"]),
        ("iris", {"pruning": "auto"}, ["pruned automatically"]),
        ("weather", {"algorithm": "c45"}, ["Learn C4.5", "in fractions", "largest branch replaces it"]),
    ],
)
def test_task_describes_settings(sample_key, parameters, expected_texts):
    html = to_handout(analyze_sample(sample_key, **parameters))
    assert [text for text in expected_texts if text not in html] == []
    assert "α" not in html.split("<h2>Training rows")[0]


def test_large_table_is_not_searched_again(monkeypatch):
    monkeypatch.setattr(handout, "_MAX_SEARCHED_CELL_COUNT", 10)
    monkeypatch.setattr(handout, "NodeSearch", None)
    assert "The split is “Outlook?”, with a gain of 0.247." in to_handout(analyze_sample("tennis"))
    assert "Best on Outlook:" in to_handout(analyze_sample("tennis"), include_solution=False)
