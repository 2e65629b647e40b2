import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.errors import TableError
from explorer.tables.column_types import get_column_type
from explorer.tables.edited_table import apply_edits
from explorer.tables.edits import AddColumn, AddRow, DeleteColumn, DeleteRows, RenameColumn, SetCell
from tests.tables.helpers import read_data

CSV = "n,word,day\n1,Red,2020-01-05\n2,Blue,2020-01-06\n3,Red,2020-01-07\n"


def edit_table(*edits, **options):
    return apply_edits(read_data(CSV, **options), edits)


def test_set_cell_uses_column_type_and_category_case():
    frame = edit_table(SetCell(1, 0, "7.5"), SetCell(2, 1, " red "), SetCell(3, 2, "2021-03-04T00:00:00.000")).frame
    assert frame["n"].tolist() == [7.5, 2, 3]
    assert frame["word"].tolist() == ["Red", "Red", "Red"]
    assert frame["day"].iloc[2] == pd.Timestamp("2021-03-04")


def test_apply_edits_does_not_mutate_read_result():
    result = read_data(CSV)
    expected = result.table.copy()
    apply_edits(result, (SetCell(1, 0, "9"), SetCell(1, 1, None), SetCell(1, 2, None), RenameColumn(0, "count")))
    pd.testing.assert_frame_equal(result.table, expected)
    assert result.column_names[0] == "n"


def test_row_labels_are_preserved_and_never_reused():
    frame = edit_table(DeleteRows((3,)), AddRow(-1), SetCell(-1, 1, "Green"), DeleteRows((1,))).frame
    assert frame["word"].to_dict() == {1: "Blue", 3: "Green"}
    assert np.isnan(frame.loc[3, "n"])


def test_edits_keep_their_cells_when_header_row_changes():
    frame = edit_table(SetCell(3, 1, "Green"), RenameColumn(1, "colour"), header_row=2).frame
    assert frame["colour"].tolist() == ["Blue", "Green"]


@pytest.mark.parametrize(
    ("texts", "expected_type"), [(["1", "2.5", "?"], "number"), (["01", "02", "03"], "text"), (["a", "1", "b"], "text")]
)
def test_added_column_type_is_inferred_from_cells(texts, expected_type):
    cell_edits = [SetCell(row_id, -1, text) for row_id, text in enumerate(texts, 1)]
    assert get_column_type(edit_table(AddColumn(-1, "new"), *cell_edits).frame["new"]) == expected_type


def test_set_cell_fixes_invalid_cells_retypes_empty_column_and_applies_missing_tokens():
    rows = "".join(f"{'abc' if row_id == 3 else row_id},,w\n" for row_id in range(1, 41))
    result = read_data(f"x,empty,word\n{rows}")
    assert list(apply_edits(result, (SetCell(4, 0, "4"),)).invalid_cell_messages) == [0]
    edited = apply_edits(result, (SetCell(3, 0, "3"), SetCell(1, 1, "10"), SetCell(1, 2, "?")))
    assert (edited.invalid_cell_messages, edited.frame["empty"].max(), edited.frame["word"].count()) == ({}, 10, 39)


@pytest.mark.parametrize(("edit", "expected_last"), [(SetCell(13, 0, "3,5"), 3.5), (DeleteRows((13,)), 2.5)])
def test_text_column_becomes_numeric_when_invalid_cell_is_fixed(edit, expected_last):
    result = read_data("x;y\n" + "1,5;a\n2,5;b\n" * 6 + "3,S;a\n")
    assert get_column_type(result.table["x"]) == "text"
    edited = apply_edits(result, (edit,))
    assert edited.invalid_cell_messages == {}
    assert edited.frame["x"].iloc[[0, -1]].tolist() == [1.5, expected_last]


def test_columns_are_renamed_and_deleted():
    edited = edit_table(RenameColumn(0, "count"), DeleteColumn(1), SetCell(1, 1, "ignored"))
    assert edited.column_names == {0: "count", 2: "day"}
    assert edited.column_ids_by_name == {"count": 0, "day": 2}


@pytest.mark.parametrize("name", ["word", " "])
def test_duplicate_or_empty_column_name_is_rejected(name):
    with pytest.raises(TableError, match="name"):
        edit_table(RenameColumn(0, name))


@given(st.lists(st.tuples(st.sampled_from(["set", "add", "delete"]), st.integers(0, 9), st.integers(0, 99))))
def test_random_edits_match_dictionary_model(operations):
    expected, edits = {1: 1, 2: 2, 3: 3}, []
    for edit_number, (operation, row_index, value) in enumerate(operations, 1):
        row_id = list(expected)[row_index % len(expected)] if expected and operation != "add" else -edit_number
        if row_id not in expected:
            edits.append(AddRow(row_id))
        expected[row_id] = value
        edits.append(SetCell(row_id, 0, str(value)))
        if operation == "delete":
            del expected[row_id]
            edits.append(DeleteRows((row_id,)))
    edited = edit_table(*edits)
    assert dict(zip(edited.row_ids.tolist(), edited.frame["n"], strict=True)) == expected
