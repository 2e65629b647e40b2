"""Inputs that produce a `SourceFile`: an uploader and a text area for pasted cells. A refused file can be reread."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.project.analysis import Analysis
from explorer.project.progress import ignore_progress
from explorer.project.stages.table import read_file
from explorer.project.state import Project, SourceFile
from explorer.project.table_actions import OptionsUpdate
from explorer.project.view_state import TransientViewState
from explorer.storage.project_file import is_project_file
from explorer.tables.reader import ReadError, ReadOptions
from explorer.ui import session
from explorer.ui.callbacks import get_state_value
from explorer.ui.widgets import read_controls, text

type OpenAction = Callable[[Analysis, SourceFile, ReadOptions], Project]

PASTED_FILE_NAME = "Pasted table.txt"


@dataclass(frozen=True)
class _RefusedFile:
    source: SourceFile
    options: ReadOptions
    error: ReadError
    project: Project  # the controls are shown until it changes


@dataclass
class _RefusalState(session.PageViewState):
    file: _RefusedFile | None = None

    def clear(self) -> None:
        self.file = None


@dataclass
class _UploaderState(TransientViewState):
    upload_counts: Counter[str] = field(default_factory=Counter)


def render_uploader(label: str, key: str, on_upload: Callable[[SourceFile], None]) -> None:
    """The uploader is reset after each upload, so that it never displays a file that is no longer in use."""
    upload_count = session.get_view(_UploaderState).upload_counts[key]
    widget_key = f"{key}-{upload_count}"

    def handle_upload() -> None:
        if file := get_state_value(widget_key):
            session.get_view(_UploaderState).upload_counts[key] = upload_count + 1
            on_upload(SourceFile(file.name, file.getvalue()))
            # Streamlit would otherwise retain every upload until the tab closes.
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    with st.container(key=key):
        st.file_uploader(label, key=widget_key, on_change=handle_upload, label_visibility="collapsed")


def dispatch_source(action: OpenAction, source: SourceFile, options: ReadOptions | None = None) -> None:
    """Dispatch `action`. If it refuses the file, keep the file so that the user can change how it is read."""
    options = options or ReadOptions()

    def open_file(analysis: Analysis) -> Project:
        state = session.get_view(_RefusalState)
        state.clear()
        try:
            return action(analysis, source, options)
        except TableError as error:
            if read_error := _to_read_error(error, source, options):
                state.file = _RefusedFile(source, options, read_error, analysis.project)
            raise

    session.dispatch_action(open_file)


def _to_read_error(error: TableError, source: SourceFile, options: ReadOptions) -> ReadError | None:
    """Add the detected options to a refusal, such as that for a missing column. Return None if no option applies."""
    if not source.data or is_project_file(source):
        return None
    if isinstance(error, ReadError):
        return error.with_traceback(None)
    try:
        read_result = read_file(source, options, progress=ignore_progress)
    except ReadError as read_error:
        return read_error.with_traceback(None)
    refusal = ReadError(str(error))
    refusal.resolved_options, refusal.sheet_names = read_result.resolved_options, read_result.sheet_names
    return refusal


def render_table_inputs(label: str, key: str, action: OpenAction) -> None:
    """Render an uploader and a Paste popover, both of which dispatch `action`, and the controls of a refused file."""
    text_key = f"{key}-pasted"

    def handle_paste() -> None:
        dispatch_source(action, SourceFile(PASTED_FILE_NAME, get_state_value(text_key).encode()))

    render_uploader(label, key, partial(dispatch_source, action))
    # The key changes with each committed action, which closes the popover.
    popover = st.popover("Paste", key=f"{key}-popover-{len(session.get_session().history.past)}")
    with popover, st.form(f"{key}-form", border=False, width=420):
        st.text_area("Copy cells from a spreadsheet, or type a row on each line, with the headings first", key=text_key)
        st.form_submit_button("Read it", on_click=handle_paste)
    file = session.get_view(_RefusalState).file
    if file and file.project.state == session.get_session().project.state:
        with st.container(border=True, key="refused-file"):
            text.render_paragraph(f"Read {quote_text(file.source.name)} another way", is_bold=True)
            render_refusal_options(
                file.options, file.error, lambda update: dispatch_source(action, file.source, update(file.options))
            )
            st.button("Cancel", on_click=_dismiss_refusal, size="small")


def _dismiss_refusal() -> None:
    session.get_view(_RefusalState).clear()
    session.set_notification(None)


def render_refusal_options(
    requested: ReadOptions, error: ReadError, on_update: Callable[[OptionsUpdate], None]
) -> None:
    resolved = error.resolved_options
    read_controls.render_sheet_option(resolved.sheet, error.sheet_names, on_update, "refused")
    read_controls.render_read_options(requested, resolved, on_update, "refused", is_text_file=not error.sheet_names)
