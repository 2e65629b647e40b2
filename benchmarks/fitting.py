"""Fit and prediction times, compared with other libraries: python -m benchmarks.fitting [DATA_DIRECTORY]"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import explorer
from benchmarks.datasets import (
    SAMPLE_DIRECTORY,
    BenchmarkDataset,
    load_datasets,
    make_categorical_dataset,
    make_missing_value_dataset,
    make_numeric_dataset,
)
from benchmarks.harness import format_milliseconds, measure_best_times, parse_data_directory, print_table
from benchmarks.reference_libraries import create_fit_tasks, create_sklearn_tree, encode_for_sklearn, encode_target

LIBRARY_NAMES = ["scikit-learn", "XGBoost", "LightGBM"]
MAX_DEPTH = 8

_METHOD_KWARGS: dict[str, dict[str, Any]] = {
    "gini": {},
    "entropy": {"criterion": "entropy"},
    "ID3": {"algorithm": "id3"},
}
_FIRST_FIT_SCRIPT = """
import time; start_time = time.perf_counter()
from benchmarks.datasets import make_numeric_dataset
import explorer
table = make_numeric_dataset(1_000).table
explorer.fit(table, "y", ccp_alpha="auto").predict(table)
print(f"{time.perf_counter() - start_time:.1f} s")
"""
# A child process inherits its parent's ru_maxrss, so the peak is read from /proc.
_PEAK_MEMORY_SCRIPT = """
from pathlib import Path
from benchmarks.datasets import make_numeric_dataset
import explorer
explorer.fit(make_numeric_dataset(1_000_000).table, "y", max_depth={max_depth})
print(f"{{int(Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0]) / 1024:,.0f}} MB")
"""


class FitCase(NamedTuple):
    dataset: BenchmarkDataset
    method: str = "gini"  # A key of _METHOD_KWARGS.
    max_depth: int | None = MAX_DEPTH

    def create_task(self) -> partial[explorer.Tree]:
        kwargs = _METHOD_KWARGS[self.method]
        return partial(explorer.fit, self.dataset.table, self.dataset.target, max_depth=self.max_depth, **kwargs)


def run_benchmark(data_directory: Path | None) -> None:
    # Compile the kernels before anything is timed.
    warm_up_table = make_numeric_dataset(1_000).table
    explorer.fit(warm_up_table, "y", ccp_alpha="auto").predict(warm_up_table)

    units = "in ms, and as a multiple of Explorer's time"
    header = ["Table", "Method", "Depth", "Leaves", "Explorer", *LIBRARY_NAMES]
    print_table(f"Fitting synthetic tables, {units}", header, map(measure_fit, generate_synthetic_cases()))
    print_table(f"Fitting real tables, {units}", header, map(measure_fit, generate_real_cases(data_directory)))
    header = ["Table", "Depth", "Rows", "Explorer", "scikit-learn"]
    print_table(f"Predicting, {units}", header, measure_predictions(data_directory))
    print_table(f"Ten times the rows, at depth {MAX_DEPTH}", ["Table", "ms", "Times the row above"], measure_scaling())
    datasets = load_datasets(data_directory or SAMPLE_DIRECTORY)
    print_table("Automatic size", ["Table", "Leaves", "ms"], map(measure_automatic_fit, datasets))
    print_table("In a new process", ["Measure", "Figure"], measure_new_process())


def generate_synthetic_cases() -> Iterator[FitCase]:
    for row_count in (1_000, 10_000, 200_000, 1_000_000):
        yield FitCase(make_numeric_dataset(row_count))
    classification_dataset = make_numeric_dataset(50_000)
    yield FitCase(classification_dataset, "entropy")
    yield FitCase(classification_dataset, max_depth=None)
    yield FitCase(classification_dataset, "entropy", max_depth=None)
    regression_dataset = make_numeric_dataset(50_000, class_count=None)
    yield FitCase(regression_dataset)
    yield FitCase(regression_dataset, max_depth=None)
    yield FitCase(make_numeric_dataset(5_000, feature_count=500))
    yield FitCase(make_numeric_dataset(50_000, class_count=100))
    yield FitCase(make_missing_value_dataset(50_000))
    yield FitCase(make_categorical_dataset(50_000, category_count=5_000))
    yield FitCase(make_categorical_dataset(50_000, category_count=10), "ID3")


def generate_real_cases(data_directory: Path | None) -> Iterator[FitCase]:
    tennis_table = explorer.read_table(SAMPLE_DIRECTORY / "play_tennis.csv").loc[:, "PlayTennis":]
    yield FitCase(BenchmarkDataset("play_tennis", tennis_table, "PlayTennis"), "ID3", max_depth=None)
    for dataset in load_datasets(SAMPLE_DIRECTORY):
        yield FitCase(dataset, max_depth=None)
    for dataset in load_datasets(data_directory):
        yield FitCase(dataset)
        yield FitCase(dataset, max_depth=None)
        if len(dataset.table) > 10_000 and not dataset.is_regression:
            yield FitCase(dataset, "ID3")


def measure_fit(case: FitCase) -> list[str]:
    dataset, method, max_depth = case
    fit_tree = case.create_task()
    reference_tasks = create_fit_tasks(dataset, "gini" if method == "gini" else "entropy", max_depth)
    if max_depth is None and dataset.is_regression and len(dataset.table) > 10_000:
        del reference_tasks["LightGBM"]  # Its per-leaf histograms would need gigabytes.
    budget_seconds = min(0.1 + len(dataset.table) / 80_000, 4)
    times = measure_best_times({"Explorer": fit_tree, **reference_tasks}, budget_seconds)
    return [
        dataset.name,
        "squared error" if dataset.is_regression else method,
        str(max_depth or "full"),
        f"{fit_tree().leaf_count:,}",
        *format_times(times, LIBRARY_NAMES),
    ]


def measure_predictions(data_directory: Path | None) -> Iterator[list[str]]:
    large_datasets = [dataset for dataset in load_datasets(data_directory) if len(dataset.table) > 40_000]
    for dataset in (make_numeric_dataset(50_000), *large_datasets):
        features = encode_for_sklearn(dataset)
        for max_depth in (MAX_DEPTH, None):
            tree = explorer.fit(dataset.table, dataset.target, max_depth=max_depth)
            sklearn_tree = create_sklearn_tree(dataset, max_depth=max_depth).fit(features, encode_target(dataset))
            for row_count in (1, 1_000, len(features)):
                tasks = {
                    "Explorer": partial(tree.predict, dataset.table[:row_count]),
                    "scikit-learn": partial(sklearn_tree.predict, features[:row_count]),
                }
                times = measure_best_times(tasks, budget_seconds=0.1)
                yield [dataset.name, str(max_depth or "full"), f"{row_count:,}", *format_times(times, ["scikit-learn"])]


def measure_scaling() -> Iterator[list[str]]:
    datasets = [make_numeric_dataset(row_count) for row_count in (10_000, 100_000, 1_000_000)]
    tasks = {dataset.name: FitCase(dataset).create_task() for dataset in datasets}
    previous_seconds = None
    for name, seconds in measure_best_times(tasks, budget_seconds=6).items():
        yield [name, format_milliseconds(seconds), f"{seconds / previous_seconds:.1f}" if previous_seconds else ""]
        previous_seconds = seconds


def measure_automatic_fit(dataset: BenchmarkDataset) -> list[str]:
    fit_tree = partial(explorer.fit, dataset.table, dataset.target, ccp_alpha="auto")
    leaf_count = fit_tree().leaf_count
    (seconds,) = measure_best_times({"Explorer": fit_tree}, budget_seconds=0.3).values()
    return [dataset.name, f"{leaf_count:,}", format_milliseconds(seconds)]


def measure_new_process() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as cache_directory:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache_directory}

        def run_script(script: str) -> str:
            command = [sys.executable, "-c", script]
            return subprocess.check_output(command, cwd=SAMPLE_DIRECTORY.parent, env=environment, text=True).strip()

        yield ["Import, compile and first tree", run_script(_FIRST_FIT_SCRIPT)]
        yield ["Import and first tree, once compiled", run_script(_FIRST_FIT_SCRIPT)]
        if sys.platform == "linux":
            for max_depth in (MAX_DEPTH, None):
                label = f"Peak memory with the table, 1,000,000 x 20, depth {max_depth or 'full'}"
                yield [label, run_script(_PEAK_MEMORY_SCRIPT.format(max_depth=max_depth))]


def format_times(times: dict[str, float], library_names: list[str]) -> list[str]:
    """Return Explorer's time, then each library's time and ratio, or an empty cell if it was not measured."""
    cells = [format_milliseconds(times["Explorer"])]
    for name in library_names:
        seconds = times.get(name)
        cells.append("" if seconds is None else f"{format_milliseconds(seconds)} ({seconds / times['Explorer']:.1f}x)")
    return cells


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
