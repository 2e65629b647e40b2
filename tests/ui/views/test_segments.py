import pytest

from explorer.evaluation.holdout import Holdout
from explorer.project import actions, scoring
from explorer.project.analysis import Analysis
from explorer.tables.edits import DeleteRows
from tests.export.test_report import generate_campaign
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload
from tests.ui.driver import AppTestDriver


@pytest.fixture(scope="module")
def campaign():
    return analyze_upload(generate_campaign(1_000))


def test_class_defaults_to_rarer_and_filter_applies(campaign):
    driver = AppTestDriver(campaign.project).open_page("segments")
    assert "rate of “yes”" in driver.text
    assert "rate of “no”" in driver.set_value("selectbox", "Class of interest", "no").text
    expected_count = campaign.tree.get_segments()["rule"].str.contains("is pro").sum()
    assert (
        f"{expected_count} of {campaign.tree.leaf_count}"
        in driver.set_value("text_input", "Rule contains", "IS pro").text
    )


def test_page_without_test_rows_offers_them():
    driver = AppTestDriver(analyze_sample("diabetes").replace_state(holdout=Holdout()).project).open_page("segments")
    assert "Without test rows" in driver.text
    assert "Without test rows" not in driver.click_button("Hold out 25% to test on").text


def test_costs_set_cutoff_and_other_class_keeps_predictions(campaign):
    driver = AppTestDriver(campaign.project).open_page("accuracy").select_pane("Cut-off")
    driver.set_value("number_input", "False negative cost", 4.0)
    tree, rows = Analysis(driver.session.project).tree, campaign.test_rows
    assert (tree.predict(rows) == "yes").equals(campaign.tree.predict_proba(rows)["yes"].rename("response") >= 0.2)
    assert not tree.predict(rows).equals(campaign.tree.predict(rows))
    driver.set_value("selectbox", "Class of interest", "no")
    assert driver.session.project.state.error_costs == (4, 1)
    assert Analysis(driver.session.project).tree.predict(rows).equals(tree.predict(rows))
    assert "in cross-validation" in driver.click_button("Suggest a cut-off").text
    assert driver.click_button("Reset").session.project.state.cutoff is None


def test_suggested_cutoff_ignores_test_rows(campaign):
    cutoff = scoring.suggest_cutoff(campaign)
    assert 0.05 < cutoff < 0.45
    test_row_ids = campaign.table.row_ids[campaign.split.test_mask][
        (campaign.test_rows["response"] == "yes").to_numpy()
    ]
    assert scoring.suggest_cutoff(analyze_edits(campaign, DeleteRows(tuple(test_row_ids.tolist())))) == cutoff


def test_cross_validated_score_follows_cutoff(campaign):
    score = scoring.get_cross_validated_score(Analysis(actions.set_cutoff(campaign, 0.0)))
    assert score == pytest.approx((campaign.split.train_rows["response"] == "yes").mean())
