"""Stratified cross-validation folds that do not depend on the order of the rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.repeats import get_row_groups
from explorer.tree.shuffling import shuffle_dataset_rows

# Whole-number weights up to this total are divided between folds like repeated rows. Other rows are held out whole.
MAX_REPEATED_ROW_COUNT = 1_000_000


class Fold(NamedTuple):
    """A row whose count is divided is in both parts."""

    train_indices: IntArray
    validation_indices: IntArray
    validation_weights: FloatArray

    def get_training_data(self, dataset: Dataset) -> TrainingData:
        if dataset.sample_weights is not None:
            weights = dataset.sample_weights.copy()
            weights[self.validation_indices] -= self.validation_weights
            dataset = replace(dataset, sample_weights=weights)
        return TrainingData(dataset, self.train_indices)


def assign_folds(
    dataset: Dataset,
    row_indices: IntArray,
    fold_count: int,
    evaluated_fold_count: int,
    groups: IntArray | None = None,
) -> list[Fold]:
    """Return folds that each hold out `1 / fold_count` of every class, or no folds for a single row.

    If `evaluated_fold_count` exceeds `fold_count`, whole repetitions with new seeds are added until it is reached.
    `groups` has an id for each dataset row, and rows with equal ids share a fold.
    """
    row_indices, weights = repeat_counted_rows(dataset, row_indices)
    row_weights = np.zeros(dataset.row_count)
    row_weights[row_indices] = weights
    is_repeated = evaluated_fold_count > fold_count
    fold_count = min(fold_count, len(row_indices) if groups is None else len(np.unique(groups[row_indices])))
    evaluated_fold_count = evaluated_fold_count if is_repeated else min(evaluated_fold_count, fold_count)
    folds: list[Fold] = []
    while len(folds) < evaluated_fold_count and fold_count > 1:
        order = shuffle_dataset_rows(dataset, row_indices, seed=len(folds), stratify=True)
        fold_indices = (np.arange(len(order)) if groups is None else pd.factorize(groups[order])[0]) % fold_count
        repeat_counts = np.bincount(order, minlength=dataset.row_count)
        for fold_index in range(min(fold_count, evaluated_fold_count)):
            validation_counts = np.bincount(order[fold_indices == fold_index], minlength=dataset.row_count)
            validation_indices = np.flatnonzero(validation_counts)
            validation_weights = validation_counts[validation_indices] * row_weights[validation_indices]
            folds.append(
                Fold(np.flatnonzero(repeat_counts > validation_counts), validation_indices, validation_weights)
            )
    return folds


def repeat_counted_rows(dataset: Dataset, row_indices: IntArray) -> tuple[IntArray, FloatArray]:
    """Return the observations that folds divide, as dataset rows, and the weight of each."""
    weights = dataset.get_sample_weights(row_indices)
    if dataset.sample_weights is not None and (weights % 1 == 0).all() and weights.sum() <= MAX_REPEATED_ROW_COUNT:
        repeated_indices = np.repeat(row_indices, weights.astype(np.int64))
        return repeated_indices, np.ones(len(repeated_indices))
    return row_indices[weights > 0], weights[weights > 0]


def find_fold_groups(dataset: Dataset) -> IntArray | None:
    """Return the `groups` that keep copies of a row in one fold, or None. A count is judged as that many rows."""
    if dataset.sample_weights is None:
        return get_row_groups(dataset)
    row_indices, _ = repeat_counted_rows(dataset, np.arange(dataset.row_count))
    repeated_dataset = replace(
        dataset,
        feature_matrix=dataset.feature_matrix._replace(values=dataset.feature_values[:, row_indices]),
        target=replace(dataset.target, values=dataset.target.values[row_indices]),
        sample_weights=None,
    )
    if (repeated_groups := get_row_groups(repeated_dataset)) is None:
        return None
    groups = np.zeros(dataset.row_count, np.int64)
    groups[row_indices] = repeated_groups
    return groups
