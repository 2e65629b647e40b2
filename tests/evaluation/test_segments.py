import numpy as np
import pandas as pd
import pytest
from scipy import stats

import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.gains import compute_gains_curve
from explorer.evaluation.segments import resolve_outcome
from explorer.explanation.segments import build_segment_table, describe_segment, describe_segments


def build_groups(**counts):
    """Each keyword is a group, and its value is (yes_count, no_count)."""
    rows = [(name, label) for name, pair in counts.items() for label in ["yes"] * pair[0] + ["no"] * pair[1]]
    return pd.DataFrame(rows, columns=["group", "y"])


TRAIN = build_groups(a=(60, 40), b=(50, 50), c=(30, 70), d=(25, 75), tiny=(3, 0), rest=(20, 580))
TEST = build_groups(a=(28, 22), b=(5, 45), c=(2, 6), d=(1, 1), rest=(6, 180), new=(2, 2))
TREE = explorer.fit(TRAIN, "y", algorithm="id3")


def test_segments_equal_recount_and_small_one_is_last():
    table = build_segment_table(TREE, rows=TEST)
    groups = ["a", "b", "c", "d", "rest", "tiny"]
    assert table["rule"].tolist() == [f"group is {group}" for group in groups]
    for prefix, rows in (("", TRAIN), ("test_", TEST)):
        recount = (rows["y"] == "yes").groupby(rows["group"]).agg(["size", "mean"]).reindex(groups)
        assert table[f"{prefix}row_count"].tolist() == recount["size"].fillna(0).tolist()
        np.testing.assert_allclose(table[f"{prefix}rate"], recount["mean"])
    np.testing.assert_allclose(table["lift"], table["rate"] / (TRAIN["y"] == "yes").mean())
    assert table["is_small"].tolist() == [False] * 5 + [True]
    expected_interval = stats.binomtest(28, 50).proportion_ci(method="wilson")
    assert table.loc[0, ["test_rate_low", "test_rate_high"]].tolist() == pytest.approx(list(expected_interval))


def test_verdicts():
    assert build_segment_table(TREE, "yes", TEST)["verdict"].tolist() == [
        *("holds up", "does not hold up", "could be chance", "too few test rows", "holds up", "too few test rows")
    ]


def test_average_segment_that_is_far_from_average_on_test_rows_does_not_hold_up():
    tree = explorer.fit(build_groups(a=(80, 20), b=(49, 51), c=(20, 80)), "y", algorithm="id3")
    table = build_segment_table(tree, "yes", build_groups(a=(95, 5), b=(15, 85), c=(20, 80)))
    assert table["verdict"].tolist() == ["holds up", "does not hold up", "holds up"]


def test_order_does_not_depend_on_test_rows():
    without_rows = build_segment_table(TREE, "no")
    assert without_rows["node_id"].tolist() == build_segment_table(TREE, "no", TEST)["node_id"].tolist()
    assert without_rows.loc[0, "rule"] == "group is rest"
    assert without_rows["test_rate"].isna().all()


def test_small_share_of_large_table_leads_if_it_holds_much_of_rare_class():
    tree = explorer.fit(build_groups(a=(20, 15), rest=(10, 20_000)), "y")
    assert build_segment_table(tree).loc[0, ["rule", "is_small"]].tolist() == ["group is a", False]


def test_unknown_class_is_refused():
    with pytest.raises(ValueError, match="class_label must name a class"):
        build_segment_table(TREE, "maybe")


@pytest.mark.parametrize(("direction", "expected_groups"), [("high", "cba"), ("low", "abc")])
def test_number_target_is_ranked_by_mean(direction, expected_groups):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"group": np.repeat(list("abc"), 80), "y": np.repeat([-5, 0, 9], 80) + rng.normal(size=240)})
    train, test = explorer.split(table, "y")
    segments = build_segment_table(explorer.fit(train, "y", algorithm="id3"), direction, test)
    assert "".join(segments["rule"].str[-1]) == expected_groups
    values = test.loc[test["group"] == expected_groups[0], "y"]
    expected = [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()]
    assert segments.loc[0, ["test_rate", "test_rate_low", "test_rate_high"]].tolist() == pytest.approx(expected)
    assert segments["lift"].isna().all()


def test_gains_take_tied_rows_in_proportion():
    test = build_groups(a=(10, 10), rest=(10, 70))
    curve = compute_gains_curve(resolve_outcome(TREE), build_evaluation_set(TREE, test))
    assert curve.captured_shares[[9, 19, 59, 99]].tolist() == pytest.approx([0.25, 0.5, 0.75, 1])
    assert curve.lifts[[9, 99]].tolist() == pytest.approx([2.5, 1])


@pytest.mark.parametrize(
    ("values", "labels", "expected_rules"),
    [
        ([1, 2, 3], "aba", ["x is under 2", "x is at least 2 but under 3", "x is at least 3"]),
        ([1, 2, None], "abb", ["x is under 2", "x is at least 2 (or missing)", "x is at least 2 (or missing)"]),
        (["f", "m"], "ab", ["x is f", "x is m"]),
        (["p", "q", "r"], "abb", ["x is p", "x is not p", "x is not p"]),
        (pd.to_datetime(["2024-01-01", "2024-03-01"]), "ab", ["x is before 2024-03-01", "x is on or after 2024-03-01"]),
    ],
)
def test_rules_are_in_plain_words(values, labels, expected_rules):
    table = pd.DataFrame({"x": values, "y": list(labels)})
    tree = explorer.fit(table, "y")
    assert describe_segments(tree, tree.apply(table)).tolist() == expected_rules
    assert describe_segment(tree.root) == "all rows"
