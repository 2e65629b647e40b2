"""The public tree: the model, plus the operations that need the search or a pruner."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import PruningSource, TreeModel
from explorer.tree.parameters import TreeParameters
from explorer.tree.pruning.cost_complexity import CostComplexityPruner
from explorer.tree.pruning.protocol import Pruner
from explorer.tree.pruning.trace import PruningStep
from explorer.tree.search import NodeSearch

_PRUNER_SETTINGS = ("pruning", "confidence", "ccp_cost", "ccp_rule", "fold_count")


@dataclass(frozen=True, eq=False)
class _PrunerSource(PruningSource):
    pruner: Pruner


class Tree(TreeModel):
    def candidates(self, node: Node, column: Any = None) -> pd.DataFrame:
        """Return every candidate split at `node`, or only those on `column`, in search order."""
        feature_indices = [index for index, name in enumerate(self.features) if column is None or name == column]
        search = NodeSearch(node)
        table = search.build_candidate_table(search.list_candidates(feature_indices))
        table.insert(3, "chosen", (table["column"] == node.column) & (table["question"] == node.question))
        return table

    def prune(self, alpha: float) -> Tree:
        """Return `unpruned_tree` after cost-complexity pruning with `ccp_cost`. An `alpha` of 0 removes nothing."""
        parameters = replace(self.parameters, pruning=None, ccp_alpha=alpha)
        pruner = CostComplexityPruner(alpha, parameters.ccp_cost)
        return self.apply_pruner(pruner, parameters) if alpha else self.unpruned_tree

    def apply_pruner(self, pruner: Pruner, parameters: TreeParameters) -> Tree:
        """Return `unpruned_tree` with only the splits that `pruner` keeps. `parameters` describe the pruner."""
        tree = self.unpruned_tree
        result = pruner.prune_tree(tree)
        settings = {name: getattr(parameters, name) for name in _PRUNER_SETTINGS}
        parameters = replace(tree.parameters, ccp_alpha=result.alpha, **settings)
        source = _PrunerSource(tree, result.node_ids, result.alpha, result.collapse_alphas, pruner)
        return Tree(tree.dataset, parameters, result.arrays, tree.forced_splits, source)

    @property
    def pruner(self) -> Pruner | None:
        """The pruner that made this tree from `unpruned_tree`."""
        return self.pruning_source.pruner if isinstance(self.pruning_source, _PrunerSource) else None

    def get_pruning_steps(self) -> pd.DataFrame:
        """Return a row for each decision of the pruner, in order. `node_id` refers to `unpruned_tree`."""
        if self.pruner is None:
            return pd.DataFrame(columns=["node_id", "question", *PruningStep._fields[1:]])
        steps = self.pruner.trace_pruning(self.unpruned_tree).to_frame()
        steps.insert(1, "question", [self.unpruned_tree.nodes[node_id].question for node_id in steps["node_id"]])
        return steps

    def get_segments(self, class_label: Any = None, rows: pd.DataFrame | None = None) -> pd.DataFrame:
        """Rank the leaves by the rate of `class_label`, or by "high" or "low" for a number target.

        `rows` are test rows.
        """
        # Deferred, because that layer imports this one.
        from explorer.explanation.segments import build_segment_table

        return build_segment_table(self, class_label, rows)

    def _repr_html_(self) -> str:
        from explorer.export.notebook import to_notebook_html

        return to_notebook_html(self)
