"""The optimal search for the Compare page, limited so that one user's search leaves the server to the others."""

import threading
from dataclasses import replace

from explorer.explanation.optimality import has_fewer_errors
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.comparison import TreeComparison
from explorer.project.progress import ProgressReporter
from explorer.tree.builders.optimal import get_tree_splits
from explorer.tree.fit import grow_tree
from explorer.tree.parallel import DEFAULT_THREAD_COUNT
from explorer.tree.tree import Tree

# Long searches run one at a time and leave a core free. One that ends within this time does not queue for them.
_SHORT_SEARCH_SECONDS = 0.5
_QUEUE_POLL_SECONDS = 0.25
_THREAD_COUNT = max(DEFAULT_THREAD_COUNT - 1, 1)
_LONG_SEARCH_LOCK = threading.Lock()


def compare_with_optimal(analysis: Analysis, depth: int, timeout: float) -> TreeComparison:
    """The left tree is unpruned CART at `depth`. The right analysis holds the search's tree as forced splits."""
    # The greedy tree gets only the parameters that the optimal search also takes.
    parameters = analysis.state.parameters.update(algorithm="optimal", max_depth=depth).update(algorithm="cart")
    greedy = analysis.replace_state(parameters=parameters, forced_splits=(), cutoff=None, error_costs=None)
    tree = _search_tree(greedy.unpruned_tree, timeout, progress=analysis.progress)
    # In a tie the search may return another tree, which would suggest a difference where there is none.
    is_better = has_fewer_errors(tree, greedy.tree) or tree.leaf_count < greedy.tree.leaf_count
    splits = get_tree_splits(tree if is_better else greedy.tree, depth)
    project = actions.adopt_optimal_tree(greedy, splits, depth, tree.is_optimal)
    titles = ("Greedy", "Optimal" if tree.is_optimal else "Best so far")
    return TreeComparison(greedy, Analysis(project, analysis.progress), titles)


@cached
def _search_tree(greedy_tree: Tree, timeout: float, *, progress: ProgressReporter) -> Tree:
    dataset, parameters = greedy_tree.dataset, replace(greedy_tree.parameters, algorithm="optimal")
    with progress("Searching every tree of this depth") as on_progress:
        short_parameters = replace(parameters, timeout=min(timeout, _SHORT_SEARCH_SECONDS))
        tree = grow_tree(dataset, short_parameters, thread_count=_THREAD_COUNT)
        if tree.is_optimal or timeout <= _SHORT_SEARCH_SECONDS:
            return tree
        while not _LONG_SEARCH_LOCK.acquire(timeout=_QUEUE_POLL_SECONDS):
            # The callback raises if the user has cancelled.
            if on_progress:
                on_progress(0.0)
        try:
            parameters = replace(parameters, timeout=timeout)
            return grow_tree(dataset, parameters, on_progress=on_progress, thread_count=_THREAD_COUNT)
        finally:
            _LONG_SEARCH_LOCK.release()
