"""Lays out the Compare page."""

from enum import StrEnum

import streamlit as st

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.comparison import compare_algorithms, compare_criteria, compare_with_pinned
from explorer.project.pruning import get_greedy_analysis
from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.ui import session
from explorer.ui.views.compare.optimal_tree import render_optimal_comparison
from explorer.ui.views.compare.root_stability import render_root_stability
from explorer.ui.views.compare.tree_pair import render_tree_pair
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import render_action_button, select_saved_pane
from explorer.ui.widgets.tree_viewer import render_tree


class Pane(StrEnum):
    CRITERIA = "Gini and entropy"
    ID3 = "CART and ID3"
    C45 = "CART and C4.5"
    OPTIMAL = "Greedy and optimal"
    PINNED = "Pinned and current"
    ROOT = "Root over resamples"


PANE = ViewSetting("compare", Pane.CRITERIA)

_CLASSIFICATION_PANES = (Pane.CRITERIA, Pane.C45, Pane.OPTIMAL)


def render_page() -> None:
    analysis = session.create_analysis()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        panes = [pane for pane in Pane if pane not in _CLASSIFICATION_PANES or not analysis.roles.is_regression]
        pane = select_saved_pane(PANE, panes)
        # Raises TableError if there is no tree to pin.
        _ = analysis.tree
        render_action_button("Pin this tree", _pin_tree, size="small")
    # Adopted optimal splits would be the same under every criterion and algorithm.
    greedy = get_greedy_analysis(analysis)
    match pane:
        case Pane.CRITERIA:
            render_tree_pair(compare_criteria(greedy))
        case Pane.ID3:
            render_tree_pair(compare_algorithms(greedy, "id3"))
        case Pane.C45:
            render_tree_pair(compare_algorithms(greedy, "c45"))
        case Pane.OPTIMAL:
            render_optimal_comparison(analysis)
        case Pane.PINNED if analysis.project.pinned:
            render_tree_pair(compare_with_pinned(analysis))
        case Pane.PINNED:
            text.render_headline("Pin this tree, change a cell or a setting, and come back to see what moved.")
            render_tree(analysis, "unpinned-tree", "max(300px, 100vh - 220px)")
        case Pane.ROOT:
            render_root_stability(analysis)


def _pin_tree(analysis: Analysis) -> Project:
    return PANE.set_value(actions.pin_tree(analysis.project), Pane.PINNED)
