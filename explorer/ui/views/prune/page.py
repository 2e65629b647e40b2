"""The Prune page: the method, and the pane that explains the size of the tree."""

import streamlit as st

from explorer.project import actions, pruning
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.ui import session
from explorer.ui.views.prune import controls
from explorer.ui.views.prune.alpha_table import render_alpha_table
from explorer.ui.views.prune.curves import render_learning_curve, render_overfitting
from explorer.ui.views.prune.state import PANE, STEP_NUMBER, PrunePane, SlowJobState
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import select_saved_pane
from explorer.ui.widgets.player import render_player
from explorer.web.assets import Component
from explorer.web.pruning_lesson import PRUNE_AT_STEP_ACTION, PruningLesson

# Beyond any lesson, and therefore clamped to its last step.
_LAST_STEP_NUMBER = 10**9


def render_page() -> None:
    project_analysis = session.create_analysis()
    analysis = pruning.get_greedy_analysis(project_analysis)
    # Fit outside the fragment, so that a TableError propagates to the shell.
    _ = analysis.pruned_tree
    has_alphas = analysis.parameters.is_supported("ccp_alpha")
    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with toolbar:
        pane = select_saved_pane(PANE, [pane for pane in PrunePane if has_alphas or pane is not PrunePane.ALPHA_TABLE])
        st.space("stretch")
        if pane is PrunePane.STEPS:
            controls.render_method_controls(analysis)
    with st.container():
        match pane:
            case PrunePane.STEPS:
                _render_lesson()
            case PrunePane.ALPHA_TABLE:
                render_alpha_table(analysis, toolbar)
            case PrunePane.OVERFITTING:
                render_overfitting(analysis, toolbar)
            case PrunePane.LEARNING_CURVE:
                render_learning_curve(analysis, toolbar)
    controls.render_test_rows_warning(analysis)
    if analysis is not project_analysis:
        text.render_alert(
            "An optimal tree is not pruned, so this page shows the greedy one. A change here returns to it."
        )


@st.fragment
def _render_lesson() -> None:
    """A request from the player reruns only this fragment. An action reruns the whole page."""
    if session.has_pending_actions():
        st.rerun()
    analysis = pruning.get_greedy_analysis(session.create_analysis())
    timeline = pruning.get_timeline(analysis, session.get_view(SlowJobState).is_allowed)
    lesson = PruningLesson(timeline)
    render_player(
        Component.PRUNE_PLAYER,
        lesson,
        lesson_key=f"prune-{analysis.state.fingerprint}-{timeline.curve is not None}",
        step_number=min(max(session.get_setting(STEP_NUMBER), 1), lesson.step_count),
        on_seek=lambda step_number: session.set_setting(STEP_NUMBER, step_number),
        actions={PRUNE_AT_STEP_ACTION: _set_alpha},
        height=f"calc(100vh - {175 if analysis.state.is_size_chosen_on_test_rows else 125}px)",
    )


def _set_alpha(alpha: float) -> None:
    def prune_and_show_result(analysis: Analysis) -> Project:
        project = actions.set_pruning(pruning.get_greedy_analysis(analysis).project, ccp_alpha=float(alpha))
        return STEP_NUMBER.set_value(project, _LAST_STEP_NUMBER)

    session.dispatch_action(prune_and_show_result)
