"""The results and the actions of the Prune page."""

from typing import Literal

import pandas as pd

from explorer.errors import TableError
from explorer.evaluation import curves
from explorer.evaluation.curves import ErrorCurve
from explorer.evaluation.evaluation_set import EvaluationSet, build_evaluation_set
from explorer.explanation.pruning.alpha_table import build_alpha_table
from explorer.explanation.pruning.timeline import PruningTimeline, create_preview_pruner
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.stages.model import resolve_class_weight
from explorer.project.state import Project
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parameters import CcpCost, TreeParameters
from explorer.tree.pruning.alpha_selection import CrossValidatedPruner, PruningCurve, compute_pruning_curve
from explorer.tree.pruning.cost_complexity import CostComplexityPruner
from explorer.tree.pruning.protocol import Pruner

type SizeAxis = Literal["depth", "leaves"]

# Cross-validation of more values than this takes seconds, so the page opens without it.
_MAX_QUICK_VALUE_COUNT = 1_000_000
_NESTED_FIT_FACTOR = 1_000
_REFIT_FACTOR = 10


def get_greedy_analysis(analysis: Analysis) -> Analysis:
    """Return `analysis`, or the greedy tree of the same depth in place of an optimal tree, which is never pruned."""
    if analysis.parameters.algorithm == "optimal":
        analysis = analysis.replace_parameters(algorithm="cart")
    return analysis.replace_state(forced_splits=(), optimal_search=None) if analysis.state.optimal_search else analysis


def is_cross_validation_quick(analysis: Analysis, is_refitted: bool = False) -> bool:
    """`is_refitted` is true if each point of a curve needs its own fits of the whole recipe."""
    dataset, factor = analysis.dataset, 1
    if is_refitted:
        factor = _NESTED_FIT_FACTOR if analysis.parameters.ccp_alpha == "auto" else _REFIT_FACTOR
    return dataset.row_count * len(dataset.encoders) * factor <= _MAX_QUICK_VALUE_COUNT


def get_pruning_curve(analysis: Analysis, allow_slow: bool) -> PruningCurve | None:
    """Return None if the curve is not known yet, would be slow to compute, and `allow_slow` is false."""
    if isinstance(pruner := analysis.pruned_tree.pruner, CrossValidatedPruner):
        return pruner.curve
    if not (allow_slow or is_cross_validation_quick(analysis)):
        return None
    parameters = analysis.parameters
    return _compute_pruning_curve(
        analysis.unpruned_tree, parameters.ccp_cost, parameters.fold_count, progress=analysis.progress
    )


def get_timeline(analysis: Analysis, allow_slow: bool) -> PruningTimeline:
    """Without a pruner, return the whole cost-complexity path."""
    tree, parameters = analysis.pruned_tree, analysis.parameters
    pruner = tree.pruner or create_preview_pruner(parameters.ccp_cost)
    if isinstance(pruner, CostComplexityPruner):
        # The user picks alpha while looking at this curve, so it has no test error.
        curve, is_full_tree_best = (
            get_pruning_curve(analysis, allow_slow),
            not tree.pruner and parameters.ccp_alpha == "auto",
        )
        return _build_timeline(tree.unpruned_tree, pruner, None, curve, is_full_tree_best)
    return _build_timeline(tree.unpruned_tree, pruner, _get_test_set(analysis, tree.unpruned_tree), None)


def get_alpha_table(analysis: Analysis, curve: PruningCurve | None) -> pd.DataFrame:
    return _build_alpha_table(analysis.unpruned_tree, analysis.parameters.ccp_cost, curve)


def get_size_curve(analysis: Analysis, axis: SizeAxis, is_cross_validated: bool) -> ErrorCurve:
    """The curve covers every size, whatever limits the project's own tree has."""
    unlimited = analysis.replace_parameters(max_depth=None, max_leaf_nodes=None, pruning=None, ccp_alpha=0.0)
    tree, parameters = unlimited.unpruned_tree, unlimited.parameters
    # The test set of the unlimited tree stays the same when a size is picked, and so does this cache key.
    test_set = _get_test_set(unlimited, tree)
    return _compute_size_curve(tree, parameters, axis, test_set, is_cross_validated, progress=analysis.progress)


def get_learning_curve(analysis: Analysis) -> ErrorCurve | None:
    tree = analysis.unpruned_tree
    parameters = resolve_class_weight(analysis.parameters, analysis.dataset)
    return _compute_learning_curve(tree, parameters, _get_test_set(analysis, tree), progress=analysis.progress)


def choose_size(analysis: Analysis, axis: SizeAxis, value: float, is_chosen_on_test_rows: bool) -> Project:
    """Replace every rule for the size with a depth limit, or for the axis "leaves" with an alpha."""
    return actions.set_parameters(
        analysis.project,
        max_depth=int(value) if axis == "depth" else None,
        max_leaf_nodes=None,
        pruning=None,
        ccp_alpha=0.0 if axis == "depth" else value,
        chosen_on_test_rows=is_chosen_on_test_rows,
    )


def _get_test_set(analysis: Analysis, tree: TreeModel) -> EvaluationSet | None:
    """Return the project's test set, or None if it lacks a column that the larger `tree` needs."""
    try:
        test_set = analysis.test_set
    except TableError:
        return None
    return test_set if set(tree.used_features) <= set(test_set.rows.columns) else None


@cached
def _compute_pruning_curve(
    tree: TreeModel, cost: CcpCost, fold_count: int | None, *, progress: ProgressReporter
) -> PruningCurve:
    with progress("Cross-validating each size") as on_progress:
        return compute_pruning_curve(tree, on_progress, cost=cost, fold_count=fold_count)


@cached
def _build_timeline(
    tree: TreeModel,
    pruner: Pruner,
    test_set: EvaluationSet | None,
    curve: PruningCurve | None,
    is_full_tree_best: bool = False,
) -> PruningTimeline:
    test_rows = curves.route_evaluation_set(build_evaluation_set(tree, test_set.rows)) if test_set else None
    timeline = PruningTimeline(tree, pruner, test_rows, curve, is_full_tree_best)
    _ = timeline.errors  # computed now, so that the cache counts its size
    return timeline


_build_alpha_table = cached(build_alpha_table)


@cached
def _compute_size_curve(
    tree: TreeModel,
    parameters: TreeParameters,
    axis: SizeAxis,
    test_set: EvaluationSet | None,
    is_cross_validated: bool,
    *,
    progress: ProgressReporter,
) -> ErrorCurve:
    test_rows = test_set.rows if test_set else None
    with progress("Scoring each size") as on_progress:
        if parameters.algorithm == "c45":
            return curves.compute_refitted_depth_curve(tree, parameters, test_rows, is_cross_validated, on_progress)
        return curves.compute_size_curve(tree, parameters, axis, test_rows, is_cross_validated, on_progress)


@cached
def _compute_learning_curve(
    tree: TreeModel, parameters: TreeParameters, test_set: EvaluationSet | None, *, progress: ProgressReporter
) -> ErrorCurve | None:
    with progress("Fitting on fewer rows") as on_progress:
        return curves.compute_learning_curve(tree, parameters, test_set.rows if test_set else None, on_progress)
