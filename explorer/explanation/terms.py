"""Display names and short descriptions of trees, nodes and splits, shared by all pages and exports."""

import math
import re

import numpy as np

from explorer.formatting import (
    choose_decimal_count,
    format_leaf_count,
    format_number,
    format_percent,
    format_value,
    format_weight,
    truncate_text,
)
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.model.tree_model import TreeModel

ALGORITHM_NAMES = {"cart": "CART", "id3": "ID3", "c45": "C4.5", "optimal": "Optimal tree"}
CRITERION_NAMES = {
    "gini": "gini",
    "entropy": "entropy",
    "gain_ratio": "gain ratio",
    "error": "error",
    "squared_error": "variance",
}

DEFINITIONS = {
    "gini": "Gini is the chance that two rows drawn from a node differ in class; 0 is pure.",
    "entropy": "Entropy measures how mixed the classes are, in bits: 0 is pure, and 1 is an even mix of two.",
    "error": "Error is the share of a node's rows that are not in its commonest class; 0 is pure.",
    "variance": "Variance is the mean squared distance of the rows from their mean.",
    "gain": "Gain is the node's impurity minus the weighted mean impurity of the branches.",
    "gain ratio": "Gain ratio divides the gain by the entropy of the branch sizes, so many small branches cost more.",
}


def is_gain_ratio_tree(tree: TreeModel) -> bool:
    return tree.parameters.criterion == "gain_ratio"


def get_impurity_name(tree: TreeModel) -> str:
    return "entropy" if is_gain_ratio_tree(tree) else CRITERION_NAMES[str(tree.parameters.criterion)]


def get_score_name(tree: TreeModel) -> str:
    return "R²" if tree.is_regression else "accuracy"


def format_score(tree: TreeModel, score: float) -> str:
    return format_number(round(score, 3), 3) if tree.is_regression else format_percent(score)


def describe_algorithm(tree: TreeModel) -> str:
    return f"{ALGORITHM_NAMES[tree.parameters.algorithm]} with {CRITERION_NAMES[str(tree.parameters.criterion)]}"


def describe_size(tree: TreeModel) -> str:
    return f"{format_leaf_count(tree.leaf_count)}, depth {tree.depth}"


def quote_split(split: Split) -> str:
    return f"“{truncate_text(str(split), 90)}”"


def format_prediction(node: Node) -> str:
    """Format the class or the mean. A mean keeps three significant digits of the target's standard deviation."""
    if not node.tree.is_regression:
        return format_value(node.prediction)
    target_deviation = math.sqrt(node.tree.root.impurity)
    min_decimal_count = min(2 - math.floor(math.log10(target_deviation)), 12) if target_deviation else 0
    return format_number(node.prediction, max(choose_decimal_count(node.prediction), min_decimal_count))


def format_distribution(node: Node, max_class_count: int = 4) -> str:
    return ", ".join(list_distribution_parts(node, max_class_count))


def list_distribution_parts(node: Node, max_class_count: int = 4) -> list[str]:
    """Return "class: count" for each class at `node`, or only for the most frequent above `max_class_count`."""
    if node.tree.is_regression:
        return [f"mean {format_prediction(node)}"]
    class_counts = node.class_totals
    class_indices = np.flatnonzero(class_counts)
    suffix = []
    if len(class_indices) > max_class_count:
        suffix = [f"{len(class_indices) - max_class_count + 1} more"]
        class_indices = np.argsort(-class_counts, kind="stable")[: max_class_count - 1]
    classes = node.tree.classes
    return [f"{format_class(classes[index])}: {format_weight(class_counts[index])}" for index in class_indices] + suffix


def format_class(class_label: object) -> str:
    """Prefix a numeric label, because "1: 57" does not show which number is the class."""
    text = format_value(class_label)
    return f"class {text}" if re.fullmatch(r"-?[\d.]+", text) else truncate_text(text, 40)
