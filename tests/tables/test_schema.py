import datetime
import io

import numpy as np
import pandas as pd
import pytest

from explorer.errors import TableError
from explorer.tables.csv_writer import to_csv
from explorer.tables.reader import DiagnosticType, convert_column, parse_cells
from explorer.tables.schema import (
    ColumnSchema,
    format_column,
    get_column_schema,
    match_boolean,
)
from tests.tables.helpers import get_invalid_cells, read_column, read_data, read_matching_column, read_values, to_values

GRAMS = ["100 g", "450 g", "990 g"]
PERCENTS = ["20%", "45%", "90%"]
TIMES = ["12:10", "17:10", "09:05:30"]


def learn_schema(cells, **options):
    return get_column_schema(read_column(cells, **options).table["x"])


@pytest.mark.parametrize(
    ("cells", "expected_values", "expected_texts"),
    [
        (["150 g", "1.1 kg", "20g"], [150, 1100, 20], ["150 g", "1100 g", "20 g"]),
        (["125K", "97.5K", "1.2M"], [125, 97.5, 1200], ["125K", "97.5K", "1200K"]),
        (["950", "120K", "500K", "3M"], [0.95, 120, 500, 3000], ["0.95K", "120K", "500K", "3000K"]),
        (["$500K", "$700K", "$1.5M"], [500, 700, 1500], ["$500K", "$700K", "$1500K"]),
        (["30 €", "-€4.5", "EUR 7"], [30, -4.5, 7], ["€30", "-€4.5", "€7"]),
        (["0.38", "45%"], [38, 45], ["38%", "45%"]),
        (["38", "45%"], [38, 45], ["38%", "45%"]),
        (["0.38", "0.2", "45%"], [0.38, 0.2, 0.45], ["0.38", "0.2", "0.45"]),
        (["0.5", "0.4%", "1.5%"], [0.5, 0.4, 1.5], ["0.5%", "0.4%", "1.5%"]),
        (["1 year", "2 years", "5 years"], [1, 2, 5], ["1 years", "2 years", "5 years"]),
        (["-5 km/h", "1 m/s", "2 km/h"], [-5, 3.6, 2], ["-5 km/h", "3.6 km/h", "2 km/h"]),
        (["90 min", "2 h", "45 min"], [90, 120, 45], ["90 min", "120 min", "45 min"]),
        (["17:15", "5:30 pm", "12 AM", "36:00:36"], [17.25, 17.5, 0, 36.01], ["17:15", "17:30", "00:00", "36:00:36"]),
    ],
)
def test_column_has_one_unit_that_survives_download(cells, expected_values, expected_texts):
    table = read_column(cells).table
    assert table["x"].tolist() == expected_values
    assert format_column(table["x"]).tolist() == expected_texts
    assert parse_cells(expected_texts, get_column_schema(table["x"])).tolist() == expected_values
    assert format_column(read_data(to_csv(table)).table["x"]).tolist() == expected_texts


def test_unit_is_detected_below_missing_cells():
    missing_cells = ["?", "", "NA", "-", "n/a"]
    assert [read_values([*missing_cells, cell])[-1] for cell in ("17:30", "5 g")] == [17.5, 5]


def test_cell_in_another_currency_is_reported():
    result = read_column([*(f"${amount}" for amount in range(10, 50)), "€30"])
    assert to_values(result.table["x"])[-2:] == [49, None]
    assert "no number in $: “€30”" in get_invalid_cells(result)[0].message
    assert read_values(["$20", "€30"]) == ["$20", "€30"]


@pytest.mark.parametrize(
    ("training_cells", "cells", "expected"),
    [
        (GRAMS, ["2 kg", "1 lb", "500", "300 g"], [2000, 453.59237, 500, 300]),
        (GRAMS, ["2 m", "$5", "45%", "300 crates"], [None] * 4),
        (PERCENTS, ["0.38", "0.9"], [38, 90]),
        (PERCENTS, ["0.5", "38", "60"], [0.5, 38, 60]),
        (["0.2", "0.45", "0.9"], ["45%"], [0.45]),
        (["20", "45", "90"], ["45%"], [45]),
        (["70K", "125K", "90K"], ["97500", "60000"], [97.5, 60]),
        (["70000", "125000"], ["97.5K"], [97500]),
        (["100", "450", "990"], ["2 kg"], [None]),
        (TIMES, ["5:30 pm", "17.30", "1730"], [17.5, None, None]),
        (["true", "false"], ["TRUE", "False", "1", "no", "maybe"], ["true", "false", "true", "false", "maybe"]),
        (["yes", "no"], ["1", "2"], ["1", "2"]),
        (["1,5", "2,5"], ["1,234"], [1.234]),
        (["25/03/2024"], ["05/11/2023"], [pd.Timestamp("2023-11-05")]),
    ],
)
def test_matching_table_is_converted_to_training_schema(training_cells, cells, expected):
    result = read_matching_column(training_cells, cells)
    assert to_values(result.table["x"]) == expected
    assert bool(get_invalid_cells(result)) == (None in expected)


