import json
import zipfile
from collections import defaultdict

import pytest
from pydantic import BaseModel

from explorer.project.state import SourceFile
from explorer.storage import schema_v2
from explorer.storage.project_file import deserialize_project, serialize_project
from tests.compatibility.snapshot import FIXTURE_DIRECTORY, build_version_2_snapshot, read_json

PROJECT_PATHS = sorted(FIXTURE_DIRECTORY.glob("version_2/projects/*.dtree"))


def read_record(path):
    with zipfile.ZipFile(path) as archive:
        return schema_v2.Manifest.model_validate(json.loads(archive.read("project.json"))).project


def iterate_records(value):
    if isinstance(value, BaseModel):
        yield value
        value = tuple(dict(value).values())
    if isinstance(value, tuple):
        for element in value:
            yield from iterate_records(element)


@pytest.mark.parametrize("path", PROJECT_PATHS, ids=lambda path: path.stem)
def test_project_matches_its_snapshot_and_is_saved_without_loss(path, tmp_path):
    project = deserialize_project(SourceFile(path.name, path.read_bytes()))
    assert build_version_2_snapshot(project) == read_json(path.with_suffix(".json"))
    (tmp_path / path.name).write_bytes(serialize_project(project))
    original, saved = read_record(path), read_record(tmp_path / path.name)
    assert saved.view == original.view
    assert (saved.state.parameters, saved.state.holdout) == (original.state.parameters, original.state.holdout)
    assert deserialize_project(SourceFile(path.name, serialize_project(project))) == project


def test_every_key_has_two_values_among_the_fixtures():
    values = defaultdict(set)
    for record in iterate_records(tuple(map(read_record, PROJECT_PATHS))):
        for key, value in record:
            values[type(record), key].add(value)
    record_types = set(schema_v2.Record.__subclasses__()) - {schema_v2.Manifest}
    keys = [(record_type, key) for record_type in record_types for key in record_type.model_fields if key != "op"]
    assert [key for key in keys if len(values[key]) < 2] == []
