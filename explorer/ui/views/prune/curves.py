"""The panes that plot error against the size of the tree, and against the number of training rows."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.evaluation.curves import ErrorCurve
from explorer.explanation.pruning.narration import format_error, get_error_name
from explorer.formatting import format_count
from explorer.plotting.charts.error_curves import format_size, plot_error_curve, select_point_indices
from explorer.project import pruning
from explorer.project.analysis import Analysis
from explorer.tree.model.tree_model import TreeModel
from explorer.ui import session
from explorer.ui.views.prune import controls
from explorer.ui.views.prune.state import SHOWS_TEST_ERROR, SIZE_AXIS, SizeAxisChoice, SlowJobState, dispatch_change
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.controls import bind_setting, bind_value


def render_overfitting(analysis: Analysis, toolbar: DeltaGenerator) -> None:
    tree, has_alphas = analysis.pruned_tree, analysis.parameters.is_supported("ccp_alpha")
    is_by_leaves = has_alphas and session.get_setting(SIZE_AXIS) is SizeAxisChoice.LEAVES
    axis: pruning.SizeAxis = "leaves" if is_by_leaves else "depth"
    is_allowed = _is_job_allowed(analysis, is_refitted=not has_alphas)
    curve = pruning.get_size_curve(analysis, axis, is_allowed)
    has_test = curve.test is not None and bool(session.get_setting(SHOWS_TEST_ERROR))
    current_size = _get_current_size(analysis, curve)

    def choose_size(index: int, is_chosen_on_test_rows: bool = has_test) -> None:
        index = min(index, len(curve.sizes) - 1)  # a late click may be on an earlier curve
        value = float((curve.sizes if curve.alphas is None else curve.alphas)[index])
        dispatch_change(lambda analysis: pruning.choose_size(analysis, axis, value, is_chosen_on_test_rows))

    text.render_headline(_describe_size_curve(curve, tree))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if has_alphas:
            bind_setting(
                st.radio,
                "Against",
                SIZE_AXIS,
                options=list(SizeAxisChoice),
                horizontal=True,
                label_visibility="collapsed",
            )
        controls.render_fold_control(analysis.parameters)
        _render_size_select(curve, current_size, choose_size)
        if not is_allowed:
            controls.render_slow_job_button("Cross-validate")
        elif curve.best_index is not None:
            st.button("Use the best", on_click=choose_size, args=(curve.best_index, False))
        if curve.test:
            bind_value(
                st.toggle,
                "Test error",
                has_test,
                lambda value: session.set_setting(SHOWS_TEST_ERROR, int(value)),
                "test-curve",
            )
    controls.render_download_button(toolbar, analysis, curve.to_frame, f"error-by-{axis}")
    height = _get_chart_height(analysis)
    render_chart(plot_error_curve(curve, tree, current_size, has_test), "overfitting", height, on_click=choose_size)
    test_note = " To keep the test score fair, hide the test error first." if has_test else ""
    fold_note = f"Cross-validation uses {curve.fold_count} folds. " if curve.validation else ""
    text.render_caption(
        f"The gap above the training error is overfitting. {fold_note}Bars are one standard error. "
        f"Click the chart to pick a size.{test_note}"
    )


def render_learning_curve(analysis: Analysis, toolbar: DeltaGenerator) -> None:
    tree = analysis.pruned_tree
    if not _is_job_allowed(analysis, is_refitted=True):
        text.render_headline("Would more rows help? The learning curve fits your recipe again on ever larger samples.")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            controls.render_fold_control(analysis.parameters)
            controls.render_slow_job_button("Draw the learning curve")
        return
    curve = pruning.get_learning_curve(analysis)
    if curve is None:
        text.render_headline("A learning curve needs at least two training rows.")
        return
    text.render_headline(_describe_learning_curve(curve, tree))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        controls.render_fold_control(analysis.parameters)
    controls.render_download_button(toolbar, analysis, curve.to_frame, "learning-curve")
    render_chart(plot_error_curve(curve, tree, None), "learning-curve", _get_chart_height(analysis))
    text.render_caption(
        f"Each point is the mean of {curve.fold_count} trees, each grown and pruned on a sample of one fold's training "
        "rows. Bars are one standard error. If the upper curves still fall at the right, more rows should help."
    )


def _get_chart_height(analysis: Analysis) -> str:
    return f"max(260px, 100vh - {360 if analysis.state.is_size_chosen_on_test_rows else 305}px)"


def _is_job_allowed(analysis: Analysis, is_refitted: bool) -> bool:
    return session.get_view(SlowJobState).is_allowed or pruning.is_cross_validation_quick(analysis, is_refitted)


def _get_current_size(analysis: Analysis, curve: ErrorCurve) -> int | None:
    """Return the position of the project's tree. A pruned tree is not on the curve of depth limits."""
    tree, parameters = analysis.pruned_tree, analysis.parameters
    if curve.axis == "leaves":
        return tree.leaf_count
    if parameters.pruning or parameters.ccp_alpha or parameters.max_leaf_nodes:
        return None
    max_size = int(curve.sizes[-1])
    return max_size if parameters.max_depth is None else min(parameters.max_depth, max_size)


def _render_size_select(curve: ErrorCurve, current_size: int | None, on_select: Callable[[int], None]) -> None:
    """The keyboard's equivalent of a click on the chart."""
    sizes = curve.sizes.tolist()
    current_index = sizes.index(current_size) if current_size in sizes else None
    indices = select_point_indices(
        curve.sizes, [index for index in (current_index, curve.best_index) if index is not None]
    )
    bind_value(
        st.selectbox,
        "Size",
        current_index,
        lambda index: None if index is None else on_select(index),
        "prune-size",
        options={index: format_size(curve.axis, sizes[index]) for index in indices},
        placeholder="Pick a size",
        width=140,
        label_visibility="collapsed",
    )


def _describe_size_curve(curve: ErrorCurve, tree: TreeModel) -> str:
    name, largest_size = get_error_name(tree), format_size(curve.axis, int(curve.sizes[-1]))
    if curve.validation is None or curve.best_index is None:
        return f"Training {name} falls to {format_error(tree, curve.training[-1])} at {largest_size}."
    errors, best_size = curve.validation.means, format_size(curve.axis, int(curve.sizes[curve.best_index]))
    best_error, last_error = format_error(tree, errors[curve.best_index]), format_error(tree, errors[-1])
    start = f"Cross-validated error is lowest at {best_size} ({best_error})"
    if best_error == last_error:
        return f"{start}; a larger tree does no worse." if best_size != largest_size else f"{start}, the full tree."
    return f"{start}, and {last_error} at {largest_size}."


def _describe_learning_curve(curve: ErrorCurve, tree: TreeModel) -> str:
    assert curve.validation is not None
    half_index = int(abs(curve.sizes - curve.sizes[-1] / 2).argmin())
    errors = [format_error(tree, curve.validation.means[index]) for index in (half_index, -1)]
    return (
        f"Cross-validated {get_error_name(tree)} is {errors[0]} with {format_count(curve.sizes[half_index], 'row')}, "
        f"and {errors[1]} with {curve.sizes[-1]:,}."
    )
