import io
import zipfile

import pyarrow.parquet as pq
import pytest

from explorer.errors import TableError
from explorer.tables import limits
from tests.tables.helpers import (
    HEADER,
    PEOPLE_CSV,
    PEOPLE_ODS,
    PEOPLE_PARQUET,
    PEOPLE_XLSX,
    ROWS,
    build_workbook,
    read_data,
    to_bytes,
)

ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n@data\n" + "1,2,3\n" * 5


def assert_limit_boundary(monkeypatch, limit_name, boundary, data):
    monkeypatch.setattr(limits, limit_name, boundary)
    assert read_data(data).table.shape == (5, 3)
    monkeypatch.setattr(limits, limit_name, boundary - 1)
    with pytest.raises(TableError, match="limit"):
        read_data(data)


@pytest.mark.parametrize(
    "data", [PEOPLE_CSV, PEOPLE_XLSX, PEOPLE_ODS, PEOPLE_PARQUET, ARFF], ids=["csv", "xlsx", "ods", "parquet", "arff"]
)
@pytest.mark.parametrize(("limit_name", "boundary"), [("MAX_ROWS", 5), ("MAX_COLUMNS", 3), ("MAX_CELLS", 15)])
def test_shape_limit_is_inclusive(monkeypatch, data, limit_name, boundary):
    assert_limit_boundary(monkeypatch, limit_name, boundary, data)


@pytest.mark.parametrize("data", [PEOPLE_XLSX, PEOPLE_ODS], ids=["xlsx", "ods"])
@pytest.mark.parametrize("limit_name", ["MAX_FILE_BYTES", "MAX_UNCOMPRESSED_BYTES", "MAX_SHEET_CELLS"])
def test_workbook_size_limit_is_inclusive(monkeypatch, data, limit_name):
    uncompressed_size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    boundaries = {"MAX_FILE_BYTES": len(data), "MAX_UNCOMPRESSED_BYTES": uncompressed_size, "MAX_SHEET_CELLS": 18}
    assert_limit_boundary(monkeypatch, limit_name, boundaries[limit_name], data)


def test_parquet_uncompressed_size_limit_is_inclusive(monkeypatch):
    boundary = pq.read_metadata(io.BytesIO(PEOPLE_PARQUET)).row_group(0).total_byte_size
    assert_limit_boundary(monkeypatch, "MAX_UNCOMPRESSED_BYTES", boundary, PEOPLE_PARQUET)


def test_row_limit_ignores_quoted_newlines(monkeypatch):
    assert_limit_boundary(monkeypatch, "MAX_ROWS", 5, PEOPLE_CSV.replace("Bob", '"B' + "o\n" * 2000 + 'b"'))


def test_ods_size_limit_counts_only_cells_with_values():
    def append_distant_cell(attributes):
        rows = b'<table:table-row table:number-rows-repeated="999994"><table:table-cell/></table:table-row>'
        rows += b'<table:table-row><table:table-cell table:number-columns-repeated="999"/>'
        rows += b"<table:table-cell %s/></table:table-row></table:table>" % attributes
        buffer = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(PEOPLE_ODS)) as source, zipfile.ZipFile(buffer, "w") as destination:
            for path in source.namelist():
                destination.writestr(path, source.read(path).replace(b"</table:table>", rows))
        return buffer.getvalue()

    assert read_data(append_distant_cell(b"")).table.shape == (5, 3)
    with pytest.raises(TableError, match="row 1,000,001 and column 1,000"):
        read_data(append_distant_cell(b'office:value-type="float" office:value="1"'))


def test_xlsx_size_limit_counts_only_cells_with_values():
    workbook = build_workbook(People=[HEADER, *ROWS])
    workbook["People"]["ZZ90000"].number_format = "0.00"
    assert read_data(to_bytes(workbook)).table.shape == (5, 3)
    workbook["People"]["ZZ90000"] = 1
    with pytest.raises(TableError, match="row 90,000"):
        read_data(to_bytes(workbook))


@pytest.mark.parametrize("title", ["", "Title\n"])
def test_wide_header_is_refused_before_parsing(monkeypatch, title):
    monkeypatch.delattr("explorer.tables.reader.formats.delimited._parse_csv")
    names = [f'"feature, number {index}"' for index in range(limits.MAX_COLUMNS + 1)]
    with pytest.raises(TableError, match="5,000 columns"):
        read_data(title + ",".join(names) + "\n" + ",".join("1" * len(names)), separator=",")
