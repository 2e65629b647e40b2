"""The decision regions of two features, with a selector for each axis."""

from dataclasses import dataclass, field

import streamlit as st

from explorer.plotting.charts.regions import get_plottable_features, plot_decision_regions
from explorer.project.cache import cached
from explorer.project.view_state import ViewState
from explorer.tree.tree import Tree
from explorer.ui import session
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.controls import InputState, bind_input

_plot_decision_regions = cached(plot_decision_regions)


@dataclass
class _AxisState(ViewState):
    x_feature_index: InputState[int] = field(default_factory=InputState)
    y_feature_index: InputState[int] = field(default_factory=InputState)


def has_decision_regions(tree: Tree) -> bool:
    return len(get_plottable_features(tree)) >= 1


def render_decision_regions(tree: Tree, height: str, expanded_count: int | None = None) -> None:
    """With `expanded_count`, apply only the splits of that many nodes, in expansion order."""
    view = session.get_view(_AxisState)
    feature_names = {index: str(tree.features[index]) for index in get_plottable_features(tree)}
    with st.container(horizontal=True):
        x_index = _select_feature("Across", view.x_feature_index, feature_names)
        del feature_names[x_index]
        y_index = _select_feature("Up", view.y_feature_index, feature_names) if feature_names else None
    figure, caption = _plot_decision_regions(tree, x_index, y_index, expanded_count)
    render_chart(figure, "regions", height)
    text.render_caption(caption)


def _select_feature(label: str, state: InputState[int], feature_names: dict[int, str]) -> int:
    default = next(iter(feature_names))
    return bind_input(
        st.selectbox, label, state, default, label, options=dict(feature_names), label_visibility="collapsed"
    )
