"""Lays out the Tree page: the fitted tree as a diagram, as text or as decision regions."""

from enum import StrEnum

import streamlit as st

from explorer.explanation.terms import describe_algorithm, describe_size, quote_split
from explorer.export.rules import to_text
from explorer.formatting import format_leaf_count
from explorer.plotting.collapse import EXPANDED_MAX_LEAF_COUNT, CollapseState, get_visible_children
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.tree.model.node import Node
from explorer.tree.tree import Tree
from explorer.ui import session
from explorer.ui.views.tree.node_details import render_node_details
from explorer.ui.views.tree.node_menu import follow_requested_navigation, list_node_actions
from explorer.ui.widgets import text
from explorer.ui.widgets.code_preview import render_code_preview
from explorer.ui.widgets.controls import render_action_button, select_saved_pane
from explorer.ui.widgets.decision_regions import has_decision_regions, render_decision_regions
from explorer.ui.widgets.greedy_comparison import compare_with_greedy
from explorer.ui.widgets.tree_viewer import NodeSelection, render_style_selector, render_tree, set_collapse_state

_format_tree = cached(to_text)


class Pane(StrEnum):
    DIAGRAM = "Drawing"
    TEXT = "Text"
    REGIONS = "Regions"


PANE = ViewSetting("tree", Pane.DIAGRAM)


def render_page() -> None:
    follow_requested_navigation()
    analysis = session.create_analysis()
    tree, collapse = analysis.tree, analysis.project.view.collapse
    visible_count = _count_visible_nodes(tree, collapse)
    _render_headline(analysis, visible_count)

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        panes = [pane for pane in Pane if pane is not Pane.REGIONS or has_decision_regions(tree)]
        pane = select_saved_pane(PANE, panes)
        if pane is Pane.DIAGRAM:
            with st.container(horizontal=True, width="content", gap="xsmall"):
                render_style_selector()
                _render_collapse_buttons(tree, collapse, visible_count)
                if analysis.forced_splits:
                    render_action_button("Reset splits", _remove_forced_splits, size="small")
    match pane:
        case Pane.DIAGRAM:
            _render_diagram(analysis)
        case Pane.TEXT:
            render_code_preview(_format_tree(tree), None, max_height=560)
        case Pane.REGIONS:
            render_decision_regions(tree, "max(320px, 100vh - 275px)")


def _remove_forced_splits(analysis: Analysis) -> Project:
    return actions.remove_forced_splits(analysis.project, ())


def _render_headline(analysis: Analysis, visible_count: int) -> None:
    tree = analysis.tree
    sentences = [f"{describe_algorithm(tree)}."]
    if tree.unpruned_tree.leaf_count > tree.leaf_count:
        sentences.append(f"Pruned from {format_leaf_count(tree.unpruned_tree.leaf_count)}.")
    if visible_count < tree.node_count:
        sentences.append(f"{visible_count:,} of its {tree.node_count:,} nodes are drawn; ⊕ under a node expands it.")
    if analysis.forced_splits:
        sentences.append(compare_with_greedy(analysis))
    elif tree.parameters.supports_forced_splits:
        sentences.append("Click a node to see its rows, or to split or prune it.")
    else:
        sentences.append("Click a node to see its rows.")
    root_summary = f"asks {quote_split(tree.root.split)} first" if tree.root.split else "asks nothing"
    text.render_headline(f"The tree {root_summary}, and has {describe_size(tree)}.", " ".join(sentences))


def _render_collapse_buttons(tree: Tree, collapse: CollapseState, visible_count: int) -> None:
    expanded = collapse.expand_more(tree)
    if visible_count < tree.node_count and expanded != collapse:
        label = "Expand all" if tree.leaf_count <= EXPANDED_MAX_LEAF_COUNT else "Expand more"
        st.button(label, size="small", on_click=set_collapse_state, args=(expanded,))
    if visible_count > _count_visible_nodes(tree, CollapseState()):
        st.button("Collapse", size="small", on_click=set_collapse_state, args=(CollapseState(),))


def _count_visible_nodes(tree: Tree, collapse: CollapseState) -> int:
    return 1 + sum(map(len, get_visible_children(tree, collapse).values()))


def _render_diagram(analysis: Analysis) -> None:
    node = _get_selected_node(analysis.tree)
    with st.container(horizontal=True):
        render_tree(
            analysis,
            "tree",
            "max(360px, 100vh - 200px)",
            current_node=node,
            collapsible=True,
            on_select=_select_node,
            list_actions=list_node_actions,
        )
        if node:
            with st.container(width=400, key="node-details"):
                render_node_details(analysis, node)


def _get_selected_node(tree: Tree) -> Node | None:
    """Return None if no node is selected, or if `tree` has no node at the selected path."""
    path = session.get_view(NodeSelection).path
    if path is None:
        return None
    node = tree.follow(path)
    return node if node.path == path else None


def _select_node(node: Node) -> None:
    session.get_view(NodeSelection).path = node.path
