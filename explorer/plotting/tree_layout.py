"""Positions the nodes and edges of a Graphviz tree.

Graphviz's `dot` layout leaves parents off centre, and puts a label between two edges, where it could belong to either.
Here each parent is centred over its children, and each edge ends at its label, directly above the child.
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

# All lengths are in points.
_POINTS_PER_INCH = 72
_NODE_GAP = 9
_CURVE_HEIGHT, _CURVE_INSET = 22, 5
_LABEL_LINE_HEIGHT, _LABEL_PADDING = 15, 4


def compute_centers(children: Mapping[str, Sequence[str]], widths: Mapping[str, float]) -> dict[str, float]:
    """Return each node's x, with subtrees as close as their contours allow. `children` lists parents first."""
    # A contour has the left and right edge of each level of a subtree, relative to the centre of its root.
    contours: dict[str, list[tuple[float, float]]] = {}
    offsets: dict[str, float] = {}
    for name, child_names in reversed(list(children.items())):
        merged: list[tuple[float, float]] = []
        for child in child_names:
            contour = contours.pop(child)
            gaps = (right - left + _NODE_GAP for (_, right), (left, _) in zip(merged, contour, strict=False))
            offset = offsets[child] = max(gaps, default=0.0)
            shifted = [(left + offset, right + offset) for left, right in contour]
            merged = [((old or new)[0], (new or old)[1]) for old, new in zip_longest(merged, shifted)]
        center = offsets[child_names[-1]] / 2 if child_names else 0.0
        offsets |= {child: offsets[child] - center for child in child_names}
        contours[name] = [
            (-widths[name] / 2, widths[name] / 2),
            *((left - center, right - center) for left, right in merged),
        ]
    centers = {next(iter(children)): 0.0}
    for name, child_names in children.items():
        centers |= {child: centers[name] + offsets[child] for child in child_names}
    return centers


def lay_out_graph(graph: Any) -> None:
    """Set the positions in a `pygraphviz.AGraph` whose first node is the root. Siblings keep their declared order."""
    # This pass only measures the nodes.
    graph.node_attr["pos"] = "0,0"
    graph.graph_attr["splines"] = "none"
    graph.layout(prog="nop2")
    del graph.graph_attr["splines"], graph.graph_attr["bb"]
    nodes = {str(node): node for node in graph.nodes()}
    widths, heights = (
        {name: float(node.attr[key]) * _POINTS_PER_INCH for name, node in nodes.items()} for key in ("width", "height")
    )
    children: dict[str, list[str]] = {}
    levels = [[next(iter(nodes))]]
    while levels[-1]:
        children |= {name: list(map(str, graph.successors(name))) for name in levels[-1]}
        levels.append([child for name in levels[-1] for child in children[name]])
    centers = compute_centers(children, widths)

    top = 0.0  # y increases upward
    for level in levels[:-1]:
        for name in level:
            nodes[name].attr["pos"] = f"{centers[name]:.1f},{top - heights[name] / 2:.1f}"
        edges = [edge for name in level for edge in graph.out_edges(name)]
        label_heights = [_get_label_height(edge.attr["label"]) for edge in edges]
        curve_top = top - max(heights[name] for name in level)
        curve_bottom = curve_top - _CURVE_HEIGHT
        next_top = curve_bottom - max(label_heights, default=0)
        for edge, label_height in zip(edges, label_heights, strict=True):
            start_x, start_y, end_x, end_y = (
                centers[edge[0]],
                top - heights[edge[0]],
                centers[edge[1]],
                next_top + label_height,
            )
            # Three cubic segments: down from the parent, across, and down to the label.
            points = [(start_x, y) for y in (start_y, start_y, curve_top, curve_top, curve_bottom + _CURVE_INSET)]
            points += [(end_x, y) for y in (curve_top - _CURVE_INSET, curve_bottom, curve_bottom, end_y, end_y)]
            edge.attr["pos"] = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
            edge.attr["lp"] = f"{end_x:.1f},{next_top + label_height / 2:.1f}"
        top = next_top


def _get_label_height(label: str | None) -> float:
    return (label.count("<br/>") + 1) * _LABEL_LINE_HEIGHT + _LABEL_PADDING if label else 0
