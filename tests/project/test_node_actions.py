import pytest

from explorer.errors import TableError
from explorer.project.analysis import Analysis
from explorer.project.node_actions import get_training_row_indices, prune_node, split_node
from tests.support.projects import analyze_sample, analyze_upload


def test_split_after_prune_restores_greedy_tree():
    pruned = Analysis(prune_node(analyze_sample("tennis"), ("Rain",)))
    assert (pruned.tree.leaf_count, pruned.tree.follow(("Rain",)).is_leaf) == (4, True)
    restored = Analysis(split_node(pruned, ("Rain",)))
    assert (restored.tree.leaf_count, restored.state.forced_splits) == (5, ())


def test_split_passes_depth_limit_and_prune_reverts_it():
    split = Analysis(split_node(analyze_sample("tennis", max_depth=1), ("Sunny",)))
    assert split.tree.follow(("Sunny",)).question == "Humidity?"
    assert split.project.view.collapse.expanded_paths == (("Sunny",),)
    assert prune_node(split, ("Sunny",)).state.forced_splits == ()


def test_split_of_identical_rows_is_refused():
    with pytest.raises(TableError, match="No feature divides"):
        split_node(analyze_upload("x,y\np,a\np,b\np,a\n"), ())


def test_training_rows_skip_test_rows_and_missing_targets():
    analysis = analyze_upload(
        "x,y\n" + "".join(f"{index % 2},{'ab'[index % 2] * (index != 1)}\n" for index in range(200))
    )
    leaf = next(node for node in analysis.tree.nodes if node.is_leaf and node.prediction == "b")
    expected = [index for index in range(3, 200, 2) if analysis.split.train_mask[index]]
    assert len(expected) < 99
    assert get_training_row_indices(analysis, leaf).tolist() == expected
