"""A download button for a file that is named after the table."""

from collections.abc import Callable

import streamlit as st

from explorer.project.analysis import Analysis

PREVIEW_HEIGHT = 480


def render_download_button(
    analysis: Analysis, label: str, get_data: Callable[[], str | bytes], file_suffix: str
) -> None:
    file_name = analysis.state.table.source.stem + file_suffix
    st.download_button(label, get_data, file_name, on_click="ignore")
