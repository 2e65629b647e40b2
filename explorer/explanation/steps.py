"""The data types of one step. They hold values only, so a step can be serialized and does not retain its tree."""

from dataclasses import dataclass
from enum import StrEnum, auto

from explorer.explanation.timeline import StepGranularity
from explorer.tree.model.split import Split
from explorer.tree.search import SplitCandidate


class StepPhase(StrEnum):
    START = auto()
    EVALUATE = auto()
    DECIDE = auto()


class NoteType(StrEnum):
    DEFINITION = auto()
    TIE = auto()
    GAIN_RATIO = auto()
    PRUNING = auto()
    THRESHOLD_PENALTY = auto()
    BRANCHES = auto()
    MISSING_VALUES = auto()
    SAME_PREDICTION = auto()
    ORDERED_SUBSETS = auto()
    NO_GAIN = auto()
    CLASS_TIE = auto()


@dataclass(frozen=True)
class Note:
    type: NoteType
    text: str


@dataclass(frozen=True)
class NodeSummary:
    row_count: float  # weighted
    impurity: float
    class_counts: tuple[float, ...]  # aligned with the tree's classes; empty for regression
    distribution: str  # the class counts or the mean, formatted


@dataclass(frozen=True)
class SplitSummary:
    split: Split
    feature_index: int
    gain: float
    weighted_impurity: float
    gain_ratio: float
    branch_count: int
    branches: dict[str, NodeSummary]  # by branch label; only the first few of `branch_count`


@dataclass(frozen=True, kw_only=True)
class Step:
    """The state of the split search at one step, with its narration."""

    node_id: int
    node: NodeSummary
    granularity: StepGranularity
    phase: StepPhase
    is_optimal_search: bool = False  # whether forced splits come from the optimal search, and not from the user

    feature_bests: tuple[SplitCandidate, ...] = ()  # the best candidate so far of each feature reached
    evaluated_count: int = 0  # candidates evaluated in the last of those features
    current: SplitCandidate | None = None  # the candidate being evaluated; at DECIDE, the search's winner
    best: SplitCandidate | None = None  # the best so far, including `current`
    runner_up: SplitCandidate | None = None  # the best before `current`; at DECIDE, the best of the other features

    split: SplitSummary | None = None  # of `current`; at DECIDE on an internal node, of the tree's own split
    ties: tuple[Split, ...] = ()  # the first few of the `tie_count` splits that tie with `current`
    tie_count: int = 0
    equivalent_ties: tuple[Split, ...] = ()  # the `ties` that partition the rows exactly as `current` does

    sentence: str = ""
    notes: tuple[Note, ...] = ()

    @property
    def total_evaluated_count(self) -> int:
        """The number of candidates evaluated so far, over all features."""
        return sum(candidate.candidate_count for candidate in self.feature_bests[:-1]) + self.evaluated_count
