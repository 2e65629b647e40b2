"""The controls that select the test rows."""

from typing import Any

import streamlit as st

from explorer.evaluation.holdout import MAX_LAST_ROW_COUNT, MAX_SEED, Holdout
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.samples import get_sample
from explorer.project.state import Project
from explorer.ui import session
from explorer.ui.views.accuracy.state import PANE, Pane, SeedState
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_action, render_action_button
from explorer.ui.widgets.file_input import render_table_inputs
from explorer.ui.widgets.lesson_button import render_lesson_button

_METHOD_LABELS = {
    "none": "No test rows",
    "share": "Test on a random share",
    "last": "Test on the last rows",
    "ranges": "Test on chosen rows",
    "table": "Test on a second table",
}


def render_holdout_controls(analysis: Analysis) -> None:
    holdout = analysis.state.holdout
    bind_action(
        st.selectbox,
        "Test rows",
        holdout.method,
        lambda analysis, value: actions.set_holdout(analysis.project, method=value),
        options=_METHOD_LABELS,
        width=230,
    )
    match holdout.method:
        case "share":
            _render_share_inputs(analysis)
        case "last":
            bind_action(
                st.number_input,
                "How many",
                holdout.last_row_count,
                lambda analysis, value: actions.set_holdout(analysis.project, last_row_count=value),
                min_value=1,
                max_value=MAX_LAST_ROW_COUNT,
                width=130,
            )
        case "ranges":
            _render_range_inputs(holdout)
        case "table":
            render_table_inputs("Upload a test table", "upload-test", actions.open_test_table)
            render_action_button("New test table", _create_test_table)
    if queries.has_rows_added_after_split(analysis):
        render_action_button("Draw again", lambda analysis: actions.set_holdout(analysis.project))
        text.render_caption("Rows added since the draw all train.")
    if holdout.method == "none":
        render_holdout_button(analysis, type="primary")
    else:
        render_lesson_button(analysis.state)


def render_holdout_button(analysis: Analysis, **kwargs: Any) -> None:
    """Offer test rows in one click: a sample's textbook rows, or else a random share."""
    sample = get_sample(analysis.state)
    if sample and sample.lesson and analysis.state.holdout != Holdout(**sample.lesson.holdout):
        render_lesson_button(analysis.state, **kwargs)
    elif analysis.state.holdout.method != "share":
        share = Holdout().share
        render_action_button(
            f"Hold out {share:.0%} to test on",
            lambda analysis: actions.set_holdout(analysis.project, method="share", share=share),
            **kwargs,
        )


def _render_share_inputs(analysis: Analysis) -> None:
    holdout, seed_state = analysis.state.holdout, session.get_view(SeedState)
    bind_action(
        st.number_input,
        "Percent",
        min(max(round(holdout.share * 100), 1), 99),
        lambda analysis, percent: actions.set_holdout(analysis.project, share=percent / 100),
        min_value=1,
        max_value=99,
        step=5,
        width=130,
    )
    bind_action(
        st.number_input,
        "Seed",
        holdout.seed,
        _set_seed,
        min_value=0,
        width=130,
        help="Another seed draws other rows.",
    )
    # The widget's own `max_value` hides its message in a tooltip.
    if seed_state.state_fingerprint == analysis.state.fingerprint:
        with st.container(width=300):
            text.render_alert(f"Seed {seed_state.rejected_seed} is too large; the largest is {MAX_SEED}.")


def _set_seed(analysis: Analysis, seed: int) -> Project:
    if seed <= MAX_SEED:
        session.get_session().reset_view(SeedState)
        return actions.set_holdout(analysis.project, seed=seed)
    seed_state = session.get_view(SeedState)
    seed_state.rejected_seed, seed_state.state_fingerprint = seed, analysis.state.fingerprint
    return analysis.project


def _render_range_inputs(holdout: Holdout) -> None:
    bind_action(
        st.text_input,
        "Train on rows",
        holdout.train_ranges,
        lambda analysis, value: actions.set_holdout(analysis.project, train_ranges=value),
        placeholder="all the others",
        width=170,
    )
    bind_action(
        st.text_input,
        "Test on rows",
        holdout.test_ranges,
        lambda analysis, value: actions.set_holdout(analysis.project, test_ranges=value),
        placeholder="such as 10-13, 20",
        width=170,
    )


def _create_test_table(analysis: Analysis) -> Project:
    return PANE.set_value(actions.create_test_table(analysis), Pane.TEST_TABLE)
