"""The rows of a step's gain chart: a bar for each candidate or feature evaluated so far, then the pending ones."""

import math
from copy import replace
from dataclasses import dataclass

from explorer.explanation.steps import Step, StepPhase
from explorer.explanation.timeline import StepGranularity
from explorer.formatting import format_number
from explorer.tree.model.node import Node
from explorer.tree.search import NodeSearch, SplitCandidate

MAX_GAIN_BAR_COUNT = 14

# With more candidates than this, they would not all fit in the player's panel.
_MAX_CANDIDATE_BAR_COUNT = 12


@dataclass(frozen=True)
class GainBar:
    label: str
    candidate: SplitCandidate | None = None  # None until it is evaluated
    is_best: bool = False
    is_current: bool = False
    short_label: str | None = None  # for a chart that is too narrow for `label`

    @property
    def gain(self) -> float:
        return self.candidate.gain if self.candidate else 0.0

    @property
    def text(self) -> str:
        if not self.candidate:
            return ""
        ratio = self.candidate.gain_ratio
        return format_number(self.gain) + ("" if math.isnan(ratio) else f", ratio {format_number(ratio)}")


@dataclass(frozen=True)
class GainBars:
    title: str
    bars: list[GainBar]  # at most MAX_GAIN_BAR_COUNT
    total_count: int


def list_gain_bars(node: Node, search: NodeSearch, step: Step) -> GainBars:
    """List every candidate if the step is one of a few, and otherwise the best of each feature."""
    if step.granularity == StepGranularity.CANDIDATE and 0 < node.candidate_count <= _MAX_CANDIDATE_BAR_COUNT:
        return _list_candidates(search, step)
    return rank_features(node, step)


def rank_features(node: Node, step: Step) -> GainBars:
    """List each feature's best candidate so far by descending gain, then the names of the remaining features."""
    current_index = step.split.feature_index if step.split else None
    is_forced = step.phase == StepPhase.DECIDE and node.is_forced
    all_bars = [
        _create_bar(
            candidate, step, candidate.feature_index == current_index and not is_forced, is_only_of_feature=True
        )
        for candidate in step.feature_bests
    ]
    bars = _rank_bars(all_bars)[:MAX_GAIN_BAR_COUNT]
    if step.phase == StepPhase.EVALUATE and not any(bar.is_current for bar in bars):
        bars[-1] = replace(all_bars[-1], is_current=True)
    pending_names = []
    if step.phase != StepPhase.DECIDE:
        pending_names = node.tree.features[step.feature_bests[-1].feature_index + 1 if step.feature_bests else 0 :]
    bars += [GainBar(str(name)) for name in pending_names[: MAX_GAIN_BAR_COUNT - len(bars)]]
    return GainBars("Best gain of each column", bars, len(all_bars) + len(pending_names))


def _list_candidates(search: NodeSearch, step: Step) -> GainBars:
    """List all candidates in search order, or by descending gain at the decision step."""
    candidates = search.list_candidates([candidate.feature_index for candidate in search.best_candidates])
    current_question = str(step.split.split) if step.split else None
    evaluated, pending = candidates[: step.total_evaluated_count], candidates[step.total_evaluated_count :]
    bars = [_create_bar(candidate, step, str(candidate.split) == current_question) for candidate in evaluated]
    if step.phase == StepPhase.DECIDE:
        bars = _rank_bars(bars)
    bars += [GainBar(candidate.split.condition_text) for candidate in pending]
    return GainBars("Gain of each question", bars, len(bars))


def _create_bar(candidate: SplitCandidate, step: Step, is_current: bool, is_only_of_feature: bool = False) -> GainBar:
    is_best = step.best is not None and candidate.split == step.best.split
    short_label = str(candidate.split.column) if is_only_of_feature else None
    return GainBar(candidate.split.condition_text, candidate, is_best, is_current, short_label)


def _rank_bars(bars: list[GainBar]) -> list[GainBar]:
    """Sort by descending gain, with the best first: after a tie or under gain ratio, it is not the first maximum."""
    return sorted(bars, key=lambda bar: (not bar.is_best, -bar.gain))
