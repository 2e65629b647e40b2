import numpy as np
import pytest

from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.folds import assign_folds
from tests.support.strategies import make_mixed_table


@pytest.mark.parametrize("fold_count", [5, 200])
def test_folds_partition_rows_and_are_stratified(fold_count):
    dataset = build_dataset(make_mixed_table(6, 403, is_regression=False), "y", None, is_regression=False)
    row_indices = np.arange(0, 403, 2)
    folds = assign_folds(dataset, row_indices, fold_count, fold_count)
    assert sorted(np.concatenate([fold.validation_indices for fold in folds])) == row_indices.tolist()
    assert all(sorted([*fold.train_indices, *fold.validation_indices]) == row_indices.tolist() for fold in folds)
    counts = [np.bincount(dataset.target.class_indices[fold.validation_indices], minlength=3) for fold in folds]
    assert np.ptp(counts, axis=0).max() <= 1
