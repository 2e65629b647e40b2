import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from explorer.tables.column_types import COLUMN_TYPES
from explorer.tables.reader import DiagnosticType, parse_cells
from tests.tables.helpers import get_invalid_cells, has_message, read_column, read_data, read_values, to_values


def get_warnings(result):
    return result.get_messages(DiagnosticType.AMBIGUITY, DiagnosticType.INVALID_CELLS)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2", "+3", "1e3", ".5"], [1, -2, 3, 1000, 0.5]),
        (["1,5", "2", "-0,25"], [1.5, 2, -0.25]),
        (["1,234.5", "2,000,000", "1,23,456"], [1234.5, 2e6, 123456]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234,5", "2\u00a0000", "3'000"], [1234.5, 2000, 3000]),
        (["$1,200.50", "-$3", "($4.00)", "$-5"], [1200.5, -3, -4, -5]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["45%", "+13%", "−2 %"], [45, 13, -2]),
        (["150 g", "140g", "?", "1,200.5 g"], [150, 140, None, 1200.5]),
        (["125K", "70K"], [125, 70]),
        (["-3,5 °C", "12 °C"], [-3.5, 12]),
        (["１２", "3"], [12, 3]),
        (["0", "0.5", "00.5"], [0, 0.5, 0.5]),
        (["1", "?", "NA", "N/A", "NULL", "nan", "#DIV/0!", "-", ".."], [1] + [None] * 8),
    ],
)
def test_formatted_numbers_are_parsed(cells, expected):
    assert read_values(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "345"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", "1"],
        ["true", "false"],
        ["yes", "no"],
        ["None", "Some", "Full"],
        ["NA", "EU", "AS"],
        ["AA", "Aa", "aa"],
        ["AaBb", "AABB", "aabb"],
        ["$", "$$", "$$$"],
        ["0-10", "10-14", "30-60"],
        ["1.2.3", "1.2.10"],
        ["Na", "K", "Nan"],
        ["2", "4", "more"] * 5,
        ["+", "-"],
        ["150 g", "2 m"],
        ["2WD", "4WD"],
        ["4th", "5th"],
    ],
)
def test_codes_and_categories_stay_unchanged(cells):
    assert read_values(cells) == cells


def test_dtypes_are_inferred():
    table = read_data("a,b,c,d,e\n1,1.5,1,2024-01-01,x\n2,2,,2024-01-02,y\n").table
    assert list(map(str, table.dtypes)) == ["int64", "float64", "float64", "datetime64[us]", "str"]


def test_leading_zero_beyond_sample_makes_column_text():
    assert read_values([*range(1, 3000), "007"])[-1] == "007"


def test_unique_text_in_long_table_is_trimmed_and_unescaped():
    cells = [f"k{index}" for index in range(100_000)]
    assert read_values([*cells, " K1 ", "NA", ""]) == [*cells, "K1", None, None]
    assert read_values([*cells, "'=1"])[-1] == "=1"


def test_text_is_trimmed_and_missing_tokens_are_applied():
    assert read_values([" yes ", "NA", "no\u00a0", "?", " "]) == ["yes", None, "no", None, None]


def test_question_mark_in_free_text_is_not_missing():
    assert read_values(["because " * 20, "?", "NA"])[1:] == ["?", None]


def test_invisible_variants_merge_into_most_frequent():
    variants = ["São\u00a0Paulo", "Sa\u0303o Paulo", "São Paulo\0", "\u200bSão Paulo"]
    assert read_values(["São Paulo", "São Paulo", *variants]) == ["São Paulo"] * 6


def test_case_variants_merge_into_most_frequent():
    assert read_values(["sunny", "Sunny", "Sunny ", "SUNNY", "Rain"]) == ["Sunny"] * 4 + ["Rain"]
    assert read_values(["M", "m", "F", "M"]) == ["M", "M", "F", "M"]


