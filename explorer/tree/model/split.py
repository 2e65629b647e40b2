"""A split, its text, and the predicates of its branches."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

from explorer.formatting import format_set, format_value
from explorer.tables.schema import ColumnSchema
from explorer.tree.model.predicate import Comparison, Predicate

type SplitOperator = Literal[">=", ">", "==", "blank", "in", "each"]
# The branch labels from the root to a node.
type NodePath = tuple[str, ...]
# The split to use at each path. None makes the node a leaf.
type ForcedSplits = Mapping[NodePath, Split | None]

MISSING_LABEL = "(blank)"

# The comparisons of the True and False branches.
_BINARY_COMPARISONS = {
    ">=": (Comparison.GE, Comparison.LT),
    ">": (Comparison.GT, Comparison.LE),
    "==": (Comparison.IN, Comparison.NOT_IN),
    "in": (Comparison.IN, Comparison.NOT_IN),
    "blank": (Comparison.IS_MISSING, Comparison.IS_NOT_MISSING),
}


@dataclass(frozen=True)
class Split:
    """A test on one feature. The field names are public.

    `value` is a number, date or ordered category for ">=" and ">", a category for "==", and a tuple of categories for
    "in" and "each". `blanks` is whether missing values take the True branch or, for "each", whether they have a branch.
    """

    column: Any
    test: SplitOperator
    value: Any = None
    blanks: bool = False
    # A fitted tree sets these. They describe the feature and the algorithm, so they do not identify the split.
    _: KW_ONLY
    schema: ColumnSchema | None = field(default=None, compare=False, repr=False)
    order: tuple[str, ...] = field(default=(), compare=False, repr=False)  # all categories of an ordered feature
    blends_missing: bool = field(default=False, compare=False, repr=False)  # a missing value takes both branches

    def __str__(self) -> str:
        return f"{self.column}?" if self.is_multiway else f"Is {self.condition_text}?"

    @property
    def is_threshold(self) -> bool:
        return self.test in (">=", ">")

    @property
    def is_equality(self) -> bool:
        return self.test == "=="

    @property
    def is_subset(self) -> bool:
        return self.test == "in"

    @property
    def is_multiway(self) -> bool:
        return self.test == "each"

    @property
    def is_missing_test(self) -> bool:
        return self.test == "blank"

    @property
    def condition_text(self) -> str:
        if self.is_multiway:
            return str(self.column)
        if self.is_missing_test:
            return f"{self.column} blank"
        return f"{self.column} {self.test} {self.value_text}"

    @property
    def value_text(self) -> str:
        """The threshold with its unit, the category, or the set of categories."""
        if self.is_subset or self.is_multiway:
            return format_set(self.value)
        return self.schema.format_value(self.value) if self.schema else format_value(self.value)

    @cached_property
    def branch_labels(self) -> tuple[str, ...]:
        if not self.is_multiway:
            return ("True", "False")
        # A category that looks like MISSING_LABEL is quoted, so that labels stay unique.
        labels = tuple(f'"{value}"' if value.strip('"') == MISSING_LABEL else value for value in self.value)
        return (*labels, MISSING_LABEL) if self.blanks else labels

    @cached_property
    def branch_predicates(self) -> tuple[Predicate, ...]:
        """One predicate for each of `branch_labels`."""
        if self.is_multiway:
            predicates = [Predicate(self.column, Comparison.IN, (category,), False) for category in self.value]
            if self.blanks:
                predicates.append(Predicate(self.column, Comparison.IS_MISSING, None, True))
            return tuple(predicates)
        true_comparison, false_comparison = _BINARY_COMPARISONS[self.test]
        value = (self.value,) if self.is_equality else self.value
        if self.order:
            true_comparison, false_comparison = _BINARY_COMPARISONS["in"]
            value = self.order[self.order.index(value) + (self.test == ">") :]
        is_missing_false = not (self.blanks or self.blends_missing)
        return (
            Predicate(self.column, true_comparison, value, self.blanks, self.schema, self.order),
            Predicate(self.column, false_comparison, value, is_missing_false, self.schema, self.order),
        )

    @property
    def no_branch_predicate(self) -> Predicate | None:
        """Matches the rows that take no single branch. None if every row takes one."""
        if self.blends_missing:
            return Predicate(self.column, Comparison.IS_MISSING, None, True)
        return Predicate(self.column, Comparison.NOT_IN, self.value, not self.blanks) if self.is_multiway else None


# The name in the public API.
Question = Split
