import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.fit import fit_dataset
from explorer.tree.folds import assign_folds
from explorer.tree.parameters import TreeParameters
from explorer.tree.pruning.alpha_selection import compute_pruning_curve
from tests.support.strategies import make_mixed_table
from tests.tree.helpers import describe_nodes, fit_xy


def compute_score(tree, rows):
    predictions = tree.predict(rows)
    if tree.is_regression:
        return 1 - ((predictions - rows["y"]) ** 2).mean() / tree.root.impurity
    return (predictions == rows["y"]).mean()


@pytest.mark.parametrize(("is_regression", "algorithm"), [(False, "cart"), (False, "id3"), (True, "cart")])
def test_curve_describes_pruned_trees(is_regression, algorithm):
    table = make_mixed_table(4, 120, is_regression).drop(columns="high_cardinality")
    unpruned_tree = explorer.fit(table, "y", algorithm=algorithm)
    curve = compute_pruning_curve(unpruned_tree)
    trees = [unpruned_tree.prune(alpha) for alpha in curve.alphas]
    assert curve.leaf_counts.tolist() == [tree.leaf_count for tree in trees]
    assert (curve.leaf_counts[0], curve.leaf_counts[-1]) == (unpruned_tree.leaf_count, 1)
    assert curve.training_scores == pytest.approx([compute_score(tree, table) for tree in trees])
    automatic_tree = explorer.fit(table, "y", algorithm=algorithm, ccp_alpha="auto")
    assert describe_nodes(automatic_tree) == describe_nodes(trees[curve.best_index])
    assert (automatic_tree.alpha, curve.find_index(automatic_tree)) == (curve.best_alpha, curve.best_index)


def test_validation_scores_equal_scores_of_refitted_folds():
    table = make_mixed_table(5, 2_100, is_regression=False).drop(columns="high_cardinality")
    unpruned_tree = explorer.fit(table, "y", max_depth=3)
    curve, correct_counts = compute_pruning_curve(unpruned_tree), 0
    for fold in assign_folds(unpruned_tree.dataset, np.arange(len(table)), 10, 10):
        tree, rows = explorer.fit(table.iloc[fold.train_indices], "y", max_depth=3), table.iloc[fold.validation_indices]
        correct_counts += np.array([compute_score(tree.prune(alpha), rows) for alpha in curve.alphas[:-1]]) * len(rows)
    assert curve.validation_scores[:-1] == pytest.approx(correct_counts / len(table))


def test_automatic_alpha_prunes_splits_that_fit_noise():
    rng = np.random.default_rng(0)
    x = rng.random(600)
    y = (x > 0.5) ^ (rng.random(600) < 0.15)
    assert fit_xy(x, y).leaf_count > 50
    assert fit_xy(x, y, ccp_alpha="auto").leaf_count == 2


def test_tied_validation_scores_select_smallest_tree():
    curve = compute_pruning_curve(fit_xy([0] * 40 + [1] * 40, "A" * 39 + "B" + "A" * 30 + "B" * 10))
    assert curve.validation_scores[0] == curve.validation_scores[1]
    assert (curve.leaf_counts.tolist(), curve.best_index) == ([2, 1], 1)


@pytest.mark.parametrize("is_regression", [False, True])
def test_unselected_dataset_rows_affect_neither_tree_nor_alpha(is_regression):
    table = make_mixed_table(7, 500, is_regression)
    descriptions = []
    for extra_rows in (table[:0], table[400:], make_mixed_table(8, 900, is_regression)):
        dataset = build_dataset(pd.concat([table[:400], extra_rows]), "y", None, is_regression)
        descriptions.append(describe_nodes(fit_dataset(dataset, TreeParameters(ccp_alpha="auto"), np.arange(400))))
    assert descriptions[0] == descriptions[1] == descriptions[2]
