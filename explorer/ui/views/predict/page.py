"""Lays out the Predict page."""

from explorer.ui import session
from explorer.ui.views.predict.batch import render_batch_prediction
from explorer.ui.views.predict.single_row import render_row_prediction
from explorer.ui.views.predict.state import PANE, Pane
from explorer.ui.widgets.controls import select_saved_pane


def render_page() -> None:
    analysis = session.create_analysis()
    match select_saved_pane(PANE, list(Pane)):
        case Pane.SINGLE_ROW:
            render_row_prediction(analysis)
        case Pane.BATCH:
            render_batch_prediction(analysis)
