"""What the forms of the Prepare pane share.

A button's action reads its form when it runs, so it sees a value that was typed just before the click.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from explorer.project.view_state import TableViewState
from explorer.ui import session
from explorer.ui.widgets.controls import InputState, Widget, bind_input, bind_value, shorten_labels


@dataclass
class _FormsState(TableViewState):
    column_id: InputState[int] = field(default_factory=InputState)
    forms: dict[tuple[type, int], Any] = field(default_factory=dict)  # by type and column id


def select_column(column_names: Mapping[int, str], default_id: int) -> int:
    state = session.get_view(_FormsState).column_id
    default_id = default_id if default_id in column_names else next(iter(column_names))
    options = shorten_labels(column_names)
    return bind_input(st.selectbox, "Column", state, default_id, "prepare-column", options=options, width=230)


def get_form[F](column_id: int, initial_form: F) -> F:
    return session.get_view(_FormsState).forms.setdefault((type(initial_form), column_id), initial_form)


def reset_forms() -> None:
    session.get_view(_FormsState).forms.clear()


def bind_field(widget: Widget, label: str, form: object, name: str, **kwargs: Any) -> None:
    """Display and edit the attribute `name` of `form`."""
    key = kwargs.pop("key", f"prepare-{type(form).__name__}-{name}")
    bind_value(widget, label, getattr(form, name), partial(setattr, form, name), key, **kwargs)
