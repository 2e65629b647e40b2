"""Export as Graphviz DOT and SVG."""

from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import DiagramOptions, NodeStyle
from explorer.plotting.tree_diagram import build_dot, render_dot
from explorer.tree.tree import Tree

# A picture of more leaves is illegible.
MAX_SVG_LEAF_COUNT = 1_000


def to_dot(tree: Tree, style: str = "compact") -> str:
    """Return DOT source with every node. `style` is "compact", "distribution" or "arithmetic"."""
    return _build_dot(tree, tree.node_count, style)


def to_svg(tree: Tree, style: str = "compact") -> str:
    """Return an SVG image. Above 1,000 leaves, the lower subtrees are collapsed."""
    return render_dot(_build_dot(tree, MAX_SVG_LEAF_COUNT, style)).decode()


def _build_dot(tree: Tree, max_leaf_count: int, style: str) -> str:
    if style not in NodeStyle:
        raise ValueError(
            f"style must be one of {', '.join(repr(member.value) for member in NodeStyle)}; got {style!r}."
        )
    return build_dot(tree, get_visible_children(tree, CollapseState(max_leaf_count)), DiagramOptions(NodeStyle(style)))
