import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluation.comparison import run_paired_test
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.gains import compute_gains_curve
from explorer.evaluation.metrics import compute_metrics, compute_training_score
from explorer.evaluation.segments import resolve_outcome
from explorer.explanation.segments import build_segment_table


def generate_table(seed, is_regression=False):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.normal(size=150), "z": rng.choice(list("abc"), 150), "n": rng.integers(0, 5, 150)})
    values = table["x"] + (table["z"] == "a") + rng.normal(size=150)
    return table.assign(y=values if is_regression else np.where(values > 1, "yes", "no"))


def repeat_rows(table):
    return table.loc[table.index.repeat(table["n"])].drop(columns="n")


@pytest.mark.parametrize("is_regression", [False, True])
def test_whole_weights_give_scores_of_repeated_rows(is_regression):
    train, test = generate_table(0, is_regression), generate_table(1, is_regression)

    def compute_scores(train, test, **parameters):
        tree, stump = (explorer.fit(train, "y", max_depth=depth, **parameters) for depth in (3, 1))
        test_set = build_evaluation_set(tree, test)
        metrics = compute_metrics(test_set)
        details = vars(metrics.tree_errors).values() if is_regression else metrics.accuracy_interval
        return [
            *(metrics.row_count, metrics.score, compute_training_score(tree), *details),
            run_paired_test(build_evaluation_set(stump, test), test_set).p_value,
            *compute_gains_curve(resolve_outcome(tree), test_set).rates,
            *build_segment_table(tree, rows=test).select_dtypes(["number", "bool"]).to_numpy(float).flat,
        ]

    expected = compute_scores(repeat_rows(train), repeat_rows(test))
    assert compute_scores(train, test, sample_weight="n") == pytest.approx(expected, nan_ok=True)


def test_interval_ignores_scale_of_fractional_weights():
    tree, test = explorer.fit(generate_table(0), "y", sample_weight="n"), generate_table(1)
    intervals = [
        compute_metrics(build_evaluation_set(tree, test.assign(n=n))).accuracy_interval for n in (1, 0.01, 99.5)
    ]
    assert intervals[1:] == [pytest.approx(intervals[0])] * 2


def test_baseline_is_majority_class_whatever_root_predicts():
    tree = explorer.fit(generate_table(0), "y", class_weight={"yes": 20}, max_depth=0)
    assert tree.root.prediction == "yes"
    assert compute_metrics(build_evaluation_set(tree, generate_table(1))).baseline_class == "no"


def test_scores_use_blended_predictions_of_c45():
    train, test = (generate_table(seed).assign(x=lambda rows: rows["x"].mask(rows["n"] < 2)) for seed in (0, 1))
    tree = explorer.fit(train, "y", algorithm="c45").apply_cutoff("yes", 0.4)
    assert not tree.leaf_mask[tree.apply(test)].all()
    assert compute_metrics(build_evaluation_set(tree, test)).accuracy == (tree.predict(test) == test["y"]).mean()
    assert compute_training_score(tree) == (tree.predict(train) == train["y"]).mean()
