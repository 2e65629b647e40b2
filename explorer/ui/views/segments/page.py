"""Lays out the Segments page: the ranked list, beside the gains or the selected segment."""

import streamlit as st

from explorer.evaluation.segments import Segment, SegmentRanking
from explorer.explanation.segments import describe_ranking, tabulate_segments
from explorer.formatting import format_count
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.tables.csv_writer import to_verbatim_csv
from explorer.tree.model.node import Node
from explorer.ui import session
from explorer.ui.components import mount_component
from explorer.ui.views.accuracy.holdout import render_holdout_button
from explorer.ui.views.export.report import render_report_button
from explorer.ui.views.segments.panes import render_gains, render_selected_segment, select_node
from explorer.ui.views.segments.state import PANE, Pane, SegmentSelection
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import select_saved_pane
from explorer.ui.widgets.grid import select_page
from explorer.ui.widgets.segment_filter import render_outcome_selector, select_segments
from explorer.web.assets import Component
from explorer.web.segment_list import render_segment_list

_PAGE_SIZE = 50
_LIST_HEIGHT = "max(300px, 100vh - 240px)"


def render_page() -> None:
    analysis = session.create_analysis()
    ranking = scoring.get_segment_ranking(analysis)
    text.render_headline(describe_ranking(ranking))
    with text.report_table_errors():
        if copy_count := analysis.test_set.copy_count:
            text.render_caption(f"Left out, as copies of training rows: {format_count(copy_count, 'test row')}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        render_outcome_selector(analysis)
        with st.popover("Sort and filter"):
            segments = select_segments(ranking)
        if not ranking.test_row_count:
            render_holdout_button(analysis)
        st.space("stretch")
        _render_table_button(analysis, segments)
        render_report_button(analysis, type="primary")

    left, right = st.columns([5, 3], gap="small")
    with right:
        has_ratios = scoring.get_gains_curve(analysis).has_ratios
        is_available = {Pane.GAINS: has_ratios, Pane.LIFT: has_ratios or analysis.tree.is_regression}
        pane = select_saved_pane(PANE, [pane for pane in Pane if is_available.get(pane, True)])
        node = _get_selected_node(analysis, segments or ranking.segments) if pane == Pane.TREE else None
        if node:
            render_selected_segment(analysis, ranking, node)
        else:
            render_gains(analysis, is_lift=pane == Pane.LIFT)
    with left:
        _render_list(ranking, segments, node)


def _get_selected_node(analysis: Analysis, segments: list[Segment]) -> Node:
    """Return the selected leaf, or the first of `segments` if the tree no longer has it."""
    path, tree = session.get_view(SegmentSelection).path, analysis.tree
    if path is not None and (node := tree.follow(path)).is_leaf and node.path == path:
        return node
    return tree.nodes[segments[0].node_id]


def _render_list(ranking: SegmentRanking, segments: list[Segment], selected_node: Node | None) -> None:
    list_container = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = select_page(len(segments), _PAGE_SIZE, "segment-page")
        text.render_caption(_describe_list(ranking, len(segments)))
    payload = {
        "markup": render_segment_list(ranking, segments[page], is_selectable=True),
        "selectedId": selected_node.id if selected_node else None,
        "height": _LIST_HEIGHT,
    }
    with list_container:
        mount_component(Component.SEGMENT_LIST, "segment-list", payload, select=_select_node_id)


def _describe_list(ranking: SegmentRanking, match_count: int) -> str:
    total = format_count(len(ranking.segments), "segment")
    sentences = [
        f"{total}." if match_count == len(ranking.segments) else f"{match_count:,} of {total} match the filter."
    ]
    if not ranking.test_row_count:
        sentences.append("Without test rows, the rates are optimistic.")
    elif count := ranking.unassigned_test_row_count:
        sentences.append(f"None holds the {format_count(count, 'test row')} with a missing or new value.")
    else:
        sentences.append("Select one for its path and rows.")
    return " ".join(sentences)


def _render_table_button(analysis: Analysis, segments: list[Segment]) -> None:
    tree = analysis.tree
    st.download_button(
        "Download table",
        lambda: to_verbatim_csv(tabulate_segments(tree, segments).round(6).astype("str")),
        f"{analysis.state.table.source.stem}-segments.csv",
        on_click="ignore",
    )


def _select_node_id(node_id: int) -> None:
    # The event may come from the list of a previous, larger tree.
    tree = session.create_silent_analysis().tree
    if node_id < tree.node_count:
        select_node(tree.nodes[node_id])
