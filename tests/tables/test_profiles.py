import numpy as np
import pandas as pd

from explorer.tables.profiles import ColumnProfile, profile_column


def test_profile_summarizes_each_column_type():
    assert profile_column(pd.Series([0.17, 80, 80, None])) == ColumnProfile("number", 1, 2, [1, 2], "0.17 to 80")
    assert profile_column(pd.Series(["b", "a", "a"])) == ColumnProfile("text", 0, 2, [2, 1], "a, b")
    assert profile_column(pd.Series([np.nan])) == ColumnProfile("number", 1, 0, [], "all missing")
    dates = pd.Series(pd.date_range("2024-01-01", periods=40))
    assert profile_column(dates) == ColumnProfile("date", 0, 40, [2] * 20, "2024-01-01 to 2024-02-09")


def test_histogram_counts_every_row_when_range_overflows():
    assert sum(profile_column(pd.Series([-1.7e308, *range(30), 1.7e308])).histogram) == 32
