"""Removes cell values from a step, for lessons that are shared without the table."""

from copy import replace

from explorer.explanation.steps import Step
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.search import SplitCandidate


def redact_step(node: Node, step: Step) -> Step:
    """Reduce each split to its feature's name, except the split of `node`, which the tree itself shows."""

    def redact_split(split: Split) -> Split:
        return split if str(split) == node.question else Split(split.column, "each", ())

    def redact_candidate(candidate: SplitCandidate) -> SplitCandidate:
        return replace(candidate, split=redact_split(candidate.split))

    return replace(
        step,
        feature_bests=tuple(map(redact_candidate, step.feature_bests)),
        current=step.current and redact_candidate(step.current),
        best=step.best and redact_candidate(step.best),
        runner_up=step.runner_up and redact_candidate(step.runner_up),
        split=step.split and replace(step.split, split=redact_split(step.split.split), branches={}),
        ties=tuple(map(redact_split, step.ties)),
        equivalent_ties=(),
    )
