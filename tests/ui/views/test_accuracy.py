from dataclasses import replace

import pandas as pd
import pytest

from explorer.evaluation.holdout import Holdout
from explorer.evaluation.metrics import compute_metrics
from explorer.project import actions, scoring
from explorer.project.state import SourceFile
from explorer.tables.csv_writer import to_csv
from explorer.ui.views.accuracy import page
from tests.evaluation.test_repeated_rows import generate_noise
from tests.support.projects import analyze_sample, analyze_upload
from tests.ui.driver import AppTestDriver


def test_training_accuracy_is_never_labeled_test_accuracy():
    driver = AppTestDriver().open_page("accuracy")
    assert "There are no test rows" in driver.text
    assert "Test accuracy" not in driver.text
    assert "3 of 4 test rows right, 75%" in driver.click_button("Train on rows 1 to 9, test on the last four").text


def test_holdout_controls_render_with_forced_split_and_no_training_rows():
    project = actions.force_split(analyze_sample("tennis"), (), None)
    driver = AppTestDriver(project.replace_state(holdout=Holdout("last", last_row_count=14))).open_page("accuracy")
    assert driver.find_widget("number_input", "How many").value == 14


@pytest.mark.parametrize(
    ("method", "widget_type", "label", "value", "expected_changes"),
    [
        ("none", "selectbox", "Test rows", "last", {"method": "last"}),
        ("share", "number_input", "Percent", 40, {"share": 0.4}),
        ("share", "number_input", "Seed", 7, {"seed": 7}),
        ("last", "number_input", "How many", 3, {"last_row_count": 3}),
        ("ranges", "text_input", "Train on rows", "1-9", {"train_ranges": "1-9"}),
        ("ranges", "text_input", "Test on rows", "10-13", {"test_ranges": "10-13"}),
    ],
)
def test_holdout_control_changes_only_its_field(method, widget_type, label, value, expected_changes):
    driver = AppTestDriver(analyze_sample("tennis").project.replace_state(holdout=Holdout(method)))
    driver.open_page("accuracy").set_value(widget_type, label, value)
    assert driver.session.project.state.holdout == replace(Holdout(method), **expected_changes)


def open_with_test_table(train, test):
    project = actions.open_test_table(analyze_upload(train), SourceFile("test.csv", to_csv(test)))
    return AppTestDriver(project).open_page("accuracy")


def test_overlap_is_named_and_other_rows_lead():
    train = generate_noise(40)
    driver = open_with_test_table(train, pd.concat([train.head(15), generate_noise(10, seed=1)], ignore_index=True))
    assert "of 10 test rows right" in driver.text
    assert "15 of the 25 rows chosen for testing also occur in the training rows" in driver.text


def test_class_mismatch_is_named_instead_of_scored():
    train = generate_noise(40)
    driver = open_with_test_table(train, train.assign(y=train["y"] + "."))
    assert "“p.” and “q.”, do not match" in driver.text
    assert "Test accuracy" not in driver.text


def test_copied_noise_does_not_flatter_either_score():
    analysis = analyze_upload(pd.concat([generate_noise()] * 4, ignore_index=True))
    analysis = analysis.replace_parameters(pruning=None)
    assert compute_metrics(analysis.test_set).accuracy < 0.62
    assert scoring.get_cross_validated_score(analysis) < 0.62


def test_page_is_rendered_before_cross_validation_starts(monkeypatch):
    events = []
    monkeypatch.setattr(page, "render_predictions", lambda analysis: events.append("pane"))
    monkeypatch.setattr(scoring, "get_cross_validated_score", lambda analysis: events.append("validation") or 0.123)
    assert "12.3%" in AppTestDriver().open_page("accuracy").text
    assert events == ["pane", "validation"]


def test_headline_gives_recall_at_the_cutoff():
    analysis = analyze_sample("cancer")
    driver = AppTestDriver(actions.set_cutoff(analysis, 0)).open_page("accuracy")
    assert "and its cut-off finds 100% of “malignant”" in driver.text
