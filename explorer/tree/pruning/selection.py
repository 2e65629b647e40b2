"""Apply the pruning method that a set of parameters asks for."""

import pandas as pd

from explorer.tree.folds import assign_folds, find_fold_groups
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback
from explorer.tree.parameters import TreeParameters
from explorer.tree.pruning.alpha_selection import CrossValidatedPruner, compute_pruning_curve, regrow_tree
from explorer.tree.pruning.c45 import C45Pruner
from explorer.tree.pruning.cost_complexity import CostComplexityPruner
from explorer.tree.pruning.description_length import DescriptionLengthPruner
from explorer.tree.pruning.pessimistic import PessimisticPruner
from explorer.tree.pruning.reduced_error import ReducedErrorPruner
from explorer.tree.pruning.validation import apply_class_weights, route_dataset_rows, route_table_rows
from explorer.tree.tree import Tree

# Without validation rows of its own, reduced-error pruning holds out one of this many folds.
_REDUCED_ERROR_FOLD_COUNT = 3


def apply_pruning(
    tree: Tree,
    parameters: TreeParameters,
    validation: pd.DataFrame | None = None,
    on_progress: ProgressCallback | None = None,
    thread_count: int = DEFAULT_THREAD_COUNT,
) -> Tree:
    """Return the unpruned `tree` after the pruning that `parameters` ask for."""
    if validation is not None and parameters.pruning != "reduced_error":
        raise ValueError(f"validation requires pruning='reduced_error'; got pruning={parameters.pruning!r}.")
    if parameters.algorithm == "c45":
        return tree.apply_pruner(C45Pruner(parameters.confidence), parameters)
    match parameters.pruning:
        case "auto":
            return tree.apply_pruner(DescriptionLengthPruner(), parameters)
        case "pessimistic":
            return tree.apply_pruner(PessimisticPruner(parameters.confidence), parameters)
        case "reduced_error" if validation is not None:
            rows = apply_class_weights(tree, route_table_rows(tree, validation))
            return tree.apply_pruner(ReducedErrorPruner(rows), parameters)
        case "reduced_error":
            return _regrow_and_reduce_error(tree, parameters, on_progress, thread_count)
    if parameters.ccp_alpha == "auto":
        curve = compute_pruning_curve(tree, on_progress, thread_count, parameters.ccp_cost, parameters.fold_count)
        alpha = float(curve.alphas[curve.select_index(parameters.ccp_rule)])
        pruner: CostComplexityPruner = CrossValidatedPruner(alpha, parameters.ccp_cost, curve=curve)
    else:
        pruner = CostComplexityPruner(parameters.ccp_alpha, parameters.ccp_cost)
    return tree.apply_pruner(pruner, parameters) if pruner.alpha else tree


def _regrow_and_reduce_error(
    tree: Tree, parameters: TreeParameters, on_progress: ProgressCallback | None, thread_count: int
) -> Tree:
    """Hold out a third of the tree's rows, grow a tree on the others, and prune that one."""
    folds = assign_folds(tree.dataset, tree.row_indices, _REDUCED_ERROR_FOLD_COUNT, 1, find_fold_groups(tree.dataset))
    if not folds:
        return tree
    [fold] = folds
    tree = regrow_tree(tree, fold, on_progress, thread_count)
    rows = apply_class_weights(tree, route_dataset_rows(tree, fold.validation_indices, fold.validation_weights))
    return tree.apply_pruner(ReducedErrorPruner(rows), parameters)
