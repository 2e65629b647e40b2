"""The immutable values that describe a project. Every result is derived from them."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal, Self

from explorer.evaluation.holdout import Holdout
from explorer.explanation.timeline import StepCursor
from explorer.plotting.collapse import CollapseState
from explorer.tables.edits import AddColumn, AddRow, Edits, affects_draw
from explorer.tables.reader import ReadOptions
from explorer.tree.model.split import NodePath, Split, SplitOperator
from explorer.tree.parameters import TreeParameters

type Task = Literal["classes", "number"]
type OptimalSearch = Literal["complete", "timeout", "outdated"]

# The fields of `ProjectState` that apply to a tree after it is built.
_DECISION_FIELDS = ("positive_class", "cutoff", "error_costs")
_SIZE_PARAMETERS = ("max_depth", "max_leaf_nodes", "pruning", "ccp_alpha")
# The fields of `ReadOptions` that hold (column name, value) pairs.
COLUMN_OPTION_FIELDS = ("column_types", "missing_tokens", "extract_numbers")


def remove_column_options(options: ReadOptions) -> ReadOptions:
    changes: dict[str, Any] = dict.fromkeys(COLUMN_OPTION_FIELDS, ())
    return replace(options, **changes)


@dataclass(frozen=True)
class SourceFile:
    """A file's original bytes, compared and hashed by their digest."""

    name: str
    data: bytes = field(default=b"", repr=False, compare=False)  # empty for a table created in the editor
    sample_key: str | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", hashlib.sha256(self.data).hexdigest())

    @property
    def stem(self) -> str:
        """The name without its extension, with which the name of every download starts."""
        return PurePath(self.name).stem


@dataclass(frozen=True)
class TableSpec:
    """A table, described by its source file, read options and edits."""

    source: SourceFile
    options: ReadOptions = field(default_factory=ReadOptions)
    edits: Edits = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # A spec is part of most cache keys, and one paste can add thousands of edits.
        return hash((self.source, self.options, self.edits))

    @property
    def is_blank(self) -> bool:
        """Whether the table was created in the editor, and has no cell yet."""
        return not self.source.data and all(isinstance(edit, AddColumn | AddRow) for edit in self.edits)

    def get_draw_spec(self, edit_count: int) -> TableSpec:
        """Drop the later edits, and the overrides of types and missing tokens, so that none of them moves a row."""
        edits = (
            replace(edit, column_type=None) if isinstance(edit, AddColumn) else edit
            for edit in self.edits[:edit_count]
            if affects_draw(edit)
        )
        return TableSpec(self.source, remove_column_options(self.options), tuple(edits))


@dataclass(frozen=True)
class ForcedSplit:
    """A split that the user chose for the node at `path`. If `column_id` is None, the node is a leaf."""

    path: NodePath
    column_id: int | None = None
    operator: SplitOperator = "blank"
    value: int | float | str | tuple[str, ...] | None = None  # a date is ISO 8601 text
    missing_goes_true: bool = False

    def to_split(self, column_names: dict[int, str]) -> Split | None:
        """A deleted column is named by its id, which matches no feature, so the builder rejects the split."""
        if self.column_id is None:
            return None
        column = column_names.get(self.column_id, self.column_id)
        return Split(column, self.operator, self.value, self.missing_goes_true)


