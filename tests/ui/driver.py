"""Runs the app under Streamlit's AppTest."""

import html
import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from explorer.ui.connection import TOKEN_KEY
from explorer.ui.navigation import PageId
from explorer.ui.server import SESSION_STORE


class AppTestDriver:
    """Each action reruns the app and asserts that it raised no exception."""

    def __init__(self, project=None):
        self.app = AppTest.from_file(str(Path(__file__).with_name("entry_script.py")), default_timeout=120).run()
        self.session = SESSION_STORE.connect(self.app.session_state[TOKEN_KEY])
        if project:
            self.session.project = project

    @property
    def text(self):
        markup = " ".join(element.proto.body for element in self.app.main.get("html"))
        return html.unescape(re.sub("<[^>]*>", " ", markup)) + self._get_player_sentence()

    def _get_player_sentence(self):
        """Return the narration of the current step, if the page has a player."""
        payloads = [json.loads(element.proto.json or "{}") for element in self.app.main.get("bidi_component")]
        frames = [payload["frames"][str(payload["stepNumber"])] for payload in payloads if "frames" in payload]
        return " ".join(text for frame in frames for text in (frame["sentence"], *frame["notes"]))

    def run_script(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        assert "Something went wrong" not in self.text
        return self

    def open_page(self, page_name):
        self.app.switch_page(f"../../pages/{page_name}.py")
        return self.run_script()

    def find_widget(self, widget_type, label):
        return next(widget for widget in self.app.get(widget_type) if widget.label == label)

    def click_button(self, label):
        self.find_widget("button", label).click()
        return self.run_script()

    def set_value(self, widget_type, label, value):
        self.find_widget(widget_type, label).set_value(value)
        return self.run_script()

    def select_pane(self, label, tab_bar_index=0):
        self.app.get("button_group")[tab_bar_index].set_value(label)
        self.run_script()
        tab_bar = self.app.get("button_group")[tab_bar_index]
        assert tab_bar.formatted_values == [label]
        return self

    def visit_all_panes(self):
        """Open every pane of every page, and return the initial text of each page by its name."""
        page_texts = {}
        for page in PageId:
            page_texts[page] = self.open_page(page).text
            for index, tab_bar in enumerate(self.app.get("button_group")):
                for label in [*tab_bar.options[1:], tab_bar.options[0]]:
                    self.select_pane(label, index)
        return page_texts
