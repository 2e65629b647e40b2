import io

import pytest

from explorer.errors import TableError, TableWarning
from explorer.tables.reader import DiagnosticType, check_required_columns, read_matching_table, read_table
from tests.tables.helpers import HEADER, PEOPLE_CSV, ROWS, get_invalid_cells, read_data, to_rows

REFERENCE_TABLE = read_data("code,region,sky,size\n007,NA,Sunny,1.5\n012,EU,Rain,2\n").table


def test_read_table_accepts_paths_bytes_and_files(tmp_path):
    data = ("Title\n" + PEOPLE_CSV).encode()
    path = tmp_path / "people.csv"
    path.write_bytes(data)
    for source in (path, str(path), data, io.BytesIO(data)):
        table = read_table(source)
        assert to_rows(table) == [HEADER, *ROWS]
        assert table.attrs["notes"] == ("Dropped row 1 of the file, above the table: “Title”.",)


def test_read_table_rejects_nonexistent_path(tmp_path):
    with pytest.raises(TableError, match="cannot be opened"):
        read_table(tmp_path / "nonexistent.csv")


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [(b"a,b\n01/02/2024,x\n", "either order"), (b"a,b\n1,x\n2,x\n3,x\n4,x\nfive,x\n", "“five” in row 4")],
)
def test_read_table_warns_of_ambiguous_and_invalid_cells(data, expected_message):
    with pytest.warns(TableWarning, match=expected_message):
        read_table(data)


def test_read_table_applies_kinds_and_blanks():
    table = read_table(PEOPLE_CSV.encode(), kinds={"age": "text"}, blanks={"city": ["Köln"]})
    assert to_rows(table)[1] == ["Zoë", "31", None]


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"kinds": {"agee": "text"}}, "kinds .* got 'agee'"),
        ({"blanks": {"agee": ["0"]}}, "blanks .* got 'agee'"),
        ({"kinds": {"age": "int"}}, r"kinds\['age'\] .* got 'int'"),
        ({"decimal": ";"}, "decimal .* got ';'"),
    ],
)
def test_read_table_error_names_invalid_parameter(options, expected_message):
    with pytest.raises(TableError, match=expected_message):
        read_table(PEOPLE_CSV.encode(), **options)


def test_get_messages_filters_by_diagnostic_type():
    result = read_data("Title\na,b\n" + "".join(f"{cell},01/02/2024\n" for cell in [*range(30), "five"]))
    expected_types = [DiagnosticType.INFO, DiagnosticType.AMBIGUITY, DiagnosticType.INVALID_CELLS]
    assert [diagnostic.type for diagnostic in result.diagnostics] == expected_types
    assert [result.get_messages(each_type) for each_type in expected_types] == [
        (message,) for message in result.get_messages()
    ]


def test_matching_table_takes_names_types_and_case_from_reference():
    result = read_matching_table(b"Size,extra,sky,region,code\nbig,1,SUNNY,NA,12\n", "new.csv", REFERENCE_TABLE)
    assert to_rows(result.table) == [["size", "extra", "sky", "region", "code"], [None, 1, "Sunny", "NA", "12"]]
    [diagnostic] = get_invalid_cells(result)
    assert result.column_names[diagnostic.column_id] == "size"
    assert "“big” in row 0" in diagnostic.message


def test_matching_table_may_have_one_column():
    result = read_matching_table(b"size\n1,5\n2,5\n", "new.csv", REFERENCE_TABLE)
    assert to_rows(result.table) == [["size"], [1.5], [2.5]]


def test_matching_table_has_no_header_if_reference_had_none():
    reference_table = read_data("a,x\nb,y\na,y\nb,x\n").table
    result = read_matching_table(b"a,y\n", "new.csv", reference_table)
    assert to_rows(result.table) == [list(reference_table), ["a", "y"]]


def test_check_required_columns_names_missing_column():
    table = read_matching_table(b"code,size\n1,2\n", "new.csv", REFERENCE_TABLE).table
    with pytest.raises(TableError, match="lacks “sky”"):
        check_required_columns(table, "“new.csv”", ["sky", "size"])
