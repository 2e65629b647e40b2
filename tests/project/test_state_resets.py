"""Actions reset the choices that no longer apply, and only those."""

import pytest

from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.tables.edits import SetCell
from explorer.tree.model.split import Split
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload

RISK_CSV = "x,z,class\n" + "1,a,no\n" * 3 + "1,a,yes\n" + "2,b,no\n" * 4


def adopt_xor_tree(is_complete=True):
    analysis = analyze_sample("xor", pruning="auto", max_leaf_nodes=2)
    first, second = (Split(name, "==", analysis.table.frame[name].iloc[0]) for name in analysis.roles.features[:2])
    return actions.adopt_optimal_tree(analysis, {(): first, ("True",): second, ("False",): second}, 2, is_complete)


def test_cutoff_changes_predictions_until_the_target_or_positive_class_changes():
    analysis = analyze_upload(RISK_CSV)
    project = actions.set_cutoff(analysis, 0.2, (1, 4))
    rows = analysis.table.frame.iloc[[0, -1]]
    assert analysis.positive_class == "yes"
    assert analysis.tree.predict(rows).tolist() == ["no", "no"]
    assert Analysis(project).tree.predict(rows).tolist() == ["yes", "no"]
    assert actions.set_parameters(project, criterion="entropy").state.cutoff == 0.2
    for changed in (actions.set_target(project, 1), actions.set_positive_class(project, "no")):
        assert changed.state.cutoff is changed.state.error_costs is None


def test_cutoff_is_ignored_while_there_is_a_third_class():
    analysis = Analysis(actions.set_cutoff(analyze_upload(RISK_CSV), 0.2))
    assert analyze_edits(analysis, SetCell(1, 2, "maybe")).tree.cutoff is None


def test_weight_column_that_becomes_the_target_is_no_longer_a_weight():
    project = open_sample("counts")
    assert actions.set_target(project, project.state.weight_column_id).state.weight_column_id is None


@pytest.mark.parametrize("is_complete", [True, False])
def test_adopted_tree_is_optimal_if_the_search_was_complete(is_complete):
    analysis = Analysis(adopt_xor_tree(is_complete))
    assert (analysis.tree.leaf_count, analysis.tree.is_optimal) == (4, is_complete)
    assert queries.get_cross_validation(analysis) is None


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda project: actions.add_edit(project, SetCell(1, 0, None)), "outdated"),
        (lambda project: actions.set_feature_override(project, 0, False), "outdated"),
        (lambda project: actions.set_holdout(project, method="last"), None),
        (lambda project: actions.set_parameters(project, max_depth=3), "outdated"),
        (lambda project: actions.force_split(Analysis(project), ("True",), None), "outdated"),
        (lambda project: actions.remove_forced_splits(project, ()), None),
        (lambda project: actions.set_cutoff(Analysis(project), 0.3), "complete"),
        (lambda project: actions.pin_tree(actions.move_cursor(project, ("True",))), "complete"),
    ],
)
def test_optimal_search_follows_later_changes(change, expected):
    assert change(adopt_xor_tree()).state.optimal_search == expected


def test_size_chosen_on_test_rows_is_remembered_until_the_size_or_the_rows_change():
    project = actions.set_parameters(open_sample("iris"), max_depth=2, chosen_on_test_rows=True)
    assert actions.set_parameters(project, criterion="entropy").state.is_size_chosen_on_test_rows
    for changed in (actions.set_pruning(project, "auto"), actions.set_holdout(project, seed=1)):
        assert not changed.state.is_size_chosen_on_test_rows


def test_leaving_c45_restores_pruning_and_forced_splits():
    project = actions.force_split(analyze_sample("overfitting", pruning="auto"), (), Split("Height", ">=", 170))
    c45_project = actions.set_parameters(project, algorithm="c45")
    assert Analysis(c45_project).tree.root.column != "Height"
    assert actions.set_parameters(c45_project, algorithm="cart").state == project.state


@pytest.mark.parametrize("parameters", [{"algorithm": "c45"}, {"pruning": "pessimistic"}, {"class_weight": "balanced"}])
def test_parameters_for_classes_do_not_break_a_number_target(parameters):
    assert analyze_sample("diabetes", **parameters).tree.is_regression


def test_column_type_follows_its_column_to_a_new_header_row():
    analysis = analyze_upload("code,class\n1,a\n2,b\n3,a\n")
    project = actions.set_read_options(actions.set_column_type(analysis, 0, "text"), header_row=0)
    project = actions.set_read_options(project, header_row=2)
    assert Analysis(project).table.frame.iloc[:, 0].tolist() == ["2", "3"]
