import math

import numpy as np
import pytest

import explorer
from explorer.evaluation.cross_validation import cross_validate
from explorer.evaluation.curves import compute_learning_curve, compute_refitted_depth_curve, compute_size_curve
from explorer.plotting.charts.error_curves import plot_error_curve
from explorer.tree.parameters import TreeParameters
from tests.support.strategies import make_mixed_table


def make_tables(is_regression):
    return (make_mixed_table(seed, 150, is_regression).drop(columns="high_cardinality") for seed in (0, 1))


def compute_losses(tree, rows):
    predictions = tree.predict(rows)
    return (predictions - rows["y"]) ** 2 if tree.is_regression else predictions != rows["y"]


@pytest.mark.parametrize(
    ("is_regression", "algorithm"), [(False, "cart"), (True, "cart"), (False, "id3"), (False, "c45")]
)
def test_depth_curve_equals_fits_with_each_depth_limit(is_regression, algorithm):
    table, test_rows = make_tables(is_regression)
    tree = explorer.fit(table, "y", algorithm=algorithm).unpruned_tree
    parameters = TreeParameters(algorithm, fold_count=4)
    if algorithm == "c45":
        curve = compute_refitted_depth_curve(tree, parameters, test_rows)
    else:
        curve = compute_size_curve(tree, parameters, "depth", test_rows)
    for depth in range(4):
        limited_tree = explorer.fit(table, "y", algorithm=algorithm, max_depth=depth)
        test_losses = compute_losses(limited_tree, test_rows)
        score = cross_validate(tree.dataset, parameters.update(max_depth=depth)).score
        assert curve.sizes[depth] == depth
        assert curve.training[depth] == pytest.approx(compute_losses(limited_tree, table).mean())
        assert curve.test.means[depth] == pytest.approx(test_losses.mean())
        assert curve.test.standard_errors[depth] == pytest.approx(test_losses.std(ddof=0) / math.sqrt(150))
        assert curve.validation.means[depth] == pytest.approx(
            (1 - score) * (tree.root.impurity if is_regression else 1)
        )


def test_leaf_curve_equals_trees_pruned_at_its_alphas():
    table, test_rows = make_tables(False)
    tree = explorer.fit(table, "y")
    curve = compute_size_curve(tree, TreeParameters(), "leaves", test_rows)
    trees = [tree.prune(alpha) for alpha in curve.alphas]
    assert curve.sizes.tolist() == [pruned.leaf_count for pruned in trees]
    assert curve.test.means == pytest.approx([compute_losses(pruned, test_rows).mean() for pruned in trees])
    score = cross_validate(tree.dataset, TreeParameters(ccp_alpha=curve.alphas[2])).score
    assert curve.validation.means[2] == pytest.approx(1 - score)
    assert curve.to_frame().columns.tolist()[:4] == ["leaves", "alpha", "training_error", "cross_validated_error"]


def test_learning_curve_ends_at_cross_validated_error():
    table, parameters = explorer.load_sample("iris"), TreeParameters(pruning="auto", fold_count=3)
    tree = explorer.fit(table, "species")
    curve = compute_learning_curve(tree, parameters, None)
    assert (curve.sizes.tolist(), curve.test) == ([5, 10, 20, 35, 50, 75, 100], None)
    assert curve.validation.means[-1] == pytest.approx(1 - cross_validate(tree.dataset, parameters).score)
    assert curve.validation.means[0] > 0.3 > curve.validation.means[-1]


def test_chart_has_size_on_x_axis_and_errors_with_bars_on_y_axis():
    table, test_rows = make_tables(False)
    tree = explorer.fit(table, "y")
    curve = compute_size_curve(tree, TreeParameters(), "depth", test_rows)
    figure = plot_error_curve(curve, tree, current_size=3)
    training, validation, test = figure["data"]
    assert (training["name"], training["x"], training["y"]) == ("training", [*range(tree.depth + 1)], [*curve.training])
    for trace, name, series in ((validation, "cross-validated", curve.validation), (test, "test", curve.test)):
        assert (trace["name"], trace["y"], trace["error_y"]["array"]) == (name, *map(list, series))
    assert [annotation["x"] for annotation in figure["layout"]["annotations"]] == [np.argmin(curve.validation.means), 3]
    assert len(plot_error_curve(curve, tree, 3, has_test=False)["data"]) == 2
