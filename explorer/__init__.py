"""Decision trees that can show why each split won."""

import importlib
from types import ModuleType

from explorer.errors import ExportError, TableError, TableWarning
from explorer.evaluation.holdout import split
from explorer.export.html import to_html
from explorer.export.images import to_dot, to_svg
from explorer.export.python import to_python
from explorer.export.rules import to_dict, to_rules, to_text
from explorer.export.sql import to_sql
from explorer.project.samples import load_sample
from explorer.storage.loading import load_project
from explorer.tables.reader import read_table
from explorer.tree.fit import fit
from explorer.tree.model.node import Node
from explorer.tree.model.split import Question
from explorer.tree.tree import Tree

__all__ = [
    "ExportError",
    "Node",
    "Question",
    "TableError",
    "TableWarning",
    "Tree",
    "fit",
    "load_project",
    "load_sample",
    "read_table",
    "split",
    "to_dict",
    "to_dot",
    "to_html",
    "to_python",
    "to_rules",
    "to_sql",
    "to_svg",
    "to_text",
]


def __getattr__(name: str) -> ModuleType:
    """Import `explorer.estimators` on first use, because scikit-learn is optional."""
    if name != "estimators":
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return importlib.import_module("explorer.estimators")
