import pytest

from explorer.tables.reader import ReadError, ReadOptions, pin_changed_guesses, read_training_table
from tests.tables.helpers import HEADER, PEOPLE_CSV, ROWS, build_xlsx, read_data, to_values

WAITS = "x,y\n" + "".join(f"{cell},k\n" for cell in [*range(1, 60), "12 min", "9000 at most", "unknown"])
FIRMS = "company,sales,staff,class\nAcme,52,2,yes\nBolt,46,3,no\nCore,90,6,yes\n"


def apply_choice(text, label):
    """Return the result of reading `text` after the choice `label`."""
    [choice] = [choice for item in read_data(text).diagnostics for choice in item.choices if choice.label == label]
    return read_training_table(text.encode(), "test.csv", choice.apply(ReadOptions()))


def test_number_before_words_is_kept_if_plausible():
    result = read_data(WAITS)
    assert to_values(result.table["x"])[-3:] == [12, None, None]
    assert "“12 min” in row 59, “9000 at most” in row 60 and “unknown” in row 61" in result.get_messages()[0]
    assert to_values(read_data(WAITS, version=1).table["x"])[-3:] == [None] * 3


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Keep their numbers", [12, 9000, None]),
        ("Read them as missing", [None, None, None]),
        ("Read the column as text", ["12 min", "9000 at most", "unknown"]),
    ],
)
def test_choice_settles_words_among_numbers(label, expected):
    assert to_values(apply_choice(WAITS, label).table["x"])[-3:] == expected


@pytest.mark.parametrize("last_line", ["Total,70,9,no", "Total,70,,no", "Summe,500,40,maybe"])
def test_company_named_total_is_kept_until_dropped(last_line):
    assert len(read_data(FIRMS + last_line + "\nSource: a survey").table) == 4
    assert len(apply_choice(FIRMS + last_line, "Drop as a total").table) == 3


@pytest.mark.parametrize("last_line", ["Total,188,11,yes", "Total,170,,", "Grand total,376,22,all", "\nTotal,70,9,no"])
def test_total_is_dropped_until_kept(last_line):
    assert len(read_data(FIRMS + last_line).table) == 3
    assert len(apply_choice(FIRMS + last_line + "\nSource: a survey", "Keep as data").table) == 4


def test_choices_settle_date_order_and_decimal_mark():
    assert apply_choice("a,b\n05/11/2023,x\n", "Read the day first").table["a"][0].month == 11
    assert apply_choice("a\tb\n1,234\tx\n", "Read as 1.234").table["a"][0] == 1.234


@pytest.mark.parametrize(
    ("data", "options", "expected_options", "expected_sheets"),
    [
        (PEOPLE_CSV.replace("Cy", "Cy,Jr"), {}, {"separator": ",", "encoding": "utf-8"}, ()),
        (PEOPLE_CSV, {"encoding": "ascii"}, {"encoding": "ascii"}, ()),
        ("a~b\n1~2\n", {"separator": ";"}, {"separator": ";", "header_row": 1}, ()),
        (build_xlsx(A=[HEADER, *ROWS], B=[HEADER, *ROWS]), {"header_row": 50}, {"sheet": "A"}, ("A", "B")),
        (build_xlsx(A=[HEADER, *ROWS]), {"sheet": "Z"}, {}, ("A",)),
    ],
    ids=["long row", "encoding", "one column", "header row", "sheet"],
)
def test_refusal_carries_detected_options(data, options, expected_options, expected_sheets):
    with pytest.raises(ReadError) as caught:
        read_data(data, **options)
    assert {name: getattr(caught.value.resolved_options, name) for name in expected_options} == expected_options
    assert caught.value.sheet_names == expected_sheets


def test_only_changed_guesses_are_pinned():
    options, guesses = ReadOptions(), read_data(PEOPLE_CSV).guesses
    assert pin_changed_guesses(options, guesses, guesses) is options
    saved_guesses = read_data(PEOPLE_CSV, encoding="cp1252", column_types=(("age", "text"),)).guesses
    expected = ReadOptions(encoding="cp1252", column_types=(("age", "text"),))
    assert pin_changed_guesses(options, saved_guesses, guesses) == expected
