"""What the player's requests do to the project."""

from explorer.errors import TableError
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.project.state import Project
from explorer.tree.search import evaluate_split
from explorer.ui import session
from explorer.ui.loading import replace_project
from explorer.web.payloads import Payload
from explorer.web.steps.trials import INVALID_SPLIT_MESSAGE, resolve_split


def seek_step(step_number: int) -> None:
    analysis = session.create_silent_analysis()
    timeline = queries.get_timeline(analysis, analysis.project.view.cursor.granularity)
    node_id, offset = timeline.locate_step(step_number)
    session.move_cursor(timeline.tree.nodes[node_id].path, offset)


def set_granularity(granularity: StepGranularity) -> None:
    """Convert the cursor's offset, so that it stays at the same feature of the same node."""
    analysis = session.create_silent_analysis()
    cursor = analysis.project.view.cursor
    timeline = queries.get_timeline(analysis, cursor.granularity)
    node_id, offset = timeline.locate_step(timeline.get_step_number(cursor))
    node = timeline.tree.nodes[node_id]
    if offset > 0:
        feature_bests = queries.get_step(analysis, node, offset, timeline.granularity).feature_bests
        if granularity is StepGranularity.CANDIDATE:
            offset = sum(candidate.candidate_count for candidate in feature_bests)
        else:
            offset = len(feature_bests)
    session.get_session().project = analysis.project.replace_view(cursor=StepCursor(node.path, offset, granularity))


def force_split(analysis: Analysis, node_id: int, spec: Payload | None) -> Project:
    """Force the split that `spec` describes, or a leaf if it is None."""
    node, split = analysis.tree.nodes[node_id], None
    if spec is not None:
        split = resolve_split(node, queries.get_node_search(analysis, node), spec)
        if not (split and evaluate_split(node, split)):
            raise TableError(INVALID_SPLIT_MESSAGE)
    return actions.force_split(analysis, node.path, split)


def open_lesson(sample_key: str) -> None:
    session.dispatch_action(lambda analysis: replace_project(analysis, open_sample(sample_key)))
