"""Quinlan's pessimistic pruning: a leaf costs the upper confidence limit on its errors."""

from dataclasses import dataclass

import numpy as np

from explorer.tree.array_types import FloatArray
from explorer.tree.kernels.error_bound import compute_z_score, write_error_limits
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.bottom_up import BottomUpPruner
from explorer.tree.pruning.costs import NodeCosts, build_node_costs, compute_class_statistics


@dataclass(frozen=True)
class PessimisticPruner(BottomUpPruner):
    confidence: float

    def compute_costs(self, tree: TreeModel) -> NodeCosts:
        if tree.is_regression:
            raise ValueError(
                f"pruning='pessimistic' requires a classification target; {tree.target!r} is a regression target."
            )
        # Class weights change the error rate, but only real rows narrow the confidence interval.
        mean_class_weights = tree.fit_weights / tree.weighted_row_counts
        errors = compute_class_statistics(tree).errors / mean_class_weights
        limits = estimate_errors(tree.weighted_row_counts, errors, self.confidence)
        return build_node_costs(tree, limits * mean_class_weights)


def estimate_errors(weights: FloatArray, error_weights: FloatArray, confidence: float) -> FloatArray:
    """Return the upper limit on the errors of leaves that have `error_weights` errors in `weights` rows."""
    limits = np.empty(len(weights))
    weights, error_weights = np.array(weights, np.float64), np.array(error_weights, np.float64)
    write_error_limits(weights, error_weights, float(confidence), compute_z_score(confidence), limits)
    return limits
