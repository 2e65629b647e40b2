"""Lays out the Export page. Only the selected pane is computed, and a file only when it is downloaded."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from urllib.parse import urlencode, urljoin

import streamlit as st

from explorer.export.handout import to_handout
from explorer.export.script import Script, to_script
from explorer.plotting.escaping import escape_markdown
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.state import Project, ProjectState
from explorer.project.view_state import ViewState
from explorer.storage.lesson_links import encode_link, get_link_error
from explorer.storage.project_file import PROJECT_SUFFIX, serialize_project
from explorer.ui import session
from explorer.ui.navigation import PageId
from explorer.ui.views.export import code
from explorer.ui.views.export.download import PREVIEW_HEIGHT, render_download_button
from explorer.ui.views.export.image import render_image
from explorer.ui.views.export.lesson import render_lesson_file
from explorer.ui.views.export.report import render_report
from explorer.ui.widgets import text
from explorer.ui.widgets.code_preview import render_code_preview
from explorer.ui.widgets.controls import InputState, bind_input, select_pane

_LINK_PAGES = (PageId.STEPS, *(page for page in PageId if page not in (PageId.STEPS, PageId.EXPORT)))


class Pane(StrEnum):
    RULES = "Rules"
    TEXT = "Text"
    DICTIONARY = "Dictionary"
    PYTHON = "Python"
    SQL = "SQL"
    IMAGE = "Picture"
    REPORT = "Report"
    LESSON = "Offline lesson"
    HANDOUT = "Worked solution"
    SCRIPT = "Script"
    PROJECT = "Project"
    LINK = "Link"


@dataclass
class ExportViewState(ViewState):
    pane: InputState[Pane] = field(default_factory=InputState)
    is_exercise: InputState[bool] = field(default_factory=InputState)
    link_page: InputState[PageId] = field(default_factory=InputState)


def render_page() -> None:
    analysis = session.create_analysis()
    renderers = {
        Pane.RULES: code.render_rules,
        Pane.TEXT: code.render_text,
        Pane.DICTIONARY: code.render_dictionary,
        Pane.PYTHON: code.render_python,
        Pane.SQL: code.render_sql,
        Pane.IMAGE: render_image,
        Pane.LESSON: render_lesson_file,
        Pane.REPORT: render_report,
        Pane.HANDOUT: _render_handout,
        Pane.SCRIPT: _render_script,
        Pane.PROJECT: _render_project,
        Pane.LINK: _render_link,
    }
    renderers[select_pane(session.get_view(ExportViewState).pane, list(Pane), "export-pane")](analysis)


def _render_handout(analysis: Analysis) -> None:
    text.render_headline(
        "One page that prints well and needs no network: the table, every sum, the tree and the scores."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button_container = st.container(width="content")
        state = session.get_view(ExportViewState).is_exercise
        is_exercise = bind_input(st.toggle, "Leave the answers out, for an exercise sheet", state, False, "exercise")
    with analysis.progress("Working the solution"):
        html = _build_handout(analysis.state, include_solution=not is_exercise, progress=analysis.progress)
    with button_container:
        file_suffix = "-exercise.html" if is_exercise else "-solution.html"
        render_download_button(analysis, "Download", lambda: html, file_suffix)
    st.iframe(html, height=PREVIEW_HEIGHT)


@cached
def _build_handout(state: ProjectState, *, include_solution: bool, progress: ProgressReporter) -> str:
    return to_handout(Analysis(Project(state), progress), include_solution)


def _render_script(analysis: Analysis) -> None:
    # Fit with progress first. The cached script references its analysis, which must not hold this tab's reporter.
    _ = analysis.tree
    script = _build_script(analysis.state)
    text.render_headline(
        "A script that rebuilds this very tree with the explorer package.",
        "Run it in a directory that holds the files below." if script.data_files else "",
    )
    with st.container(horizontal=True):
        render_download_button(analysis, "Download", lambda: script.source, "_rebuild.py")
        for file_name, get_data in script.data_files.items():
            st.download_button(escape_markdown(file_name), get_data, file_name, on_click="ignore")
    render_code_preview(script.source, "python", PREVIEW_HEIGHT)


@cached
def _build_script(state: ProjectState) -> Script:
    return to_script(Analysis(Project(state)))


def _render_project(analysis: Analysis) -> None:
    text.render_headline(
        "One file with everything: the table, edits, test rows, settings, your splits and your place in the steps.",
        "To open it again, upload it on the Data page, or give it to the tree-explorer command.",
    )
    render_download_button(analysis, "Save project", partial(serialize_project, analysis.project), PROJECT_SUFFIX)


def _render_link(analysis: Analysis) -> None:
    if error_message := get_link_error(analysis.state):
        text.render_headline(error_message, "Save a project to pass this work on.")
        return
    text.render_headline("A link for a slide: it opens this sample with these settings, at this step.")
    state, options = session.get_view(ExportViewState).link_page, {page: page.label for page in _LINK_PAGES}
    page = bind_input(st.radio, "Page", state, PageId.STEPS, "link-page", options=options, horizontal=True)
    page_url = urljoin(st.context.url or "/", page.relative_url)
    st.code(f"{page_url}?{urlencode(encode_link(analysis))}", None, wrap_lines=True)
