"""The Export page's Report pane, and the download button that the Segments page shares."""

from typing import Any

import streamlit as st

from explorer.export.report import to_report
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.state import Project, ProjectState
from explorer.ui.views.segments.state import get_top_percent
from explorer.ui.widgets import text
from explorer.ui.widgets.segment_filter import render_outcome_selector

_PREVIEW_HEIGHT = 460


def render_report(analysis: Analysis) -> None:
    text.render_headline("One page for someone who has never seen a tree: the top groups, and how sure they are.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        render_outcome_selector(analysis)
        render_report_button(analysis)
    with analysis.progress("Writing the report"):
        html = _build_report(analysis.state, get_top_percent(analysis.project))
    st.iframe(html, height=_PREVIEW_HEIGHT)


def render_report_button(analysis: Analysis, **kwargs: Any) -> None:
    state, top_percent = analysis.state, get_top_percent(analysis.project)
    file_name = f"{state.table.source.stem}-report.html"
    st.download_button(
        "Download report", lambda: _build_report(state, top_percent), file_name, on_click="ignore", **kwargs
    )


@cached
def _build_report(state: ProjectState, top_percent: int) -> str:
    return to_report(Analysis(Project(state)), top_percent)
