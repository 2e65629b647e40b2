"""Converts between a `Project` and the records of the current version, whose fields have the same names."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from explorer.evaluation.holdout import Holdout
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.plotting.collapse import CollapseState
from explorer.project.analysis import Analysis
from explorer.project.progress import ProgressReporter
from explorer.project.state import ForcedSplit, Project, ProjectState, SavedView, SourceFile, TableSpec
from explorer.storage import schema_v2 as v2
from explorer.storage.inference import Inference, get_inference, restore_inference
from explorer.storage.inference_v1 import infer_as_version_1
from explorer.tables import edits
from explorer.tables.reader import ReadOptions
from explorer.tree.parameters import TreeParameters

# Stores bytes and returns their member name; and the reverse.
type MemberWriter = Callable[[bytes], str]
type MemberReader = Callable[[str], bytes]

_EDIT_RECORD_TYPES: dict[type, type[v2.Record]] = {
    edits.SetCell: v2.SetCellRecord,
    edits.AddRow: v2.AddRowRecord,
    edits.DeleteRows: v2.DeleteRowsRecord,
    edits.AddColumn: v2.AddColumnRecord,
    edits.RenameColumn: v2.RenameColumnRecord,
    edits.DeleteColumn: v2.DeleteColumnRecord,
    edits.DeriveColumn: v2.DeriveColumnRecord,
    edits.FilterRows: v2.FilterRowsRecord,
    edits.SetCategoryOrder: v2.SetCategoryOrderRecord,
    edits.Logarithm: v2.LogarithmRecord,
    edits.Threshold: v2.ThresholdRecord,
    edits.Bins: v2.BinsRecord,
    edits.Groups: v2.GroupsRecord,
}
_EDIT_TYPES = {record_type: edit_type for edit_type, record_type in _EDIT_RECORD_TYPES.items()}


def encode_project(project: Project, write_member: MemberWriter) -> v2.ProjectRecord:
    state, view, inference = project.state, project.view, get_inference(Analysis(project))
    granularity = view.cursor.granularity
    return v2.ProjectRecord(
        state=_build_record(
            v2.StateRecord,
            state,
            table=_encode_table(state.table, write_member),
            test_table=state.test_table and _encode_table(state.test_table, write_member),
        ),
        view=_build_record(
            v2.ViewRecord,
            view,
            cursor=_build_record(v2.CursorRecord, view.cursor, granularity=granularity and granularity.name.lower()),
        ),
        inference=_build_record(
            v2.InferenceRecord,
            inference,
            test_row_ids=None if inference.test_row_ids is None else write_member(inference.test_row_ids),
        ),
        pinned=encode_project(project.pinned, write_member) if project.pinned else None,
    )


def decode_project(record: v2.ProjectRecord, read_member: MemberReader, progress: ProgressReporter) -> Project:
    state, view = record.state, record.view
    granularity = view.cursor.granularity and StepGranularity[view.cursor.granularity.upper()]
    project = Project(
        _build_value(
            ProjectState,
            state,
            table=_decode_table(state.table, read_member),
            parameters=_build_value(TreeParameters, state.parameters),
            holdout=_build_value(Holdout, state.holdout),
            test_table=state.test_table and _decode_table(state.test_table, read_member),
            forced_splits=tuple(map(decode_forced_split, state.forced_splits)),
        ),
        _build_value(
            SavedView,
            view,
            cursor=_build_value(StepCursor, view.cursor, granularity=granularity),
            collapse=_build_value(CollapseState, view.collapse),
        ),
    )
    analysis = Analysis(project, progress)
    inference = _decode_inference(record.inference, read_member) if record.inference else infer_as_version_1(analysis)
    pinned = decode_project(record.pinned, read_member, progress) if record.pinned else None
    return replace(restore_inference(analysis, inference), pinned=pinned)


def decode_forced_split(record: v2.ForcedSplitRecord) -> ForcedSplit:
    return _build_value(ForcedSplit, record)


def _encode_table(spec: TableSpec, write_member: MemberWriter) -> v2.TableRecord:
    source = _build_record(v2.SourceRecord, spec.source, data=write_member(spec.source.data))
    return _build_record(v2.TableRecord, spec, source=source, edits=tuple(map(_encode_edit, spec.edits)))


def _decode_table(record: v2.TableRecord, read_member: MemberReader) -> TableSpec:
    return TableSpec(
        source=_build_value(SourceFile, record.source, data=read_member(record.source.data)),
        options=_build_value(ReadOptions, record.options),
        edits=tuple(map(_decode_edit, record.edits)),
    )


def _encode_edit(edit: edits.Edit | edits.Transform) -> v2.Record:
    nested = {"transform": _encode_edit(edit.transform)} if isinstance(edit, edits.DeriveColumn) else {}
    return _build_record(_EDIT_RECORD_TYPES[type(edit)], edit, **nested)


def _decode_edit(record: v2.Record) -> Any:
    nested = {"transform": _decode_edit(record.transform)} if isinstance(record, v2.DeriveColumnRecord) else {}
    return _build_value(_EDIT_TYPES[type(record)], record, **nested)


def _decode_inference(record: v2.InferenceRecord, read_member: MemberReader) -> Inference:
    test_row_ids = None if record.test_row_ids is None else read_member(record.test_row_ids)
    if test_row_ids and len(test_row_ids) % 8:
        raise ValueError(f"test_row_ids must hold 8 bytes for each row; got {len(test_row_ids)} bytes.")
    table_options, test_table_options = (
        _build_value(ReadOptions, options) if options else None
        for options in (record.table_options, record.test_table_options)
    )
    return Inference(table_options, test_table_options, record.roles, test_row_ids)


def _build_record[R: v2.Record](record_type: type[R], value: object, /, **converted_fields: Any) -> R:
    fields = {name: getattr(value, name) for name in record_type.model_fields if name != "op"}
    return record_type(**fields | converted_fields)


def _build_value[T](value_type: type[T], record: v2.Record, /, **converted_fields: Any) -> T:
    return value_type(**{name: value for name, value in record if name != "op"} | converted_fields)
