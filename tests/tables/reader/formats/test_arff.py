from datetime import datetime

import pytest

from explorer.errors import TableError
from explorer.tables.schema import get_column_schema
from tests.tables.helpers import read_data, read_matching_data, to_rows, to_values

ARFF = """% A comment
@RELATION my data
@attribute 'wind speed' integer [0,9]
@attribute grade { 1, 2 }
@attribute seen date "yyyy-MM-dd"
@attribute note string
@data
1.5,1,2024-01-02,'a, b'
?,2,?,none
"""


def test_arff_keeps_declared_types():
    assert to_rows(read_data(ARFF).table) == [
        ["wind speed", "grade", "seen", "note"],
        [1.5, "1", datetime(2024, 1, 2), "a, b"],
        [None, "2", None, "none"],
    ]


def test_invalid_arff_row_error_names_line():
    with pytest.raises(TableError, match="line 10"):
        read_data(ARFF + "1,3,?,x\n")


def read_attribute(declaration, *rows):
    return read_data(f"@relation r\n@attribute x {declaration}\n@attribute y real\n@data\n" + "\n".join(rows)).table


@pytest.mark.parametrize(
    ("declaration", "cell", "expected"),
    [
        ('date "yy-MM-dd"', "18-05-20", datetime(2018, 5, 20)),
        ("date yyyyMMdd % a comment", "20240120", datetime(2024, 1, 20)),
        ("date 'dd/MM/yyyy HH:mm'", "'01/02/2024 17:10'", datetime(2024, 2, 1, 17, 10)),
        ("""date "yyyy-MM-dd'T'HH:mm:ssZ\"""", "2024-01-02T03:00:00+0200", datetime(2024, 1, 2, 1)),
        ('date "d MMM yyyy"', "'5 Mar 2024'", datetime(2024, 3, 5)),
        ("date", "2024-01-02T03:00:00", datetime(2024, 1, 2, 3)),
        ("date HH:mm", "17:30", 17.5),
    ],
)
def test_date_follows_declared_format(declaration, cell, expected):
    assert to_values(read_attribute(declaration, f"{cell},1", "?,2")["x"]) == [expected, None]


def test_date_in_another_format_is_refused():
    with pytest.raises(TableError, match="declared as “yyyyMMdd”, but data row 1 has “soon”"):
        read_attribute("date yyyyMMdd", "soon,1")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["NA", "Europe", "null"], ["NA", "Europe", "null"]),
        (["red", "Red"], ["red", "Red"]),
        (["'50 % off'", "45%"], ["50 % off", "45%"]),
        ([r"'\'(5.5-inf)\''", r"'\'(-inf-5.5]\''"], ["'(5.5-inf)'", "'(-inf-5.5]'"]),
    ],
)
def test_nominals_are_verbatim_and_ordered_as_declared(cells, expected):
    table = read_attribute("{" + ", ".join(cells) + "}", *(f"{cell},1" for cell in cells))
    assert table["x"].tolist() == get_column_schema(table["x"]).sort_categories(sorted(expected)) == expected
    scored_text = "x,y\n" + "".join(f'"{category}",1\n' for category in expected)
    assert read_matching_data(table, scored_text).table["x"].tolist() == expected


@pytest.mark.parametrize("row", ["a\t1", "a 1", "a,\t1", "a,1 % it's {a} comment", "'a'\t1\t%", "{0 a, 1 1}"])
def test_separators_and_trailing_comments_are_accepted(row):
    assert to_rows(read_attribute("{b\ta} % {c}", row))[1] == ["a", 1]
