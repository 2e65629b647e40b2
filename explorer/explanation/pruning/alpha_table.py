"""The cost-complexity path as a table, in the order and with the columns of rpart's `printcp`."""

import numpy as np
import pandas as pd

from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parameters import CcpCost
from explorer.tree.pruning.alpha_selection import PruningCurve, PruningPath
from explorer.tree.pruning.cost_complexity import compute_node_risks
from explorer.tree.pruning.costs import build_node_costs, compute_training_errors


def build_alpha_table(tree: TreeModel, cost: CcpCost, curve: PruningCurve | None) -> pd.DataFrame:
    """Return a row for each tree on the path of the unpruned `tree`, from the smallest.

    `alpha` is the least value that gives the tree, and `typical_alpha` the one at which it is cross-validated.
    """
    path = PruningPath(tree, cost)
    alphas, critical_alphas = path.choose_alphas(), np.append(0.0, path.find_critical_alphas())
    errors = path.compute_total_costs(build_node_costs(tree, compute_training_errors(tree)), alphas)
    root_error = compute_training_errors(tree)[0]
    table = pd.DataFrame(
        {
            "leaves": path.count_leaves(alphas),
            "alpha": critical_alphas,
            "cp": critical_alphas / (compute_node_risks(tree, cost).leaf_costs[0] or 1.0),
            "training_error": errors / tree.root.fit_weight,
            "relative_error": errors / (root_error or 1.0),
            "typical_alpha": alphas,
        }
    )
    if curve:
        table["cross_validated_error"], table["standard_error"] = curve.validation_losses, curve.standard_errors
    return table[::-1].reset_index(drop=True)
