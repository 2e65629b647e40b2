import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.cache import RESULT_CACHE
from explorer.project.samples import open_sample
from explorer.tables.edits import SetCell
from tests.project.helpers import create_two_class_table
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload

TIMEOUT_SECONDS = 60


def test_returning_to_earlier_parameters_does_not_refit():
    messages = []

    def record_progress(message):
        messages.append(message)
        return nullcontext()

    gini = Analysis(open_sample("penguins"), record_progress)
    assert gini.replace_parameters(criterion="entropy").tree is not gini.tree
    assert (messages.count("Growing the tree"), messages.count("Sorting the columns")) == (2, 1)
    messages.clear()
    assert gini.replace_parameters(criterion="gini").tree is gini.tree
    assert not messages


def test_separate_uploads_of_one_file_share_a_tree():
    table = create_two_class_table(60)
    assert analyze_upload(table).tree is analyze_upload(table).tree


def test_view_and_test_table_changes_do_not_refit():
    fruit = analyze_sample("fruit")
    project = actions.add_edit(
        actions.move_cursor(fruit.project, ("True",)), SetCell(5, 2, "Apple"), is_test_table=True
    )
    assert Analysis(project).tree is fruit.tree


def test_fit_does_not_wait_for_another_fit():
    has_started, may_finish = threading.Event(), threading.Event()

    def block_fit(message):
        if message == "Growing the tree":
            has_started.set()
            assert may_finish.wait(TIMEOUT_SECONDS), "The second fit waited for the first."
        return nullcontext()

    with ThreadPoolExecutor(1) as executor:
        blocked_fit = executor.submit(lambda: Analysis(open_sample("iris"), block_fit).tree)
        assert has_started.wait(TIMEOUT_SECONDS)
        assert analyze_sample("fruit").tree.leaf_count == 3
        may_finish.set()
        assert blocked_fit.result()


def test_table_above_cache_limit_is_fitted_once_and_released_after_edits(monkeypatch):
    monkeypatch.setattr(RESULT_CACHE, "max_bytes", 1)
    project = analyze_upload(create_two_class_table(60_000)).replace_parameters(ccp_alpha=0.0).project
    split_reference, tree_reference = weakref.ref(Analysis(project).split), weakref.ref(Analysis(project).tree)
    assert Analysis(project).tree is tree_reference()
    for row_id in range(1, 8):
        assert analyze_edits(Analysis(project), SetCell(row_id, 0, "9")).tree
    assert split_reference() is None
