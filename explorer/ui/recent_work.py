"""Offers a new tab the work that was saved for its browser, and reports when saving fails."""

import time
from functools import partial

import streamlit as st

from explorer.errors import TableError
from explorer.formatting import format_count, quote_text
from explorer.project.analysis import Analysis
from explorer.project.session_store import SESSION_TTL_SECONDS
from explorer.project.state import Project
from explorer.storage.autosave import AutosaveError, RecentProject
from explorer.storage.autosaver import Autosaver
from explorer.ui import session
from explorer.ui.autosave import is_local_request
from explorer.ui.connection import RecoveryState, get_autosaver, list_recent_projects
from explorer.ui.widgets import controls, text

_SAVE_TIMEOUT_SECONDS = 0.25
_SECONDS_BY_UNIT = {"day": 86_400, "hour": 3_600, "minute": 60}


def render_recent_work() -> None:
    """Render one line, and only until the user's first action in the tab."""
    tab = session.get_session()
    if tab.history.past or not (autosaver := get_autosaver(tab)):
        return
    if not (projects := [recent for recent in list_recent_projects(tab) if recent.project_id != tab.project.id]):
        return
    latest = projects[0]
    with st.container(key="recent-work", horizontal=True, vertical_alignment="center"):
        text.render_paragraph(f"You worked on {quote_text(latest.title)} {format_age(time.time() - latest.saved_at)}.")
        controls.render_action_button("Continue", partial(_open_project, autosaver, latest), type="primary")
        if (popover := st.popover("Recent work", key="recent-work-list", on_change="rerun")).open:
            with popover:
                for recent in projects:
                    _render_entry(autosaver, recent)


def render_save_error() -> None:
    """Call this last in a run, because it waits for the run's changes to be written."""
    autosaver = get_autosaver(session.get_session())
    if not autosaver or not autosaver.store.directory:
        return
    autosaver.wait_until_saved(_SAVE_TIMEOUT_SECONDS)
    if autosaver.error_message:
        text.render_alert(
            f"Your changes are not being saved to the data directory: {autosaver.error_message}. "
            "To keep them, save a project on the Export page."
        )


def describe_storage() -> str:
    autosaver = get_autosaver(session.get_session())
    if autosaver and autosaver.store.directory:
        return f"Your work is saved automatically on {'this computer' if is_local_request() else 'the server'}."
    return (
        f"Your work stays in the server's memory only, for {SESSION_TTL_SECONDS // 3600} hours after this tab closes. "
        "To keep it, save a project on the Export page."
    )


def format_age(seconds: float) -> str:
    for unit, unit_seconds in _SECONDS_BY_UNIT.items():
        if seconds >= unit_seconds:
            return f"{format_count(int(seconds // unit_seconds), unit)} ago"
    return "just now"


def _render_entry(autosaver: Autosaver, recent: RecentProject) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width=460):
        text.render_paragraph(f"{recent.title}, {format_age(time.time() - recent.saved_at)}")
        controls.render_action_button(
            "Open", partial(_open_project, autosaver, recent), key=f"open-{recent.project_id}"
        )
        st.button("Delete", f"delete-{recent.project_id}", on_click=_delete_project, args=(autosaver, recent))


def _open_project(autosaver: Autosaver, recent: RecentProject, analysis: Analysis) -> Project:
    if project := autosaver.store.load_project(autosaver.secret, recent.project_id, analysis.progress):
        return project
    raise TableError(f"{quote_text(recent.title)} has been deleted.")


def _delete_project(autosaver: Autosaver, recent: RecentProject) -> None:
    try:
        autosaver.store.delete_project(autosaver.secret, recent.project_id)
    except AutosaveError as error:
        session.set_notification(f"{quote_text(recent.title)} could not be deleted: {error}.")
    session.get_view(RecoveryState).is_recent_list_empty = not list_recent_projects(session.get_session())
