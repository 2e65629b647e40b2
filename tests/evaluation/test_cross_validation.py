import numpy as np
import pandas as pd
from pytest import approx

import explorer
from explorer.evaluation.cross_validation import cross_validate
from explorer.tree.builders.breadth_first import BreadthFirstTreeBuilder
from explorer.tree.folds import assign_folds
from explorer.tree.parameters import TreeParameters


def test_each_fold_selects_alpha_from_its_own_training_rows():
    table = explorer.load_sample("wine")
    dataset = explorer.fit(table, "cultivar").dataset
    correct_count, leaf_counts = 0, []
    for fold in assign_folds(dataset, np.arange(len(table)), 10, 10):
        tree = explorer.fit(table.iloc[fold.train_indices], "cultivar", ccp_alpha="auto")
        validation_rows = table.iloc[fold.validation_indices]
        correct_count += (tree.predict(validation_rows) == validation_rows["cultivar"]).sum()
        leaf_counts.append(tree.leaf_count)
    result = cross_validate(dataset, TreeParameters(ccp_alpha="auto"))
    assert result.score == approx(correct_count / len(table))
    assert result.fold_leaf_counts == tuple(leaf_counts)


def test_single_row_has_no_cross_validation():
    dataset = explorer.fit(pd.DataFrame({"x": [1], "y": ["a"]}), "y").dataset
    assert cross_validate(dataset, TreeParameters()) is None


def test_copied_rows_share_a_fold():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.random(300), "b": rng.random(300), "y": rng.integers(0, 2, 300)})
    repeated = explorer.fit(pd.concat([table] * 4), "y").dataset
    counted = explorer.fit(table.assign(count=4), "y", sample_weight="count").dataset
    assert cross_validate(repeated, TreeParameters()).score == approx(0.5, abs=0.08)
    assert cross_validate(counted, TreeParameters()).score == approx(cross_validate(repeated, TreeParameters()).score)


def test_counts_are_divided_between_folds_like_repeated_rows():
    table = pd.DataFrame({"x": list("aabbcc"), "y": list("PQPQPQ"), "count": [30, 5, 4, 40, 11, 10]})
    counted = explorer.fit(table, "y", sample_weight="count").dataset
    repeated = explorer.fit(table.loc[table.index.repeat(table["count"]), ["x", "y"]], "y").dataset
    results = [cross_validate(dataset, TreeParameters(pruning="auto", fold_count=4)) for dataset in (counted, repeated)]
    assert results[0].fold_scores == approx(results[1].fold_scores)
    assert len(results[0].fold_scores) == 4
    assert results[0].score > 0.7


def test_probabilities_are_out_of_fold():
    table = pd.DataFrame({"x": [0] * 6, "y": list("AAABBB")})
    result = cross_validate(explorer.fit(table, "y").dataset, TreeParameters())
    assert result.probabilities[:, 0] == approx([0.4] * 3 + [0.6] * 3)


def test_depth_limit_fits_one_tree_for_each_fold(monkeypatch):
    dataset, build_tree, calls = (
        explorer.fit(explorer.load_sample("iris"), "species").dataset,
        BreadthFirstTreeBuilder.build_tree,
        [],
    )
    monkeypatch.setattr(
        BreadthFirstTreeBuilder, "build_tree", lambda *arguments: calls.append(1) or build_tree(*arguments)
    )
    cross_validate(dataset, TreeParameters(max_depth=2))
    assert len(calls) == 10
