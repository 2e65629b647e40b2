"""Export as a Python function that depends only on the standard library."""

import keyword
import math
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from explorer.errors import ExportError
from explorer.export.decision_list import DecisionList, build_decision_list
from explorer.export.outputs import NodeOutput, Output, get_positive_class_index, select_output
from explorer.export.python_runtime import BLEND_SOURCE, format_conversion, list_converter_sources
from explorer.tree.kernels.criterion import TIE_TOLERANCE
from explorer.tree.model.node import Node
from explorer.tree.model.predicate import Comparison, Predicate
from explorer.tree.tree import Tree

_INDENT = "    "
# ASCII identifiers that do not collide with a name in the generated code.
_SAFE_IDENTIFIER = re.compile(r"(?!column_|(row|datetime|math|probabilities|max|sum|zip)$)[A-Za-z][A-Za-z0-9_]*")
# A blended tree calls one function for each level, and Python's default recursion limit is 1,000.
_MAX_BLENDED_DEPTH = 400


def to_python(tree: Tree, *, output: Output = "prediction", positive_class: Any = None) -> str:
    """Return source that defines `predict(row)`, where `row` is a dict."""
    get_output = select_output(tree, output, positive_class)
    encoders = [tree.encoders[index] for index in tree.used_feature_indices]
    variables = {
        encoder.name: _choose_variable_name(encoder.name, number) for number, encoder in enumerate(encoders, 1)
    }
    is_blended = tree.blends_missing and output != "segment"
    if is_blended:
        statements = _generate_blended_statements(tree, variables, output, positive_class)
    else:
        statements = _generate_statements(build_decision_list(tree.root, get_output), variables, get_output, _INDENT)
    lines = [
        "def predict(row):",
        f'    """Return the {output} for a dict by column name. None, NaN and an empty string are missing values."""',
        *(
            f"    {variables[encoder.name]} = {format_conversion(encoder, f'row[{_format_literal(encoder.name)}]')}"
            for encoder in encoders
        ),
        *statements,
    ]
    imports, converters = list_converter_sources(encoders)
    return "\n\n\n".join([*imports, "\n".join(lines), *converters, *([BLEND_SOURCE] if is_blended else [])]) + "\n"


def _choose_variable_name(feature_name: Any, feature_number: int) -> str:
    if (
        isinstance(feature_name, str)
        and _SAFE_IDENTIFIER.fullmatch(feature_name)
        and not keyword.iskeyword(feature_name)
    ):
        return feature_name
    return f"column_{feature_number}"


def _generate_statements(
    decision_list: DecisionList, variables: dict[Any, str], get_output: NodeOutput, indent: str
) -> Iterator[str]:
    for predicate, nested_list in decision_list.cases:
        yield f"{indent}if {_format_predicate(predicate, variables[predicate.feature_name])}:"
        yield from _generate_statements(nested_list, variables, get_output, indent + _INDENT)
    yield f"{indent}return {_format_literal(get_output(decision_list.default_node))}"


def _generate_blended_statements(
    tree: Tree, variables: dict[Any, str], output: Output, positive_class: Any
) -> Iterator[str]:
    """Write a function for each split, because a row with a missing value visits all of its branches."""
    if tree.depth > _MAX_BLENDED_DEPTH:
        raise ExportError(f"This tree has depth {tree.depth}, and the limit for C4.5 is {_MAX_BLENDED_DEPTH}.")
    for node in tree.nodes:
        if not node.split:
            continue
        variable, calls = variables[node.column], [_format_node_call(child) for child in node.children.values()]
        branches = ", ".join(
            f"({float(fraction)!r}, {call})" for fraction, call in zip(node.branch_fractions, calls, strict=True)
        )
        yield from ("", f"    def _node_{node.id}():", f"        if {variable} is None:")
        yield f"            return _blend({branches})"
        for predicate, call in zip(node.split.branch_predicates, calls, strict=True):
            yield from (f"        if {_format_comparison(predicate, variable)}:", f"            return {call}")
        if node.split.is_multiway:
            yield f"        return {_format_probabilities(node)}"
    yield from ("", f"    probabilities = {_format_node_call(tree.root)}")
    classes = f"[{', '.join(map(_format_literal, tree.classes))}]"
    if output == "probability":
        yield f"    return probabilities[{get_positive_class_index(tree, positive_class)}]"
    elif cutoff := tree.cutoff:
        index, threshold = cutoff.class_index, cutoff.value * (1 - TIE_TOLERANCE)
        yield f"    return {classes}[{index} if probabilities[{index}] >= {threshold!r} else {1 - index}]"
    else:
        yield f"    _threshold = max(probabilities) * {1 - TIE_TOLERANCE!r}"
        yield f"    return {classes}[[_value >= _threshold for _value in probabilities].index(True)]"


def _format_node_call(node: Node) -> str:
    return _format_probabilities(node) if node.is_leaf else f"_node_{node.id}()"


def _format_probabilities(node: Node) -> str:
    return repr((node.class_totals / node.class_totals.sum()).tolist())


def _format_predicate(predicate: Predicate, variable: str) -> str:
    if predicate.comparison is Comparison.IS_MISSING:
        return f"{variable} is None"
    if predicate.comparison is Comparison.IS_NOT_MISSING:
        return f"{variable} is not None"
    condition = _format_comparison(predicate, variable)
    # For None, `==` and `in` are already false, and their negations true.
    if predicate.comparison is (Comparison.NOT_IN if predicate.matches_missing else Comparison.IN):
        return condition
    if predicate.matches_missing:
        return f"{variable} is None or {condition}"
    return f"{variable} is not None and {condition}"


def _format_comparison(predicate: Predicate, variable: str) -> str:
    match predicate.comparison, predicate.value:
        case Comparison.IN, (category,):
            return f"{variable} == {category!r}"
        case Comparison.NOT_IN, (category,):
            return f"{variable} != {category!r}"
        case comparison, pd.Timestamp() as date:
            return f"{variable} {comparison} datetime.fromisoformat({date.isoformat()!r})"
        case comparison, value:
            return f"{variable} {comparison} {value!r}"


def _format_literal(value: Any) -> str:
    if type(value) not in (str, int, float, bool) or value in (math.inf, -math.inf):
        raise ExportError(f"{value!r} cannot be written as plain Python. Use text or numbers for names and classes.")
    return repr(value)
