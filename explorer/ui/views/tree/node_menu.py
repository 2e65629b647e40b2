"""The actions that the diagram offers on a node."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from explorer.explanation.timeline import LAST_OFFSET
from explorer.project.node_actions import prune_node, split_node
from explorer.tree.model.node import Node
from explorer.ui import session
from explorer.ui.navigation import PageId
from explorer.ui.widgets.tree_viewer import NodeAction


@dataclass
class _Navigation(session.PageViewState):
    """A callback cannot switch pages, so it leaves this request for the run that follows."""

    is_steps_requested: bool = False


def list_node_actions(node: Node) -> list[NodeAction]:
    label = "Why a leaf?" if node.is_leaf else "Why this split?"
    node_actions = [NodeAction(label, "Show this decision on the Steps page", "w", _request_steps)]
    if not node.tree.parameters.supports_forced_splits:
        return node_actions
    if not node.is_leaf:
        node_actions.append(NodeAction("Prune", "Make this node a leaf", "p", _dispatch_prune))
    elif node.impurity > 0:
        node_actions.append(NodeAction("Split", "Give this leaf its best split", "s", _dispatch_split))
    return node_actions


def follow_requested_navigation() -> None:
    navigation = session.get_view(_Navigation)
    if navigation.is_steps_requested:
        navigation.is_steps_requested = False
        st.switch_page(PageId.STEPS.script_path)


def _request_steps(node: Node) -> None:
    session.move_cursor(node.path, LAST_OFFSET)
    session.get_view(_Navigation).is_steps_requested = True


def _dispatch_prune(node: Node) -> None:
    session.dispatch_action(partial(prune_node, path=node.path))


def _dispatch_split(node: Node) -> None:
    session.dispatch_action(partial(split_node, path=node.path))
