"""The exports that are a function of the tree alone, and are previewed as text."""

import pprint
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.errors import ExportError
from explorer.export.outputs import Output
from explorer.export.python import to_python
from explorer.export.rules import to_dict, to_rules, to_text
from explorer.export.sql import to_sql
from explorer.export.sql_dialects import DIALECTS, DialectName
from explorer.formatting import format_value, quote_text, truncate_text
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.prediction import describe_cutoff
from explorer.project.view_state import ViewState
from explorer.tree.tree import Tree
from explorer.ui import session
from explorer.ui.views.export.download import PREVIEW_HEIGHT, render_download_button
from explorer.ui.views.export.ranked_rules import select_rule_leaves
from explorer.ui.widgets import text
from explorer.ui.widgets.code_preview import render_code_preview
from explorer.ui.widgets.controls import InputState, bind_input

# Python's parser allows 200 nested brackets, and each level of the tree uses two.
_MAX_DICTIONARY_DEPTH = 90
_SELECT_STYLE: dict[str, Any] = {"label_visibility": "collapsed", "width": 260}


@dataclass
class CodeViewState(ViewState):
    dialect: InputState[DialectName] = field(default_factory=InputState)
    output: InputState[Output] = field(default_factory=InputState)


def render_rules(analysis: Analysis) -> None:
    text.render_headline("One rule for each leaf, with its training rows.", describe_cutoff(analysis.tree))
    leaf_ids = select_rule_leaves(analysis)
    _render_source(analysis, st.container(), to_rules, "-rules.txt", None, leaf_ids=leaf_ids)


def render_text(analysis: Analysis) -> None:
    text.render_headline("The tree as indented text.")
    _render_source(analysis, st.container(), to_text, "-tree.txt", None)


def render_dictionary(analysis: Analysis) -> None:
    text.render_headline("The tree as a nested Python dictionary.")
    _render_source(analysis, st.container(), _format_dictionary, "-dictionary.txt", "python")


def render_python(analysis: Analysis) -> None:
    text.render_headline(
        "A function that predicts as the tree does, with nothing to install.", _describe_assumptions(analysis)
    )
    with (toolbar := st.container(horizontal=True)):
        options = _select_output(analysis)
    _render_source(analysis, toolbar, to_python, "_predict.py", "python", **options)


def render_sql(analysis: Analysis) -> None:
    caption = _describe_assumptions(analysis)
    if analysis.tree.blends_missing:
        caption += " It returns NULL where C4.5 would blend several leaves for a missing value."
    text.render_headline("One CASE expression that predicts as the tree does. NULL is a missing value.", caption)
    with (toolbar := st.container(horizontal=True)):
        state, titles = session.get_view(CodeViewState).dialect, {name: DIALECTS[name].title for name in DIALECTS}
        dialect = bind_input(st.selectbox, "Database", state, "postgresql", "dialect", options=titles, **_SELECT_STYLE)
        options = _select_output(analysis)
    _render_source(analysis, toolbar, to_sql, ".sql", "sql", dialect=dialect, **options)


def _select_output(analysis: Analysis) -> dict[str, Any]:
    """Return the keywords for `to_python` and `to_sql`."""
    labels: dict[Output, str] = {"prediction": "Return the prediction", "segment": "Return the segment's id"}
    if not analysis.roles.is_regression:
        labels["probability"] = f"Return the probability of {truncate_text(format_value(analysis.positive_class), 12)}"
    state = session.get_view(CodeViewState).output
    output = bind_input(st.selectbox, "Output", state, "prediction", "output", options=labels, **_SELECT_STYLE)
    return {"output": output, "positive_class": analysis.positive_class}


def _describe_assumptions(analysis: Analysis) -> str:
    """Name the cut-off, and the derived features, which the code does not compute."""
    descriptions = [
        f"{quote_text(column.name)} is {column.description}"
        for column in analysis.table.preparation.derived_columns
        if column.name in analysis.tree.used_features
    ]
    inputs = f" Add the derived columns first: {'; '.join(descriptions)}." if descriptions else ""
    return describe_cutoff(analysis.tree) + inputs


def _format_dictionary(tree: Tree) -> str:
    if tree.depth > _MAX_DICTIONARY_DEPTH:
        raise ExportError(f"Python cannot read a dictionary nested as deep as this tree ({tree.depth}). Use the rules.")
    return pprint.pformat(to_dict(tree), width=100, sort_dicts=False)


def _render_source(
    analysis: Analysis,
    toolbar: Any,
    export: Callable[..., str],
    file_suffix: str,
    language: str | None,
    **options: Any,
) -> None:
    tree = analysis.tree
    try:
        with analysis.progress("Writing it out"):
            source = cached(export)(tree, **options)
    except ExportError as error:
        text.render_alert(str(error))
        return
    with toolbar:
        render_download_button(analysis, "Download", lambda: source, file_suffix)
    render_code_preview(source, language, PREVIEW_HEIGHT)
