"""A fitted tree: its arrays, nodes, splits and predictions. It does not depend on how the tree was built."""
