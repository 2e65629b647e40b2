"""Choose the cost-complexity alpha by cross-validation on the training rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.builders.selection import create_builder
from explorer.tree.folds import Fold, assign_folds, repeat_counted_rows
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, run_jobs
from explorer.tree.parameters import CcpCost, CcpRule
from explorer.tree.pruning.cost_complexity import CostComplexityPruner, find_collapse_alphas
from explorer.tree.pruning.costs import (
    RELATIVE_TOLERANCE,
    NodeCosts,
    build_node_costs,
    compute_leaf_count_costs,
    compute_training_errors,
)
from explorer.tree.pruning.validation import apply_class_weights, estimate_losses, route_dataset_rows, sum_pruned_losses


class _FoldSchedule(NamedTuple):
    max_row_count: float
    fold_count: int
    evaluated_fold_count: int


# Scores on a small table are noisy and cheap, so its cross-validation is repeated.
_FOLD_SCHEDULES = (
    _FoldSchedule(2_000, 10, 30),
    _FoldSchedule(20_000, 10, 10),
    _FoldSchedule(200_000, 5, 5),
    _FoldSchedule(np.inf, 4, 1),
)
# Below this many values a fold is mostly Python code, so threads would only contend for the GIL.
_MIN_PARALLEL_VALUES = 25_000


@dataclass(frozen=True, eq=False)
class PruningCurve:
    """One element for each tree on the pruning path, from the unpruned tree. Losses are error rates or MSE."""

    alphas: FloatArray
    leaf_counts: IntArray
    training_losses: FloatArray
    validation_losses: FloatArray
    standard_errors: FloatArray  # of `validation_losses`
    loss_scale: float  # the loss that has a score of 0
    method: str

    @property
    def training_scores(self) -> FloatArray:
        """Accuracy or R²."""
        return 1 - self.training_losses / self.loss_scale

    @property
    def validation_scores(self) -> FloatArray:
        return 1 - self.validation_losses / self.loss_scale

    @property
    def best_index(self) -> int:
        return self.select_index("min")

    @property
    def best_alpha(self) -> float:
        return float(self.alphas[self.best_index])

    def select_index(self, rule: CcpRule) -> int:
        """Return the smallest tree that has the least validation loss, or is within one standard error of it."""
        max_loss = self.validation_losses.min()
        if rule == "one_se":
            max_loss += self.standard_errors[self.best_index]
        return int(np.flatnonzero(self.validation_losses <= max_loss * (1 + RELATIVE_TOLERANCE))[-1])

    def find_index(self, tree: TreeModel) -> int:
        """Return the index whose leaf count is nearest to that of `tree`."""
        return int(np.abs(self.leaf_counts - tree.leaf_count).argmin())


@dataclass(frozen=True, kw_only=True)
class CrossValidatedPruner(CostComplexityPruner):
    curve: PruningCurve  # on which `alpha` was chosen


def compute_pruning_curve(
    tree: TreeModel,
    on_progress: ProgressCallback | None = None,
    thread_count: int = DEFAULT_THREAD_COUNT,
    cost: CcpCost = "impurity",
    fold_count: int | None = None,
) -> PruningCurve:
    """Build one tree for each fold, and score it at every alpha on the pruning path of `tree.unpruned_tree`."""
    tree = tree.unpruned_tree
    dataset = tree.dataset
    row_count = len(repeat_counted_rows(dataset, tree.row_indices)[0])
    path = PruningPath(tree, cost)
    alphas = path.choose_alphas()
    fold_alphas = get_fold_alphas(alphas)
    schedule = next(schedule for schedule in _FOLD_SCHEDULES if row_count <= schedule.max_row_count)
    if fold_count:
        schedule = _FoldSchedule(row_count, fold_count, fold_count)
    folds = assign_folds(dataset, np.sort(tree.row_indices), schedule.fold_count, schedule.evaluated_fold_count)

    def evaluate_fold(fold: Fold, on_progress: ProgressCallback | None, thread_count: int) -> FloatArray:
        fold_tree = regrow_tree(tree, fold, on_progress, thread_count)
        fold_path = PruningPath(fold_tree, cost)
        rows = route_dataset_rows(fold_tree, fold.validation_indices, fold.validation_weights)
        rows = apply_class_weights(fold_tree, rows)
        return sum_pruned_losses(fold_tree, rows, lambda costs: fold_path.compute_total_costs(costs, fold_alphas))

    if len(tree.row_indices) * len(dataset.encoders) < _MIN_PARALLEL_VALUES:
        thread_count = 1
    training_errors = path.compute_total_costs(build_node_costs(tree, compute_training_errors(tree)), alphas)
    training_losses = validation_losses = training_errors / tree.fit_weights[0]
    standard_errors = np.zeros(len(alphas))
    if folds:
        moments = np.sum(run_jobs(evaluate_fold, folds, on_progress, thread_count), axis=0)
        # Repeating the folds scores the same rows again, so it does not enlarge the sample.
        sample_size = row_count * min(schedule.evaluated_fold_count / schedule.fold_count, 1)
        validation_losses, standard_errors = estimate_losses(moments, sample_size)
    if schedule.evaluated_fold_count > 1:
        method = f"{min(schedule.fold_count, row_count)}-fold cross-validation"
    else:
        method = "a validation quarter of the training rows"
    return PruningCurve(
        alphas=alphas,
        leaf_counts=path.count_leaves(alphas),
        training_losses=training_losses,
        validation_losses=validation_losses,
        standard_errors=standard_errors,
        loss_scale=(tree.root.impurity or 1.0) if tree.is_regression else 1.0,
        method=method,
    )


def regrow_tree[T: TreeModel](tree: T, fold: Fold, on_progress: ProgressCallback | None, thread_count: int) -> T:
    """Grow a tree like the unpruned `tree`, on the training rows of `fold`."""
    data = fold.get_training_data(tree.dataset)
    arrays = create_builder(tree.parameters, tree.forced_splits, thread_count).build_tree(data, on_progress)
    return type(tree)(data.dataset, tree.parameters, arrays, tree.forced_splits)


def get_fold_alphas(alphas: FloatArray) -> FloatArray:
    """The last alpha represents the smallest tree, which may need a larger alpha in a fold."""
    return np.append(alphas[:-1], np.finfo(float).max) if len(alphas) > 1 else alphas


class PruningPath:
    """Evaluates a tree at many alphas without creating the pruned trees."""

    def __init__(self, tree: TreeModel, cost: CcpCost) -> None:
        self._tree = tree
        self._collapse_alphas = find_collapse_alphas(tree, cost)
        self._descending_order = np.argsort(-self._collapse_alphas, kind="stable")

    def find_critical_alphas(self) -> FloatArray:
        """Return the alpha from which each tree on the path is the pruned tree, without that of the unpruned tree."""
        alphas = np.unique(self._collapse_alphas[np.isfinite(self._collapse_alphas)])
        return alphas[np.append(alphas[1:], np.inf) > alphas * (1 + RELATIVE_TOLERANCE)]

    def choose_alphas(self) -> FloatArray:
        """Return one alpha for each tree on the path: the geometric mean of the interval that produces it."""
        lower = self.find_critical_alphas()
        if not len(lower):
            return np.zeros(1)
        upper = np.append(lower[1:], 4 * lower[-1] or 1.0)
        return np.append(0.0, np.where(lower > 0, np.sqrt(lower) * np.sqrt(upper), upper / 2))

    def count_leaves(self, alphas: FloatArray) -> IntArray:
        return self.compute_total_costs(compute_leaf_count_costs(self._tree), alphas).astype(np.int64)

    def compute_total_costs(self, costs: NodeCosts, alphas: FloatArray) -> FloatArray:
        """Return the cost of the tree that each alpha keeps. An alpha of 0 keeps even the splits with no gain."""
        order = self._descending_order
        kept_counts = np.searchsorted(-self._collapse_alphas[order], -np.where(alphas > 0, alphas, -1.0))
        return np.maximum(costs.leaf_costs[0] + np.append(0.0, costs.changes[order].cumsum())[kept_counts], 0)
