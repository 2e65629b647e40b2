"""Algorithms that choose which splits of a tree to keep."""
