import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer
from explorer.tree.kernels.weakest_link import compute_collapse_alphas

CRITERIA = ["gini", "entropy", "squared_error"]


def fit_tree_and_estimator(criterion, seed, **kwargs):
    """Large leaves prevent ties, and multiples of 1/8 are exact in scikit-learn's float32."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({name: rng.permutation(3000) / 8 for name in "abcd"})
    signal = table["a"] + np.sin(table["b"] / 40) * 150 + rng.normal(size=len(table)) * 120
    y = signal if criterion == "squared_error" else pd.qcut(signal, 4, labels=False)
    estimator_class = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    estimator = estimator_class(criterion=criterion, min_samples_leaf=40, random_state=0, **kwargs).fit(table, y)
    tree = explorer.fit(
        table.assign(y=y), "y", criterion=criterion, min_samples_leaf=40, thresholds="midpoint", **kwargs
    )
    return table, tree, estimator


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(3))
def test_splits_and_predictions_match(criterion, seed):
    table, tree, estimator = fit_tree_and_estimator(criterion, seed, max_depth=4)
    arrays = estimator.tree_
    is_split = arrays.feature >= 0
    expected = zip(table.columns[arrays.feature[is_split]], arrays.threshold[is_split], strict=True)
    assert sorted((node.column, node.split.value) for node in tree.nodes if node.split) == sorted(expected)
    assert sorted(tree.impurities) == pytest.approx(sorted(arrays.impurity))
    rows = table.iloc[::-1] + 1 / 16
    assert tree.predict(rows).to_numpy() == pytest.approx(estimator.predict(rows))
    if criterion != "squared_error":
        assert tree.predict_proba(rows).to_numpy() == pytest.approx(estimator.predict_proba(rows))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruning_path_matches(criterion):
    table, tree, estimator = fit_tree_and_estimator(criterion, 5)
    expected_alphas = estimator.cost_complexity_pruning_path(table, tree.dataset.target.values).ccp_alphas[1:]
    assert np.unique(compute_collapse_alphas(tree.arrays.nodes))[1:] == pytest.approx(expected_alphas)
    for alpha in expected_alphas[::6] * 1.0001:
        _, tree, estimator = fit_tree_and_estimator(criterion, 5, ccp_alpha=alpha)
        assert tree.leaf_count == estimator.get_n_leaves()
        assert tree.predict(table).to_numpy() == pytest.approx(estimator.predict(table))


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("max_leaf_nodes", [2, 7, 20])
def test_best_first_growth_matches(criterion, max_leaf_nodes):
    table, tree, estimator = fit_tree_and_estimator(criterion, 1, max_leaf_nodes=max_leaf_nodes)
    arrays = estimator.tree_
    # scikit-learn numbers the children in the order in which it expands their parents.
    split_ids = sorted(np.flatnonzero(arrays.feature >= 0), key=arrays.children_left.__getitem__)
    nodes = [tree.nodes[node_id] for node_id in tree.node_ids_by_expansion]
    assert [node.split.value for node in nodes if node.split] == arrays.threshold[split_ids].tolist()
    assert tree.predict(table).to_numpy() == pytest.approx(estimator.predict(table))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_class_weights_match(criterion):
    table, tree, estimator = fit_tree_and_estimator(criterion, 2, max_depth=4, class_weight={0: 3.5, 2: 0.4})
    assert sorted(tree.impurities) == pytest.approx(sorted(estimator.tree_.impurity))
    assert tree.predict(table).tolist() == estimator.predict(table).tolist()
