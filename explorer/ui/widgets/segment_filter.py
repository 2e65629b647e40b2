"""The controls that sort and filter segments, on the Segments page and for the exported rules."""

from dataclasses import dataclass, field
from enum import StrEnum

import streamlit as st

from explorer.evaluation.segments import DIRECTIONS, Segment, SegmentRanking, Verdict
from explorer.explanation.segments import describe_segment
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.view_state import TableViewState
from explorer.ui import session
from explorer.ui.widgets.controls import InputState, bind_action, bind_input


class SortOrder(StrEnum):
    RANK = "Rank"
    SIZE = "Size"
    EXCESS = "Size × difference"


@dataclass
class _FilterState(TableViewState):
    order: InputState[SortOrder] = field(default_factory=InputState)
    min_row_count: InputState[int] = field(default_factory=InputState)
    search_text: InputState[str] = field(default_factory=InputState)
    requires_holding: InputState[bool] = field(default_factory=InputState)


def render_outcome_selector(analysis: Analysis) -> None:
    tree = analysis.tree
    labels = DIRECTIONS if tree.is_regression else tree.classes
    bind_action(
        st.selectbox,
        "Look for" if tree.is_regression else "Class of interest",
        str(scoring.get_outcome(analysis).label),
        scoring.set_outcome,
        key="outcome",
        options={str(label): f"{label} {tree.target}" if tree.is_regression else str(label) for label in labels},
        width=180,
    )


def select_segments(ranking: SegmentRanking) -> list[Segment]:
    """Render the controls, and return the matching segments in the chosen order."""
    state = session.get_view(_FilterState)
    order = bind_input(
        st.selectbox, "Sort by", state.order, SortOrder.RANK, "segment-order", options=list(SortOrder), width=170
    )
    min_row_count = bind_input(
        st.number_input, "Minimum rows", state.min_row_count, 0, "segment-size", min_value=0, step=10, width=130
    )
    search_text = bind_input(st.text_input, "Rule contains", state.search_text, "", "segment-search", width=150)
    segments = [segment for segment in ranking.segments if segment.row_count >= min_row_count]
    if ranking.test_row_count and bind_input(
        st.checkbox, "Only those that hold up", state.requires_holding, False, "segment-holding"
    ):
        segments = [segment for segment in segments if segment.verdict is Verdict.HOLDS]
    if search_text := search_text.strip().casefold():
        rules = _describe_segments(ranking)
        segments = [segment for segment in segments if search_text in rules[segment.node_id]]
    if order == SortOrder.SIZE:
        segments.sort(key=lambda segment: -segment.row_count)
    elif order == SortOrder.EXCESS:
        sign = ranking.outcome.sign
        segments.sort(key=lambda segment: sign * segment.row_count * (ranking.overall_rate - segment.rate))
    return segments


@cached
def _describe_segments(ranking: SegmentRanking) -> dict[int, str]:
    nodes = ranking.outcome.tree.nodes
    return {segment.node_id: describe_segment(nodes[segment.node_id]).casefold() for segment in ranking.segments}
