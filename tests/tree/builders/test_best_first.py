import pandas as pd

import explorer
from tests.tree.helpers import fit_xy

X, Y = [1, 2, 3, 4, 5, 6, 7, 8], [0.0, 0.0, 1.5, 1.5, 10.0, 10.0, 20.0, 20.0]


def test_leaf_with_largest_decrease_is_expanded_first():
    tree = fit_xy(X[::-1], Y, max_leaf_nodes=3)
    high, low = tree.root.children["False"], tree.root.children["True"]
    assert (high.question, low.stop, low.best_gain) == ("Is x >= 3?", "max_leaf_nodes", 0.5625)
    assert high.expansion_order < low.expansion_order
    assert tree.truncate_growth(1).leaf_count == 2


def test_forced_split_is_kept_and_counts_towards_limit():
    forced = {("False",): explorer.Question("x", ">=", 2)}
    for max_leaf_nodes in (1, 3):
        tree = fit_xy(X, Y, max_leaf_nodes=max_leaf_nodes, forced=forced)
        assert [node.question for node in tree.nodes if node.split] == ["Is x >= 5?", "Is x >= 2?"]


def test_multiway_split_that_exceeds_limit_is_not_made():
    table = pd.DataFrame({"x": list("abc"), "y": list("ABC")})
    assert [explorer.fit(table, "y", algorithm="id3", max_leaf_nodes=limit).leaf_count for limit in (2, 3)] == [1, 3]
