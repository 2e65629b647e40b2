"""Controlled widgets: each displays a value stored in the session, so it follows undo, reloads and navigation."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import partial
from typing import Any

import streamlit as st

from explorer.formatting import to_single_line
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.project.view_settings import ViewSetting
from explorer.ui import session
from explorer.ui.callbacks import get_state_value

type Widget = Callable[..., Any]

_VISIBLE_LABEL_LENGTH = 22  # in the sidebar
_TAB_BAR_ARGUMENTS: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "size": "small"}


@dataclass
class InputState[T]:
    """A field of a view's state that a widget can write to. `value` is None until the user changes the widget."""

    value: T | None = None

    def set_value(self, value: T) -> None:
        self.value = value


@dataclass
class _RenderedWidget:
    """A widget's state in the browser. Streamlit discards its own copy if a run is interrupted before the widget."""

    revision: int
    options_hash: int
    value: Any


def bind_value(
    widget: Widget, label: str, value: Any, on_change: Callable[[Any], None], key: str, **kwargs: Any
) -> None:
    """Display `value`, and pass each change to `on_change`. `options` may be a mapping from values to labels."""
    if isinstance(options := kwargs.get("options"), Mapping):
        kwargs |= {"options": list(options), "format_func": lambda value: to_single_line(options.get(value, value))}
    # An external change to the value or the options creates a new widget. Otherwise a delayed message from the browser
    # would report the previous value as a change by the user.
    options_hash = hash(repr(options))
    rendered = st.session_state.get(f"{key}~") or _RenderedWidget(0, options_hash, value)
    if rendered.options_hash != options_hash or not _is_same_value(rendered.value, value):
        rendered = _RenderedWidget(rendered.revision + 1, options_hash, value)
    st.session_state[f"{key}~"] = rendered
    widget_key = f"{key}~{rendered.revision}"

    def handle_change() -> None:
        new_value = get_state_value(widget_key)
        if not _is_same_value(new_value, rendered.value):
            rendered.value = new_value
            on_change(new_value)

    initial_value = _build_initial_value_argument(widget, value, kwargs.get("options"))
    widget(label, key=widget_key, on_change=handle_change, **initial_value, **kwargs)


def _is_same_value(left: Any, right: Any) -> bool:
    return set(left) == set(right) if isinstance(left, list) else bool(left == right)


def _build_initial_value_argument(widget: Widget, value: Any, options: Sequence[Any] | None) -> dict[str, Any]:
    """A value set through the session state would not reach a widget in a popover, which is mounted later."""
    if options is None:
        return {"value": value}
    if widget.__name__ in ("selectbox", "radio"):
        return {"index": None if value is None else options.index(value)}
    return {"default": value}


def bind_action(
    widget: Widget,
    label: str,
    value: Any,
    action: Callable[[Analysis, Any], Project],
    key: str | None = None,
    **kwargs: Any,
) -> None:
    """Display a value of the project. A change dispatches `action` with the new value."""

    def dispatch_change(new_value: Any) -> None:
        session.dispatch_action(lambda analysis: action(analysis, new_value))

    bind_value(widget, label, value, dispatch_change, key or label, **kwargs)


def bind_input[T](widget: Widget, label: str, state: InputState[T], default: T, key: str, **kwargs: Any) -> T:
    """Display and return `state.value`, or `default` if that is None or is not among the `options`."""
    value = default if state.value is None else state.value
    selected_options = value if isinstance(value, list) else [value]
    if "options" in kwargs and not set(selected_options) <= set(kwargs["options"]):
        value = default
    bind_value(widget, label, value, state.set_value, key, **kwargs)
    return value


def select_pane[P: StrEnum](state: InputState[P], panes: Sequence[P], key: str) -> P:
    """Render a tab bar and return the selected pane. Unlike `st.tabs`, it lets the caller compute only that pane."""
    return bind_input(st.segmented_control, "Show", state, panes[0], key, options=panes, **_TAB_BAR_ARGUMENTS)


def select_saved_pane[P: StrEnum](setting: ViewSetting[P], panes: Sequence[P]) -> P:
    """Like `select_pane`, but project files and lesson links restore the selection."""
    return bind_setting(st.segmented_control, "Show", setting, options=panes, **_TAB_BAR_ARGUMENTS)


def bind_setting[T: Enum | int](widget: Widget, label: str, setting: ViewSetting[T], **kwargs: Any) -> T:
    """Display and return the value of `setting`, or the first of the `options` if it is not among them."""
    value = session.get_setting(setting)
    if "options" in kwargs and value not in kwargs["options"]:
        value = next(iter(kwargs["options"]))
    bind_value(widget, label, value, partial(session.set_setting, setting), f"setting-{setting.name}", **kwargs)
    return value


def render_action_button(label: str, action: session.Action, **kwargs: Any) -> None:
    st.button(label, on_click=session.dispatch_action, args=(action,), **kwargs)


def shorten_labels[K](labels: Mapping[K, str]) -> dict[K, str]:
    """A select box cuts off a long label. Where two would then look alike, elide the text that they share."""
    groups = defaultdict(list)
    for key, label in labels.items():
        groups[label[:_VISIBLE_LABEL_LENGTH]].append(key)
    shortened = dict(labels)
    for keys in groups.values():
        if len(keys) == 1 or len({labels[key] for key in keys}) == 1:
            continue
        shared_text = os.path.commonprefix([labels[key] for key in keys])  # noqa: RUF071
        # Resume at the start of the word in which the labels differ, unless that word is long.
        start = max(len(re.sub(r"[^\W_]+$", "", shared_text)), len(shared_text) - _VISIBLE_LABEL_LENGTH // 4)
        endings = shorten_labels({key: labels[key][start:] for key in keys})
        shortened |= {key: f"{shared_text[: _VISIBLE_LABEL_LENGTH // 3]}…{ending}" for key, ending in endings.items()}
    return shortened
