"""Choose the builder for a set of parameters."""

from explorer.tree.builders.best_first import BestFirstTreeBuilder
from explorer.tree.builders.breadth_first import BreadthFirstTreeBuilder
from explorer.tree.builders.c45 import C45TreeBuilder
from explorer.tree.builders.optimal import OptimalTreeBuilder
from explorer.tree.builders.protocol import TreeBuilder
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parameters import TreeParameters


def create_builder(parameters: TreeParameters, forced_splits: ForcedSplits, thread_count: int) -> TreeBuilder:
    """Return the builder for a fit. The folds that choose its alpha use the same one."""
    if parameters.algorithm == "optimal":
        return OptimalTreeBuilder(parameters, thread_count)
    if parameters.algorithm == "c45":
        return C45TreeBuilder(parameters, forced_splits, thread_count)
    if parameters.max_leaf_nodes is not None:
        return BestFirstTreeBuilder(parameters, forced_splits, thread_count)
    return BreadthFirstTreeBuilder(parameters, forced_splits, thread_count)
