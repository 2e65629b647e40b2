from dataclasses import fields

import pandas as pd
import pytest

import explorer
from explorer import Question
from explorer.evaluation.holdout import Holdout
from explorer.evaluation.metrics import compute_metrics
from explorer.export.script import to_script
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.tables.edits import AddRow, Bins, DeleteRows, DeriveColumn, RenameColumn, SetCell
from explorer.tree.parameters import TreeParameters
from tests.support.projects import SPECIAL_CHARACTER_CSV, analyze_edits, analyze_sample, analyze_upload


def analyze_date_table():
    rows = "".join(f"{day}.01.2020;{day % 3},5;{'b' if day > 20 else 'a'}\n" for day in range(1, 29))
    analysis = Analysis(actions.set_column_type(analyze_upload("day;n;y\n" + rows), 1, "text"))
    return Analysis(actions.force_split(analysis, (), Question("day", ">=", pd.Timestamp("2020-01-09"))))


ANALYSIS_FACTORIES = {
    "sample_with_test_table": lambda: analyze_sample("fruit"),
    "automatic_alpha": lambda: analyze_sample("diabetes"),
    "row_ranges": lambda: analyze_sample("tennis").replace_state(
        holdout=Holdout("ranges", train_ranges="1-9", test_ranges="10-13")
    ),
    "upload": lambda: analyze_upload(explorer.load_sample("penguins")),
    "edits": lambda: analyze_edits(
        analyze_sample("penguins"), DeleteRows((3, 4)), AddRow(-1), SetCell(9, 1, "99"), RenameColumn(0, "'")
    ),
    "forced_split": lambda: Analysis(actions.force_split(analyze_sample("xor"), (), Question("Upstairs", "==", "Up"))),
    "dates_and_type_override": analyze_date_table,
    "type_override_for_absent_column": lambda: Analysis(
        actions.set_read_options(analyze_date_table().replace_state(forced_splits=()).project, header_row=14)
    ),
    "special_characters": lambda: analyze_upload(SPECIAL_CHARACTER_CSV),
}


@pytest.fixture
def run_script(tmp_path, monkeypatch):
    """A function that executes the script of an analysis beside its data files, and returns the fitted tree."""
    monkeypatch.chdir(tmp_path)

    def execute_script(analysis):
        script, namespace = to_script(analysis), {}
        for file_name, get_contents in script.data_files.items():
            (tmp_path / file_name).write_bytes(get_contents())
        exec(script.source, namespace)
        return namespace["tree"]

    return execute_script


@pytest.mark.parametrize("name", ANALYSIS_FACTORIES)
def test_script_reproduces_tree_and_test_score(name, run_script, capsys):
    analysis = ANALYSIS_FACTORIES[name]()
    assert explorer.to_text(run_script(analysis)) == explorer.to_text(analysis.tree)
    if len(analysis.test_set):
        metrics = compute_metrics(analysis.test_set)
        expected_score = metrics.tree_errors.rmse if analysis.roles.is_regression else metrics.accuracy
        assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(expected_score)


def test_script_passes_every_tree_parameter(run_script):
    parameters = {
        "algorithm": "id3",
        "criterion": "gain_ratio",
        "max_depth": 3,
        "min_samples_split": 5,
        "min_samples_leaf": 2,
        "min_gain": 0.01,
        "thresholds": "midpoint",
        "categories": "subsets",
        "ties": "last",
        "ccp_alpha": 0.02,
    }
    others = [
        {"max_leaf_nodes": 4, "class_weight": {"Adelie": 2.0}, "pruning": "pessimistic", "confidence": 0.1},
        {"ccp_alpha": "auto", "ccp_cost": "error", "ccp_rule": "one_se", "fold_count": 3},
    ]
    # A new field needs a keyword in the script, and a value above. The app stores an optimal tree as forced splits.
    assert {"timeout"}.union(parameters, *others) == {field.name for field in fields(TreeParameters)}
    for values in (parameters, *others):
        analysis = analyze_sample("penguins", **{"ccp_alpha": 0.0} | values)
        assert all(f"{name}={value!r}" in to_script(analysis).source for name, value in values.items())
        assert run_script(analysis).parameters == analysis.tree.parameters


def test_script_reproduces_weights_cutoff_and_prepared_columns(run_script, capsys):
    table = explorer.load_sample("cancer").iloc[:, [0, 1, -1]].assign(count=lambda rows: rows.index % 3 + 1)
    analysis = analyze_upload(table[[*table.columns[:2], "count", "diagnosis"]])
    for edits in ((), (DeriveColumn(-1, "band", 0, Bins(("12", "15", "18"))),)):
        project = actions.set_weight_column(analyze_edits(analysis, *edits).project, 2)
        project = actions.set_feature_override(project, 0, is_included=not edits)
        weighted = Analysis(actions.set_cutoff(Analysis(project), 0.1))
        assert explorer.to_text(run_script(weighted)) == explorer.to_text(weighted.tree)
        assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(compute_metrics(weighted.test_set).score)
