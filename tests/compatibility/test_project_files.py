import io
import json
import zipfile

import pytest
from pydantic_core import to_jsonable_python

import explorer
from explorer.project.state import SourceFile
from explorer.storage import schema_v1
from explorer.storage.project_file import deserialize_project, serialize_project
from tests.compatibility.snapshot import (
    FIXTURE_DIRECTORY,
    build_snapshot,
    format_exact_tree,
    read_json,
    serialize_table,
)

PROJECT_PATHS = sorted(FIXTURE_DIRECTORY.glob("projects/*/*.dtree"))
DEFAULTS_BY_OBJECT_TYPE = read_json(FIXTURE_DIRECTORY / "version_1_defaults.json")
OBJECT_TYPE_BY_KEY = {"pinned": "work", "test_table": "table"}

parametrize_projects = pytest.mark.parametrize("path", PROJECT_PATHS, ids=lambda path: path.stem)


def read_manifest(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def replace_manifest(path, manifest):
    """Return the bytes of the project file at `path`, with `manifest` as its project.json."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(buffer, "w") as modified:
        for name in original.namelist():
            modified.writestr(name, json.dumps(manifest) if name == "project.json" else original.read(name))
    return buffer.getvalue()


def iterate_objects(value, parent_key="work"):
    """Yield each JSON object in `value`, with its type as named in version_1_defaults.json."""
    if isinstance(value, list):
        for element in value:
            yield from iterate_objects(element, parent_key)
    elif isinstance(value, dict):
        yield value.get("op", OBJECT_TYPE_BY_KEY.get(parent_key, parent_key)), value
        for key, child in value.items():
            yield from iterate_objects(child, key)


def collect_values(object_type, key):
    return [
        json_object[key]
        for path in PROJECT_PATHS
        for current_type, json_object in iterate_objects(read_manifest(path)["work"])
        if current_type == object_type
    ]


def find_first_object(object_type):
    """Return the path, the manifest and the object for the first fixture that contains an `object_type`."""
    for path in PROJECT_PATHS:
        manifest = read_manifest(path)
        for current_type, json_object in iterate_objects(manifest["work"]):
            if current_type == object_type:
                return path, manifest, json_object
    raise LookupError(f"No fixture contains an object of type {object_type!r}.")


def deserialize_bytes(data):
    return deserialize_project(SourceFile("project.dtree", data))


@parametrize_projects
def test_project_matches_released_snapshot(path):
    assert build_snapshot(deserialize_bytes(path.read_bytes())) == read_json(path.with_suffix(".json"))


@parametrize_projects
def test_load_project_returns_released_rows_and_tree(path):
    expected = read_json(path.with_suffix(".json"))
    project = explorer.load_project(path)
    assert serialize_table(project.table) == expected["table"]
    assert project.train.index.tolist() == expected["train_rows"]
    assert project.test.index.tolist() == expected["test_rows"]
    assert format_exact_tree(project.tree) == expected["tree"]


@parametrize_projects
def test_save_and_reopen_preserves_project(path):
    project = deserialize_bytes(path.read_bytes())
    reopened_project = deserialize_bytes(serialize_project(project))
    assert reopened_project == project
    assert build_snapshot(reopened_project) == read_json(path.with_suffix(".json"))


@pytest.mark.parametrize("object_type", DEFAULTS_BY_OBJECT_TYPE)
def test_schema_has_released_keys_and_defaults(object_type):
    fields = getattr(schema_v1, f"{object_type.title().replace('_', '')}Record").model_fields
    released_defaults = DEFAULTS_BY_OBJECT_TYPE[object_type]
    assert list(fields) == list(released_defaults)
    for key, field in fields.items():
        if not field.is_required() and released_defaults[key] != "<required>":
            assert to_jsonable_python(field.get_default(call_default_factory=True)) == released_defaults[key], key


@pytest.mark.parametrize("object_type", DEFAULTS_BY_OBJECT_TYPE)
def test_every_version_1_key_has_non_default_value_in_some_fixture(object_type):
    for key, default in DEFAULTS_BY_OBJECT_TYPE[object_type].items():
        assert any(value != default for value in collect_values(object_type, key)), key


@pytest.mark.parametrize(
    ("object_type", "key", "expected_values"),
    [
        ("work", "task", {None, "classes", "number"}),
        ("settings", "algorithm", {"cart", "id3"}),
        ("settings", "criterion", {None, "gini", "entropy", "gain_ratio", "squared_error"}),
        ("settings", "ties", {None, "first", "last"}),
        ("holdout", "method", {"none", "share", "last", "ranges", "table"}),
        ("forced", "test", {">=", ">", "==", "in", "blank", "each"}),
        ("place", "grain", {None, "candidate", "column", "node"}),
    ],
)
def test_fixtures_use_every_enumerated_value(object_type, key, expected_values):
    assert set(collect_values(object_type, key)) == expected_values


@pytest.mark.parametrize("object_type", DEFAULTS_BY_OBJECT_TYPE)
def test_unknown_key_is_rejected(object_type):
    path, manifest, json_object = find_first_object(object_type)
    deserialize_bytes(replace_manifest(path, manifest))  # Repacking alone must not cause the error.
    json_object["unknown_key"] = 1
    with pytest.raises(explorer.TableError, match="damaged"):
        deserialize_bytes(replace_manifest(path, manifest))
