"""Classification and regression metrics."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.intervals import compute_sample_size, compute_wilson_intervals
from explorer.formatting import normalize_number
from explorer.tree.array_types import FloatArray
from explorer.tree.model.tree_model import TreeModel

# The ratio of the largest class to the smallest from which classes are imbalanced.
_MIN_IMBALANCE_RATIO = 3


@dataclass(frozen=True, eq=False)
class ClassificationMetrics:
    classes: tuple[Any, ...]
    confusion_matrix: FloatArray  # weighted row counts, indexed by (actual, predicted)
    baseline_class: Any  # the majority class of the training rows
    sample_size: float  # differs from `row_count` for weights that are not counts

    @property
    def row_count(self) -> float:
        return normalize_number(self.confusion_matrix.sum())

    @property
    def correct_count(self) -> float:
        return normalize_number(self.confusion_matrix.trace())

    @property
    def accuracy(self) -> float:
        return min(self.correct_count / self.row_count, 1.0)

    @property
    def score(self) -> float:
        return self.accuracy

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        lows, highs = compute_wilson_intervals(np.array([self.accuracy]), np.array([self.sample_size]))
        return float(lows[0]), float(highs[0])

    @property
    def baseline_accuracy(self) -> float:
        return float(self.confusion_matrix[self.classes.index(self.baseline_class)].sum() / self.row_count)

    @property
    def class_report(self) -> pd.DataFrame:
        """Precision is NaN for a class that is never predicted, and recall for a class that never occurs."""
        # A Series divides by zero without a warning.
        correct_counts = pd.Series(self.confusion_matrix.diagonal())
        actual_counts = self.confusion_matrix.sum(axis=1)
        predicted_counts = self.confusion_matrix.sum(axis=0)
        return pd.DataFrame(
            {
                "class": [str(label) for label in self.classes],
                "rows": actual_counts,
                "precision": correct_counts / predicted_counts,
                "recall": correct_counts / actual_counts,
                "F1": 2 * correct_counts / (actual_counts + predicted_counts),
            }
        )

    @property
    def balanced_accuracy(self) -> float:
        return float(self.class_report["recall"].mean())

    @property
    def is_imbalanced(self) -> bool:
        class_counts = self.confusion_matrix.sum(axis=1)
        return bool(class_counts.max() >= _MIN_IMBALANCE_RATIO * class_counts[class_counts > 0].min())


@dataclass(frozen=True)
class RegressionErrors:
    r2: float  # NaN for a constant target
    rmse: float
    mae: float


@dataclass(frozen=True)
class RegressionMetrics:
    row_count: float
    tree_errors: RegressionErrors
    baseline_errors: RegressionErrors  # of predicting the training mean for every row

    @property
    def score(self) -> float:
        return self.tree_errors.r2


type Metrics = ClassificationMetrics | RegressionMetrics


def compute_metrics(evaluation_set: EvaluationSet) -> Metrics:
    """`evaluation_set` must have at least one row."""
    tree, y_true, y_pred = evaluation_set.tree, evaluation_set.y_true, evaluation_set.y_pred
    weights = evaluation_set.weights
    if tree.is_regression:
        return RegressionMetrics(
            evaluation_set.weighted_row_count,
            _compute_regression_errors(y_pred - y_true, y_true, weights),
            _compute_regression_errors(tree.root.prediction - y_true, y_true, weights),
        )
    class_count = len(evaluation_set.classes)
    pair_counts = np.bincount((y_true * class_count + y_pred).astype(np.int64), weights, class_count**2)
    confusion_matrix = pair_counts.astype(np.float64).reshape(class_count, class_count)
    return ClassificationMetrics(
        evaluation_set.classes, confusion_matrix, get_majority_class(tree), compute_sample_size(weights)
    )


def get_majority_class(tree: TreeModel) -> Any:
    """Return the most frequent training class. Class weights and a cut-off can make the root predict another."""
    return tree.classes[int(tree.root.class_totals.argmax())]


def compute_training_score(tree: TreeModel) -> float:
    """Return the accuracy or R² on the training rows."""
    if tree.is_regression:
        return convert_loss_to_score(tree.training_loss, tree.root.impurity)
    row_indices = np.unique(tree.row_indices) if tree.blends_missing else tree.root.row_indices
    weights = tree.dataset.get_sample_weights(row_indices)
    is_correct = (tree.predict_encoded(tree.dataset.feature_values) == tree.dataset.target.values)[row_indices]
    return float(weights[is_correct].sum() / weights.sum())


def compute_variance(values: FloatArray, weights: FloatArray) -> float:
    return float(np.average(np.square(values - np.average(values, weights=weights)), weights=weights))


def convert_loss_to_score(mean_loss: float, target_variance: float | None) -> float:
    """Return the accuracy if `target_variance` is None, and otherwise R², which is NaN for a variance of 0."""
    if target_variance is None:
        return 1 - mean_loss
    return 1 - mean_loss / target_variance if target_variance else math.nan


def _compute_regression_errors(residuals: FloatArray, y_true: FloatArray, weights: FloatArray) -> RegressionErrors:
    # The squares of unscaled values can underflow or overflow.
    scale = float(max(np.abs(residuals).max(), np.abs(y_true).max())) or 1.0
    scaled_mse = float(np.average(np.square(residuals / scale), weights=weights))
    # Rounding can give a constant target a variance above 0, so test its range.
    r2 = convert_loss_to_score(scaled_mse, compute_variance(y_true / scale, weights)) if np.ptp(y_true) else math.nan
    return RegressionErrors(r2, math.sqrt(scaled_mse) * scale, float(np.average(np.abs(residuals), weights=weights)))
