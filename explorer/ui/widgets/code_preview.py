"""A code block that truncates long text."""

import streamlit as st

from explorer.ui.widgets import text

_MAX_CHARACTER_COUNT = 30_000
_LINE_HEIGHT = 21
_VERTICAL_PADDING = 54


def render_code_preview(source: str, language: str | None, max_height: int) -> None:
    preview = source
    if len(source) > _MAX_CHARACTER_COUNT:
        last_line_end = source.rfind("\n", 0, _MAX_CHARACTER_COUNT)
        preview = source[: last_line_end if last_line_end >= 0 else _MAX_CHARACTER_COUNT]
    is_overflowing = preview.count("\n") * _LINE_HEIGHT + _VERTICAL_PADDING > max_height
    st.code(preview, language, wrap_lines=language is None, height=max_height if is_overflowing else "content")
    if len(preview) < len(source):
        line_count = source.count("\n") + 1
        text.render_caption(f"This is the start of {line_count:,} lines. Export's download has them all.")
