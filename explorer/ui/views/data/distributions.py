"""The Distributions pane: each feature against the target, and a summary of every column."""

import numpy as np
import streamlit as st

from explorer.formatting import format_count
from explorer.plotting.charts.distributions import plot_distributions
from explorer.plotting.theme import Figure
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.stages.split import TrainTestSplit
from explorer.tables.distributions import bin_column
from explorer.tree.dataset.dataset import Dataset
from explorer.ui.views.data.columns import render_column_profiles
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart
from explorer.ui.widgets.grid import select_page

_PAGE_SIZE = 6


def render_distributions(analysis: Analysis) -> None:
    with text.report_table_errors():
        _render_charts(analysis)
    if (expander := st.expander("Summary of every column", key="column-summary", on_change="rerun")).open:
        with expander:
            render_column_profiles(analysis, height=400)


def _render_charts(analysis: Analysis) -> None:
    features, dataset = analysis.roles.features, analysis.unpruned_tree.dataset
    if not features:
        text.render_caption("Choose a feature to see its distribution.")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        rows = format_count(analysis.unpruned_tree.root.weighted_row_count, "training row")
        if dataset.target.is_regression:
            text.render_caption(f"{rows}. A feature helps where the mean changes along it.")
        else:
            text.render_caption(f"{rows}. A feature helps where its bars differ in colour.")
        page = select_page(len(features), _PAGE_SIZE, "distributions-page")
    render_chart(_plot_features(analysis.split, dataset, features[page]), "distributions", "460px")


@cached
def _plot_features(split: TrainTestSplit, dataset: Dataset, features: tuple[str, ...]) -> Figure:
    """Only the features on show are binned, so the width of the table costs nothing."""
    frame = split.table.frame
    rows = frame[list(features)][split.train_mask & frame[dataset.target.name].notna().to_numpy()]
    weights = dataset.get_sample_weights(np.arange(dataset.row_count))
    return plot_distributions([bin_column(rows[name]) for name in features], dataset.target, weights)
