"""In-memory test files, and helpers to read them."""

import io

import openpyxl
import pandas as pd

from explorer.tables.reader import DiagnosticType, ReadOptions, read_matching_table, read_training_table

HEADER = ["name", "age", "city"]
ROWS = [["Zoë", 31, "Köln"], ["Bob", 45, "Paris"], ["Cy", 27, "Köln"], ["Di", 52, "Paris"], ["Ed", 38, "Köln"]]
PEOPLE_CSV = "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *ROWS])


def read_data(data, **options):
    return read_training_table(data.encode() if isinstance(data, str) else data, "test.csv", ReadOptions(**options))


def build_column_text(cells, separator="\t"):
    """Return a table whose column x holds `cells`."""
    return f"x{separator}y\n" + "".join(f"{cell}{separator}k\n" for cell in cells)


def read_column(cells, separator="\t", **options):
    return read_data(build_column_text(cells, separator), **options)


def read_values(cells, **options):
    return to_values(read_column(cells, **options).table["x"])


def read_matching_data(training_table, data):
    data = data.encode() if isinstance(data, str) else data
    return read_matching_table(data, "new.csv", training_table)


def read_matching_column(training_cells, cells):
    return read_matching_data(read_column(training_cells).table, build_column_text(cells))


def to_values(column):
    """Return `column` as a list, with None for each missing value."""
    return column.astype(object).where(column.notna(), None).tolist()


def to_rows(table):
    """Return the header and rows of `table` as lists."""
    return [list(table.columns), *(to_values(row) for _, row in table.astype(object).iterrows())]


def has_message(result, substring):
    return any(substring in message for message in result.get_messages())


def get_invalid_cells(result):
    return [diagnostic for diagnostic in result.diagnostics if diagnostic.type is DiagnosticType.INVALID_CELLS]


def build_workbook(**rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for sheet_name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(sheet_name)
        for row in rows:
            sheet.append(row)
    return workbook


def to_bytes(workbook):
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def build_xlsx(**rows_by_sheet):
    return to_bytes(build_workbook(**rows_by_sheet))


def build_ods(table):
    buffer = io.BytesIO()
    table.to_excel(buffer, engine="odf", index=False)
    return buffer.getvalue()


PEOPLE_XLSX = build_xlsx(People=[HEADER, *ROWS])
PEOPLE_ODS = build_ods(pd.DataFrame(ROWS, columns=HEADER))
PEOPLE_PARQUET = pd.DataFrame(ROWS, columns=HEADER).to_parquet()
