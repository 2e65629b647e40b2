"""Stage 4: encode the training rows, fit the tree and prune it."""

from dataclasses import replace
from typing import Any

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.project.cache import cached
from explorer.project.progress import ProgressReporter
from explorer.project.stages.roles import ColumnRoles
from explorer.project.stages.split import TrainTestSplit
from explorer.tables.roles import find_target_problem
from explorer.tree.dataset.dataset import Dataset, build_dataset
from explorer.tree.fit import grow_tree
from explorer.tree.model.split import ForcedSplits, NodePath, Split
from explorer.tree.parameters import TreeParameters
from explorer.tree.pruning.selection import apply_pruning
from explorer.tree.tree import Tree


@cached
def encode_training_rows(split: TrainTestSplit, roles: ColumnRoles, *, progress: ProgressReporter) -> Dataset:
    frame = split.table.frame
    if problem := find_target_problem(frame[roles.target]):
        raise TableError(f"The target {quote_text(roles.target)} {problem.message}, or choose another target.")
    if not split.train_mask.any():
        raise TableError("No rows are left to train on; hold fewer out on the Accuracy page.")
    with progress("Sorting the columns"):
        weight_names = [roles.weight] if roles.weight else []
        rows = frame[[*roles.features, *weight_names, roles.target]][split.train_mask]
        return build_dataset(rows, roles.target, None, roles.is_regression, sample_weight=roles.weight)


def resolve_parameters(parameters: TreeParameters, is_regression: bool) -> TreeParameters:
    if is_regression:
        if not parameters.supports_regression:
            parameters = parameters.update(algorithm="cart", pruning="auto")
        pruning = "auto" if parameters.pruning == "pessimistic" else parameters.pruning
        parameters = parameters.update(pruning=pruning, class_weight=None, ccp_cost="impurity")
    return replace(parameters, criterion=parameters.resolve_criterion(is_regression))


def get_labels_by_text(dataset: Dataset) -> dict[str, Any]:
    return {str(label): label for label in dataset.target.classes}


def resolve_class_weight(parameters: TreeParameters, dataset: Dataset) -> TreeParameters:
    """Key the class weights by label, and drop those of classes that `dataset` does not have."""
    if not isinstance(parameters.class_weight, tuple):
        return parameters
    labels = get_labels_by_text(dataset)
    weights = tuple((labels[str(key)], weight) for key, weight in parameters.class_weight if str(key) in labels)
    return replace(parameters, class_weight=weights)


def fit_unpruned_tree(
    dataset: Dataset, parameters: TreeParameters, forced_splits: ForcedSplits, *, progress: ProgressReporter
) -> Tree:
    """Ignore the pruning parameters, so that all of their values share one fit."""
    parameters = resolve_class_weight(parameters, dataset).without_pruning()
    return _fit_tree(dataset, parameters, tuple(forced_splits.items()), progress=progress)


def prune_tree(unpruned_tree: Tree, parameters: TreeParameters, *, progress: ProgressReporter) -> Tree:
    return _prune_tree(unpruned_tree, resolve_class_weight(parameters, unpruned_tree.dataset), progress=progress)


@cached
def _fit_tree(
    dataset: Dataset,
    parameters: TreeParameters,
    forced_splits: tuple[tuple[NodePath, Split | None], ...],
    *,
    progress: ProgressReporter,
) -> Tree:
    with progress("Growing the tree") as on_progress:
        return grow_tree(dataset, parameters, forced_splits=dict(forced_splits), on_progress=on_progress)


@cached
def _prune_tree(unpruned_tree: Tree, parameters: TreeParameters, *, progress: ProgressReporter) -> Tree:
    title = "Choosing the size by cross-validation" if parameters.ccp_alpha == "auto" else "Pruning the tree"
    with progress(title) as on_progress:
        return apply_pruning(unpruned_tree, parameters, on_progress=on_progress)


@cached
def mark_optimal(tree: Tree) -> Tree:
    return replace(tree, arrays=replace(tree.arrays, is_optimal=True))


@cached
def apply_cutoff(tree: Tree, label: Any, cutoff: float) -> Tree:
    return tree.apply_cutoff(label, cutoff)
