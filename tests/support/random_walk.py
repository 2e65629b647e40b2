"""A seeded random sequence of the app's actions, and the invariants that must hold after each."""

import contextlib
import io
import random
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.errors import TableError
from explorer.evaluation.metrics import compute_metrics
from explorer.export.script import to_script
from explorer.project import actions, node_actions, queries, table_actions
from explorer.project.analysis import Analysis
from explorer.project.optimal_search import compare_with_optimal
from explorer.project.state import SourceFile
from explorer.storage.lesson_links import decode_link, encode_link, get_link_error
from explorer.storage.project_file import deserialize_project, serialize_project
from explorer.tables import edits
from explorer.tables.column_types import get_column_type
from explorer.tables.csv_writer import to_csv
from explorer.tables.derived_columns import to_texts
from tests.export.helpers import evaluate_sql, predict_with_python
from tests.support.projects import SPECIAL_CHARACTER_CSV, analyze_sample, analyze_upload


def create_mixed_table(row_count, class_count):
    generator = np.random.default_rng(row_count)
    x = generator.integers(1, 30, row_count)
    table = pd.DataFrame(
        {
            "x": np.where(generator.random(row_count) < 0.15, np.nan, x / 2),
            "size": generator.choice(["low", "mid", "high", None], row_count),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(x + generator.integers(0, 9, row_count), "D"),
            "flag": generator.random(row_count) < x / 30,
            "count": generator.integers(0, 5, row_count),
            "weight": generator.integers(1, 9, row_count) / 4,
        }
    )
    return table.assign(y=(x + generator.integers(0, 12, row_count)) * class_count // 41)


TABLE_FACTORIES = {
    "two_classes": lambda: analyze_upload(create_mixed_table(60, 2)),
    "many_classes": lambda: analyze_upload(create_mixed_table(24, 12)),
    "number_target": lambda: analyze_upload(create_mixed_table(52, 400)),
    "one_leaf": lambda: analyze_upload("a,n,y\nu,1,p\nu,1,q\nu,1,p\nu,1,\n"),
    "special_characters": lambda: analyze_upload(SPECIAL_CHARACTER_CSV),
    "counts": lambda: analyze_sample("counts"),
    "weather": lambda: analyze_sample("weather"),
    "fruit": lambda: analyze_sample("fruit"),
}

_PARAMETER_VALUES = {
    "algorithm": ["cart", "id3", "c45"],
    "max_depth": [None, 0, 1, 3],
    "max_leaf_nodes": [None, 1, 3, 5],
    "class_weight": [None, "balanced"],
    "min_samples_leaf": [1, 3],
    "min_samples_split": [2, 6],
    "min_gain": [0.0, 0.05],
    "thresholds": ["observed", "midpoint"],
    "categories": ["single", "subsets"],
    "ties": ["first", "last"],
    "ccp_cost": ["impurity", "error"],
    "ccp_rule": ["min", "one_se"],
    "fold_count": [None, 2, 20],
}


# Each action returns None if the app would not offer it.


def set_parameter(analysis, generator):
    name = generator.choice([name for name in _PARAMETER_VALUES if analysis.parameters.is_supported(name)])
    return actions.set_parameters(analysis.project, **{name: generator.choice(_PARAMETER_VALUES[name])})


def set_algorithm(analysis, generator):
    project = actions.set_parameters(analysis.project, algorithm=generator.choice(_PARAMETER_VALUES["algorithm"]))
    return actions.set_parameters(project, criterion=generator.choice(project.state.parameters.criteria))


def set_pruning(analysis, generator):
    methods = [(None, 0.0), ("auto", 0.0), ("reduced_error", 0.0), ("pessimistic", 0.0), (None, "auto"), (None, 0.02)]
    return actions.set_pruning(analysis.project, *generator.choice(methods))


def set_weight_column(analysis, generator):
    return actions.set_weight_column(analysis.project, generator.choice([*queries.get_weight_columns(analysis), None]))


def set_class_weight(analysis, generator):
    if not analysis.roles.is_regression and analysis.parameters.is_supported("class_weight"):
        return actions.set_class_weight(analysis, generator.choice(analysis.tree.classes), generator.choice([0.3, 5]))
    return None


def set_cutoff(analysis, generator):
    if len(analysis.tree.classes) == 2:
        project = actions.set_positive_class(analysis.project, generator.choice(analysis.tree.classes))
        return actions.set_cutoff(Analysis(project), generator.choice([0, 0.2, 0.5, 0.8, 1]))
    return None


def set_target(analysis, generator):
    return actions.set_target(analysis.project, _choose_column(analysis, generator)[0])


def set_task(analysis, generator):
    if get_column_type(analysis.table.frame[analysis.roles.target]) == "number":
        return actions.set_task(analysis.project, "classes" if analysis.roles.is_regression else "number")
    return None


def set_feature(analysis, generator):
    column_id, column = _choose_column(analysis, generator)
    return actions.set_feature_override(analysis.project, column_id, column.name not in analysis.roles.features)


def set_holdout(analysis, generator):
    method = generator.choice(["none", "share", "last", "ranges"])
    return actions.set_holdout(analysis.project, method=method, seed=generator.randrange(3), test_ranges="1-2")


def open_test_table(analysis, generator):
    rows = analysis.read_result.table.sample(frac=0.6, random_state=generator.randrange(9))
    rows = rows.apply(lambda column: np.roll(column, generator.randrange(2)))
    if (weight := analysis.roles.weight) in rows and generator.random() < 0.5:
        rows = rows.drop(columns=weight)
    return actions.open_test_table(analysis, SourceFile("test.csv", to_csv(rows)))


def force_split(analysis, generator):
    if analysis.parameters.supports_forced_splits:
        node = generator.choice(analysis.tree.nodes)
        if candidates := queries.get_node_search(analysis, node).best_candidates:
            return actions.force_split(analysis, node.path, generator.choice(candidates).split)
    return None


def toggle_node(analysis, generator):
    if analysis.parameters.supports_forced_splits:
        node = generator.choice(analysis.tree.nodes)
        return (node_actions.split_node if node.is_leaf else node_actions.prune_node)(analysis, node.path)
    return None


def adopt_optimal_tree(analysis, generator):
    if not analysis.roles.is_regression:
        return compare_with_optimal(analysis, generator.choice([1, 2]), timeout=60).right.project
    return None


def derive_column(analysis, generator):
    column_id, column = _choose_column(analysis, generator)
    if values := _choose_values(column, generator):
        transforms = {
            "text": [edits.Groups((("group", values),), generator.choice([None, "other"]))],
            "date": [edits.Threshold(values[0]), edits.Bins(values)],
            "number": [edits.Threshold(values[0]), edits.Bins(values), edits.Logarithm(add_one=True)],
        }
        transform = generator.choice(transforms[get_column_type(column)])
        name = f"derived {len(analysis.state.table.edits)}"
        return table_actions.derive_column(analysis, name, column_id, transform, is_target=generator.random() < 0.3)
    return None


def order_categories(analysis, generator):
    column_id, column = _choose_column(analysis, generator)
    if get_column_type(column) == "text" and (values := sorted(set(to_texts(column).dropna()))):
        generator.shuffle(values)
        return actions.add_edit(analysis.project, edits.SetCategoryOrder(column_id, tuple(values)))
    return None


def filter_rows(analysis, generator):
    column_id, column = _choose_column(analysis, generator)
    if values := _choose_values(column, generator):
        is_text = get_column_type(column) == "text"
        bounds = {"categories": values[:1], "excludes_categories": True} if is_text else {"minimum": values[0]}
        return table_actions.filter_rows(analysis, edits.FilterRows(column_id, **bounds))
    return None


def edit_table(analysis, generator):
    column_id, column = _choose_column(analysis, generator)
    row_id, previous = generator.choice(analysis.table.row_ids.tolist()), analysis.state.table.edits
    candidates = [
        edits.DeleteRows((row_id,)),
        edits.AddRow(edits.get_next_row_id(previous)),
        edits.RenameColumn(column_id, f"renamed {len(previous)}"),
    ]
    if column_id >= 0:
        candidates += [edits.SetCell(row_id, column_id, text) for text in (None, *_choose_values(column, generator))]
    return table_actions.enter_edits(analysis, (*previous, generator.choice(candidates)))


def change_column(analysis, generator):
    column_id, _ = _choose_column(analysis, generator)
    if column_id >= 0 and generator.random() < 0.5:
        return actions.set_column_type(analysis, column_id, "text")
    return table_actions.delete_column(analysis, column_id)


def pin_tree(analysis, _generator):
    return actions.pin_tree(analysis.project)


def _choose_column(analysis, generator):
    column_id, name = generator.choice(list(analysis.table.column_names.items()))
    return column_id, analysis.table.frame[name]


def _choose_values(column, generator):
    values = sorted(set(to_texts(column).dropna()))
    return tuple(generator.sample(values, min(len(values), 2)))


_MODEL_ACTIONS = [
    *[set_parameter, set_algorithm, set_pruning, set_weight_column, set_cutoff, force_split] * 2,
    *[set_class_weight, set_target, set_task, set_feature, set_holdout, toggle_node, adopt_optimal_tree, pin_tree],
]
_TABLE_ACTIONS = [*[derive_column, order_categories, edit_table] * 2, open_test_table, filter_rows, change_column]


def generate_analyses(table_name, seed, step_count):
    """Yield (action name, analysis) after each action that the app accepts. An even seed edits no sample."""
    generator, analysis = random.Random(f"{table_name} {seed}"), TABLE_FACTORIES[table_name]()
    is_linked = seed % 2 == 0 and analysis.state.table.source.sample_key
    for action in generator.choices(_MODEL_ACTIONS + ([] if is_linked else _TABLE_ACTIONS), k=step_count):
        try:
            if (project := action(analysis, generator)) is None:
                continue
            result = Analysis(actions.validate_project(project))
            _ = result.tree
        except TableError:
            continue
        analysis = result
        yield action.__name__, analysis


def assert_same_tree(tree, analysis):
    rows = analysis.table.frame
    assert explorer.to_text(tree) == explorer.to_text(analysis.tree)
    assert tree.predict(rows).tolist() == analysis.tree.predict(rows).tolist()


def assert_reopens(analysis):
    reopened = deserialize_project(SourceFile("saved.dtree", serialize_project(analysis.project)))
    assert reopened == analysis.project
    if get_link_error(analysis.state) is None:
        linked = Analysis(decode_link(encode_link(analysis)))
        assert_same_tree(linked.tree, analysis)
        assert linked.tree.is_optimal == analysis.tree.is_optimal
        assert linked.test_rows.equals(analysis.test_rows)


def assert_code_agrees(analysis):
    tree, rows = analysis.tree, analysis.table.frame
    expected = tree.predict(rows).tolist()
    expected = [pytest.approx(value) for value in expected] if tree.is_regression else expected
    if get_column_type(rows[tree.target]) == "date":
        return
    assert predict_with_python(tree, rows) == expected
    sql_values = evaluate_sql(explorer.to_sql(tree, dialect="sqlite"), rows)
    for value, expected_value in zip(sql_values, expected, strict=True):
        assert value == expected_value or (value is None and tree.blends_missing)


def assert_script_agrees(analysis):
    script, namespace = to_script(analysis), {}
    with (
        tempfile.TemporaryDirectory() as directory,
        contextlib.chdir(directory),
        contextlib.redirect_stdout(io.StringIO()) as output,
    ):
        for file_name, get_contents in script.data_files.items():
            Path(file_name).write_bytes(get_contents())
        exec(script.source, namespace)
    assert_same_tree(namespace["tree"], analysis)
    if len(queries.get_scorable_test_rows(analysis)):
        metrics = compute_metrics(analysis.test_set)
        expected_score = metrics.tree_errors.rmse if analysis.roles.is_regression else metrics.accuracy
        assert float(output.getvalue().split()[-1]) == pytest.approx(expected_score)


INVARIANTS = (assert_reopens, assert_code_agrees, assert_script_agrees)
