"""`pruning="auto"` against `ccp_alpha="auto"` and the unpruned tree: score, size, cost and stability.

python -m benchmarks.automatic_size [DATA_DIRECTORY]
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold

import explorer
from benchmarks.datasets import SAMPLE_DIRECTORY, BenchmarkDataset, load_datasets
from benchmarks.harness import parse_data_directory, print_table
from benchmarks.reference_libraries import encode_target

FOLD_COUNT = 10
EDIT_COUNT = 30
MAX_ROWS_FOR_EDITS = 2_000
METHODS: dict[str, dict[str, Any]] = {"auto": {"pruning": "auto"}, "ccp": {"ccp_alpha": "auto"}, "unpruned": {}}
# File stem -> a column that is only known after the outcome.
_LEAKING_COLUMNS = {"bank-full": "duration"}
_TARGETS = {"hitters": "Salary"}


class MethodResult(NamedTuple):
    score: float  # accuracy or R²
    leaf_count: float
    min_roc_area: float  # over the folds; NaN unless there are two classes
    cpu_seconds: float


def run_benchmark(data_directory: Path | None) -> None:
    datasets = list(load_all_datasets(data_directory))
    print_table(
        f"{FOLD_COUNT}-fold accuracy or R² and mean leaves; least ROC area of a fold; CPU time in unpruned fits",
        ["Table", "Rows", "auto", "Leaves", "ccp", "Leaves", "Unpruned", "auto ROC", "ccp ROC", "auto CPU", "ccp CPU"],
        map(compare_methods, datasets),
    )
    print_table(
        f"The range of the leaf count over {EDIT_COUNT} edits of one cell",
        ["Table", "auto", "ccp"],
        (measure_stability(dataset) for dataset in datasets if len(dataset.table) <= MAX_ROWS_FOR_EDITS),
    )


def load_all_datasets(data_directory: Path | None) -> Iterator[BenchmarkDataset]:
    subdirectories = sorted(path for path in data_directory.iterdir() if path.is_dir()) if data_directory else []
    for directory in (SAMPLE_DIRECTORY, data_directory, *subdirectories):
        for name, table, target in load_datasets(directory):
            target = _TARGETS.get(name, target)
            table = table.drop(columns=_LEAKING_COLUMNS.get(name, [])).dropna(subset=target)
            yield BenchmarkDataset(name, table, target)


def compare_methods(dataset: BenchmarkDataset) -> list[str]:
    auto, ccp, unpruned = (cross_validate_method(dataset, keywords) for keywords in METHODS.values())
    score_format = ".3f" if dataset.is_regression else ".1%"
    return [
        dataset.name,
        f"{len(dataset.table):,}",
        *(text for result in (auto, ccp) for text in (f"{result.score:{score_format}}", f"{result.leaf_count:,.1f}")),
        f"{unpruned.score:{score_format}}",
        *("" if np.isnan(result.min_roc_area) else f"{result.min_roc_area:.3f}" for result in (auto, ccp)),
        *(f"{result.cpu_seconds / unpruned.cpu_seconds:.1f}" for result in (auto, ccp)),
    ]


def cross_validate_method(dataset: BenchmarkDataset, keywords: dict[str, Any]) -> MethodResult:
    _, table, target = dataset
    y_true, is_regression = table[target].to_numpy(), dataset.is_regression
    predictions = np.empty_like(y_true, float if is_regression else object)
    leaf_counts, roc_areas, cpu_seconds = [], [], 0.0
    fit_tree(dataset, table[:50], keywords)  # loads the kernels
    splitter = (KFold if is_regression else StratifiedKFold)(FOLD_COUNT, shuffle=True, random_state=0)
    for train_indices, test_indices in splitter.split(table, encode_target(dataset)):
        train_rows, test_rows = table.iloc[train_indices], table.iloc[test_indices]
        start_time = time.process_time()
        tree = fit_tree(dataset, train_rows, keywords)
        cpu_seconds += time.process_time() - start_time
        predictions[test_indices] = tree.predict(test_rows)
        leaf_counts.append(tree.leaf_count)
        if len(tree.classes) == 2:
            is_positive = test_rows[target] == tree.classes[1]
            roc_areas.append(roc_auc_score(is_positive, tree.predict_proba(test_rows).iloc[:, 1]))
    score = r2_score(y_true, predictions) if is_regression else np.mean(predictions == y_true)
    return MethodResult(float(score), float(np.mean(leaf_counts)), min(roc_areas, default=np.nan), cpu_seconds)


def measure_stability(dataset: BenchmarkDataset) -> list[str]:
    """Each edit replaces one random cell, which may be the target's, with the value of another row."""
    rng, tables = np.random.default_rng(0), [dataset.table]
    for _ in range(EDIT_COUNT):
        table = dataset.table.copy()
        row_index, source_index = rng.integers(len(table), size=2).tolist()
        column_index = int(rng.integers(table.shape[1]))
        table.iloc[row_index, column_index] = table.iloc[source_index, column_index]
        tables.append(table)
    leaf_counts = [[fit_tree(dataset, table, METHODS[name]).leaf_count for table in tables] for name in ("auto", "ccp")]
    return [dataset.name, *(f"{min(counts)} to {max(counts)}" for counts in leaf_counts)]


def fit_tree(dataset: BenchmarkDataset, rows: pd.DataFrame, keywords: dict[str, Any]) -> explorer.Tree:
    criterion = "squared_error" if dataset.is_regression else "gini"
    return explorer.fit(rows, dataset.target, criterion=criterion, **keywords)


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
