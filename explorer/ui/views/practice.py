"""Practice, which replaces the player on the Steps page while it is open."""

from enum import StrEnum, auto
from urllib.parse import urlencode, urljoin

import streamlit as st

from explorer.explanation.practice import is_practice_supported
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.view_settings import ViewSetting
from explorer.storage.lesson_links import encode_link, get_link_error
from explorer.ui import session
from explorer.ui.components import mount_component
from explorer.ui.navigation import PageId
from explorer.ui.widgets import text
from explorer.web.assets import Component
from explorer.web.practice_payload import build_practice_payload


class PracticeMode(StrEnum):
    OFF = auto()
    ON = auto()


PRACTICE = ViewSetting("practice", PracticeMode.OFF)

_build_payload = cached(build_practice_payload)


def open_practice() -> None:
    session.set_setting(PRACTICE, PracticeMode.ON)


def is_practice_open(analysis: Analysis) -> bool:
    return session.get_setting(PRACTICE) is PracticeMode.ON and is_practice_supported(analysis.tree)


def render_practice(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.render_caption("Practice: type each answer and press Enter. It is marked at once.")
        with st.popover("Share", size="small"):
            _render_share_options(analysis)
        st.button("Leave practice", size="small", on_click=session.set_setting, args=(PRACTICE, PracticeMode.OFF))
    payload = _build_payload(analysis.tree) | {"height": "max(420px, 100vh - 130px)"}
    mount_component(Component.PRACTICE, "practice", payload)


def _render_share_options(analysis: Analysis) -> None:
    if get_link_error(analysis.state):
        text.render_caption(
            "A link cannot carry this table. The Export page's offline lesson can, with these questions."
        )
        return
    text.render_caption("This link opens these questions. So does the Export page's offline lesson.")
    page_url = urljoin(st.context.url or "/", PageId.STEPS.relative_url)
    st.code(f"{page_url}?{urlencode(encode_link(analysis))}", None, wrap_lines=True)
