"""Seeded shuffles that depend on the rows' values and not on their order.

The two hash functions cannot be merged or changed. A saved project stores only a seed, so `_hash_table_rows` determines
its test rows, and `_hash_dataset_rows` determines its folds and therefore its automatic alpha.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.features import FeatureEncoder, factorize_as_text, infer_column_type
from explorer.tree.kernels.compilation import HASH_MULTIPLIER


def shuffle_table_rows(table: pd.DataFrame, seed: int, strata: IntArray) -> IntArray:
    """Return the row indices sorted by `strata`, and shuffled within each stratum."""
    return _shuffle_by_hash(_hash_table_rows(table), seed, strata)


def shuffle_dataset_rows(dataset: Dataset, row_indices: IntArray, seed: int, stratify: bool = False) -> IntArray:
    """Return `row_indices` shuffled, and then sorted by class if `stratify` is true."""
    # NumPy's stable sort of int16 is a radix sort.
    strata = dataset.target.class_indices[row_indices].astype(np.int16) if stratify else None
    return row_indices[_shuffle_by_hash(_hash_dataset_rows(dataset, row_indices), seed, strata)]


def _shuffle_by_hash(hashes: NDArray[np.uint64], seed: int, strata: NDArray[np.integer] | None) -> IntArray:
    order = np.random.default_rng(seed).permutation(np.argsort(hashes))
    return order if strata is None else order[np.argsort(strata[order], kind="stable")]


def _hash_table_rows(table: pd.DataFrame) -> NDArray[np.uint64]:
    hashes, values = np.zeros(len(table), np.uint64), np.empty(len(table))
    for name, column in table.items():
        if infer_column_type(column) == "text":
            # Not the encoder's codes, which depend on a declared order and on what counts as missing.
            codes, labels = factorize_as_text(column)
            ranks = {label: rank for rank, label in enumerate(sorted(set(labels)))}
            np.array([*map(ranks.get, labels), np.nan]).take(codes, out=values, mode="wrap")
        else:
            FeatureEncoder.fit(name, column, values)
        # NaN has many bit patterns, so replace them all by one.
        hashes = pd.util.hash_array(hashes) + np.where(np.isnan(values), np.nan, values).view(np.uint64)
    return pd.util.hash_array(hashes)


def _hash_dataset_rows(dataset: Dataset, row_indices: IntArray) -> NDArray[np.uint64]:
    columns = [(dataset.target.values, not dataset.target.is_regression)]
    columns += zip(dataset.feature_values, dataset.feature_matrix.is_categorical, strict=True)
    hashes = np.zeros(len(row_indices), np.int64)
    for column, is_categorical in columns:
        values = column[row_indices]
        hashes += _compact_codes(values) if is_categorical else values.view(np.int64)
        hashes ^= (hashes >> 32) & 0xFFFFFFFF
        hashes *= HASH_MULTIPLIER
    return hashes.view(np.uint64)


def _compact_codes(codes: FloatArray) -> IntArray:
    """Renumber codes consecutively, missing values first, so that categories of unselected rows have no effect."""
    indices = np.fmax(codes + 1, 0).astype(np.int64)
    return (np.bincount(indices) > 0).cumsum()[indices]
