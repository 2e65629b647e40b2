import numpy as np
import pandas as pd
import pytest

from explorer import TableError, load_project
from explorer.project import actions, table_actions
from explorer.project.analysis import Analysis
from explorer.project.state import SourceFile
from explorer.storage.project_file import serialize_project
from explorer.tables.edits import (
    AddColumn,
    AddRow,
    Bins,
    DeleteRows,
    FilterRows,
    Groups,
    Logarithm,
    RenameColumn,
    SetCategoryOrder,
    SetCell,
    Threshold,
)
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload

_GERMAN_CSV = (
    "price;day;mass;size;sold\n1,5;20/01/2024;100 g;S;no\n10,25;21/02/2024;;L;yes\n100,0;22/03/2024;900 g;M;yes\n"
)


def derive(analysis, source, transform, name="new", is_target=False):
    source_id = analysis.table.column_ids_by_name[source]
    return Analysis(table_actions.derive_column(analysis, name, source_id, transform, is_target))


def list_cells(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.mark.parametrize(
    ("column_id", "text", "expected"),
    [
        (0, "62,94", 62.94),
        (0, "1e3", 1_000),
        (0, "NA", None),
        (1, "25/03/2024", pd.Timestamp("2024-03-25")),
        (1, "05/03/2024", pd.Timestamp("2024-03-05")),
        (2, "2 kg", 2_000),
    ],
)
def test_entered_cell_is_read_like_the_file(column_id, text, expected):
    analysis = analyze_upload(_GERMAN_CSV)
    edit = SetCell(int(analysis.table.row_ids[0]), column_id, text)
    assert (
        list_cells(Analysis(table_actions.enter_edits(analysis, (edit,))).table.frame.iloc[:, column_id])[0] == expected
    )


@pytest.mark.parametrize(("column_id", "text"), [(0, "cheap"), (1, "31/02/2024"), (2, "2 m")])
def test_invalid_cell_is_refused(column_id, text):
    with pytest.raises(TableError, match=f"“{text}” is not a .*Nothing was changed"):
        table_actions.enter_edits(analyze_upload(_GERMAN_CSV), (SetCell(1, column_id, text),))


def test_deleting_a_column_twice_deletes_one():
    analysis = Analysis(table_actions.delete_column(analyze_sample("tennis"), 2))
    assert table_actions.delete_column(analysis, 2) == analysis.project


@pytest.mark.parametrize(
    ("source", "transform", "expected"),
    [
        ("mass", Logarithm("10"), [2, None, np.log10(900)]),
        ("price", Logarithm(add_one=True), np.log([2.5, 11.25, 101]).tolist()),
        ("mass", Threshold("0.9 kg"), ["no", None, "yes"]),
        ("price", Threshold("10,25", is_inclusive=False), ["no", "no", "yes"]),
        ("day", Threshold("01/02/2024"), ["no", "yes", "yes"]),
        ("price", Bins(("100", "10")), ["< 10", "10 to < 100", "≥ 100"]),
        ("day", Bins(("21/02/2024",)), ["< 2024-02-21", "≥ 2024-02-21", "≥ 2024-02-21"]),
        ("size", Groups((("big", ("M", "L")),)), ["S", "big", "big"]),
        ("mass", Groups((("light", ("100 g",)),), "other"), ["light", None, "other"]),
    ],
)
def test_derived_values(source, transform, expected):
    assert list_cells(derive(analyze_upload(_GERMAN_CSV), source, transform).table.frame["new"]) == expected


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        (Logarithm(), "1 value of 0 or less.*Add 1"),
        (Threshold("many"), "“many” is not a number"),
        (Threshold(""), "Type a threshold"),
        (Bins(()), "cut points"),
        (Groups(()), "Choose the values"),
    ],
)
def test_invalid_transform_is_refused(transform, message):
    with pytest.raises(TableError, match=message):
        derive(analyze_upload("x,y\n0,a\n5,b\n"), "x", transform)


def test_derived_column_follows_edits_and_protects_its_source():
    analysis = derive(analyze_upload(_GERMAN_CSV), "price", Logarithm("10"))
    analysis = analyze_edits(analysis, SetCell(1, 0, "1000"), RenameColumn(0, "cost"))
    assert analysis.table.frame["new"].iloc[0] == 3
    with pytest.raises(TableError, match="“cost” cannot be deleted while “new” is derived from it"):
        table_actions.delete_column(analysis, 0)


