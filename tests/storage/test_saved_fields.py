"""Fails when a field is added to the project's state and not to the file format or the links."""

from dataclasses import fields, is_dataclass, replace
from enum import StrEnum
from typing import get_args

import pytest

from explorer.evaluation.holdout import Holdout
from explorer.explanation.timeline import StepCursor
from explorer.plotting.collapse import CollapseState
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.project.state import ForcedSplit, Project, ProjectState, SavedView, SourceFile, TableSpec
from explorer.project.view_settings import ViewSetting
from explorer.storage import schema_v2 as v2
from explorer.storage.conversion import _EDIT_RECORD_TYPES
from explorer.storage.lesson_links import _LINK_PARAMETERS, decode_link, encode_link
from explorer.tables.edits import Edit, Transform
from explorer.tables.reader import ReadOptions
from explorer.tree.parameters import TreeParameters

RECORD_TYPES = {
    Project: v2.ProjectRecord,
    ProjectState: v2.StateRecord,
    TableSpec: v2.TableRecord,
    SourceFile: v2.SourceRecord,
    ReadOptions: v2.OptionsRecord,
    TreeParameters: v2.ParametersRecord,
    Holdout: v2.HoldoutRecord,
    ForcedSplit: v2.ForcedSplitRecord,
    SavedView: v2.ViewRecord,
    StepCursor: v2.CursorRecord,
    CollapseState: v2.CollapseRecord,
    **_EDIT_RECORD_TYPES,
}
UNSAVED_FIELDS = {
    Project: {"id"},  # assigned on opening
    ProjectState: {"saved_test_row_ids"},  # in InferenceRecord
    SourceFile: {"digest"},
    TreeParameters: {"timeout"},  # a project holds the result of the optimal search
}


class Pane(StrEnum):
    FIRST = "First pane"
    SECOND = "Second pane"


PANE = ViewSetting("pane", Pane.FIRST)


@pytest.mark.parametrize("value_type", RECORD_TYPES, ids=lambda value_type: value_type.__name__)
def test_every_field_is_saved(value_type):
    names = {field.name for field in fields(value_type)} - UNSAVED_FIELDS.get(value_type, set())
    assert names == RECORD_TYPES[value_type].model_fields.keys() - {"op", "inference"}


def test_every_edit_type_and_nested_value_has_a_record():
    assert {*get_args(Edit.__value__), *get_args(Transform.__value__)} == _EDIT_RECORD_TYPES.keys()
    nested_types = {field.type for value_type in RECORD_TYPES for field in fields(value_type)}
    assert set(filter(is_dataclass, nested_types)) <= RECORD_TYPES.keys()


def test_every_state_field_has_a_link_parameter():
    linked_names = {parameter.field for parameter in _LINK_PARAMETERS.values() if parameter.group == "state"}
    converted_names = {"target_id", "feature_overrides", "forced_splits", "weight_column_id", "error_costs"}
    own_data_names = {"table", "test_table", "split_edit_count", "saved_test_row_ids"}
    expected = {field.name for field in fields(ProjectState)} - own_data_names - {"parameters", "holdout"}
    assert linked_names | converted_names == expected


def test_link_restores_weights_cutoff_pane_and_pinned_tree():
    pinned = Project(actions.set_parameters(open_sample("counts"), class_weight="balanced").state)
    project = actions.set_weight_column(replace(open_sample("counts"), pinned=pinned), None)
    project = actions.set_class_weight(Analysis(project), "+", 2.5)
    project = PANE.set_value(actions.set_cutoff(Analysis(project), 0.2, (1.0, 4.0)), Pane.SECOND)
    query = encode_link(Analysis(project))
    assert query["view.pane"] == "second"
    assert decode_link(query) == project


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"sample": "cancer", "algorithm": "c45"}, TreeParameters("c45")),
        ({"sample": "cancer", "pruning": "auto"}, TreeParameters(pruning="auto")),
        ({"sample": "counts", "algorithm": "c45"}, TreeParameters("c45", max_depth=2)),
    ],
)
def test_link_replaces_conflicting_parameters_of_its_sample(query, expected):
    assert decode_link(query).state.parameters == expected


def test_unknown_view_setting_gives_the_default():
    assert PANE.get_value(decode_link({"view.pane": "third"})) is Pane.FIRST
