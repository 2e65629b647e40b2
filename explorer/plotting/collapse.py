"""Which nodes of a tree diagram are expanded, and which are collapsed."""

import heapq
from collections import deque
from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass

from explorer.tree.model.node import Node
from explorer.tree.model.split import NodePath
from explorer.tree.model.tree_model import TreeModel

# Limits on the leaves of the diagram, which include collapsed nodes: for a projector, and after "Expand all".
DEFAULT_MAX_LEAF_COUNT = 10
EXPANDED_MAX_LEAF_COUNT = 300

_MIN_BRANCH_LIMIT = 36


@dataclass(frozen=True)
class CollapseState:
    """Nodes are expanded automatically up to `max_leaf_count`. The two path lists are the user's overrides."""

    max_leaf_count: int = DEFAULT_MAX_LEAF_COUNT
    expanded_paths: tuple[NodePath, ...] = ()
    collapsed_paths: tuple[NodePath, ...] = ()

    def toggle_node(self, node: Node) -> CollapseState:
        if node.id not in get_visible_children(node.tree, self):
            return self.expand_path(node.path)
        state = self._remove_override(node.path)
        return replace(state, collapsed_paths=(*state.collapsed_paths, node.path))

    def expand_path(self, path: NodePath) -> CollapseState:
        state = self._remove_override(path)
        return replace(state, expanded_paths=(*state.expanded_paths, path))

    def expand_more(self, tree: TreeModel) -> CollapseState:
        """Expand all of a tree that can be drawn. Otherwise double the leaf limit, keeping the user's expansions."""
        if tree.leaf_count <= EXPANDED_MAX_LEAF_COUNT:
            return CollapseState(EXPANDED_MAX_LEAF_COUNT)
        return CollapseState(min(2 * self.max_leaf_count, EXPANDED_MAX_LEAF_COUNT), self.expanded_paths)

    def _remove_override(self, path: NodePath) -> CollapseState:
        return replace(
            self,
            expanded_paths=tuple(other for other in self.expanded_paths if other != path),
            collapsed_paths=tuple(other for other in self.collapsed_paths if other != path),
        )


def get_visible_children(
    tree: TreeModel, state: CollapseState, required_nodes: Iterable[Node] = ()
) -> dict[int, tuple[int, ...]]:
    """Map each expanded node's id to its visible children's ids. `required_nodes` are visible whatever `state` is."""
    max_branch_count = max(state.max_leaf_count, _MIN_BRANCH_LIMIT)
    expanded_ids = _select_default_expanded(tree, state.max_leaf_count, max_branch_count)
    expanded_ids |= _resolve_paths(tree, state.expanded_paths)
    expanded_ids -= _resolve_paths(tree, state.collapsed_paths)
    required_ids = set()
    for node in required_nodes:
        ancestor_ids = {ancestor.id for ancestor, _ in node.ancestors}
        expanded_ids |= ancestor_ids
        required_ids |= {node.id, *ancestor_ids}

    visible_children = {}
    queue = deque([tree.root.id])
    while queue:
        node_id = queue.popleft()
        if node_id in expanded_ids and (child_ids := tree.nodes[node_id].child_ids):
            overflow_ids = sorted(child_id for child_id in required_ids if child_id in child_ids[max_branch_count:])
            visible_children[node_id] = (*child_ids[:max_branch_count], *overflow_ids)
            queue.extend(visible_children[node_id])
    return visible_children


def _select_default_expanded(tree: TreeModel, max_leaf_count: int, max_branch_count: int) -> set[int]:
    """Expand nodes by descending row count. If the tree has more than `max_leaf_count` leaves, also limit the depth."""
    max_depth = tree.depth if tree.leaf_count <= max_leaf_count else max(max_leaf_count * 2 // 5, 3)
    expanded_ids, leaf_count, heap = set(), 1, [(0, tree.root.id)]
    while heap:
        node = tree.nodes[heapq.heappop(heap)[1]]
        child_ids = node.child_ids[:max_branch_count]
        new_leaf_count = leaf_count + len(child_ids) - 1
        if child_ids and node.depth < max_depth and (node.depth == 0 or new_leaf_count <= max_leaf_count):
            expanded_ids.add(node.id)
            leaf_count = new_leaf_count
            for child_id in child_ids:
                heapq.heappush(heap, (-tree.nodes[child_id].row_count, child_id))
    return expanded_ids


def _resolve_paths(tree: TreeModel, paths: tuple[NodePath, ...]) -> set[int]:
    """Return the node ids of those `paths` that exist in `tree`."""
    return {node.id for path in paths if (node := tree.follow(path)).depth == len(path)}
