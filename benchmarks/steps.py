"""Latency of the Steps player from a key press to the paint: python -m benchmarks.steps [DATA_DIRECTORY]"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.datasets import SAMPLE_DIRECTORY, write_million_row_csv
from benchmarks.harness import parse_data_directory, print_table
from tests.support.browser import AppDriver, launch_chromium
from tests.support.server import serve

PRESS_COUNT = 60
PRESS_INTERVAL_MS = 300

# A task that is posted from an animation frame runs after that frame's paint. The first frame counts in which the
# step has arrived and all of its charts are drawn.
_TIMING_SCRIPT = """() => {
  window.stepLatencies = [];
  const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => {
    const isComplete = !document.querySelector(".player.loading, .player .chart.drawing");
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(isComplete);
    port2.postMessage(null);
  }));
  window.measureStep = async (event) => {
    while (!(await waitForPaint()));
    stepLatencies.push(performance.now() - event.timeStamp);
  };
}"""
# The player stops the propagation of its keys, so this listener must be registered before the player's.
_LISTENER_SCRIPT = 'addEventListener("keydown", (event) => window.measureStep?.(event), true);'


def run_benchmark(data_directory: Path | None) -> None:
    with tempfile.TemporaryDirectory() as directory_name, launch_chromium() as browser, serve() as (url, _):
        paths = {"play tennis": SAMPLE_DIRECTORY / "play_tennis.csv", "iris": SAMPLE_DIRECTORY / "iris.csv"}
        if data_directory and (data_directory / "adult.csv").exists():
            paths["adult"] = data_directory / "adult.csv"
        paths["1,000,000 rows"] = write_million_row_csv(Path(directory_name))
        rows = []
        for name, path in paths.items():
            app = create_timed_driver(browser, url).open_path("/").upload_file(path)
            app.click_option("Full").open_page("Steps")
            for granularity in ("By column", "By candidate"):
                latencies = measure_key_presses(app.select_option("Move", granularity).press_keys("Home"))
                figures = (statistics.median(latencies), statistics.quantiles(latencies, n=20)[-1], max(latencies))
                rows.append([name, granularity, *(f"{figure:,.0f}" for figure in figures)])
            app.context.close()
        print_table("Key to painted step, ms", ["Table", "Move", "Median", "95th percentile", "Longest"], rows)


def create_timed_driver(browser: Browser, url: str) -> AppDriver:
    app = AppDriver(browser, url)
    app.page.add_init_script(_LISTENER_SCRIPT)
    app.page.set_default_timeout(600_000)
    return app


def measure_key_presses(app: AppDriver, press_count: int = PRESS_COUNT) -> list[float]:
    """Step forward at a steady pace, without waiting for the server, and return each step's milliseconds."""
    step_count = int(app.main.locator(".step-slider").evaluate("slider => slider.max"))
    app.page.evaluate(_TIMING_SCRIPT)
    for _ in range(min(press_count, step_count - 1)):
        app.page.keyboard.press("PageDown")
        app.page.wait_for_timeout(PRESS_INTERVAL_MS)
    return list(app.wait_until_idle().page.evaluate("window.measureStep = null, stepLatencies"))


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
