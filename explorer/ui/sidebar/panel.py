"""The sidebar's layout, and its controls for the table, the target and the algorithm."""

from collections import Counter

import streamlit as st

from explorer.formatting import quote_text
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import SAMPLES, get_project_title, open_sample
from explorer.project.state import Project
from explorer.tables.column_types import get_column_type
from explorer.tree.parameters import TreeParameters
from explorer.ui import session
from explorer.ui.loading import replace_project
from explorer.ui.sidebar.more_settings import render_more_settings
from explorer.ui.sidebar.parameters import bind_parameter
from explorer.ui.sidebar.size import render_size_controls
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_action, shorten_labels

# Each value is (label, caption).
_ALGORITHMS = {
    "cart": ("CART", "CART makes yes/no splits."),
    "id3": ("ID3", "ID3 gives each value a branch."),
    "c45": ("C4.5", "C4.5 is ID3 with gain ratio and pruning."),
}
_CRITERIA = {
    "gini": ("Gini", "The chance of two rows differing."),
    "entropy": ("Entropy", "How mixed the classes are, in bits."),
    "gain_ratio": ("Gain ratio", "Entropy gain, less for many small branches."),
    "error": ("Error", "The share of rows that are misclassified."),
}


def render_sidebar(analysis: Analysis) -> None:
    history = session.get_session().history
    with st.container(horizontal=True):
        st.button("Undo", "undo", on_click=session.undo_action, disabled=not history.past, width="stretch")
        st.button("Redo", "redo", on_click=session.redo_action, disabled=not history.future, width="stretch")
    _render_table_selector(analysis.project)
    if len(analysis.table.column_names) < 2:
        return
    _render_target_controls(analysis)
    _render_algorithm_controls(analysis.parameters, analysis.roles.is_regression)
    render_size_controls(analysis.parameters)
    if (expander := st.expander("More settings", key="more", on_change="rerun")).open:
        with expander:
            render_more_settings(analysis)


def _render_table_selector(project: Project) -> None:
    """List the user's tables, newest first, and then the samples in teaching order."""
    user_projects, titles, title_counts = session.get_session().user_projects, {}, Counter[str]()
    for project_id, user_project in user_projects.items():
        title_counts[title := get_project_title(user_project)] += 1
        titles[project_id] = title if title_counts[title] == 1 else f"{title} ({title_counts[title]})"
    options = shorten_labels(dict(reversed(titles.items())))
    options |= {key: f"{sample.title}: {sample.topic}" for key, sample in SAMPLES.items()}
    selected_key = project.id if project.id in user_projects else project.state.table.source.sample_key
    bind_action(st.selectbox, "Table", selected_key, _select_table, options=options)


def _select_table(analysis: Analysis, key: str) -> Project:
    project = open_sample(key) if key in SAMPLES else session.get_session().user_projects.get(key, analysis.project)
    return replace_project(analysis, project)


def _render_target_controls(analysis: Analysis) -> None:
    table, roles = analysis.table, analysis.roles
    bind_action(
        st.selectbox,
        "Target",
        table.column_ids_by_name[roles.target],
        lambda analysis, column_id: actions.set_target(analysis.project, column_id),
        options=shorten_labels(table.column_names),
        help="The column to predict.",
    )
    if get_column_type(table.frame[roles.target]) == "number":
        bind_action(
            st.radio,
            "Predict it as",
            "number" if roles.is_regression else "classes",
            lambda analysis, task: actions.set_task(analysis.project, task),
            options={"classes": "Classes", "number": "A number"},
            horizontal=True,
        )
    if roles.weight:
        text.render_caption(f"Rows are weighted by {quote_text(roles.weight)}.")


def _render_algorithm_controls(parameters: TreeParameters, is_regression: bool) -> None:
    options = {key: label for key, (label, _) in _ALGORITHMS.items() if not (is_regression and key == "c45")}
    bind_parameter(st.radio, "Algorithm", parameters, "algorithm", options=options, horizontal=True)
    text.render_caption(_ALGORITHMS[parameters.algorithm][1])
    with st.container():
        if is_regression:
            text.render_caption("It splits to lower the variance.")
        elif len(parameters.criteria) > 1:
            # More settings selects "error", so that this stays one line.
            criteria = set(parameters.criteria) - {"error"} | {parameters.criterion}
            options = {key: label for key, (label, _) in _CRITERIA.items() if key in criteria}
            bind_parameter(st.radio, "Criterion", parameters, "criterion", options=options, horizontal=True)
            text.render_caption(_CRITERIA[str(parameters.criterion)][1])
