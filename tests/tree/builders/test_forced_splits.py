import pytest

import explorer
from explorer.tree.model.split import Split
from tests.tree.helpers import fit_xy, read_sample


def test_pruning_keeps_forced_split_and_its_ancestors():
    table, forced = read_sample("play_tennis", index_col=0), {("Sunny",): Split("Wind", "each")}
    tree = explorer.fit(table, "PlayTennis", algorithm="id3", forced=forced, ccp_alpha=10)
    splits = [(node.column, node.is_forced) for node in tree.nodes if node.children]
    assert splits == [("Outlook", False), ("Wind", True)]
    assert tree.follow(("Sunny",)).gain == pytest.approx(0.019973, abs=1e-6)


def test_pruning_keeps_forced_leaf_and_its_ancestors():
    tree = fit_xy([1, 2, 3, 4], "AABB", forced={("True",): None}, ccp_alpha=10)
    assert [node.stop for node in tree.nodes] == [None, "forced", "pure"]


@pytest.mark.parametrize(
    ("x", "forced"),
    [
        ([1, 2], {(): Split("x", ">=", 9)}),
        ([1, 2], {(): Split("x", "==", "a")}),
        ([1, 2], {(): Split("z", ">=", 2)}),
        ([1, 2], {("Maybe",): None}),
        (["a", "a"], {(): Split("x", "each")}),
        (["a", "b"], {(): Split("x", "!=", "a")}),
    ],
)
def test_invalid_forced_split_raises(x, forced):
    with pytest.raises(ValueError, match="cannot be applied"):
        fit_xy(x, "AB", forced=forced)
