"""The Predict page's view state."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum

from explorer.project.state import SourceFile
from explorer.project.table_actions import OptionsUpdate
from explorer.project.view_settings import ViewSetting
from explorer.project.view_state import TableViewState
from explorer.tables.reader import DEFAULT_OPTIONS, ReadOptions
from explorer.ui.widgets.controls import InputState


class Pane(StrEnum):
    SINGLE_ROW = "One row"
    BATCH = "A table"


PANE = ViewSetting("predict", Pane.SINGLE_ROW)


@dataclass
class PredictViewState(TableViewState):
    fallback_key: InputState[str] = field(default_factory=InputState)  # the repr of a class
    batch_source: SourceFile | None = None
    batch_options: ReadOptions = DEFAULT_OPTIONS

    def set_batch_source(self, source: SourceFile) -> None:
        self.batch_source, self.batch_options = source, DEFAULT_OPTIONS

    def update_batch_options(self, update: OptionsUpdate) -> None:
        self.batch_options = update(self.batch_options)


@dataclass
class RowFormState(TableViewState):
    source_hash: int | None = None  # of the file that the inputs apply to
    inputs: dict[int, str | None] = field(default_factory=dict)  # by column id
    initial_row_label: Hashable = None  # the row that filled the form; None after any change

    def set_input(self, column_id: int, value: str | None) -> None:
        self.inputs[column_id], self.initial_row_label = value, None

    def clear_inputs(self) -> None:
        self.inputs, self.initial_row_label = {}, None
