"""Notes whose abbreviated lists can be opened."""

from collections.abc import Sequence

import streamlit as st

from explorer.formatting import MAX_LISTED_ITEMS, format_list
from explorer.plotting.escaping import escape_html
from explorer.ui.widgets import text

_MAX_ITEM_COUNT = 5_000


def render_expandable_note(summary: str, items: Sequence[str], separator: str = "; ") -> None:
    content = separator.join(items[:_MAX_ITEM_COUNT]) + ("…" if len(items) > _MAX_ITEM_COUNT else "")
    st.html(
        f'<details class="expandable-note"><summary>{escape_html(summary)}</summary>'
        f"<p>{escape_html(content)}</p></details>"
    )


def render_list_note(prefix: str, items: Sequence[str]) -> None:
    """Render "`prefix` a, b and c." If the list ends in "and 3 more", a click shows those."""
    sentence = f"{prefix} {format_list(items)}."
    if len(items) > MAX_LISTED_ITEMS:
        render_expandable_note(sentence, items[MAX_LISTED_ITEMS:])
    else:
        text.render_caption(sentence)
