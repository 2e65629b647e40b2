"""Stage 5: evaluate the tree."""

from collections import Counter

import pandas as pd

from explorer.evaluation.comparison import count_root_splits
from explorer.evaluation.cross_validation import CrossValidationResult, cross_validate
from explorer.evaluation.evaluation_set import EvaluationSet, build_evaluation_set
from explorer.evaluation.importance import compute_permutation_importances
from explorer.evaluation.test_rows import prepare_test_set
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.stages.model import resolve_class_weight
from explorer.project.stages.split import TrainTestSplit
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import check_required_columns
from explorer.tree.model.split import Split
from explorer.tree.parameters import TreeParameters
from explorer.tree.tree import Tree


def encode_test_rows(tree: Tree, rows: pd.DataFrame) -> EvaluationSet:
    check_required_columns(rows, "The test table", [tree.target, *tree.used_features])
    return build_evaluation_set(tree, rows)


@cached
def build_test_set(tree: Tree, split: TrainTestSplit, test_table: EditedTable | None) -> EvaluationSet:
    rows = test_table.frame if test_table else split.test_rows
    return prepare_test_set(encode_test_rows(tree, rows), is_test_table=test_table is not None)


@cached
def run_cross_validation(
    unpruned_tree: Tree, parameters: TreeParameters, *, progress: ProgressReporter
) -> CrossValidationResult | None:
    parameters = resolve_class_weight(parameters, unpruned_tree.dataset)
    with progress("Cross-validating") as on_progress:
        return cross_validate(unpruned_tree.dataset, parameters, unpruned_tree.forced_splits, on_progress)


@cached
def run_permutation_importance(test_set: EvaluationSet, *, progress: ProgressReporter) -> dict[str, float]:
    with progress("Shuffling each column") as on_progress:
        return compute_permutation_importances(test_set, on_progress)


@cached
def resample_root_split(unpruned_tree: Tree, *, progress: ProgressReporter) -> Counter[Split | None]:
    with progress("Resampling the rows") as on_progress:
        return count_root_splits(unpruned_tree, on_progress)
