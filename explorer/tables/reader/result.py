"""The reader's output."""

import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.tables.column_types import get_column_type
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType
from explorer.tables.reader.options import ReadOptions


@dataclass(frozen=True, eq=False)
class ReadResult:
    """A table and how it was read. Row and column ids are 0-based indices in the file, independent of the header."""

    table: pd.DataFrame
    row_ids: np.ndarray
    column_ids: tuple[int, ...]
    resolved_options: ReadOptions
    sheet_names: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    declared_target: str | None = None
    declared_ignored: tuple[str, ...] = ()  # columns that the file marks as metadata or as its index
    source_cells: pd.DataFrame | None = None  # the rows of `table` as the file spells them; for matching tables only

    @property
    def guesses(self) -> ReadOptions:
        """The detected options and every column's type, for a project file to store."""
        column_types = tuple((str(name), get_column_type(column)) for name, column in self.table.items())
        return copy.replace(self.resolved_options, column_types=column_types, missing_tokens=())

    @property
    def column_names(self) -> dict[int, str]:
        return dict(zip(self.column_ids, self.table.columns, strict=True))

    def get_messages(self, *types: DiagnosticType) -> tuple[str, ...]:
        """Return the messages of the diagnostics of the given `types`, or of all if none is given."""
        return tuple(diagnostic.message for diagnostic in self.diagnostics if not types or diagnostic.type in types)


EMPTY_READ_RESULT = ReadResult(pd.DataFrame(), np.empty(0, np.int64), (), ReadOptions())
