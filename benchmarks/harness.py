"""Timing, table output and argument parsing that the benchmarks share."""

import argparse
import math
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

type Task = Callable[[], object]

_ROUND_COUNT = 3


def measure_best_times(tasks: Mapping[str, Task], budget_seconds: float = 0.6) -> dict[str, float]:
    """Return each task's minimum time in seconds. A task repeats until it has used `budget_seconds`, at least once.

    The tasks are interleaved, so that variation in machine load affects all of them.
    """
    best_seconds = dict.fromkeys(tasks, math.inf)
    total_seconds = dict.fromkeys(tasks, 0.0)
    for round_number in range(1, _ROUND_COUNT + 1):
        for name, task in tasks.items():
            while total_seconds[name] < budget_seconds * round_number / _ROUND_COUNT:
                start_time = time.perf_counter()
                task()
                elapsed_seconds = time.perf_counter() - start_time
                best_seconds[name] = min(best_seconds[name], elapsed_seconds)
                total_seconds[name] += elapsed_seconds
    return best_seconds


def format_milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:.3g}"


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    """Print a Markdown table, flushing each row as `rows` yields it."""
    print(f"### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def parse_data_directory(description: str | None) -> Path | None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data_directory", nargs="?", type=Path, help="a directory of additional CSV files to measure")
    data_directory: Path | None = parser.parse_args().data_directory
    if data_directory and not data_directory.is_dir():
        parser.error(f"data_directory must be a directory; got {data_directory}")
    return data_directory
