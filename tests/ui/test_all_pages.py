import pandas as pd
import pytest

from explorer.evaluation.holdout import Holdout
from explorer.explanation.timeline import LAST_OFFSET
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.tables.edits import DeleteColumn, DeleteRows
from explorer.ui.widgets.tree_viewer import NodeSelection
from tests.support.projects import SPECIAL_CHARACTER_CSV, analyze_edits, analyze_sample, analyze_upload
from tests.ui.driver import AppTestDriver

BINARY_TARGET = ["pq"[row > 35 or row % 4 == 1] for row in range(60)]
NUMERIC_CLASS_TARGET = [(1, 2, 10)[row // 20] for row in range(60)]
REGRESSION_TARGET = [row // 9 + row % 4 / 7 for row in range(60)]


@pytest.mark.parametrize(
    ("target", "algorithm", "criterion"),
    [
        (BINARY_TARGET, "cart", "gini"),
        (BINARY_TARGET, "id3", "entropy"),
        (BINARY_TARGET, "c45", "gain_ratio"),
        (NUMERIC_CLASS_TARGET, "id3", "error"),
        (REGRESSION_TARGET, "cart", None),
        (REGRESSION_TARGET, "id3", None),
    ],
)
def test_every_pane_renders_for_each_tree_type(target, algorithm, criterion):
    table = pd.DataFrame({"category": ["a", "b", None, "c"] * 15, "x": [None, *range(59)], "empty": None})
    table = table.assign(day=pd.date_range("2020-01-01", periods=60), target=target)
    analysis = analyze_upload(table).replace_parameters(algorithm=algorithm, criterion=criterion)
    driver = AppTestDriver(actions.move_cursor(actions.pin_tree(analysis.project), (), LAST_OFFSET))
    driver.session.get_view(NodeSelection).path = ()
    page_texts = driver.visit_all_panes()
    assert "60 rows" in page_texts["data"]
    assert f"“{analysis.tree.root.question}” wins" in page_texts["steps"]
    assert "baseline" in page_texts["accuracy"]
    assert "The tree predicts target =" in page_texts["predict"]


def hold_out_last_rows(row_count):
    return analyze_sample("tennis").replace_state(holdout=Holdout("last", last_row_count=row_count))


@pytest.mark.parametrize(
    ("create_analysis", "expected_message"),
    [
        (lambda: Analysis(actions.create_table(analyze_sample("fruit").project)), "in every row"),
        (lambda: analyze_edits(analyze_sample("fruit"), DeleteColumn(0), DeleteColumn(1)), "add a column"),
        (lambda: analyze_edits(analyze_sample("fruit"), DeleteRows((1, 2, 3, 4, 5))), "in every row"),
        (lambda: analyze_edits(analyze_sample("fruit"), DeleteRows((3, 4, 5))), "only one class"),
        (lambda: hold_out_last_rows(99), "No rows are left to train on"),
        (lambda: hold_out_last_rows(13), "Only one row is left"),
        (
            lambda: analyze_sample("fruit").replace_state(feature_overrides=((0, False), (1, False))),
            "alike in every feature",
        ),
        (lambda: analyze_sample("iris", max_depth=0), "depth limit of 0"),
        (lambda: analyze_upload(SPECIAL_CHARACTER_CSV), "<50K: 2"),
    ],
)
def test_edge_case_tables_render_a_message_without_exceptions(create_analysis, expected_message):
    assert expected_message in AppTestDriver(create_analysis().project).visit_all_panes()["steps"]
