"""The table reader's time, compared with pandas.read_csv: python -m benchmarks.reading [DATA_DIRECTORY]"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.datasets import SAMPLE_DIRECTORY
from benchmarks.harness import measure_best_times, parse_data_directory, print_table
from explorer.tables.reader import read_training_table

FILE_BYTES = 100 * 10**6
_BLOCK_ROWS = 100_000


def run_benchmark(data_directory: Path | None) -> None:
    header = ["File", "MB", "Rows", "Columns", "Explorer (ms)", "pandas (ms)", "Ratio"]
    print_table("Reading", header, map(measure_read, _generate_paths(data_directory)))


def measure_read(path: Path) -> list[str]:
    """Both times include reading the file from disk. Only pandas is given the separator."""
    result = read_training_table(path.read_bytes(), path.name)
    row_count, column_count = result.table.shape
    separator = result.resolved_options.separator
    del result
    tasks = {
        "Explorer": lambda: read_training_table(path.read_bytes(), path.name),
        "pandas": lambda: pd.read_csv(path, sep=separator),
    }
    times = measure_best_times(tasks, budget_seconds=3.0 if row_count > _BLOCK_ROWS else 0.6)
    return [
        path.name,
        f"{path.stat().st_size / 10**6:.1f}",
        f"{row_count:,}",
        str(column_count),
        *(f"{1000 * seconds:,.1f}" for seconds in times.values()),
        f"{times['Explorer'] / times['pandas']:.2f}",
    ]


def _generate_paths(data_directory: Path | None) -> Iterator[Path]:
    """Each synthetic file is deleted when the next path is requested."""
    for name, make_block in (("numeric", _make_numeric_block), ("mixed", _make_mixed_block)):
        with tempfile.TemporaryDirectory() as temporary_directory:
            path = Path(temporary_directory, f"{name}.csv")
            _write_csv(path, make_block)
            yield path
    yield SAMPLE_DIRECTORY / "play_tennis.csv"
    if data_directory:
        yield from sorted(data_directory.glob("*.csv"))


def _make_numeric_block(rng: np.random.Generator) -> pd.DataFrame:
    float_columns = {f"x{index}": rng.normal(0, 100, _BLOCK_ROWS).round(4) for index in range(16)}
    integer_columns = {f"n{index}": rng.integers(0, 10 ** (index + 1), _BLOCK_ROWS) for index in range(4)}
    return pd.DataFrame(float_columns | integer_columns)


def _make_mixed_block(rng: np.random.Generator) -> pd.DataFrame:
    def sample_categories(*categories: str | None) -> np.ndarray:
        return rng.choice(np.array(categories, dtype=object), _BLOCK_ROWS)

    return pd.DataFrame(
        {
            "customer": [f"C{number}" for number in rng.integers(0, 10**9, _BLOCK_ROWS)],
            "joined": np.datetime64("2015-01-01") + rng.integers(0, 3650, _BLOCK_ROWS),
            "city": sample_categories("Köln", "Paris", "São Paulo", "Washington, D.C.", None),
            "plan": sample_categories("basic", "plus", "premium"),
            "age": rng.integers(18, 90, _BLOCK_ROWS),
            "income": np.where(rng.random(_BLOCK_ROWS) < 0.1, np.nan, rng.lognormal(10, 1, _BLOCK_ROWS).round(2)),
            "score": rng.random(_BLOCK_ROWS).round(5),
            "churn": sample_categories("yes", "no"),
        }
    )


def _write_csv(path: Path, make_block: Callable[[np.random.Generator], pd.DataFrame]) -> None:
    """Write complete lines until the file is within 1,000 bytes of `FILE_BYTES`."""
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        while (remaining_bytes := FILE_BYTES - file.tell()) > 1_000:
            block = make_block(rng).to_csv(index=False, header=file.tell() == 0).encode()
            file.write(block[: block.rindex(b"\n", 0, remaining_bytes) + 1])


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
