"""The panel that describes the selected node."""

from dataclasses import dataclass, field
from enum import StrEnum

import streamlit as st

from explorer.explanation.rules import format_rule
from explorer.explanation.terms import format_distribution
from explorer.explanation.timeline import LAST_OFFSET
from explorer.formatting import format_count
from explorer.plotting.charts.feature import plot_feature
from explorer.plotting.charts.gain import plot_feature_ranking
from explorer.plotting.charts.target import plot_target_distribution
from explorer.plotting.theme import Figure
from explorer.project import queries
from explorer.project.analysis import Analysis
from explorer.project.view_state import ViewState
from explorer.tree.model.node import Node
from explorer.ui import session
from explorer.ui.navigation import PageId
from explorer.ui.views.tree.node_rows import render_test_rows, render_training_rows
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.controls import InputState, select_pane
from explorer.ui.widgets.tree_viewer import NodeSelection

_PANE_HEIGHT = "max(240px, 100vh - 430px)"


class NodePane(StrEnum):
    DISTRIBUTION = "Distribution"
    RUNNERS_UP = "Runners-up"
    TRAINING_ROWS = "Training rows"
    TEST_ROWS = "Test rows"


@dataclass
class NodeDetailsState(ViewState):
    pane: InputState[NodePane] = field(default_factory=InputState)


def render_node_details(analysis: Analysis, node: Node) -> None:
    step = queries.get_step(analysis, node, LAST_OFFSET)
    text.render_paragraph(f"Rows where {format_rule(node)}." if node.parent else "The root holds every training row.")
    text.render_notes(
        [f"{format_count(node.weighted_row_count, 'training row')} ({format_distribution(node)}).", step.sentence]
    )
    with st.container(horizontal=True):
        if st.button("See its search", size="small"):
            session.move_cursor(node.path)
            st.switch_page(PageId.STEPS.script_path)
        st.button("Close", size="small", on_click=session.get_session().reset_view, args=(NodeSelection,))
    has_ranking = node.has_search and bool(step.feature_bests)
    panes = [pane for pane in NodePane if pane is not NodePane.RUNNERS_UP or has_ranking]
    match select_pane(session.get_view(NodeDetailsState).pane, panes, "node-pane"):
        case NodePane.DISTRIBUTION:
            render_chart(_plot_distribution(analysis, node), "spread", _PANE_HEIGHT)
        case NodePane.RUNNERS_UP:
            render_chart(plot_feature_ranking(node, step), "runners-up", _PANE_HEIGHT)
        case NodePane.TRAINING_ROWS:
            render_training_rows(analysis, node)
        case NodePane.TEST_ROWS:
            with text.report_table_errors():
                render_test_rows(analysis, node)


def _plot_distribution(analysis: Analysis, node: Node) -> Figure:
    if node.feature_index is None:
        return plot_target_distribution(node)
    feature_search = queries.get_node_search(analysis, node).search_feature(node.feature_index)
    return plot_feature(node, feature_search, node.split)
