import io

import pytest

import explorer
from explorer import TableError
from explorer.project.samples import APP_DIRECTORY, open_sample
from explorer.storage.project_file import serialize_project
from tests.support.projects import analyze_upload

PENGUINS_PATH = APP_DIRECTORY / "data" / "penguins.csv"


def test_table_opens_as_an_upload():
    loaded, uploaded = explorer.load_project(PENGUINS_PATH), analyze_upload(PENGUINS_PATH.read_text("utf-8"))
    assert (len(loaded.table), len(loaded.train), len(loaded.test)) == (344, 258, 86)
    assert loaded.test.equals(uploaded.test_rows)
    assert explorer.to_text(loaded.tree) == explorer.to_text(uploaded.tree)


def test_project_opens_from_path_bytes_and_binary_file(tmp_path):
    data, path = serialize_project(open_sample("fruit")), tmp_path / "fruit.dtree"
    path.write_bytes(data)
    for source in (path, str(path), data, io.BytesIO(data)):
        loaded = explorer.load_project(source)
        assert loaded.tree.predict(loaded.test).eq(loaded.test["label"]).mean() == 4 / 5


def test_mutating_loaded_tables_does_not_affect_a_later_load():
    loaded = explorer.load_project(PENGUINS_PATH)
    for frame in (loaded.table, loaded.train, loaded.test):
        frame.loc[:, "species"] = "changed"
    reloaded = explorer.load_project(PENGUINS_PATH)
    assert not any((frame["species"] == "changed").any() for frame in (reloaded.table, reloaded.train, reloaded.test))


def test_missing_file_is_rejected(tmp_path):
    with pytest.raises(TableError, match="cannot be opened"):
        explorer.load_project(tmp_path / "missing.dtree")
