"""Each pruner against a direct implementation of its definition, and against published answers."""

import math

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.errors import TableError
from explorer.tree.pruning.alpha_selection import PruningPath, compute_pruning_curve
from explorer.tree.pruning.pessimistic import estimate_errors
from tests.support.strategies import make_mixed_table
from tests.tree.helpers import describe_nodes, describe_subtree, fit_xy, read_sample
from tests.tree.pruning.reference import count_errors, list_leaves, list_splits, reduce_error

METHODS = [
    {"pruning": "auto"},
    {"pruning": "pessimistic"},
    {"pruning": "reduced_error"},
    {"ccp_alpha": "auto", "ccp_cost": "error", "ccp_rule": "one_se", "fold_count": 4},
]


def make_table(seed, row_count=150, is_regression=False):
    return make_mixed_table(seed, row_count, is_regression).drop(columns="high_cardinality")


def get_collapsed_ids(tree):
    return tree.get_pruning_steps().query("action == 'collapse'")["node_id"].tolist()


def test_error_cost_reproduces_rpart_table_for_iris():
    path = PruningPath(explorer.fit(read_sample("iris"), "species"), "error")
    assert path.count_leaves(path.choose_alphas()).tolist() == [9, 7, 4, 3, 2, 1]
    assert path.find_critical_alphas() / (100 / 150) == pytest.approx([0.005, 0.01, 0.02, 0.44, 0.5])


@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_error_cost_collapses_weakest_link_at_each_step(algorithm):
    table = make_table(1)
    tree, collapsed_ids = explorer.fit(table, "y", algorithm=algorithm, ccp_alpha=1.0, ccp_cost="error"), set()

    def compute_link(node):
        leaves = list_leaves(node, collapsed_ids)
        return (count_errors(node) - sum(map(count_errors, leaves))) / (len(leaves) - 1) / len(table)

    for step in tree.get_pruning_steps().itertuples():
        link = compute_link(tree.unpruned_tree.nodes[step.node_id])
        assert link == pytest.approx(min(map(compute_link, list_splits(tree.unpruned_tree.root, collapsed_ids))))
        assert link == pytest.approx((step.leaf_cost - step.subtree_cost) / (step.subtree_leaf_count - 1))
        collapsed_ids.add(step.node_id)
        assert step.leaf_count == len(list_leaves(tree.unpruned_tree.root, collapsed_ids))
    assert 0 in collapsed_ids


def test_one_standard_error_rule_selects_smallest_tree_within_breiman_limit():
    table = make_table(3, 400)
    curve = compute_pruning_curve(explorer.fit(table, "y"), fold_count=5)
    best_loss = curve.validation_losses.min()
    leaf_count = curve.leaf_counts[
        curve.validation_losses <= best_loss + math.sqrt(best_loss * (1 - best_loss) / 400)
    ].min()
    assert leaf_count < curve.leaf_counts[curve.best_index]
    assert explorer.fit(table, "y", ccp_alpha="auto", ccp_rule="one_se", fold_count=5).leaf_count == leaf_count
    assert curve.method == "5-fold cross-validation"


@pytest.mark.parametrize(
    ("seed", "algorithm", "is_regression"), [(0, "cart", False), (1, "id3", False), (2, "cart", True)]
)
def test_reduced_error_equals_brute_force(seed, algorithm, is_regression):
    table = make_table(seed, 130, is_regression)
    table["y"] = table["y"].mask(table["discrete"] > 3, 8)  # otherwise the best single collapse is the root's
    train_rows, validation = table[: 50 if is_regression else 90], table[90:]
    tree = explorer.fit(train_rows, "y", algorithm=algorithm, pruning="reduced_error", validation=validation)
    expected_ids = reduce_error(tree.unpruned_tree, validation)
    assert get_collapsed_ids(tree) == expected_ids
    assert 1 < tree.leaf_count == len(list_leaves(tree.unpruned_tree.root, set(expected_ids)))


def test_reduced_error_without_validation_rows_grows_on_two_thirds():
    table = make_table(4)
    tree = explorer.fit(table, "y", pruning="reduced_error")
    assert tree.root.row_count == 100
    assert get_collapsed_ids(tree) == reduce_error(tree.unpruned_tree, table.drop(index=tree.row_indices))


def test_invalid_validation_rows_are_refused():
    table = make_table(4)
    with pytest.raises(ValueError, match="validation requires pruning='reduced_error'"):
        explorer.fit(table, "y", validation=table)
    with pytest.raises(TableError, match="no rows"):
        explorer.fit(table, "y", pruning="reduced_error", validation=table[:0])
    with pytest.raises(TableError, match="shares no class"):
        explorer.fit(table, "y", pruning="reduced_error", validation=table.assign(y="other"))


def test_pessimistic_pruning_reproduces_quinlan_example():
    weights = np.array([6.0, 9.0, 1.0])
    assert estimate_errors(weights, np.zeros(3), 0.25) / weights == pytest.approx([0.206, 0.143, 0.750], abs=5e-4)
    tree = fit_xy(["n"] * 6 + ["y"] * 9 + ["u"], "D" * 15 + "R", algorithm="id3", pruning="pessimistic")
    [step] = tree.get_pruning_steps().itertuples()
    assert (step.action, step.subtree_cost, tree.leaf_count) == ("collapse", pytest.approx(3.273, abs=5e-4), 1)
    assert step.leaf_cost == pytest.approx(2.48, abs=0.01)


