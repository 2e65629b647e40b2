"""Regenerate the screenshots in docs/images: python -m docs.screenshots"""

import subprocess
import tempfile
from pathlib import Path

from tests.support.browser import AppDriver, launch_chromium
from tests.support.server import serve

OUTPUT_DIRECTORY = Path(__file__).parent / "images"
URL_PATHS = {
    "data": "/",
    "steps": "/steps?sample=penguins&by=column&step=4",
    "prune": "/prune?sample=cancer",
    "segments": "/segments?sample=penguins",
    "tree": "/tree?sample=penguins&max_depth=2",
    "accuracy": "/accuracy?sample=penguins",
    "compare": "/compare?sample=wine",
}
ANIMATION_VIEWPORT = {"width": 1100, "height": 640}
ANIMATION_FRAME_MS = 110
ANIMATION_FRAME_COUNT = 8
# The step numbers of iris, with the seconds for which each is held: the goal, the root's search, and the next splits.
ANIMATION_STEPS = {1: 2.2, 2: 1.0, 3: 1.0, 4: 1.0, 6: 1.6, 7: 0.6, 12: 1.6, 22: 2.5}


def record_lesson(app: AppDriver) -> None:
    """Write lesson.gif. The page's clock is advanced by the script, so the frames do not depend on machine load."""
    app.page.clock.install()
    app.open_path("/steps?sample=iris&by=column").press_keys("p")
    for step_number in reversed(ANIMATION_STEPS):
        app.seek_step(step_number)
    app.page.clock.pause_at(app.page.evaluate("Date.now()") / 1000 + 5)
    with tempfile.TemporaryDirectory() as directory_name:
        playlist = []
        for step_number, hold_seconds in ANIMATION_STEPS.items():
            app.page.evaluate("number => document.querySelector('.player').controller.seek(number)", step_number)
            for index in range(ANIMATION_FRAME_COUNT):
                app.page.clock.run_for(ANIMATION_FRAME_MS)
                path = Path(directory_name) / f"{step_number}-{index}.png"
                app.page.screenshot(path=path)
                duration = hold_seconds if index == ANIMATION_FRAME_COUNT - 1 else ANIMATION_FRAME_MS / 1000
                playlist.append(f"file '{path}'\nduration {duration}\n")
        playlist_path = Path(directory_name) / "playlist.txt"
        playlist_path.write_text("".join([*playlist, playlist[-1]]))
        filters = "split[a][b];[a]palettegen=96[palette];[b][palette]paletteuse=dither=none:diff_mode=rectangle"
        command = ["ffmpeg", "-y", "-loglevel", "error", "-f", "concat", "-safe", "0", "-i", str(playlist_path)]
        subprocess.run([*command, "-vf", filters, "-fps_mode", "vfr", str(OUTPUT_DIRECTORY / "lesson.gif")], check=True)


def main() -> None:
    with serve() as (url, _), launch_chromium() as browser:
        for image_name, url_path in URL_PATHS.items():
            app = AppDriver(browser, url, reduced_motion="reduce").open_path(url_path)
            if image_name == "tree":
                app.get_node(0).click()
            app.page.mouse.move(0, 0)
            app.wait_until_idle().page.screenshot(path=OUTPUT_DIRECTORY / f"{image_name}.png")
            app.context.close()
        record_lesson(AppDriver(browser, url, viewport=ANIMATION_VIEWPORT))


if __name__ == "__main__":
    main()
