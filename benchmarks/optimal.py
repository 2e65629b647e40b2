"""The optimal tree of depth 3, beside ConTree.

`pycontree` has wheels only for older Pythons. Set CONTREE_PYTHON to an interpreter that has it.
"""

import json
import math
import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import explorer
from benchmarks.datasets import SAMPLE_DIRECTORY, BenchmarkDataset, load_datasets
from benchmarks.harness import format_milliseconds, measure_best_times, parse_data_directory, print_table

DEPTH = 3
_MAX_ROW_COUNT = 2_000
_MAX_FEATURE_COUNT = 30

_CONTREE_SCRIPT = f"""
import json, sys, time
import numpy as np
from pycontree import ConTree
data, times = np.load(sys.argv[1]), []
x, y = data["x"], data["y"]
while len(times) < 5 and sum(times) < 1:
    start_time = time.perf_counter()
    model = ConTree(max_depth={DEPTH}).fit(x, y)
    times.append(time.perf_counter() - start_time)
print(json.dumps([min(times), int((model.predict(x) != y).sum())]))
"""


def run_benchmark(data_directory: Path | None) -> None:
    if "CONTREE_PYTHON" not in os.environ:
        print("Skipping the optimal tree, because CONTREE_PYTHON is not set.\n")
        return
    explorer.fit(explorer.load_sample("iris"), "species", algorithm="optimal", max_depth=DEPTH)
    directories = [SAMPLE_DIRECTORY, *(path for path, _, _ in (data_directory.walk() if data_directory else ()))]
    datasets = (dataset for directory in directories for dataset in load_datasets(directory))
    header = ["Table", "Rows", "Features", "Greedy errors", "Optimal errors", "Explorer", "ConTree"]
    print_table(f"The optimal tree of depth {DEPTH}, in ms", header, _measure_datasets(datasets))


def _measure_datasets(datasets: Iterator[BenchmarkDataset]) -> Iterator[list[str]]:
    ratios = []
    for name, table, target in (dataset for dataset in datasets if not dataset.is_regression):
        # ConTree takes only numbers, with no missing values.
        features = list(table.drop(columns=target).select_dtypes("number").columns[:_MAX_FEATURE_COUNT])
        table = table[[*features, target]].dropna()
        if len(features) < 3:
            continue
        table = table.sample(min(len(table), _MAX_ROW_COUNT), random_state=0)
        fit_tree = partial(explorer.fit, table, target, criterion="gini", max_depth=DEPTH)
        fit_optimal = partial(fit_tree, algorithm="optimal", timeout=600)
        seconds = measure_best_times({name: fit_optimal}, budget_seconds=1)[name]
        contree_seconds, contree_errors = _run_contree(table[features], table[target])
        greedy_errors, errors = (round(task().training_loss * len(table)) for task in (fit_tree, fit_optimal))
        if errors > contree_errors:
            raise RuntimeError(f"On {name}, ConTree makes {contree_errors} errors and the optimal tree {errors}.")
        ratios.append(contree_seconds / seconds)
        counts = [f"{count:,}" for count in (len(table), len(features), greedy_errors, errors)]
        yield [
            name,
            *counts,
            format_milliseconds(seconds),
            f"{format_milliseconds(contree_seconds)} ({ratios[-1]:.1f}x)",
        ]
    yield ["Geometric mean", *[""] * 5, f"{math.prod(ratios) ** (1 / len(ratios)):.1f}x"]


def _run_contree(features: pd.DataFrame, target: pd.Series) -> tuple[float, int]:
    """Return its best time in seconds, and its training errors."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.npz")
        np.savez(path, x=features.to_numpy(float), y=pd.factorize(target)[0])
        output = subprocess.check_output([os.environ["CONTREE_PYTHON"], "-c", _CONTREE_SCRIPT, path])
    seconds, error_count = json.loads(output)
    return seconds, error_count


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
