import io
import json
import zipfile
from pathlib import Path

import pytest

import explorer
from explorer import TableError
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.plotting.collapse import CollapseState
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.state import SourceFile
from explorer.storage.project_file import deserialize_project, is_project_file, serialize_project
from explorer.tables.edits import AddColumn, AddRow, DeleteColumn, DeleteRows, RenameColumn, SetCell
from explorer.tree.model.split import Split
from tests.support.projects import analyze_edits, analyze_upload

VERSION_1_PATH = Path(__file__).with_name("version-1.dtree")


@pytest.fixture(scope="module")
def project():
    """The project in version-1.dtree, which uses every top-level field."""
    csv = "size;colour;junk;class\n1,5;red;0;a\n2,5;blue;0;b\n3,5;red;0;a\n4,5;green;0;b\n5,5;-;0;b\n"
    analysis = Analysis(actions.set_column_type(analyze_upload(csv), 0, "number"))
    analysis = Analysis(actions.set_missing_tokens(analysis, 1, ("-",)))
    analysis = analyze_edits(analysis, AddRow(-1), SetCell(-1, 0, "9"), SetCell(-1, 3, "a"), DeleteRows((4,)))
    analysis = analyze_edits(analysis, AddColumn(-1, "extra", "text"), DeleteColumn(2))
    analysis = analyze_edits(Analysis(actions.pin_tree(analysis.project)), RenameColumn(0, "R&D"))
    test_file = SourceFile("test.csv", b"R&D,colour,extra,class\n1,red,,a\n8,blue,,b\n")
    analysis = Analysis(actions.open_test_table(analysis, test_file))
    project = actions.set_feature_override(actions.force_split(analysis, (), Split("R&D", ">", 2.0, True)), -1, False)
    project = actions.set_parameters(project, criterion="entropy", max_depth=4, ties="first")
    return project.replace_state(task="classes").replace_view(
        cursor=StepCursor(("True",), 2, StepGranularity.CANDIDATE), collapse=CollapseState(20, (), (("True",),))
    )


def read_members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def test_project_round_trips_under_any_file_name(project):
    source = SourceFile("renamed.zip", serialize_project(project))
    assert is_project_file(source)
    assert deserialize_project(source) == project


def test_version_1_file_loads_completely(project):
    loaded = deserialize_project(SourceFile(VERSION_1_PATH.name, VERSION_1_PATH.read_bytes()))
    assert loaded.state.table.options.version == loaded.state.test_table.options.version == 1
    assert repr(loaded).replace("version=1", "version=2") == repr(project)
    assert explorer.to_rules(Analysis(loaded).tree).endswith("if R&D <= 2 then class = a  (1 row, accuracy 100%)")


@pytest.mark.parametrize(
    ("modify_manifest", "message"),
    [
        (lambda manifest: manifest.update(version=3, added_key=1), "newer version"),
        (lambda manifest: manifest.update(format="other"), "not a project"),
        (lambda manifest: manifest["work"]["settings"].update(max_depth=-1), "damaged at “settings.max_depth”"),
        (lambda manifest: manifest["work"]["holdout"].update(random_state=7), "damaged at “holdout.random_state”"),
        (lambda manifest: manifest["work"]["forced"][0].update(value=["x"]), "damaged at “forced.0”"),
        (lambda manifest: manifest["work"]["table"]["source"].update(data="../x"), "damaged"),
    ],
)
def test_invalid_manifest_is_rejected(modify_manifest, message):
    members = read_members(VERSION_1_PATH.read_bytes())
    manifest = json.loads(members["project.json"])
    modify_manifest(manifest)
    with pytest.raises(TableError, match=message):
        deserialize_project(SourceFile("p.dtree", write_members(members | {"project.json": json.dumps(manifest)})))


def test_every_truncation_and_corrupted_byte_is_rejected_or_harmless(project):
    data, rejected_count = serialize_project(project), 0
    for index in range(len(data)):
        for damaged in (data[:index], data[:index] + bytes([data[index] ^ 0x55]) + data[index + 1 :]):
            try:
                assert deserialize_project(SourceFile("p.dtree", damaged)) == project
            except TableError:
                rejected_count += 1
    assert rejected_count > 1.5 * len(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD, 99])
def test_wrong_compression_method_is_rejected(method):
    data = bytearray(VERSION_1_PATH.read_bytes())
    data[data.index(b"PK\x01\x02") + 10] = method  # in the first central directory header
    with pytest.raises(TableError, match="is damaged"):
        deserialize_project(SourceFile("p.dtree", bytes(data)))
