"""Export as a script that reproduces the tree through the public API.

Keywords are written out as strings, because they are public and must not follow a renamed field.
"""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from explorer.evaluation.holdout import draw_test_mask
from explorer.project.analysis import Analysis
from explorer.project.queries import get_scorable_test_rows
from explorer.project.state import Project, TableSpec
from explorer.storage.project_file import PROJECT_SUFFIX, serialize_project
from explorer.tables.column_types import get_column_type
from explorer.tables.csv_writer import to_csv
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import ReadOptions
from explorer.tables.schema import READER_VERSION
from explorer.tree.model.split import Split
from explorer.tree.parameters import TreeParameters

# File name -> function that returns the contents, so that a large table is serialized only on download.
type DataFiles = dict[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Script:
    source: str
    data_files: DataFiles  # the script reads these from its working directory


def to_script(analysis: Analysis) -> Script:
    data_files: DataFiles = {}
    lines = [
        "import explorer",
        "",
        *_build_table_statements(analysis, data_files),
        "tree = explorer.fit(",
        *(f"    {argument}," for argument in _build_fit_arguments(analysis)),
        ")",
        *_build_cutoff_statements(analysis),
        "print(explorer.to_text(tree))",
        *_build_score_statements(analysis),
    ]
    return Script("\n".join(lines) + "\n", data_files)


def _build_table_statements(analysis: Analysis, data_files: DataFiles) -> list[str]:
    """Return the statements that define `train` and, if there are test rows, `test`."""
    if analysis.table.preparation:
        # CSV cannot hold the order of categories.
        file_name = analysis.state.table.source.stem + PROJECT_SUFFIX
        data_files[file_name] = partial(serialize_project, Project(analysis.state))
        return [f"project = explorer.load_project({file_name!r})", "train, test = project.train, project.test"]
    read_call = _build_read_call(analysis.state.table, analysis.table, data_files)
    return [f"table = {read_call}", *_build_split_statements(analysis, data_files)]


def _build_read_call(spec: TableSpec, table: EditedTable, data_files: DataFiles) -> str:
    """Return the expression that loads `table`, and add the file that it reads to `data_files`."""
    source = spec.source
    if spec.edits or (source.sample_key and spec.options != ReadOptions()):
        return _build_csv_read_call(f"{source.stem}-edited.csv", table, data_files)
    if source.sample_key:
        return f"explorer.load_sample({source.sample_key!r})"
    data_files[source.name] = lambda: source.data
    keywords = _get_read_keywords(spec.options, table)
    arguments = [repr(source.name), *(f"{name}={value!r}" for name, value in keywords.items() if value is not None)]
    return f"explorer.read_table({', '.join(arguments)})"


def _build_csv_read_call(file_name: str, table: EditedTable, data_files: DataFiles) -> str:
    """Add `table` to `data_files` as CSV, and return the expression that reads it with the same column types."""
    data_files[file_name] = partial(to_csv, table.frame)
    column_types = {name: get_column_type(column) for name, column in table.frame.items()}
    return f"explorer.read_table({file_name!r}, kinds={column_types!r})"


def _get_read_keywords(options: ReadOptions, table: EditedTable) -> dict[str, Any]:
    def select_existing_columns(overrides: tuple[tuple[str, Any], ...]) -> dict[str, Any] | None:
        return {name: value for name, value in overrides if name in table.column_ids_by_name} if overrides else None

    return {
        "sheet": options.sheet,
        "header_row": options.header_row,
        "separator": options.separator,
        "encoding": options.encoding,
        "decimal": options.decimal,
        "day_first": options.day_first,
        "kinds": select_existing_columns(options.column_types),
        "blanks": select_existing_columns(options.missing_tokens),
        "extract_numbers": select_existing_columns(options.extract_numbers),
        "keep_footer": options.keep_footer,
        "version": None if options.version == READER_VERSION else options.version,
    }


def _build_split_statements(analysis: Analysis, data_files: DataFiles) -> list[str]:
    frame, holdout, target = analysis.table.frame, analysis.state.holdout, analysis.roles.target
    train_mask, test_mask = analysis.split.train_mask, analysis.split.test_mask
    if (test_spec := analysis.state.active_test_table) and len(get_scorable_test_rows(analysis)):
        # The app reads a test table with the training table's types, which the original file alone does not give.
        file_name = f"{test_spec.source.stem}-test.csv"
        return ["train = table", f"test = {_build_csv_read_call(file_name, analysis.test_table, data_files)}"]
    if train_mask.all():
        return ["train = table"]
    # Edits never move a row between the sets, so after one `explorer.split` may select other rows.
    if holdout.method == "share" and (draw_test_mask(frame, target, holdout) == test_mask).all():
        return [f"train, test = explorer.split(table, {target!r}, share={holdout.share}, seed={holdout.seed})"]
    uses_every_row = (train_mask | test_mask).all()
    train_expression = "table.drop(test.index)" if uses_every_row else _format_row_selection(frame.index[train_mask])
    return [f"test = {_format_row_selection(frame.index[test_mask])}", f"train = {train_expression}"]


def _format_row_selection(row_labels: pd.Index) -> str:
    return f"table.loc[{_format_wrapped_list(row_labels.tolist())}]"


def _format_wrapped_list(values: list[int]) -> str:
    return "\n    ".join(textwrap.wrap(repr(values), 100))


def _build_fit_arguments(analysis: Analysis) -> list[str]:
    arguments = ["train", repr(analysis.roles.target), f"features={list(analysis.roles.features)!r}"]
    if analysis.roles.weight is not None:
        arguments.append(f"sample_weight={analysis.roles.weight!r}")
    defaults = _get_fit_keywords(TreeParameters())
    for name, value in _get_fit_keywords(analysis.parameters).items():
        if value != defaults[name]:
            arguments.append(f"{name}={value!r}")
    forced_entries = [
        f"{path!r}: {_format_split(split)}"
        for path, split in analysis.forced_splits.items()
        if path not in analysis.tree.rejected_paths
    ]
    if forced_entries:
        arguments.append("forced={" + ", ".join(forced_entries) + "}")
    return arguments


def _get_fit_keywords(parameters: TreeParameters) -> dict[str, Any]:
    class_weight = parameters.class_weight
    return {
        "algorithm": parameters.algorithm,
        "categories": parameters.categories,
        "ccp_alpha": parameters.ccp_alpha,
        "ccp_cost": parameters.ccp_cost,
        "ccp_rule": parameters.ccp_rule,
        "class_weight": dict(class_weight) if isinstance(class_weight, tuple) else class_weight,
        "confidence": parameters.confidence,
        "criterion": parameters.criterion,
        "fold_count": parameters.fold_count,
        "max_depth": parameters.max_depth,
        "max_leaf_nodes": parameters.max_leaf_nodes,
        "min_gain": parameters.min_gain,
        "min_samples_leaf": parameters.min_samples_leaf,
        "min_samples_split": parameters.min_samples_split,
        "pruning": parameters.pruning,
        "thresholds": parameters.thresholds,
        "ties": parameters.ties,
    }


def _format_split(split: Split | None) -> str:
    if split is None:
        return "None"
    return f"explorer.Question({split.column!r}, {split.test!r}, {split.value!r}, {split.blanks})"


def _build_cutoff_statements(analysis: Analysis) -> list[str]:
    tree = analysis.tree
    if tree.cutoff is None:
        return []
    return [f"tree = tree.apply_cutoff({tree.classes[tree.cutoff.class_index]!r}, {tree.cutoff.value!r})"]


def _build_score_statements(analysis: Analysis) -> list[str]:
    scored_rows, target, weight = get_scorable_test_rows(analysis), analysis.roles.target, analysis.roles.weight
    if not len(scored_rows):
        return []
    statements = [f"test = test.dropna(subset={target!r})"]
    if len(scored_rows) < analysis.test_rows[target].count():
        # The app does not score copies of training rows. Positions survive the trip through CSV.
        is_scored = analysis.test_rows.dropna(subset=target).index.isin(scored_rows.index)
        statements.append(f"test = test.iloc[{_format_wrapped_list(np.flatnonzero(is_scored).tolist())}]")
    statements.append(f"y_pred, y_true = tree.predict(test), test[{target!r}]")
    row_scores = "((y_pred - y_true) ** 2)" if analysis.roles.is_regression else "(y_pred == y_true)"
    mean = f"{row_scores}.mean()"
    if weight is not None and weight in scored_rows:
        mean = f"(({row_scores} * test[{weight!r}]).sum() / test[{weight!r}].sum())"
    score = f'"Test RMSE:", {mean} ** 0.5' if analysis.roles.is_regression else f'"Test accuracy:", {mean}'
    return [*statements, f"print({score})"]
