"""The bundled sample tables and their initial parameters."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.holdout import Holdout
from explorer.formatting import quote_text
from explorer.project.actions import open_table
from explorer.project.analysis import Analysis
from explorer.project.state import Project, ProjectState, SourceFile, TableSpec
from explorer.tables.reader import read_table
from explorer.tree.parameters import TreeParameters

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel has app.py and data/ inside the package; a checkout has them beside it.
APP_DIRECTORY = _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "app.py").exists() else _PACKAGE_DIRECTORY.parent
_DATA_DIRECTORY = APP_DIRECTORY / "data"


@dataclass(frozen=True)
class Lesson:
    title: str
    holdout: dict[str, Any]  # fields of `Holdout`


@dataclass(frozen=True)
class Sample:
    """One table of data/samples.toml, whose keys are these field names."""

    title: str
    topic: str
    file: str
    target: str
    description: str
    credit: str
    test_file: str | None = None
    weight: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)  # fields of `TreeParameters`
    included_columns: list[str] = field(default_factory=list)  # features that would be excluded by default
    lesson: Lesson | None = None


def _parse_sample(lesson: dict[str, Any] | None = None, **fields: Any) -> Sample:
    return Sample(**fields, lesson=Lesson(**lesson) if lesson else None)


SAMPLES = {
    key: _parse_sample(**fields)
    for key, fields in tomllib.loads((_DATA_DIRECTORY / "samples.toml").read_text("utf-8")).items()
}
DEFAULT_SAMPLE_KEY = next(iter(SAMPLES))


def load_sample(key: str) -> pd.DataFrame:
    """Return the table of the bundled sample `key`."""
    return read_table(_DATA_DIRECTORY / _get_sample_by_key(key).file)


@cache
def open_sample(key: str) -> Project:
    sample = _get_sample_by_key(key)
    project = open_table(_read_sample_file(sample.file, key))
    column_ids = Analysis(project).table.column_ids_by_name
    project = project.replace_state(
        target_id=column_ids[sample.target],
        weight_column_id=column_ids[sample.weight] if sample.weight else None,
        parameters=TreeParameters(**sample.parameters),
        feature_overrides=tuple((column_ids[name], True) for name in sample.included_columns),
    )
    if not sample.test_file:
        return project
    test_table = TableSpec(_read_sample_file(sample.test_file, key))
    return project.replace_state(holdout=Holdout("table"), test_table=test_table)


def get_sample(state: ProjectState) -> Sample | None:
    return SAMPLES.get(state.table.source.sample_key or "")


def get_project_title(project: Project) -> str:
    spec = project.state.table
    if sample := get_sample(project.state):
        return f"{sample.title} (edited)" if spec.edits else sample.title
    return spec.source.name if spec.options.sheet is None else f"{spec.source.name} · {spec.options.sheet}"


def has_user_changes(project: Project) -> bool:
    """Return False only for a sample in its initial state."""
    key = project.state.table.source.sample_key
    return key not in SAMPLES or project.state != open_sample(str(key)).state or project.pinned is not None


def _get_sample_by_key(key: str) -> Sample:
    if key not in SAMPLES:
        raise TableError(f"There is no sample called {quote_text(key)}; choose from {', '.join(SAMPLES)}.")
    return SAMPLES[key]


def _read_sample_file(file_name: str, key: str) -> SourceFile:
    return SourceFile(file_name, (_DATA_DIRECTORY / file_name).read_bytes(), key)
