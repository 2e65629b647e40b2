import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.formatting import format_count
from tests.tree.helpers import fit_xy, get_candidate_gains, predict_x

# Tan, Steinbach and Kumar, exercise 4.7.
COUNTS = pd.DataFrame(
    {"A": list("TFTFFF"), "B": list("TTFFTF"), "C": list("TTTTFF"), "y": list("+-+-+-"), "n": [5, 20, 20, 5, 25, 25]}
)


def test_count_table_matches_textbook():
    tree = explorer.fit(COUNTS, "y", sample_weight="n", criterion="error", algorithm="id3", max_depth=2)
    assert (tree.features, tree.root.n_rows, tree.root.impurity) == (["A", "B", "C"], 100, 0.5)
    assert get_candidate_gains(tree, tree.root) == pytest.approx({"A?": 0.25, "B?": 0.1, "C?": 0})
    assert tree.training_loss == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1], "is -1 in row 1"),
        ([None, 1], "is missing in row 0"),
        ([1, np.inf], "is inf in row 1"),
        (["a", "b"], "must hold numbers"),
        ([0, 0], "is 0 in every training row"),
    ],
)
def test_invalid_sample_weight_is_refused(weights, message):
    with pytest.raises(explorer.TableError, match=message):
        explorer.fit(pd.DataFrame({"x": [1, 2], "y": ["A", "B"], "w": weights}), "y", sample_weight="w")


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("scale", [1e-90, 0.01, 1e13])
def test_scale_of_weights_does_not_change_default_tree(criterion, scale):
    table = COUNTS.assign(y=[1, 0, 1, 0, 1, 0])
    expected = explorer.fit(table, "y", sample_weight="n", criterion=criterion)
    actual = explorer.fit(table.assign(n=table["n"] * scale), "y", sample_weight="n", criterion=criterion)
    assert [node.question for node in actual.nodes] == [node.question for node in expected.nodes]
    assert actual.gains == pytest.approx(expected.gains)


def test_class_weight_changes_prediction_but_not_counts():
    x, y = [1] * 8 + [2] * 4, "A" * 8 + "AAAB"
    assert predict_x(fit_xy(x, y), [2]) == ["A"]
    for class_weight in ("balanced", {"B": 4}):
        tree = fit_xy(x, y, class_weight=class_weight)
        assert predict_x(tree, [1, 2]) == ["A", "B"]
        assert tree.root.children["True"].counts == {"A": 3, "B": 1}
        assert tree.predict_proba(pd.DataFrame({"x": [2]})).to_numpy().tolist() == [[0.75, 0.25]]
        assert tree.training_loss == pytest.approx(3 / 12)


def test_cutoff_changes_only_predictions():
    tree = fit_xy([1] * 8 + [2] * 4, "A" * 8 + "AAAB")
    assert predict_x(tree.apply_cutoff("B", 0.25), [1, 2]) == ["A", "B"]
    assert predict_x(tree.apply_cutoff("B", 0.26), [1, 2]) == predict_x(tree, [1, 2]) == ["A", "A"]
    assert tree.apply_cutoff("B", 0).root.prediction == "B"
    with pytest.raises(ValueError, match="cutoff must be"):
        tree.apply_cutoff("B", 1.5)
    with pytest.raises(ValueError, match="2 classes"):
        fit_xy([1, 2, 3], "ABC").apply_cutoff("A", 0.5)


def test_fractional_counts_are_formatted():
    texts = [format_count(count, "row") for count in (0, 1, 1200, 3.5, 1 / 3, 0.00123)]
    assert texts == ["0 rows", "1 row", "1,200 rows", "3.5 rows", "0.33 rows", "0.0012 rows"]
