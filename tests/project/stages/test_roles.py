import pandas as pd

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.tables.edits import DeleteRows, SetCell
from tests.project.helpers import get_test_row_ids
from tests.support.projects import analyze_edits, analyze_upload

TABLE = pd.DataFrame({"passenger": range(101, 181), "x": [1, 2, 3, 5] * 20, "class": [0, 1] * 40})


def test_editing_a_test_row_changes_no_role():
    analysis = analyze_upload(TABLE)
    first_id, second_id = sorted(get_test_row_ids(analysis))[3:5]
    roles = analyze_edits(analysis, DeleteRows((first_id,)), SetCell(second_id, 2, "1.5")).roles
    assert (roles.features, roles.is_regression) == (("x",), False)


def test_overrides_replace_inferred_roles():
    project = actions.set_task(actions.set_feature_override(analyze_upload(TABLE).project, 0, True), "number")
    roles = Analysis(project).roles
    assert (roles.features, roles.is_regression) == (("passenger", "x"), True)
    assert list(roles.exclusion_reasons) == ["passenger"]
