"""What exported code returns for a row that ends at a node."""

from collections.abc import Callable
from typing import Any, Literal, get_args

from explorer.tree.model.node import Node
from explorer.tree.tree import Tree

type Output = Literal["prediction", "probability", "segment"]
type NodeOutput = Callable[[Node], Any]


def select_output(tree: Tree, output: Output, positive_class: Any) -> NodeOutput:
    if output not in get_args(Output.__value__):
        raise ValueError(f"output must be 'prediction', 'probability' or 'segment'; got {output!r}.")
    if output == "prediction":
        return lambda node: node.prediction
    if output == "segment":
        return lambda node: node.id
    class_index = get_positive_class_index(tree, positive_class)
    return lambda node: float(node.class_totals[class_index] / node.class_totals.sum())


def get_positive_class_index(tree: Tree, positive_class: Any) -> int:
    """Return the index of `positive_class` in `tree.classes`, or of the rarest class if it is None."""
    if tree.is_regression:
        raise ValueError(f"output='probability' needs classes; {tree.target} is a number target.")
    if positive_class is None:
        return tree.classes.index(tree.rarest_class)
    if positive_class not in tree.classes:
        raise ValueError(f"positive_class must be one of the tree's classes; got {positive_class!r}.")
    return tree.classes.index(positive_class)
