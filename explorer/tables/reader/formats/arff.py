"""Parse Weka's ARFF format, keeping its declared types."""

import re

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables import limits
from explorer.tables.reader.grid import Grid, SchemaField
from explorer.tables.reader.options import ReadOptions
from explorer.tables.schema import ColumnSchema

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('(?:\\.|[^'])*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s'\"}}])%.*")
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+|(?<=,)(?=\s*(?:,|$))|^(?=,)")  # or an empty value
_DATE_TOKEN = re.compile(r"'[^']*'|([A-Za-z])\1*")
_DATE_DIRECTIVES = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a", "EEEE": "%A"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "z": "%Z", "Z": "%z", "X": "%z"},
}


def read_arff(text: bytes, file_name: str, encoding: str, version: int) -> Grid:
    limits.check_shape(_count_line_prefixes(text, r"[^%@\s]"), _count_line_prefixes(text, "(?i:@attribute)"))
    lines = [line.decode() for line in text.splitlines()]
    attributes = []
    # liac-arff supports neither dates nor ranges and rejects many names, so it gets a simplified header.
    for line_index, line in enumerate(lines):
        keyword = line.lstrip()[:9].lower()
        if keyword.startswith("@data"):
            if version > 1:
                lines[line_index:] = ["@data", *map(_normalize_values, lines[line_index + 1 :])]
            break
        if keyword == "@relation":
            lines[line_index] = "@relation table"
        elif attribute := _ATTRIBUTE.match(line):
            declaration = _remove_comment(attribute[2]) if version > 1 else attribute[2]
            attributes.append((attribute[1].strip("'\"").replace("\\'", "'"), declaration))
            lines[line_index] = f"@attribute a{line_index} {_simplify_declaration(declaration, line_index, version)}"
    try:
        content = arff.loads("\n".join(lines))
    except (arff.ArffException, ValueError, IndexError) as error:
        location = f" at line {error.line}" if isinstance(error, arff.ArffException) else ""
        raise TableError(
            f"{quote_text(file_name)} is not valid ARFF{location}; "
            "check that each row has one allowed value for each @attribute."
        ) from None
    columns, fields = [], []
    for column_id, (name, declaration) in enumerate(attributes):
        values, arff_type = [row[column_id] for row in content["data"]], content["attributes"][column_id][1]
        cells = pa.chunked_array([values], pa.float64() if arff_type == "REAL" else pa.string())
        schema: ColumnSchema | None = ColumnSchema("number" if arff_type == "REAL" else "text")
        if isinstance(arff_type, list):
            schema = ColumnSchema("text", category_order=tuple(filter(None, arff_type)))
        elif declaration.lower().startswith("date"):
            schema = ColumnSchema("date")
            if version > 1 and (pattern := declaration[4:].strip()):
                cells, schema = _parse_dates(cells, name, pattern)
        columns.append(cells)
        fields.append(SchemaField(name, schema))
    return Grid(columns, ReadOptions(encoding=encoding), schema=tuple(fields))


def _count_line_prefixes(text: bytes, pattern: str) -> int:
    """Count the lines after the first that start with `pattern`."""
    return pc.count_substring_regex(pa.scalar(text, pa.large_binary()), rf"[\r\n][ \t]*{pattern}").as_py()


def _simplify_declaration(declaration: str, line_index: int, version: int) -> str:
    """Return an equivalent declaration that liac-arff accepts."""
    lowercase = declaration.lower()
    if lowercase.startswith(("numeric", "real", "integer")):
        return "real"
    if lowercase.startswith("relational"):
        raise TableError(f"Line {line_index + 1} declares a table inside a cell; flatten it in Weka first.")
    if not lowercase.startswith("{"):
        return "string"
    categories = declaration[1 : declaration.rfind("}")].strip()
    return "{" + (_normalize_values(categories) if version > 1 else categories) + "}"


def _remove_comment(line: str) -> str:
    return _QUOTED_OR_COMMENT.sub(lambda match: match[1] or "", line) if "%" in line else line


def _normalize_values(line: str) -> str:
    """Remove a comment, and separate the values with commas. Weka also accepts tabs and spaces."""
    line = _remove_comment(line).strip()
    if line.startswith("{") or not ("\t" in line or " " in line):  # a sparse row has spaces of its own
        return line
    return ",".join(_VALUE.findall(line))


def _parse_dates(cells: pa.ChunkedArray, name: str, pattern: str) -> tuple[pa.ChunkedArray, ColumnSchema | None]:
    """Parse by a pattern of Java's `SimpleDateFormat`. A time of day alone is left to inference."""

    def translate_token(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith("'"):
            return token.strip("'").replace("%", "%%")
        return _DATE_DIRECTIVES.get(token[:4]) or _DATE_DIRECTIVES.get(token[0], token)

    unquoted = pattern[1:-1].replace("\\'", "'") if pattern[0] in "'\"" else pattern
    date_format = _DATE_TOKEN.sub(translate_token, unquoted)
    if not re.search("%[Yymbd]", date_format):
        return cells, None
    texts = cells.to_pandas()
    try:
        timestamps = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True).dt.tz_localize(None)
    except ValueError, re.PatternError:
        raise TableError(
            f"{quote_text(name)} has the unsupported date format {quote_text(unquoted)}; use ISO dates."
        ) from None
    if len(invalid_texts := texts[timestamps.isna() & texts.notna()]):
        raise TableError(
            f"{quote_text(name)} is declared as {quote_text(unquoted)}, but data row {invalid_texts.index[0] + 1} has "
            f"{quote_text(invalid_texts.iloc[0])}; correct the value or the format."
        )
    return pa.chunked_array([timestamps.to_numpy("M8[us]")]), ColumnSchema("date")
