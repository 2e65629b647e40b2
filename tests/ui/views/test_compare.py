import pytest

import explorer
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.optimal_search import compare_with_optimal
from explorer.project.samples import open_sample
from explorer.storage.project_file import serialize_project
from tests.ui.driver import AppTestDriver


def open_optimal_pane(project):
    return AppTestDriver(project).open_page("compare").select_pane("Greedy and optimal")


def test_count_table_shows_what_the_optimal_tree_gave_up_and_won():
    driver = open_optimal_pane(open_sample("counts"))
    assert "The optimal tree of depth 2 makes 0 training errors, where the greedy tree makes 20." in driver.text
    assert "with gain 0.250" in driver.text
    assert "giving up 0.250" in driver.text
    driver.click_button("Use the tree on the right")
    tree = Analysis(driver.session.project).tree
    assert (tree.root.column, tree.training_loss, tree.is_optimal) == ("C", 0, True)
    assert driver.find_widget("button", "This is your tree").disabled


def test_greedy_tree_that_is_optimal_is_called_so():
    assert "The greedy tree is already optimal" in open_optimal_pane(open_sample("fruit")).text


@pytest.mark.parametrize(("depth", "timeout", "is_complete"), [(2, 600, True), (5, 1e-9, False)])
def test_saved_project_reopens_with_the_searched_tree(depth, timeout, is_complete):
    project = open_sample("cancer")
    if not is_complete:
        project = actions.set_task(actions.set_target(open_sample("diabetes"), 1), "classes")
    searched = compare_with_optimal(Analysis(project), depth, timeout).right
    reopened = explorer.load_project(serialize_project(searched.project)).tree
    assert explorer.to_text(reopened) == explorer.to_text(searched.tree)
    assert reopened.is_optimal == is_complete
