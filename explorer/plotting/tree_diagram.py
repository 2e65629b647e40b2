"""Builds Graphviz DOT for a tree, and renders DOT to an image.

The browser's tree viewer depends on the element ids: `n<id>` is a node and `e<id>` its incoming edge; `m<id>` is the
placeholder for its omitted branches and `l<id>` the edge to that placeholder.
"""

import threading
from collections.abc import Mapping, Sequence
from typing import Literal
from unicodedata import east_asian_width

import graphviz
import numpy as np

from explorer.errors import ExportError
from explorer.formatting import format_list
from explorer.plotting.diagram_colors import BACKGROUND_COLOR, EDGE_COLOR, LINE_COLOR, TEXT_COLOR
from explorer.plotting.escaping import escape_graphviz
from explorer.plotting.fonts import find_unsupported_characters, register_fonts
from explorer.plotting.node_labels import (
    DiagramOptions,
    NodeStyle,
    build_node_label,
    get_class_share,
    list_branch_lines,
)
from explorer.plotting.theme import REGRESSION_COLOR, get_class_color
from explorer.plotting.tree_layout import lay_out_graph
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel

ImageFormat = Literal["svg", "png", "pdf"]
type VisibleChildren = Mapping[int, Sequence[int]]

DEFAULT_OPTIONS = DiagramOptions()

# Text stays legible on the strongest fill in both the light and the dark theme.
_MIN_OPACITY, _MAX_OPACITY = 0.04, 0.48
_MAX_PNG_INCHES = 50
_BRANCH_CHARACTER_POINTS = 7.6

# Graphviz has global state, and each session runs on its own thread.
_GRAPHVIZ_LOCK = threading.Lock()


def build_dot(tree: TreeModel, visible_children: VisibleChildren, options: DiagramOptions = DEFAULT_OPTIONS) -> str:
    """Return DOT for the root and the nodes in `visible_children`."""
    class_indices = {class_label: index for index, class_label in enumerate(options.classes or tree.classes)}
    class_colors = [get_class_color(class_indices[class_label]) for class_label in tree.classes]
    nodes = [tree.root]
    for parent_id, child_ids in visible_children.items():
        split = tree.nodes[parent_id].split
        # A threshold's first branch holds the high values, which are drawn on the right.
        nodes += [tree.nodes[child_id] for child_id in child_ids[:: -1 if split and split.is_threshold else 1]]

    graph = _create_graph()
    for node, (color, shade) in zip(nodes, _compute_shading(nodes, options, class_colors), strict=True):
        is_collapsed = not node.is_leaf and node.id not in visible_children
        has_chart = options.style is NodeStyle.DISTRIBUTION and (tree.is_regression or not node.is_leaf)
        is_shaded = not has_chart and (options.style is not NodeStyle.ARITHMETIC or node.is_leaf)
        opacity = round(255 * (_MIN_OPACITY + shade * (_MAX_OPACITY - _MIN_OPACITY)))
        branch_lines = list_branch_lines(node)
        graph.node(
            f"n{node.id}",
            build_node_label(node, options, class_colors, is_collapsed),
            id=f"n{node.id}",
            width=f"{_estimate_width(branch_lines):.2f}",
            fillcolor=f"{color}{opacity:02x}" if is_shaded else BACKGROUND_COLOR,
            color=TEXT_COLOR if node.is_forced else color if node.is_leaf else LINE_COLOR,
            penwidth="2.5" if node.is_forced else "1.5" if node.is_leaf else "1",
        )
        if node.parent:
            label = f"<{'<br/>'.join(map(escape_graphviz, branch_lines))}>"
            width = 1.2 + 6 * node.weighted_row_count / tree.root.weighted_row_count
            graph.edge(f"n{node.parent.id}", f"n{node.id}", label, id=f"e{node.id}", penwidth=f"{width:.1f}")
    for parent_id, child_ids in visible_children.items():
        if omitted_count := len(tree.nodes[parent_id].child_ids) - len(child_ids):
            name = f"m{parent_id}"
            graph.node(name, f"{omitted_count:,} more branches", id=name, style="dashed,rounded", color=LINE_COLOR)
            graph.edge(f"n{parent_id}", name, id=f"l{parent_id}", style="dashed")
    return str(graph.source)


def check_fonts(dot: str) -> None:
    """Raise `ExportError` if a PNG or PDF of `dot` would have a box in place of a character."""
    with _GRAPHVIZ_LOCK:
        characters = find_unsupported_characters(dot)
    if characters:
        raise ExportError(
            f"PNG and PDF need a font for {format_list(characters)}, which this server lacks. "
            "Use SVG, which takes the viewer's fonts, or install Noto on the server."
        )


def render_dot(dot: str, image_format: ImageFormat = "svg") -> bytes:
    import pygraphviz

    if image_format != "svg":
        check_fonts(dot)
    arguments = f"-Gdpi=192 -Gsize={_MAX_PNG_INCHES}" if image_format == "png" else ""
    with _GRAPHVIZ_LOCK:
        register_fonts()
        graph = pygraphviz.AGraph(string=dot)
        try:
            lay_out_graph(graph)
            return bytes(graph.draw(format=image_format, prog="nop2", args=arguments))
        finally:
            graph.close()


def render_inline_svg(dot: str) -> str:
    """Return SVG without the XML prolog, for embedding in HTML."""
    svg = render_dot(dot).decode()
    return svg[svg.index("<svg") :]


def _create_graph() -> graphviz.Digraph:
    font = {"fontname": "Arial", "fontcolor": TEXT_COLOR}
    box = {"shape": "box", "style": "filled,rounded", "margin": "0.09,0.05", "height": "0.3"}
    return graphviz.Digraph(
        graph_attr={
            "ordering": "out",
            "outputorder": "edgesfirst",
            "nodesep": "0.12",
            "ranksep": "0.25",
            "bgcolor": BACKGROUND_COLOR,
            "pad": "0.1",
        },
        node_attr=font | box,
        edge_attr=font | {"color": EDGE_COLOR, "arrowhead": "none", "fontsize": "14"},
    )


def _estimate_width(branch_lines: list[str]) -> float:
    """Return a node's minimum width in inches. It spans its branch's label, for which the layout reserves no width."""
    lengths = [sum(2 if east_asian_width(character) in "WF" else 1 for character in line) for line in branch_lines]
    return max(max(lengths, default=0) * _BRANCH_CHARACTER_POINTS / 72, 0.6)


def _compute_shading(nodes: list[Node], options: DiagramOptions, class_colors: list[str]) -> list[tuple[str, float]]:
    """Return each node's color, and a shade in [0, 1] from its mean, its rate of the shaded class or its purity."""
    tree = nodes[0].tree
    if tree.is_regression:
        means = np.array([node.prediction for node in nodes])
        return [(REGRESSION_COLOR, shade) for shade in ((means - means.min()) / (np.ptp(means) or 1)).tolist()]
    if options.shaded_class is not None:
        class_index = tree.classes.index(options.shaded_class)
        rates = [get_class_share(node, class_index) for node in nodes]
        max_rate = max(rates) or 1
        return [(class_colors[class_index], rate / max_rate) for rate in rates]
    even_share = 1 / max(len(tree.classes), 2)
    purities = [(get_class_share(node, node.class_index) - even_share) / (1 - even_share) for node in nodes]
    return [(class_colors[node.class_index], max(purity, 0)) for node, purity in zip(nodes, purities, strict=True)]
