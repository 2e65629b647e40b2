"""Drives the app in Chromium, for the tests, the benchmarks and the screenshots."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# The headless shell is preferred, because the full browser also renders its own window for each context.
_CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM_PATH = next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)
VIEWPORT = {"width": 1366, "height": 768}

_ACTION_TIMEOUT_MS = 60_000
_ASSERTION_TIMEOUT_MS = 20_000
_WAIT_UNTIL_IDLE_SCRIPT = """async (timeoutMs) => {
  const busySelector = "[data-test-script-state]:not([data-test-script-state=notRunning]), " +
    "[data-testid=stSkeleton], .chart.drawing, [data-testid=stFileChip], .player[data-busy=true]";
  const deadline = performance.now() + timeoutMs;
  let idlePollCount = 0;
  while (idlePollCount < 6) {
    await new Promise((resolve) => setTimeout(resolve, 40));
    const busyElement = document.querySelector(busySelector);
    idlePollCount = busyElement ? 0 : idlePollCount + 1;
    if (busyElement && performance.now() > deadline) {
      throw new Error(`The page is still busy after ${timeoutMs} ms: ${busyElement.cloneNode().outerHTML}`);
    }
  }
}"""

expect.set_options(timeout=_ASSERTION_TIMEOUT_MS)


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM_PATH) as browser:
        yield browser


class AppDriver:
    """One user's tab, in its own browser context. Actions wait until the page is idle and return `self`."""

    def __init__(self, browser, base_url, **context_options):
        self.base_url = base_url
        self.context = browser.new_context(**{"viewport": VIEWPORT, **context_options})
        self.page = self.context.new_page()
        self.page.set_default_timeout(_ACTION_TIMEOUT_MS)
        self.page_errors = []
        self.request_urls = []
        self.page.on("pageerror", lambda error: self.page_errors.append(str(error)))
        self.page.on("request", lambda request: self.request_urls.append(request.url))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def open_path(self, path="/"):
        self.page.goto(self.base_url + path)
        return self._wait_until_loaded()

    def reload_page(self):
        self.page.reload()
        return self._wait_until_loaded()

    def open_page(self, title):
        """Click the page's link in the navigation bar."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        expect(self.page).to_have_title(f"{title} · Decision Tree Explorer")
        return self.wait_until_idle()

    def wait_until_idle(self):
        """Wait until no script is running and every chart is drawn, for six consecutive polls."""
        self.page.evaluate(_WAIT_UNTIL_IDLE_SCRIPT, _ACTION_TIMEOUT_MS)
        return self

    def click_button(self, name, count=1):
        for _ in range(count):
            self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first.click()
            self.wait_until_idle()
        return self

    def click_option(self, label):
        """Click a radio button, a toggle or an option of a segmented control."""
        options = self.page.locator("label:has(input), [data-testid=stButtonGroup] button")
        options.get_by_text(label, exact=True).locator("visible=true").first.click()
        return self.wait_until_idle()

    def select_option(self, label, option):
        combobox = self.page.get_by_role("combobox", name=label).locator("visible=true").first
        if combobox.evaluate("element => element.tagName") == "SELECT":
            combobox.select_option(label=option)
            return self.wait_until_idle()
        combobox.click()
        combobox.fill(option)
        self.page.get_by_role("option").filter(has_text=option).first.click()
        return self.wait_until_idle()

    def fill_input(self, label, text):
        field = self.page.get_by_label(label, exact=True).locator("visible=true").first
        field.fill(text)
        field.press("Enter")
        return self.wait_until_idle()

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.wait_until_idle()

    def seek_step(self, step_number):
        self.main.get_by_role("slider", name="Step").fill(str(step_number))
        return self.wait_until_idle()

    def upload_file(self, file, content=None):
        """`file` is a path, or a file name if `content` (text or bytes) is given."""
        if content is not None:
            buffer = content.encode() if isinstance(content, str) else content
            file = {"name": file, "mimeType": "text/plain", "buffer": buffer}
        self.main.locator("input[type=file]").first.set_input_files(file)
        return self.wait_until_idle()

    def download_file(self, button_name):
        """Return the downloaded bytes."""
        with self.page.expect_download() as download_event:
            self.main.get_by_role("button", name=button_name, exact=True).first.click()
        return Path(download_event.value.path()).read_bytes()

    def click_grid(self, x, y):
        """The grid is a canvas, so it is addressed by pixel offset."""
        self.main.locator(".dvn-scroller").first.click(position={"x": x, "y": y})
        return self

    def select_first_row(self):
        return self.click_grid(15, 50)

    def select_cell(self, row_index, column_index):
        """`column_index` does not count the grid's row number column."""
        self.click_grid(60, 50)
        self.page.wait_for_timeout(100)
        for key in ["ControlOrMeta+Home"] + ["ArrowDown"] * row_index + ["ArrowRight"] * (column_index + 1):
            self.page.keyboard.press(key, delay=15)
        return self

    def type_in_cell(self, row_index, column_index, text):
        """Open the cell's editor and fill it, without committing the edit."""
        self.select_cell(row_index, column_index)
        self.page.keyboard.press("Enter")
        self.page.locator(".gdg-input").fill(text)
        return self

    def edit_cell(self, row_index, column_index, text):
        self.type_in_cell(row_index, column_index, text)
        self.page.wait_for_timeout(50)
        return self.press_keys("Enter")

    def get_node(self, node_id):
        return self.main.locator(f'[data-node="{node_id}"]').first

    def expect_text(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)
        return self

    def expect_no_text(self, text):
        expect(self.main).not_to_contain_text(text)
        return self

    def _wait_until_loaded(self):
        self.main.locator(".headline, .alert").first.wait_for()
        return self.wait_until_idle()
