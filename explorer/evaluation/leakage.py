"""Target leakage: features that predict the target almost perfectly on their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.dataset.features import infer_column_type
from explorer.tree.fit import fit_dataset
from explorer.tree.parameters import TreeParameters
from explorer.tree.search import NodeSearch

_MIN_ROW_COUNT = 50
_MAX_ROW_COUNT = 2_000
_MIN_ROWS_PER_CLASS = 4
_MAX_FEATURE_COUNT = 200
_MIN_RANK_CORRELATION = 0.999
# A leaking feature removes more than this fraction of the baseline's loss on held-out rows.
_MIN_LOSS_REDUCTION = 0.93


def find_leaking_features(table: pd.DataFrame, target: str, features: Sequence[str], is_regression: bool) -> list[str]:
    row_indices, weights = _sample_rows(table[target], is_regression)
    if len(row_indices) < _MIN_ROW_COUNT:
        return []
    sample = table.iloc[row_indices]
    if len(features) > _MAX_FEATURE_COUNT:
        features = _rank_features_by_gain(sample, target, features, is_regression)[:_MAX_FEATURE_COUNT]
    return [name for name in features if _is_leaking(sample[[name, target]], weights, target, is_regression)]


def _sample_rows(target: pd.Series, is_regression: bool) -> tuple[IntArray, FloatArray]:
    """Return row indices in which the even and the odd ones both cover every class, and the rows that each represents.

    A uniform sample would miss a rare class, and every second row of a table can be the same class.
    """
    row_indices = np.random.default_rng(0).permutation(np.flatnonzero(target.notna()))
    if is_regression or not len(row_indices):
        return row_indices[:_MAX_ROW_COUNT], np.ones(min(len(row_indices), _MAX_ROW_COUNT))
    codes = pd.factorize(target.iloc[row_indices])[0]
    order = np.argsort(codes, kind="stable")
    row_indices, codes, class_sizes = row_indices[order], codes[order], np.bincount(codes)
    quotas = np.maximum(class_sizes * _MAX_ROW_COUNT // len(codes), _MAX_ROW_COUNT // (2 * len(class_sizes)))
    sample_sizes = np.minimum(class_sizes, np.maximum(quotas, _MIN_ROWS_PER_CLASS)) // 2 * 2
    is_sampled = np.arange(len(codes)) - (class_sizes.cumsum() - class_sizes)[codes] < sample_sizes[codes]
    return row_indices[is_sampled], class_sizes[codes[is_sampled]] / sample_sizes[codes[is_sampled]]


def _rank_features_by_gain(table: pd.DataFrame, target: str, features: Sequence[str], is_regression: bool) -> list[str]:
    root = fit_dataset(build_dataset(table, target, list(features), is_regression), TreeParameters(max_depth=0)).root
    candidates = sorted(NodeSearch(root).best_candidates, key=lambda candidate: -candidate.gain)
    return [candidate.split.column for candidate in candidates]


def _is_leaking(table: pd.DataFrame, weights: FloatArray, target: str, is_regression: bool) -> bool:
    """Fit the one feature in `table` on the even rows, and evaluate it on the odd rows."""
    if is_regression and _is_monotonic_copy(table):
        return True
    dataset = build_dataset(table.iloc[::2], target, None, is_regression)
    tree = fit_dataset(dataset, TreeParameters(algorithm="id3", min_samples_leaf=2 if is_regression else 1))
    evaluation_set, weights = build_evaluation_set(tree, table.iloc[1::2]), weights[1::2]
    baseline_loss = tree.compute_losses(tree.root.encoded_prediction, evaluation_set.y_true) @ weights
    return bool(evaluation_set.losses @ weights < (1 - _MIN_LOSS_REDUCTION) * baseline_loss)


def _is_monotonic_copy(table: pd.DataFrame) -> bool:
    """A tree cannot extrapolate, so one outlier among the odd rows hides even an exact copy of a number target."""
    if infer_column_type(table.iloc[:, 0]) != "number" or len(complete_rows := table.dropna()) < _MIN_ROW_COUNT:
        return False
    return bool(abs(complete_rows.astype(float).corr("spearman").to_numpy()[0, 1]) > _MIN_RANK_CORRELATION)
