"""The training table's read options."""

import streamlit as st

from explorer.project import table_actions
from explorer.project.analysis import Analysis
from explorer.ui import session
from explorer.ui.loading import open_sheet
from explorer.ui.widgets import read_controls, text
from explorer.ui.widgets.controls import bind_action


def update_read_options(update: table_actions.OptionsUpdate) -> None:
    session.dispatch_action(lambda analysis: table_actions.update_read_options(analysis.project, update))


def render_read_options(analysis: Analysis) -> None:
    requested, resolved = analysis.state.table.options, analysis.read_result.resolved_options
    read_controls.render_read_options(requested, resolved, update_read_options, "read", resolved.encoding is not None)
    text.render_caption(
        "Your edits are kept when these change. A column's type and missing values are under Change column."
    )
    read_controls.render_all_diagnostics(analysis.read_result, update_read_options, "read")


def render_sheet_selector(analysis: Analysis) -> None:
    read_result = analysis.read_result
    if len(read_result.sheet_names) > 1:
        options = {name: name for name in read_result.sheet_names}
        bind_action(st.selectbox, "Sheet", read_result.resolved_options.sheet, open_sheet, options=options)
