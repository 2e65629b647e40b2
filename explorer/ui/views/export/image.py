"""The Export page's pane for pictures of the tree."""

from functools import partial

import streamlit as st

from explorer.errors import ExportError
from explorer.plotting.collapse import get_visible_children
from explorer.plotting.node_labels import DiagramOptions
from explorer.plotting.tree_diagram import ImageFormat, build_dot, check_fonts, render_dot
from explorer.project.analysis import Analysis
from explorer.ui.widgets import text
from explorer.ui.widgets.tree_viewer import NODE_STYLE, render_style_selector, render_tree


def render_image(analysis: Analysis) -> None:
    tree, project = analysis.tree, analysis.project
    dot = build_dot(
        tree, get_visible_children(tree, project.view.collapse), DiagramOptions(NODE_STYLE.get_value(project))
    )
    image_formats: list[ImageFormat] = ["svg", "png", "pdf"]
    caption = "To save any chart, point at it and click the camera."
    try:
        check_fonts(dot)
    except ExportError as error:
        image_formats, caption = ["svg"], str(error)
    text.render_headline("The tree with the nodes that are expanded on the Tree page.", caption)

    stem = f"{analysis.state.table.source.stem}-tree"
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        with st.container(horizontal=True, width="content"):
            for image_format in image_formats:
                export = partial(render_dot, dot, image_format)
                st.download_button(image_format.upper(), export, f"{stem}.{image_format}", on_click="ignore")
            st.download_button("DOT", lambda: dot, f"{stem}.dot", on_click="ignore")
        render_style_selector()
    render_tree(analysis, "picture", "max(300px, 100vh - 250px)", collapsible=True)
