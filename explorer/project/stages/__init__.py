"""The pipeline, in order: table, roles, split, model, evaluation. Each stage is a set of pure functions."""
