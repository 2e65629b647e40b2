"""Leaves ranked by their rate of one class, or by their mean, and checked against test rows."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.intervals import compute_mean_intervals, compute_sample_sizes, compute_wilson_intervals
from explorer.formatting import normalize_number
from explorer.tree.array_types import BoolArray, FloatArray
from explorer.tree.model.tree_model import TreeModel

DIRECTIONS = ("high", "low")

# A segment is small below both of these sizes.
_MIN_ROW_COUNT, _MIN_ROW_SHARE = 30, 0.05
# In a large table it also needs this multiple of the square root of the row count, or this share of the class.
_MIN_SQUARE_ROOT_MULTIPLE, _MIN_CLASS_SHARE = 0.5, 0.02
_MIN_TEST_SAMPLE_SIZE = 5
# A segment fails if it significantly loses this fraction of its distance from the overall rate, or doubles it.
_MAX_LOST_FRACTION = 0.25


class Verdict(StrEnum):
    HOLDS = "holds up"
    FAILS = "does not hold up"
    INCONCLUSIVE = "could be chance"
    UNTESTED = "too few test rows"


class Segment(NamedTuple):
    """Counts are weighted. For a number target, a rate is a mean."""

    node_id: int
    row_count: float
    rate: float
    lift: float  # `rate` over the overall training rate; NaN if the target has negative values
    test_row_count: float
    test_rate: float  # NaN without test rows, like its 95% bounds
    test_rate_low: float
    test_rate_high: float
    verdict: Verdict | None  # None without a test set, and for the root
    is_small: bool


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the segments are ranked by: a class of the tree, or one of `DIRECTIONS` for a number target."""

    tree: TreeModel
    label: Any

    @property
    def sign(self) -> int:
        return -1 if self.tree.is_regression and self.label == "low" else 1

    @property
    def class_index(self) -> int:
        return self.tree.classes.index(self.label)

    @property
    def has_ratios(self) -> bool:
        """Whether a lift and a share of the total are meaningful."""
        return not self.tree.is_regression or bool(self.tree.dataset.target.values.min() >= 0)

    def get_values(self, evaluation_set: EvaluationSet) -> FloatArray:
        """Return each row's target, or its indicator of the class."""
        y_true = evaluation_set.y_true
        return y_true if self.tree.is_regression else (y_true == self.class_index).astype(np.float64)

    def compute_node_rates(self) -> FloatArray:
        if self.tree.is_regression:
            return self.tree.encoded_predictions
        node_ids = np.arange(self.tree.node_count, dtype=np.int32)
        # Chunks bound the memory of the dense (nodes, classes) array.
        chunks = np.array_split(node_ids, len(node_ids) * len(self.tree.classes) // 1_000_000 + 1)
        return np.concatenate([self.tree.get_class_probabilities(ids)[:, self.class_index].copy() for ids in chunks])

    def predict_rates(self, evaluation_set: EvaluationSet) -> FloatArray:
        if self.tree.blends_missing:
            return evaluation_set.probabilities[:, self.class_index]
        return self.compute_node_rates()[evaluation_set.node_ids]


@dataclass(frozen=True, eq=False)
class SegmentRanking:
    outcome: Outcome
    segments: list[Segment]  # best first, with the small ones last
    overall_rate: float
    test_row_count: float
    unassigned_test_row_count: float  # rows that stop at a split, for a missing or an unseen value

    def select_leaders(self) -> list[Segment]:
        """Return the segments that beat the overall rate and are not small."""
        sign = self.outcome.sign
        return [item for item in self.segments if not item.is_small and sign * (item.rate - self.overall_rate) > 0]


def resolve_outcome(tree: TreeModel, class_label: Any = None) -> Outcome:
    """`class_label` defaults to the rarest training class, the last of equally rare ones, or to "high"."""
    if tree.is_regression:
        if class_label not in (None, *DIRECTIONS):
            raise ValueError(f'class_label must be "high" or "low" for a number target; got {class_label!r}.')
        return Outcome(tree, class_label or DIRECTIONS[0])
    if class_label is None:
        return Outcome(tree, tree.rarest_class)
    return Outcome(tree, tree.classes[tree.dataset.target.get_class_index(class_label, "class_label")])


def rank_segments(outcome: Outcome, test_set: EvaluationSet | None) -> SegmentRanking:
    """The order depends only on the training rows, so that the test rates stay unbiased."""
    tree = outcome.tree
    rates, row_counts = outcome.compute_node_rates(), tree.weighted_row_counts
    overall_rate = float(rates[0])
    lifts = rates / overall_rate if outcome.has_ratios and overall_rate else np.full(len(rates), np.nan)
    shares = row_counts / row_counts[0]
    # Weights that are not counts have an arbitrary scale.
    is_count = (weights := tree.dataset.sample_weights) is None or bool((weights == np.floor(weights)).all())
    sizes = row_counts if is_count else tree.row_counts
    is_small = (sizes < _MIN_ROW_COUNT) & (shares < _MIN_ROW_SHARE)
    is_small |= (sizes < _MIN_SQUARE_ROOT_MULTIPLE * math.sqrt(sizes[0])) & ~(shares * lifts >= _MIN_CLASS_SHARE)
    leaf_ids = np.flatnonzero(tree.leaf_mask)
    leaf_ids = leaf_ids[np.lexsort((-row_counts[leaf_ids], -outcome.sign * rates[leaf_ids], is_small[leaf_ids]))]
    test = _measure_test_rates(outcome, test_set, rates) if test_set else _create_empty_rates(tree.node_count)
    segments = [
        Segment(
            node_id,
            normalize_number(row_counts[node_id]),
            float(rates[node_id]),
            float(lifts[node_id]),
            normalize_number(test.row_counts[node_id]),
            float(test.rates[node_id]),
            float(test.lows[node_id]),
            float(test.highs[node_id]),
            test.verdicts[node_id] if node_id else None,
            bool(is_small[node_id]),
        )
        for node_id in leaf_ids.tolist()
    ]
    test_row_count = test_set.weighted_row_count if test_set else 0
    unassigned_count = normalize_number(test.row_counts[~tree.leaf_mask].sum())
    return SegmentRanking(outcome, segments, overall_rate, test_row_count, unassigned_count)


class _TestRates(NamedTuple):
    """Indexed by node id."""

    row_counts: FloatArray
    rates: FloatArray
    lows: FloatArray
    highs: FloatArray
    verdicts: list[Verdict | None]


def _create_empty_rates(node_count: int) -> _TestRates:
    missing = np.full(node_count, math.nan)
    return _TestRates(np.zeros(node_count), missing, missing, missing, [None] * node_count)


def _measure_test_rates(outcome: Outcome, test_set: EvaluationSet, training_rates: FloatArray) -> _TestRates:
    node_ids, weights, values = test_set.node_ids, test_set.weights, outcome.get_values(test_set)
    node_count = outcome.tree.node_count
    row_counts = np.bincount(node_ids, weights, node_count).astype(np.float64)
    divisors = np.where(row_counts > 0, row_counts, np.nan)
    rates = np.bincount(node_ids, weights * values, node_count) / divisors
    sample_sizes = compute_sample_sizes(weights, node_ids, node_count)
    if outcome.tree.is_regression:
        variances = np.bincount(node_ids, weights * np.square(values - rates[node_ids]), node_count) / divisors
        lows, highs = compute_mean_intervals(rates, variances, sample_sizes)
    else:
        lows, highs = compute_wilson_intervals(rates, sample_sizes)

    # A segment's claim is its distance from the overall rate, upward or downward.
    distances = training_rates - training_rates[0]
    is_above, test_overall_rate = distances > 0, np.average(values, weights=weights)
    errors, is_significant = rates - training_rates, (highs < training_rates) | (lows > training_rates)
    is_weaker = errors * distances < 0
    is_refuted = is_significant & (np.abs(errors) > np.where(is_weaker, _MAX_LOST_FRACTION, 1) * np.abs(distances))
    is_refuted &= ~np.isclose(rates, training_rates, atol=0)
    is_confirmed = np.where(is_above, lows > test_overall_rate, highs < test_overall_rate)
    conditions: list[BoolArray] = [sample_sizes < _MIN_TEST_SAMPLE_SIZE, is_refuted, is_confirmed]
    choices = (Verdict.UNTESTED, Verdict.FAILS, Verdict.HOLDS, Verdict.INCONCLUSIVE)
    verdict_indices = np.select(conditions, range(len(conditions)), len(conditions))
    return _TestRates(row_counts, rates, lows, highs, [choices[index] for index in verdict_indices])
