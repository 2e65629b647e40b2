"""Choices of display, such as the open pane, that project files and lesson links restore."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from explorer.project.state import Project


@dataclass(frozen=True)
class ViewSetting[T: Enum | int]:
    """`name` and the lower-case names of the enum's members are a saved format, so they must not change."""

    name: str
    default: T

    def get_value(self, project: Project) -> T:
        """Return `default` if the saved text is not a valid value, as in a link that was edited by hand."""
        text = dict(project.view.settings).get(self.name, "")
        with suppress(KeyError, ValueError):
            return type(self.default)[text.upper()] if isinstance(self.default, Enum) else int(text)  # type: ignore[return-value]
        return self.default

    def set_value(self, project: Project, value: T) -> Project:
        settings = {name: text for name, text in project.view.settings if name != self.name}
        if value != self.default:
            settings[self.name] = value.name.lower() if isinstance(value, Enum) else str(value)
        return project.replace_view(settings=tuple(sorted(settings.items())))
