"""Structural and statistical comparison of trees."""

import math
from collections import Counter, deque
from copy import replace
from dataclasses import dataclass

import numpy as np

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.intervals import compute_sample_size
from explorer.evaluation.metrics import compute_variance
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.fit import fit_dataset
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import ProgressCallback, run_jobs
from explorer.tree.shuffling import shuffle_dataset_rows

SIGNIFICANCE_LEVEL = 0.05
_MIN_ROWS_FOR_Z_TEST = 30
_MAX_CELLS_FOR_100_SUBSAMPLES = 1_000_000


@dataclass(frozen=True, eq=False)
class PairedTestResult:
    disagreement_indices: IntArray  # the rows for which the predictions differ
    is_left_better: bool
    p_value: float

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL


def find_first_difference(left_tree: TreeModel, right_tree: TreeModel) -> tuple[Node, Node] | None:
    """Return the first pair of nodes, in level order, that differ in their split or their predicted class."""
    node_pairs = deque([(left_tree.root, right_tree.root)])
    while node_pairs:
        left, right = node_pairs.popleft()
        if _get_split_key(left) != _get_split_key(right):
            return left, right
        if left.is_leaf and not left_tree.is_regression and left.prediction != right.prediction:
            return left, right
        node_pairs.extend(zip(left.children.values(), right.children.values(), strict=True))
    return None


def _get_split_key(node: Node) -> tuple[str | None, list[str], int | None]:
    """The branch for missing values counts only if training rows determined it."""
    return node.question, list(node.children), node.missing_branch_index if node.has_training_missing else None


def run_paired_test(left: EvaluationSet, right: EvaluationSet) -> PairedTestResult:
    """Compare losses on the same rows: the exact McNemar test for classification, a paired z-test for regression."""
    loss_differences = right.losses - left.losses
    weights = (
        right.weights * (compute_sample_size(right.weights) / right.weights.sum()) if len(right) else right.weights
    )
    if left.tree.is_regression:
        p_value = compute_z_test_p_value(loss_differences, weights)
    else:
        discordant_counts = (round(weights[mask].sum()) for mask in (loss_differences > 0, loss_differences < 0))
        p_value = compute_mcnemar_p_value(*discordant_counts)
    # Class indices can differ between the trees, so compare the labels.
    left_predictions = np.asarray(left.tree.decode_predictions(left.y_pred), object)
    right_predictions = np.asarray(right.tree.decode_predictions(right.y_pred), object)
    disagreement_indices = np.flatnonzero(left_predictions != right_predictions)
    return PairedTestResult(disagreement_indices, bool(loss_differences @ weights > 0), p_value)


def compute_z_test_p_value(differences: FloatArray, weights: FloatArray | None = None) -> float:
    """Return the two-sided p-value for a mean of 0, or 1 if there are too few rows for the normal approximation."""
    weights = np.ones(len(differences)) if weights is None else weights
    if weights.sum() < _MIN_ROWS_FOR_Z_TEST or not differences.any():
        return 1.0
    # The variance of unscaled squared errors can overflow.
    differences = differences / np.abs(differences).max()
    standard_error = math.sqrt(compute_variance(differences, weights) / (weights.sum() - 1))
    return (
        math.erfc(abs(np.average(differences, weights=weights)) / standard_error / math.sqrt(2))
        if standard_error
        else 0.0
    )


def compute_mcnemar_p_value(left_only_count: int, right_only_count: int) -> float:
    """Return the exact two-sided p-value, given the counts of rows that only one of the trees predicts correctly."""
    from scipy.stats import binomtest  # deferred, because the import takes about 0.5 s

    discordant_count = left_only_count + right_only_count
    return float(binomtest(left_only_count, discordant_count).pvalue) if discordant_count else 1.0


def count_root_splits(tree: TreeModel, on_progress: ProgressCallback | None = None) -> Counter[Split | None]:
    """Count the root splits selected on random halves of the training rows. None counts the roots that are leaves."""
    stump_parameters = replace(tree.parameters.without_pruning(), max_depth=1)
    row_indices = shuffle_dataset_rows(tree.dataset, tree.row_indices, 0)
    subsample_size = (len(row_indices) + 1) // 2

    def find_root_split(seed: int, on_progress: ProgressCallback | None, thread_count: int) -> Split | None:
        subsample = np.sort(np.random.default_rng(seed).choice(row_indices, subsample_size, replace=False))
        split = fit_dataset(tree.dataset, stump_parameters, subsample, None, on_progress, thread_count).root.split
        if split is None:
            return None
        # Ignore which categories and missing values happen to occur in the subsample.
        return replace(split, blanks=False, value=None if split.is_multiway else split.value)

    subsample_count = 100 if len(row_indices) * len(tree.features) <= _MAX_CELLS_FOR_100_SUBSAMPLES else 20
    return Counter(run_jobs(find_root_split, range(subsample_count), on_progress))
