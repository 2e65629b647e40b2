from dataclasses import fields

import pytest

from explorer import TableError
from explorer.evaluation.holdout import Holdout
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.storage.lesson_links import _LINK_PARAMETERS, decode_link, encode_link, get_link_error
from explorer.tables.edits import SetCell
from explorer.tree.model.split import Split
from explorer.tree.parameters import TreeParameters
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


def test_link_restores_parameters_forced_splits_and_step():
    project = analyze_sample("iris", max_depth=None, criterion="entropy", ccp_alpha=0.01).project
    project = actions.set_feature_override(project.replace_state(holdout=Holdout("last", last_row_count=9)), 0, False)
    project = actions.force_split(Analysis(project), (), Split("sepal_width", ">=", 3.1))
    project = project.replace_view(cursor=StepCursor(("True",), 2, StepGranularity.CANDIDATE))
    assert decode_link(encode_link(Analysis(project))) == project


def test_link_to_unchanged_sample_has_only_its_key():
    assert encode_link(analyze_sample("tennis")) == {"sample": "tennis"}


def test_unknown_parameter_is_ignored():
    assert decode_link({"sample": "loan", "utm_source": "slides"}) == open_sample("loan")


@pytest.mark.parametrize(("group", "group_type"), [("parameters", TreeParameters), ("holdout", Holdout)])
def test_every_field_has_a_link_parameter(group, group_type):
    linked_fields = {parameter.field for parameter in _LINK_PARAMETERS.values() if parameter.group == group}
    # Only the optimal search has a timeout, and a project holds its result as forced splits.
    assert linked_fields == {field.name for field in fields(group_type)} - {"timeout"}


def test_upload_and_edited_sample_have_no_link():
    for analysis in (
        analyze_upload("a,b\n1,x\n2,y\n"),
        analyze_edits(analyze_sample("tennis"), SetCell(1, 2, "secret")),
    ):
        assert get_link_error(analysis.state)
        with pytest.raises(ValueError, match="your own data never goes into"):
            encode_link(analysis)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"sample": "../x"}, "no sample called"),
        ({"criterion": "best"}, "criterion cannot be “best”"),
        ({"task": "none"}, "task cannot be “none”"),
        ({"max_depth": "-1"}, "max_depth must be"),
        ({"last": "0"}, "^last must be"),
        ({"target": "Nope"}, "no column called “Nope”"),
        ({"step": "99"}, "there are 21"),
        ({"forced": "[{"}, "forced splits are damaged"),
        ({"share": "nan"}, "share must be"),
    ],
)
def test_invalid_link_names_the_cause(query, message):
    with pytest.raises(TableError, match=message):
        decode_link(query)
