"""Predictions for an uploaded table."""

import streamlit as st

from explorer.errors import TableError
from explorer.formatting import format_count, quote_text
from explorer.project import queries
from explorer.project.analysis import Analysis
from explorer.project.prediction import ScoredTable, describe_cutoff, get_input_columns, score_example_rows, score_file
from explorer.project.state import SourceFile
from explorer.tables.csv_writer import to_verbatim_csv
from explorer.tables.reader import ReadError
from explorer.ui import session
from explorer.ui.views.predict.inputs import select_fallback_class
from explorer.ui.views.predict.state import PredictViewState
from explorer.ui.widgets import read_controls, text
from explorer.ui.widgets.file_input import render_refusal_options, render_uploader
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid
from explorer.ui.widgets.notes import render_list_note

_PREVIEW_ROW_COUNT = 1_000


def render_batch_prediction(analysis: Analysis) -> None:
    tree, state = analysis.tree, session.get_view(PredictViewState)
    text.render_headline("Score a table: each row gets a prediction and its segment.", describe_cutoff(tree))
    render_list_note("It needs the features that the tree uses:", get_input_columns(analysis) or ["none"])
    render_uploader("Upload a table to score", "upload-test", state.set_batch_source)
    fallback = select_fallback_class(tree)
    if not (source := state.batch_source):
        text.render_caption("An example, with rows of your table. The uploaded columns come back unchanged.")
        _render_preview(score_example_rows(analysis, fallback), tree.is_regression)
        return
    try:
        read_result = queries.read_matching_file(analysis, source, state.batch_options)
    except ReadError as error:
        text.render_alert(str(error))
        render_refusal_options(state.batch_options, error, state.update_batch_options)
        return
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    diagnostics = [
        item for item in read_result.diagnostics if read_controls.is_unsettled(item, read_result, state.batch_options)
    ]
    with st.container():
        read_controls.render_diagnostics(diagnostics, state.update_batch_options, "batch-warning")
    download_container = toolbar.container(horizontal=True, vertical_alignment="center", width="content")
    with toolbar:
        read_controls.render_read_popover(state.batch_options, read_result, state.update_batch_options, "batch")
    try:
        scored = score_file(tree, analysis.table.preparation, read_result, source.name, fallback)
    except TableError as error:
        text.render_alert(str(error))
        return
    with download_container:
        _render_download(scored, source)
    _render_preview(scored, tree.is_regression)


def _render_download(scored: ScoredTable, source: SourceFile) -> None:
    file_name, row_count = f"{source.stem}-scored.csv", len(scored.predictions)
    st.download_button(
        "Download the scored table",
        lambda: to_verbatim_csv(scored.to_frame()),
        file_name,
        "text/csv",
        on_click="ignore",
        type="primary",
        size="small",
    )
    summary = f"{format_count(row_count, 'row')} of {quote_text(source.name)} scored"
    if row_count > _PREVIEW_ROW_COUNT:
        summary += f"; the first {_PREVIEW_ROW_COUNT:,} are shown"
    text.render_paragraph(f"{summary}.")


def _render_preview(scored: ScoredTable, is_regression: bool) -> None:
    predictions = scored.predictions.head(_PREVIEW_ROW_COUNT)
    columns = [GridColumn("row", predictions.index)]
    for index, (name, values) in enumerate(predictions.items()):
        config = None
        if values.dtype.kind == "f" and (index or is_regression):
            config = st.column_config.NumberColumn(format="percent" if index else "%.6g")
        elif name == "segment rule":
            config = st.column_config.TextColumn(width=220)
        columns.append(GridColumn(str(name), values, config))
    columns += [GridColumn(str(name), values) for name, values in scored.source_cells.head(_PREVIEW_ROW_COUNT).items()]
    render_grid(columns, height=min(340, ROW_HEIGHT * len(predictions) + 48))
