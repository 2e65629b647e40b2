"""The actions that split or prune one node, and the rows that reach a node."""

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.tree.array_types import IntArray
from explorer.tree.model.node import Node
from explorer.tree.model.split import NodePath


def split_node(analysis: Analysis, path: NodePath) -> Project:
    """Give the leaf at `path` its best split, and expand it. Raise `TableError` if it has no candidate."""
    project = _revert_node(analysis, path, is_leaf=False)
    if project is None:
        winner = queries.get_node_search(analysis, analysis.tree.follow(path)).winner
        if winner is None:
            raise TableError("No feature divides this leaf's rows into branches of the minimum size.")
        project = actions.force_split(analysis, path, winner.split)
    return project.replace_view(collapse=project.view.collapse.expand_path(path))


def prune_node(analysis: Analysis, path: NodePath) -> Project:
    return _revert_node(analysis, path, is_leaf=True) or actions.force_split(analysis, path, None)


def _revert_node(analysis: Analysis, path: NodePath, is_leaf: bool) -> Project | None:
    """Return the project without the user's choice at `path`, if the learner's own choice there matches `is_leaf`."""
    if path not in analysis.forced_splits:
        return None
    project = actions.remove_forced_splits(analysis.project, path)
    node = Analysis(project, analysis.progress).tree.follow(path)
    return project if node.path == path and node.is_leaf == is_leaf else None


def get_training_row_indices(analysis: Analysis, node: Node) -> IntArray:
    """Return the ascending positions of the node's rows in `analysis.table.frame`."""
    labels: pd.Index = node.tree.dataset.index[node.row_indices]
    return np.sort(analysis.table.frame.index.get_indexer(labels)).astype(np.int64)
