"""Training, cross-validated and test error against the size of the tree, or against the number of training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from explorer.evaluation.cross_validation import create_evaluation_folds
from explorer.evaluation.evaluation_set import EvaluationSet, build_evaluation_set
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.fit import fit_dataset
from explorer.tree.folds import Fold, repeat_counted_rows
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, run_jobs
from explorer.tree.parameters import TreeParameters
from explorer.tree.pruning.alpha_selection import PruningPath, get_fold_alphas, regrow_tree
from explorer.tree.pruning.costs import RELATIVE_TOLERANCE, NodeCosts
from explorer.tree.pruning.validation import RoutedRows, estimate_losses, route_dataset_rows, sum_pruned_losses
from explorer.tree.shuffling import shuffle_dataset_rows

type CurveAxis = Literal["depth", "leaves", "rows"]
type _CostSummer = Callable[[NodeCosts], FloatArray]

_LEARNING_FRACTIONS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
_MAX_REFITTED_DEPTH_COUNT = 10


class ErrorSeries(NamedTuple):
    """Error rates, or mean squared errors."""

    means: FloatArray
    standard_errors: FloatArray


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Each array has one element for each of `sizes`, which ascend."""

    axis: CurveAxis
    sizes: IntArray
    training: FloatArray
    validation: ErrorSeries | None  # None without folds
    test: ErrorSeries | None  # None without test rows
    fold_count: int
    alphas: FloatArray | None = None  # that give each leaf count

    @property
    def best_index(self) -> int | None:
        """The smallest size with the least cross-validated error."""
        if self.validation is None:
            return None
        means = self.validation.means
        return int(np.argmax(means <= means.min() * (1 + RELATIVE_TOLERANCE)))

    def to_frame(self) -> pd.DataFrame:
        columns = {self.axis: self.sizes, "alpha": self.alphas, "training_error": self.training}
        for name, series in (("cross_validated", self.validation), ("test", self.test)):
            if series:
                columns |= {f"{name}_error": series.means, f"{name}_standard_error": series.standard_errors}
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})


def compute_size_curve(
    tree: TreeModel,
    parameters: TreeParameters,
    axis: Literal["depth", "leaves"],
    test_rows: pd.DataFrame | None,
    is_cross_validated: bool = True,
    on_progress: ProgressCallback | None = None,
) -> ErrorCurve:
    """Cut the unpruned `tree` at each depth, or prune it at each alpha. One tree for each fold serves every size."""
    alphas = None
    if axis == "leaves":
        path = PruningPath(tree, parameters.ccp_cost)
        alphas = path.choose_alphas()
        sizes = path.count_leaves(alphas)[::-1]
    else:
        sizes = np.arange(tree.depth + 1)

    def create_summer(source: TreeModel) -> _CostSummer:
        if alphas is None:
            return lambda costs: _sum_to_depths(source, costs, len(sizes))
        source_path = PruningPath(source, parameters.ccp_cost)
        source_alphas = alphas if source is tree else get_fold_alphas(alphas)
        return lambda costs: source_path.compute_total_costs(costs, source_alphas[::-1])

    def evaluate_fold(fold: Fold, on_progress: ProgressCallback | None, thread_count: int) -> FloatArray:
        fold_tree = regrow_tree(tree, fold, on_progress, thread_count)
        rows = route_dataset_rows(fold_tree, fold.validation_indices, fold.validation_weights)
        return sum_pruned_losses(fold_tree, rows, create_summer(fold_tree))

    folds = create_evaluation_folds(tree.dataset, parameters.fold_count) if is_cross_validated else []
    fold_moments = run_jobs(evaluate_fold, folds, on_progress)
    sum_costs, test_series = create_summer(tree), None
    training_moments = sum_pruned_losses(tree, route_training_rows(tree), sum_costs)
    if test_rows is not None and (test_set := build_evaluation_set(tree, test_rows)):
        test_moments = sum_pruned_losses(tree, route_evaluation_set(test_set), sum_costs)
        test_series = _create_series(test_moments, _count_test_observations(test_set))
    return ErrorCurve(
        axis,
        sizes,
        training_moments[1] / training_moments[0],
        _create_series(np.sum(fold_moments, axis=0), _count_observations(tree.dataset)) if folds else None,
        test_series,
        len(folds),
        None if alphas is None else alphas[::-1],
    )


def compute_refitted_depth_curve(
    tree: TreeModel,
    parameters: TreeParameters,
    test_rows: pd.DataFrame | None,
    is_cross_validated: bool = True,
    on_progress: ProgressCallback | None = None,
) -> ErrorCurve:
    """Fit and prune a tree for each depth limit. C4.5 needs this, because its pruning depends on the limit."""
    depth_count = min(tree.depth, _MAX_REFITTED_DEPTH_COUNT)
    depths = np.unique(np.append(0, np.geomspace(1, max(tree.depth, 1), 2 * depth_count).round())).astype(np.int64)
    recipes = [_Recipe(replace(parameters, max_depth=depth), 1.0) for depth in depths.tolist()]
    folds = create_evaluation_folds(tree.dataset, parameters.fold_count) if is_cross_validated else []
    return _refit_recipes(tree, "depth", depths, recipes, folds, test_rows, on_progress)


