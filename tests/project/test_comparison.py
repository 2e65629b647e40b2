from dataclasses import replace

import pytest

import explorer
from explorer import TableError
from explorer.evaluation.comparison import find_first_difference
from explorer.evaluation.metrics import compute_metrics
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.comparison import compare_criteria, compare_with_pinned
from explorer.project.samples import open_sample
from explorer.tables.edits import DeleteColumn, RenameColumn
from tests.project.helpers import create_two_class_table
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


def test_comparison_uses_rows_that_neither_tree_was_trained_on():
    pinned = Analysis(actions.pin_tree(open_sample("penguins")))
    current = analyze_edits(Analysis(actions.set_holdout(pinned.project, seed=1)), RenameColumn(3, "flipper"))
    comparison = compare_with_pinned(current)
    assert set(comparison.common_test_rows.index) == set(pinned.test_rows.index) & set(current.test_rows.index)
    left, right = comparison.build_evaluation_sets(comparison.common_test_rows)
    assert 0 < len(left) == len(right) < len(current.test_rows)


def test_pinned_tree_keeps_a_deleted_column():
    current = analyze_edits(Analysis(actions.pin_tree(open_sample("tennis"))), DeleteColumn(2))
    left, _ = compare_with_pinned(current).build_evaluation_sets(current.table.frame)
    assert compute_metrics(left).accuracy == 1


def test_comparison_rejects_another_target():
    with pytest.raises(TableError, match="predicts something else"):
        compare_with_pinned(Analysis(actions.set_target(actions.pin_tree(open_sample("penguins")), 0)))


def test_comparison_rejects_a_retyped_target():
    table = create_two_class_table(60).assign(y=[0, 1, 2] * 20).drop(columns="class")
    pinned = Analysis(actions.pin_tree(analyze_upload(table).project))
    with pytest.raises(TableError, match="predicts something else"):
        compare_with_pinned(Analysis(actions.set_column_type(pinned, 1, "text")))


def test_renamed_columns_do_not_make_the_pinned_tree_differ():
    pinned = Analysis(actions.pin_tree(open_sample("iris")))
    names = pinned.table.column_names
    current = analyze_edits(pinned, RenameColumn(2, names[3]), RenameColumn(3, names[2]), RenameColumn(4, "kind"))
    comparison = compare_with_pinned(current)
    assert find_first_difference(comparison.left.tree, comparison.right.tree) is None
    left, right = comparison.build_evaluation_sets(comparison.common_test_rows)
    assert compute_metrics(left).accuracy == compute_metrics(right).accuracy


def test_pinned_tree_is_not_tested_on_its_training_rows_in_a_reordered_file():
    table = explorer.load_sample("wine")
    pinned = analyze_upload(table)
    current = analyze_upload(table.iloc[::-1].reset_index(drop=True))
    current = Analysis(replace(actions.set_holdout(current.project, seed=5), pinned=pinned.project))
    rows = compare_with_pinned(current).common_test_rows
    assert len(rows) > 0
    assert rows.merge(pinned.split.train_rows).empty


def test_chosen_size_stays_on_the_users_side_and_is_matched_on_the_other():
    analysis = analyze_sample("cancer", criterion="gini").replace_parameters(ccp_alpha=0.01)
    comparison = compare_criteria(analysis)
    assert comparison.left.tree is analysis.tree
    assert comparison.right.tree.leaf_count == analysis.tree.leaf_count < analysis.unpruned_tree.leaf_count
