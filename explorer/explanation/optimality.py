"""What the optimal tree gave up and won, in comparison with the greedy tree of the same depth."""

import math

from explorer.explanation.rules import format_rule
from explorer.explanation.terms import quote_split
from explorer.formatting import format_count, format_leaf_count, format_number, format_weight
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel


def count_training_errors(node: Node) -> float:
    """Return the fitting weight of the rows that the subtree at `node` misclassifies."""
    error_weight, stack = 0.0, [node]
    while stack:
        node = stack.pop()
        stack += node.children.values()
        if node.is_leaf:
            error_weight += node.fit_weight - node.fit_totals[node.class_index]
    return error_weight


def describe_training_errors(node: Node) -> str:
    noun = "weighted training error" if node.tree.parameters.class_weight else "training error"
    return format_count(count_training_errors(node), noun)


def has_fewer_errors(tree: TreeModel, other_tree: TreeModel) -> bool:
    errors, other_errors = count_training_errors(tree.root), count_training_errors(other_tree.root)
    return errors < other_errors and not math.isclose(errors, other_errors)


def summarize_search(greedy: TreeModel, searched: TreeModel, depth: int, is_complete: bool) -> str:
    errors, greedy_errors = describe_training_errors(searched.root), format_weight(count_training_errors(greedy.root))
    if has_fewer_errors(searched, greedy):
        name = f"The optimal tree of depth {depth}" if is_complete else "Time ran out. The best tree found so far"
        return f"{name} makes {errors}, where the greedy tree makes {greedy_errors}."
    if not is_complete:
        return f"Time ran out before any tree of depth {depth} beat the greedy tree's {errors}. One may still exist."
    summary = f"The greedy tree is already optimal: no tree of depth {depth} makes fewer than {errors}."
    if searched.leaf_count < greedy.leaf_count:
        summary += f" The same is possible with {format_leaf_count(searched.leaf_count)}."
    return summary


def explain_tradeoff(greedy_node: Node, searched_node: Node) -> str:
    """Describe the first pair of nodes that differ."""
    location = f"Where {format_rule(searched_node)}" if searched_node.parent else "At the root"
    if greedy_node.split:
        greedy = f"greedy search takes {quote_split(greedy_node.split)}, with gain {format_number(greedy_node.gain)}"
    else:
        greedy = "greedy search stops, because no split gains"
    if searched_node.split:
        shortfall = greedy_node.gain - searched_node.gain
        tradeoff = f"giving up {format_number(shortfall)}" if shortfall > 1e-9 else "which gains no more"
        searched = f"takes {quote_split(searched_node.split)}, {tradeoff}"
    else:
        searched = "stops"
    errors, greedy_errors = describe_training_errors(searched_node), format_weight(count_training_errors(greedy_node))
    return f"{location}, {greedy}. The other tree {searched}, and ends with {errors} there instead of {greedy_errors}."
