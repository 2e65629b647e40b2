"""The numbers that a student may type for an impurity or a gain: the correct ones, and those of known mistakes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from explorer.explanation.formulas import compute_weighted_impurity
from explorer.explanation.terms import get_impurity_name, is_gain_ratio_tree
from explorer.formatting import choose_decimal_count
from explorer.tree.model.node import Node

_RELATIVE_TOLERANCE = 0.001
_DECIMAL_COUNT_OFFSETS = (-1, 0, 1)


class Outcome(StrEnum):
    CORRECT = auto()
    WRONG = auto()
    INCOMPLETE = auto()  # the student is asked again, and the answer is not marked


@dataclass(frozen=True)
class NumberAnswer:
    """Matches a number within `tolerance` of `value`, or equal to one of `roundings`."""

    outcome: Outcome
    feedback: str
    value: float
    tolerance: float
    roundings: tuple[float, ...]


def list_impurity_answers(node: Node) -> list[NumberAnswer]:
    """The first answer that matches applies."""
    impurity, mistakes = node.impurity, []
    match get_impurity_name(node.tree):
        case "entropy":
            mistakes = [*_list_logarithm_mistakes(impurity), (-impurity, "That lacks the minus sign before the sum.")]
        case "gini":
            mistakes = [(1 - impurity, "That is the sum of the squared shares. Gini is 1 minus that sum.")]
        case "error":
            mistakes = [(1 - impurity, "That is the share of the commonest class. The error is 1 minus that share.")]
        case "variance":
            weight = node.fit_weight
            mistakes = [
                (math.sqrt(impurity), "That is the standard deviation. The variance is its square."),
                (impurity * weight, "That is the sum of squares. Divide it by the number of rows."),
            ]
            if weight > 1:
                mistakes.append((impurity * weight / (weight - 1), "That divides by n − 1. A tree divides by n."))
    return _build_answers(impurity, mistakes)


def list_gain_answers(split_node: Node, gain: float) -> list[NumberAnswer]:
    """`gain` is that of the split of `split_node`. The first answer that matches applies."""
    impurity, weighted_impurity = split_node.impurity, compute_weighted_impurity(split_node)
    children = list(split_node.children.values())
    impurities = np.array([child.impurity for child in children])
    shares = np.array([child.fit_weight for child in children]) / split_node.fit_weight
    unweighted_feedback = "That uses the unweighted mean of the branches. Weight each branch by its share of the rows."
    mistakes = [
        (weighted_impurity, "That is the branches' weighted impurity, not the gain. Subtract it from the node's."),
        (impurity, "That is the node's impurity, not the gain. Subtract the branches' weighted impurity from it."),
        (impurity - impurities.mean(), unweighted_feedback),
        (impurities.mean(), f"{unweighted_feedback} Then subtract the result from the node's impurity."),
        (-gain, "That subtracts the wrong way round. The gain is the node's impurity minus the branches'."),
    ]
    if get_impurity_name(split_node.tree) == "entropy":
        mistakes += _list_logarithm_mistakes(gain)
    if is_gain_ratio_tree(split_node.tree):
        mistakes.append((split_node.gain_ratio, "That is the gain ratio. The question asks for the gain."))
    # A student who works by hand rounds each impurity before subtracting.
    hand_results = []
    if math.isclose(gain, impurity - weighted_impurity, abs_tol=1e-9 * impurity):
        for count in _list_decimal_counts(gain):
            for subtrahend in (weighted_impurity, float(shares @ impurities.round(count))):
                hand_results.append(round(round(impurity, count) - round(subtrahend, count), count))
    return _build_answers(gain, mistakes, hand_results)


def _list_logarithm_mistakes(value: float) -> list[tuple[float, str]]:
    return [
        (value * math.log(2), "That uses the natural logarithm. Entropy uses log₂, which is ln divided by ln 2."),
        (value * math.log10(2), "That uses the base-10 logarithm. Entropy uses log₂, which is log divided by log 2."),
    ]


def _build_answers(
    value: float, mistakes: list[tuple[float, str]], hand_results: Iterable[float] = ()
) -> list[NumberAnswer]:
    answers = [_build_answer(Outcome.CORRECT, "", value, hand_results)]
    answers += [_build_answer(Outcome.WRONG, feedback, float(wrong_value)) for wrong_value, feedback in mistakes]
    if coarse_value := round(value, _list_decimal_counts(value)[0] - 1):
        answers.append(NumberAnswer(Outcome.INCOMPLETE, "Give at least one more digit.", coarse_value, 0.0, ()))
    return answers


def _build_answer(outcome: Outcome, feedback: str, value: float, hand_results: Iterable[float] = ()) -> NumberAnswer:
    """Accept `value` rounded or truncated, but never as zero unless it is zero."""
    roundings = set(hand_results)
    for count in _list_decimal_counts(value):
        roundings |= {round(value, count), round(math.trunc(value * 10**count) / 10**count, count)}
        # Python rounds a half to even, and people round it up.
        roundings.add(round(value * (1 + 1e-9), count))
    tolerance = max(10.0 ** -choose_decimal_count(value), _RELATIVE_TOLERANCE * abs(value)) if value else 0.0
    return NumberAnswer(outcome, feedback, value, min(tolerance, abs(value) / 10), tuple(sorted(roundings - {0.0})))


def _list_decimal_counts(value: float) -> list[int]:
    return [choose_decimal_count(value) + offset for offset in _DECIMAL_COUNT_OFFSETS]
