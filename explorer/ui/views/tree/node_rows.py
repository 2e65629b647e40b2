"""The rows that reach a node, with paging and a download."""

import pandas as pd
import streamlit as st

from explorer.formatting import format_count
from explorer.project.analysis import Analysis
from explorer.project.node_actions import get_training_row_indices
from explorer.tables.csv_writer import to_csv
from explorer.tree.array_types import IntArray
from explorer.tree.model.node import Node
from explorer.ui.widgets import text
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid, select_page, to_grid_columns
from explorer.ui.widgets.prediction_grid import render_prediction_grid

_PAGE_SIZE = 500
_MAX_GRID_HEIGHT = 280


def render_training_rows(analysis: Analysis, node: Node) -> None:
    frame, row_indices = analysis.table.frame, get_training_row_indices(analysis, node)
    with st.container(horizontal=True, vertical_alignment="center"):
        _render_download_button(analysis, frame, row_indices, f"node-{node.id}-training")
        page = select_page(len(row_indices), _PAGE_SIZE, f"node-{node.id}-training-page")
    first_names = [node.tree.target] if node.is_leaf else [node.tree.target, node.column]
    rows = frame.iloc[row_indices[page]][list(dict.fromkeys([*first_names, *frame.columns]))]
    height = min(_MAX_GRID_HEIGHT, ROW_HEIGHT * len(rows) + 48)
    render_grid([GridColumn("row", rows.index), *to_grid_columns(rows)], height=height)


def render_test_rows(analysis: Analysis, node: Node) -> None:
    test_set = analysis.test_set
    row_indices = test_set.get_row_indices(node)
    text.render_caption(f"{format_count(len(row_indices), 'test row')} of {len(test_set):,} reach this node.")
    if len(row_indices):
        _render_download_button(analysis, test_set.rows, row_indices, f"node-{node.id}-test")
        render_prediction_grid(test_set, row_indices, f"node-{node.id}-test", max_height=_MAX_GRID_HEIGHT - 60)


def _render_download_button(analysis: Analysis, frame: pd.DataFrame, row_indices: IntArray, name_suffix: str) -> None:
    st.download_button(
        f"Download {format_count(len(row_indices), 'row')}",
        lambda: to_csv(frame.iloc[row_indices]),
        f"{analysis.state.table.source.stem}-{name_suffix}.csv",
        on_click="ignore",
        size="small",
    )
