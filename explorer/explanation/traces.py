"""Builds a `Step` by replaying a node's split search up to an offset."""

from copy import replace
from itertools import islice

import numpy as np

from explorer.explanation.formulas import compute_weighted_impurity
from explorer.explanation.narration import build_notes, build_sentence
from explorer.explanation.steps import NodeSummary, SplitSummary, Step, StepPhase
from explorer.explanation.terms import format_distribution
from explorer.explanation.timeline import LAST_OFFSET, StepGranularity
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.search import NodeSearch, SplitCandidate, evaluate_split

_MAX_LISTED_TIES = 5
_MAX_SUMMARIZED_BRANCHES = 8


def build_step(
    node: Node, search: NodeSearch, offset: int, granularity: StepGranularity = StepGranularity.FEATURE
) -> Step:
    """Return the step at `offset`: 0 is the start, and `LAST_OFFSET` the decision. `search` is that of `node`."""
    step, split_node = trace_step(node, search, offset, granularity)
    return narrate_step(node, search, step, split_node)


def trace_step(node: Node, search: NodeSearch, offset: int, granularity: StepGranularity) -> tuple[Step, Node | None]:
    """Return the step without its narration, and `node` as split at that step."""
    step = Step(
        node_id=node.id,
        node=_summarize_node(node),
        granularity=granularity,
        phase=StepPhase.START,
        is_optimal_search=node.tree.parameters.algorithm == "optimal",
    )
    if offset == LAST_OFFSET:
        step = _trace_decision(step, node, search)
    elif offset > 0:
        step = _trace_evaluation(step, node, search, offset)
    split_node = get_split_node(node, step)
    step = replace(
        step,
        split=summarize_split(split_node) if split_node else None,
        equivalent_ties=_find_equivalent_splits(node, split_node, step.ties),
    )
    return step, split_node


def narrate_step(node: Node, search: NodeSearch, step: Step, split_node: Node | None) -> Step:
    return replace(step, sentence=build_sentence(node, step), notes=tuple(build_notes(node, search, step, split_node)))


def get_split_node(node: Node, step: Step) -> Node | None:
    """Return `node` as split by `step.current`, or `node` itself at the decision step of an internal node."""
    if step.phase == StepPhase.DECIDE and not node.is_leaf:
        return node
    return evaluate_split(node, step.current.split) if step.current else None


def summarize_split(split_node: Node) -> SplitSummary:
    assert split_node.split and split_node.feature_index is not None
    branches = islice(split_node.children.items(), _MAX_SUMMARIZED_BRANCHES)
    return SplitSummary(
        split=split_node.split,
        feature_index=split_node.feature_index,
        gain=split_node.gain,
        weighted_impurity=compute_weighted_impurity(split_node),
        gain_ratio=split_node.gain_ratio,
        branch_count=len(split_node.children),
        branches={label: _summarize_node(child) for label, child in branches},
    )


def _summarize_node(node: Node) -> NodeSummary:
    class_totals = tuple(node.class_totals.tolist())
    return NodeSummary(node.weighted_row_count, node.impurity, class_totals, format_distribution(node))


def _trace_evaluation(step: Step, node: Node, search: NodeSearch, offset: int) -> Step:
    is_per_candidate = step.granularity == StepGranularity.CANDIDATE
    completed_bests: list[SplitCandidate] = []
    # The iterator is lazy, so features after `offset` are not searched.
    for feature_best in filter(None, map(search.get_best_candidate, range(len(node.tree.features)))):
        step_count = feature_best.candidate_count if is_per_candidate else 1
        if offset <= step_count:
            break
        completed_bests.append(feature_best)
        offset -= step_count

    current, evaluated_count, previous_bests = feature_best, feature_best.candidate_count, completed_bests
    if is_per_candidate:
        current, evaluated_count = search.get_candidate(feature_best.feature_index, offset - 1), offset
        feature_best = search.find_best_so_far(current.feature_index, evaluated_count)
        if evaluated_count > 1:
            previous_bests = [*completed_bests, search.find_best_so_far(current.feature_index, evaluated_count - 1)]

    runner_up = _find_best_candidate(search, previous_bests)
    ties = (runner_up.split,) if runner_up and abs(current.gain - runner_up.gain) <= search.tolerance else ()
    return replace(
        step,
        phase=StepPhase.EVALUATE,
        feature_bests=(*completed_bests, feature_best),
        evaluated_count=evaluated_count,
        current=current,
        best=_find_best_candidate(search, [*completed_bests, feature_best]),
        runner_up=runner_up,
        ties=ties,
        tie_count=len(ties),
    )


def _trace_decision(step: Step, node: Node, search: NodeSearch) -> Step:
    winner = search.winner if node.has_search else None
    if winner is None:
        # C4.5 can reject every feature's best candidate.
        rejected = tuple(search.best_candidates) if node.has_search else ()
        evaluated_count = rejected[-1].candidate_count if rejected else 0
        return replace(step, phase=StepPhase.DECIDE, feature_bests=rejected, evaluated_count=evaluated_count)
    feature_bests = tuple(
        winner if candidate.feature_index == winner.feature_index else candidate for candidate in search.best_candidates
    )
    other_scores = np.where([candidate is winner for candidate in feature_bests], -np.inf, search.scores)
    tied_keys = []
    if not (node.is_leaf or node.is_forced):
        tied_keys = [key for key in search.tied_best if key != (winner.feature_index, winner.candidate_index)]
    return replace(
        step,
        phase=StepPhase.DECIDE,
        feature_bests=feature_bests,
        evaluated_count=feature_bests[-1].candidate_count,
        current=winner,
        best=winner,
        runner_up=feature_bests[other_scores.argmax()] if other_scores.max() > -np.inf else None,
        ties=tuple(search.get_candidate(*key).split for key in tied_keys[:_MAX_LISTED_TIES]),
        tie_count=len(tied_keys),
    )


def _find_best_candidate(search: NodeSearch, candidates: list[SplitCandidate]) -> SplitCandidate | None:
    if not candidates:
        return None
    return candidates[search.find_best_index(np.array([candidate.gain for candidate in candidates]))]


def _find_equivalent_splits(node: Node, split_node: Node | None, splits: tuple[Split, ...]) -> tuple[Split, ...]:
    """Return the `splits` that partition the rows of `node` as `split_node` does, in any branch order."""
    if not splits:
        return ()
    partition = _compute_partition(split_node)
    return tuple(split for split in splits if _compute_partition(evaluate_split(node, split)) == partition)


def _compute_partition(split_node: Node | None) -> set[bytes]:
    return {np.sort(child.row_indices).tobytes() for child in split_node.children.values()} if split_node else set()
