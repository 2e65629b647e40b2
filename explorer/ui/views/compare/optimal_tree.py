"""The greedy tree beside the optimal tree of the same depth."""

from dataclasses import dataclass
from enum import StrEnum

import streamlit as st

from explorer.evaluation.comparison import find_first_difference
from explorer.evaluation.metrics import compute_metrics
from explorer.explanation.optimality import explain_tradeoff, has_fewer_errors, summarize_search
from explorer.project.analysis import Analysis
from explorer.project.comparison import TreeComparison
from explorer.project.optimal_search import compare_with_optimal
from explorer.project.queries import get_scorable_test_rows
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TransientViewState
from explorer.ui import session
from explorer.ui.views.compare.tree_pair import render_tree_pair
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_setting, render_action_button
from explorer.ui.widgets.tree_viewer import render_tree


class SearchDepth(StrEnum):
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"


class SearchTimeout(StrEnum):
    SHORT = "10"
    LONG = "60"


DEPTH = ViewSetting("optimal_depth", SearchDepth.TWO)
TIMEOUT = ViewSetting("optimal_timeout", SearchTimeout.SHORT)


@dataclass
class OptimalSearchViewState(TransientViewState):
    cancelled_search: tuple[int, int, int] | None = None  # the state's fingerprint, the depth and the timeout

    def set_cancelled_search(self, search: tuple[int, int, int] | None) -> None:
        self.cancelled_search = search


def render_optimal_comparison(analysis: Analysis) -> None:
    state = session.get_view(OptimalSearchViewState)
    with st.container(horizontal=True, vertical_alignment="center"):
        style = {"label_visibility": "collapsed", "width": 190}
        depths = {option: f"Depth {option}" for option in SearchDepth}
        timeouts = {option: f"Search up to {option} s" for option in SearchTimeout}
        depth = int(bind_setting(st.selectbox, "Search depth", DEPTH, options=depths, **style))
        timeout = int(bind_setting(st.selectbox, "Time limit", TIMEOUT, options=timeouts, **style))
        button_placeholder = st.empty()
    search = (analysis.state.fingerprint, depth, timeout)
    if state.cancelled_search == search:
        button_placeholder.button("Search again", on_click=state.set_cancelled_search, args=(None,))
        text.render_headline("The search was cancelled. Your tree is unchanged.")
        render_tree(analysis, "unchanged-tree", "max(300px, 100vh - 280px)")
        return
    # The click interrupts this run at its next progress update, which stops the search.
    button_placeholder.button("Cancel the search", on_click=state.set_cancelled_search, args=(search,))
    try:
        comparison = compare_with_optimal(analysis, depth, timeout)
    except Exception:
        button_placeholder.empty()
        raise
    greedy, searched = comparison.left.tree, comparison.right
    differing_nodes = find_first_difference(greedy, searched.tree)
    with button_placeholder:
        is_in_use = find_first_difference(analysis.tree, searched.tree) is None
        label = "This is your tree" if is_in_use else "Use the tree on the right"
        render_action_button(label, lambda _analysis: searched.project, type="primary", disabled=is_in_use)
    explanations = [explain_tradeoff(*differing_nodes)] if differing_nodes else []
    if _is_test_score_no_better(comparison):
        explanations.append("The better training fit did not help on the test rows.")
    headline = summarize_search(greedy, searched.tree, depth, searched.state.optimal_search != "timeout")
    render_tree_pair(comparison, headline, " ".join(explanations))


def _is_test_score_no_better(comparison: TreeComparison) -> bool:
    greedy, searched = comparison.left, comparison.right
    if not has_fewer_errors(searched.tree, greedy.tree):
        return False
    if not (len(get_scorable_test_rows(greedy)) and len(get_scorable_test_rows(searched))):
        return False
    return compute_metrics(searched.test_set).score <= compute_metrics(greedy.test_set).score
