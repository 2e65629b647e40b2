"""The project file: a zip archive of `project.json` and the unmodified source files. It contains no code."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Final

from pydantic import ValidationError

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.state import Project, SourceFile
from explorer.storage import schema_v1, schema_v2
from explorer.storage.conversion import MemberReader, MemberWriter, decode_project, encode_project
from explorer.storage.migration_v1 import migrate_project
from explorer.tables.limits import check_uncompressed_size

PROJECT_SUFFIX = ".dtree"

_FORMAT: Final = "decision-tree-explorer"
_VERSION: Final = 2
_MANIFEST_NAME = "project.json"
_MAX_MANIFEST_BYTES = 100 * 2**20
_FIRST_MEMBER_NAME_OFFSET = 30  # the size of a zip archive's local file header


def is_project_file(source: SourceFile) -> bool:
    has_manifest = source.data.startswith(_MANIFEST_NAME.encode(), _FIRST_MEMBER_NAME_OFFSET)
    return has_manifest or source.name.lower().endswith(PROJECT_SUFFIX)


def serialize_project(project: Project) -> bytes:
    member_names: dict[bytes, str] = {}
    manifest = encode_manifest(project, lambda data: member_names.setdefault(data, f"tables/{len(member_names)}"))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST_NAME, manifest)
        for data, member_name in member_names.items():
            archive.writestr(member_name, data)
    return buffer.getvalue()


def deserialize_project(source: SourceFile, progress: ProgressReporter = ignore_progress) -> Project:
    """Raise `TableError` if `source` is damaged, is not a project file, or has a newer version."""
    with _report_damage(source.name), zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        check_uncompressed_size(sum(member.file_size for member in archive.infolist()))
        with archive.open(_MANIFEST_NAME) as manifest_file:
            manifest = manifest_file.read(_MAX_MANIFEST_BYTES)
        return decode_manifest(source.name, manifest, archive.read, progress)


def encode_manifest(project: Project, write_member: MemberWriter) -> bytes:
    manifest = schema_v2.Manifest(format=_FORMAT, version=_VERSION, project=encode_project(project, write_member))
    return json.dumps(manifest.model_dump(), separators=(",", ":")).encode()


def decode_manifest(name: str, manifest: bytes, read_member: MemberReader, progress: ProgressReporter) -> Project:
    """Accept every released version. `name` identifies the project in an error message."""
    with _report_damage(name):
        document = json.loads(manifest)
        if document["format"] != _FORMAT or document["version"] < 1:
            raise ValueError(f"format must be {_FORMAT!r}, and version at least 1.")
        if document["version"] > _VERSION:
            raise TableError(f"{quote_text(name)} was saved by a newer version; upgrade the app to open it.")
        if document["version"] == 1:
            record = migrate_project(schema_v1.Manifest.model_validate(document).work)
        else:
            record = schema_v2.Manifest.model_validate(document).project
        return decode_project(record, cache(read_member), progress)


@contextmanager
def _report_damage(name: str) -> Iterator[None]:
    file_name = quote_text(name)
    try:
        yield
    except TableError:
        raise
    except ValidationError as error:
        location = ".".join(map(str, error.errors()[0]["loc"])).partition(".")[2]
        raise TableError(f"{file_name} is damaged at {quote_text(location)}; open another copy.") from None
    except Exception as error:
        # Each decompressor has its own exception type, and new Python versions add decompressors.
        raise TableError(f"{file_name} is damaged or is not a project file; open another copy.") from error
