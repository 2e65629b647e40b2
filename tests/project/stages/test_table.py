import pandas as pd

from explorer.evaluation.holdout import Holdout
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.prediction import parse_input_row
from explorer.project.state import SourceFile
from explorer.tables.edits import RenameColumn, SetCell
from tests.project.helpers import create_two_class_table, get_test_accuracy
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


def add_test_table(analysis, contents):
    return Analysis(actions.open_test_table(analysis, SourceFile("test.csv", contents.encode())))


def test_editing_one_cell_of_a_large_table_changes_the_tree():
    analysis = analyze_upload(create_two_class_table(60_000))
    analysis = analysis.replace_state(holdout=Holdout()).replace_parameters(ccp_alpha=0.0)
    assert analysis.tree.root.counts["c0"] == 30_000
    for row_id in (7, 31_001, 59_999):
        assert analyze_edits(analysis, SetCell(row_id, 1, "c1")).tree.root.counts["c0"] == 29_999


def test_rename_applies_to_test_table():
    assert get_test_accuracy(analyze_edits(analyze_sample("fruit"), RenameColumn(1, "width"))) == 4 / 5


def test_renamed_column_matches_each_of_its_names():
    analysis = analyze_edits(analyze_sample("fruit"), RenameColumn(1, "size"), RenameColumn(1, "width"))
    for name in ("diameter", "size", "width"):
        assert get_test_accuracy(add_test_table(analysis, f"color,{name},label\nRed,1,Grape\n")) == 1
    assert get_test_accuracy(Analysis(actions.reset_edits(analysis.project))) == 4 / 5


def test_editing_test_table_changes_accuracy():
    fruit = analyze_sample("fruit")
    assert get_test_accuracy(fruit) == 4 / 5
    edited = Analysis(actions.add_edit(fruit.project, SetCell(5, 2, "apple"), is_test_table=True))
    assert get_test_accuracy(edited) == 1


def test_test_table_and_inputs_use_training_table_formats():
    rows = "03/04/2020;1,25;-9;april\n25/04/2020;1,5;1;april\n15/03/2020;2,5;-9;march\n"
    analysis = Analysis(actions.set_missing_tokens(analyze_upload("day;size;code;class\n" + rows), 2, ("-9",)))
    test_rows = add_test_table(analysis, 'day,size,code,class\n03/04/2020,"1,250",-9,april').test_rows
    assert test_rows.iloc[0, :2].tolist() == [pd.Timestamp("2020-04-03"), 1.25]
    assert test_rows["code"].hasnans
    for feature, text, expected in (("day", "03/04/2020", pd.Timestamp("2020-04-03")), ("size", "1,250", 1.25)):
        single_feature = analysis.replace_state(
            feature_overrides=tuple((index, name == feature) for index, name in enumerate(("day", "size", "code")))
        )
        assert parse_input_row(single_feature, {feature: text})[feature].iloc[0] == expected


def test_ambiguous_test_table_has_a_warning():
    analysis = add_test_table(analyze_upload("day,class\n2020-04-03,a\n2020-03-04,b\n"), "day,class\n03/04/2020,a\n")
    assert "03/04/2020" in queries.get_test_table_warnings(analysis)[0]
