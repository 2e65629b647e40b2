"""The condition under which a row takes a branch."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from explorer.formatting import format_value
from explorer.tables.schema import ColumnSchema


class Comparison(StrEnum):
    GE = ">="
    GT = ">"
    LT = "<"
    LE = "<="
    IN = "in"
    NOT_IN = "not in"
    IS_MISSING = "blank"
    IS_NOT_MISSING = "not blank"


@dataclass(frozen=True)
class Predicate:
    feature_name: Any
    comparison: Comparison
    value: Any  # a number, a date, a tuple of categories, or None for a missing-value test
    matches_missing: bool
    schema: ColumnSchema | None = field(default=None, compare=False, repr=False)
    # All the categories of an ordered feature, if `value` is those from a threshold upward.
    order: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def format_value(self, value: Any) -> str:
        """Format a bound with the feature's unit."""
        return self.schema.format_value(value) if self.schema else format_value(value)

    @property
    def is_lower_bound(self) -> bool:
        return self.comparison in (Comparison.GE, Comparison.GT)

    @property
    def is_upper_bound(self) -> bool:
        return self.comparison in (Comparison.LT, Comparison.LE)

    @property
    def is_inclusive(self) -> bool:
        return self.comparison in (Comparison.GE, Comparison.LE)