def test_relatives_of_the_target_are_no_features():
    analysis = derive(analyze_sample("diabetes"), "progression", Threshold("150"), "high")
    assert analysis.roles.exclusion_reasons == {"high": "derived from the target"}
    analysis = derive(
        derive(analysis, "bmi", Logarithm(), "log bmi"), "progression", Logarithm(), "log", is_target=True
    )
    assert (analysis.roles.target, analysis.roles.is_regression) == ("log", True)
    assert set(analysis.table.frame.columns) - set(analysis.roles.features) == {"progression", "high", "log"}


def test_filter_moves_no_row_between_training_and_test():
    analysis = analyze_sample("penguins")
    filtered = Analysis(table_actions.filter_rows(analysis, FilterRows(4, "4000", "5000", keep_missing=False)))
    expected = analysis.test_rows.query("4000 <= body_mass_g <= 5000").index
    assert filtered.test_rows.index.equals(expected)
    assert Analysis(actions.set_holdout(filtered.project)).test_rows.index.equals(expected)
    assert analyze_edits(filtered, FilterRows(4)).test_rows.index.equals(analysis.test_rows.index)


def test_filter_by_categories_and_added_rows():
    analysis = analyze_upload(_GERMAN_CSV)
    edit = FilterRows(3, categories=("L",), excludes_categories=True, keep_missing=False)
    assert list_cells(analyze_edits(analysis, edit, AddRow(-1)).table.frame["size"]) == ["S", "M", None]
    with pytest.raises(TableError, match="No row passes"):
        table_actions.filter_rows(analysis, FilterRows(0, "500"))


def test_test_table_gets_derived_columns_and_filters():
    analysis = analyze_edits(derive(analyze_upload(_GERMAN_CSV), "mass", Bins(("500",))), FilterRows(0, None, "500"))
    rows = "price;day;mass;size;sold\n2,5;20/01/2024;2 kg;S;no\n900;20/01/2024;1 g;S;no\n"
    analysis = Analysis(actions.open_test_table(analysis, SourceFile("test.csv", rows.encode())))
    assert analysis.test_set.rows["new"].tolist() == ["≥ 500 g"]


def test_category_order_gives_threshold_splits():
    analysis = analyze_upload("size,fits\n" + "S,no\nM,no\nL,yes\nXL,yes\n" * 2)
    analysis = analyze_edits(analysis, SetCategoryOrder(0, ("S", "M", "L")))
    assert analysis.table.frame["size"].cat.categories.tolist() == ["S", "M", "L", "XL"]
    assert (str(analysis.tree.root.split), analysis.tree.leaf_count) == ("Is size >= L?", 2)


def test_preparation_is_saved():
    analysis = derive(
        derive(analyze_upload(_GERMAN_CSV), "price", Bins(("5",))), "size", Groups((("big", ("L",)),)), "g"
    )
    analysis = analyze_edits(analysis, FilterRows(0, None, "50"), SetCategoryOrder(3, ("S", "M", "L")))
    pd.testing.assert_frame_equal(load_project(serialize_project(analysis.project)).table, analysis.table.frame)


def test_roles_are_stable_under_edits():
    analysis = analyze_upload("Obs,x,y\n" + "".join(f"{row},{row % 3},{row % 4}\n" for row in range(1, 15)))
    edits = (SetCell(3, 0, "99"), DeleteRows(tuple(range(5, 13))), RenameColumn(0, "age"), AddColumn(-1, "extra"))
    roles = analyze_edits(analysis, *edits).roles
    assert (roles.target, roles.features, roles.is_regression) == ("y", ("x", "extra"), False)


def test_coded_classes_are_classified_up_to_the_limit():
    def analyze_labels(class_count):
        table = pd.DataFrame({"label": [*range(class_count)] * 3, "x": [0.5, 1.5, 2.5] * class_count})
        return Analysis(actions.set_holdout(analyze_upload(table).project, method="none"))

    assert len(analyze_labels(500).tree.classes) == 500
    with pytest.raises(TableError, match="limit is 1,000 classes"):
        _ = analyze_labels(1_001).tree
