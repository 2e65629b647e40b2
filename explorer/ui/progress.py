"""Displays the progress of long computations."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from explorer.project.progress import ProgressReporter
from explorer.tree.parallel import ProgressCallback
from explorer.ui.server import IS_COMPILING

_UPDATE_INTERVAL_SECONDS = 0.25


def create_progress_reporter() -> ProgressReporter:
    """Each update is an interruption point, at which Streamlit cancels a computation whose inputs have changed."""
    placeholder = st.empty()

    @contextmanager
    def report_progress(title: str) -> Iterator[ProgressCallback]:
        last_update_time = time.monotonic()
        if IS_COMPILING.is_set():
            title = "Compiling the search. The first start after installing takes up to a minute"

        def update_progress(fraction: float) -> None:
            nonlocal last_update_time
            if time.monotonic() - last_update_time > _UPDATE_INTERVAL_SECONDS:
                last_update_time = time.monotonic()
                progress_bar = f'<progress value="{fraction:.3f}"/>'
                placeholder.html(f'<div class="progress-toast long-running" role="status">{title}…{progress_bar}</div>')

        placeholder.html(f'<div class="progress-toast" role="status">{title}…<progress/></div>')
        # Not `finally`: Streamlit interrupts a run with a BaseException, after which the run must not render.
        try:
            yield update_progress
        except Exception:
            placeholder.empty()
            raise
        placeholder.empty()

    return report_progress
