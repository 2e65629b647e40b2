"""Segments, and what they capture, in plain words."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.gains import ROW_SHARES, GainsCurve
from explorer.evaluation.segments import Outcome, Segment, SegmentRanking, Verdict, rank_segments, resolve_outcome
from explorer.explanation.rules import FeatureCondition, get_conditions
from explorer.formatting import format_count, format_number, format_percent, quote_text
from explorer.tree.dataset.features import FeatureEncoder
from explorer.tree.model.node import Node
from explorer.tree.model.predicate import Comparison, Predicate
from explorer.tree.model.tree_model import TreeModel

_NUMBER_BOUNDS = {Comparison.GE: "at least", Comparison.GT: "over", Comparison.LT: "under", Comparison.LE: "at most"}
_DATE_BOUNDS = {
    Comparison.GE: "on or after",
    Comparison.GT: "after",
    Comparison.LT: "before",
    Comparison.LE: "on or before",
}


def build_segment_table(tree: TreeModel, class_label: Any = None, rows: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the ranked segments. `rows` are test rows."""
    test_set = None if rows is None else build_evaluation_set(tree, rows)
    return tabulate_segments(tree, rank_segments(resolve_outcome(tree, class_label), test_set).segments)


def tabulate_segments(tree: TreeModel, segments: Sequence[Segment]) -> pd.DataFrame:
    table = pd.DataFrame(segments, columns=list(Segment._fields))
    table.insert(1, "rule", [describe_segment(tree.nodes[segment.node_id]) for segment in segments])
    return table.assign(verdict=pd.array([segment.verdict and segment.verdict.value for segment in segments], "str"))


def describe_segment(node: Node) -> str:
    return " and ".join(f"{name} {phrase}" for name, phrase in list_conditions(node)) or "all rows"


def describe_segments(tree: TreeModel, node_ids: ArrayLike) -> NDArray[np.object_]:
    unique_ids, inverse = np.unique(node_ids, return_inverse=True)
    return np.array([describe_segment(tree.nodes[node_id]) for node_id in unique_ids.tolist()], object)[inverse]


def list_conditions(node: Node) -> list[tuple[str, str]]:
    """Return a feature's name and a phrase, such as "is at least 60", for each feature on the path to `node`."""
    encoders = {ancestor.column: ancestor.encoder for ancestor, _ in node.ancestors if ancestor.encoder}
    return [
        (str(condition.feature_name), f"is {_describe_condition(condition, encoders[condition.feature_name])}")
        for condition in get_conditions(node)
    ]


def _describe_condition(condition: FeatureCondition, encoder: FeatureEncoder) -> str:
    allowed, excluded = condition.allowed_categories, condition.excluded_categories
    # "is female" is plainer than "is not male".
    if allowed is None and excluded and len(excluded) < len(encoder.categories) <= 2 * len(excluded):
        allowed = encoder.categories
    if allowed is not None:
        categories = encoder.sort_categories([category for category in allowed if category not in excluded])
        if not categories:
            return "missing"
        text = _join_alternatives(categories)
    elif excluded:
        text = f"not {_join_alternatives(encoder.sort_categories(excluded))}"
        return f"missing or {text}" if condition.includes_missing else text
    elif bounds := [bound for bound in (condition.lower_bound, condition.upper_bound) if bound]:
        text = " but ".join(map(_describe_bound, bounds))
    else:
        return "not missing"
    return f"{text} (or missing)" if condition.includes_missing else text


def _describe_bound(bound: Predicate) -> str:
    words = _DATE_BOUNDS if isinstance(bound.value, pd.Timestamp) else _NUMBER_BOUNDS
    return f"{words[bound.comparison]} {bound.format_value(bound.value)}"


def _join_alternatives(values: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(values[:-1]), values[-1]]))


def format_rate(outcome: Outcome, rate: float) -> str:
    if math.isnan(rate):
        return "n/a"
    if not outcome.tree.is_regression:
        return format_percent(rate)
    # Three significant digits of the target's standard deviation.
    deviation = math.sqrt(outcome.tree.root.impurity)
    return format_number(rate, min(max(2 - math.floor(math.log10(deviation)), 0), 12) if deviation else None)


def format_lift(lift: float) -> str:
    return "" if math.isnan(lift) else f"{lift:,.{2 if 0 < lift < 1 else 1}f}×"


def format_test_interval(outcome: Outcome, segment: Segment) -> str:
    bounds = (segment.test_rate_low, segment.test_rate_high)
    if any(map(math.isnan, bounds)):
        return ""
    if outcome.tree.is_regression or segment.test_rate_high < 0.1 or segment.test_rate_low > 0.99:
        return " to ".join(format_rate(outcome, bound) for bound in bounds)
    return f"{bounds[0] * 100:.0f} to {bounds[1]:.0%}"


def get_rate_name(outcome: Outcome) -> str:
    if outcome.tree.is_regression:
        return f"mean {outcome.tree.target}"
    return f"rate of {quote_text(str(outcome.label))}"


def describe_ranking(ranking: SegmentRanking) -> str:
    """Return one sentence about the best segment."""
    outcome, best = ranking.outcome, ranking.segments[0]
    rate, overall_rate = (format_rate(outcome, value) for value in (best.rate, ranking.overall_rate))
    if len(ranking.segments) == 1:
        return f"The tree has one leaf, so no group differs from the overall {get_rate_name(outcome)}, {rate}."
    if not ranking.select_leaders():
        return f"No group of a reliable size beats the overall {get_rate_name(outcome)}, {overall_rate}."
    sentence = f"The top segment's {get_rate_name(outcome)} is {rate}, against {overall_rate} overall"
    test_rate = format_rate(outcome, best.test_rate)
    match best.verdict:
        case Verdict.HOLDS:
            return f"{sentence}. It holds up on test rows, at {test_rate}."
        case Verdict.FAILS:
            return f"{sentence}, but that does not hold up: on test rows it is {test_rate}."
        case Verdict.INCONCLUSIVE:
            return f"{sentence}. On {format_count(best.test_row_count, 'test row')}, that could be chance."
        case Verdict.UNTESTED:
            return f"{sentence}. It has too few test rows to check that."
    return f"{sentence}."


def describe_gains(curve: GainsCurve, index: int) -> str:
    """Return one sentence about the top `ROW_SHARES[index]` of the rows."""
    outcome, row_share = curve.outcome, format_percent(ROW_SHARES[index])
    rate, overall_rate = (format_rate(outcome, value) for value in (curve.rates[index], curve.overall_rate))
    if outcome.tree.is_regression:
        sentence = f"The {row_share} of rows predicted {outcome.label}est average {rate}, against {overall_rate}"
        if not curve.has_ratios:
            return f"{sentence}."
        return f"{sentence}, and hold {format_percent(curve.captured_shares[index])} of the total."
    return (
        f"Take the top {row_share} of rows, and reach {format_percent(curve.captured_shares[index])} of all "
        f"{quote_text(str(outcome.label))}: {format_lift(curve.lifts[index])} as many as at random."
    )
