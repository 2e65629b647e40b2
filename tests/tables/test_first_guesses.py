import numpy as np
import pandas as pd
import pytest

from explorer import read_table
from explorer.tables.roles import (
    explain_skipped_target,
    find_excluded_columns,
    guess_target,
    has_coded_classes,
    name_download,
)

_GAPPED_NUMBERS = np.cumsum([3, 1, 1, 2, 3] * 8)


def build_table(name, numbers):
    row_count = len(numbers)
    return pd.DataFrame(
        {name: numbers, "colour": np.resize(["red", "red", "blue"], row_count), "y": np.resize(["a", "b"], row_count)}
    )


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("编号", range(1, 11)),
        ("Número", range(1, 15)),
        ("Día", range(1, 15)),
        ("Obs", range(14)),
        ("Järjestys", [1, 2, 3, 5, 6, 7, 9, 10, 11, 12, 14, 15]),
        ("Personalnummer", _GAPPED_NUMBERS),
        ("Kunde", 100_000 + 7 * _GAPPED_NUMBERS),
        ("Lfd", range(40, 0, -1)),
        ("Satır", np.random.default_rng(0).permutation(40)),
        ("X", range(1, 41)),
    ],
)
def test_row_number_is_excluded_by_its_values(name, numbers):
    assert find_excluded_columns(build_table(name, list(numbers)), "y") == {name: "a row number"}


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Hours studied", range(1, 11)),
        ("horas_de_estudio", range(1, 15)),
        ("学习时间", range(1, 11)),
        ("x1", range(1, 11)),
        ("age", range(18, 60)),
        ("Ikä", range(20, 32)),
        ("Vuosi", range(1980, 2020)),
        ("Annos", range(0, 400, 10)),
        ("Tunnit", [1, 2, 4, 5, 8, 9]),
    ],
)
def test_ascending_measurement_is_kept(name, numbers):
    assert find_excluded_columns(build_table(name, list(numbers)), "y") == {}


def test_row_number_is_excluded_after_the_first_column():
    assert find_excluded_columns(build_table("Folio", range(1, 15)).iloc[:, [1, 0, 2]], "y") == {
        "Folio": "a row number"
    }


@pytest.mark.parametrize("name", ["EmployeeNumber", "Kundennummer", "Invoice No.", "客户编号"])
def test_shuffled_serial_number_is_excluded_unless_it_repeats(name):
    numbers = np.random.default_rng(0).permutation(9 * _GAPPED_NUMBERS)
    assert find_excluded_columns(build_table(name, numbers), "y") == {name: "an identifier"}
    assert find_excluded_columns(build_table(name, numbers % 7), "y") == {}


def test_only_feature_is_kept():
    assert find_excluded_columns(build_table("Tunnit", range(1, 11)).drop(columns="colour"), "y") == {}


@pytest.mark.parametrize(
    ("names", "file_name", "expected"),
    [
        ("region units promoted", "sales_by_region.csv", "promoted"),
        ("sales region units", "sales_by_region.csv", "sales"),
        ("PlayTennis a b", "play_tennis-edited (1).csv", "PlayTennis"),
        ("a wait notes", "t.csv", "wait"),
    ],
)
def test_target_guess_from_names(names, file_name, expected):
    assert guess_target(pd.DataFrame({name: ["p", "q", "p"] for name in names.split()}), file_name) == expected


def test_declared_target_wins():
    assert guess_target(build_table("class", [1, 2, 1]), "t.tab", declared_target="colour") == "colour"


def test_class_in_first_column_of_headerless_table_is_guessed():
    rows = [(np.sign(left - right), left, right) for left in range(1, 5) for right in range(1, 5)]
    labels = {-1: "right", 0: "level", 1: "left"}
    class_first = "".join(f"{labels[sign]},{left},{right}\n" for sign, left, right in rows)
    class_last = "".join(f"{left},{right},{labels[sign]}\n" for sign, left, right in rows)
    assert guess_target(read_table(class_first.encode()), "t.data") == "column 1"
    assert guess_target(read_table(class_last.encode()), "t.data") == "column 3"


def test_mostly_empty_column_is_skipped_with_reason():
    table = pd.DataFrame({"a": [1.5, 2, 3, 4, 5], "won": list("ppqqp"), "refill": [45, 37.6, None, None, None]})
    assert guess_target(table, "t.csv") == "won"
    assert explain_skipped_target(table, "won").endswith("is missing in 3 of 5 rows.")


def test_download_name_preserves_target_after_added_column():
    table = pd.DataFrame({name: ["p", "q", "p"] for name in ("a", "Will Wait", "Mood")})
    assert name_download(table, "meals-edited.csv", "Mood") == "meals-edited.csv"
    file_name = name_download(table, "meals-edited.csv", "Will Wait")
    assert guess_target(table, file_name) == "Will Wait"
    assert guess_target(table, name_download(table, file_name.replace(".csv", "-edited.csv"), "a")) == "a"


@pytest.mark.parametrize("class_count", [500, 1_001])
def test_named_target_with_many_classes_is_guessed(class_count):
    labels = [f"c{index % class_count}" for index in range(2 * class_count)]
    assert guess_target(pd.DataFrame({"label": labels, "x": [0.5, 1.5] * class_count}), "t.csv") == "label"


def test_class_limit_is_named_for_skipped_last_column():
    table = pd.DataFrame({"x": [0.5, 1.5] * 1_001, "product": [f"c{index // 2}" for index in range(2_002)]})
    assert "the limit is 1,000 classes" in explain_skipped_target(table, guess_target(table, "t.csv"))


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("class", [*range(100, 130)] * 2, True),
        ("letter", [*range(1, 27)] * 5, True),
        ("rings", [*range(1, 27)] * 5 + [9] * 40, False),
        ("target", [*range(100, 130)] * 2, False),
        ("label", np.arange(60) / 4, False),
    ],
)
def test_coded_classes(name, values, expected):
    assert has_coded_classes(pd.Series(values, name=name)) is expected


def test_file_name_does_not_override_a_binary_last_column():
    table = pd.DataFrame({"weather": ["sun", "rain", "fog"] * 4, "wet": ["a", "b"] * 6, "walk": ["yes", "no"] * 6})
    assert guess_target(table, "weather.csv") == "walk"
    assert guess_target(table, "wet.csv") == "wet"
