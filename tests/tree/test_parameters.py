import pytest

import explorer
from explorer.tree.parameters import TreeParameters
from tests.tree.helpers import fit_xy


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_leaf_nodes": 0}, "max_leaf_nodes"),
        ({"timeout": 0}, "timeout"),
        ({"confidence": 0.6}, "confidence"),
        ({"fold_count": 1}, "fold_count"),
        ({"pruning": "all"}, "pruning"),
        ({"class_weight": "equal"}, "class_weight"),
        ({"class_weight": {"A": -1}}, r"class_weight\['A'\]"),
        ({"class_weight": {"C": 2}}, "class_weight must name a class"),
        ({"sample_weight": [1, 2]}, "sample_weight must be the name of a column"),
        ({"pruning": "auto", "ccp_alpha": 0.1}, "cannot be combined"),
        ({"algorithm": "c45", "criterion": "gini"}, "criterion with algorithm='c45'"),
        ({"algorithm": "c45", "ccp_alpha": "auto"}, "ccp_alpha must be 0.0"),
        ({"algorithm": "c45", "forced": {(): explorer.Question("x", ">=", 2)}}, "forced"),
        ({"algorithm": "optimal"}, "max_depth"),
        ({"algorithm": "optimal", "max_depth": 21}, "max_depth"),
        ({"algorithm": "optimal", "max_depth": 2, "min_samples_leaf": 2}, "min_samples_leaf must be 1"),
    ],
)
def test_invalid_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit_xy([1, 2], "AB", **arguments)


@pytest.mark.parametrize("arguments", [{"algorithm": "c45"}, {"class_weight": "balanced"}])
def test_classification_only_arguments_refuse_number_target(arguments):
    with pytest.raises(ValueError, match="target"):
        fit_xy([1, 2], [0.5, 1.5], **arguments)


def test_update_resets_conflicting_fields():
    parameters = TreeParameters(criterion="gini", pruning="auto", max_leaf_nodes=4, min_samples_leaf=3)
    assert parameters.update(algorithm="c45") == TreeParameters("c45", min_samples_leaf=3)
    assert parameters.update(algorithm="optimal") == TreeParameters("optimal", "gini", max_depth=2)
    assert parameters.update(ccp_alpha=0.1).pruning is None
    assert parameters.update(ccp_alpha=0.1).update(pruning="pessimistic").ccp_alpha == 0
