"""The Segments page's view state."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TableViewState
from explorer.tree.model.split import NodePath


class Pane(StrEnum):
    GAINS = "Gains"
    LIFT = "Lift"
    TREE = "Tree and rows"


PANE = ViewSetting("segments", Pane.GAINS)
TOP_PERCENT = ViewSetting("top_percent", 10)


@dataclass
class SegmentSelection(TableViewState):
    path: NodePath | None = None  # a path outlives the node ids, which change with the tree


def get_top_percent(project: Project) -> int:
    """Clamp the setting, which a link can give any value."""
    return min(max(TOP_PERCENT.get_value(project), 1), 100)