def test_pessimistic_pruning_equals_recursive_definition():
    tree = explorer.fit(make_table(5, 300), "y", pruning="pessimistic", confidence=0.1)

    def prune_node(node):
        [limit] = estimate_errors([node.row_count], [count_errors(node)], 0.1)
        results = {label: prune_node(child) for label, child in node.children.items()}
        subtree_limit = sum(limit for limit, _ in results.values())
        if node.is_leaf or limit <= subtree_limit:
            return limit, node.counts
        return subtree_limit, (node.question, {label: subtree for label, (_, subtree) in results.items()})

    assert describe_subtree(tree.root) == prune_node(tree.unpruned_tree.root)[1]
    assert 1 < tree.leaf_count < tree.unpruned_tree.leaf_count


def test_pessimistic_pruning_refuses_number_target():
    with pytest.raises(ValueError, match="requires a classification target"):
        explorer.fit(make_table(0, is_regression=True), "y", pruning="pessimistic")


@pytest.mark.parametrize("categories", ["single", "subsets"])
@pytest.mark.parametrize("class_count", [2, 10, None])
def test_auto_prunes_noise_to_one_leaf(class_count, categories):
    rng = np.random.default_rng(0)
    table = make_mixed_table(0, 600, False).assign(group=rng.integers(0, 30, 600).astype(str))
    table["y"] = rng.integers(0, class_count, 600) if class_count else rng.normal(size=600)
    assert explorer.fit(table, "y", pruning="auto", categories=categories).leaf_count == 1


def test_auto_finds_high_risk_group_of_rare_class():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((2_000, 3)), columns=["a", "b", "c"])
    table["y"] = rng.random(2_000) < np.where(table["b"] > 0.8, 0.2, 0.01)
    tree = explorer.fit(table, "y", pruning="auto")
    assert (tree.leaf_count, tree.root.column, tree.root.split.value) == (2, "b", pytest.approx(0.8, abs=0.02))


def test_auto_keeps_weak_split_that_enables_strong_ones():
    table = pd.DataFrame({"a": [0, 0, 1, 1] * 15, "b": [0, 1, 0, 1] * 15, "y": list("PQQP") * 15})[1:]
    tree = explorer.fit(table, "y", pruning="auto")
    assert (tree.root.gain < 0.001, tree.leaf_count) == (True, 4)


def test_auto_size_is_stable_when_one_cell_changes():
    table, rng = read_sample("diabetes"), np.random.default_rng(0)
    leaf_counts = set()
    for row_index in rng.integers(len(table), size=10):
        edited = table.copy()
        edited.loc[row_index, "progression"] = table["progression"].max()
        leaf_counts.add(explorer.fit(edited, "progression", pruning="auto").leaf_count)
    assert 3 <= min(leaf_counts) <= max(leaf_counts) <= min(leaf_counts) + 2


@pytest.mark.parametrize("is_regression", [False, True])
def test_auto_ignores_scale_of_fractional_weights(is_regression):
    table = make_table(6, 300, is_regression)
    tree = explorer.fit(table.assign(w=1 / 256), "y", sample_weight="w", pruning="auto")
    assert 1 < tree.leaf_count == explorer.fit(table, "y", pruning="auto").leaf_count


@pytest.mark.parametrize("method", METHODS)
def test_row_order_does_not_change_tree(method):
    table = make_table(7, 300)
    trees = [explorer.fit(rows, "y", **method) for rows in (table, table.sample(frac=1, random_state=0))]
    assert describe_nodes(trees[0]) == describe_nodes(trees[1])


@pytest.mark.parametrize("method", METHODS)
def test_whole_number_weights_equal_repeated_rows(method):
    table = make_table(8).assign(count=np.random.default_rng(0).integers(0, 4, 150))
    weighted_tree = explorer.fit(table, "y", sample_weight="count", **method)
    repeated_tree = explorer.fit(table.loc[table.index.repeat(table["count"])].drop(columns="count"), "y", **method)
    assert describe_subtree(weighted_tree.root) == describe_subtree(repeated_tree.root)
    assert weighted_tree.leaf_count > 1


@pytest.mark.parametrize("method", METHODS)
def test_class_weight_survives_pruning(method):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 4, 1_000)
    tree = fit_xy(x, rng.random(1_000) < np.where(x == 3, 0.3, 0.02), class_weight="balanced", **method)
    assert tree.predict(pd.DataFrame({"x": [0, 3]})).tolist() == [False, True]


@pytest.mark.parametrize("method", METHODS)
def test_forced_split_is_kept(method):
    rng = np.random.default_rng(0)
    tree = fit_xy(rng.random(90), rng.integers(0, 2, 90), forced={(): explorer.Question("x", ">=", 0.5)}, **method)
    assert tree.root.question == "Is x >= 0.5?"
    assert tree.get_pruning_steps().iloc[-1][["node_id", "action"]].tolist() == [0, "keep"]


@pytest.mark.parametrize("method", METHODS)
def test_steps_end_at_pruned_tree(method):
    tree = explorer.fit(make_table(9), "y", **method)
    steps = tree.get_pruning_steps()
    assert steps["leaf_count"].iloc[-1] == tree.leaf_count
    kept_ids = {node.unpruned_node.id for node in tree.nodes if not node.is_leaf}
    assert {node.id for node in list_splits(tree.unpruned_tree.root, set(get_collapsed_ids(tree)))} == kept_ids
    assert kept_ids <= set(steps.query("action == 'keep'")["node_id"])
    assert tree.unpruned_tree.get_pruning_steps().columns.tolist() == steps.columns.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("x", "y"), [([1], "a"), ([1, 2, 3], "aaa"), ([1, 1, 1], "aab")])
def test_table_without_split_gives_one_leaf_and_no_steps(method, x, y):
    tree = fit_xy(x, y, **method)
    assert (tree.leaf_count, len(tree.get_pruning_steps())) == (1, 0)
