import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.tree.parallel import WorkerPool
from explorer.tree.search import NodeSearch, evaluate_split
from tests.support.strategies import fit_arguments, make_mixed_table, weighted_fit_arguments
from tests.tree import reference
from tests.tree.helpers import describe_nodes


def assert_matches_reference(table, parameters):
    tree = explorer.fit(table, "y", **parameters)
    stack = [(tree.root, reference.to_rows(table))]
    while stack:
        node, rows = stack.pop()
        assert node.row_count == len(rows)
        assert node.weighted_row_count == pytest.approx(reference.count_rows(rows))
        assert node.fit_weight == pytest.approx(reference.sum_fit_weights(rows, parameters))
        assert node.impurity == pytest.approx(reference.compute_impurity(rows, parameters), abs=1e-9)
        if tree.is_regression:
            expected_mean = statistics.fmean([row["y"] for row in rows], [row.get("w", 1) for row in rows])
            assert node.prediction == pytest.approx(expected_mean)
        else:
            assert node.counts == pytest.approx(reference.sum_by_class(rows, {}))
            totals = reference.sum_by_class(rows, parameters)
            assert node.prediction == max(sorted(totals), key=lambda label: round(totals[label], 9))
        expected = reference.expand_node(rows, node.depth, parameters)
        if isinstance(expected, str):
            assert node.stop == expected
            continue
        assert (node.question, list(node.children)) == (expected.text, list(expected.branches))
        assert node.gain == pytest.approx(expected.gain, abs=1e-8)
        assert node.gain_ratio == pytest.approx(reference.compute_gain_ratio(expected), abs=1e-7)
        candidates, expected_candidates = tree.candidates(node), reference.list_candidates(rows, parameters)
        assert candidates["question"].tolist() == [candidate.text for candidate in expected_candidates]
        expected_gains = [candidate.gain for candidate in expected_candidates]
        assert candidates["gain"].tolist() == pytest.approx(expected_gains, abs=1e-8)
        assert candidates["question"][candidates["chosen"]].tolist() == [node.question]
        stack += [(node.children[label], branch) for label, branch in expected.branches.items()]


@settings(max_examples=200)
@given(fit_arguments())
def test_tree_matches_brute_force_reference(arguments):
    assert_matches_reference(*arguments)


@settings(max_examples=100)
@given(weighted_fit_arguments())
def test_weighted_tree_matches_brute_force_reference(arguments):
    assert_matches_reference(*arguments)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio", "error", "squared_error"])
@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_presorted_features_match_brute_force_reference(algorithm, criterion):
    is_regression = criterion == "squared_error"
    parameters = {
        "algorithm": algorithm,
        "criterion": criterion,
        "max_depth": 3,
        "min_samples_split": 2,
        "min_samples_leaf": 2,
        "min_gain": 0.0,
        "thresholds": "observed",
        "ties": None,
    }
    table = make_mixed_table(1, 300 if is_regression else 160, is_regression)
    assert_matches_reference(table, parameters)
    weights = np.random.default_rng(0).uniform(0.1, 3, len(table))
    assert_matches_reference(table.assign(w=weights), {**parameters, "sample_weight": "w", "max_depth": 1})


@settings(max_examples=60)
@given(fit_arguments(categories=["single", "subsets"]), st.sampled_from([None, 3]), st.sampled_from([None, "balanced"]))
def test_whole_weights_equal_repeated_rows(arguments, max_leaf_nodes, class_weight):
    table, parameters = arguments
    parameters = {**parameters, "max_leaf_nodes": max_leaf_nodes}
    if parameters["criterion"] != "squared_error":
        parameters["class_weight"] = class_weight
    counts = np.random.default_rng(len(table)).integers(0, 4, len(table))
    counts[0] += 1
    expected = explorer.fit(table.loc[table.index.repeat(counts)], "y", **parameters)
    actual = explorer.fit(table.assign(w=counts), "y", sample_weight="w", **parameters)
    assert explorer.to_text(actual) == explorer.to_text(expected)
    for field in ("split", "n_rows", "counts", "prediction", "stop", "missing_branch_index", "expansion_order"):
        assert [getattr(node, field) for node in actual.nodes] == [getattr(node, field) for node in expected.nodes]
    assert actual.gains == pytest.approx(expected.gains, abs=1e-9)


