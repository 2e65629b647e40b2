"""Read-only data grids, and pagination."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from explorer.project.view_state import TableViewState
from explorer.ui import session
from explorer.ui.widgets.controls import InputState, bind_input

ROW_HEIGHT = 28


class GridColumn(NamedTuple):
    title: str
    values: Any
    config: Any = None  # an `st.column_config` value; None selects one from the dtype


@dataclass
class _PaginationState(TableViewState):
    page_numbers: defaultdict[str, InputState[int]] = field(default_factory=lambda: defaultdict(InputState))


def select_page(row_count: int, page_size: int, key: str) -> slice:
    """Return the rows to display, and render a page selector if there are several pages."""
    page_count, page_number = math.ceil(row_count / page_size), 1
    if page_count > 1:
        state = session.get_view(_PaginationState).page_numbers[key]
        state.value = min(state.value or 1, page_count)
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            st.caption("Page", width="content")
            page_number = bind_input(
                st.number_input,
                "Page",
                state,
                1,
                key,
                min_value=1,
                max_value=page_count,
                label_visibility="collapsed",
                width=124,
            )
            st.caption(f"of {page_count:,}", width="content")
    return slice((page_number - 1) * page_size, page_number * page_size)


def to_grid_columns(frame: pd.DataFrame) -> list[GridColumn]:
    return [GridColumn(str(name), values) for name, values in frame.items()]


def render_grid(columns: Sequence[GridColumn], **kwargs: Any) -> Any:
    """Repeated titles are padded with spaces, so that a generated column never replaces one of the user's."""
    arrays, configs, title_counts = {}, {}, Counter[str]()
    for column in columns:
        title = column.title.rstrip()
        unique_title = title + " " * title_counts[title]
        title_counts[title] += 1
        values = pd.Series(column.values)
        arrays[unique_title] = values.array
        configs[unique_title] = column.config or create_column_config(values)
    return st.dataframe(
        pd.DataFrame(arrays), column_config=configs, hide_index=True, placeholder="", row_height=ROW_HEIGHT, **kwargs
    )


def create_column_config(values: pd.Series, title: str | None = None) -> Any:
    """Display numbers unrounded, and dates without a time unless one of them has a time."""
    if values.dtype.kind in "iuf":
        # The "plain" format displays 202 as 201.99999999999997.
        return st.column_config.NumberColumn(title, format="%s")
    if values.dtype.kind == "M":
        timestamps = values.dropna()
        is_date_only = (timestamps == timestamps.dt.normalize()).all()
        return st.column_config.DateColumn(title) if is_date_only else st.column_config.DatetimeColumn(title)
    return st.column_config.TextColumn(title)
