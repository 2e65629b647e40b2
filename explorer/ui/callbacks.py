"""Reads Streamlit's session state from a callback."""

from contextlib import suppress
from typing import Any

from streamlit.runtime.state import get_session_state


def get_state_value(key: str) -> Any:
    """Return `st.session_state[key]`, or None, without giving Streamlit an opportunity to interrupt the run.

    Reading `st.session_state[key]` is an interruption point, and an interrupted callback is never retried. Callbacks
    therefore read through this function, and write only to the `Session`. The public `to_dict` is no interruption
    point either, but it converts every value, which took 5% of the time of a run.
    """
    state = get_session_state()
    with state._lock, suppress(KeyError):
        return state._state[key]
    return None
