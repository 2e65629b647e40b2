"""The latest version of each tab's projects, in an SQLite database whose transactions make every save atomic."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.errors import TableError
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.samples import get_project_title, has_user_changes
from explorer.project.state import Project
from explorer.storage.project_file import decode_manifest, encode_manifest

DATABASE_NAME = "autosave.sqlite3"
MAX_DISK_BYTES = 2 * 2**30
# For each browser; counted apart for saves with and without changes by the user.
MAX_SAVES_PER_BROWSER = 100
# Each reload or duplicate of a tab saves the same project under a new token.
_MAX_SAVES_PER_PROJECT = 3

_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS saves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    browser TEXT, tab TEXT, project_id TEXT, title TEXT, has_changes INTEGER, saved_at REAL, manifest BLOB,
    UNIQUE (browser, tab, project_id)
);
CREATE TABLE IF NOT EXISTS members (digest TEXT PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS member_references (
    save_id INTEGER REFERENCES saves ON DELETE CASCADE, digest TEXT, PRIMARY KEY (save_id, digest)
);
"""
_DELETE_SURPLUS_SAVES = """
DELETE FROM saves WHERE id IN (
    SELECT id FROM (
        SELECT id,
            ROW_NUMBER() OVER (PARTITION BY project_id ORDER BY id DESC) AS project_rank,
            ROW_NUMBER() OVER (PARTITION BY has_changes ORDER BY id DESC) AS browser_rank
        FROM saves WHERE browser = ?
    ) WHERE project_rank > ? OR browser_rank > ?
)
"""
_DELETE_UNREFERENCED_MEMBERS = "DELETE FROM members WHERE digest NOT IN (SELECT digest FROM member_references)"
_SELECT_USED_BYTES = """
SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
# With MAX(), SQLite takes the other columns from the row that has the maximum.
_SELECT_RECENT = """
SELECT project_id, title, saved_at, MAX(id) FROM saves
WHERE has_changes AND id IN (SELECT MAX(id) FROM saves WHERE browser = ? GROUP BY project_id)
GROUP BY manifest ORDER BY MAX(id) DESC
"""
# `list_recent` shows identical projects as one entry.
_DELETE_PROJECT = """
DELETE FROM saves WHERE browser = :browser AND project_id IN (
    SELECT project_id FROM saves WHERE id IN (SELECT MAX(id) FROM saves WHERE browser = :browser GROUP BY project_id)
    AND manifest = (SELECT manifest FROM saves WHERE browser = :browser AND project_id = :id ORDER BY id DESC LIMIT 1)
)
"""


class AutosaveError(TableError):
    """The database cannot be read or written."""


class RecentProject(NamedTuple):
    project_id: str
    title: str
    saved_at: float  # a Unix time


class AutosaveStore:
    """Every query is restricted to one browser's `secret`, of which the database holds only a hash.

    If `directory` is None the database is in memory. Above `max_bytes` the oldest saves are deleted.
    """

    def __init__(self, directory: Path | None, max_bytes: int = MAX_DISK_BYTES) -> None:
        self.directory = directory
        self.max_bytes = max_bytes
        self._lock = threading.Lock()
        self._memory_connection = None if directory else _open_database(":memory:")

    def save(self, secret: str, tab_token: str, project: Project) -> None:
        known_digests = {source.data: source.digest for source in project.source_files}
        members: dict[str, bytes] = {}

        def add_member(data: bytes) -> str:
            digest = known_digests.get(data) or _compute_digest(data)
            members[digest] = data
            return digest

        manifest, browser = encode_manifest(project, add_member), _compute_digest(secret.encode())
        if len(manifest) + sum(map(len, members.values())) > 0.9 * self.max_bytes:
            raise AutosaveError(f"the project is too large for the limit of {self.max_bytes / 2**20:,.0f} MB")
        key = (browser, _compute_digest(tab_token.encode()), project.id)
        summary = (get_project_title(project), has_user_changes(project), time.time())
        with self._begin_transaction() as database:
            save_id = database.execute(
                "INSERT OR REPLACE INTO saves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*key, *summary, manifest)
            ).lastrowid
            for digest, data in members.items():
                database.execute("INSERT INTO member_references VALUES (?, ?)", (save_id, digest))
                # Binding `data` copies it, even for an INSERT that is ignored.
                if not database.execute("SELECT 1 FROM members WHERE digest = ?", (digest,)).fetchone():
                    database.execute("INSERT INTO members VALUES (?, ?)", (digest, data))
            database.execute(_DELETE_SURPLUS_SAVES, (browser, _MAX_SAVES_PER_PROJECT, MAX_SAVES_PER_BROWSER))
            self._enforce_max_bytes(database, save_id)

    def list_recent(self, secret: str) -> list[RecentProject]:
        """Return the projects that the user has changed, newest first."""
        with self._begin_transaction() as database:
            rows = database.execute(_SELECT_RECENT, (_compute_digest(secret.encode()),)).fetchall()
        return [RecentProject(*row[:3]) for row in rows]

    def load_project(
        self, secret: str, project_id: str, progress: ProgressReporter = ignore_progress
    ) -> Project | None:
        return self._load_latest(secret, "project_id", project_id, progress)

    def load_tab(self, secret: str, tab_token: str) -> Project | None:
        return self._load_latest(secret, "tab", _compute_digest(tab_token.encode()), ignore_progress)

    def delete_project(self, secret: str, project_id: str) -> None:
        with self._begin_transaction() as database:
            database.execute(_DELETE_PROJECT, {"browser": _compute_digest(secret.encode()), "id": project_id})
            database.execute(_DELETE_UNREFERENCED_MEMBERS)

    def delete_older_than(self, max_age_seconds: float) -> None:
        with self._begin_transaction() as database:
            database.execute("DELETE FROM saves WHERE saved_at < ?", (time.time() - max_age_seconds,))
            database.execute(_DELETE_UNREFERENCED_MEMBERS)

    def _load_latest(self, secret: str, column: str, value: str, progress: ProgressReporter) -> Project | None:
        query = f"SELECT id, project_id, title, manifest FROM saves WHERE browser = ? AND {column} = ? ORDER BY id DESC"
        with self._begin_transaction() as database:
            if not (row := database.execute(f"{query} LIMIT 1", (_compute_digest(secret.encode()), value)).fetchone()):
                return None
            save_id, project_id, title, manifest = row
            member_query = "SELECT digest, data FROM members JOIN member_references USING (digest) WHERE save_id = ?"
            members = dict(database.execute(member_query, (save_id,)))
        return replace(decode_manifest(title, manifest, members.__getitem__, progress), id=project_id)

    def _enforce_max_bytes(self, database: sqlite3.Connection, newest_id: int | None) -> None:
        database.execute(_DELETE_UNREFERENCED_MEMBERS)
        while database.execute(_SELECT_USED_BYTES).fetchone()[0] > self.max_bytes:
            oldest = "SELECT MIN(id) FROM saves WHERE id != ?"
            if not database.execute(f"DELETE FROM saves WHERE id = ({oldest})", (newest_id,)).rowcount:
                break
            database.execute(_DELETE_UNREFERENCED_MEMBERS)

    @contextmanager
    def _begin_transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connect() as database, database:
                yield database
        except sqlite3.Error as error:
            raise AutosaveError(str(error)) from error
        except OSError as error:
            raise AutosaveError(str(error.strerror).lower()) from error

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """A file is opened for each transaction, so saving resumes as soon as the directory is usable again."""
        if self.directory is None:
            assert self._memory_connection
            yield self._memory_connection
            return
        path = self.directory / DATABASE_NAME
        if not path.exists():
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        with closing(_open_database(path)) as database:
            yield database


def _open_database(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, check_same_thread=False, isolation_level="IMMEDIATE")
    try:
        # Setting auto_vacuum writes to the file, and has no effect once it has a table.
        if not database.execute("PRAGMA page_count").fetchone()[0]:
            database.execute("PRAGMA auto_vacuum = FULL")
        database.executescript(_SCHEMA)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
