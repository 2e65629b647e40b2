import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer.evaluation.comparison import (
    compute_mcnemar_p_value,
    compute_z_test_p_value,
    count_root_splits,
    find_first_difference,
    run_paired_test,
)
from tests.evaluation.helpers import fit_sample


@pytest.mark.parametrize(
    ("left_only_count", "right_only_count", "expected_p_value"),
    [(0, 0, 1), (0, 6, 2 / 2**6), (3, 3, 1), (12, 4, 2 * (1 + 16 + 120 + 560 + 1820) / 2**16)],
)
def test_mcnemar_p_value_is_exact(left_only_count, right_only_count, expected_p_value):
    assert compute_mcnemar_p_value(left_only_count, right_only_count) == approx(expected_p_value)


def test_z_test_requires_30_rows():
    assert compute_z_test_p_value(np.ones(29)) == 1
    assert compute_z_test_p_value(np.ones(30)) == 0


def test_first_difference_is_found_in_level_order():
    tree, _, _ = fit_sample("cancer", "diagnosis", max_depth=3)
    stump, _, _ = fit_sample("cancer", "diagnosis", max_depth=1)
    assert [node.id for node in find_first_difference(tree, stump)] == [1, 1]
    assert find_first_difference(tree, tree) is None


def test_first_difference_includes_missing_value_branch():
    trees = (explorer.fit(pd.DataFrame({"x": [1, 2, 8, 9, None], "y": [*"AABB", label]}), "y") for label in "AB")
    assert [node.id for node in find_first_difference(*trees)] == [0, 0]


def test_paired_test_applies_mcnemar_to_classification():
    left_tree, _, left_set = fit_sample("cancer", "diagnosis", max_depth=3)
    right_tree, _, right_set = fit_sample("cancer", "diagnosis", max_depth=1)
    test = left_set.rows
    disagreement_mask = left_tree.predict(test) != right_tree.predict(test)
    left_only_count = (disagreement_mask & (left_tree.predict(test) == test["diagnosis"])).sum()
    right_only_count = (disagreement_mask & (right_tree.predict(test) == test["diagnosis"])).sum()
    result = run_paired_test(left_set, right_set)
    assert result.disagreement_indices.tolist() == np.flatnonzero(disagreement_mask).tolist()
    assert result.is_left_better == (left_only_count > right_only_count)
    assert result.p_value == approx(compute_mcnemar_p_value(left_only_count, right_only_count))
    assert not run_paired_test(left_set, left_set).is_significant


def test_paired_test_compares_squared_errors_for_regression():
    _, _, shallow_set = fit_sample("diabetes", "progression", max_depth=2)
    _, _, unpruned_set = fit_sample("diabetes", "progression")
    squared_errors = [(test_set.y_pred - test_set.y_true) ** 2 for test_set in (shallow_set, unpruned_set)]
    result = run_paired_test(shallow_set, unpruned_set)
    assert result.is_left_better
    assert result.p_value == approx(stats.ttest_rel(*squared_errors).pvalue, abs=0.003)


def test_dominant_root_split_is_selected_in_every_subsample():
    table = pd.DataFrame({"a": list("pq") * 50, "b": range(100), "y": list("PQ") * 50})
    assert list(count_root_splits(explorer.fit(table, "y", algorithm="id3")).values()) == [100]


def test_root_split_varies_between_subsamples_when_gains_are_close():
    tree, _, _ = fit_sample("cancer", "diagnosis")
    assert len({split.column for split in count_root_splits(tree)}) > 2
