"""Feature importances, for the features that a tree uses, in descending order."""

import math
from typing import Any

import numpy as np

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.metrics import compute_variance
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.parallel import ProgressCallback

_PERMUTATION_COUNT = 5


def compute_gain_importances(tree: TreeModel) -> dict[Any, float]:
    """Return each feature's fraction of the total weighted impurity decrease."""
    split_mask = ~tree.leaf_mask
    decreases = np.bincount(tree.feature_indices[split_mask], (tree.gains * tree.fit_weights)[split_mask])
    fractions = decreases / (decreases.sum() or 1)
    return _sort_importances({tree.features[index]: float(fractions[index]) for index in tree.used_feature_indices})


def compute_permutation_importances(
    evaluation_set: EvaluationSet, on_progress: ProgressCallback | None = None
) -> dict[Any, float]:
    """Return the mean decrease in accuracy or R² when each feature's values are permuted."""
    tree, y_true, weights = evaluation_set.tree, evaluation_set.y_true, evaluation_set.weights
    feature_indices = tree.used_feature_indices
    loss_scale = (compute_variance(y_true, weights) or math.nan) if tree.is_regression else 1.0
    rng = np.random.default_rng(0)
    # Copying only the used features leaves the pages of the others unallocated.
    feature_values = np.empty_like(evaluation_set.feature_values)
    feature_values[feature_indices] = evaluation_set.feature_values[feature_indices]

    def compute_scaled_loss() -> float:
        losses = tree.compute_losses(tree.predict_encoded(feature_values), y_true)
        return float(np.average(losses, weights=weights)) / loss_scale

    reference_loss = compute_scaled_loss()
    importances = {}
    for completed_count, feature_index in enumerate(feature_indices):
        values = evaluation_set.feature_values[feature_index]
        permuted_losses = []
        for _ in range(_PERMUTATION_COUNT):
            # A permutation of weighted rows would change the feature's distribution, so they are resampled.
            is_weighted = tree.dataset.sample_weights is not None
            feature_values[feature_index] = (
                rng.choice(values, len(values), p=weights / weights.sum())
                if is_weighted
                else rng.permutation(feature_values[feature_index])
            )
            permuted_losses.append(compute_scaled_loss())
        importances[tree.features[feature_index]] = float(np.mean(permuted_losses)) - reference_loss
        feature_values[feature_index] = values
        if on_progress:
            on_progress(completed_count / len(feature_indices))
    return _sort_importances(importances)


def _sort_importances(importances: dict[Any, float]) -> dict[Any, float]:
    return dict(sorted(importances.items(), key=lambda item: -item[1]))
