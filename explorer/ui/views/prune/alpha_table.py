"""The pane that lists the trees on the cost-complexity path."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.explanation.pruning.narration import format_error, get_error_name
from explorer.formatting import format_count, format_leaf_count
from explorer.project import actions, pruning
from explorer.project.analysis import Analysis
from explorer.tree.pruning.alpha_selection import PruningCurve
from explorer.ui import session
from explorer.ui.callbacks import get_state_value
from explorer.ui.views.prune import controls
from explorer.ui.views.prune.state import SlowJobState, dispatch_change
from explorer.ui.widgets import text
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid

_MAX_GRID_HEIGHT = 400


def render_alpha_table(analysis: Analysis, toolbar: DeltaGenerator) -> None:
    tree = analysis.unpruned_tree
    curve = pruning.get_pruning_curve(analysis, session.get_view(SlowJobState).is_allowed)
    table = pruning.get_alpha_table(analysis, curve)
    text.render_headline(_describe_table(analysis, table, curve))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        controls.render_cost_controls(analysis)
        if curve is None:
            controls.render_slow_job_button("Cross-validate")
    controls.render_download_button(toolbar, analysis, lambda: table, "alpha-table")

    def create_column(title: str, name: str, is_error: bool = False) -> GridColumn:
        if is_error and not tree.is_regression:
            return GridColumn(title, 100 * table[name], st.column_config.NumberColumn(format="%.1f%%"))
        return GridColumn(title, table[name], st.column_config.NumberColumn(format="%.5g"))

    columns = [
        GridColumn("Leaves", table["leaves"]),
        GridColumn("Note", _list_notes(analysis, table, curve), st.column_config.TextColumn(width=140)),
        create_column("From α", "alpha"),
        create_column("Training error", "training_error", is_error=True),
    ]
    if curve:
        columns.append(create_column("Cross-validated", "cross_validated_error", is_error=True))
        columns.append(create_column("± SE", "standard_error", is_error=True))
    columns += [create_column("cp", "cp"), create_column("Relative error", "relative_error")]
    key = f"alpha-table-{analysis.state.fingerprint}"

    def select_row() -> None:
        if row_indices := get_state_value(key)["selection"]["rows"]:
            alpha = float(table["typical_alpha"].iloc[row_indices[0]])
            dispatch_change(lambda analysis: actions.set_pruning(analysis.project, ccp_alpha=alpha))

    height = min(ROW_HEIGHT * len(table) + 40, _MAX_GRID_HEIGHT)
    render_grid(columns, key=key, on_select=select_row, selection_mode="single-row", height=height)
    text.render_caption(
        "Tick a row to prune to it. cp is α divided by the root's cost, and relative error is the training "
        f"{get_error_name(tree)} divided by the root's, as in rpart. No test row is used."
    )


def _describe_table(analysis: Analysis, table: pd.DataFrame, curve: PruningCurve | None) -> str:
    if curve is None or len(table) == 1:
        size = format_leaf_count(analysis.unpruned_tree.leaf_count)
        return f"Raising α gives {format_count(len(table), 'tree')}, of which the largest has {size}."
    best_size, small_size = (
        format_leaf_count(curve.leaf_counts[curve.select_index(rule)]) for rule in ("min", "one_se")
    )
    best_error = format_error(analysis.unpruned_tree, curve.validation_losses[curve.best_index])
    ending = "." if best_size == small_size else f"; the smallest tree within one standard error has {small_size}."
    return f"By {curve.method}, the least error is {best_error}, at {best_size}{ending}"


def _list_notes(analysis: Analysis, table: pd.DataFrame, curve: PruningCurve | None) -> list[str]:
    leaf_counts = {} if analysis.parameters.pruning else {"your tree": analysis.pruned_tree.leaf_count}
    if curve:
        leaf_counts["least error"] = int(curve.leaf_counts[curve.best_index])
        leaf_counts["1 SE"] = int(curve.leaf_counts[curve.select_index("one_se")])
    return [
        ", ".join(note for note, count in leaf_counts.items() if count == size) for size in table["leaves"].tolist()
    ]
