"""Widgets that are bound to a field of `TreeParameters`."""

from typing import Any

import streamlit as st

from explorer.project import actions
from explorer.tree.parameters import TreeParameters
from explorer.ui.widgets.controls import Widget, bind_action

# Streamlit rejects integers that JavaScript cannot represent, and a project file can contain any.
MAX_WIDGET_INTEGER = 2**31


def bind_parameter(widget: Widget, label: str, parameters: TreeParameters, name: str, **kwargs: Any) -> None:
    """Render nothing if the algorithm does not take the field `name`. `value` overrides the displayed value."""
    if parameters.is_supported(name):
        bind_action(
            widget,
            label,
            kwargs.pop("value", getattr(parameters, name)),
            lambda analysis, value: actions.set_parameters(analysis.project, **{name: value}),
            **kwargs,
        )


def bind_count(label: str, parameters: TreeParameters, name: str, minimum: int) -> None:
    value = min(max(getattr(parameters, name), minimum), MAX_WIDGET_INTEGER)
    bind_parameter(
        st.number_input, label, parameters, name, value=value, min_value=minimum, max_value=MAX_WIDGET_INTEGER
    )
