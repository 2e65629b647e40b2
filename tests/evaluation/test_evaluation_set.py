import pandas as pd

import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.metrics import compute_metrics
from tests.evaluation.helpers import fit_sample


def test_unseen_class_is_misclassified_and_missing_target_is_dropped():
    tree = explorer.fit(pd.DataFrame({"x": [1, 2], "y": ["b", "c"]}), "y")
    evaluation_set = build_evaluation_set(tree, pd.DataFrame({"x": [1, 1, 2], "y": ["a", "b", None]}))
    assert evaluation_set.losses.tolist() == [1, 0]
    metrics = compute_metrics(evaluation_set)
    assert (metrics.classes, metrics.row_count, metrics.accuracy) == (("b", "c", "a"), 2, 0.5)


def test_row_indices_of_node_match_decision_paths():
    tree, _, test_set = fit_sample("penguins", "species", algorithm="id3")
    paths = [
        {node_id, *(ancestor.id for ancestor, _ in tree.nodes[node_id].ancestors)}
        for node_id in test_set.node_ids.tolist()
    ]
    for node in tree.nodes:
        expected_indices = [row_index for row_index, path in enumerate(paths) if node.id in path]
        assert test_set.get_row_indices(node).tolist() == expected_indices
