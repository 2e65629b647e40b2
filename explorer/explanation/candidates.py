"""The candidate table of a node, limited to a size that can be displayed."""

from dataclasses import dataclass

from explorer.explanation.steps import Step
from explorer.tree.model.split import Split
from explorer.tree.search import NodeSearch


@dataclass(frozen=True)
class CandidateRow:
    split: Split
    gain: float
    weighted_impurity: float
    gain_ratio: float  # NaN unless the criterion is gain ratio and this is the feature's best candidate


@dataclass(frozen=True)
class CandidateTable:
    rows: tuple[CandidateRow, ...]  # in search order
    candidate_count: int  # of all the features in `rows`
    is_complete: bool  # if false, `rows` has only the best candidate of each feature


def build_candidate_table(search: NodeSearch, max_row_count: int, step: Step | None = None) -> CandidateTable:
    """List the candidates evaluated up to `step`, or all of them if it is None.

    If their features have more than `max_row_count` candidates, list only the best of each feature.
    """
    candidates = list(step.feature_bests if step else search.best_candidates)
    candidate_count = sum(candidate.candidate_count for candidate in candidates)
    is_complete = candidate_count <= max_row_count
    if is_complete and candidates:
        pending_count = candidates[-1].candidate_count - step.evaluated_count if step else 0
        feature_indices = [candidate.feature_index for candidate in candidates]
        candidates = search.list_candidates(feature_indices)[: candidate_count - pending_count]
    weighted_impurities = search.build_candidate_table(candidates)["weighted_impurity"].clip(lower=0)
    rows = tuple(
        CandidateRow(candidate.split, candidate.gain, weighted_impurity, candidate.gain_ratio)
        for candidate, weighted_impurity in zip(candidates, weighted_impurities, strict=True)
    )
    return CandidateTable(rows, candidate_count, is_complete)
