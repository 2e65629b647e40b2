"""Cumulative gains: what the rows with the best predictions hold."""

from dataclasses import dataclass

import numpy as np

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.segments import Outcome
from explorer.tree.array_types import FloatArray

# Index `i` of a curve describes the top `i + 1` percent of the rows.
ROW_SHARES = np.arange(1, 101) / 100


@dataclass(frozen=True, eq=False)
class GainsCurve:
    outcome: Outcome
    rates: FloatArray  # of the class, or the mean target, in each of `ROW_SHARES`

    @property
    def overall_rate(self) -> float:
        return float(self.rates[-1])

    @property
    def has_ratios(self) -> bool:
        """Whether `lifts` and `captured_shares` are defined."""
        return self.outcome.has_ratios and self.overall_rate > 0

    @property
    def lifts(self) -> FloatArray:
        return self.rates / self.overall_rate

    @property
    def captured_shares(self) -> FloatArray:
        """The share of the class, or of the target's total."""
        return np.minimum(self.lifts * ROW_SHARES, 1).round(12)


def compute_gains_curve(outcome: Outcome, evaluation_set: EvaluationSet) -> GainsCurve:
    """Rows with equal predictions have no order, so a share that ends among them takes them in proportion."""
    _, ranks = np.unique(-outcome.sign * outcome.predict_rates(evaluation_set), return_inverse=True)
    weights = evaluation_set.weights / evaluation_set.weights.sum()
    row_shares = np.append(0, np.bincount(ranks, weights).cumsum())
    totals = np.append(0, np.bincount(ranks, weights * outcome.get_values(evaluation_set)).cumsum())
    rates = np.interp(ROW_SHARES, row_shares, totals) / ROW_SHARES
    return GainsCurve(outcome, rates if outcome.tree.is_regression else rates.round(12))