@dataclass(frozen=True)
class ProjectState:
    """The inputs of the model. Columns are referenced by id, so a rename changes no other field."""

    table: TableSpec
    target_id: int = -1
    task: Task | None = None  # None infers the task from the target's values
    feature_overrides: tuple[tuple[int, bool], ...] = ()  # (column_id, is_included)
    parameters: TreeParameters = field(default_factory=TreeParameters)  # `class_weight` is keyed by `str(label)`
    holdout: Holdout = field(default_factory=Holdout)
    split_edit_count: int = 0  # test rows are drawn after this many edits, so that later edits move no row
    test_table: TableSpec | None = None
    forced_splits: tuple[ForcedSplit, ...] = ()
    weight_column_id: int | None = None
    positive_class: str | None = None  # `str(label)`; None selects the rarest class
    cutoff: float | None = None  # the probability from which `positive_class` is predicted
    error_costs: tuple[float, float] | None = None  # (false positive, false negative), from which `cutoff` came
    optimal_search: OptimalSearch | None = None  # set if `forced_splits` came from the optimal search
    is_size_chosen_on_test_rows: bool = False
    saved_test_row_ids: bytes | None = field(default=None, repr=False)  # int64; replaces a draw that has since changed

    def apply_changes(self, **changes: Any) -> Self:
        """Return the state with `changes`, and reset each other field that they invalidate."""
        state = replace(self, **changes)
        resets: dict[str, Any] = {}
        if (state.target_id, state.task) != (self.target_id, self.task):
            resets |= dict.fromkeys(_DECISION_FIELDS)
            if isinstance(state.parameters.class_weight, tuple):
                resets["parameters"] = replace(state.parameters, class_weight=None)
        if state.positive_class != self.positive_class:
            resets |= {"cutoff": None, "error_costs": None}
        if state.weight_column_id == state.target_id:
            resets["weight_column_id"] = None
        if self.saved_test_row_ids is not None and state._draw_inputs != self._draw_inputs:
            resets["saved_test_row_ids"] = None
        if self.is_size_chosen_on_test_rows and state._size_inputs != self._size_inputs:
            resets["is_size_chosen_on_test_rows"] = False
        if self.optimal_search and not state.forced_splits:
            resets["optimal_search"] = None
        elif self.optimal_search and state.has_other_test_rows(self):
            # The search has seen the new test rows, so its splits would inflate the test score.
            resets |= {"optimal_search": None, "forced_splits": ()}
        elif self.optimal_search and state.without_decision() != self.without_decision():
            resets["optimal_search"] = "outdated"
        return replace(state, **{name: value for name, value in resets.items() if name not in changes})

    def has_other_test_rows(self, previous: Self) -> bool:
        """Return whether rows on which `previous` trained may now be test rows."""
        is_redrawn = (self.draw_spec, self.holdout) != (previous.draw_spec, previous.holdout)
        return is_redrawn and self.holdout.method not in ("none", "table")

    def without_decision(self) -> Self:
        return replace(self, positive_class=None, cutoff=None, error_costs=None)

    @property
    def draw_spec(self) -> TableSpec:
        return self.table.get_draw_spec(self.split_edit_count)

    @property
    def _draw_inputs(self) -> tuple[TableSpec, int, Holdout]:
        return self.draw_spec, self.target_id, self.holdout

    @property
    def _size_inputs(self) -> tuple[object, ...]:
        """The parameters that set the tree's size, and everything that selects the test rows."""
        sizes = (getattr(self.parameters, name) for name in _SIZE_PARAMETERS)
        return *sizes, *self._draw_inputs, self.active_test_table

    @property
    def active_test_table(self) -> TableSpec | None:
        return self.test_table if self.holdout.method == "table" else None

    def get_table_spec(self, is_test_table: bool) -> TableSpec:
        return self.test_table if is_test_table and self.test_table else self.table

    @cached_property
    def fingerprint(self) -> int:
        """Detects a change without holding a reference. `hash(self)` cannot, because `hash(-1) == hash(-2)`."""
        return hash(repr(self))


@dataclass(frozen=True)
class SavedView:
    """The view state that is saved, undone and linked with a project. It never affects the model."""

    cursor: StepCursor = field(default_factory=StepCursor)
    collapse: CollapseState = field(default_factory=CollapseState)
    settings: tuple[tuple[str, str], ...] = ()  # sorted (name, text) pairs; see `ViewSetting`


@dataclass(frozen=True)
class Project:
    """The contents of a project file, and one entry of the undo history."""

    state: ProjectState
    view: SavedView = field(default_factory=SavedView)
    pinned: Project | None = None  # the baseline of the Compare page
    id: str = field(default="", compare=False)  # shared by all versions since a table was opened; set by `Session`

    def replace_state(self, **changes: Any) -> Self:
        return replace(self, state=self.state.apply_changes(**changes))

    def replace_view(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))

    def replace_parameters(self, **changes: Any) -> Self:
        """Also reset the parameters that conflict with `changes`."""
        project = self.reset_alpha() if changes.keys() & {"algorithm", "criterion", "class_weight"} else self
        previous = project.state.parameters
        parameters = previous.update(**changes)
        has_left_c45 = previous.algorithm == "c45" and parameters.is_supported("pruning")
        has_size = parameters.max_depth is not None or changes.keys() & _SIZE_PARAMETERS
        # C4.5 prunes itself. Without this, a large table would come back from it with thousands of leaves.
        if has_left_c45 and not has_size and self.state.holdout.method == "share":
            parameters = parameters.update(pruning="auto")
        return project.replace_state(parameters=parameters)

    def reset_alpha(self) -> Self:
        """Replace a chosen `ccp_alpha` with "auto". It is in units of impurity, which another criterion changes."""
        return self.replace_parameters(ccp_alpha="auto") if self.state.parameters.ccp_alpha else self

    @property
    def fingerprint(self) -> int:
        return hash((self.state.fingerprint, repr(self.view), self.pinned.fingerprint if self.pinned else None))

    @property
    def source_files(self) -> set[SourceFile]:
        sources = {spec.source for spec in (self.state.table, self.state.test_table) if spec}
        return sources | self.pinned.source_files if self.pinned else sources
