"""Mounts the player of the split search, and applies the actions that it sends."""

from dataclasses import dataclass
from enum import StrEnum, auto

import streamlit as st

from explorer.explanation.practice import is_practice_supported
from explorer.explanation.timeline import StepGranularity
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import SAMPLES
from explorer.project.steps_lesson import SharedSplitLesson
from explorer.project.view_settings import ViewSetting
from explorer.ui import session
from explorer.ui.navigation import PageId
from explorer.ui.views.practice import is_practice_open, open_practice, render_practice
from explorer.ui.views.steps import actions as step_actions
from explorer.ui.widgets import text
from explorer.ui.widgets.greedy_comparison import compare_with_greedy
from explorer.ui.widgets.player import render_player
from explorer.web.assets import Component
from explorer.web.payloads import Payload


class Pane(StrEnum):
    """What the player shows beside the dots. `static/steps/side_panel.js` has the same names."""

    TREE = auto()
    MY_SPLIT = auto()
    CANDIDATES = auto()
    ROWS = auto()
    REGIONS = auto()
    CURVES = auto()


@dataclass
class _NavigationRequest(session.PageViewState):
    """A callback cannot switch pages, so the next run does."""

    page_id: PageId | None = None


PANE = ViewSetting("steps", Pane.TREE)


def render_page() -> None:
    # Fit outside the fragment, so that a TableError propagates to the shell.
    analysis = session.create_analysis()
    _ = analysis.tree
    if is_practice_open(analysis):
        render_practice(analysis)
        return
    has_comparison = bool(analysis.forced_splits) and not analysis.optimal_search
    with st.container():
        _render_lesson(f"calc(100vh - {104 if has_comparison else 72}px)")
    if has_comparison:
        text.render_paragraph(compare_with_greedy(analysis), is_bold=True)


@st.fragment
def _render_lesson(height: str) -> None:
    """A request from the player reruns only this fragment. An action reruns the whole page."""
    if session.has_pending_actions():
        st.rerun()
    if page_id := session.get_view(_NavigationRequest).page_id:
        st.switch_page(page_id.script_path)
    analysis = session.create_analysis()
    if is_practice_open(analysis):
        st.rerun()
    cursor = analysis.project.view.cursor
    lesson = SharedSplitLesson(analysis, cursor.granularity, _list_final_buttons(analysis))
    render_player(
        Component.STEPS_PLAYER,
        lesson,
        lesson_key=f"steps-{analysis.state.fingerprint}-{lesson.timeline.granularity}",
        step_number=lesson.timeline.get_step_number(cursor),
        on_seek=step_actions.seek_step,
        actions={
            "select_pane": lambda name: session.set_setting(PANE, Pane(name)),
            "set_granularity": lambda name: step_actions.set_granularity(StepGranularity(name)),
            "force_split": _force_split,
            "remove_forced_splits": lambda _: session.dispatch_action(
                lambda analysis: actions.remove_forced_splits(analysis.project, ())
            ),
            "open_page": _request_page,
            "open_practice": lambda _: open_practice(),
            "open_sample": step_actions.open_lesson,
        },
        settings={
            "pane": session.get_setting(PANE),
            "granularity": lesson.timeline.granularity,
            "granularities": list(StepGranularity),
            "hasPractice": is_practice_supported(analysis.tree),
            "hasForcedSplits": bool(analysis.forced_splits),
        },
        height=height,
    )


def _request_page(name: str) -> None:
    session.get_view(_NavigationRequest).page_id = PageId(name)


def _force_split(event: Payload) -> None:
    session.dispatch_action(
        lambda analysis: PANE.set_value(step_actions.force_split(analysis, event["nodeId"], event["spec"]), Pane.TREE)
    )


def _list_final_buttons(analysis: Analysis) -> list[Payload]:
    """Offer the next sample, which are in teaching order, or for the user's own table, its accuracy."""
    keys, sample_key = list(SAMPLES), analysis.state.table.source.sample_key
    if sample_key not in keys[:-1]:
        return [{"label": "How accurate is it?", "action": "open_page", "value": PageId.ACCURACY, "isPrimary": True}]
    next_key = keys[keys.index(sample_key) + 1]
    label = f"Next lesson: {SAMPLES[next_key].title}"
    return [{"label": label, "action": "open_sample", "value": next_key, "isPrimary": True}]