def test_rescaled_bare_number_is_reported_as_ambiguous():
    assert "“0.38” as 38%" in read_matching_column(PERCENTS, ["0.38"]).get_messages(DiagnosticType.AMBIGUITY)[0]


@pytest.mark.parametrize(
    ("training_cells", "cells", "expected"),
    [
        (["1,5", "62,5", "70,25"], ["62,94", "1e3", "1,234", "62.125"], [62.94, 1000, 1.234, 62.125]),
        (["1.200,5", "3.400,5"], ["1.250", "1250.5"], [1250, 1250.5]),
        (["1,200.5", "3,400.5"], ["1,250"], [1250]),
        (GRAMS, ["2 kg", "250", "2 m"], [2000, 250, None]),
        (PERCENTS, ["0.5", "45%"], [0.5, 45]),
        (["0.38", *PERCENTS], ["0.38", "38"], [38, 38]),
        (TIMES, ["8:30", "soon"], [8.5, None]),
        (["25/03/2024"], ["05/11/2023"], [pd.Timestamp("2023-11-05")]),
        (["03/25/2024"], ["05/11/2023", "25/03/2024"], [pd.Timestamp("2023-05-11"), pd.Timestamp("2024-03-25")]),
    ],
)
def test_entered_cells_follow_schema(training_cells, cells, expected):
    assert to_values(parse_cells(cells, learn_schema(training_cells))) == expected


@pytest.mark.parametrize(
    ("training_cells", "values", "expected"),
    [
        (GRAMS, ["2 kg", 250, None, ""], [2000, 250, None, None]),
        (TIMES, [datetime.time(17, 30), "8:15", datetime.timedelta(hours=9)], [17.5, 8.25, 9]),
        (["90 min", "45 min"], pd.to_timedelta(["2h", None]), [120, None]),
        (["25/03/2024"], ["05/11/2023"], [pd.Timestamp("2023-11-05")]),
    ],
)
def test_convert_column_parses_text_and_time_objects(training_cells, values, expected):
    assert to_values(convert_column(pd.Series(values), learn_schema(training_cells))) == expected


def test_convert_column_converts_column_read_in_another_unit():
    assert convert_column(read_column(["2 kg", "1.5 kg"]).table["x"], learn_schema(GRAMS)).tolist() == [2000, 1500]
    with pytest.raises(TableError, match="Column x must hold numbers in g; got “2 m”"):
        convert_column(read_column(["2 m", "3 m"]).table["x"], learn_schema(GRAMS))


def test_convert_column_refuses_date_of_unknown_order():
    with pytest.raises(TableError, match="“05/11/2023”, which fits either order"):
        convert_column(pd.Series(["25/03/2024", "05/11/2023"]), learn_schema(["2024-03-25"]))


def test_matched_booleans_are_reported():
    result = read_matching_column(["yes", "no"], ["1", "0"])
    assert result.table["x"].tolist() == ["yes", "no"]
    assert "“1” as “yes” and “0” as “no”" in result.get_messages(DiagnosticType.AMBIGUITY)[0]


def test_schema_survives_selection_and_parquet():
    table = read_column(GRAMS).table
    for derived in (table.iloc[1:], table[["x"]].copy(), pd.read_parquet(io.BytesIO(table.to_parquet()))):
        assert get_column_schema(derived["x"]) == learn_schema(GRAMS)
    assert get_column_schema(table["x"].astype("str")) == ColumnSchema("text")


def test_version_1_keeps_unit_for_conversion_but_does_not_display_it():
    schema = learn_schema(GRAMS, version=1)
    assert (schema.format_value(97.5), parse_cells(["2 kg"], schema)[0]) == ("97.5", 2000)
    assert parse_cells(["2 kg"], schema, version=1).hasnans


@pytest.mark.parametrize(
    "expected",
    [
        ["5-9", "10-14", "15-19", "100+"],
        ["under 5", "5-9", "60", "over 60"],
        ["<=30", "31...40", ">40"],
        ["(-inf-5.5]", "(5.5-10]", "(10-inf)"],
        ["$9,000-$9,999", "$10,000-$19,999"],
        ["-10", "-2", "1.5", "1.75", "10"],
        ["a2", "A10", "b"],
        ["Mon", "Tue", "Friday"],
        ["Jan", "Feb", "Dec"],
        ["Low", "Medium", "High"],
    ],
)
def test_categories_sort_naturally(expected):
    assert ColumnSchema("text").sort_categories(reversed(expected)) == expected


@pytest.mark.parametrize(
    ("value", "categories", "expected"),
    [
        (True, ["FALSE", "TRUE"], "TRUE"),
        (np.False_, ["false", "true"], "false"),
        ("tRUE", ["False", "True"], "True"),
        (0, ["no", "yes"], "no"),
        (False, ["true"], None),
        (False, ["f", "m"], None),
        (True, ["N", "Y"], "Y"),
        ("n", ["f", "t"], None),
        (False, ["f", "y"], None),
        ("maybe", ["false", "true"], None),
    ],
)
def test_match_boolean_returns_equivalent_category(value, categories, expected):
    assert match_boolean(value, categories) == expected
