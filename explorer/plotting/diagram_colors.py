"""The neutral colors of a tree diagram. tree_viewer.css selects elements by these values and applies the page theme."""

TEXT_COLOR = "#1f2328"
# The text that describes a node's split, which the viewer hides before the node is split and after it is pruned.
SPLIT_COLOR = "#1f2329"
MUTED_COLOR = "#474e57"
LINE_COLOR = "#8b929e"
EDGE_COLOR = "#b4b9c2"
BACKGROUND_COLOR = "#fefefe"
