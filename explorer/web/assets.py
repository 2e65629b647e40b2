"""Loads the scripts and the stylesheets in `static/`, and locates the Plotly bundle."""

import gzip
from enum import StrEnum
from functools import cache
from importlib.resources import files
from pathlib import Path

from explorer.web.bundler import bundle_modules

# static/chart.js requests this relative to the page, so the prefix is `server.baseUrlPath`.
PLOTLY_ROUTE = "/{prefix:path}assets/plotly.min.js"

_STATIC_DIRECTORY = Path(__file__).parent / "static"


class Component(StrEnum):
    """Each value is the stem of an entry module, whose default export renders the component."""

    PRACTICE = "practice"
    CHART = "chart"
    HANDLE_CHART = "handle_chart"
    SEGMENT_LIST = "segment_list"
    GRID_PASTE = "grid_paste"
    PRUNE_PLAYER = "prune_player"
    TREE_VIEWER = "tree_viewer"
    STEPS_PLAYER = "steps_player"
    SESSION_TOKEN = "session_token"


@cache
def bundle_script(stem: str) -> str:
    """Return `static/<stem>.js` and its imports as one self-contained ES module."""
    return bundle_modules(_STATIC_DIRECTORY / f"{stem}.js")


def read_script(component: Component) -> str:
    return bundle_script(component.value)


@cache
def read_stylesheet() -> str:
    """Concatenate the stylesheets, with `style.css` first so that the others can override it."""
    paths = sorted(_STATIC_DIRECTORY.rglob("*.css"), key=lambda path: (path.name != "style.css", path))
    return "\n".join(path.read_text("utf-8") for path in paths)


def read_plotly_script() -> str:
    return get_plotly_path().read_text("utf-8")


@cache
def compress_plotly_script() -> bytes:
    return gzip.compress(get_plotly_path().read_bytes(), compresslevel=6)


def get_plotly_path() -> Path:
    """Return the plotly.js bundle of the installed `plotly` package, so that charts need no network."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))
