"""Lays out the Data page: the table on the left, and its features and tree on the right."""

from contextlib import suppress
from enum import StrEnum

import streamlit as st

from explorer.errors import TableError
from explorer.explanation.terms import describe_algorithm
from explorer.formatting import format_count, format_leaf_count, format_weight
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.samples import get_sample
from explorer.project.state import Project, SourceFile
from explorer.project.view_settings import ViewSetting
from explorer.tables.reader import ReadOptions
from explorer.ui import session
from explorer.ui.loading import open_source, replace_project
from explorer.ui.navigation import PageId
from explorer.ui.recent_work import describe_storage
from explorer.ui.views.data.columns import render_feature_selector
from explorer.ui.views.data.diagnostics import render_diagnostics
from explorer.ui.views.data.distributions import render_distributions
from explorer.ui.views.data.prepare.pane import render_prepare_pane
from explorer.ui.views.data.read_options import render_read_options, render_sheet_selector
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import render_action_button, select_saved_pane
from explorer.ui.widgets.file_input import render_table_inputs
from explorer.ui.widgets.lesson_button import render_lesson_button
from explorer.ui.widgets.table_editor import render_table_editor
from explorer.ui.widgets.tree_viewer import render_tree


class Pane(StrEnum):
    TABLE = "Table"
    DISTRIBUTIONS = "Distributions"
    PREPARE = "Prepare"
    READ_OPTIONS = "How it was read"


PANE = ViewSetting("data", Pane.TABLE)


def render_page() -> None:
    analysis = session.create_analysis()
    with st.container(horizontal=True, vertical_alignment="center"):
        render_table_inputs("Upload a table or a saved project", "upload", _open_file)
        render_action_button("New table", _create_table)
    _render_headline(analysis)

    left, right = st.columns([11, 8], gap="medium")
    with left:
        pane = select_saved_pane(PANE, _list_panes(analysis))
        match pane:
            case Pane.TABLE:
                render_table_editor(analysis, height=455)
            case Pane.DISTRIBUTIONS:
                render_distributions(analysis)
            case Pane.PREPARE:
                render_prepare_pane(analysis)
            case Pane.READ_OPTIONS:
                render_read_options(analysis)
        text.render_caption(describe_storage())
    with right, text.report_table_errors():
        with st.container():
            render_sheet_selector(analysis)
            render_feature_selector(analysis)
            include_reader_notes = not get_sample(analysis.state) and pane is not Pane.READ_OPTIONS
            render_diagnostics(analysis, include_reader_notes)
        if queries.count_nonempty_rows(analysis):
            _render_tree_preview(analysis)
        else:
            text.render_caption("The tree appears here as you type.")


def _open_file(analysis: Analysis, source: SourceFile, options: ReadOptions) -> Project:
    if options == ReadOptions():
        return open_source(analysis, source)
    return replace_project(analysis, actions.open_table(source, options=options, progress=analysis.progress))


def _create_table(analysis: Analysis) -> Project:
    return PANE.set_value(replace_project(analysis, actions.create_table(analysis.project)), Pane.TABLE)


def _list_panes(analysis: Analysis) -> list[Pane]:
    panes = [Pane.TABLE]
    if len(analysis.table.column_names) > 1:
        panes += [Pane.DISTRIBUTIONS, Pane.PREPARE]
    if analysis.state.table.source.data:
        panes.append(Pane.READ_OPTIONS)
    return panes


def _render_headline(analysis: Analysis) -> None:
    source, sample = analysis.state.table.source, get_sample(analysis.state)
    row_count, column_count = queries.count_nonempty_rows(analysis), len(analysis.table.column_names)
    summary = f"{format_count(row_count, 'row')} and {format_count(column_count, 'column')}"
    if column_count > 1:
        summary += f", to predict {analysis.roles.target}"
    if sample:
        hint = f"{sample.description} Data: {sample.credit}."
    elif source.data:
        hint = "Choose another target in the sidebar, or edit any cell, and the tree follows."
    else:
        hint = "Type down each column, or paste cells with their headings. The grid's last line adds a row."
    text.render_headline(f"{sample.title if sample else source.name}: {summary}.", hint)


def _render_tree_preview(analysis: Analysis) -> None:
    tree = analysis.tree
    rows = format_count(tree.root.weighted_row_count, "row")
    # The Accuracy page reports a test table that cannot be scored.
    with suppress(TableError):
        if test_row_count := analysis.test_set.weighted_row_count:
            rows += f", with {format_weight(test_row_count)} kept for testing"
    text.render_paragraph(f"{describe_algorithm(tree)} learns {format_leaf_count(tree.leaf_count)} from {rows}.")
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("See why each split won", type="primary", size="small"):
            st.switch_page(PageId.STEPS.script_path)
        render_lesson_button(analysis.state, size="small")
    render_tree(analysis, "tree", "300px", readable_scale=0.7)
