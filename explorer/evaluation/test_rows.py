"""Checks test rows against the training rows: copies of them, and classes that the tree has never seen."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.errors import TableError
from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.formatting import format_count, format_list, quote_text
from explorer.tree.array_types import BoolArray
from explorer.tree.repeats import (
    MIN_COPY_SHARE_OF_SUBSET,
    assign_group_ids,
    count_groups,
    find_copy_groups,
    get_row_groups,
)

_MAX_P_VALUE = 0.001
# Fewer copies than this share of the test rows cannot move a score by more than that share.
_MIN_OVERLAP_SHARE = 0.02
# A pasted block of training rows at least doubles the overlap that the training rows predict.
_MIN_OVERLAP_RATIO = 2


def prepare_test_set(evaluation_set: EvaluationSet, is_test_table: bool) -> EvaluationSet:
    """Drop the copies of training rows. Raise `TableError` if a test table has none of the tree's classes."""
    tree = evaluation_set.tree
    if not len(evaluation_set):
        return evaluation_set
    if is_test_table and not tree.is_regression and evaluation_set.y_true.min() >= len(tree.classes):
        raise TableError(
            f"The test table's classes, {_list_classes(evaluation_set.classes[len(tree.classes) :])}, do not match "
            f"the training classes, {_list_classes(tree.classes)}. Spell them the same in both tables."
        )
    is_copy = find_training_copies(evaluation_set, is_test_table)
    if not is_copy.any():
        return evaluation_set
    return replace(evaluation_set.select_rows(~is_copy), with_copies=evaluation_set)


def describe_unknown_classes(test_set: EvaluationSet) -> str | None:
    tree = test_set.tree
    if tree.is_regression or not (weight := test_set.weights[test_set.y_true >= len(tree.classes)].sum()):
        return None
    return (
        f"No training row has the class of {format_count(weight, 'test row')}: "
        f"{_list_classes(test_set.classes[len(tree.classes) :])}. "
        f"The tree can only predict {_list_classes(tree.classes)}."
    )


def find_training_copies(evaluation_set: EvaluationSet, is_test_table: bool) -> BoolArray:
    """Mask the rows that equal a training row in every feature and the target, unless chance explains them."""
    tree, dataset = evaluation_set.tree, evaluation_set.tree.dataset
    no_copies = np.zeros(len(evaluation_set), bool)
    feature_indices = [index for index, name in enumerate(tree.features) if name in evaluation_set.rows.columns]
    try:
        test_values = tree.encode_rows(evaluation_set.rows, feature_indices)
    except TableError:  # A column that the tree does not use has another type, so the rows differ.
        return no_copies
    pairs = [(dataset.feature_values[index], test_values[index]) for index in feature_indices]
    pairs.append((dataset.target.values, evaluation_set.y_true))
    columns = [pd.Series(np.concatenate(pair), copy=False) for pair in pairs]
    group_ids = assign_group_ids(columns, dataset.row_count + len(evaluation_set))
    train_ids, test_ids = np.split(group_ids, [dataset.row_count])
    train_sizes, test_sizes = (np.bincount(ids, minlength=count_groups(group_ids)) for ids in (train_ids, test_ids))
    is_copy = train_sizes[test_ids] > 0
    if is_copy.mean() < _MIN_OVERLAP_SHARE:
        return no_copies
    if (test_sizes >= train_sizes).all() and (train_sizes == test_sizes).mean() > 0.5:
        return is_copy  # The test rows contain the training table itself.
    # Held-out rows are judged with their table, as the draw judged them, because fewer rows can look like copies.
    if get_row_groups(dataset, MIN_COPY_SHARE_OF_SUBSET) is not None:
        features = [
            column.astype("category") if dataset.encoders[index].is_categorical else column
            for index, column in zip(feature_indices, columns[:-1], strict=True)
        ]
        if is_test_table or find_copy_groups(features, columns[-1], MIN_COPY_SHARE_OF_SUBSET) is not None:
            return is_copy
    # A new row matches a training row about as often as one training row matches another (Good-Turing). In a small
    # table that may never happen, so the chance of a match between independent columns is a lower bound.
    match_chance = np.prod([np.square(pd.Series(train).value_counts(True, dropna=False)).sum() for train, _ in pairs])
    expected_share = max((train_sizes[train_ids] > 1).mean(), min(dataset.row_count * float(match_chance), 1))
    if is_copy.mean() < _MIN_OVERLAP_RATIO * expected_share:
        return no_copies
    from scipy.special import bdtrc  # deferred, because few tables reach this line and the import is slow

    return is_copy if bdtrc(int(is_copy.sum()) - 1, len(is_copy), expected_share) < _MAX_P_VALUE else no_copies


def _list_classes(classes: tuple[object, ...]) -> str:
    return format_list([quote_text(str(label)) for label in classes])
