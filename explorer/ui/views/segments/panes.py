"""The panes beside the ranked list: Gains, Lift, and the selected segment's path and rows."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from explorer.evaluation.gains import ROW_SHARES
from explorer.evaluation.segments import SegmentRanking
from explorer.explanation.segments import describe_gains
from explorer.formatting import format_count
from explorer.plotting.charts.gains import plot_gains, plot_lift
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.tables.csv_writer import to_csv
from explorer.tables.schema import get_column_schema, set_schemas
from explorer.tree.model.node import Node
from explorer.ui import session
from explorer.ui.views.segments.state import PANE, TOP_PERCENT, Pane, SegmentSelection, get_top_percent
from explorer.ui.widgets import text
from explorer.ui.widgets.grid import GridColumn, render_grid, select_page, to_grid_columns
from explorer.ui.widgets.handle_chart import HandleStop, render_handle_chart
from explorer.ui.widgets.tree_viewer import render_tree

_CHART_HEIGHT = "clamp(240px, 100vh - 335px, 520px)"
_TREE_HEIGHT = "max(220px, 100vh - 420px)"
_GRID_HEIGHT = 135
_PAGE_SIZE = 500


def render_gains(analysis: Analysis, is_lift: bool) -> None:
    curve, (_, rows_name) = scoring.get_gains_curve(analysis), scoring.get_displayed_set(analysis)
    figure = (plot_lift if is_lift else plot_gains)(curve, rows_name)
    y_values = (curve.lifts if is_lift else curve.captured_shares) if curve.has_ratios else curve.rates
    stops = [
        HandleStop(float(row_share), float(y_values[index]), describe_gains(curve, index), index + 1)
        for index, row_share in enumerate(ROW_SHARES)
    ]
    render_handle_chart(
        figure,
        stops,
        get_top_percent(analysis.project) - 1,
        partial(session.set_setting, TOP_PERCENT),
        label="Share of rows taken",
        key="lift" if is_lift else "gains",
        height=_CHART_HEIGHT,
        snaps_by_x=True,
    )
    text.render_caption("Drag the handle. The report quotes this point.")


def select_node(node: Node) -> None:
    if node.is_leaf:
        session.get_view(SegmentSelection).path = node.path
        session.set_setting(PANE, Pane.TREE)


def render_selected_segment(analysis: Analysis, ranking: SegmentRanking, node: Node) -> None:
    shaded_class = None if analysis.tree.is_regression else ranking.outcome.label
    render_tree(
        analysis,
        "segment-tree",
        _TREE_HEIGHT,
        current_node=node,
        highlight_path=True,
        readable_scale=0.6,
        shaded_class=shaded_class,
        on_select=select_node,
    )
    rows, set_names = _collect_rows(analysis, node)
    grid_container = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            f"Download {format_count(len(rows), 'row')}",
            lambda: to_csv(_insert_set_column(rows, set_names)),
            f"{analysis.state.table.source.stem}-segment-{node.id}.csv",
            on_click="ignore",
            size="small",
        )
        page = select_page(len(rows), _PAGE_SIZE, f"segment-{node.id}-page")
    first_names = [node.tree.target, *(ancestor.column for ancestor, _ in node.ancestors)]
    page_rows = rows.iloc[page][list(dict.fromkeys([*first_names, *rows.columns]))]
    with grid_container:
        columns = [GridColumn("row", page_rows.index), GridColumn("set", set_names[page]), *to_grid_columns(page_rows)]
        render_grid(columns, height=_GRID_HEIGHT)


def _collect_rows(analysis: Analysis, node: Node) -> tuple[pd.DataFrame, list[str]]:
    """Return the segment's training and test rows, and the name of the set that each is from."""
    evaluation_sets = {"training": scoring.get_training_set(analysis), "test": scoring.find_test_set(analysis)}
    frames = {name: item.rows.iloc[item.get_row_indices(node)] for name, item in evaluation_sets.items() if item}
    rows, table = pd.concat(frames.values()), analysis.table.frame
    set_schemas(rows, {name: get_column_schema(table[name]) for name in table.columns})
    return rows, np.repeat(list(frames), [len(frame) for frame in frames.values()]).tolist()


def _insert_set_column(rows: pd.DataFrame, set_names: list[str]) -> pd.DataFrame:
    name = "set"
    while name in rows.columns:
        name += "_"
    return rows.assign(**{name: set_names})
