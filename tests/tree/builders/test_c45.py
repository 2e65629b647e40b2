import math
import pickle

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree.builders import c45
from explorer.tree.parallel import WorkerPool
from explorer.tree.pruning.pessimistic import estimate_errors
from explorer.tree.pruning.subtree_raising import prune_with_raising
from explorer.tree.search import NodeSearch, evaluate_split
from tests.support.strategies import make_mixed_table
from tests.tree import c45_reference, reference
from tests.tree.helpers import describe_nodes, describe_subtree, fit_xy, read_sample


def make_table(seed, row_count=70):
    """Return a noisy table in which most splits meet missing values, and branches are often raised."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "number": rng.integers(0, 40, row_count) / 10,
            "letter": rng.choice(list("abcde"), row_count, p=[0.6, 0.15, 0.1, 0.1, 0.05]),
            "flag": rng.choice(list("pq"), row_count, p=[0.85, 0.15]),
            "band": rng.choice(["5-9", "10-14", "100+"], row_count),
            "name": rng.integers(0, 30, row_count).astype(str),
        }
    )
    signal = table["number"] / 2 + table["letter"].isin(["b", "d"]) + (table["band"] == "5-9")
    y = np.digitize(signal + rng.normal(size=row_count) * 0.7, [1.3, 2.3][: 1 + seed % 2])
    weights = rng.choice([0.5, 1, 2.5], row_count) if seed % 3 == 0 else 1
    return table.mask(rng.random(table.shape) < (0.15 if seed % 4 else 0)).assign(w=weights, y=y)


def fit_c45(table, **kwargs):
    return explorer.fit(table, "y", algorithm="c45", sample_weight="w" if "w" in table else None, **kwargs)


def estimate_leaf(weight, errors):
    return estimate_errors([weight], [errors], 0.25)[0]


def assert_same_subtree(node, expected):
    assert node.question == expected.question
    assert node.counts == pytest.approx(reference.sum_by_class(expected.rows, {}))
    assert node.impurity == pytest.approx(reference.compute_impurity(expected.rows, {"criterion": "entropy"}))
    assert node.row_count == len(node.row_indices)
    assert sorted(node.row_weights) == pytest.approx(sorted(row["w"] for row in expected.rows))
    assert set(node.children) == set(expected.children)
    for label, child in node.children.items():
        assert child.depth == node.depth + 1
        assert_same_subtree(child, expected.children[label])


def test_trees_and_predictions_match_brute_force_reference():
    actions = set()
    for seed in range(40):
        table = make_table(seed)
        rows, tree = reference.to_rows(table), fit_c45(table)
        expected = c45_reference.collapse_tree(c45_reference.grow_tree(rows, rows))
        assert_same_subtree(tree.unpruned_tree.root, expected)
        expected = c45_reference.prune_tree(expected, estimate_leaf)
        assert_same_subtree(tree.root, expected)
        test = make_table(seed + 101, 20)
        shares = pd.DataFrame(map(expected.predict_shares, reference.to_rows(test)), columns=tree.classes).fillna(0)
        assert tree.predict_proba(test).to_numpy() == pytest.approx(shares.to_numpy())
        assert tree.predict(test).tolist() == shares.round(9).idxmax(axis=1).tolist()
        actions |= {step.action for step in prune_with_raising(tree.unpruned_tree, 0.25).steps}
    assert actions == {"keep", "collapse", "raise"}


def test_weather_tree_matches_j48():
    table = read_sample("weather_numeric")
    tree = explorer.fit(table, table.columns[-1], algorithm="c45")
    assert (tree.leaf_count, tree.root.question) == (5, "outlook?")
    assert tree.root.children["sunny"].question == "Is humidity > 75?"


def test_iris_tree_matches_j48():
    table = read_sample("iris")
    tree = explorer.fit(table, table.columns[-1], algorithm="c45")
    splits = [(node.feature_index, node.split.value) for node in tree.nodes if node.split]
    assert splits == [(3, 0.6), (3, 1.7), (2, 4.9), (3, 1.5)]


@pytest.mark.parametrize("seed", range(1, 4))
def test_search_repeats_split_of_every_node(seed):
    tree = fit_c45(make_table(seed, 200)).unpruned_tree
    assert tree.leaf_count > 3
    for node in tree.nodes:
        if node.split:
            winner, trial = NodeSearch(node).winner, evaluate_split(node, node.split)
            assert winner.split == node.split
            assert (winner.gain, winner.gain_ratio, trial.gain) == pytest.approx(
                (node.gain, node.gain_ratio, node.gain)
            )
            for label, child in node.children.items():
                assert trial.children[label].class_totals == pytest.approx(child.class_totals)
                assert trial.children[label].row_weights.sum() == pytest.approx(child.weighted_row_count)


def test_trial_splits_of_table_with_presorted_features():
    root = fit_c45(make_mixed_table(0, 400, is_regression=False), max_depth=1).unpruned_tree.root
    assert not root.tree.dataset.feature_matrix.level_counts.all()
    for candidate in NodeSearch(root).best_candidates:
        trial = evaluate_split(root, candidate.split)
        assert sum(child.weighted_row_count for child in trial.children.values()) == pytest.approx(400)
        assert trial.gain == pytest.approx(candidate.gain)


def test_gain_is_scaled_by_known_fraction_and_penalized():
    tree = fit_xy([1, 2, 3, 4, 5, 6, None, None], "AAABBBAB", algorithm="c45")
    search = NodeSearch(tree.root).search_feature(0)
    assert (search.known_fraction, search.penalty) == pytest.approx((0.75, math.log2(3) / 8))
    assert tree.root.gain == pytest.approx(0.75 - math.log2(3) / 8)
    assert describe_subtree(tree.root) == ("Is x > 3?", {"True": {"A": 0.5, "B": 3.5}, "False": {"A": 3.5, "B": 0.5}})


def test_missing_value_blends_leaves():
    tree = fit_xy(list("aaaaaabb"), "AAAAAABB", algorithm="c45")
    rows = pd.DataFrame({"x": [None, "b", "new"]})
    assert tree.predict_proba(rows).to_numpy().tolist() == [[0.75, 0.25], [0, 1], [0.75, 0.25]]
    assert tree.unseen(rows).tolist() == [False, False, True]
    terminal_weights = tree.find_terminal_weights(tree.encode_rows(rows[:1], [0]))
    assert [(node.path, fraction) for node, fraction in terminal_weights] == [(("a",), 0.75), (("b",), 0.25)]
    assert pickle.loads(pickle.dumps(tree.apply_cutoff("B", 0.2))).predict(rows).tolist() == ["B", "B", "B"]


def test_tree_is_invariant_to_row_order_batches_and_workers(monkeypatch):
    table = make_mixed_table(3, 1500, is_regression=False).drop(columns="high_cardinality")
    expected = fit_c45(table)
    monkeypatch.setattr(c45, "BATCH_ROW_COUNT", 50)
    monkeypatch.setattr(WorkerPool, "choose_worker_count", lambda self, work_size: 3)
    actual = fit_c45(table.sample(frac=1, random_state=0))
    assert expected.leaf_count > 10
    assert describe_nodes(actual) == describe_nodes(expected)
    assert describe_nodes(actual.unpruned_tree) == describe_nodes(expected.unpruned_tree)


def test_whole_weights_equal_repeated_rows():
    table = make_table(1).assign(w=np.random.default_rng(0).integers(1, 4, 70))
    actual, expected = fit_c45(table), fit_c45(table.loc[table.index.repeat(table["w"])].drop(columns="w"))
    assert [node.question for node in actual.nodes] == [node.question for node in expected.nodes]
    assert actual.weighted_row_counts == pytest.approx(expected.weighted_row_counts)


def test_each_pruning_step_reports_leaf_count_of_its_tree():
    tree = fit_c45(make_table(7, 300)).unpruned_tree
    steps = prune_with_raising(tree, 0.25).steps
    assert "raise" in {step.action for step in steps}
    for step_count, step in enumerate(steps, 1):
        arrays = prune_with_raising(tree, 0.25, step_count).arrays
        assert np.count_nonzero(arrays.nodes["child_count"] == 0) == step.leaf_count


def test_split_with_too_many_fractions_is_refused(monkeypatch):
    x, y = [*"aabbcc", None, None], "AABBCCAB"
    monkeypatch.setattr(c45, "MAX_ROWS_PER_SPLIT", 12)
    assert fit_xy(x, y, algorithm="c45").unpruned_tree.leaf_count == 3
    monkeypatch.setattr(c45, "MAX_ROWS_PER_SPLIT", 11)
    with pytest.raises(explorer.TableError, match="12 fractions"):
        fit_xy(x, y, algorithm="c45")


@pytest.mark.parametrize(("x", "y"), [([1], "A"), ([None] * 6, "AAABBB"), ([1] * 6, "AAABBB"), ([1, 2, 3], "ABB")])
def test_table_without_valid_split_gives_one_leaf(x, y):
    assert fit_xy(x, y, algorithm="c45").leaf_count == 1
