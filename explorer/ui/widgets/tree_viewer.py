"""The interactive tree diagram."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import STYLE_LABELS, DiagramOptions, NodeStyle
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TableViewState
from explorer.tree.model.node import Node
from explorer.tree.model.split import NodePath
from explorer.tree.tree import Tree
from explorer.ui import session
from explorer.ui.components import mount_component
from explorer.ui.widgets.controls import bind_setting
from explorer.web.assets import Component
from explorer.web.payloads import Payload
from explorer.web.tree_payload import build_tree_payload

type NodeHandler = Callable[[Node], None]
type ActionLister = Callable[[Node], Sequence[NodeAction]]

NODE_STYLE = ViewSetting("nodes", NodeStyle.COMPACT)

# A diagram that is not collapsible is sent at each of these sizes, and the browser shows the largest that is legible.
_LEAF_COUNTS = (10, 7, 5, 4, 3, 2)


class NodeAction(NamedTuple):
    """A button in the menu of the current node. `key` triggers it on the focused node."""

    label: str
    title: str
    key: str
    handler: NodeHandler


@dataclass
class NodeSelection(TableViewState):
    """Shared by the collapsible diagrams, because collapsing an ancestor in any of them clears the selection."""

    path: NodePath | None = None


def render_tree(
    analysis: Analysis,
    key: str,
    height: str,
    *,
    tree: Tree | None = None,
    current_node: Node | None = None,
    highlight_path: bool = False,
    highlighted_nodes: Sequence[Node] = (),
    built_node_count: int | None = None,
    hide_unbuilt: bool = False,
    readable_scale: float = 0.8,
    classes: tuple[Any, ...] | None = None,
    shaded_class: Any = None,
    collapsible: bool = False,
    on_select: NodeHandler | None = None,
    list_actions: ActionLister | None = None,
) -> None:
    """Draw `tree`, by default `analysis.tree`. `height` is a CSS length.

    A `collapsible` diagram follows the project's collapse state and node style; any other is compact, and shows as
    many nodes as are legible. `DiagramOptions` and tree_viewer.js describe the other parameters.
    """
    # Handlers outlive the run, so they must not keep the analysis's tree in memory.
    custom_tree, tree = tree, tree or analysis.tree
    highlighted_nodes = [*highlighted_nodes, current_node] if current_node and highlight_path else highlighted_nodes
    required_nodes = [*highlighted_nodes, current_node] if current_node else [*highlighted_nodes]
    if current_node and built_node_count is not None:
        required_nodes += list(current_node.children.values())[:1]
    if collapsible:
        collapse_states, style = [analysis.project.view.collapse], NODE_STYLE.get_value(analysis.project)
    else:
        collapse_states, style = [CollapseState(count) for count in _LEAF_COUNTS], NodeStyle.COMPACT
    options = DiagramOptions(style, classes, shaded_class, is_small=not collapsible and shaded_class is None)
    layouts = dict.fromkeys(
        tuple(get_visible_children(tree, state, required_nodes).items()) for state in collapse_states
    )
    diagram, *reductions = (_build_diagram(tree, layout, options) for layout in layouts)
    payload = diagram | {
        "reductions": reductions,
        "height": height,
        "currentId": current_node.id if current_node else None,
        "builtNodeCount": built_node_count,
        "hideUnbuilt": hide_unbuilt,
        "readableScale": readable_scale,
        "selectable": bool(on_select),
        "collapsible": collapsible,
    }
    if highlighted_nodes:
        ancestors = [ancestor for node in highlighted_nodes for ancestor, _ in node.ancestors]
        payload["highlightedIds"] = sorted({node.id for node in (*ancestors, *highlighted_nodes)})
    if list_actions:
        payload["actions"] = {
            str(node["id"]): [
                {"label": action.label, "title": action.title, "key": action.key}
                for action in list_actions(tree.nodes[node["id"]])
            ]
            for node in diagram["nodes"]
        }
    mount_component(
        Component.TREE_VIEWER,
        key,
        payload,
        select=partial(_handle_node_event, custom_tree, on_select) if on_select else None,
        toggle=partial(_handle_node_event, custom_tree, _toggle_node) if collapsible else None,
        action=partial(_handle_action, custom_tree, list_actions) if list_actions else None,
    )


def render_style_selector() -> None:
    bind_setting(
        st.segmented_control,
        "Node style",
        NODE_STYLE,
        options=STYLE_LABELS,
        required=True,
        label_visibility="collapsed",
        size="small",
    )


def set_collapse_state(collapse: CollapseState) -> None:
    """Set the project's collapse state without adding an undo step."""
    current_session = session.get_session()
    current_session.project = current_session.project.replace_view(collapse=collapse)


@cached
def _build_diagram(tree: Tree, layout: tuple[tuple[int, tuple[int, ...]], ...], options: DiagramOptions) -> Payload:
    return build_tree_payload(tree, dict(layout), options)


def _handle_node_event(tree: Tree | None, handler: NodeHandler, node_id: int) -> None:
    tree = tree or session.create_silent_analysis().tree
    # The event may come from the diagram of a previous, larger tree.
    if node_id < tree.node_count:
        handler(tree.nodes[node_id])


def _handle_action(tree: Tree | None, list_actions: ActionLister, event: dict[str, Any]) -> None:
    def run_action(node: Node) -> None:
        for action in list_actions(node):
            if action.label == event["label"]:
                action.handler(node)

    _handle_node_event(tree, run_action, event["nodeId"])


def _toggle_node(node: Node) -> None:
    # The selected node is always visible, so it must be deselected before an ancestor can collapse.
    selection = session.get_view(NodeSelection)
    if selection.path and len(selection.path) > node.depth and selection.path[: node.depth] == node.path:
        selection.path = None
    set_collapse_state(session.get_session().project.view.collapse.toggle_node(node))