@pytest.mark.parametrize(
    ("cell", "expected_default", "expected_comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_ambiguous_number_is_reported_unless_decimal_is_set(cell, expected_default, expected_comma):
    detected, overridden = read_column([cell, "5"]), read_column([cell, "5"], decimal=",")
    assert (detected.table["x"][0], overridden.table["x"][0]) == (expected_default, expected_comma)
    assert cell in detected.get_messages(DiagnosticType.AMBIGUITY)[0]
    assert not get_warnings(overridden)


@pytest.mark.parametrize("cell", ["2.143", "2,143"])
def test_mark_among_integers_in_semicolon_file_is_thousands_separator(cell):
    result = read_column([*range(900, 930), cell], separator=";")
    assert result.table["x"].iloc[-1] == 2143
    assert cell in result.get_messages(DiagnosticType.AMBIGUITY)[0]


def test_other_column_determines_decimal_mark():
    result = read_data("a;b\n1.200;2,5\n3;4,5\n")
    assert (result.table["a"].tolist(), get_warnings(result), result.resolved_options.decimal) == ([1200, 3], (), ",")


def test_quoted_decimal_comma_is_parsed_in_comma_separated_file():
    assert read_values(['"21,5"', "3"], separator=",") == [21.5, 3]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-25", "2024/3/25", "25/03/2024", "3/25/2024", "25.03.24", "25-03-2024", "3/25/24", "25-Mar-24"),
        *("25 March 2024", "Mar 25, 2024", "Monday, March 25th, 2024", "25MAR2024", "2024-03-25T02:00:00+02:00"),
        "3/25/2024 12:00 AM",
    ],
)
def test_date_format_is_parsed(cell):
    assert read_values([cell, "?"]) == [pd.Timestamp("2024-03-25"), None]


def test_twelve_hour_time_with_fraction_is_parsed():
    assert read_values(["25/3/2024 1:05:09.25 pm"]) == [pd.Timestamp("2024-03-25 13:05:09.25")]


def test_ambiguous_date_is_month_first_without_other_evidence():
    result = read_column(["01/02/2024"])
    assert (result.table["x"][0].month, result.resolved_options.day_first) == (1, False)
    assert "01/02/2024" in result.get_messages(DiagnosticType.AMBIGUITY)[0]
    assert read_values(["01/02/2024"], day_first=True)[0].month == 2
    assert read_values(["01/02/2024", "13/02/2024"])[0].month == 2
    assert read_data("a,b\n01/02/2024,13/02/2024\n").table["a"][0].month == 2


def test_invalid_cell_among_many_numbers_is_missing_and_reported():
    cells = [*range(100), "about 7"]
    result = read_column(cells)
    assert to_values(result.table["x"])[-2:] == [99, None]
    [diagnostic] = get_invalid_cells(result)
    assert (diagnostic.column_id, diagnostic.row_ids.tolist()) == (0, [101])
    assert "“about 7” in row 100" in diagnostic.message
    assert read_values(cells, column_types=(("x", "text"),))[-2:] == ["99", "about 7"]


def test_invalid_cell_among_few_numbers_is_text_and_reported():
    cells = ["1", "2"] * 20 + ["3+"]
    result = read_column(cells)
    assert to_values(result.table["x"]) == cells
    assert [diagnostic.column_id for diagnostic in get_invalid_cells(result)] == [0]
    assert read_values(cells, column_types=(("x", "number"),))[-2:] == [2, 3]


def test_frequent_invalid_string_among_many_numbers_is_missing():
    assert read_values([*range(50), *["unknown"] * 40])[49:51] == [49, None]


def test_custom_missing_tokens_replace_defaults():
    cells = ["-200", "-200.0", "3", "4"]
    assert has_message(read_column(cells), "-200 lies far below")
    assert read_values(cells, missing_tokens=(("x", ("-200",)),)) == [None, None, 3, 4]
    assert read_values(["NA", "gone", "here"], missing_tokens=(("x", ("gone",)),)) == ["NA", None, "here"]


def test_resolved_options_list_present_missing_tokens():
    assert read_column(["1", "?", "NA"]).resolved_options.missing_tokens == (("x", ("?", "NA")),)


def test_parse_cells_parses_each_cell_independently():
    numbers = parse_cells(["1,5", "1.234", "$2,000", "x", None, "inf"], "number")
    assert to_values(numbers) == [1.5, 1.234, 2000, None, None, None]
    assert to_values(parse_cells([" NA ", "", None], "text")) == ["NA", None, None]
    dates = parse_cells(["2024-01-02", "13/1/2024", "2.1.2024", "soon"], "date")
    assert to_values(dates.dt.day) == [2, 13, 2, None]
    assert [len(parse_cells([], column_type)) for column_type in COLUMN_TYPES] == [0, 0, 0]


@seed(1)
@settings(deadline=None, database=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.datetimes())
def test_floats_and_iso_timestamps_round_trip_exactly(number, timestamp):
    assert parse_cells([repr(number), "1,5"], "number")[0] == number
    assert parse_cells([timestamp.isoformat(), "invalid"], "date")[0] == timestamp
