import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.plotting.collapse import DEFAULT_MAX_LEAF_COUNT, CollapseState, get_visible_children


@pytest.fixture(scope="module")
def large_tree():
    rng = np.random.default_rng(0)
    return explorer.fit(pd.DataFrame({"x": rng.random(3_000), "y": rng.integers(0, 2, 3_000)}), "y")


def test_large_tree_is_collapsed_by_default(large_tree):
    assert 3 < len(get_visible_children(large_tree, CollapseState())) < DEFAULT_MAX_LEAF_COUNT


def test_toggle_expands_collapsed_node_and_collapses_it_again(large_tree):
    visible_children = get_visible_children(large_tree, CollapseState())
    visible_nodes = (large_tree.nodes[node_id] for child_ids in visible_children.values() for node_id in child_ids)
    node = next(node for node in visible_nodes if not node.is_leaf and node.id not in visible_children)
    state = CollapseState().toggle_node(node)
    assert get_visible_children(large_tree, state).keys() == {*visible_children, node.id}
    assert get_visible_children(large_tree, state.toggle_node(node)) == visible_children


def test_collapsed_root_has_no_visible_children(large_tree):
    assert get_visible_children(large_tree, CollapseState().toggle_node(large_tree.root)) == {}


def test_required_node_is_visible(large_tree):
    deepest_node = large_tree.nodes[-1]
    assert deepest_node.id in get_visible_children(large_tree, CollapseState(), [deepest_node])[deepest_node.parent.id]


def test_required_node_is_visible_beyond_branch_limit():
    table = pd.DataFrame({"x": [f"v{index}" for index in range(50)], "y": list("ab") * 25})
    tree = explorer.fit(table, "y", algorithm="id3")
    assert get_visible_children(tree, CollapseState(), [tree.nodes[50]]) == {0: (*range(1, 37), 50)}
