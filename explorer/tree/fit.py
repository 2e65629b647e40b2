"""Fit a tree to a table."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import pandas as pd

from explorer.tree.array_types import IntArray
from explorer.tree.builders.selection import create_builder
from explorer.tree.dataset.dataset import Dataset, build_dataset, check_columns
from explorer.tree.dataset.target import is_regression_target
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.dataset.weights import read_sample_weights
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, scale_progress
from explorer.tree.parameters import (
    Algorithm,
    CategoryMode,
    CcpAlpha,
    CcpCost,
    CcpRule,
    ClassWeight,
    Criterion,
    PruningMethod,
    ThresholdMode,
    TieRule,
    TreeParameters,
)
from explorer.tree.pruning.selection import apply_pruning
from explorer.tree.tree import Tree


def fit(
    table: pd.DataFrame,
    target: Hashable,
    *,
    features: Iterable[Hashable] | None = None,
    algorithm: Algorithm = "cart",
    criterion: Criterion | None = None,
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
    min_gain: float = 0.0,
    thresholds: ThresholdMode = "observed",
    categories: CategoryMode = "single",
    ties: TieRule | None = None,
    ccp_alpha: CcpAlpha = 0.0,
    forced: ForcedSplits | None = None,
    sample_weight: Hashable = None,
    class_weight: ClassWeight | None = None,
    max_leaf_nodes: int | None = None,
    timeout: float = 10.0,
    pruning: PruningMethod | None = None,
    validation: pd.DataFrame | None = None,
    confidence: float = 0.25,
    ccp_cost: CcpCost = "impurity",
    ccp_rule: CcpRule = "min",
    fold_count: int | None = None,
) -> Tree:
    """Fit a tree that predicts `target` from `features`, which defaults to all other columns.

    `forced` maps a path of branch labels to the `Question` to use there, or to None for a leaf. `sample_weight` names
    a column of counts or weights. `validation` holds the rows for `pruning="reduced_error"`.
    """
    parameters = TreeParameters(
        algorithm=algorithm,
        criterion=criterion,
        max_depth=max_depth,
        min_samples_split=min_samples_split,
        min_samples_leaf=min_samples_leaf,
        min_gain=min_gain,
        thresholds=thresholds,
        categories=categories,
        ties=ties,
        ccp_alpha=ccp_alpha,
        max_leaf_nodes=max_leaf_nodes,
        class_weight=class_weight,
        timeout=timeout,
        pruning=pruning,
        confidence=confidence,
        ccp_cost=ccp_cost,
        ccp_rule=ccp_rule,
        fold_count=fold_count,
    )
    if validation is not None and pruning != "reduced_error":
        raise ValueError(f"validation requires pruning='reduced_error'; got pruning={pruning!r}.")
    if not isinstance(sample_weight, Hashable):
        raise ValueError(f"sample_weight must be the name of a column; got a {type(sample_weight).__name__}.")
    check_columns(table, [target] if sample_weight is None else [target, sample_weight])
    total_weight = None
    if sample_weight is not None:
        # A row of weight 0 is absent from the table that the weights describe, and so are its class and categories.
        table = table[table[target].notna()]
        weights = read_sample_weights(table[sample_weight])
        table, total_weight = table[weights > 0] if weights.any() else table, float(weights.sum())
    is_regression = criterion == "squared_error" if criterion else is_regression_target(table[target], total_weight)
    dataset = build_dataset(table, target, features, is_regression, sample_weight)
    tree = fit_dataset(dataset, parameters, forced_splits=forced, validation=validation)
    if tree.rejected_paths:
        raise ValueError(
            f"forced[{tree.rejected_paths[0]}] cannot be applied: the tree has no node at that path, "
            "or the split does not divide the node's rows."
        )
    return tree


def fit_dataset(
    dataset: Dataset,
    parameters: TreeParameters,
    row_indices: IntArray | None = None,
    forced_splits: ForcedSplits | None = None,
    on_progress: ProgressCallback | None = None,
    thread_count: int = DEFAULT_THREAD_COUNT,
    validation: pd.DataFrame | None = None,
) -> Tree:
    """Build a tree on `row_indices`, or on every row, and prune it."""
    stage_count = 2 if parameters.ccp_alpha == "auto" else 1
    on_growth_progress = scale_progress(on_progress, 0, stage_count)
    tree = grow_tree(dataset, parameters, row_indices, forced_splits, on_growth_progress, thread_count)
    on_pruning_progress = scale_progress(on_progress, 1, stage_count) if stage_count > 1 else None
    return apply_pruning(tree, parameters, validation, on_pruning_progress, thread_count)


def grow_tree(
    dataset: Dataset,
    parameters: TreeParameters,
    row_indices: IntArray | None = None,
    forced_splits: ForcedSplits | None = None,
    on_progress: ProgressCallback | None = None,
    thread_count: int = DEFAULT_THREAD_COUNT,
) -> Tree:
    """Build the unpruned tree on `row_indices`, or on every row."""
    algorithm, target, forced_splits = parameters.algorithm, dataset.target, dict(forced_splits or {})
    if target.is_regression and not parameters.supports_regression:
        raise ValueError(
            f"algorithm={algorithm!r} predicts classes, but {target.name!r} is a number target. Use algorithm='cart'."
        )
    if forced_splits and not parameters.supports_forced_splits:
        raise ValueError(f"forced cannot be combined with algorithm={algorithm!r}.")
    parameters = replace(parameters.without_pruning(), criterion=parameters.resolve_criterion(target.is_regression))
    builder = create_builder(parameters, forced_splits, thread_count)
    return Tree(dataset, parameters, builder.build_tree(TrainingData(dataset, row_indices), on_progress), forced_splits)
