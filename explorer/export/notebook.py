"""A tree's display in a notebook: a static picture, which is small and needs no script."""

import re

from explorer.explanation.terms import describe_algorithm, describe_size
from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.escaping import escape_html
from explorer.plotting.tree_diagram import VisibleChildren, build_dot, render_inline_svg
from explorer.tree.model.tree_model import TreeModel

_MAX_LEAF_COUNT = 12


def to_notebook_html(tree: TreeModel) -> str:
    visible_children = get_visible_children(tree, CollapseState(_MAX_LEAF_COUNT))
    svg = render_inline_svg(build_dot(tree, visible_children))
    # One SVG unit per pixel, and no ids or tooltips, which would repeat in a notebook of several trees.
    svg = re.sub(r'^<svg width="(\d+)pt" height="\d+pt"', r'<svg width="\1" style="max-width: 100%; height: auto"', svg)
    svg = re.sub(r'<title>[^<]*</title>|(?<=<g) id="\w+"', "", svg)
    caption = f"{tree.target}, by {describe_algorithm(tree)}: {describe_size(tree)}. "
    return f"<div><p>{escape_html(caption + describe_omitted_nodes(tree, visible_children))}</p>{svg}</div>"


def describe_omitted_nodes(tree: TreeModel, visible_children: VisibleChildren) -> str:
    """Return "" if the whole tree is visible."""
    visible_count = 1 + sum(map(len, visible_children.values()))
    return f"The top {visible_count:,} of its {tree.node_count:,} nodes are drawn." * (visible_count < tree.node_count)
