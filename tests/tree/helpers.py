"""Functions that create tables and describe trees."""

from pathlib import Path

import pandas as pd

import explorer
from explorer.tree.search import NodeSearch

PROJECT_ROOT = Path(__file__).parents[2]


def read_sample(name, **kwargs):
    return pd.read_csv(PROJECT_ROOT / "data" / f"{name}.csv", keep_default_na=False, **kwargs)


def fit_xy(x, y, **kwargs):
    """Fit a tree with the single feature `x`."""
    return explorer.fit(pd.DataFrame({"x": x, "y": list(y)}), "y", **kwargs)


def predict_x(tree, x, **kwargs):
    return tree.predict(pd.DataFrame({"x": x}), **kwargs).tolist()


def get_candidate_gains(tree, node):
    return dict(tree.candidates(node)[["question", "gain"]].to_numpy())


def describe_subtree(node):
    """Return (split text, {branch label: subtree}), or the class counts of a leaf."""
    if node.is_leaf:
        return node.counts
    return node.question, {label: describe_subtree(child) for label, child in node.children.items()}


def describe_nodes(tree):
    return [(node.question, node.row_count, node.prediction, node.gain, node.stop) for node in tree.nodes]


def list_tied_best(node):
    search = NodeSearch(node)
    return [str(search.get_candidate(*indices).split) for indices in search.tied_best]
