"""Saves one tab's projects on a background thread."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

from explorer.project.state import Project
from explorer.storage.autosave import AutosaveError, AutosaveStore

# One thread keeps the saves in order. Python finishes its queue before it exits.
_EXECUTOR = ThreadPoolExecutor(1, "autosave")


class Autosaver:
    def __init__(self, store: AutosaveStore, secret: str, tab_token: str) -> None:
        self.store = store
        self.secret = secret
        self.error_message: str | None = None  # of the latest attempt
        self._tab_token = tab_token
        self._pending_projects: dict[str, Project] = {}  # by id, oldest first
        self._lock = threading.Lock()
        self._futures: list[Future[None]] = []

    def schedule_save(self, project: Project) -> None:
        """Replace any version of `project` that is still waiting."""
        with self._lock:
            self._pending_projects.pop(project.id, None)
            self._pending_projects[project.id] = project
            self._futures = [_EXECUTOR.submit(self._save_pending_projects)]

    def wait_until_saved(self, timeout: float) -> None:
        wait(self._futures, timeout)

    def _save_pending_projects(self) -> None:
        with self._lock:
            projects, self._pending_projects = self._pending_projects, {}
        for project in projects.values():
            try:
                self.store.save(self.secret, self._tab_token, project)
            except AutosaveError as error:
                self.error_message = str(error)
            except Exception:
                # The executor would discard the exception.
                logging.getLogger(__name__).exception("Autosave failed.")
                self.error_message = "an internal error"
            else:
                self.error_message = None
