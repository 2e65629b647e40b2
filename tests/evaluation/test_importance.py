import numpy as np
import pandas as pd
from pytest import approx
from sklearn.tree import DecisionTreeRegressor

import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.importance import compute_gain_importances, compute_permutation_importances
from explorer.evaluation.metrics import compute_metrics
from tests.evaluation.helpers import fit_sample


def test_gain_importances_match_scikit_learn():
    tree, train, _ = fit_sample("diabetes", "progression", max_depth=2)
    reference_tree = DecisionTreeRegressor(max_depth=2).fit(train[tree.features], train["progression"])
    importances = compute_gain_importances(tree)
    assert [importances.get(name, 0) for name in tree.features] == approx(reference_tree.feature_importances_)


def test_permutation_importance_is_near_zero_for_overfitted_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2_000, 2)), columns=["noise", "signal"])
    table["y"] = (table["signal"] > 0) ^ (rng.random(2_000) < 0.1)
    test_set = build_evaluation_set(explorer.fit(table[:1_000], "y"), table[1_000:])
    original_values = test_set.feature_values.copy()
    importances = compute_permutation_importances(test_set)
    assert list(importances) == ["signal", "noise"]
    assert importances["signal"] == approx(compute_metrics(test_set).accuracy - 0.5, abs=0.03)
    assert abs(importances["noise"]) < 0.03
    assert (test_set.feature_values == original_values).all()
