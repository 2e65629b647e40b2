from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.tables.edits import SetCell
from explorer.tree.model.split import Split
from tests.support.projects import analyze_edits, analyze_sample
from tests.ui.driver import AppTestDriver


def test_forced_split_invalidated_by_edit_is_reported():
    analysis = Analysis(actions.force_split(analyze_sample("fruit"), (), Split("color", "==", "Green")))
    driver = AppTestDriver(analyze_edits(analysis, SetCell(1, 0, "Red")).project).open_page("tree")
    assert "Your split at the root cannot be made" in driver.text
    assert "cannot be made" not in driver.click_button("Forget it").text


def test_deleting_target_guesses_another_and_notifies_until_navigation():
    driver = AppTestDriver(actions.force_split(analyze_sample("tennis"), (), None)).open_page("data")
    assert "another was guessed" in driver.click_button("Delete column").text
    analysis = Analysis(driver.session.project)
    assert (analysis.state.forced_splits, analysis.roles.target) == ((), "Wind")
    assert "another was guessed" not in driver.open_page("tree").text


def test_undo_and_redo_update_widgets():
    driver = AppTestDriver().set_value("radio", "Criterion", "gini")
    assert driver.click_button("Undo").find_widget("radio", "Criterion").value == "entropy"
    assert driver.click_button("Redo").find_widget("radio", "Criterion").value == "gini"
