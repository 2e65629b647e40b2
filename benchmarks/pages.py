"""Latency from an input event to the last paint, in Chromium: python -m benchmarks.pages [DATA_DIRECTORY]"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.datasets import SAMPLE_DIRECTORY, write_million_row_csv
from benchmarks.harness import parse_data_directory, print_table
from tests.support.browser import AppDriver, launch_chromium
from tests.support.server import serve

STEP_COUNT = 15

_STEP_LABEL = "A step"
_BASELINE_LABEL = "A page of plain text"
# Records the time of the last input event, and of the paint after each mutation of the main content.
_TIMING_SCRIPT = """
for (const type of ["pointerup", "keydown"]) addEventListener(type, () => (window.inputTime = performance.now()), true);
new MutationObserver((mutations) => {
  const isContentMutation = ({ type, target }) =>
    (target.closest ? target : target.parentElement)?.closest(type === "attributes" ? "main svg" : "main");
  if (mutations.some(isContentMutation)) {
    requestAnimationFrame(() => setTimeout(() => (window.paintTime = performance.now())));
  }
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
"""
_BASELINE_APP_SCRIPT = """
import streamlit as st
st.button("Next")
st.session_state["count"] = st.session_state.get("count", 0) + 1
st.text(f"Step {st.session_state['count']}")
"""
# Accepts the arguments that `serve` passes, and uses the app's Streamlit configuration.
_BASELINE_LAUNCH_SCRIPT = """
import sys
from streamlit.web import cli
cli.main(["run", sys.argv[1], "--server.headless=true", f"--server.port={sys.argv[3]}"])
"""
_PANES_BY_PAGE = {
    "Steps": [],
    "Prune": [],
    "Tree": ["Text", "Drawing"],
    "Accuracy": ["Cross-validation", "Importance"],
    "Segments": [],
    "Predict": [],
    "Compare": ["CART and ID3", "Root over resamples"],
    "Export": ["Python", "SQL", "Picture", "Worked solution", "Script"],
    "Data": ["Distributions", "Table"],
}


def run_benchmark(data_directory: Path | None) -> None:
    with tempfile.TemporaryDirectory() as directory_name, launch_chromium() as browser:
        temporary_directory = Path(directory_name)
        paths = {"play tennis": SAMPLE_DIRECTORY / "play_tennis.csv"}
        if data_directory and (data_directory / "adult.csv").exists():
            paths["adult"] = data_directory / "adult.csv"
        paths["1,000,000 rows"] = write_million_row_csv(temporary_directory)
        results = []
        with _open_baseline_app(browser, temporary_directory) as baseline_app:
            for path in paths.values():
                with serve() as (url, _):
                    app = _create_timed_driver(browser, url)
                    results.append(dict(_measure_actions(app, path, baseline_app)))
                    app.context.close()
        rows = [[label, *(f"{latencies[label]:,.0f}" for latencies in results)] for label in results[0]]
        ratios = [f"{latencies[_STEP_LABEL] / latencies[_BASELINE_LABEL]:.1f}" for latencies in results]
        print_table("Click to painted, ms", ["Action", *paths], [*rows, ["A step, in plain pages", *ratios]])
        startup_rows = _measure_startup(browser, temporary_directory / "cache")
        print_table("From the command to a tree on the screen", ["Start", "Seconds"], startup_rows)


def _create_timed_driver(browser: Browser, url: str) -> AppDriver:
    app = AppDriver(browser, url)
    app.page.add_init_script(_TIMING_SCRIPT)
    app.page.set_default_timeout(600_000)
    return app


@contextmanager
def _open_baseline_app(browser: Browser, temporary_directory: Path) -> Iterator[AppDriver]:
    script_path = temporary_directory / "baseline.py"
    script_path.write_text(_BASELINE_APP_SCRIPT)
    with serve(str(script_path), command=(sys.executable, "-c", _BASELINE_LAUNCH_SCRIPT)) as (url, _):
        app = _create_timed_driver(browser, url)
        app.page.goto(url)
        yield app


def _measure_latency(app: AppDriver, action: Callable[..., object], *args: object, **kwargs: object) -> float:
    """Return the milliseconds from the action's last input event to the last paint."""
    action(*args, **kwargs)
    app.page.wait_for_timeout(250)
    return float(app.wait_until_idle().page.evaluate("paintTime - inputTime"))


def _measure_median_steps(*apps: AppDriver) -> list[float]:
    """The apps are interleaved, so that variation in machine load affects all of them."""
    rounds = [[_measure_latency(app, app.click_button, "Next") for app in apps] for _ in range(STEP_COUNT)]
    return [statistics.median(latencies) for latencies in zip(*rounds, strict=True)]


def _measure_actions(app: AppDriver, path: Path, baseline_app: AppDriver) -> Iterator[tuple[str, float]]:
    def upload_table() -> None:
        # Setting a file input fires no pointer or key event.
        app.page.evaluate("window.inputTime = performance.now()")
        app.upload_file(path).main.get_by_text(f"{path.name}:").wait_for()

    app.open_path("/steps?sample=fruit").open_page("Data")
    yield "Upload, to the first tree", _measure_latency(app, upload_table)
    app.open_page("Steps")
    yield from zip((_STEP_LABEL, _BASELINE_LABEL), _measure_median_steps(app, baseline_app), strict=True)
    yield "Jump to a node", _measure_latency(app, app.get_node(1).click, force=True)
    app.open_page("Tree")
    yield "Change the criterion", _measure_latency(app, app.click_option, "Entropy")
    yield "Change it back", _measure_latency(app, app.click_option, "Gini")
    yield "Click a node", _measure_latency(app, app.get_node(0).click, force=True)
    root_toggle = app.click_option("Full").get_node(0).locator(".collapse-toggle")
    yield "Collapse a node of the full tree", _measure_latency(app, root_toggle.click, force=True)
    app.click_button("Undo", count=3)
    for page, panes in _PANES_BY_PAGE.items():
        yield f"Open {page}", _measure_latency(app, app.open_page, page)
        for pane in panes:
            yield f"{page}: {pane}", _measure_latency(app, app.click_option, pane)
    yield "Edit a cell, to the new tree", _measure_latency(app, app.edit_cell, 0, 2, "1")


def _measure_startup(browser: Browser, cache_directory: Path) -> Iterator[list[str]]:
    for label in ("The first, which compiles", "A later one"):
        start_time = time.perf_counter()
        with serve(env={**os.environ, "NUMBA_CACHE_DIR": str(cache_directory)}) as (url, _):
            app = AppDriver(browser, url)
            app.page.goto(url)
            app.get_node(0).wait_for()
            yield [label, f"{time.perf_counter() - start_time:.1f}"]
            # Run the remaining kernels, so that the next start finds all of them cached.
            app.open_page("Steps").click_button("Next").click_option("Auto")
            app.click_button("My split").click_button("Make a leaf")
            app.context.close()


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
