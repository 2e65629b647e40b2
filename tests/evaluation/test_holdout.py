import math

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluation.holdout import MAX_LAST_ROW_COUNT, MAX_SEED, Holdout, parse_row_ranges


# Project files and lesson links store only the share and the seed. Never update the pinned rows below.
@pytest.mark.parametrize(
    ("key", "target", "share", "seed", "expected_rows"),
    [
        ("tennis", "PlayTennis", 0.25, 0, [1, 8, 9, 12]),
        ("penguins", "species", 0.03, 0, [27, 51, 104, 141, 164, 167, 251, 270, 292, 309]),
        ("penguins", "species", 0.03, 7, [23, 49, 81, 124, 188, 205, 243, 249, 290, 320]),
        ("diabetes", "progression", 0.025, 0, [9, 72, 125, 193, 243, 339, 358, 361, 364, 369, 393]),
        ("cancer", "diagnosis", 0.02, 2**31, [42, 46, 94, 112, 127, 209, 271, 363, 431, 503, 511]),
    ],
)
def test_split_selects_pinned_rows_of_samples(key, target, share, seed, expected_rows):
    _, test = explorer.split(explorer.load_sample(key), target, share, seed)
    assert test.index.tolist() == expected_rows


@pytest.mark.parametrize(
    ("target", "seed", "expected_rows"),
    [
        ("label", 0, [2, 6, 9, 11, 15, 23]),
        ("label", 7, [9, 10, 11, 12, 21, 23]),
        ("number", 0, [1, 7, 8, 10, 17, 23]),
        ("date", 0, [2, 5, 7, 12, 17, 22]),
    ],
)
def test_split_selects_pinned_rows_for_every_column_type(target, seed, expected_rows):
    indices = np.arange(24)
    table = pd.DataFrame(
        {
            "number": np.where(indices % 7 == 0, np.nan, indices * 0.5 - 3),
            "text": ["b", "a", None, "é"] * 6,
            "date": pd.to_datetime(indices * 3, unit="D").where(indices % 5 > 0),
            "boolean": indices % 2 == 0,
            "large_integer": 2**60 + indices,
            "label": (["yes", "no", "no", None, "yes"] * 5)[:24],
        }
    )
    _, test = explorer.split(table, target, seed=seed)
    assert test.index.tolist() == expected_rows


def test_split_holds_out_quarter_of_each_class():
    train, test = explorer.split(explorer.load_sample("penguins"), "species")
    assert test["species"].value_counts().to_dict() == {"Adelie": 38, "Gentoo": 31, "Chinstrap": 17}
    assert len(train) == 344 - 86
    assert train.index.intersection(test.index).empty


def test_split_depends_on_seed_but_not_row_order():
    table = explorer.load_sample("penguins")
    test_labels = set(explorer.split(table, "species")[1].index)
    assert set(explorer.split(table.sample(frac=1, random_state=1), "species")[1].index) == test_labels
    assert set(explorer.split(table, "species", seed=1)[1].index) != test_labels


@pytest.mark.parametrize("seed", range(10))
def test_split_keeps_single_row_class_in_training_set(seed):
    table = pd.DataFrame({"x": range(60), "y": ["a"] * 29 + ["b"] + ["c"] * 30})
    train, test = explorer.split(table, "y", 0.5, seed)
    assert "b" in set(train["y"])
    assert len(test) == 30


def test_split_stratifies_regression_target_by_decile():
    _, test = explorer.split(pd.DataFrame({"x": 0, "y": np.arange(400.0)}), "y")
    assert np.histogram(test["y"], 10, (0, 400))[0].tolist() == [10] * 10


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("share", 0),
        ("share", 1),
        ("share", math.nan),
        ("seed", -1),
        ("seed", MAX_SEED + 1),
        ("last_row_count", 0),
        ("last_row_count", MAX_LAST_ROW_COUNT + 1),
    ],
)
def test_holdout_error_names_parameter_and_value(name, value):
    with pytest.raises(ValueError, match=rf"^{name} must be in the range .*; got {value}\.$"):
        Holdout(**{name: value})


def test_holdout_accepts_range_limits():
    Holdout(seed=0, last_row_count=1)
    Holdout(seed=MAX_SEED, last_row_count=MAX_LAST_ROW_COUNT)


@pytest.mark.parametrize("text", ["1-3, 7", "1 to 3; 7", "3–1 7", "1..3,7,"])
def test_parse_row_ranges_accepts_common_notations(text):
    assert np.flatnonzero(parse_row_ranges(pd.RangeIndex(10), text)).tolist() == [1, 2, 3, 7]


def test_parse_row_ranges_reports_invalid_token():
    with pytest.raises(explorer.TableError, match="“x9” is not a row number"):
        parse_row_ranges(pd.RangeIndex(10), "1, x9")


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("40,000-45,210", 5_211),
        ("40 000 to 45 210", 5_211),
        ("40,500-45,210", 4_711),
        ("1-1,500", 1_500),
        ("1,000-1,999, 5", 1_001),
        ("1-100,200-300", 201),
        ("100,200,300", 3),
        ("1-12, 500", 13),
    ],
)
def test_parse_row_ranges_distinguishes_thousands_separators_from_lists(text, expected_count):
    assert parse_row_ranges(pd.RangeIndex(45_211), text).sum() == expected_count


def test_parse_row_ranges_refuses_comma_with_two_readings():
    assert parse_row_ranges(pd.RangeIndex(1_000), "1-12,500").sum() == 13
    with pytest.raises(explorer.TableError, match="“12,500” could be one row number or two"):
        parse_row_ranges(pd.RangeIndex(20_000), "1-12,500")
