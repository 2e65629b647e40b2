from types import SimpleNamespace

import pytest

from explorer.ui import autosave

LOCAL_SETUP = {
    "url": "http://localhost:8501/steps",
    "headers": {"Host": "localhost:8501"},
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1", "::1", "*.streamlit.app"],
    "server.port": 8501,
}
HOSTED_CHANGES = [
    {"server.address": "0.0.0.0"},
    {"server.address": None},
    {"server.allowedHosts": ["localhost", "trees.example.edu"]},
    {"server.allowedHosts": []},
    {"headers": {"X-Forwarded-For": "127.0.0.1"}},
    {"url": "https://trees.streamlit.app/"},
    {"url": "http://localhost:8080/"},
    {"url": None},
]


@pytest.fixture
def select_directory(monkeypatch, tmp_path):
    def select(changes, variable=None):
        setup = LOCAL_SETUP | changes
        monkeypatch.setattr(autosave, "st", SimpleNamespace(context=SimpleNamespace(**setup), get_option=setup.get))
        monkeypatch.setattr(autosave.platformdirs, "user_data_dir", lambda *_, **__: str(tmp_path))
        monkeypatch.delenv(autosave.DATA_DIRECTORY_VARIABLE, raising=False)
        if variable is not None:
            monkeypatch.setenv(autosave.DATA_DIRECTORY_VARIABLE, variable)
        return autosave.select_store().directory

    return select


def test_local_app_saves_to_the_user_data_directory_unless_that_is_turned_off(select_directory, tmp_path):
    assert select_directory({}, variable="") is None
    assert select_directory({}) == tmp_path


@pytest.mark.parametrize("changes", HOSTED_CHANGES, ids=str)
def test_hosted_copy_saves_to_disk_only_in_a_named_directory(changes, select_directory, tmp_path):
    assert select_directory(changes) is None
    assert select_directory(changes, variable=str(tmp_path / "named")) == tmp_path / "named"
