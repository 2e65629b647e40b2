import numpy as np
import pytest
from sklearn import metrics

from explorer.evaluation.cutoff import ErrorCosts, build_cutoff_curve, compute_cutoff_curve, find_current_index
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.metrics import compute_metrics
from tests.evaluation.helpers import fit_sample

RNG = np.random.default_rng(0)
PROBABILITIES = RNG.choice([0, 0.1, 1 / 3, 0.34, 0.8, 1], 200)
IS_POSITIVE = RNG.random(200) < 0.1 + 0.7 * PROBABILITIES
WEIGHTS = RNG.integers(1, 5, 200).astype(float)
CURVE = build_cutoff_curve(PROBABILITIES, IS_POSITIVE, WEIGHTS)


def test_curve_matches_scikit_learn():
    arguments = {"y_true": IS_POSITIVE, "y_score": PROBABILITIES, "sample_weight": WEIGHTS}
    false_positive_rates, recalls, _ = metrics.roc_curve(**arguments, drop_intermediate=False)
    np.testing.assert_allclose([CURVE.false_positive_rates, CURVE.recalls], [false_positive_rates, recalls])
    np.testing.assert_allclose(CURVE.precisions[1:], metrics.precision_recall_curve(**arguments)[0][-2::-1])
    assert CURVE.auc == pytest.approx(metrics.roc_auc_score(**arguments))


def test_curve_requires_both_classes():
    assert build_cutoff_curve(PROBABILITIES, np.zeros(200, bool), WEIGHTS) is None


@pytest.mark.parametrize("costs", [ErrorCosts(1, 1), ErrorCosts(1, 4), ErrorCosts(50, 1), ErrorCosts(1, 50)])
def test_best_cutoff_has_least_cost(costs):
    def compute_cost(cutoff):
        is_wrong = (cutoff <= PROBABILITIES) != IS_POSITIVE
        return is_wrong * np.where(IS_POSITIVE, costs.false_negative, costs.false_positive) @ WEIGHTS

    assert compute_cost(CURVE.find_best_cutoff(costs)) == min(map(compute_cost, np.linspace(0, 1, 1001)))


@pytest.mark.parametrize("class_index", [0, 1])
def test_each_point_is_confusion_matrix_at_its_cutoff(class_index):
    tree, _, test_set = fit_sample("cancer", "diagnosis", min_samples_leaf=15)
    curve = compute_cutoff_curve(test_set, class_index)
    assert len(curve.recalls) > 4
    for index in range(curve.first_index, len(curve.recalls)):
        shifted_tree = tree.apply_cutoff(tree.classes[class_index], curve.get_cutoff(index))
        shifted_set = build_evaluation_set(shifted_tree, test_set.rows)
        column = compute_metrics(shifted_set).confusion_matrix[:, class_index]
        assert column[[class_index, 1 - class_index]].tolist() == [
            curve.true_positives[index],
            curve.false_positives[index],
        ]
        assert find_current_index(shifted_set, class_index) == index
