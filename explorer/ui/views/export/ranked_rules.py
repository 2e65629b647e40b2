"""The controls that rank and filter the exported rules."""

from dataclasses import dataclass, field

import streamlit as st

from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.project.view_state import TableViewState
from explorer.ui import session
from explorer.ui.widgets.controls import InputState, bind_input
from explorer.ui.widgets.segment_filter import render_outcome_selector, select_segments


@dataclass
class _RankingState(TableViewState):
    is_enabled: InputState[bool] = field(default_factory=InputState)


def select_rule_leaves(analysis: Analysis) -> tuple[int, ...] | None:
    """Return the ids of the leaves to list, in order, or None for all of them in the tree's order."""
    if not bind_input(st.toggle, "Rank and filter", session.get_view(_RankingState).is_enabled, False, "rank-rules"):
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        render_outcome_selector(analysis)
        return tuple(segment.node_id for segment in select_segments(scoring.get_segment_ranking(analysis)))
