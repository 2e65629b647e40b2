import pytest

import explorer
from explorer import TableError
from explorer.evaluation.holdout import Holdout
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.tables.edits import AddColumn, AddRow, DeleteColumn, DeleteRows, SetCell
from tests.project.helpers import get_test_accuracy, get_test_row_ids
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


@pytest.mark.parametrize("holdout", [Holdout("share"), Holdout("last", last_row_count=30)])
def test_edits_and_type_changes_move_no_row_between_train_and_test(holdout):
    before = analyze_sample("penguins").replace_state(holdout=holdout)
    deleted_ids = tuple(before.table.row_ids[[0, 5, -1]].tolist())
    edits = [SetCell(9, 7, "Gentoo"), SetCell(20, 1, "1"), DeleteRows(deleted_ids), AddRow(-1), DeleteColumn(0)]
    after = Analysis(actions.set_column_type(analyze_edits(before, *edits), 6, "text"))
    assert get_test_row_ids(after) == get_test_row_ids(before) - set(deleted_ids)


def test_type_change_of_an_added_column_moves_no_row():
    edits = [AddColumn(-1, "n"), *(SetCell(row_id, -1, str(row_id)) for row_id in range(1, 151))]
    before = Analysis(actions.set_holdout(analyze_edits(analyze_sample("iris"), *edits).project, seed=1))
    assert get_test_row_ids(Analysis(actions.set_column_type(before, -1, "text"))) == get_test_row_ids(before)


@pytest.mark.parametrize(
    ("key", "cells"), [("penguins", ["Mars", "1", "2", "3", "4", "odd", "5", "Emperor"]), ("diabetes", ["9999"] * 11)]
)
def test_editing_test_rows_changes_neither_tree_nor_alpha(key, cells):
    before = analyze_sample(key)
    edits = [
        SetCell(row_id, column_id, text) for row_id in get_test_row_ids(before) for column_id, text in enumerate(cells)
    ]
    after = analyze_edits(before, *edits)
    assert not after.test_rows.equals(before.test_rows)
    assert (explorer.to_text(after.tree), after.tree.alpha) == (explorer.to_text(before.tree), before.tree.alpha)


def test_row_order_changes_neither_tree_nor_accuracy():
    table = explorer.load_sample("penguins")
    original, shuffled = analyze_upload(table), analyze_upload(table.sample(frac=1, random_state=0, ignore_index=True))
    assert explorer.to_dot(original.tree) == explorer.to_dot(shuffled.tree)
    assert get_test_accuracy(original) == get_test_accuracy(shuffled)


def test_overlapping_ranges_are_rejected():
    project = actions.set_holdout(open_sample("tennis"), method="ranges", train_ranges="1-9", test_ranges="9-13")
    with pytest.raises(TableError, match="cannot both train and test, as 9 would"):
        actions.validate_project(project)
