"""Actions that replace the project: from a lesson link, the command line or a file."""

import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.state import Project, SourceFile
from explorer.storage.lesson_links import decode_link, is_link
from explorer.storage.loading import open_file
from explorer.ui import session

STARTUP_FILE_VARIABLE = "TREE_EXPLORER_FILE"


def open_initial_project(is_new_session: bool) -> None:
    """Follow the URL's lesson link if it has one. Otherwise a new session opens the command line's file, if any."""
    query = st.query_params.to_dict()
    if is_link(query):
        session.dispatch_action(lambda analysis: _open_link(analysis, query, is_new_session))
    elif is_new_session and (file_name := os.environ.get(STARTUP_FILE_VARIABLE)):
        path = Path(file_name)
        session.dispatch_action(lambda analysis: open_source(analysis, SourceFile(path.name, path.read_bytes())))


def open_source(analysis: Analysis, source: SourceFile) -> Project:
    return replace_project(analysis, open_file(source, analysis.progress))


def replace_project(analysis: Analysis, new_project: Project) -> Project:
    """Return `new_project`, with the current pin and view settings if it has none of its own."""
    project, table = analysis.project, analysis.state.table
    if table.edits and not table.is_blank and table != new_project.state.table:
        session.set_notification(f"{quote_text(table.source.name)} and your edits to it stay in the Table list.")
    # A number, such as a step, belongs to the previous table. A pane or a style does not.
    settings = tuple((name, text) for name, text in project.view.settings if not text.isdigit())
    new_project = new_project.replace_view(settings=new_project.view.settings or settings)
    return replace(new_project, pinned=new_project.pinned or project.pinned)


def open_sheet(analysis: Analysis, sheet: str) -> Project:
    """Return to the work on `sheet` of the current workbook, or open it for the first time."""
    source = analysis.state.table.source
    for project in reversed(session.get_session().user_projects.values()):
        if project.state.table.source == source and Analysis(project).read_result.resolved_options.sheet == sheet:
            return replace_project(analysis, project)
    return replace_project(analysis, actions.open_table(source, sheet, progress=analysis.progress))


def _open_link(analysis: Analysis, query: dict[str, str], is_new_session: bool) -> Project:
    try:
        project = decode_link(query, analysis.progress)
        return replace(replace_project(analysis, project), view=project.view)
    except TableError as error:
        outcome = "The default is open instead." if is_new_session else "Your work stays as it was."
        raise TableError(f"This link cannot be followed. {error} {outcome}") from None
