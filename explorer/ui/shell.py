"""The layout around every page: the stylesheet, the session, notifications and the sidebar."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import Page

from explorer.errors import TableError
from explorer.formatting import format_list, quote_text
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.view_state import TransientViewState
from explorer.ui import session
from explorer.ui.connection import RecoveryState, connect_session, render_session_token
from explorer.ui.loading import open_initial_project
from explorer.ui.navigation import PageId
from explorer.ui.recent_work import render_recent_work, render_save_error
from explorer.ui.sidebar.panel import render_sidebar
from explorer.ui.widgets import controls, text
from explorer.web.assets import read_stylesheet


@dataclass
class _NavigationState(TransientViewState):
    page_title: str | None = None


def render_shell(page: Page) -> None:
    st.set_page_config(f"{page.title} · Decision Tree Explorer", layout="wide", initial_sidebar_state=264)
    st.html(f"<style>{read_stylesheet()}</style>")
    connect_session(on_open=open_initial_project)
    session.apply_pending_actions()
    render_session_token(session.get_session())
    if (recovery := session.get_view(RecoveryState)).message:
        session.set_notification(recovery.message)
        recovery.message = None
    navigation = session.get_view(_NavigationState)
    if navigation.page_title not in (None, page.title):
        session.reset_page_views()
    navigation.page_title = page.title
    with st.empty():
        if message := session.get_notification():
            text.render_alert(message)
    save_error_slot = st.empty()
    with st.empty():
        if page.title == PageId.DATA.label:
            render_recent_work()
    analysis = session.create_analysis()
    with st.sidebar:
        render_sidebar(analysis)
    # If no tree can be fitted, the page reports the error.
    with st.empty(), suppress(TableError):
        if analysis.state.forced_splits and analysis.forced_splits:
            _render_rejected_splits(analysis)
    with text.report_table_errors():
        page.run()
    with save_error_slot:
        render_save_error()


def handle_script_error(_error: Exception) -> bool:
    """Replace Streamlit's error display. It has already logged the traceback."""
    text.render_alert("Something went wrong on this page. Your work is kept: press Undo, or open another page.")
    return True


def _render_rejected_splits(analysis: Analysis) -> None:
    if paths := analysis.tree.rejected_paths:
        locations = format_list([quote_text(" → ".join(path)) if path else "the root" for path in paths])
        with st.container(horizontal=True, vertical_alignment="center"):
            text.render_alert(
                f"Your split at {locations} cannot be made now: the node is gone, or the question no longer divides it."
            )
            controls.render_action_button(
                "Forget it", lambda analysis: actions.remove_forced_splits(analysis.project, *paths)
            )
