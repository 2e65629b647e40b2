"""The cost of the worked solution, against one fit: python -m benchmarks.handout"""

import time
from collections.abc import Callable
from pathlib import Path

import explorer
from benchmarks.datasets import make_numeric_dataset
from benchmarks.harness import format_milliseconds, print_table
from explorer.export.handout import to_handout
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.state import SourceFile

ROW_COUNTS = (1_000, 100_000, 1_000_000)


def run_benchmark(data_directory: Path | None = None, row_counts: tuple[int, ...] = ROW_COUNTS) -> None:
    print_table("Handout, CPU milliseconds", ["Rows", "Fit", "Handout"], map(measure_handout, row_counts))


def measure_handout(row_count: int) -> list[str]:
    _, table, target = make_numeric_dataset(row_count)
    project = actions.open_table(SourceFile("table.parquet", table.assign(target=target).to_parquet()))
    analysis = Analysis(project)
    # The app has fitted the tree before it builds the handout.
    target_name, rows = analysis.tree.target, analysis.split.train_rows
    times = [measure_cpu_time(lambda: explorer.fit(rows, target_name)), measure_cpu_time(lambda: to_handout(analysis))]
    return [f"{row_count:,}", *map(format_milliseconds, times)]


def measure_cpu_time(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


if __name__ == "__main__":
    run_benchmark()
