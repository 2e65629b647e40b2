"""The report's tree: left to right and in words, so that its text has the same size for any tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.evaluation.segments import Outcome, Segment
from explorer.explanation.segments import format_rate, list_conditions
from explorer.formatting import format_count, truncate_text
from explorer.plotting.charts.gains import get_outcome_color
from explorer.tree.model.node import Node

_MAX_OPACITY = 0.5
# Widths are in characters.
_PAGE_WIDTH = 138
_MIN_BOX_WIDTH, _BOX_GAP = 20, 5
_MAX_NAME_LENGTH, _MAX_PHRASE_LENGTH = 30, 44


@dataclass(frozen=True)
class TreeBox:
    condition: str
    rate: str
    size: str
    color: str
    ranks: list[int]  # of the listed segments that are this node, or are hidden below it
    is_collapsed: bool
    children: list[TreeBox]


def build_tree_boxes(outcome: Outcome, segments: Sequence[Segment], max_line_count: int) -> TreeBox:
    """Return the root of a diagram with at most `max_line_count` boxes from top to bottom."""
    tree, rates = outcome.tree, outcome.compute_node_rates()
    leaves = [tree.nodes[segment.node_id] for segment in segments]
    visible_children = _select_children(outcome, leaves, max_line_count)
    nodes = [tree.root, *(child for children in visible_children.values() for child in children)]
    scores = outcome.sign * rates[[node.id for node in nodes]]
    opacities = dict(zip(nodes, _MAX_OPACITY * (scores - scores.min()) / (np.ptp(scores) or 1), strict=True))
    paths = [_list_path(leaf) for leaf in leaves]

    def build_box(node: Node) -> TreeBox:
        children = visible_children.get(node, [])
        boxes = [build_box(child) for child in children]
        if children and (hidden_count := len(node.child_ids) - len(children)):
            boxes.append(TreeBox(format_count(hidden_count, "other value"), "", "", "transparent", [], True, []))
        return TreeBox(
            _describe_branch(node),
            format_rate(outcome, float(rates[node.id])),
            format_count(node.weighted_row_count, "row"),
            f"{get_outcome_color(outcome)}{round(255 * opacities[node]):02x}",
            [] if children else [rank for rank, path in enumerate(paths, start=1) if node in path],
            not node.is_leaf and not children,
            boxes,
        )

    return build_box(tree.root)


def _list_path(node: Node) -> list[Node]:
    return [*(ancestor for ancestor, _ in node.ancestors), node]


def _describe_branch(node: Node) -> str:
    if not node.parent:
        return "all rows"
    name = str(node.parent.column)
    phrase = dict(list_conditions(node))[name]
    return f"{truncate_text(name, _MAX_NAME_LENGTH)} {truncate_text(phrase, _MAX_PHRASE_LENGTH)}"


def _measure_path(node: Node) -> int:
    return sum(max(len(_describe_branch(item)), _MIN_BOX_WIDTH) + _BOX_GAP for item in _list_path(node))


def _select_children(outcome: Outcome, leaves: list[Node], max_line_count: int) -> dict[Node, list[Node]]:
    """Expand the paths to `leaves` in order, and then other nodes level by level, while they fit."""
    tree, rates = outcome.tree, outcome.compute_node_rates()
    path_nodes = [ancestor for leaf in leaves for ancestor, _ in leaf.ancestors]
    required_nodes = {*path_nodes, *leaves}
    visible_children: dict[Node, list[Node]] = {}
    visible_nodes, line_count = [tree.root], 1

    def expand_node(node: Node) -> None:
        nonlocal line_count
        if node.is_leaf or node in visible_children or node not in visible_nodes:
            return
        children = sorted(node.children.values(), key=lambda child: -outcome.sign * rates[child.id])
        free_count = max_line_count - line_count + 1
        if node.depth and (len(children) > free_count or max(map(_measure_path, children)) > _PAGE_WIDTH):
            return
        if len(children) > free_count:
            kept_nodes = sorted(children, key=lambda child: child not in required_nodes)[: free_count - 1]
            children = [child for child in children if child in kept_nodes]
        visible_children[node] = children
        visible_nodes.extend(children)
        line_count += min(len(node.child_ids), free_count) - 1

    for node in path_nodes:
        expand_node(node)
    for node in visible_nodes:  # grows during the loop
        expand_node(node)
    return visible_children
