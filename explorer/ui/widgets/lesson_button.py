"""The button that applies a sample's textbook train/test split."""

from typing import Any

from explorer.evaluation.holdout import Holdout
from explorer.project.samples import get_sample
from explorer.project.state import ProjectState
from explorer.ui.widgets.controls import render_action_button


def render_lesson_button(state: ProjectState, **kwargs: Any) -> None:
    sample = get_sample(state)
    if sample and sample.lesson and state.holdout != (holdout := Holdout(**sample.lesson.holdout)):
        render_action_button(
            sample.lesson.title, lambda analysis: analysis.project.replace_state(holdout=holdout), **kwargs
        )
