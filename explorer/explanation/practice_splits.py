"""The splits that a student may type for "Which split wins?", each with its outcome."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.explanation.practice_answers import Outcome
from explorer.explanation.terms import is_gain_ratio_tree, quote_split
from explorer.formatting import format_number, format_set
from explorer.tree.model.node import Node
from explorer.tree.search import NodeSearch, SplitCandidate

# Above this, a feature's losing candidates are not listed, and share one answer.
_MAX_CANDIDATES_PER_FEATURE = 20


@dataclass(frozen=True)
class SplitAnswer:
    """Matches one of `spellings`, or any threshold on `feature` that separates the two `neighbours`."""

    outcome: Outcome
    feedback: str
    feature: str
    spellings: tuple[str, ...]
    neighbours: tuple[float, float] | None = None


def list_split_answers(node: Node, search: NodeSearch) -> list[SplitAnswer]:
    """The first answer that matches applies, so the winner and its ties come first."""
    winners = [search.get_candidate(*key) for key in search.tied_best]
    tie_feedback = "It ties for best, and the tie rule picks among them." if len(winners) > 1 else ""
    answers = [_build_answer(node, winner, Outcome.CORRECT, tie_feedback) for winner in winners]
    for best in search.best_candidates:
        is_listed = best.candidate_count <= _MAX_CANDIDATES_PER_FEATURE
        for candidate in search.list_candidates([best.feature_index]) if is_listed else [best]:
            if (candidate.feature_index, candidate.candidate_index) not in search.tied_best:
                answers.append(_build_answer(node, candidate, Outcome.WRONG, _explain_loss(node, search, candidate)))
    for best in search.best_candidates:
        feedback = f"Add the condition on {best.split.column}: a value, or a threshold such as >= 3."
        answers.append(SplitAnswer(Outcome.INCOMPLETE, feedback, str(best.split.column), (str(best.split.column),)))
    return answers


def _explain_loss(node: Node, search: NodeSearch, candidate: SplitCandidate) -> str:
    name, gains = quote_split(candidate.split), [best.gain for best in search.best_candidates]
    if is_gain_ratio_tree(node.tree) and search.winner and not math.isnan(candidate.gain_ratio):
        if candidate.gain_ratio > search.winner.gain_ratio:
            return f"{name} has a higher ratio, but its gain is below the mean gain, which excludes it."
        if candidate.gain == max(gains):
            return f"{name} has the highest gain, but the highest gain ratio wins."
    if candidate.gain == min(gains) < max(gains):
        return f"{name} leaves the most impurity. The winner leaves the least, and so has the highest gain."
    return f"{name} gains {format_number(candidate.gain)}."


def _build_answer(node: Node, candidate: SplitCandidate, outcome: Outcome, feedback: str) -> SplitAnswer:
    split, encoder = candidate.split, node.tree.encoders[candidate.feature_index]
    feature = str(split.column)
    codes = node.tree.dataset.feature_values[candidate.feature_index, node.row_indices]
    levels = np.unique(codes)
    spellings, neighbours = [split.condition_text], None
    if split.is_missing_test:
        spellings += [f"{feature} missing", f"{feature} is missing"]
    elif split.is_threshold:
        spellings.append(f"{feature} {'<' if split.branch_predicates[0].is_inclusive else '<='} {split.value_text}")
        if encoder.column_type == "number":
            side: Literal["left", "right"] = "left" if split.branch_predicates[0].is_inclusive else "right"
            index = int(np.searchsorted(levels, encoder.encode_value(split.value), side))
            if 0 < index < len(levels) and not np.isnan(levels[index]):
                neighbours = (
                    float(encoder.decode_value(levels[index - 1])),
                    float(encoder.decode_value(levels[index])),
                )
    elif not split.is_multiway:
        categories = split.branch_predicates[0].value
        others = [
            value for code in levels[~np.isnan(levels)] if (value := encoder.decode_value(code)) not in categories
        ]
        # The other side describes the same split only if no missing value distinguishes them.
        for side_values in (categories, others) if not np.isnan(levels).any() else (categories,):
            spellings.append(f"{feature} in {format_set(side_values)}")
            if len(side_values) == 1:
                spellings += [f"{feature} {operator} {side_values[0]}" for operator in ("=", "!=", "is")]
    if len(levels) == 2 or candidate.candidate_count == 1:
        spellings.append(feature)
    return SplitAnswer(outcome, feedback, feature, tuple(dict.fromkeys(spellings)), neighbours)
