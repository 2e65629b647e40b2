"""Undo and redo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from explorer.project.state import Project, SourceFile

MAX_UNDO_STEPS = 200
MAX_HISTORY_BYTES = 1_000 * 2**20


@dataclass(frozen=True)
class History:
    present: Project
    past: tuple[Project, ...] = ()  # oldest first
    future: tuple[Project, ...] = ()  # the next redo first

    def commit(self, project: Project) -> History:
        """Add an undo step. The oldest steps are dropped at either limit, but the latest is always kept."""
        if project == self.present:
            return self
        history = History(project, (*self.past, self.present)[-MAX_UNDO_STEPS:])
        while len(history.past) > 1 and count_source_bytes(history.source_files) > MAX_HISTORY_BYTES:
            history = replace(history, past=history.past[1:])
        return history

    def undo(self) -> History:
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)) if self.past else self

    def redo(self) -> History:
        return History(self.future[0], (*self.past, self.present), self.future[1:]) if self.future else self

    @property
    def source_files(self) -> set[SourceFile]:
        return {source for project in (*self.past, self.present, *self.future) for source in project.source_files}


def count_source_bytes(sources: Iterable[SourceFile]) -> int:
    return sum(len(source.data) for source in sources)
