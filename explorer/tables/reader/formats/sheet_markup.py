"""What calamine does not report about a sheet's cells: percent formats, formulas without a value, and ods merges."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import xlrd

from explorer.tables import limits
from explorer.tables.reader.grid import MergedRange

type CellPosition = tuple[int, int]  # row id, column id

ODS_CONTENT_PATH = "content.xml"

_BUILTIN_PERCENT_FORMAT_IDS = ("9", "10")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ />]")


@dataclass
class SheetMarkup:
    percent_cells: list[CellPosition] = field(default_factory=list)
    unevaluated_cells: list[CellPosition] = field(default_factory=list)
    merged_ranges: list[MergedRange] = field(default_factory=list)


def to_column_number(letters: bytes) -> int:
    """Convert A to 1, Z to 26 and AA to 27."""
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _is_percent_format(format_code: str) -> bool:
    return "%" in _FORMAT_LITERAL.sub("", format_code)


def read_xls_markup(data: bytes, sheet_name: str) -> SheetMarkup:
    workbook = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO(), ignore_workbook_corruption=True
    )
    styles = {
        style.xf_index
        for style in workbook.xf_list
        if _is_percent_format(workbook.format_map[style.format_key].format_str or "")
    }
    sheet = workbook.sheet_by_name(sheet_name)
    positions = product(range(sheet.nrows), range(sheet.ncols))
    return SheetMarkup([position for position in positions if sheet.cell_xf_index(*position) in styles])


def read_xlsx_markup(archive: ZipFile, sheet_name: str) -> SheetMarkup:
    markup = SheetMarkup()
    if "xl/workbook.xml" not in archive.namelist():  # xlsb
        return markup
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheet_xml, percent_styles = (
        archive.read(_find_sheet_path(archive, workbook, sheet_name)),
        _find_percent_styles(archive),
    )
    if not (percent_styles or _FORMULA_TAG.search(sheet_xml)):
        return markup
    formula_values = {}
    for position, cell in _iterate_cells(sheet_xml):
        if cell.get("s", "0") in percent_styles:
            markup.percent_cells.append(position)
        if cell.find("{*}f") is not None and cell.get("t") not in ("str", "inlineStr"):
            formula_values[position] = cell.findtext("{*}v")
    # XlsxWriter stores 0 for every formula, and requests a calculation on load.
    is_pending = workbook.find("{*}calcPr[@fullCalcOnLoad='1']") is not None and set(formula_values.values()) == {"0"}
    markup.unevaluated_cells = [position for position, value in formula_values.items() if is_pending or not value]
    return markup


def _find_sheet_path(archive: ZipFile, workbook: ElementTree.Element, sheet_name: str) -> str:
    sheet = next(sheet for sheet in workbook.iterfind("{*}sheets/{*}sheet") if sheet.get("name") == sheet_name)
    relationship_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(element.attrib["Target"] for element in relationships if element.get("Id") == relationship_id)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _find_percent_styles(archive: ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/{*}numFmt")
    format_ids = {element.get("numFmtId") for element in formats if _is_percent_format(element.get("formatCode", ""))}
    format_ids.update(_BUILTIN_PERCENT_FORMAT_IDS)
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return {str(index) for index, style in enumerate(cell_styles) if style.get("numFmtId") in format_ids}


def _iterate_cells(sheet_xml: bytes) -> Iterator[tuple[CellPosition, ElementTree.Element]]:
    """A row or cell without a reference follows the previous one."""
    row_number = 0
    for _, row in ElementTree.iterparse(io.BytesIO(sheet_xml)):
        if row.tag.endswith("}row"):
            row_number, column_number = int(row.get("r", row_number + 1)), 0
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column_number = to_column_number(letters.encode()) or column_number + 1
                yield (row_number - 1, column_number - 1), cell
            row.clear()


def read_ods_markup(archive: ZipFile) -> dict[str, SheetMarkup]:
    """Return the markup by sheet name. Raise `TableError` for an oversized sheet, before calamine allocates it."""
    scanner, parser = _OdsScanner(), expat.ParserCreate()
    parser.StartElementHandler = scanner.handle_start_element
    with archive.open(ODS_CONTENT_PATH) as content:
        parser.ParseFile(content)
    return scanner.markup_by_sheet


class _OdsScanner:
    """Sum the repeat counts of rows and cells, because ods gives neither references nor a dimension."""

    def __init__(self) -> None:
        self.markup_by_sheet: dict[str, SheetMarkup] = {}
        self._markup = SheetMarkup()
        self._row_ids = self._column_ids = range(0)
        self._column_count = 0

    def handle_start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._markup = self.markup_by_sheet[attributes.get("table:name", "")] = SheetMarkup()
            self._row_ids, self._column_count = range(0), 0
        elif tag == "table:table-row":
            self._row_ids = range(self._row_ids.stop, self._row_ids.stop + _get_count(attributes, "rows-repeated"))
            self._column_ids = range(0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            start = self._column_ids.stop
            self._column_ids = range(start, start + _get_count(attributes, "columns-repeated"))
            self._handle_cell(attributes)

    def _handle_cell(self, attributes: dict[str, str]) -> None:
        row_id, column_id = self._row_ids.start, self._column_ids.start
        if value_type := attributes.get("office:value-type"):
            self._column_count = max(self._column_count, self._column_ids.stop)
            limits.check_sheet_size(self._row_ids.stop, self._column_count)
        if value_type == "percentage":
            self._markup.percent_cells.extend(product(self._row_ids, self._column_ids))
        if "table:formula" in attributes and value_type is None and "calcext:value-type" not in attributes:
            self._markup.unevaluated_cells.append((row_id, column_id))
        if (row_count := _get_count(attributes, "rows-spanned")) > 1:
            self._markup.merged_ranges.append(MergedRange(column_id, row_id, row_id + row_count - 1))


def _get_count(attributes: dict[str, str], name: str) -> int:
    count = attributes.get(f"table:number-{name}", "")
    return int(count) if count.isdecimal() else 1
