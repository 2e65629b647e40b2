"""The steps of a pruner, as sentences and formulas."""
