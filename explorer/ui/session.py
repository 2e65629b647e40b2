"""Access to the current tab's `Session`, and the queue of actions that change its project."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from explorer.errors import TableError
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.session import Session
from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TransientViewState, ViewState
from explorer.tree.model.split import NodePath
from explorer.ui.callbacks import get_state_value
from explorer.ui.connection import TOKEN_KEY
from explorer.ui.progress import create_progress_reporter
from explorer.ui.server import SESSION_STORE

type Action = Callable[[Analysis], Project]


class PageViewState(TransientViewState):
    """Also discarded when the user navigates to another page. Applies to direct subclasses."""


@dataclass
class _Notification(PageViewState):
    message: str | None = None


@dataclass
class _ActionQueue(TransientViewState):
    actions: list[Action] = field(default_factory=list)


def get_session() -> Session:
    return SESSION_STORE[get_state_value(TOKEN_KEY)]


def get_view[V: ViewState](view_type: type[V]) -> V:
    return get_session().get_view(view_type)


def reset_page_views() -> None:
    for view_type in PageViewState.__subclasses__():
        get_session().reset_view(view_type)


def create_analysis() -> Analysis:
    """Analyze the current project, rendering progress at the current position in the layout."""
    return Analysis(get_session().project, create_progress_reporter())


def create_silent_analysis() -> Analysis:
    """Analyze the current project without progress, for callbacks, which cannot render."""
    return Analysis(get_session().project)


def get_notification() -> str | None:
    return get_view(_Notification).message


def set_notification(message: str | None) -> None:
    """Display `message` above the page until the next action or navigation."""
    get_view(_Notification).message = message


def get_setting[T: Enum | int](setting: ViewSetting[T]) -> T:
    return setting.get_value(get_session().project)


def set_setting[T: Enum | int](setting: ViewSetting[T], value: T) -> None:
    """Change `setting` without adding an undo step."""
    session = get_session()
    session.project = setting.set_value(session.project, value)


def move_cursor(path: NodePath, offset: int = 0) -> None:
    """Set the step cursor without adding an undo step."""
    session = get_session()
    session.project = actions.move_cursor(session.project, path, offset)


def dispatch_action(action: Action) -> None:
    """Queue an undoable change. It is applied at the start of the next run, which can render progress."""
    get_view(_ActionQueue).actions.append(action)


def undo_action() -> None:
    get_session().undo()
    _revalidate_project()


def redo_action() -> None:
    get_session().redo()
    _revalidate_project()


def _revalidate_project() -> None:
    dispatch_action(lambda analysis: analysis.project)


def has_pending_actions() -> bool:
    return bool(get_view(_ActionQueue).actions)


def apply_pending_actions() -> None:
    """Commit each queued action. One that raises `TableError` is reported, and leaves the project unchanged."""
    progress, queue, session = create_progress_reporter(), get_view(_ActionQueue).actions, get_session()
    # An action stays queued until it ends, so that the next run retries it if Streamlit interrupts this one.
    while queue:
        set_notification(None)
        try:
            requested = queue[0](Analysis(session.project, progress))
            SESSION_STORE.check_capacity(requested.source_files - session.project.source_files)
            project = actions.validate_project(requested, progress)
        except TableError as error:
            queue.pop(0)
            set_notification(str(error))
        except Exception:
            queue.pop(0)
            raise
        else:
            queue.pop(0)
            previous = session.project
            session.commit(project)
            is_same_problem = (project.id, project.state.target_id) == (previous.id, previous.state.target_id)
            if is_same_problem and previous.state.optimal_search and project.state.has_other_test_rows(previous.state):
                set_notification(
                    "The optimal search had seen the new test rows, so the greedy tree is back. "
                    "Search again on Compare, or undo."
                )
            if project.state.target_id != requested.state.target_id:
                set_notification(
                    "The target's column is gone, so another was guessed. Choose it in the sidebar, or undo."
                )
