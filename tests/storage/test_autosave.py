import os
import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.project import actions
from explorer.project.samples import open_sample
from explorer.project.session import Session
from explorer.project.state import SourceFile
from explorer.storage.autosave import DATABASE_NAME, AutosaveError, AutosaveStore
from explorer.storage.autosaver import Autosaver
from explorer.tables.edits import SetCell
from tests.support.server import ROOT

SECRET, OTHER_SECRET = "a" * 64, "b" * 64
UNPRIVILEGED_USER_ID = 65534
KILLED_SAVE_SCRIPT = """
import os, pathlib, signal, sys
from tests.storage.test_autosave import SECRET, AutosaveStore, create_project

store = AutosaveStore(pathlib.Path(sys.argv[1]))
# The last statement of the transaction. The new file exceeds SQLite's page cache, so part of it is on disk.
store._enforce_max_bytes = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
store.save(SECRET, "tab", create_project("first", kilobytes=5_000))
"""


def create_project(name, kilobytes=1):
    rows = "".join(f"{name}{'.' * 1_000},{index % 2}\n" for index in range(max(kilobytes, 2)))
    return replace(actions.open_table(SourceFile(f"{name}.csv", f"text,class\n{rows}".encode())), id=name)


def list_titles(store, secret=SECRET):
    return [recent.title for recent in store.list_recent(secret)]


def query_database(directory, query):
    with closing(sqlite3.connect(directory / DATABASE_NAME)) as database:
        return database.execute(query).fetchone()[0]


@contextmanager
def limit_file_size(byte_count):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def drop_root_privileges():
    """Permissions do not bind root."""
    user_id = os.geteuid()
    os.seteuid(user_id or UNPRIVILEGED_USER_ID)
    try:
        yield
    finally:
        os.seteuid(user_id)


@pytest.fixture
def store(tmp_path):
    return AutosaveStore(tmp_path)


def test_session_saves_every_change_and_undo(store):
    session = Session(create_project("first"))
    session.saver = Autosaver(store, SECRET, session.token)
    for change in (
        lambda: session.commit(actions.add_edit(session.project, SetCell(1, 0, "edited"))),
        lambda: setattr(session, "project", actions.move_cursor(session.project, (), 1)),
        lambda: session.commit(open_sample("iris")),
        session.undo,
    ):
        change()
        session.saver.wait_until_saved(60)
        assert AutosaveStore(store.directory).load_tab(SECRET, session.token) == session.project


def test_work_is_reached_only_by_its_secret(store):
    store.save(SECRET, "tab-token", create_project("first"))
    assert list_titles(store, OTHER_SECRET) == []
    assert store.load_tab(OTHER_SECRET, "tab-token") is store.load_project(OTHER_SECRET, "first") is None
    store.delete_project(OTHER_SECRET, "first")
    assert list_titles(store) == ["first.csv"]
    path = store.directory / DATABASE_NAME
    assert SECRET.encode() not in path.read_bytes()
    assert path.stat().st_mode & 0o077 == 0


def test_source_file_is_stored_once_until_its_last_project_is_deleted(store):
    project = create_project("first")
    store.save(SECRET, "tab", project)
    store.save(SECRET, "duplicated tab", actions.pin_tree(project))
    store.save(OTHER_SECRET, "tab", project)
    assert query_database(store.directory, "SELECT COUNT(*) FROM members") == 1
    store.delete_project(SECRET, "first")
    assert store.load_project(OTHER_SECRET, "first") == project
    store.delete_project(OTHER_SECRET, "first")
    assert b"first" not in (store.directory / DATABASE_NAME).read_bytes()


def test_recent_list_omits_unchanged_samples_and_identical_projects(store):
    store.save(SECRET, "tab", replace(open_sample("iris"), id="iris"))
    store.save(SECRET, "tab", create_project("first"))
    store.save(SECRET, "tab", create_project("second"))
    store.save(SECRET, "other tab", replace(create_project("first"), id="copy"))
    assert list_titles(store) == ["first.csv", "second.csv"]
    store.delete_project(SECRET, "copy")
    assert list_titles(store) == ["second.csv"]


def test_oldest_saves_are_deleted_above_max_bytes(tmp_path):
    store = AutosaveStore(tmp_path, max_bytes=300_000)
    for name in ("first", "second", "third"):
        store.save(SECRET, "tab", create_project(name, kilobytes=100))
    assert list_titles(store) == ["third.csv", "second.csv"]
    assert (tmp_path / DATABASE_NAME).stat().st_size <= store.max_bytes
    with pytest.raises(AutosaveError, match="too large"):
        store.save(SECRET, "tab", create_project("fourth", kilobytes=400))
    assert list_titles(store) == ["third.csv", "second.csv"]


def test_memory_store_expires_saves():
    store = AutosaveStore(None)
    store.save(SECRET, "tab", create_project("first"))
    store.delete_older_than(3_600)
    assert list_titles(store) == ["first.csv"]
    store.delete_older_than(-1)
    assert list_titles(store) == []


def test_kill_during_save_keeps_previous_version(store):
    project = create_project("first")
    store.save(SECRET, "tab", project)
    process = subprocess.run([sys.executable, "-c", KILLED_SAVE_SCRIPT, store.directory], cwd=ROOT)
    assert process.returncode == -signal.SIGKILL
    assert (store.directory / DATABASE_NAME).stat().st_size > 1_000_000
    assert store.load_tab(SECRET, "tab") == project
    assert query_database(store.directory, "PRAGMA integrity_check") == "ok"


def test_full_disk_keeps_previous_version_and_saving_resumes(store):
    project, larger_project = create_project("first"), create_project("first", kilobytes=2_000)
    store.save(SECRET, "tab", project)
    autosaver = Autosaver(store, SECRET, "tab")
    with limit_file_size(1_000_000):
        autosaver.schedule_save(larger_project)
        autosaver.wait_until_saved(60)
    assert "disk" in autosaver.error_message
    assert store.load_tab(SECRET, "tab") == project
    autosaver.schedule_save(larger_project)
    autosaver.wait_until_saved(60)
    assert (autosaver.error_message, store.load_tab(SECRET, "tab")) == (None, larger_project)


def test_read_only_directory_refuses_saves_and_still_loads():
    project = create_project("first")
    # Unlike tmp_path, its parent is accessible to every user.
    with tempfile.TemporaryDirectory() as name:
        store = AutosaveStore(directory := Path(name))
        store.save(SECRET, "tab", project)
        store.load_tab(SECRET, "tab")  # completes the lazy imports
        (directory / DATABASE_NAME).chmod(0o444)
        directory.chmod(0o555)
        with drop_root_privileges():
            with pytest.raises(AutosaveError, match="readonly"):
                store.save(SECRET, "tab", actions.pin_tree(project))
            with pytest.raises(AutosaveError, match="permission denied"):
                AutosaveStore(directory / "new").save(SECRET, "tab", project)
            assert store.load_tab(SECRET, "tab") == project


def test_damaged_database_is_reported(store):
    (store.directory / DATABASE_NAME).write_bytes(b"damaged" * 1_000)
    with pytest.raises(AutosaveError, match="not a database"):
        store.list_recent(SECRET)
