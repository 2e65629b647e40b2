"""Messages that tell the user what the reader assumed, dropped or could not parse."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from explorer.errors import TableError
from explorer.formatting import MAX_LISTED_ITEMS, format_list, quote_text
from explorer.tables.reader.options import DEFAULT_OPTIONS, ReadOptions, merge_options


class ReadError(TableError):
    """A file was refused. The attributes hold what had been detected, so that the user can override it."""

    resolved_options: ReadOptions = DEFAULT_OPTIONS
    sheet_names: tuple[str, ...] = ()


@contextmanager
def attach_detected_options(options: ReadOptions, sheet_names: tuple[str, ...] = ()) -> Iterator[None]:
    """Raise any `TableError` of the block as a `ReadError` that carries `options` and `sheet_names`."""
    try:
        yield
    except TableError as cause:
        error = cause if isinstance(cause, ReadError) else ReadError(*cause.args)
        error.resolved_options = merge_options(options, error.resolved_options)
        error.sheet_names = error.sheet_names or sheet_names
        raise error.with_traceback(cause.__traceback__) from cause.__cause__


class DiagnosticType(Enum):
    INFO = auto()  # something was assumed or dropped
    AMBIGUITY = auto()  # the file permits several interpretations
    INVALID_CELLS = auto()  # cells of a number or date column failed to parse


@dataclass(frozen=True)
class ReadChoice:
    """An alternative to the current reading."""

    label: str
    overrides: ReadOptions

    def apply(self, options: ReadOptions) -> ReadOptions:
        return merge_options(options, self.overrides)


@dataclass(frozen=True)
class Diagnostic:
    """`column_id` and `row_ids` locate the cells of an `INVALID_CELLS` diagnostic, and are unset for other types."""

    message: str
    type: DiagnosticType = DiagnosticType.INFO
    column_id: int | None = None
    row_ids: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64), compare=False, repr=False)
    choices: tuple[ReadChoice, ...] = ()


def format_row_numbers(row_ids: Sequence[int]) -> str:
    """Format 0-based `row_ids` as 1-based numbers, as in "rows 3 and 5 of the file"."""
    numbers = format_list([str(row_id + 1) for row_id in row_ids[:MAX_LISTED_ITEMS]], len(row_ids))
    return f"{'row' if len(row_ids) == 1 else 'rows'} {numbers} of the file"


def merge_column_clauses(clauses: Iterable[tuple[str, Diagnostic]]) -> list[Diagnostic]:
    """Turn (column name, clause) pairs into one sentence per distinct clause, naming all of its columns."""
    names_by_clause: dict[Diagnostic, list[str]] = defaultdict(list)
    for name, clause in clauses:
        names_by_clause[clause].append(quote_text(name))
    return [
        Diagnostic(f"In {format_list(names)}, {clause.message}.", clause.type, choices=clause.choices)
        for clause, names in names_by_clause.items()
    ]
