"""Build the binary tree of a given depth with the fewest training errors, starting from the greedy tree."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

import numpy as np

from explorer.tree.builders.breadth_first import BreadthFirstTreeBuilder
from explorer.tree.builders.optimal_orderings import EncodedProblem, NodeOrderings, encode_problem
from explorer.tree.builders.optimal_search import OptimalSearch, Subtree
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.kernels.optimal_bounds import INFINITE_COST
from explorer.tree.model.arrays import TreeArrays
from explorer.tree.model.node import Node
from explorer.tree.model.split import ForcedSplits, NodePath, Split
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import DEFAULT_THREAD_COUNT, ProgressCallback, WorkerPool
from explorer.tree.parameters import TreeParameters

_POLL_INTERVAL_SECONDS = 0.05


@dataclass(frozen=True)
class OptimalTreeBuilder:
    parameters: TreeParameters
    thread_count: int = DEFAULT_THREAD_COUNT

    def build_tree(self, data: TrainingData, on_progress: ProgressCallback | None = None) -> TreeArrays:
        depth = self.parameters.max_depth
        greedy_tree = self._build_greedy_tree(data)
        if not depth or not greedy_tree.root.impurity or not data.dataset.encoders:
            return replace(greedy_tree.arrays, is_optimal=True)
        encoded = encode_problem(greedy_tree, depth)
        subtree, is_optimal = self._run_search(encoded, greedy_tree.root, depth, on_progress)

        # The search leaves each last split to the ordinary splitter, which finds it by misclassification error.
        splits = _collect_splits(subtree, ())
        stump_limits = {(*path, label): None for path in _list_stump_paths(subtree, ()) for label in ("True", "False")}
        error_tree = self._build_greedy_tree(data, splits | stump_limits, criterion="error", ties="first")
        arrays = self._build_greedy_tree(data, get_tree_splits(error_tree, depth)).arrays
        return replace(arrays, is_optimal=is_optimal)

    def _build_greedy_tree(
        self, data: TrainingData, forced_splits: ForcedSplits | None = None, **changes: str
    ) -> TreeModel:
        parameters = replace(self.parameters, algorithm="cart", **changes)  # type: ignore[arg-type]
        arrays = BreadthFirstTreeBuilder(parameters, forced_splits or {}, self.thread_count).build_tree(data)
        return TreeModel(data.dataset, parameters, arrays, {})

    def _run_search(
        self, encoded: EncodedProblem, greedy_root: Node, depth: int, on_progress: ProgressCallback | None
    ) -> tuple[Subtree, bool]:
        """Search on other threads, so that this one can report progress and enforce the timeout."""
        timeout, stop_flag = self.parameters.timeout, encoded.problem.stop_flag
        with WorkerPool(self.thread_count) as pool, ThreadPoolExecutor(1) as executor:
            search = OptimalSearch(encoded, pool)
            search.warm_up_kernels()
            start_time = time.monotonic()
            future = executor.submit(_improve_greedy_subtree, search, encoded, encoded.root, greedy_root, depth)
            try:
                while (remaining := start_time + timeout - time.monotonic()) > 0:
                    if wait([future], min(remaining, _POLL_INTERVAL_SECONDS)).done:
                        return future.result(), True
                    if on_progress:
                        on_progress(min(max(1 - remaining / timeout, search.completed_fraction), 1))
            finally:
                stop_flag[0] = True
            return future.result(), False


def get_tree_splits(tree: TreeModel, max_depth: int) -> dict[NodePath, Split | None]:
    """Return the forced splits that reproduce `tree`. A pure leaf and one at `max_depth` stop by themselves."""
    return {node.path: node.split for node in tree.nodes if node.impurity and node.depth < max_depth}


def _improve_greedy_subtree(
    search: OptimalSearch, encoded: EncodedProblem, node: NodeOrderings, greedy_node: Node, depth: int
) -> Subtree:
    """Work from the bottom up, where searches are short, so that a timeout keeps the gains made so far."""
    if greedy_node.is_leaf or depth == 1:
        initial = search.improve_subtree(node, 1, Subtree(INFINITE_COST))
    else:
        greedy_children = list(greedy_node.children.values())
        true_rows = encoded.row_indices.searchsorted(greedy_children[0].row_indices)
        sides = search.partition_node(node, (2 * true_rows).astype(np.uint32))
        children = tuple(
            _improve_greedy_subtree(search, encoded, side, child, depth - 1)
            for side, child in zip(sides, greedy_children, strict=True)
        )
        initial = Subtree(sum(child.cost for child in children), greedy_node.split, children)
    return search.improve_subtree(node, depth, initial) if depth > 1 else initial


def _collect_splits(subtree: Subtree, path: NodePath) -> dict[NodePath, Split | None]:
    splits: dict[NodePath, Split | None] = {path: subtree.split} if subtree.split else {}
    for label, child in zip(("True", "False"), subtree.children, strict=False):
        splits |= _collect_splits(child, (*path, label))
    return splits


def _list_stump_paths(subtree: Subtree, path: NodePath) -> list[NodePath]:
    if not subtree.split:
        return [path]
    branches = zip(("True", "False"), subtree.children, strict=True)
    return [stump_path for label, child in branches for stump_path in _list_stump_paths(child, (*path, label))]
