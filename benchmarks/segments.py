"""Measure the Segments page's content and the report, given a fitted tree: python -m benchmarks.segments [DIRECTORY]"""

import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import format_milliseconds, parse_data_directory, print_table
from explorer.export.report import to_report
from explorer.project import actions, scoring
from explorer.project.analysis import Analysis
from explorer.project.state import SourceFile
from explorer.tables.csv_writer import to_csv
from explorer.web.segment_list import render_segment_list

_ROW_COUNT = 50_000


def run_benchmark(data_directory: Path | None) -> None:
    paths = sorted(data_directory.glob("*.csv")) if data_directory else []
    sources = [_generate_source(), *(SourceFile(path.name, path.read_bytes()) for path in paths)]
    header = ["Table", "Rows", "Leaves", "Page, ms", "Report, ms"]
    print_table("Segments, in CPU time and with nothing cached but the tree", header, map(_measure_source, sources))


def _generate_source() -> SourceFile:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(_ROW_COUNT, 15)).round(3)).add_prefix("x")
    scores = table["x0"] * table["x1"] + table["x2"] + rng.normal(size=_ROW_COUNT)
    return SourceFile("generated.csv", to_csv(table.assign(label=np.where(scores > 2, "yes", "no"))))


def _measure_source(source: SourceFile) -> list[str]:
    analysis = Analysis(actions.open_table(source))
    leaf_count = analysis.tree.leaf_count
    start_time = time.process_time()
    ranking = scoring.get_segment_ranking(analysis)
    scoring.get_gains_curve(analysis)
    render_segment_list(ranking, ranking.segments[:50], is_selectable=True)
    page_time = time.process_time()
    to_report(analysis)
    durations = (page_time - start_time, time.process_time() - page_time)
    return [source.name, f"{len(analysis.table.frame):,}", f"{leaf_count:,}", *map(format_milliseconds, durations)]


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
