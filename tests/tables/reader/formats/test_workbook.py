from datetime import date, datetime, time, timedelta

import pytest
import xlwt
from odf import opendocument, text
from odf.table import CoveredTableCell, Table, TableCell, TableRow

from explorer.errors import TableError
from explorer.tables.reader import DiagnosticType
from explorer.tables.schema import format_column
from tests.tables.helpers import (
    HEADER,
    PEOPLE_ODS,
    ROWS,
    build_workbook,
    build_xlsx,
    read_data,
    read_matching_data,
    to_bytes,
    to_rows,
    to_values,
)


def test_first_sheet_with_table_is_default():
    data = build_xlsx(Cover=[["Read me"]], Empty=[], People=[["Title"], [], HEADER, *ROWS], Other=[["a", "b"], [1, 2]])
    result = read_data(data)
    assert result.sheet_names == ("People", "Other")
    assert (result.resolved_options.sheet, result.resolved_options.header_row) == ("People", 3)
    assert to_rows(result.table) == [HEADER, *ROWS]
    assert to_rows(read_data(data, sheet="Other").table) == [["a", "b"], [1, 2]]
    with pytest.raises(TableError, match="“People” and “Other”"):
        read_data(data, sheet="Missing")


def test_xlsx_cell_types_are_preserved():
    rows = [
        ["n", "typed", "when", "flag", 2024],
        [1.234, "1,5", date(2024, 1, 2), True, "007"],
        ["#DIV/0!", "1.200", datetime(2024, 1, 2, 3), False, "8"],
    ]
    assert to_rows(read_data(build_xlsx(Data=rows), decimal=",").table) == [
        ["n", "typed", "when", "flag", "2024"],
        [1.234, 1.5, datetime(2024, 1, 2), "TRUE", "007"],
        [None, 1200, datetime(2024, 1, 2, 3), "FALSE", "8"],
    ]


def test_vertically_merged_cell_fills_its_rows():
    workbook = build_workbook(People=[HEADER, *ROWS])
    workbook["People"].merge_cells("C2:C4")
    assert read_data(to_bytes(workbook)).table["city"].tolist() == ["Köln", "Köln", "Köln", "Paris", "Köln"]


def test_name_merged_across_two_header_rows_is_kept():
    workbook = build_workbook(People=[["name", "about them", None], [None, "age", "city"], *ROWS])
    workbook["People"].merge_cells("A1:A2")
    workbook["People"].merge_cells("B1:C1")
    assert to_rows(read_data(to_bytes(workbook)).table) == [HEADER, *ROWS]


def test_xls_is_parsed():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("People")
    for row_index, row in enumerate([HEADER, *ROWS]):
        for column_index, cell in enumerate(row):
            sheet.write(row_index, column_index, cell)
    assert to_rows(read_data(to_bytes(workbook)).table) == [HEADER, *ROWS]


def test_ods_is_parsed():
    assert to_rows(read_data(PEOPLE_ODS).table) == [HEADER, *ROWS]


def build_ods_cells(*rows):
    """Each cell is a string, the attributes of a `TableCell`, or None for a cell covered by a merge."""
    document, table = opendocument.OpenDocumentSpreadsheet(), Table(name="Data")
    for cells in rows:
        table.addElement(row := TableRow())
        for cell in cells:
            if isinstance(cell, str):
                row.addElement(element := TableCell(valuetype="string"))
                element.addElement(text.P(text=cell))
            else:
                row.addElement(CoveredTableCell() if cell is None else TableCell(**cell))
    document.spreadsheet.addElement(table)
    return to_bytes(document)


def build_percent_xlsx():
    workbook = build_workbook(Data=[["rate", "y"], [0.45, "a"], [0.01234, "b"]])
    workbook["Data"]["A2"].number_format, workbook["Data"]["A3"].number_format = "0%", "0.000%"
    return to_bytes(workbook)


def build_percent_xls():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for row_index, (rate, label) in enumerate([["rate", "y"], [0.45, "a"], [0.01234, "b"]]):
        sheet.write(row_index, 0, rate, xlwt.easyxf(num_format_str="0.0%"))
        sheet.write(row_index, 1, label)
    return to_bytes(workbook)


def build_percent_ods():
    rows = [[{"valuetype": "percentage", "value": rate}, label] for rate, label in [(0.45, "a"), (0.01234, "b")]]
    return build_ods_cells(["rate", "y"], *rows)


@pytest.mark.parametrize("build_data", [build_percent_xlsx, build_percent_xls, build_percent_ods])
def test_percent_cell_has_same_scale_as_in_csv(build_data):
    table = read_data(build_data()).table
    assert table["rate"].tolist() == [45, 1.234]
    assert read_matching_data(table, build_data()).source_cells["rate"].tolist() == ["45%", "1.234%"]
    assert read_data(build_data(), version=1).table["rate"].tolist() == [0.45, 0.01234]


def test_quoted_percent_sign_in_format_does_not_scale():
    workbook = build_workbook(Data=[["rate", "y"], [45, "a"]])
    workbook["Data"]["A2"].number_format = '0"%"'
    assert read_data(to_bytes(workbook)).table["rate"].tolist() == [45]


def test_times_and_durations_are_clock_times():
    table = read_data(build_xlsx(Data=[["at", "for"], [time(17, 10), timedelta(hours=36)]])).table
    assert [format_column(column)[0] for _, column in table.items()] == ["17:10", "36:00"]


@pytest.mark.parametrize(
    "cover_rows",
    [[["Sales report", None], [None, "May"]], [["Title", "Sales"], ["Author", "Ann"], ["Date", date(2024, 1, 2)]]],
)
def test_cover_sheet_is_skipped(cover_rows):
    result = read_data(build_xlsx(Cover=cover_rows, People=[HEADER, *ROWS]))
    assert (result.resolved_options.sheet, result.sheet_names) == ("People", ("Cover", "People"))


def test_matching_table_takes_sheet_with_training_columns():
    data = build_xlsx(Other=[["a", "b", "c"], *ROWS], People=[HEADER, *ROWS])
    assert read_matching_data(read_data(PEOPLE_ODS).table, data).resolved_options.sheet == "People"


@pytest.mark.parametrize(
    "data",
    [
        build_xlsx(Data=[["a", "b", "c"], ["x", "=1+1", "p"], ["y", "=2+2", "q"]]),
        build_ods_cells(["a", "b", "c"], ["x", {"formula": "of:=1+1"}, "p"], ["y", {"formula": "of:=2+2"}, "q"]),
    ],
    ids=["xlsx", "ods"],
)
def test_formulas_without_saved_values_are_reported(data):
    [message] = read_data(data).get_messages(DiagnosticType.AMBIGUITY)
    assert "no saved value for 2 formulas, starting in row 2, column 2" in message


def test_merged_ods_cell_fills_its_rows():
    merged = {"valuetype": "float", "value": 7, "numberrowsspanned": 2}
    data = build_ods_cells(["a", "b"], ["x", merged], ["y", None], ["z", {}])
    assert to_values(read_data(data).table["b"]) == [7, 7, None]
