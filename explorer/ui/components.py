"""Mounts the browser components of `explorer.web`."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from explorer.ui.callbacks import get_state_value
from explorer.web.assets import Component, read_script
from explorer.web.payloads import Payload

type EventHandler = Callable[[Any], None]


def mount_component(component: Component, key: str, payload: Payload, **handlers: EventHandler | None) -> None:
    """Each keyword in `handlers` is an event name. Its handler receives the value that the script sent."""

    def handle_event(event: str, handler: EventHandler | None) -> None:
        if handler and (value := get_state_value(key).get(event)) is not None:
            handler(value)

    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(handle_event, event, handler) for event, handler in handlers.items()
    }
    render = st.components.v2.component(component.value, js=_build_loader(component), isolate_styles=False)
    render(key=key, data=payload, **callbacks)


@cache
def _build_loader(component: Component) -> str:
    """Streamlit sends a component's script with every run, so send only a module that imports it from its route."""
    digest = hashlib.sha256(read_script(component).encode()).hexdigest()[:16]
    url = f'new URL("./assets/components/{digest}/{component.value}.js", document.baseURI)'
    return f"const module = await import({url});\nexport default module.default;\n"
