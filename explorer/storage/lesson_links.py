"""Lesson links: a sample's parameters and step as a URL query. A link never contains the user's own data."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode

from pydantic import AfterValidator, BeforeValidator, Json, TypeAdapter, ValidationError

from explorer.errors import TableError
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.formatting import quote_text
from explorer.project.analysis import Analysis
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.queries import get_timeline
from explorer.project.samples import DEFAULT_SAMPLE_KEY, get_sample, open_sample
from explorer.project.state import ForcedSplit, Project, ProjectState, TableSpec
from explorer.storage import schema_v1 as v1
from explorer.storage import schema_v2 as v2
from explorer.storage.conversion import decode_forced_split
from explorer.storage.migration_v1 import migrate_forced_split, migrate_row_ranges
from explorer.tables.reader.options import DEFAULT_OPTIONS

type _RowRanges = Annotated[str, AfterValidator(migrate_row_ranges)]
type _Group = Literal["state", "parameters", "holdout"]


class _LinkParameter(NamedTuple):
    value_type: Any
    # Set if the value is a field of the state, its parameters or its holdout. Others are converted by name, below.
    group: _Group | None = None
    field: str = ""


# The keys are a released format. Their order is the order in a link.
_LINK_PARAMETERS = {
    "sample": _LinkParameter(str),
    "algorithm": _LinkParameter(v2.Algorithm, "parameters", "algorithm"),
    "categories": _LinkParameter(v1.Categories, "parameters", "categories"),
    "ccp_alpha": _LinkParameter(float | Literal["auto"], "parameters", "ccp_alpha"),
    "criterion": _LinkParameter(v2.Criterion | None, "parameters", "criterion"),
    "max_depth": _LinkParameter(int | None, "parameters", "max_depth"),
    "min_gain": _LinkParameter(float, "parameters", "min_gain"),
    "min_samples_leaf": _LinkParameter(int, "parameters", "min_samples_leaf"),
    "min_samples_split": _LinkParameter(int, "parameters", "min_samples_split"),
    "thresholds": _LinkParameter(v1.Thresholds, "parameters", "thresholds"),
    "ties": _LinkParameter(v1.Ties | None, "parameters", "ties"),
    "max_leaf_nodes": _LinkParameter(int | None, "parameters", "max_leaf_nodes"),
    "class_weight": _LinkParameter(Literal["balanced"] | Json[v2.ClassWeights] | None, "parameters", "class_weight"),
    "pruning": _LinkParameter(v2.PruningMethod | None, "parameters", "pruning"),
    "confidence": _LinkParameter(float, "parameters", "confidence"),
    "ccp_cost": _LinkParameter(v2.CcpCost, "parameters", "ccp_cost"),
    "ccp_rule": _LinkParameter(v2.CcpRule, "parameters", "ccp_rule"),
    "fold_count": _LinkParameter(int | None, "parameters", "fold_count"),
    "last": _LinkParameter(int, "holdout", "last_row_count"),
    "method": _LinkParameter(v1.Method, "holdout", "method"),
    "seed": _LinkParameter(int, "holdout", "seed"),
    "share": _LinkParameter(float, "holdout", "share"),
    "test_rows": _LinkParameter(_RowRanges, "holdout", "test_ranges"),
    "train_rows": _LinkParameter(_RowRanges, "holdout", "train_ranges"),
    "use": _LinkParameter(str),
    "skip": _LinkParameter(str),
    "target": _LinkParameter(str),
    "task": _LinkParameter(v1.Task, "state", "task"),
    "weight": _LinkParameter(str),  # empty for none
    "positive": _LinkParameter(str, "state", "positive_class"),
    "cutoff": _LinkParameter(v2.Probability, "state", "cutoff"),
    "costs": _LinkParameter(Annotated[v2.ErrorCosts, BeforeValidator(lambda text: str(text).split(","))]),
    "optimal": _LinkParameter(v2.OptimalSearch, "state", "optimal_search"),
    "tuned_on_test": _LinkParameter(bool, "state", "is_size_chosen_on_test_rows"),
    "forced": _LinkParameter(str),
    "by": _LinkParameter(v1.Grain),
    "step": _LinkParameter(int),
    "pinned": _LinkParameter(str),  # the query of another link
}
LINK_PARAMETER_NAMES = frozenset(_LINK_PARAMETERS)

_OVERRIDE_PARAMETERS = {"use": True, "skip": False}
_VIEW_PREFIX = "view."  # followed by the name of a `ViewSetting`
_GRANULARITIES: dict[v1.Grain | None, StepGranularity | None] = {
    None: None,
    "candidate": StepGranularity.CANDIDATE,
    "column": StepGranularity.FEATURE,
    "node": StepGranularity.NODE,
}
_GRAINS = {granularity: grain for grain, granularity in _GRANULARITIES.items()}
_NONE_TEXT = "none"
_FORCED_ADAPTER = TypeAdapter(tuple[v1.ForcedRecord, ...])


def get_link_error(state: ProjectState) -> str | None:
    """Return the reason that `state` has no link, or None if it has one."""
    if not get_sample(state):
        return "Links are for the bundled samples, because your own data never goes into one."
    initial = _get_initial_state(state)
    spec_pairs = (state.table, initial.table), (state.active_test_table, initial.test_table)
    if not all(spec is None or _is_same_table(spec, initial_spec) for spec, initial_spec in spec_pairs):
        return "This sample has been changed, and your own data never goes into a link."
    if state.saved_test_row_ids is not None:
        return "These test rows came from a saved project, and a link would draw others."
    return None


def encode_link(analysis: Analysis) -> dict[str, str]:
    """Return the query parameters for everything that differs from the sample's initial state."""
    state, view, column_names = analysis.state, analysis.project.view, analysis.table.column_names
    if error := get_link_error(state):
        raise ValueError(error)
    initial = _get_initial_state(state)
    values: dict[str, Any] = {"sample": state.table.source.sample_key}
    for name, (_, group, field) in _LINK_PARAMETERS.items():
        if group and (value := _get_field(state, group, field)) != _get_field(initial, group, field):
            values[name] = _format_value(value)
    overrides = [override for override in state.feature_overrides if override not in initial.feature_overrides]
    for name, is_included in _OVERRIDE_PARAMETERS.items():
        values[name] = ",".join(column_names[column_id] for column_id, flag in overrides if flag == is_included) or None
    step_number = get_timeline(analysis, view.cursor.granularity).get_step_number(view.cursor)
    values |= {
        "target": analysis.roles.target if state.target_id != initial.target_id else None,
        "weight": (analysis.roles.weight or "") if state.weight_column_id != initial.weight_column_id else None,
        "costs": state.error_costs and ",".join(map(str, state.error_costs)),
        "forced": _encode_forced_splits(state.forced_splits) if state.forced_splits else None,
        "by": _GRAINS[view.cursor.granularity],
        "step": step_number if step_number > 1 else None,
    }
    if (pinned := analysis.project.pinned) and not get_link_error(pinned.state):
        values["pinned"] = urlencode(encode_link(Analysis(Project(pinned.state), analysis.progress)))
    values |= {_VIEW_PREFIX + name: text for name, text in view.settings}
    return {name: str(value) for name, value in values.items() if value is not None}


