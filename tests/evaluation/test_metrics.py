import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sklearn_metrics

import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.intervals import compute_wilson_intervals
from explorer.evaluation.metrics import (
    compute_metrics,
    compute_training_score,
)
from tests.evaluation.helpers import fit_sample


def test_classification_metrics_match_scikit_learn():
    tree, train, test_set = fit_sample("penguins", "species", max_depth=2)
    y_true, y_pred = test_set.rows["species"], tree.predict(test_set.rows)
    metrics = compute_metrics(test_set)
    assert metrics.score == metrics.accuracy == approx(sklearn_metrics.accuracy_score(y_true, y_pred))
    assert metrics.balanced_accuracy == approx(sklearn_metrics.balanced_accuracy_score(y_true, y_pred))
    assert (metrics.confusion_matrix == sklearn_metrics.confusion_matrix(y_true, y_pred)).all()
    expected_report = np.transpose(sklearn_metrics.precision_recall_fscore_support(y_true, y_pred, average=None))
    assert metrics.class_report[["precision", "recall", "F1", "rows"]].to_numpy() == approx(expected_report)
    assert metrics.baseline_accuracy == approx((y_true == "Adelie").mean())
    assert compute_training_score(tree) == sklearn_metrics.accuracy_score(train["species"], tree.predict(train))


def test_regression_metrics_match_scikit_learn():
    tree, train, test_set = fit_sample("diabetes", "progression", max_depth=3)
    metrics, y_true = compute_metrics(test_set), test_set.rows["progression"]
    for errors, y_pred in (
        (metrics.tree_errors, tree.predict(test_set.rows)),
        (metrics.baseline_errors, np.full(len(y_true), train["progression"].mean())),
    ):
        assert errors.r2 == approx(sklearn_metrics.r2_score(y_true, y_pred))
        assert errors.rmse == approx(sklearn_metrics.root_mean_squared_error(y_true, y_pred))
        assert errors.mae == approx(sklearn_metrics.mean_absolute_error(y_true, y_pred))
    assert metrics.score == metrics.tree_errors.r2
    assert compute_training_score(tree) == approx(sklearn_metrics.r2_score(train["progression"], tree.predict(train)))


def test_r2_is_nan_for_constant_target():
    table = pd.DataFrame({"x": [1, 2, 3], "y": 0.1})
    tree = explorer.fit(table, "y", criterion="squared_error")
    assert math.isnan(compute_training_score(tree))
    assert math.isnan(compute_metrics(build_evaluation_set(tree, table)).score)


@pytest.mark.parametrize(
    ("success_count", "trial_count", "expected_interval"),
    [(0, 5, (0, 0.4345)), (4, 5, (0.3755, 0.9638)), (5, 5, (0.5655, 1)), (277, 327, (0.8041, 0.8820))],
)
def test_wilson_interval_has_95_percent_level(success_count, trial_count, expected_interval):
    bounds = compute_wilson_intervals(np.array([success_count / trial_count]), np.array([trial_count]))
    assert tuple(np.ravel(bounds)) == approx(expected_interval, abs=1e-4)


def test_importing_evaluation_does_not_import_scipy_stats():
    source = "import sys; from explorer.evaluation import comparison, metrics; assert 'scipy.stats' not in sys.modules"
    subprocess.run([sys.executable, "-c", source], check=True)
