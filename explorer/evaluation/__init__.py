"""Model evaluation: holdout splits, metrics, cross-validation, feature importance, comparison and leakage."""
