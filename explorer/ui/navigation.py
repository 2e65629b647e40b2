"""The app's pages, in navigation order."""

from enum import StrEnum, auto
from pathlib import Path

from explorer.project.samples import APP_DIRECTORY


class PageId(StrEnum):
    """The value is the stem of the page's script in pages/."""

    DATA = auto()
    STEPS = auto()
    PRUNE = auto()
    TREE = auto()
    ACCURACY = auto()
    SEGMENTS = auto()
    PREDICT = auto()
    COMPARE = auto()
    EXPORT = auto()

    @property
    def label(self) -> str:
        return self.value.title()

    @property
    def script_path(self) -> Path:
        return APP_DIRECTORY / "pages" / f"{self.value}.py"

    @property
    def relative_url(self) -> str:
        return "./" if self is PageId.DATA else self.value