def decode_link(query: Mapping[str, str], progress: ProgressReporter = ignore_progress) -> Project:
    """Raise `TableError` for an invalid value. Unknown parameters, such as a tracker's, are ignored."""
    values = {name: _parse_value(name, text) for name, text in query.items() if name in _LINK_PARAMETERS}
    project = open_sample(values.get("sample", DEFAULT_SAMPLE_KEY))
    state = _set_columns(project.state, values, Analysis(project).table.column_ids_by_name)
    project = Project(
        replace(
            _replace_fields(state, "state", values),
            parameters=_replace_fields(state.parameters, "parameters", values),
            holdout=_replace_fields(state.holdout, "holdout", values),
            forced_splits=_decode_forced_splits(values.get("forced", "[]")),
            error_costs=values.get("costs"),
        )
    )
    if "pinned" in values:
        pinned_query = {name: text for name, text in parse_qsl(values["pinned"], True) if name != "pinned"}
        project = replace(project, pinned=decode_link(pinned_query, progress))
    settings = [(name.removeprefix(_VIEW_PREFIX), query[name]) for name in query if name.startswith(_VIEW_PREFIX)]
    cursor = _locate_cursor(Analysis(project, progress), values.get("by"), values.get("step"))
    return project.replace_view(cursor=cursor, settings=tuple(sorted(settings)))


