"""C4.5 compared with Weka's J48, from Debian's `weka` package: python -m benchmarks.c45 [DATA_DIRECTORY]

Each table is split into training and test rows, as it is and with a tenth of its cells removed.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import explorer
from benchmarks.datasets import SAMPLE_DIRECTORY, BenchmarkDataset, load_datasets
from benchmarks.harness import format_milliseconds, measure_best_times, parse_data_directory, print_table

WEKA_JAR = Path("/usr/share/java/weka.jar")

# A branch is the conditions from the root: (feature index, operator, category code or threshold).
type Branch = tuple[tuple[int, str, float], ...]

_BRANCH_LINE = re.compile(r"^((?:\|   )*)x(\d+) (=|<=|>) v?([-\d.E]+)(?:: v\d+ \(([\d.E]+))?", re.MULTILINE)
_PREDICTION_LINE = re.compile(r"^ *\d+ +\d+:v\d+ +\d+:v(\d+)", re.MULTILINE)
_THRESHOLD_DECIMALS = 6  # as J48 prints them


class J48Result(NamedTuple):
    branches: set[Branch]
    empty_branches: set[Branch]  # their weight is printed as 0.0; Explorer has only those that are not exactly 0
    predictions: list[int]
    build_seconds: float


def run_benchmark(data_directory: Path | None) -> None:
    if not WEKA_JAR.exists():
        print(f"Skipping the comparison with J48, because {WEKA_JAR} does not exist.\n")
        return
    header = ["Table", "Leaves", "Same branches", "Same predictions", "Explorer, ms", "J48, ms"]
    print_table("C4.5 and J48", header, map(compare_with_j48, generate_datasets(data_directory)))


def generate_datasets(data_directory: Path | None) -> Iterator[BenchmarkDataset]:
    for dataset in load_datasets(data_directory or SAMPLE_DIRECTORY):
        if not dataset.is_regression:
            name, table, target = dataset
            yield dataset
            is_removed = (np.random.default_rng(0).random(table.shape) < 0.1) & (table.columns != target)
            yield BenchmarkDataset(f"{name}, 10% missing", table.mask(is_removed), target)


def compare_with_j48(dataset: BenchmarkDataset) -> list[str]:
    table = dataset.table.sample(frac=1, random_state=0)
    train, test = table.iloc[len(table) // 4 :], table.iloc[: len(table) // 4]
    fit_tree = partial(explorer.fit, train, dataset.target, algorithm="c45")
    tree = fit_tree()
    (seconds,) = measure_best_times({"Explorer": fit_tree}, budget_seconds=0.1).values()
    test_values = tree.encode_rows(test, list(range(len(tree.features))))
    expected, branches = run_j48(tree, test_values), list_branches(tree)
    expected_branches = expected.branches - (expected.empty_branches - branches)
    return [
        dataset.name,
        f"{tree.leaf_count:,}",
        f"{len(branches & expected_branches):,} of {max(len(branches), len(expected_branches)):,}",
        f"{np.mean(tree.predict_encoded(test_values) == expected.predictions):.2%}",
        format_milliseconds(seconds),
        f"{expected.build_seconds * 1000:,.0f} ({expected.build_seconds / seconds:.1f}x)",
    ]


def list_branches(tree: explorer.Tree) -> set[Branch]:
    branches: dict[int, Branch] = {0: ()}
    for node in tree.nodes:
        if node.split and node.encoder and node.feature_index is not None:
            if node.split.is_multiway:
                conditions = [("=", node.encoder.encode_value(category)) for category in node.split.value]
            else:
                threshold = round(node.encoder.encode_value(node.split.value), _THRESHOLD_DECIMALS)
                conditions = [(">", threshold), ("<=", threshold)]
            for child_id, condition in zip(node.child_ids, conditions, strict=True):
                branches[child_id] = (*branches[node.id], (node.feature_index, *condition))
    return set(branches.values()) - {()}


def run_j48(tree: explorer.Tree, test_values: np.ndarray) -> J48Result:
    """Run J48 with its defaults on the training rows of `tree`, and predict the encoded `test_values`."""
    with tempfile.TemporaryDirectory() as directory:
        train_path, test_path, model_path = (Path(directory, name) for name in ("train.arff", "test.arff", "model"))
        write_arff(train_path, tree, tree.dataset.feature_values, tree.dataset.target.values)
        write_arff(test_path, tree, test_values, np.zeros(test_values.shape[1]))
        command = ["java", "-cp", str(WEKA_JAR), "weka.classifiers.trees.J48"]
        report = subprocess.check_output([*command, "-t", train_path, "-no-cv", "-d", model_path], text=True)
        scored = subprocess.check_output([*command, "-l", model_path, "-T", test_path, "-p", "0"], text=True)
    branches: set[Branch] = set()
    empty_branches: set[Branch] = set()
    branch: Branch = ()
    for indent, feature_index, operator, value, leaf_weight in _BRANCH_LINE.findall(report):
        branch = (*branch[: indent.count("|")], (int(feature_index), operator, float(value)))
        branches.add(branch)
        if leaf_weight == "0.0":
            empty_branches.add(branch)
    (build_seconds,) = re.findall(r"Time taken to build model: ([\d.]+)", report)
    return J48Result(branches, empty_branches, [*map(int, _PREDICTION_LINE.findall(scored))], float(build_seconds))


def write_arff(path: Path, tree: explorer.Tree, values: np.ndarray, class_indices: np.ndarray) -> None:
    """Write encoded values, so that no name needs quoting. A category that is not in training becomes missing."""
    category_counts = [len(encoder.categories) for encoder in tree.encoders] + [len(tree.classes)]
    lines, columns = ["@relation table"], {}
    for index, (column, count) in enumerate(zip([*values, class_indices], category_counts, strict=True)):
        labels = [f"v{code}" for code in range(count)]
        lines.append(f"@attribute x{index} " + ("{" + ",".join(labels) + "}" if count else "numeric"))
        columns[index] = pd.Series(column).map(dict(enumerate(labels))) if count else column
    rows = pd.DataFrame(columns).to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*lines, "@data", rows]))


if __name__ == "__main__":
    run_benchmark(parse_data_directory(__doc__))
