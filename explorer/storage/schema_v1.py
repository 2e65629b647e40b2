"""Version 1 of `project.json`.

This is a released format: never change a name, a type, a default or the order of the fields. It imports nothing from
`explorer`, so that no refactoring can change it.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

type Path = tuple[str, ...]
type Kind = Literal["number", "date", "text"]
type Task = Literal["classes", "number"]
type Algorithm = Literal["cart", "id3"]
type Criterion = Literal["gini", "entropy", "gain_ratio", "squared_error"]
type Thresholds = Literal["observed", "midpoint"]
type Categories = Literal["single", "subsets"]
type Ties = Literal["first", "last"]
type Method = Literal["none", "share", "last", "ranges", "table"]
type Grain = Literal["candidate", "column", "node"]
type NonNegativeFloat = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class SourceRecord(_Record):
    name: str
    data: str  # the name of the archive member
    sample: str | None = None


class OptionsRecord(_Record):
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    blanks: tuple[tuple[str, tuple[str, ...]], ...] = ()


class SetCellRecord(_Record):
    row: int
    column: int
    text: str | None
    op: Literal["set_cell"] = "set_cell"


class AddRowRecord(_Record):
    row: int
    op: Literal["add_row"] = "add_row"


class DeleteRowsRecord(_Record):
    rows: tuple[int, ...]
    op: Literal["delete_rows"] = "delete_rows"


class AddColumnRecord(_Record):
    column: int
    name: str
    kind: Kind | None = None
    op: Literal["add_column"] = "add_column"


class RenameColumnRecord(_Record):
    column: int
    name: str
    op: Literal["rename_column"] = "rename_column"


class DeleteColumnRecord(_Record):
    column: int
    op: Literal["delete_column"] = "delete_column"


type EditRecord = Annotated[
    SetCellRecord | AddRowRecord | DeleteRowsRecord | AddColumnRecord | RenameColumnRecord | DeleteColumnRecord,
    Field(discriminator="op"),
]


class TableRecord(_Record):
    source: SourceRecord
    options: OptionsRecord = Field(default_factory=OptionsRecord)
    edits: tuple[EditRecord, ...] = ()


class SettingsRecord(_Record):
    algorithm: Algorithm = "cart"
    criterion: Criterion | None = None
    max_depth: int | None = Field(default=None, ge=0, lt=2**62)
    min_samples_split: int = Field(default=2, ge=2, lt=2**62)
    min_samples_leaf: int = Field(default=1, ge=1, lt=2**62)
    min_gain: NonNegativeFloat = 0.0
    thresholds: Thresholds = "observed"
    categories: Categories = "single"
    ties: Ties | None = None
    ccp_alpha: NonNegativeFloat | Literal["auto"] = 0.0


class HoldoutRecord(_Record):
    method: Method = "none"
    share: float = Field(default=0.25, gt=0, lt=1)
    seed: int = Field(default=0, ge=0, le=2**31)
    last: int = Field(default=4, ge=1, le=2**31)
    train_rows: str = ""
    test_rows: str = ""


class ForcedRecord(_Record):
    path: Path
    column: int | None = None
    test: Literal[">=", ">", "==", "in", "blank", "each"] = "blank"
    value: int | float | str | tuple[str, ...] | None = None
    blanks: bool = False

    @model_validator(mode="after")
    def check_value_type(self) -> Self:
        value_types: dict[str, type] = {"blank": type(None), "==": str, "in": tuple, "each": tuple}
        if not isinstance(self.value, value_types.get(self.test, (int, float, str))):
            raise ValueError(f"value has the wrong type for test {self.test!r}; got {self.value!r}.")
        return self


class PlaceRecord(_Record):
    path: Path = ()
    offset: int = 0
    grain: Grain | None = None


class FoldsRecord(_Record):
    ends: int = 10
    opened: tuple[Path, ...] = ()
    closed: tuple[Path, ...] = ()


class WorkRecord(_Record):
    table: TableRecord
    target: int = -1
    task: Task | None = None
    uses: tuple[tuple[int, bool], ...] = ()
    settings: SettingsRecord = Field(default_factory=SettingsRecord)
    holdout: HoldoutRecord = Field(default_factory=HoldoutRecord)
    drawn_after: int = 0
    test_table: TableRecord | None = None
    forced: tuple[ForcedRecord, ...] = ()
    place: PlaceRecord = Field(default_factory=PlaceRecord)
    folds: FoldsRecord = Field(default_factory=FoldsRecord)
    pinned: WorkRecord | None = None


class Manifest(_Record):
    format: Literal["decision-tree-explorer"]
    version: Literal[1]
    work: WorkRecord
