"""Two trees to compare, and the rows on which both can be evaluated."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.errors import TableError
from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.explanation.terms import ALGORITHM_NAMES
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.stages.evaluation import encode_test_rows
from explorer.tables.column_types import ColumnType, get_column_type
from explorer.tables.edits import RenameColumn
from explorer.tree.dataset.target import get_class_sort_key
from explorer.tree.parameters import Algorithm


@dataclass(frozen=True, eq=False)
class TreeComparison:
    """`right` has the current table and test rows."""

    left: Analysis
    right: Analysis
    titles: tuple[str, str]

    @cached_property
    def classes(self) -> tuple[Any, ...]:
        """The current tree's classes come first, so that they keep their colours."""
        current_classes = self.right.tree.classes
        return (*current_classes, *sorted(set(self.left.tree.classes) - set(current_classes), key=get_class_sort_key))

    @cached_property
    def common_test_rows(self) -> pd.DataFrame:
        """The current test rows on which the left tree was not trained."""
        left, right = self.left, self.right
        rows = right.test_set.rows
        if right.state.active_test_table:
            return rows
        row_ids = right.table.row_ids[right.table.frame.index.get_indexer(rows.index)]
        is_trained = np.isin(row_ids, left.table.row_ids[left.split.train_mask])
        if not _has_same_source(left, right):
            # Another version of a file may hold the same row at another position.
            names = [name for name in left.table.frame if name in rows]
            is_trained |= np.isin(_hash_rows(rows[names]), _hash_rows(left.split.train_rows[names]))
        return rows[~is_trained]

    def build_evaluation_sets(self, rows: pd.DataFrame) -> tuple[EvaluationSet, EvaluationSet]:
        """The left tree gets its own values for a column that has since been retyped or deleted."""
        left_columns = {}
        has_same_rows = _has_same_source(self.left, self.right) and not self.right.state.active_test_table
        for name, left_column in self.left.table.frame.items():
            if name in rows.columns and get_column_type(rows[name]) == get_column_type(left_column):
                left_columns[name] = rows[name]
            elif has_same_rows:
                left_columns[name] = left_column.reindex(rows.index)
        return encode_test_rows(self.left.tree, pd.DataFrame(left_columns)), encode_test_rows(self.right.tree, rows)


def compare_criteria(analysis: Analysis) -> TreeComparison:
    algorithm = "id3" if analysis.parameters.algorithm == "id3" else "cart"
    gini, entropy = (_vary_analysis(analysis, algorithm=algorithm, criterion=name) for name in ("gini", "entropy"))
    return TreeComparison(gini, entropy, ("Gini", "Entropy"))


def compare_algorithms(analysis: Analysis, algorithm: Algorithm) -> TreeComparison:
    """Compare CART with `algorithm`."""
    cart, other = (_vary_analysis(analysis, algorithm=name) for name in ("cart", algorithm))
    return TreeComparison(cart, other, (ALGORITHM_NAMES["cart"], ALGORITHM_NAMES[algorithm]))


def compare_with_pinned(analysis: Analysis) -> TreeComparison:
    assert analysis.project.pinned
    pinned = _adopt_column_names(Analysis(analysis.project.pinned, analysis.progress), analysis)
    if _get_target_signature(pinned) != _get_target_signature(analysis):
        raise TableError("The pinned tree predicts something else; go back to its target, or pin the current tree.")
    return TreeComparison(pinned, analysis, ("Pinned", "Current"))


def _vary_analysis(analysis: Analysis, **changes: Any) -> Analysis:
    """Return `analysis` itself if it has these parameters, so that one side is the user's own tree."""
    if analysis.parameters.update(**changes) == analysis.parameters:
        return analysis
    if analysis.state.parameters.ccp_alpha not in (0, "auto"):
        # A chosen alpha is in units of one criterion, so the other tree gets the same leaf count instead.
        changes |= {"ccp_alpha": 0.0, "max_leaf_nodes": analysis.tree.leaf_count}
    return Analysis(actions.set_parameters(analysis.project, **changes), analysis.progress)


def _adopt_column_names(pinned: Analysis, current: Analysis) -> Analysis:
    """Apply the renames made since the pin, which change no split."""
    spec, pinned_names, current_names = pinned.state.table, pinned.table.column_names, current.table.column_names
    names = {column_id: current_names.get(column_id, name) for column_id, name in pinned_names.items()}
    if not _has_same_source(pinned, current) or names == pinned_names or len(set(names.values())) < len(names):
        return pinned
    renames = (RenameColumn(column_id, name) for column_id, name in names.items())
    return pinned.replace_state(table=replace(spec, edits=(*spec.edits, *renames)))


def _has_same_source(left: Analysis, right: Analysis) -> bool:
    """Row and column ids can be compared only within one sheet of one file."""
    left_source, right_source = ((side.state.table.source, side.state.table.options.sheet) for side in (left, right))
    return left_source == right_source


def _get_target_signature(analysis: Analysis) -> tuple[str, bool, ColumnType]:
    roles = analysis.roles
    return roles.target, roles.is_regression, get_column_type(analysis.table.frame[roles.target])


def _hash_rows(rows: pd.DataFrame) -> NDArray[np.integer]:
    """A correction can turn a column of integers into floats, so numbers are hashed as floats."""
    floats = {name: float for name, column in rows.items() if get_column_type(column) == "number"}
    return pd.util.hash_pandas_object(rows.astype(floats), index=False).to_numpy()
