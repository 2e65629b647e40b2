"""Algorithms that build a tree from training data."""
