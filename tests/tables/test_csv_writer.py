import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from explorer.tables.csv_writer import to_csv, to_verbatim_csv
from explorer.tables.reader.inference.numbers import downcast_integers
from tests.tables.helpers import PEOPLE_CSV, read_data, read_matching_data

EDGE_CASES = [
    *("=1+1", "@x", "-1", "+", "'", "'=a", "007", "12", "1,5", "NA", "?", "Yes", "yes", " a", "Total", "inf", ""),
    *("a\nb", "a\r\nb", 'a"b', '\\"x', "a;b;c", "2024-01-02", "# a", "index", "Unnamed: 0", "sep=;", "a, 'b'"),
]
STRINGS = st.sampled_from(EDGE_CASES) | st.text(st.characters(exclude_categories=["Cs"]), max_size=6)


@st.composite
def generate_tables(draw):
    row_count = draw(st.integers(1, 7))

    def draw_values(strategy):
        return draw(st.lists(strategy | st.none(), min_size=row_count, max_size=row_count))

    column_factories = [
        lambda: pd.array(draw_values(STRINGS), dtype="str"),
        lambda: downcast_integers(np.array(draw_values(st.floats(allow_infinity=False)), dtype=float)),
        lambda: downcast_integers(np.array(draw_values(st.integers(-3, 2030) | st.just(1.234)), dtype=float)),
        lambda: np.array(draw_values(st.datetimes() | st.dates()), dtype="M8[us]"),
    ]
    names = draw(st.lists(STRINGS.filter(bool), min_size=2, max_size=4, unique=True))
    index = draw(st.none() | st.lists(st.integers(0, 99), min_size=row_count, max_size=row_count, unique=True))
    return pd.DataFrame({name: draw(st.sampled_from(column_factories))() for name in names}, index=index)


def to_csv_rows(table):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"))))


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(generate_tables())
def test_random_table_round_trips(table):
    pd.testing.assert_frame_equal(read_data(to_csv(table)).table, table, check_exact=True)


def test_cells_containing_another_separator_round_trip():
    table = pd.DataFrame({"a | b | c": ["1 | 2 | 3\n4 | 5 | 6\n7 | 8 | 9", "x | y | z"], "n": [1, 2]})
    pd.testing.assert_frame_equal(read_data(to_csv(table)).table, table)


def test_formulas_are_escaped():
    table = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "+1+1", "-1+1", "plain"], "n": [-1, 2, 3, 4, 5]})
    assert [row[0] for row in to_csv_rows(table)] == ["'=name", "'=1+1", "'@SUM(A1)", "'+1+1", "'-1+1", "plain"]


def test_plain_table_has_no_index_or_text_prefix():
    assert to_csv_rows(read_data(PEOPLE_CSV).table) == [line.split(",") for line in PEOPLE_CSV.split()]


def test_text_prefix_is_added_only_to_columns_that_need_it():
    assert to_csv_rows(pd.DataFrame({"grade": ["1", "2"], "word": ["a", "b"]}))[1] == ["'1", "a"]


def to_verbatim_rows(table):
    return list(csv.reader(io.StringIO(to_verbatim_csv(table).decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "cell", ["+447700900100", "+44 7700 900100", "-5", "-1.5e-3", "-€1,200.50", "-3%", "--", "'=1"]
)
def test_constant_is_not_escaped(cell):
    assert to_verbatim_rows(pd.DataFrame({"x": [cell]}))[1] == [cell]


@pytest.mark.parametrize(
    "cell", ["=1", "\t=1", "@A1", "-A1", "+1-555-0100", "-2+3+cmd|' /C calc'!A0", "-1\n=2", "+f(1)"]
)
def test_formula_is_escaped_in_verbatim_cell_and_header(cell):
    assert to_verbatim_rows(pd.DataFrame({cell: [cell]})) == [[f"'{cell}"]] * 2


def test_source_cells_download_as_they_came():
    rows = [
        ["", "code", "id", "phone", "age", "price", "seen", "city"],
        ["1", "00042", "9007199254740993", "+447700900100", "1.10", "€30", "01/03/2024", "KÖLN "],
        ["2", "7", "1", "-5", "A-17", "NA", "", "?"],
    ]
    result = read_matching_data(read_data(PEOPLE_CSV).table, "\n".join(map(",".join, rows)))
    assert to_verbatim_rows(result.source_cells) == rows
    assert result.source_cells.index.equals(result.table.index)


def test_ordered_category_column_is_text():
    table = pd.DataFrame(
        {"size": pd.Categorical(["Small", None, "Big"], ["Small", "Big"], ordered=True), "n": [1, 2, 3]}
    )
    assert [row[0] for row in to_csv_rows(table)] == ["size", "Small", "", "Big"]
    assert read_matching_data(table, "size,n\nBIG,1\n").table["size"].tolist() == ["Big"]
