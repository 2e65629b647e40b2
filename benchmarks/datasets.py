"""The benchmarks' inputs: seeded synthetic tables, and CSV files from a directory."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from explorer.tables.reader import read_table
from explorer.tables.roles import find_excluded_columns, guess_target
from explorer.tree.dataset.target import is_regression_target

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "data"

# File stem -> target, for public tables where `guess_target` does not return the conventional one.
_TARGET_OVERRIDES = {"diamonds": "price"}


class BenchmarkDataset(NamedTuple):
    name: str
    table: pd.DataFrame
    target: str

    @property
    def is_regression(self) -> bool:
        return is_regression_target(self.table[self.target])


def make_numeric_dataset(row_count: int, feature_count: int = 20, class_count: int | None = 2) -> BenchmarkDataset:
    """Features are standard normal, and five are informative. `class_count=None` gives a regression target."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((feature_count, row_count))
    y = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + 0.5 * x[4] + 0.5 * rng.standard_normal(row_count)
    table = pd.DataFrame(x.T, columns=[f"x{index}" for index in range(feature_count)], copy=False)
    name = f"{row_count:,} x {feature_count:,}"
    if class_count is None:
        table["y"] = y
        name += ", number target"
    else:
        table["y"] = pd.Categorical(pd.qcut(y, class_count, labels=False))
        if class_count != 2:
            name += f", {class_count} classes"
    return BenchmarkDataset(name, table, "y")


def make_missing_value_dataset(row_count: int) -> BenchmarkDataset:
    name, table, target = make_numeric_dataset(row_count)
    missing_mask = np.random.default_rng(1).random(table.shape) < 0.1
    return BenchmarkDataset(f"{name}, 10% blank", table.mask(missing_mask & (table.columns != target)), target)


def make_categorical_dataset(row_count: int, category_count: int) -> BenchmarkDataset:
    """Every second feature is binned by quantile. The bins' labels are shuffled, so their order is uninformative."""
    name, table, target = make_numeric_dataset(row_count, 10)
    categories = np.array([f"value {index}" for index in np.random.default_rng(1).permutation(category_count)])
    for feature in table.columns[:-1:2]:
        table[feature] = categories[pd.qcut(table[feature], category_count, labels=False)]
    return BenchmarkDataset(f"{name}, half text of {category_count:,} values", table, target)


def load_datasets(directory: Path | None, min_row_count: int = 50) -> Iterator[BenchmarkDataset]:
    """Yield each CSV file in `directory`, with the target and features that the app would use."""
    if directory is None:
        return
    for path in sorted(directory.glob("*.csv")):
        table = read_table(path)
        if len(table) >= min_row_count:
            target = _TARGET_OVERRIDES.get(path.stem) or guess_target(table, path.name)
            table = table.drop(columns=list(find_excluded_columns(table, target))).dropna(subset=target)
            yield BenchmarkDataset(path.stem, table, target)


def write_million_row_csv(output_directory: Path) -> Path:
    """Write a file of about 100 MB and return its path."""
    path = output_directory / "million.csv"
    table = make_numeric_dataset(1_000_000, 14).table.round(4)
    csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
    return path
