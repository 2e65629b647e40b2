"""The state of one browser tab."""

import copy
import secrets
from dataclasses import replace
from typing import Any, Protocol

from explorer.project.history import MAX_HISTORY_BYTES, History, count_source_bytes
from explorer.project.state import Project, SourceFile
from explorer.project.view_state import TableViewState, TransientViewState, ViewState

MAX_USER_PROJECTS = 12


class ProjectSaver(Protocol):
    def schedule_save(self, project: Project) -> None: ...


class Session:
    def __init__(self, project: Project) -> None:
        self.token = secrets.token_urlsafe()
        self.history = History(_assign_id(project))
        self.saver: ProjectSaver | None = None
        # The latest version of each project that holds the user's own data, by id, in the order of opening.
        self.user_projects: dict[str, Project] = {}
        self._views: dict[type[ViewState], Any] = {}
        self._record_user_project()

    @property
    def project(self) -> Project:
        """Assignment adds no undo step, which suits a change of the saved view. `commit` adds one."""
        return self.history.present

    @project.setter
    def project(self, project: Project) -> None:
        self._set_history(replace(self.history, present=_assign_id(project)))

    @property
    def source_files(self) -> set[SourceFile]:
        return self.history.source_files | _collect_source_files(self.user_projects)

    def commit(self, project: Project) -> None:
        self._set_history(self.history.commit(_assign_id(project)))

    def undo(self) -> None:
        self._restore_history(self.history.undo())

    def redo(self) -> None:
        self._restore_history(self.history.redo())

    def _restore_history(self, history: History) -> None:
        """Keep the view settings, so that the pane in which the user watches a change stays open."""
        self._set_history(replace(history, present=history.present.replace_view(settings=self.project.view.settings)))

    def _set_history(self, history: History) -> None:
        previous, self.history = self.project, history
        if self.project.id != previous.id:
            self._views = {key: view for key, view in self._views.items() if not isinstance(view, TableViewState)}
        elif self.project == previous:
            return
        self._record_user_project()
        if self.saver:
            self.saver.schedule_save(self.project)

    def _record_user_project(self) -> None:
        project, spec = self.project, self.project.state.table
        projects = {key: other for key, other in self.user_projects.items() if not other.state.table.is_blank}
        projects[project.id] = project
        if spec.source.sample_key and not spec.edits:
            del projects[project.id]
        for project_id in [project_id for project_id in projects if project_id != project.id]:
            byte_count = count_source_bytes(_collect_source_files(projects))
            if len(projects) <= MAX_USER_PROJECTS and byte_count <= MAX_HISTORY_BYTES:
                break
            del projects[project_id]
        self.user_projects = projects

    def get_view[V: ViewState](self, view_type: type[V]) -> V:
        if view_type not in self._views:
            self._views[view_type] = view_type()
        return self._views[view_type]

    def reset_view(self, view_type: type[ViewState]) -> None:
        self._views.pop(view_type, None)

    def discard_transient_views(self) -> None:
        self._views = self._get_persistent_views()

    def fork(self) -> Session:
        """Return an independent copy with a new token, no saver and no transient views."""
        session = Session(self.project)
        session.history, session.user_projects = self.history, self.user_projects
        session._views = copy.deepcopy(self._get_persistent_views())
        return session

    def _get_persistent_views(self) -> dict[type[ViewState], Any]:
        # The tab's own thread may add a view during the iteration, hence the copy.
        views = self._views.copy()
        return {view_type: view for view_type, view in views.items() if not isinstance(view, TransientViewState)}


def _assign_id(project: Project) -> Project:
    return project if project.id else replace(project, id=secrets.token_hex(8))


def _collect_source_files(projects: dict[str, Project]) -> set[SourceFile]:
    return {source for project in projects.values() for source in project.source_files}