def compute_learning_curve(
    tree: TreeModel,
    parameters: TreeParameters,
    test_rows: pd.DataFrame | None,
    on_progress: ProgressCallback | None = None,
) -> ErrorCurve | None:
    """Fit the whole recipe on growing, nested samples of each fold's training rows. None for a single row.

    All three errors are means over the folds' trees.
    """
    folds = create_evaluation_folds(tree.dataset, parameters.fold_count)
    if not folds:
        return None
    row_count = _count_observations(tree.dataset) * (1 - 1 / len(folds))
    sizes = np.unique(np.maximum(np.round(np.multiply(_LEARNING_FRACTIONS, row_count)), 1)).astype(np.int64)
    recipes = [_Recipe(parameters, size / sizes[-1]) for size in sizes]
    return _refit_recipes(tree, "rows", sizes, recipes, folds, test_rows, on_progress)


def route_training_rows(tree: TreeModel) -> RoutedRows:
    return route_dataset_rows(tree, tree.row_indices, tree.dataset.get_sample_weights(tree.row_indices))


def route_evaluation_set(evaluation_set: EvaluationSet) -> RoutedRows:
    return RoutedRows(evaluation_set.node_ids, evaluation_set.y_true, evaluation_set.weights)


class _Recipe(NamedTuple):
    parameters: TreeParameters
    row_fraction: float


def _refit_recipes(
    tree: TreeModel,
    axis: CurveAxis,
    sizes: IntArray,
    recipes: Sequence[_Recipe],
    folds: list[Fold],
    test_rows: pd.DataFrame | None,
    on_progress: ProgressCallback | None,
) -> ErrorCurve:
    dataset = tree.dataset
    test_set = None
    # A fold's tree may use features that `tree` does not.
    if test_rows is not None and set(tree.features) <= set(test_rows.columns):
        test_set = build_evaluation_set(tree, test_rows)
        test_set = replace(test_set, feature_values=tree.encode_rows(test_set.rows, list(range(len(tree.features)))))

    def evaluate_job(
        job: tuple[_Recipe, Fold | None], on_progress: ProgressCallback | None, threads: int
    ) -> FloatArray:
        """Return the moments of the loss on the training, validation and test rows, with shape (3, 3)."""
        recipe, fold = job
        data = _sample_rows(fold.get_training_data(dataset) if fold else TrainingData(dataset), recipe.row_fraction)
        fitted = fit_dataset(
            data.dataset, recipe.parameters, data.row_indices, tree.forced_splits, on_progress, threads
        )
        moments = np.zeros((3, 3))
        moments[0] = _sum_dataset_losses(
            fitted, fitted.row_indices, data.dataset.get_sample_weights(fitted.row_indices)
        )
        if fold:
            moments[1] = _sum_dataset_losses(fitted, fold.validation_indices, fold.validation_weights)
        if test_set:
            moments[2] = _sum_losses(fitted, test_set.feature_values, test_set.y_true, test_set.weights)
        return moments

    # Against depth, the training and test errors are those of the tree that all training rows give.
    sources: list[Fold | None] = [*folds, None] if axis == "depth" else [*folds]
    jobs = [(recipe, fold) for recipe in recipes for fold in sources]
    results = np.reshape(run_jobs(evaluate_job, jobs, on_progress, DEFAULT_THREAD_COUNT), (len(recipes), -1, 3, 3))
    totals = (results[:, -1] if axis == "depth" else results.sum(axis=1)).transpose(1, 2, 0)
    return ErrorCurve(
        axis,
        sizes,
        totals[0, 1] / totals[0, 0],
        _create_series(results[:, :, 1].sum(axis=1).T, _count_observations(dataset)) if folds else None,
        _create_series(totals[2], _count_test_observations(test_set)) if test_set else None,
        len(folds),
    )


def _sample_rows(data: TrainingData, fraction: float) -> TrainingData:
    if fraction == 1:
        return data
    dataset = data.dataset
    row_indices, weights = repeat_counted_rows(dataset, data.select_rows())
    sample = shuffle_dataset_rows(dataset, row_indices, seed=0)[: max(round(fraction * len(row_indices)), 1)]
    if dataset.sample_weights is not None and (weights == 1).all():
        dataset = replace(dataset, sample_weights=np.bincount(sample, minlength=dataset.row_count).astype(np.float64))
    return TrainingData(dataset, np.unique(sample))


def _sum_to_depths(tree: TreeModel, costs: NodeCosts, depth_count: int) -> FloatArray:
    changes = np.bincount(tree.depths, costs.changes, depth_count)[: depth_count - 1]
    return np.maximum(costs.leaf_costs[0] + np.append(0.0, changes.cumsum()), 0)


def _sum_dataset_losses(tree: TreeModel, row_indices: IntArray, weights: FloatArray) -> FloatArray:
    values = tree.dataset.feature_values.take(row_indices, axis=1)
    return _sum_losses(tree, values, tree.dataset.target.values[row_indices], weights)


def _sum_losses(tree: TreeModel, values: FloatArray, y_true: FloatArray, weights: FloatArray) -> FloatArray:
    losses = tree.compute_losses(tree.predict_encoded(values), y_true)
    with np.errstate(over="ignore"):
        return np.array([weights.sum(), losses @ weights, np.square(losses) @ weights])


def _create_series(moments: FloatArray, sample_size: float) -> ErrorSeries:
    return ErrorSeries(*estimate_losses(moments, sample_size))


def _count_observations(dataset: Dataset) -> int:
    return len(repeat_counted_rows(dataset, np.arange(dataset.row_count))[0])


def _count_test_observations(test_set: EvaluationSet) -> float:
    """Only whole-number weights count as rows."""
    return test_set.weighted_row_count if (test_set.weights % 1 == 0).all() else len(test_set)
