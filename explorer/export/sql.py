"""Export as one SQL CASE expression."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from explorer.errors import ExportError
from explorer.export.decision_list import DecisionList, build_decision_list
from explorer.export.outputs import Output, select_output
from explorer.export.sql_conditions import format_condition
from explorer.export.sql_dialects import DIALECTS, STANDARD_DIALECT, Dialect, DialectName
from explorer.formatting import format_value
from explorer.tree.model.predicate import Predicate
from explorer.tree.tree import Tree


def to_sql(
    tree: Tree, dialect: DialectName | None = None, *, output: Output = "prediction", positive_class: Any = None
) -> str:
    """Return a CASE expression in which NULL is a missing value. Without a `dialect`, it is standard SQL."""
    if dialect is not None and dialect not in DIALECTS:
        raise ValueError(f"dialect must be one of {', '.join(map(repr, DIALECTS))}; got {dialect!r}.")
    name_counts = Counter(str(name).lower() for name in (*tree.features, tree.target))
    for name in tree.used_features:
        if name_counts[str(name).lower()] > 1:
            raise ExportError(f"SQL may not tell {name} from a column that differs only in case. Rename one of them.")
    writer = _CaseWriter(tree, DIALECTS[dialect] if dialect else STANDARD_DIALECT, output, positive_class)
    decision_list = build_decision_list(tree.root, writer.get_output)
    if not decision_list.cases:
        return f"CASE WHEN 1 = 1 THEN {writer.format_default(decision_list)} END"
    return writer.format_expression(decision_list, depth=0)


class _CaseWriter:
    def __init__(self, tree: Tree, dialect: Dialect, output: Output, positive_class: Any) -> None:
        self._dialect, self.get_output = dialect, select_output(tree, output, positive_class)
        self._output = output
        self._encoders = {encoder.name: encoder for encoder in tree.encoders}
        # All the results of a CASE must have one type.
        self._has_text_results = output == "prediction" and any(isinstance(label, str) for label in tree.classes)

    def format_default(self, decision_list: DecisionList) -> str:
        if decision_list.is_blended and self._output != "segment":
            return "NULL /* a missing value blends several leaves */"
        value = self.get_output(decision_list.default_node)
        return self._dialect.format_literal(format_value(value) if self._has_text_results else value)

    def format_expression(self, decision_list: DecisionList, depth: int) -> str:
        default, indent = self.format_default(decision_list), "  " * depth
        if not decision_list.cases:
            return default
        clauses = [*self._generate_clauses(decision_list, depth + 1, ()), f"ELSE {default}"]
        return "\n".join(["CASE", *(f"{indent}  {clause}" for clause in clauses), f"{indent}END"])

    def _generate_clauses(self, decision_list: DecisionList, depth: int, outer: tuple[str, ...]) -> Iterator[str]:
        """At the dialect's nesting limit, a nested list continues the current CASE under the conditions `outer`."""
        for predicate, nested_list in decision_list.cases:
            conditions = (*outer, self._format_predicate(predicate))
            if depth < self._dialect.max_case_depth:
                result = self.format_expression(nested_list, depth)
            else:
                yield from self._generate_clauses(nested_list, depth, conditions)
                result = self.format_default(nested_list)
            condition = " AND ".join(f"({part})" for part in conditions) if outer else conditions[0]
            yield f"WHEN {condition} THEN {result}"

    def _format_predicate(self, predicate: Predicate) -> str:
        column = self._dialect.quote_identifier(predicate.feature_name)
        return format_condition(predicate, self._encoders[predicate.feature_name], column, self._dialect)
