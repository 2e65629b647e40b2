"""The Accuracy page's view state."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TransientViewState
from explorer.ui.session import PageViewState


class Pane(StrEnum):
    ROWS = "Rows"
    CLASSES = "Classes"
    CUTOFF = "Cut-off"
    TEST_TABLE = "Test table"
    CROSS_VALIDATION = "Cross-validation"
    IMPORTANCE = "Importance"


class CurveType(StrEnum):
    ROC = "ROC"
    PRECISION_RECALL = "Precision-recall"


PANE = ViewSetting("accuracy", Pane.ROWS)
CURVE_TYPE = ViewSetting("curve", CurveType.ROC)


@dataclass
class CrossValidationState(TransientViewState):
    """The state whose cross-validation last finished. For any other, the page is rendered before it starts."""

    state_fingerprint: int | None = None


@dataclass
class SuggestionState(TransientViewState):
    """The state that the last suggested cut-off produced."""

    state_fingerprint: int | None = None


@dataclass
class SeedState(PageViewState):
    """A seed above the limit, which is reported until the project's state changes."""

    rejected_seed: int | None = None
    state_fingerprint: int | None = None


@dataclass
class RowFilterState(TransientViewState):
    """The selection in the Rows pane. It applies only while the project's state is unchanged."""

    state_fingerprint: int | None = None
    point: Any = None  # (actual, predicted) class indices or "wrong"; for regression a row index
