"""The controls that every page shares: undo, the table, the target and the tree's parameters."""
