import pandas as pd
import pytest

from explorer.tables.reader import DiagnosticType
from explorer.tables.reader.formats import delimited
from tests.tables.helpers import has_message, read_data, to_rows

FIXED_WIDTH_TEXT = """\
Home town   Annual income   Buys
New York    125             no
Rome                        yes
San Antonio 70              no
Oslo        95              not yet
"""


def test_spaces_and_tab_before_quoted_cell_are_one_separator():
    text = '18.0   8   307.0\t"chevy malibu"\n15.0   8   ?    \t"buick skylark"\n16.0   6   304.0\t"amc rebel sst"\n'
    assert to_rows(read_data(text).table)[2] == [15, 8, None, "buick skylark"]


@pytest.mark.parametrize("separator", [None, " "])
def test_fixed_width_cells_may_contain_spaces_or_be_empty(separator):
    assert to_rows(read_data(FIXED_WIDTH_TEXT, separator=separator).table) == [
        ["Home town", "Annual income", "Buys"],
        ["New York", 125, "no"],
        ["Rome", None, "yes"],
        ["San Antonio", 70, "no"],
        ["Oslo", 95, "not yet"],
    ]


@pytest.mark.parametrize("title", ["", "Towns\n"])
def test_data_frame_to_string_round_trips(title):
    table = pd.DataFrame({"home town": ["New York", "Rome", "Oslo"], "size": [8.5, 3, 1]}).iloc[::-1]
    assert read_data(title + table.to_string()).table.equals(table)


def test_markdown_table_inside_quoted_cell_is_text():
    cell = "| a | b |\n|---|---|\n| 1 | 2 |"
    assert read_data(f'id,answer\n1,"{cell}"\n2,none\n').table["answer"].tolist() == [cell, "none"]


def test_signs_between_pipes_are_values():
    assert to_rows(read_data("a|b\n+|-\n-|+\n").table)[1:] == [["+", "-"], ["-", "+"]]


def test_tab_separator_takes_precedence_over_spaces_in_cells():
    assert read_data("full name\tage\nAnn Lee\t3\nBob Ray\t4\n").table.shape == (2, 2)


def test_semicolon_separator_takes_precedence_over_decimal_commas_without_header():
    assert to_rows(read_data("1,5;2,5;a\n3,5;4,5;b\n5,5;6,5;a\n").table)[1] == [1.5, 2.5, "a"]


def test_cells_may_contain_newlines_and_quotes():
    table = read_data('a,b\n1,"two\nlines, ""quoted"""\n2,5" disk\n').table
    assert table["b"].tolist() == ['two\nlines, "quoted"', '5" disk']


@pytest.mark.parametrize("block_bytes", range(20, 32))
def test_quoted_newline_at_block_boundary_is_preserved(monkeypatch, block_bytes):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
    table = read_data("a,b\n" + "1,x\n" * 4 + '2,"y\n3,z"\n' + "4,x\n" * 9).table
    assert table["b"].tolist() == ["x"] * 4 + ["y\n3,z"] + ["x"] * 9


def test_backslash_escapes_quotes():
    assert read_data('a,b\n1,"say \\"hi\\" now"\n2,"x"\n').table["b"][0] == 'say "hi" now'


def test_short_rows_are_padded_in_file_order():
    result = read_data("a,b,c\n1,2,3\n4,5\n6,7,8\n9,10\n")
    assert to_rows(result.table)[1:] == [[1, 2, 3], [4, 5, None], [6, 7, 8], [9, 10, None]]
    assert has_message(result, "rows 3 and 5")


def test_header_may_be_longer_than_dialect_sample():
    names = [f"{'long name ' * 50}{index}" for index in range(200)]
    table = read_data(",".join(names) + ("\n" + ",".join("1" * 200)) * 3).table
    assert (list(table.columns), len(table)) == (names, 3)


def test_separator_and_encoding_options_override_detection():
    assert list(read_data("a,b;c\n1,2;3\n", separator=";").table) == ["a,b", "c"]
    assert read_data("a,b\nжук,1\n".encode("cp1251"), encoding="cp1251").table["a"][0] == "жук"


def test_encoding_is_detected_from_last_line_of_long_file():
    data = ("a,b\n" + "plain,1\n" * 40_000 + "café,2\n").encode("cp1252")
    assert read_data(data).table["a"].iloc[-1] == "café"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("天气,出门\n晴,是\n雨,否\n", "gbk"),
        ("天気,遊ぶ\n晴れ,はい\n雨,いいえ\n", "shift_jis"),
        ("날씨,놀기\n맑음,예\n비,아니오\n", "euc_kr"),
        ("Größe,año\ncafé,£30 “µ”\nÜ,ää\n", "cp1252"),
        ("España,n\nSão,Köln\nKöln,São\n°C,Genève\n", "cp1252"),
    ],
)
def test_legacy_encoding_is_detected_and_reported(text, encoding):
    result = read_data(text.encode(encoding))
    assert to_rows(result.table) == [line.split(",") for line in text.splitlines()]
    assert has_message(result, f"If “{text.split(',')[0]}” looks wrong, choose another encoding")


@pytest.mark.parametrize("text", ["погода,игра\nсолнце,да\n", "дождь,ветер\nнет,нет\n"])
def test_other_script_makes_encoding_ambiguous(text):
    [message] = read_data(text.encode("cp1251")).get_messages(DiagnosticType.AMBIGUITY)
    assert "looks wrong, choose another encoding" in message