def is_link(query: Mapping[str, str]) -> bool:
    return any(name in _LINK_PARAMETERS or name.startswith(_VIEW_PREFIX) for name in query)


def _is_same_table(spec: TableSpec, sample_spec: TableSpec | None) -> bool:
    """Every version of the reader reads the samples alike."""
    return replace(spec, options=replace(spec.options, version=DEFAULT_OPTIONS.version)) == sample_spec


def _get_initial_state(state: ProjectState) -> ProjectState:
    return open_sample(str(state.table.source.sample_key)).state


def _format_value(value: Any) -> str:
    if isinstance(value, tuple):
        return json.dumps(value, separators=(",", ":"))
    return _NONE_TEXT if value is None else str(value)


def _parse_value(name: str, text: str) -> Any:
    adapter = TypeAdapter(_LINK_PARAMETERS[name].value_type)
    # "none" is an ordinary value of some parameters, such as `method`.
    for candidate in (text, None) if text == _NONE_TEXT else (text,):
        with suppress(ValidationError):
            return adapter.validate_python(candidate)
    raise TableError(f"{name} cannot be {quote_text(text)}.")


def _get_field(state: ProjectState, group: _Group, field: str) -> Any:
    return getattr(state if group == "state" else getattr(state, group), field)


def _replace_fields(value: Any, group: _Group, values: dict[str, Any]) -> Any:
    names = {_LINK_PARAMETERS[name].field: name for name in values if _LINK_PARAMETERS[name].group == group}
    try:
        changes = {field: values[name] for field, name in names.items()}
        if group == "parameters":
            # Drop the sample's parameters that conflict with the link's. Conflicts within the link still raise.
            value = value.update(**changes)
        return replace(value, **changes)
    except ValueError as error:
        # The message starts with the field, and the link's author knows the parameter.
        field, _, explanation = str(error).partition(" ")
        raise TableError(f"{names.get(field, field)} {explanation}") from None


def _set_columns(state: ProjectState, values: dict[str, Any], column_ids: dict[str, int]) -> ProjectState:
    def get_column_id(column_name: str) -> int:
        if column_name not in column_ids:
            raise TableError(f"The sample has no column called {quote_text(column_name)}.")
        return column_ids[column_name]

    overrides = dict(state.feature_overrides)
    for name, is_included in _OVERRIDE_PARAMETERS.items():
        overrides |= {get_column_id(column): is_included for column in values.get(name, "").split(",") if column}
    changes: dict[str, Any] = {"feature_overrides": tuple(overrides.items())}
    if "target" in values:
        changes["target_id"] = get_column_id(values["target"])
    if "weight" in values:
        changes["weight_column_id"] = get_column_id(values["weight"]) if values["weight"] else None
    return state.apply_changes(**changes)


def _encode_forced_splits(forced_splits: tuple[ForcedSplit, ...]) -> str:
    records = tuple(
        v1.ForcedRecord(
            path=forced.path,
            column=forced.column_id,
            test=forced.operator,
            value=forced.value,
            blanks=forced.missing_goes_true,
        )
        for forced in forced_splits
    )
    return _FORCED_ADAPTER.dump_json(records, exclude_defaults=True).decode()


def _decode_forced_splits(text: str) -> tuple[ForcedSplit, ...]:
    try:
        records = _FORCED_ADAPTER.validate_json(text)
    except ValidationError:
        raise TableError("Its forced splits are damaged.") from None
    return tuple(decode_forced_split(migrate_forced_split(record)) for record in records)


def _locate_cursor(analysis: Analysis, grain: v1.Grain | None, step_number: int | None) -> StepCursor:
    granularity = _GRANULARITIES[grain]
    timeline = get_timeline(analysis, granularity)
    if step_number is None:
        return StepCursor(granularity=granularity)
    if not 1 <= step_number <= len(timeline):
        raise TableError(f"It asks for step {step_number}, and there are {len(timeline):,}.")
    node_id, offset = timeline.locate_step(step_number)
    return StepCursor(timeline.tree.nodes[node_id].path, offset, granularity)
