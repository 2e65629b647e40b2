"""Version 2 of `project.json`.

This is a released format: never change a name or a type. It imports nothing from `explorer`, so that no refactoring can
change it. No field has a default, so renaming an attribute that a record is built from fails, and loses no value.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

type Path = tuple[str, ...]
type ColumnType = Literal["number", "date", "text"]
type Algorithm = Literal["cart", "id3", "c45"]
type Criterion = Literal["gini", "entropy", "gain_ratio", "error", "squared_error"]
type PruningMethod = Literal["auto", "reduced_error", "pessimistic"]
type CcpCost = Literal["impurity", "error"]
type CcpRule = Literal["min", "one_se"]
type ClassWeights = tuple[tuple[str, float], ...]  # by the text of the class
type NonNegativeFloat = Annotated[float, Field(ge=0, allow_inf_nan=False)]
type Probability = Annotated[float, Field(ge=0, le=1)]
type ErrorCosts = tuple[NonNegativeFloat, NonNegativeFloat]
type OptimalSearch = Literal["complete", "timeout", "outdated"]
type MemberName = str  # names a member of the archive


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, from_attributes=True)


class SourceRecord(Record):
    name: str
    data: MemberName
    sample_key: str | None


class OptionsRecord(Record):
    sheet: str | None
    header_row: int | None
    separator: str | None
    encoding: str | None
    decimal: Literal[".", ","] | None
    day_first: bool | None
    column_types: tuple[tuple[str, ColumnType], ...]
    missing_tokens: tuple[tuple[str, tuple[str, ...]], ...]
    extract_numbers: tuple[tuple[str, bool], ...]
    keep_footer: bool | None
    version: Literal[1, 2]  # of the reader's rules


class SetCellRecord(Record):
    op: Literal["set_cell"] = "set_cell"
    row_id: int
    column_id: int
    text: str | None


class AddRowRecord(Record):
    op: Literal["add_row"] = "add_row"
    row_id: int


class DeleteRowsRecord(Record):
    op: Literal["delete_rows"] = "delete_rows"
    row_ids: tuple[int, ...]


class AddColumnRecord(Record):
    op: Literal["add_column"] = "add_column"
    column_id: int
    name: str
    column_type: ColumnType | None


class RenameColumnRecord(Record):
    op: Literal["rename_column"] = "rename_column"
    column_id: int
    name: str


class DeleteColumnRecord(Record):
    op: Literal["delete_column"] = "delete_column"
    column_id: int


class LogarithmRecord(Record):
    op: Literal["logarithm"] = "logarithm"
    base: Literal["e", "10", "2"]
    add_one: bool


class ThresholdRecord(Record):
    op: Literal["threshold"] = "threshold"
    value: str
    is_inclusive: bool


class BinsRecord(Record):
    op: Literal["bins"] = "bins"
    edges: tuple[str, ...]


class GroupsRecord(Record):
    op: Literal["groups"] = "groups"
    groups: tuple[tuple[str, tuple[str, ...]], ...]
    other_label: str | None


class DeriveColumnRecord(Record):
    op: Literal["derive_column"] = "derive_column"
    column_id: int
    name: str
    source_id: int
    transform: LogarithmRecord | ThresholdRecord | BinsRecord | GroupsRecord = Field(discriminator="op")


class FilterRowsRecord(Record):
    op: Literal["filter_rows"] = "filter_rows"
    column_id: int
    minimum: str | None
    maximum: str | None
    categories: tuple[str, ...]
    excludes_categories: bool
    keep_missing: bool


class SetCategoryOrderRecord(Record):
    op: Literal["set_category_order"] = "set_category_order"
    column_id: int
    categories: tuple[str, ...]


type EditRecord = Annotated[
    SetCellRecord
    | AddRowRecord
    | DeleteRowsRecord
    | AddColumnRecord
    | RenameColumnRecord
    | DeleteColumnRecord
    | DeriveColumnRecord
    | FilterRowsRecord
    | SetCategoryOrderRecord,
    Field(discriminator="op"),
]


class TableRecord(Record):
    source: SourceRecord
    options: OptionsRecord
    edits: tuple[EditRecord, ...]


class ParametersRecord(Record):
    algorithm: Algorithm
    criterion: Criterion | None
    max_depth: int | None = Field(ge=0, lt=2**62)
    min_samples_split: int = Field(ge=2, lt=2**62)
    min_samples_leaf: int = Field(ge=1, lt=2**62)
    min_gain: NonNegativeFloat
    thresholds: Literal["observed", "midpoint"]
    categories: Literal["single", "subsets"]
    ties: Literal["first", "last"] | None
    ccp_alpha: NonNegativeFloat | Literal["auto"]
    max_leaf_nodes: int | None = Field(ge=1, lt=2**62)
    class_weight: Literal["balanced"] | ClassWeights | None
    pruning: PruningMethod | None
    confidence: float = Field(gt=0, le=0.5)
    ccp_cost: CcpCost
    ccp_rule: CcpRule
    fold_count: int | None = Field(ge=2, lt=2**62)


class HoldoutRecord(Record):
    method: Literal["none", "share", "last", "ranges", "table"]
    share: float = Field(gt=0, lt=1)
    seed: int = Field(ge=0, le=2**31)
    last_row_count: int = Field(ge=1, le=2**31)
    train_ranges: str
    test_ranges: str


class ForcedSplitRecord(Record):
    path: Path
    column_id: int | None
    operator: Literal[">=", ">", "==", "in", "blank", "each"]
    value: int | float | str | tuple[str, ...] | None
    missing_goes_true: bool

    @model_validator(mode="after")
    def check_value_type(self) -> Self:
        value_types: dict[str, type] = {"blank": type(None), "==": str, "in": tuple, "each": tuple}
        if not isinstance(self.value, value_types.get(self.operator, (int, float, str))):
            raise ValueError(f"value has the wrong type for operator {self.operator!r}; got {self.value!r}.")
        return self


class StateRecord(Record):
    table: TableRecord
    target_id: int
    task: Literal["classes", "number"] | None
    feature_overrides: tuple[tuple[int, bool], ...]
    parameters: ParametersRecord
    holdout: HoldoutRecord
    split_edit_count: int = Field(ge=0)
    test_table: TableRecord | None
    forced_splits: tuple[ForcedSplitRecord, ...]
    weight_column_id: int | None
    positive_class: str | None
    cutoff: Probability | None
    error_costs: ErrorCosts | None
    optimal_search: OptimalSearch | None
    is_size_chosen_on_test_rows: bool


class CursorRecord(Record):
    path: Path
    offset: int
    granularity: Literal["candidate", "feature", "node"] | None


class CollapseRecord(Record):
    max_leaf_count: int
    expanded_paths: tuple[Path, ...]
    collapsed_paths: tuple[Path, ...]


class ViewRecord(Record):
    cursor: CursorRecord
    collapse: CollapseRecord
    settings: tuple[tuple[str, str], ...]


class RolesRecord(Record):
    feature_ids: tuple[int, ...]
    is_regression: bool


class InferenceRecord(Record):
    """What the app inferred from the state when it saved the project. None means that it did not apply."""

    table_options: OptionsRecord | None
    test_table_options: OptionsRecord | None
    roles: RolesRecord | None
    test_row_ids: MemberName | None  # sorted, as little-endian int64


class ProjectRecord(Record):
    state: StateRecord
    view: ViewRecord
    inference: InferenceRecord | None  # None only in a record that was migrated from version 1
    pinned: ProjectRecord | None


class Manifest(Record):
    format: Literal["decision-tree-explorer"]
    version: Literal[2]
    project: ProjectRecord
