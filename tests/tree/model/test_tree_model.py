import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.tree.model.node import StopReason
from explorer.tree.model.predicate import Comparison
from tests.support.strategies import fit_arguments
from tests.tree.helpers import fit_xy, read_sample

ALL_CATEGORY_MODES = ["single", "subsets"]


def evaluate_predicate(predicate, value):
    if pd.isna(value):
        return predicate.matches_missing
    match predicate.comparison:
        case Comparison.IN | Comparison.NOT_IN:
            return (value in predicate.value) == (predicate.comparison == Comparison.IN)
        case Comparison.IS_MISSING | Comparison.IS_NOT_MISSING:
            return predicate.comparison == Comparison.IS_NOT_MISSING
    if value == predicate.value:
        return predicate.is_inclusive
    return predicate.is_lower_bound if value > predicate.value else predicate.is_upper_bound


@given(fit_arguments(ALL_CATEGORY_MODES))
def test_branch_predicates_select_child_rows(arguments):
    table, parameters = arguments
    for node in explorer.fit(table, "y", **parameters).nodes[1:]:
        parent, values = node.parent, table[node.parent.column].to_numpy()
        matching = {index for index in parent.row_indices if evaluate_predicate(node.predicate, values[index])}
        assert matching == set(node.row_indices)
        assert parent.has_training_missing == pd.isna(values[parent.row_indices]).any()
        assert node.predicate.matches_missing == (parent.missing_branch_index == node.branch_index)
        has_missing = pd.isna(values[node.row_indices]).any()
        assert node.receives_training_missing == (parent.split.is_threshold and has_missing)


@given(fit_arguments(ALL_CATEGORY_MODES), st.sampled_from([0.0, 0.02, 0.1]))
def test_node_arrays_match_node_properties(arguments, ccp_alpha):
    table, parameters = arguments
    tree = explorer.fit(table, "y", ccp_alpha=ccp_alpha, **parameters)
    assert sorted(tree.expansion_orders) == list(range(tree.node_count))
    for node in tree.nodes:
        children = node.children.values()
        assert tree.subtree_sizes[node.id] == 1 + sum(tree.subtree_sizes[child.id] for child in children)
        assert node.leaf_count == (sum(child.leaf_count for child in children) or 1)
        assert (tree.gains[node.id], tree.leaf_mask[node.id]) == (node.gain, node.is_leaf)
        assert tree.feature_indices[node.id] == (-1 if node.is_leaf else tree.features.index(node.column))
        assert tree.node_ids_by_expansion[node.expansion_order] == node.id
        assert node.unpruned_node.path == node.path
        if not tree.is_regression:
            assert node.counts == table["y"].iloc[node.row_indices].value_counts().to_dict()
    predictions = tree.predict(table)
    expected_losses = (predictions - table["y"]) ** 2 if tree.is_regression else predictions != table["y"]
    losses = tree.compute_losses(tree.predict_encoded(tree.dataset.feature_values), tree.dataset.target.values)
    assert losses.tolist() == pytest.approx(expected_losses.astype(float).tolist())
    assert tree.training_loss == pytest.approx(expected_losses.mean())


def test_no_branch_predicate_matches_unseen_rows():
    tree, values = fit_xy(["a", "b"], "AB", algorithm="id3"), ["a", "c", None]
    matches = [evaluate_predicate(tree.root.split.no_branch_predicate, value) for value in values]
    assert matches == tree.unseen(pd.DataFrame({"x": values})).tolist() == [False, True, True]


def test_row_without_branch_reaches_only_its_terminal_node():
    tree = fit_xy(["a", "b"], "AB", algorithm="id3")
    node_ids = tree.apply(pd.DataFrame({"x": ["a", "c", "b"]}))
    assert [tree.find_rows_reaching(node, node_ids).tolist() for node in tree.nodes] == [[0, 1, 2], [0], [2]]


def test_class_totals_use_at_most_one_pair_per_row():
    y = np.random.default_rng(0).permutation(np.arange(3_000) % 1_000)
    tree = fit_xy(range(len(y)), y, criterion="entropy")
    assert tree.node_count > 5_000
    assert len(tree.arrays.class_totals.weights) <= len(y)
    assert tree.root.class_totals.tolist() == [3] * 1_000


def test_truncate_growth_keeps_splits_in_expansion_order():
    tree = explorer.fit(read_sample("play_tennis", index_col=0), "PlayTennis", algorithm="id3")
    assert [tree.truncate_growth(count).leaf_count for count in range(5)] == [1, 3, 3, 4, 5]


def test_get_thresholds_omits_missing_value_tests():
    assert fit_xy([1, 2, 3, None, None], "ABBCC", criterion="entropy").get_thresholds(0).tolist() == [2]


def test_pruned_leaf_links_to_unpruned_node():
    tree = fit_xy([1, 2, 3, 4], "AABB", ccp_alpha=0.6)
    root = tree.root
    assert (root.stop_reason, root.has_search) == (StopReason.PRUNED, True)
    assert (root.gain, root.best_gain, root.collapse_alpha) == (0, 0.5, 0.5)
    assert root.unpruned_node == tree.whole.root
    assert (tree.alpha, tree.n_leaves, tree.whole.root.n_leaves, root.n_rows) == (0.6, 1, 2, 4)
    assert tree.prune(0) is tree.whole
