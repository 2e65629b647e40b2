"""The controls for the size of the tree."""

from enum import StrEnum

import streamlit as st

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import get_sample
from explorer.project.state import Project
from explorer.tree.parameters import TreeParameters
from explorer.ui.sidebar.parameters import MAX_WIDGET_INTEGER, bind_parameter
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_action


class SizeMode(StrEnum):
    AUTO = "Auto"
    FULL = "Full"
    DEPTH = "Depth"
    LEAVES = "Leaves"
    PRUNED = "Pruned"


_DEFAULT_MAX_DEPTH = 3
_DEPTH_SLIDER_END = 15

_MODE_CAPTIONS = {
    SizeMode.FULL: "Grown until every node stops.",
    SizeMode.DEPTH: "At most this many splits in a row.",
    SizeMode.LEAVES: "Grown best split first, up to the leaf limit.",
}
_PRUNING_CAPTIONS = {
    "auto": "Pruned to the splits that the rows support.",
    "reduced_error": "Reduced-error pruning, set on Prune.",
    "pessimistic": "Pessimistic pruning, set on Prune.",
}


def render_size_controls(parameters: TreeParameters) -> None:
    current_mode = _get_size_mode(parameters)
    modes = [SizeMode.AUTO, SizeMode.DEPTH]
    if parameters.is_supported("pruning"):
        # More settings selects LEAVES, and the Prune page PRUNED.
        modes = [mode for mode in SizeMode if mode not in (SizeMode.LEAVES, SizeMode.PRUNED) or mode is current_mode]
    bind_action(st.radio, "Tree size", current_mode, _set_size_mode, options=modes, horizontal=True)
    with st.container():
        if parameters.max_depth is not None:
            value = min(parameters.max_depth, MAX_WIDGET_INTEGER)
            max_value = max(value, _DEPTH_SLIDER_END)
            bind_parameter(st.slider, "Depth", parameters, "max_depth", value=value, min_value=0, max_value=max_value)
        text.render_caption(_describe_size(parameters, current_mode))


def render_leaf_limit(parameters: TreeParameters) -> None:
    if parameters.is_supported("max_leaf_nodes"):
        bind_action(
            st.number_input,
            "Most leaves",
            parameters.max_leaf_nodes and min(parameters.max_leaf_nodes, MAX_WIDGET_INTEGER),
            _set_leaf_limit,
            min_value=1,
            max_value=MAX_WIDGET_INTEGER,
            placeholder="No limit",
        )


def _set_leaf_limit(analysis: Analysis, max_leaf_nodes: int | None) -> Project:
    """A new limit replaces the other rules for the size, so that the tree has that many leaves."""
    project = analysis.project
    if analysis.parameters.max_leaf_nodes is None:
        project = _set_size_mode(analysis, SizeMode.FULL)
    elif max_leaf_nodes is None and _get_size_mode(analysis.parameters) is SizeMode.LEAVES:
        return _set_size_mode(analysis, SizeMode.AUTO if project.state.holdout.method == "share" else SizeMode.FULL)
    return actions.set_parameters(project, max_leaf_nodes=max_leaf_nodes)


def _get_size_mode(parameters: TreeParameters) -> SizeMode:
    if parameters.algorithm == "c45":
        return SizeMode.AUTO if parameters.max_depth is None else SizeMode.DEPTH
    if "auto" in (parameters.pruning, parameters.ccp_alpha):
        return SizeMode.AUTO
    if parameters.pruning or parameters.ccp_alpha:
        return SizeMode.PRUNED
    if parameters.max_leaf_nodes is not None:
        return SizeMode.LEAVES
    return SizeMode.FULL if parameters.max_depth is None else SizeMode.DEPTH


def _set_size_mode(analysis: Analysis, mode: SizeMode) -> Project:
    sample = get_sample(analysis.state)
    # Auto returns a sample to the tree that its lesson describes.
    uses_ccp_alpha = sample is not None and sample.parameters.get("ccp_alpha") == "auto"
    return actions.set_parameters(
        analysis.project,
        algorithm=analysis.parameters.algorithm,  # not the state's C4.5, if the target is a number
        max_depth=_DEFAULT_MAX_DEPTH if mode is SizeMode.DEPTH else None,
        max_leaf_nodes=None,
        pruning="auto" if mode is SizeMode.AUTO and not uses_ccp_alpha else None,
        ccp_alpha="auto" if mode is SizeMode.AUTO and uses_ccp_alpha else 0.0,
    )


def _describe_size(parameters: TreeParameters, mode: SizeMode) -> str:
    if parameters.algorithm == "c45":
        return "C4.5 prunes by its pessimistic estimate."
    if parameters.pruning:
        return _PRUNING_CAPTIONS[parameters.pruning]
    if parameters.ccp_alpha == "auto":
        return "Pruned to the size that cross-validates best."
    return f"Pruned at α = {parameters.ccp_alpha:.3g}, set on Prune." if parameters.ccp_alpha else _MODE_CAPTIONS[mode]
