"""Binds a browser tab to its `Session`, using the token that the tab stores and the secret that its browser stores."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.errors import TableError
from explorer.project.samples import DEFAULT_SAMPLE_KEY, has_user_changes, open_sample
from explorer.project.session import Session
from explorer.project.view_state import TransientViewState
from explorer.storage.autosave import AutosaveError, AutosaveStore, RecentProject
from explorer.storage.autosaver import Autosaver
from explorer.ui.autosave import select_store
from explorer.ui.components import mount_component
from explorer.ui.server import SESSION_STORE
from explorer.web.assets import Component

TOKEN_KEY = "token"

_REQUEST_ID_KEY = "token-request-id"
_COMPONENT_KEY = "session-token"
_MIN_SECRET_LENGTH = 32


@dataclass
class RecoveryState(TransientViewState):
    message: str | None = None  # why earlier work was not restored; the shell displays it once
    is_recent_list_empty: bool = False  # known to be empty, so the browser can forget that it had work


def connect_session(on_open: Callable[[bool], None]) -> None:
    """Find or create the tab's session, and stop the run while the browser's stored token is pending.

    `on_open` is called when the user opens a URL, but not on a reload. Its argument is whether the session is new.
    """
    state = st.session_state
    session = SESSION_STORE.connect(state.get(TOKEN_KEY, ""))
    if not session:
        request_id = state.setdefault(_REQUEST_ID_KEY, secrets.token_hex(8))
        response = (state.get(_COMPONENT_KEY) or {}).get("response") or {}
        # Without a URL, as under AppTest, there is no browser to respond.
        if st.context.url and response.get("requestId") != request_id:
            mount_component(Component.SESSION_TOKEN, _COMPONENT_KEY, {"requestId": request_id}, response=None)
            st.stop()
        session, is_restored = _open_session(response)
        SESSION_STORE.add(session)
        state[TOKEN_KEY] = session.token
        del state[_REQUEST_ID_KEY]
        if not (is_restored and response.get("isResumed")):
            on_open(not is_restored)
    _track_connection(session.token)


def render_session_token(session: Session) -> None:
    """Store the token in the tab, and whether there is work whose loss should be reported."""
    payload = {
        "sessionToken": session.token,
        "hasWork": has_user_changes(session.project) or bool(session.user_projects),
        "isRecentListEmpty": session.get_view(RecoveryState).is_recent_list_empty,
    }
    mount_component(Component.SESSION_TOKEN, _COMPONENT_KEY, payload, response=None)


def get_autosaver(session: Session) -> Autosaver | None:
    return session.saver if isinstance(session.saver, Autosaver) else None


def list_recent_projects(session: Session) -> list[RecentProject]:
    # The next save reports the error.
    with suppress(AutosaveError):
        if autosaver := get_autosaver(session):
            return autosaver.store.list_recent(autosaver.secret)
    return []


def _open_session(response: dict[str, Any]) -> tuple[Session, bool]:
    """Return a session, and whether it continues an earlier one."""
    token, secret = str(response.get("storedToken", "")), str(response.get("secret", ""))
    restored_session, message = SESSION_STORE.fork(token), None
    if len(secret) < _MIN_SECRET_LENGTH:
        return restored_session or Session(open_sample(DEFAULT_SAMPLE_KEY)), bool(restored_session)
    store = select_store()
    if token and not restored_session:
        try:
            project = store.load_tab(secret, token)
            restored_session = Session(project) if project else None
        except TableError as error:
            message = f"Your earlier work could not be restored: {error}" if response.get("hadWork") else None
    session = restored_session or Session(open_sample(DEFAULT_SAMPLE_KEY))
    session.saver = Autosaver(store, secret, session.token)
    if restored_session:
        session.saver.schedule_save(session.project)
    elif response.get("hadWork"):
        recovery = session.get_view(RecoveryState)
        recovery.is_recent_list_empty = not list_recent_projects(session)
        if token or recovery.is_recent_list_empty:
            recovery.message = message or _describe_lost_work(store)
    return session, bool(restored_session)


def _describe_lost_work(store: AutosaveStore) -> str:
    if store.directory:
        return "Your earlier work is gone: it was deleted, could not be saved, or made room for newer work."
    return (
        "Your earlier work is gone. This server keeps work in memory only, until it restarts or for 2 hours after "
        "you leave. To keep yours, save a project on the Export page."
    )


@st.cache_resource(scope="session", show_spinner=False, on_release=SESSION_STORE.disconnect)
def _track_connection(token: str) -> str:
    """Streamlit releases a session-scoped resource when the tab disconnects."""
    return token
