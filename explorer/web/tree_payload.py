"""Builds the diagram that `static/tree_viewer.js` receives. That script documents the view state that may be added."""

from collections.abc import Iterable

from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import DiagramOptions
from explorer.plotting.tree_diagram import VisibleChildren, build_dot, render_inline_svg
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.web.payloads import Payload

SMALL_OPTIONS = DiagramOptions(is_small=True)

# A compact diagram shows all of a small tree, and only the largest branches of any other.
_MAX_SMALL_TREE_LEAF_COUNT = 8
_COMPACT_LEAF_COUNT = 5


def build_tree_payload(tree: TreeModel, visible_children: VisibleChildren, options: DiagramOptions) -> Payload:
    """`nodes` lists each parent before its children."""
    parent_ids: dict[int, int | None] = {tree.root.id: None}
    for parent_id, child_ids in visible_children.items():
        parent_ids |= {int(child_id): int(parent_id) for child_id in child_ids}
    nodes = [
        {
            "id": node_id,
            "parentId": parent_id,
            "expansionOrder": tree.nodes[node_id].expansion_order,
            "isLeaf": tree.nodes[node_id].is_leaf,
            "isExpanded": node_id in visible_children,
        }
        for node_id, parent_id in parent_ids.items()
    ]
    return {"svg": render_inline_svg(build_dot(tree, visible_children, options)), "nodes": nodes}


def get_compact_children(
    tree: TreeModel, required_nodes: Iterable[Node] = (), max_leaf_count: int | None = None
) -> dict[int, tuple[int, ...]]:
    if max_leaf_count is None:
        max_leaf_count = tree.leaf_count if tree.leaf_count <= _MAX_SMALL_TREE_LEAF_COUNT else _COMPACT_LEAF_COUNT
    return get_visible_children(tree, CollapseState(max_leaf_count), required_nodes)


def build_compact_tree_payload(
    tree: TreeModel, required_nodes: Iterable[Node] = (), max_leaf_count: int | None = None
) -> Payload:
    return build_tree_payload(tree, get_compact_children(tree, required_nodes, max_leaf_count), SMALL_OPTIONS)
