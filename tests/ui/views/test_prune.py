import pandas as pd
import pytest

import explorer
from explorer.project import pruning
from explorer.project.analysis import Analysis
from tests.support.projects import analyze_sample, analyze_upload
from tests.tree.helpers import read_sample
from tests.tree.pruning.reference import reduce_error
from tests.ui.driver import AppTestDriver


def open_prune_page(analysis):
    return AppTestDriver(analysis.project).open_page("prune")


def get_analysis(app):
    return Analysis(app.session.project)


def test_alpha_table_for_iris_equals_rpart():
    app = AppTestDriver(analyze_sample("iris").project).open_page("accuracy")
    app.set_value("selectbox", "Test rows", "none").set_value("radio", "Tree size", "Full")
    app.open_page("prune").select_pane("α table").set_value("selectbox", "Cost", "error")
    table = app.app.dataframe[0].value
    assert table["Leaves"].tolist() == [1, 2, 3, 4, 7, 9]
    assert table["cp"].tolist() == pytest.approx([0.5, 0.44, 0.02, 0.01, 0.005, 0])
    assert table["Relative error"].tolist() == pytest.approx([1, 0.5, 0.06, 0.04, 0.01, 0])
    app.set_value("selectbox", "Rule for α", "one_se")
    [note] = [note for note in app.app.dataframe[0].value["Note"] if "1 SE" in note]
    assert "your tree" in note


def test_method_and_typed_alpha_change_project_tree():
    app = open_prune_page(analyze_upload(read_sample("wine").rename(columns={"cultivar": "y"})))
    app.set_value("selectbox", "Method", "reduced_error")
    analysis = get_analysis(app)
    training_rows = analysis.table.frame.loc[analysis.dataset.index]
    validation = training_rows.drop(index=analysis.dataset.index[analysis.tree.row_indices])
    collapsed_ids = analysis.tree.get_pruning_steps().query("action == 'collapse'")["node_id"].tolist()
    assert collapsed_ids == reduce_error(analysis.tree.unpruned_tree, validation)
    assert validation.index.intersection(analysis.test_rows.index).empty
    app.set_value("selectbox", "Method", "cost_complexity").set_value("number_input", "α", 0.1)
    assert get_analysis(app).tree.leaf_count == explorer.fit(training_rows, "y", ccp_alpha=0.1).leaf_count == 3


def test_size_picked_beside_test_curve_is_reported():
    app = open_prune_page(analyze_sample("overfitting")).select_pane("Overfitting").set_value("selectbox", "Size", 4)
    assert get_analysis(app).parameters.max_depth == 4
    assert "picked while looking at test rows" in app.text
    app.click_button("Use the best")
    assert get_analysis(app).parameters.max_depth == pruning.get_size_curve(get_analysis(app), "depth", True).best_index
    assert "picked while" not in app.text
    app.set_value("toggle", "Test error", False).set_value("selectbox", "Size", 5)
    assert not get_analysis(app).state.is_size_chosen_on_test_rows


def test_slow_cross_validation_waits_for_button(monkeypatch):
    monkeypatch.setattr(pruning, "_MAX_QUICK_VALUE_COUNT", 0)
    app = open_prune_page(analyze_sample("iris")).select_pane("Overfitting")
    assert "Training error falls to" in app.text
    assert "Cross-validation uses 10 folds" in app.click_button("Cross-validate").text
    assert "Training error falls to" in app.open_page("tree").open_page("prune").text


@pytest.mark.parametrize("target_values", [list("aaab"), [0.5, 0.5, 0.5, 1.5]])
def test_every_pane_opens_for_tree_of_one_leaf(target_values):
    app = open_prune_page(analyze_upload(pd.DataFrame({"x": [1] * 4, "y": target_values})))
    for pane, expected_text in (
        ("α table", "1 tree"),
        ("Overfitting", "depth 0"),
        ("Learning curve", "Cross-validated"),
    ):
        assert expected_text in app.select_pane(pane).text