@settings(max_examples=40)
@given(weighted_fit_arguments(), st.integers(0, 99))
def test_weighted_tree_is_invariant_to_row_order(arguments, seed):
    table, parameters = arguments
    expected = explorer.fit(table, "y", **parameters)
    actual = explorer.fit(table.sample(frac=1, random_state=seed), "y", **parameters)
    assert describe_nodes(actual) == describe_nodes(expected)


@settings(max_examples=60)
@given(fit_arguments() | weighted_fit_arguments(), st.integers(1, 8))
def test_best_first_order_matches_brute_force_reference(arguments, max_leaf_nodes):
    table, parameters = arguments
    tree = explorer.fit(table, "y", max_leaf_nodes=max_leaf_nodes, **parameters)
    nodes = [tree.nodes[node_id] for node_id in tree.node_ids_by_expansion]
    expected = reference.grow_best_first(reference.to_rows(table), parameters, max_leaf_nodes)
    assert [node.question for node in nodes if not node.is_leaf] == expected
    assert tree.depths.tolist() == sorted(tree.depths)
    node_ids = tree.apply(table)
    for node in tree.nodes:
        assert sorted(node.row_indices) == tree.find_rows_reaching(node, node_ids).tolist()


@given(fit_arguments(categories=["subsets"]))
def test_subset_search_finds_best_partition(arguments):
    table, parameters = arguments
    parameters = {**parameters, "algorithm": "cart"}
    tree = explorer.fit(table, "y", **parameters)
    candidates = tree.candidates(tree.root)
    for feature in table.columns[:-1][table.dtypes.iloc[:-1] == "str"]:
        expected_gain = reference.compute_best_subset_gain(reference.to_rows(table), feature, parameters)
        gains = candidates["gain"][candidates["column"] == feature]
        assert (gains.max() if len(gains) else None) == pytest.approx(expected_gain, abs=1e-8)


@given(fit_arguments(categories=["single", "subsets"]))
def test_candidate_gain_equals_gain_of_applied_split(arguments):
    table, parameters = arguments
    root = explorer.fit(table, "y", **parameters).root
    if root.impurity == 0:
        return
    search = NodeSearch(root)
    for candidate in search.best_candidates:
        feature_search = search.search_feature(candidate.feature_index)
        gains = [evaluate_split(root, split).gain for split in feature_search.list_splits()]
        assert gains == pytest.approx(feature_search.gains.tolist(), abs=1e-8)


@given(fit_arguments(categories=["single", "subsets"]))
def test_routing_reproduces_training_partition(arguments):
    table, parameters = arguments
    tree = explorer.fit(table, "y", **parameters)
    node_ids = tree.apply(table)
    assert tree.leaf_mask[node_ids].all()
    for node in tree.nodes:
        assert sorted(node.row_indices) == tree.find_rows_reaching(node, node_ids).tolist()
        if node.is_leaf:
            assert sorted(node.row_indices) == np.flatnonzero(node_ids == node.id).tolist()


@settings(max_examples=40)
@given(fit_arguments(categories=["single", "subsets"]), st.integers(0, 99), st.sampled_from([0.0, "auto"]))
def test_tree_is_invariant_to_row_order(arguments, seed, ccp_alpha):
    table, parameters = arguments
    expected = explorer.fit(table, "y", ccp_alpha=ccp_alpha, **parameters)
    actual = explorer.fit(table.sample(frac=1, random_state=seed), "y", ccp_alpha=ccp_alpha, **parameters)
    assert (describe_nodes(actual), actual.classes) == (describe_nodes(expected), expected.classes)


@pytest.mark.parametrize(
    "parameters", [{}, {"algorithm": "id3"}, {"categories": "subsets"}, {"criterion": "squared_error"}]
)
def test_tree_is_invariant_to_worker_count(parameters, monkeypatch):
    table = make_mixed_table(2, 6000, is_regression=False)
    table["high_cardinality"] = table["high_cardinality"].str[:2]
    monkeypatch.setattr(WorkerPool, "choose_worker_count", lambda self, work_size: 1)
    expected = explorer.fit(table, "y", **parameters)
    monkeypatch.setattr(WorkerPool, "choose_worker_count", lambda self, work_size: 3)
    assert describe_nodes(explorer.fit(table, "y", **parameters)) == describe_nodes(expected)
