import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.plotting.node_charts import compute_feature_histogram, compute_target_histogram


def fit_root(values, labels, **parameters):
    return explorer.fit(pd.DataFrame({"x": values, "y": list(labels)}), "y", **parameters).root


def test_integer_feature_has_one_bin_per_value_with_marker_at_threshold():
    histogram = compute_feature_histogram(fit_root([1, 1, 2, 3, 5, None], "aaabbb"))
    assert histogram.weights.tolist() == [[2, 0], [1, 0], [0, 1], [0, 0], [0, 1]]
    assert (histogram.marker_index, histogram.axis_labels) == (2, ("1", "5"))


@pytest.mark.parametrize("thresholds", ["observed", "midpoint"])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e307])
def test_bins_on_each_side_of_marker_sum_to_branch(thresholds, scale):
    random = np.random.default_rng(0)
    values = random.normal(size=500)
    root = fit_root(values * scale, np.where(values + random.normal(size=500) > 0.5, "a", "b"), thresholds=thresholds)
    weights, marker_index, _ = compute_feature_histogram(root)
    assert 20 <= len(weights) <= 24
    assert weights[:marker_index].sum(axis=0).tolist() == root.children["False"].class_totals.tolist()
    assert weights[marker_index:].sum(axis=0).tolist() == root.children["True"].class_totals.tolist()


def test_marker_keeps_its_position_when_gap_separates_branches():
    histogram = compute_feature_histogram(fit_root([0, 1, 9, 10], "aabb", thresholds="midpoint"))
    assert np.flatnonzero(histogram.weights.sum(axis=1)).tolist() == [0, 1, 9, 10]
    assert histogram.marker_index == 6


def test_matching_category_is_left_of_marker():
    histogram = compute_feature_histogram(fit_root(list("pqqqrr"), "abbbaa"))
    assert histogram == (pytest.approx(np.array([[0, 3], [2, 0], [1, 0]])), 1, ("q", "p"))


def test_target_histogram_uses_range_of_root():
    root = fit_root([1, 2, 3, 4], [0.0, 0.5, 11.5, 12.0], max_depth=1)
    assert compute_target_histogram(root.children["True"]).weights[:, 0].tolist() == [0] * 11 + [2]
