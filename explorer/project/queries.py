"""Secondary results that pages and exports derive from an analysis."""

import math
from collections import Counter

import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.cross_validation import CrossValidationResult
from explorer.explanation.steps import Step
from explorer.explanation.timeline import StepGranularity, Timeline
from explorer.explanation.traces import build_step
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.stages import evaluation, roles, split, table
from explorer.project.state import SourceFile
from explorer.tables.column_types import get_column_type
from explorer.tables.edited_table import EditedTable
from explorer.tables.edits import AddRow
from explorer.tables.profiles import ColumnProfile, profile_column
from explorer.tables.reader import DiagnosticType, ReadResult
from explorer.tables.reader.options import DEFAULT_OPTIONS, ReadOptions
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.search import NodeSearch
from explorer.tree.tree import Tree

# The search of a smaller node ends before a progress message could be read.
_MAX_CELLS_WITHOUT_PROGRESS = 2_000_000

# Tables


def get_source_column_name(analysis: Analysis, column_id: int) -> str:
    return analysis.read_result.column_names[column_id]


def read_matching_file(analysis: Analysis, source: SourceFile, options: ReadOptions = DEFAULT_OPTIONS) -> ReadResult:
    return table.read_matching_file(analysis.state.table, source, options, progress=analysis.progress)


def read_test_file(analysis: Analysis) -> ReadResult:
    test_spec = analysis.state.get_table_spec(is_test_table=True)
    return table.read_test_file(analysis.state.table, test_spec, progress=analysis.progress)


def get_test_table_warnings(analysis: Analysis) -> list[str]:
    """Return the messages about ambiguous and invalid cells."""
    ambiguities = read_test_file(analysis).get_messages(DiagnosticType.AMBIGUITY)
    return [*ambiguities, *analysis.test_table.invalid_cell_messages.values()]


def get_column_profiles(analysis: Analysis) -> list[ColumnProfile]:
    return _profile_columns(analysis.table)


@cached
def _profile_columns(edited_table: EditedTable) -> list[ColumnProfile]:
    return [profile_column(column) for _, column in edited_table.frame.items()]


def count_nonempty_rows(analysis: Analysis) -> int:
    return _count_rows_with_values(analysis.table, None)


def count_missing_targets(analysis: Analysis) -> int:
    """Exclude rows that are entirely empty, such as those at the end of a new table."""
    return count_nonempty_rows(analysis) - _count_rows_with_values(analysis.table, analysis.roles.target)


@cached
def _count_rows_with_values(edited_table: EditedTable, column_name: str | None) -> int:
    """Count the rows with a value in `column_name`, or in any column if it is None."""
    frame = edited_table.frame if column_name is None else edited_table.frame[[column_name]]
    return int(frame.notna().any(axis=1).sum())


def get_weight_columns(analysis: Analysis) -> dict[int, str]:
    """Return the current weight column, and every other column but the target that holds valid weights."""
    valid_names = _find_weight_columns(analysis.table) - {analysis.roles.target} | {analysis.roles.weight}
    return {column_id: name for column_id, name in analysis.table.column_names.items() if name in valid_names}


@cached
def _find_weight_columns(edited_table: EditedTable) -> set[str]:
    frame = edited_table.frame.dropna(how="all")
    return {
        str(name)
        for name, column in frame.items()
        if get_column_type(column) == "number" and column.between(0, math.inf, inclusive="left").all() and column.any()
    }


def get_leaking_features(analysis: Analysis) -> list[str]:
    return roles.detect_leakage(analysis.state.table, analysis.roles, progress=analysis.progress)


def has_rows_added_after_split(analysis: Analysis) -> bool:
    """Return whether rows were added or filled in after the test rows were drawn. All such rows are training rows."""
    state = analysis.state
    later_edits = state.table.edits[state.split_edit_count :]
    if state.holdout.method not in split.DRAWN_METHODS or not later_edits:
        return False
    return not state.table.source.data or any(isinstance(edit, AddRow) for edit in later_edits)


# Steps


def get_timeline(analysis: Analysis, granularity: StepGranularity | None) -> Timeline:
    return _build_timeline(analysis.tree, granularity)


@cached
def _build_timeline(tree: Tree, granularity: StepGranularity | None) -> Timeline:
    return Timeline(tree, granularity)


def get_node_search(analysis: Analysis, node: Node) -> NodeSearch:
    return _create_search(analysis.tree, node.id)


@cached
def _create_search(tree: Tree, node_id: int) -> NodeSearch:
    return NodeSearch(tree.nodes[node_id])


def get_step(
    analysis: Analysis, node: Node, offset: int, granularity: StepGranularity = StepGranularity.FEATURE
) -> Step:
    is_slow = node.row_count * len(analysis.roles.features) > _MAX_CELLS_WITHOUT_PROGRESS
    progress = analysis.progress if is_slow else ignore_progress
    return _build_step(analysis.tree, node.id, offset, granularity, progress=progress)


@cached
def _build_step(
    tree: Tree, node_id: int, offset: int, granularity: StepGranularity, *, progress: ProgressReporter
) -> Step:
    with progress("Searching the node"):
        return build_step(tree.nodes[node_id], _create_search(tree, node_id), offset, granularity)


# Evaluation


def get_scorable_test_rows(analysis: Analysis) -> pd.DataFrame:
    """Return the test rows that have a target value, or no rows if the tree cannot be evaluated on them."""
    try:
        return analysis.test_set.rows
    except TableError:
        return analysis.test_rows.iloc[:0]


def get_cross_validation(analysis: Analysis) -> CrossValidationResult | None:
    """Return None after an optimal search, because its splits were chosen on the rows of every fold."""
    if analysis.optimal_search:
        return None
    return evaluation.run_cross_validation(analysis.unpruned_tree, analysis.parameters, progress=analysis.progress)


def get_permutation_importance(analysis: Analysis) -> dict[str, float]:
    return evaluation.run_permutation_importance(analysis.test_set, progress=analysis.progress)


def get_root_split_counts(analysis: Analysis) -> Counter[Split | None]:
    return evaluation.resample_root_split(analysis.unpruned_tree, progress=analysis.progress)
