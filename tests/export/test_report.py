import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from explorer.evaluation.holdout import Holdout
from explorer.export.report import to_report
from explorer.formatting import format_percent
from tests.support.projects import SPECIAL_CHARACTER_CSV, analyze_sample, analyze_upload


def to_plain_text(markup):
    markup = re.sub(r"<style>.*</style>|</?b>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def generate_campaign(row_count=4_000):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": rng.integers(18, 80, row_count),
            "plan": rng.choice(["basic", "plus", "pro"], row_count),
            "balance": rng.normal(size=row_count).round(2),
        }
    )
    rates = 0.04 + 0.4 * (table["age"] >= 65) + 0.3 * (table["plan"] == "pro")
    return table.assign(response=np.where(rng.random(row_count) < rates, "yes", "no"))


def select_rows(rows, rule):
    """Evaluate the words of `rule`, without the tree."""
    for condition in rule.split(" and "):
        name, phrase = condition.split(" is ")
        for part in phrase.split(" but "):
            if match := re.fullmatch(r"(at least|under) (\S+)", part):
                rows = rows[(rows[name] >= float(match[2])) == (match[1] == "at least")]
            else:
                rows = rows[rows[name].isin(part.removeprefix("not ").split(" or ")) != part.startswith("not ")]
    return rows


def test_every_figure_equals_recount_in_pandas():
    analysis = analyze_upload(generate_campaign())
    markup, train, test = to_report(analysis, top_percent=20), analysis.split.train_rows, analysis.test_rows
    text = to_plain_text(markup)

    def compute_rate(rows):
        return (rows["response"] == "yes").mean()

    assert "3,000 training rows, then checked on 1,000 test rows" in text
    rules = [to_plain_text(rule) for rule in re.findall(r'class="rule">(.*?)<small>', markup, re.DOTALL)]
    assert len(rules) == 3
    for rule in rules:
        rows, test_rows = select_rows(train, rule), select_rows(test, rule)
        low, high = stats.binomtest((test_rows["response"] == "yes").sum(), len(test_rows)).proportion_ci(
            method="wilson"
        )
        expected = (
            f"{rule} {len(rows):,} rows ({format_percent(len(rows) / len(train))}) · {len(test_rows)} test · "
            f"id {analysis.tree.apply(rows)[0]} {format_percent(compute_rate(rows))} "
            f"{compute_rate(rows) / compute_rate(train):.1f}× "
            f"{format_percent(compute_rate(test_rows))} {100 * low:.0f} to {high:.0%} ✓ holds up"
        )
        assert expected in text
        assert f"{format_percent(compute_rate(rows))} · {len(rows):,} rows" in text
    best_rate, best_test_rate = (format_percent(compute_rate(select_rows(rows, rules[0]))) for rows in (train, test))
    overall_rate = format_percent(compute_rate(train))
    assert f"is {best_rate}, against {overall_rate} overall. It holds up on test rows, at {best_test_rate}." in text
    assert f"all rows {overall_rate} · 3,000 rows" in text

    probabilities, is_yes = analysis.tree.predict_proba(test)["yes"], test["response"] == "yes"
    expected_yes = is_yes.groupby(probabilities).transform("mean")
    reached = expected_yes[probabilities.sort_values(ascending=False).index[:200]].sum() / is_yes.sum()
    assert f"top 20% of rows, and reach {format_percent(reached)} of all “yes”: {reached / 0.2:.1f}×" in text
    accuracy = format_percent((analysis.tree.predict(test) == test["response"]).mean())
    assert f"right for {accuracy} of the test rows. Always answering “no” is right for " in text
    assert f"“no” is right for {format_percent(1 - is_yes.mean())}" in text


def test_report_is_self_contained_and_has_no_jargon():
    markup = to_report(analyze_sample("penguins"))
    assert not re.search(r"<script|src=|href=|url\(|@import", markup)
    assert not re.search("gini|entropy|impurity|node", to_plain_text(markup), re.IGNORECASE)


def test_user_text_is_escaped():
    markup = to_report(analyze_upload(SPECIAL_CHARACTER_CSV))
    assert "&lt;b&gt;class&lt;/b&gt;" in markup
    assert not re.search("<i>|<b>class", markup)


@pytest.mark.parametrize(
    ("key", "changes", "expected"),
    [
        ("tennis", {}, "No unseen rows checked these figures"),
        ("iris", {"holdout": Holdout("share")}, "With only 38 test rows"),
        ("cancer", {"is_size_chosen_on_test_rows": True}, "chosen by looking at the test rows"),
        ("cancer", {"cutoff": 0.2}, "answers “malignant” wherever its rate is 20% or more"),
        ("diabetes", {"positive_class": "low"}, "Which groups have the lowest progression?"),
    ],
)
def test_report_states_what_applies(key, changes, expected):
    assert expected in to_plain_text(to_report(analyze_sample(key).replace_state(**changes)))
    assert expected not in to_plain_text(to_report(analyze_upload(generate_campaign())))


def test_leaking_feature_is_named():
    table = generate_campaign(400)
    table.insert(0, "thanked", table["response"].map({"yes": "sent", "no": "not sent"}))
    assert "“thanked” alone can almost give the answer" in to_plain_text(to_report(analyze_upload(table)))


def test_tree_with_one_leaf():
    assert "The tree has one leaf" in to_plain_text(to_report(analyze_sample("cancer", max_depth=0)))
