"""The view state of the Prune page, and the actions that all its panes share."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from explorer.project.analysis import Analysis
from explorer.project.pruning import get_greedy_analysis
from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TableViewState
from explorer.ui import session
from explorer.ui.widgets.controls import Widget, bind_value


class PrunePane(StrEnum):
    STEPS = "Steps"
    ALPHA_TABLE = "α table"
    OVERFITTING = "Overfitting"
    LEARNING_CURVE = "Learning curve"


class SizeAxisChoice(StrEnum):
    DEPTH = "Depth"
    LEAVES = "Leaves"


@dataclass
class SlowJobState(session.PageViewState, TableViewState):
    """Reset by a reload and by navigation, so that a slow job never runs while the page opens."""

    is_allowed: bool = False


PANE = ViewSetting("prune", PrunePane.STEPS)
STEP_NUMBER = ViewSetting("prune_step", 1)
SIZE_AXIS = ViewSetting("size_axis", SizeAxisChoice.DEPTH)
SHOWS_TEST_ERROR = ViewSetting("test_curve", 1)


def dispatch_change(action: Callable[[Analysis], Project]) -> None:
    """Apply `action` to the tree that the page shows, and return the player to its first step."""
    session.dispatch_action(lambda analysis: STEP_NUMBER.set_value(action(get_greedy_analysis(analysis)), 1))


def bind_change(
    widget: Widget, label: str, value: Any, action: Callable[[Analysis, Any], Project], **kwargs: Any
) -> None:
    def handle_change(new_value: Any) -> None:
        dispatch_change(lambda analysis: action(analysis, new_value))

    bind_value(widget, label, value, handle_change, f"prune-{label}", **kwargs)
