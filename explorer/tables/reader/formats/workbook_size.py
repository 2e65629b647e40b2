"""Reject an oversized zipped workbook before calamine allocates memory for its whole used range."""

import re
from zipfile import ZipFile

from explorer.tables import limits
from explorer.tables.reader.formats.sheet_markup import to_column_number

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_NON_EMPTY_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>|<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def check_archive_size(archive: ZipFile) -> None:
    limits.check_uncompressed_size(sum(member.file_size for member in archive.infolist()))
    for path in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", path):
            _check_xlsx_sheet_size(archive, path)


def _check_xlsx_sheet_size(archive: ZipFile, path: str) -> None:
    with archive.open(path) as sheet:
        dimension = _DIMENSION.search(sheet.read(4096))
    if dimension and int(dimension[2]) * to_column_number(dimension[1]) <= limits.MAX_SHEET_CELLS:
        return
    # The declared dimension includes cells that have only formatting, so measure the non-empty cells.
    row_count, column_letters = 0, {b"A"}
    for match in _NON_EMPTY_CELL.finditer(archive.read(path)):
        row_count = max(row_count, int(match[2] or match[4]))
        column_letters.add(match[1] or match[3])
    limits.check_sheet_size(row_count, max(map(to_column_number, column_letters)))
