import contextlib
import io
import zipfile

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from explorer.errors import TableError
from explorer.tables.reader.formats.corruption import translate_parser_errors
from tests.tables.helpers import PEOPLE_CSV, PEOPLE_ODS, PEOPLE_PARQUET, PEOPLE_XLSX, build_xlsx, read_data

INVALID_FILES = {
    "empty": (b"", "is empty"),
    "whitespace only": (b" \r\n\n", "is empty"),
    "separators only": (b",,\n,,\n", "Every cell is empty"),
    "header only": (b"a,b,c\n", "no rows"),
    "png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
    "html": (b"<!DOCTYPE html>\n<p>a,b</p>", "web page"),
    "unclosed quote": (b'a,b\n1,x\n2,"y\n3,z\n', "line 3.*never closed"),
    "unclosed last quote": (b'a,b\n1,x\n2,"y\n', "line 3.*never closed"),
    "quote closed on next line": (b'a,b\n1,"x\n2,"y"\n3,"z"\n', "line 2.*never closed"),
    "unclosed first quote": (b'"|a\n1|2|3\n4|5\n6|7\n', "line 1.*never closed"),
    "long row": (PEOPLE_CSV.replace("Cy", "Cy,Jr"), "Row 4 has 4 cells"),
    "truncated xlsx": (PEOPLE_XLSX[:-200], "damaged"),
    "corrupt xls": (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "empty workbook": (build_xlsx(Empty=[]), "is empty"),
    "truncated parquet": (PEOPLE_PARQUET[:-20], "damaged"),
    "one column": (b"a\n1\n2\n", "only one column"),
    "infinity": (b"a,b\n1,x\n-inf,y\n", "“a” is infinite in row 3"),
    "overflow": (b"a,b\n1,x\n1e999,y\n", "“a” is infinite in row 3"),
}


@pytest.mark.parametrize("case", INVALID_FILES)
def test_invalid_file_error_names_cause(case):
    data, expected_message = INVALID_FILES[case]
    with pytest.raises(TableError, match=expected_message):
        read_data(data)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"header_row": 99}, "Row 99"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "ascii"}, "Line 2"),
        ({"separator": "::"}, "cannot be a separator"),
    ],
)
def test_invalid_option_error_names_cause(options, expected_message):
    with pytest.raises(TableError, match=expected_message):
        read_data(PEOPLE_CSV, **options)


def test_mixed_encoding_error_names_line():
    data = ("a,b\n" + "Zoë,1\n" * 20_000).encode() + "Zoë,2\n".encode("cp1252")
    with pytest.raises(TableError, match=r"Line 20002 .* is not utf-8"):
        read_data(data)


@pytest.mark.parametrize("data", [PEOPLE_XLSX, PEOPLE_ODS], ids=["xlsx", "ods"])
@pytest.mark.parametrize(
    ("attribute", "value"),
    [
        ("compress_type", zipfile.ZIP_BZIP2),
        ("compress_type", zipfile.ZIP_LZMA),
        ("compress_type", zipfile.ZIP_ZSTANDARD),
        ("compress_type", 77),
        ("flag_bits", 1),
    ],
    ids=["bzip2", "lzma", "zstd", "unknown method", "encrypted"],
)
def test_corrupt_zip_directory_raises_table_error(data, attribute, value):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as destination:
        for path in source.namelist():
            destination.writestr(path, source.read(path))
            setattr(destination.getinfo(path), attribute, value)
    with pytest.raises(TableError, match="damaged"):
        read_data(buffer.getvalue())


def test_rust_panic_is_translated_to_table_error():
    class PanicException(BaseException):
        pass

    with pytest.raises(TableError, match="damaged"), translate_parser_errors("damaged"):
        raise PanicException


@pytest.mark.parametrize("error_type", [KeyboardInterrupt, MemoryError])
def test_interrupt_and_memory_error_are_not_translated(error_type):
    with pytest.raises(error_type), translate_parser_errors("damaged"):
        raise error_type


FRAGMENTS = [*",,,;\t|\n\n\n\r\"' #-.\\%", "a", "b", "1", "2", "0", "NA", "é", "1/2/2024", "Total", "sep=", "inf", "\0"]
FRAGMENTS += ["  ", "|--|\n", "5 kg"]


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_random_text_returns_consistent_table_or_raises_table_error(text):
    with contextlib.suppress(TableError):
        result = read_data(text)
        assert result.table.shape == (len(result.row_ids), len(result.column_ids))
        assert result.table.columns.is_unique
        assert result.table.index.is_unique


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ann,\n\tThank you for the gift. It was kind.\n\tWe are well. See you soon.\nBob\n",
        "Meeting notes\nWe agreed to ship on Monday\nAnn will write the docs\nBob is away next week\n",
    ],
)
def test_indented_or_unpunctuated_prose_is_refused(text):
    with pytest.raises(TableError, match="holds sentences"):
        read_data(text.encode())
