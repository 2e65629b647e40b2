from dataclasses import replace

import pytest

from tests.support.projects import analyze_sample
from tests.ui.driver import AppTestDriver


@pytest.mark.parametrize(
    ("widget_type", "label", "value", "expected_changes"),
    [
        ("radio", "Algorithm", "id3", {"algorithm": "id3"}),
        ("radio", "Criterion", "gain_ratio", {"criterion": "gain_ratio"}),
        ("radio", "Tree size", "Auto", {"pruning": "auto", "max_depth": None}),
        ("radio", "Tree size", "Full", {"max_depth": None}),
        ("number_input", "Most leaves", 8, {"max_depth": None, "max_leaf_nodes": 8}),
        ("checkbox", "Split by misclassification error", True, {"criterion": "error"}),
        ("radio", "Class weights", "balanced", {"class_weight": "balanced"}),
        ("slider", "Depth", 1, {"max_depth": 1}),
        ("number_input", "Fewest rows in a leaf", 3, {"min_samples_leaf": 3}),
        ("number_input", "Fewest rows to split", 4, {"min_samples_split": 4}),
        ("number_input", "Smallest gain", 0.05, {"min_gain": 0.05}),
        ("radio", "Thresholds", "midpoint", {"thresholds": "midpoint"}),
        ("radio", "Text splits", "subsets", {"categories": "subsets"}),
        ("radio", "Of equal gains", "first", {"ties": "first"}),
    ],
)
def test_control_changes_only_its_parameter(widget_type, label, value, expected_changes):
    analysis = analyze_sample("fruit", max_depth=5)
    driver = AppTestDriver(analysis.project)
    driver.app.session_state["more"] = True
    driver.run_script().set_value(widget_type, label, value)
    assert driver.session.project.state.parameters == replace(analysis.state.parameters, **expected_changes)


def test_blank_table_is_discarded_without_a_notification():
    driver = AppTestDriver().run_script().click_button("New table").set_value("selectbox", "Table", "iris")
    assert "stay in the Table list" not in driver.text
    assert driver.session.user_projects == {}


def test_weight_column_is_named_outside_more_settings():
    sidebar = AppTestDriver(analyze_sample("counts").project).run_script().app.sidebar
    assert any("Rows are weighted by" in element.proto.body for element in sidebar.get("html"))
