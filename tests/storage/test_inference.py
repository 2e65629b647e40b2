"""A saved project keeps its readings, roles and test rows when the rules that inferred them change."""

import pytest

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.cache import RESULT_CACHE
from explorer.project.stages import roles, split, table
from explorer.project.state import SourceFile
from explorer.storage.project_file import deserialize_project, serialize_project
from explorer.tables.edits import SetCell
from tests.support.projects import analyze_upload

CSV = "id,size,day,grade\n" + "".join(f"{row},{row * 7 % 11},0{row % 9 + 1}/02/2024,{row % 3}\n" for row in range(60))


def summarize(analysis):
    return analysis.table.frame.to_csv(), analysis.roles, analysis.test_rows.index.tolist()


@pytest.fixture
def change_rules(monkeypatch):
    read_table, draw_test_mask = table.read_training_table, split.draw_test_mask

    def read_day_first(data, name, options):
        return read_table(data, name, options.__replace__(day_first=options.day_first is not False))

    def change():
        monkeypatch.setattr(table, "read_training_table", read_day_first)
        monkeypatch.setattr(roles, "infer_default_roles", lambda *_, progress: (True, {"size": "a new reason"}))
        monkeypatch.setattr(split, "draw_test_mask", lambda *args: ~draw_test_mask(*args))
        RESULT_CACHE.clear()

    yield change
    RESULT_CACHE.clear()


def reopen(data):
    return deserialize_project(SourceFile("project.dtree", data))


def test_saved_project_is_unchanged_by_new_rules(change_rules):
    analysis = analyze_upload(CSV)
    expected, data = summarize(analysis), serialize_project(analysis.project)
    change_rules()
    assert all(new != old for new, old in zip(summarize(Analysis(analysis.project)), expected, strict=True))
    assert summarize(Analysis(reopen(data))) == expected
    assert summarize(Analysis(reopen(serialize_project(reopen(data))))) == expected


def test_saved_test_rows_outlast_edits_but_not_a_new_seed(change_rules):
    analysis = analyze_upload(CSV)
    expected, data = analysis.test_rows.index.tolist(), serialize_project(analysis.project)
    change_rules()
    project = actions.add_edit(reopen(data), SetCell(1, 1, "99"))
    assert Analysis(project).test_rows.index.tolist() == expected
    assert actions.set_holdout(project, seed=1).state.saved_test_row_ids is None
