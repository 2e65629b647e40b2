"""The errors of a two-class tree at every probability cut-off."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.tree.array_types import BoolArray, FloatArray

_MAX_DECIMAL_COUNT = 15


class ErrorCosts(NamedTuple):
    false_positive: float
    false_negative: float

    @property
    def cutoff(self) -> float:
        """The probability at which both predictions have the same expected cost."""
        return self.false_positive / (self.false_positive + self.false_negative)


@dataclass(frozen=True, eq=False)
class CutoffCurve:
    """Point `i` predicts the positive class for the rows with the `i` highest probabilities. Counts are weighted."""

    probabilities: FloatArray  # distinct and descending; one fewer than the points
    true_positives: FloatArray
    false_positives: FloatArray

    @property
    def recalls(self) -> FloatArray:
        return self.true_positives / float(self.true_positives[-1])

    @property
    def false_positive_rates(self) -> FloatArray:
        return self.false_positives / float(self.false_positives[-1])

    @property
    def precisions(self) -> FloatArray:
        """Point 0 predicts no row, so it repeats the precision of point 1."""
        precisions = self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]
        return np.append(precisions[0], precisions)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.recalls, self.false_positive_rates))

    @property
    def first_index(self) -> int:
        """No cut-off excludes a probability of 1, so point 0 may be unreachable."""
        return int(self.probabilities[0] == 1)

    def compute_costs(self, costs: ErrorCosts) -> FloatArray:
        false_negatives = float(self.true_positives[-1]) - self.true_positives
        return costs.false_positive * self.false_positives + costs.false_negative * false_negatives

    def get_cutoff(self, index: int) -> float:
        """Return the shortest decimal strictly between two probabilities, so that rounding cannot move a row."""
        high = float(self.probabilities[index - 1]) if index else 1.0
        low = float(self.probabilities[index]) if index < len(self.probabilities) else 0.0
        candidates = (round((low + high) / 2, count) for count in range(1, _MAX_DECIMAL_COUNT))
        return next((value for value in candidates if low < value < high), high)

    def find_best_cutoff(self, costs: ErrorCosts | None) -> float:
        """Minimize the total of `costs` or, if it is None, maximize the balanced accuracy."""
        costs = costs or ErrorCosts(float(self.true_positives[-1]), float(self.false_positives[-1]))
        return self.get_cutoff(self.first_index + int(self.compute_costs(costs)[self.first_index :].argmin()))


def build_cutoff_curve(probabilities: FloatArray, is_positive: BoolArray, weights: FloatArray) -> CutoffCurve | None:
    """Return None unless there are positive and negative rows."""
    is_used = (weights > 0) & ~np.isnan(probabilities)
    probabilities, is_positive, weights = probabilities[is_used], is_positive[is_used], weights[is_used]
    if is_positive.all() or not is_positive.any():
        return None
    negated_probabilities, ranks = np.unique(-probabilities, return_inverse=True)
    true_positives = np.append(0.0, np.bincount(ranks, weights * is_positive).cumsum())
    false_positives = np.append(0.0, np.bincount(ranks, weights * ~is_positive).cumsum())
    return CutoffCurve(0.0 - negated_probabilities, true_positives, false_positives)


def compute_cutoff_curve(evaluation_set: EvaluationSet, class_index: int) -> CutoffCurve | None:
    probabilities = evaluation_set.probabilities[:, class_index]
    return build_cutoff_curve(probabilities, evaluation_set.y_true == class_index, evaluation_set.weights)


def find_current_index(evaluation_set: EvaluationSet, class_index: int) -> int:
    """Return the point of `compute_cutoff_curve` at which the tree predicts."""
    return len(np.unique(evaluation_set.probabilities[evaluation_set.y_pred == class_index, class_index]))
