"""The column profiles and the feature selector."""

import streamlit as st

from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.state import Project
from explorer.ui.widgets.controls import bind_action, shorten_labels
from explorer.ui.widgets.grid import GridColumn, render_grid

_MAX_LISTED_FEATURE_COUNT = 24


def render_column_profiles(analysis: Analysis, height: int) -> None:
    names, profiles = list(analysis.table.frame.columns), queries.get_column_profiles(analysis)
    roles = dict.fromkeys(analysis.roles.features, "feature") | {analysis.roles.target: "target"}
    histograms = [[count / max(profile.histogram) for count in profile.histogram] for profile in profiles]
    columns = [
        GridColumn("column", names),
        GridColumn("role", [roles.get(name, "left out") for name in names]),
        GridColumn("type", [profile.column_type for profile in profiles]),
        GridColumn("missing", [profile.missing_count for profile in profiles]),
        GridColumn("distinct", [profile.distinct_count for profile in profiles]),
        GridColumn("spread", histograms, st.column_config.BarChartColumn(y_min=0, y_max=1, width=100)),
        GridColumn("values", [profile.summary for profile in profiles]),
    ]
    render_grid(columns, height=height)


def render_feature_selector(analysis: Analysis) -> None:
    """List the included columns, or for a wide table the excluded ones."""
    target, features = analysis.roles.target, set(analysis.roles.features)
    options = {column_id: name for column_id, name in analysis.table.column_names.items() if name != target}
    lists_included = len(options) <= _MAX_LISTED_FEATURE_COUNT
    selected_ids = [column_id for column_id, name in options.items() if (name in features) == lists_included]

    def select_features(analysis: Analysis, new_ids: list[int]) -> Project:
        project = analysis.project
        for column_id in set(new_ids) ^ set(selected_ids):
            project = actions.set_feature_override(project, column_id, (column_id in new_ids) == lists_included)
        return project

    label = "Features: the columns that the tree may split on" if lists_included else "Columns left out"
    options = shorten_labels(options)
    bind_action(
        st.multiselect, label, selected_ids, select_features, key="features", options=options, placeholder="None"
    )
