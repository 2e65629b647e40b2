"""The text that places a step within the whole lesson: its introduction, each node's location, and the recap."""

from dataclasses import dataclass

import numpy as np

from explorer.explanation.rules import format_rule
from explorer.explanation.terms import (
    describe_algorithm,
    describe_size,
    format_prediction,
    get_impurity_name,
    quote_split,
)
from explorer.formatting import format_count, format_list, format_number, format_percent, truncate_text
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel

_MAX_NAME_LENGTH = 30


@dataclass(frozen=True)
class Card:
    title: str
    lines: tuple[str, ...]
    is_numbered: bool = False


def describe_location(node: Node, hide_total: bool = False) -> str:
    location = f"Node {node.expansion_order + 1:,}" + ("" if hide_total else f" of {node.tree.node_count:,}")
    location += f", where {format_rule(node)}" if node.parent else ", the root"
    return f"{describe_algorithm(node.tree)} · {location}"


def describe_goal(root: Node) -> str:
    """Return the first sentence of the lesson, which assumes no knowledge of trees."""
    target = truncate_text(str(root.tree.target), _MAX_NAME_LENGTH)
    goal = "group similar colours" if root.tree.is_regression else "unmix the colours"
    return f"Each dot is a row, coloured by {target}. The goal: find questions that {goal}."


def list_goal_labels(tree: TreeModel) -> tuple[str, str]:
    """Return the labels of the first picture: the rows as they are, and as a perfect tree would group them."""
    return "Now: all mixed", "Goal: similar values" if tree.is_regression else "Goal: unmixed"


def build_introduction(tree: TreeModel) -> Card:
    effect = "brings similar values together" if tree.is_regression else "unmixes the dots"
    lines = (
        "Try a question about each column. It divides the rows into branches.",
        f"Measure how much it {effect}. That is its gain.",
        "Keep the best question, and do the same in each branch.",
    )
    return Card("How a tree grows", lines, is_numbered=True)


def build_leaf_card(node: Node) -> Card:
    outcome = f"{node.tree.target} = {format_prediction(node)}"
    rule = f"If {format_rule(node)}, then {outcome}." if node.parent else f"For every row, {outcome}."
    rows = format_count(node.weighted_row_count, "training row")
    if node.tree.is_regression:
        return Card("A leaf is a rule", (rule, f"That is the mean of its {rows}."))
    share = format_percent(node.class_totals[node.class_index] / node.weighted_row_count)
    return Card("A leaf is a rule", (rule, f"That is right for {share} of its {rows}."))


def build_recap(tree: TreeModel) -> Card:
    lines = []
    if tree.root.split:
        used_names = format_list([truncate_text(str(name), _MAX_NAME_LENGTH) for name in tree.used_features])
        lines += [
            f"The first question is {quote_split(tree.root.split)}, with a gain of {format_number(tree.root.gain)}.",
            f"It uses {len(tree.used_features):,} of {format_count(len(tree.features), 'column')}: {used_names}.",
        ]
        leaf_impurity = np.average(tree.impurities[tree.leaf_mask], weights=tree.fit_weights[tree.leaf_mask])
        change = f"from {format_number(tree.root.impurity)} at the root to {format_number(float(leaf_impurity))}"
        lines.append(f"The {get_impurity_name(tree)} fell {change} in the leaves.")
    if not tree.is_regression:
        lines.append(f"It is right on {format_percent(1 - tree.training_loss)} of the rows that it learned from.")
    if tree.blends_missing:
        lines.append("C4.5 now prunes it, as the Prune page shows.")
    return Card(f"The tree is grown: {describe_size(tree)}", tuple(lines))


def explain_expansion_order(node: Node) -> str | None:
    """Return why best-first growth splits `node` next, or None if it had no alternative."""
    tree = node.tree
    if tree.parameters.max_leaf_nodes is None or node.is_leaf or node.is_forced or not node.parent:
        return None
    orders = tree.expansion_orders
    waiting_ids = np.flatnonzero((orders > node.expansion_order) & (orders[tree.parent_ids] < node.expansion_order))

    def compute_priority(open_node: Node) -> float:
        return open_node.best_gain * open_node.fit_weight / tree.root.fit_weight

    alternatives = [other for other in (tree.nodes[node_id] for node_id in waiting_ids.tolist()) if other.has_search]
    if not alternatives:
        return None
    share = format_percent(node.fit_weight / tree.root.fit_weight)
    return (
        f"This node is next because its best gain times its share of the rows, {format_number(node.best_gain)} × "
        f"{share} = {format_number(compute_priority(node))}, is the highest of the open nodes; the runner-up has "
        f"{format_number(max(map(compute_priority, alternatives)))}."
    )
