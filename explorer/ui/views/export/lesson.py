"""The Export page's pane for the offline lesson."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from explorer.explanation.practice import is_practice_supported
from explorer.export.html import describe_included_rows, to_html
from explorer.project.analysis import Analysis
from explorer.project.samples import get_sample
from explorer.project.view_state import TableViewState
from explorer.storage.lesson_links import get_link_error
from explorer.ui import session
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import InputState, bind_input
from explorer.ui.widgets.tree_viewer import render_tree


@dataclass
class _LessonFileState(TableViewState):
    """Discarded with its table, so that the choice to include rows never carries over to another one."""

    include_rows: InputState[bool] = field(default_factory=InputState)


def render_lesson_file(analysis: Analysis) -> None:
    tree, state, sample = analysis.tree, analysis.state, get_sample(analysis.state)
    text.render_headline(
        "One web page with the steps and the tree, for a course site or a classroom. It needs no Python or network."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button_container = st.container(width="content")
        label = "Include the training rows" + (", and practice questions" if is_practice_supported(tree) else "")
        # Only an unedited sample can be linked, and only its rows are known to be public.
        is_public = get_link_error(state) is None
        input_state = session.get_view(_LessonFileState).include_rows
        include_rows = bind_input(st.toggle, label, input_state, is_public, "lesson-rows")
    text.render_paragraph(describe_included_rows(tree, include_rows))
    export = partial(
        to_html,
        tree,
        include_rows=include_rows,
        title=sample.title if sample else None,
        credit=sample.credit if sample else None,
        granularity=analysis.project.view.cursor.granularity,
        is_optimal_search=analysis.optimal_search is not None,
    )
    file_name = f"{state.table.source.stem}-lesson.html"
    button_container.download_button("Download", export, file_name, on_click="ignore")
    render_tree(analysis, "lesson-preview", "max(300px, 100vh - 290px)")
