"""Cross-validation of the whole recipe: each fold grows its own tree, and prunes it using only its training rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.evaluation.metrics import compute_variance, convert_loss_to_score
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.fit import fit_dataset
from explorer.tree.folds import Fold, assign_folds, find_fold_groups, repeat_counted_rows
from explorer.tree.model.split import ForcedSplits
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import ProgressCallback, run_jobs
from explorer.tree.parameters import TreeParameters

_MAX_ROWS_FOR_TEN_FOLDS = 20_000


@dataclass(frozen=True, eq=False)
class CrossValidationResult:
    """Scores are accuracy, or R² relative to the target variance of the full dataset."""

    score: float
    fold_scores: tuple[float, ...]
    fold_leaf_counts: tuple[int, ...]
    # Each dataset row's out-of-fold probabilities, of shape (rows, 2), and NaN at a weight of 0. Two classes only.
    probabilities: FloatArray | None


class _FoldResult(NamedTuple):
    mean_loss: float
    leaf_count: int
    probabilities: FloatArray | None


def cross_validate(
    dataset: Dataset,
    parameters: TreeParameters,
    forced_splits: ForcedSplits | None = None,
    on_progress: ProgressCallback | None = None,
) -> CrossValidationResult | None:
    """Return None if `dataset` has only one row."""
    folds = create_evaluation_folds(dataset, parameters.fold_count)
    if not folds:
        return None
    is_binary = len(dataset.target.classes) == 2

    def evaluate_fold(fold: Fold, on_progress: ProgressCallback | None, thread_count: int) -> _FoldResult:
        data = fold.get_training_data(dataset)
        tree = fit_dataset(data.dataset, parameters, data.row_indices, forced_splits, on_progress, thread_count)
        mean_loss = compute_mean_loss(tree, fold.validation_indices, fold.validation_weights)
        values = dataset.feature_values.take(fold.validation_indices, axis=1)
        return _FoldResult(mean_loss, tree.leaf_count, tree.predict_proba_encoded(values) if is_binary else None)

    results = run_jobs(evaluate_fold, folds, on_progress)
    losses, fold_weights = [result.mean_loss for result in results], [fold.validation_weights.sum() for fold in folds]
    target_variance = None
    if dataset.target.is_regression:
        weights = dataset.get_sample_weights(np.arange(dataset.row_count))
        target_variance = compute_variance(dataset.target.values, weights)
    return CrossValidationResult(
        convert_loss_to_score(float(np.average(losses, weights=fold_weights)), target_variance),
        tuple(convert_loss_to_score(loss, target_variance) for loss in losses),
        tuple(result.leaf_count for result in results),
        _merge_probabilities(dataset.row_count, folds, results) if is_binary else None,
    )


def create_evaluation_folds(dataset: Dataset, fold_count: int | None) -> list[Fold]:
    """Return folds that keep copies of a row together. A `fold_count` of None depends on the row count."""
    row_indices = np.arange(dataset.row_count)
    if fold_count is None:
        fold_count = 10 if len(repeat_counted_rows(dataset, row_indices)[0]) <= _MAX_ROWS_FOR_TEN_FOLDS else 5
    return assign_folds(dataset, row_indices, fold_count, fold_count, find_fold_groups(dataset))


def compute_mean_loss(tree: TreeModel, row_indices: IntArray, weights: FloatArray) -> float:
    """Return the error rate or the mean squared error on rows of `tree.dataset`."""
    y_pred = tree.predict_encoded(tree.dataset.feature_values.take(row_indices, axis=1))
    return float(np.average(tree.compute_losses(y_pred, tree.dataset.target.values[row_indices]), weights=weights))


def _merge_probabilities(row_count: int, folds: list[Fold], results: list[_FoldResult]) -> FloatArray:
    """A row whose count is divided between folds gets the weighted mean of its predictions."""
    sums = np.zeros((row_count, 2))
    for fold, result in zip(folds, results, strict=True):
        sums[fold.validation_indices] += fold.validation_weights[:, None] * np.asarray(result.probabilities)
    with np.errstate(invalid="ignore"):
        return sums / sums.sum(axis=1, keepdims=True)
