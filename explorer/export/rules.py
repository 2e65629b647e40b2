"""Export as indented text, a nested dictionary, or if-then rules."""

import math
from collections.abc import Iterable
from typing import Any

from explorer.explanation.rules import iterate_leaf_rules
from explorer.formatting import format_count, format_number, format_percent, format_value, to_single_line
from explorer.tree.model.node import Node
from explorer.tree.tree import Tree


def to_text(tree: Tree) -> str:
    """Return the splits, branch labels and leaves in depth-first order, indented by depth."""
    lines: list[str] = []
    stack = [("", tree.root)]
    while stack:
        label, node = stack.pop()
        if node.depth > 0:
            suffix = " or blank" if node.receives_training_missing else ""
            lines.append(f"{'  ' * (node.depth - 1)}--> {label}{suffix}:")
        lines.append("  " * node.depth + (node.question or _format_leaf(node)))
        stack.extend(reversed(node.children.items()))
    return "\n".join(map(to_single_line, lines))


def _format_leaf(leaf: Node) -> str:
    """Name the class where class weights or a cut-off make it other than the most frequent."""
    counts = leaf.counts
    if not counts:
        return f"Predict {_round_mean(leaf)}"
    text = str({label: round(count, 2) or count for label, count in counts.items()})
    return (
        f"Predict {text}"
        if max(counts, key=counts.__getitem__) == leaf.prediction
        else f"Predict {leaf.prediction!r} from {text}"
    )


def _round_mean(leaf: Node) -> float:
    """Keep three decimals, and three significant digits of the mean and of the target's standard deviation."""
    magnitudes = (abs(leaf.prediction), math.sqrt(leaf.tree.root.impurity))
    decimal_count = max([3, *(2 - math.floor(math.log10(magnitude)) for magnitude in magnitudes if magnitude)])
    return round(leaf.prediction, decimal_count)


def to_dict(tree: Tree) -> Any:
    """Nest `{column: {value: ...}}` for a multiway split and `{question: {"True": ..., "False": ...}}` for a binary."""
    container: dict[str, Any] = {}
    stack = [(container, "root", tree.root)]
    while stack:
        parent_branches, label, node = stack.pop()
        if node.split is None:
            parent_branches[label] = node.prediction
        else:
            branches = dict.fromkeys(node.children)
            parent_branches[label] = {node.column if node.split.is_multiway else node.question: branches}
            stack.extend((branches, child_label, child) for child_label, child in node.children.items())
    return container["root"]


def to_rules(tree: Tree, leaf_ids: Iterable[int] | None = None) -> str:
    """Return a rule for each of `leaf_ids`, by default all leaves, with its training rows and accuracy or RMSE."""
    rules, lines = dict(iterate_leaf_rules(tree)), []
    for node_id in rules if leaf_ids is None else leaf_ids:
        rule, consequent = rules[node_id], _format_consequent(tree.nodes[node_id])
        lines.append(f"if {rule} then {consequent}" if rule else f"always {consequent}")
    if tree.blends_missing and not tree.root.is_leaf:
        lines.append("A row with a missing value takes every branch of that split in part, which blends their rules.")
    return "\n".join(map(to_single_line, lines))


def _format_consequent(leaf: Node) -> str:
    if leaf.tree.is_regression:
        prediction = _round_mean(leaf)
        metric = f"RMSE {format_number(leaf.impurity**0.5)}"
    else:
        prediction = leaf.prediction
        metric = f"accuracy {format_percent(leaf.class_totals[leaf.class_index] / leaf.weighted_row_count)}"
    rows = format_count(leaf.weighted_row_count, "row")
    return f"{leaf.tree.target} = {format_value(prediction)}  ({rows}, {metric})"
