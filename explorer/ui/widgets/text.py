"""Text elements, rendered as escaped HTML because Streamlit's own interpret Markdown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from explorer.errors import TableError
from explorer.plotting.escaping import escape_html


class Metric(NamedTuple):
    label: str
    value: str
    description: str


def format_paragraph(text: str, css_class: str) -> str:
    return f'<p class="{css_class}">{escape_html(text)}</p>'


def render_headline(text: str, caption: str = "") -> None:
    st.html(format_paragraph(text, "headline") + (format_paragraph(caption, "caption") if caption else ""))


def render_paragraph(text: str, is_bold: bool = False) -> None:
    st.html(format_paragraph(text, "body-text bold-text" if is_bold else "body-text"))


def render_caption(text: str) -> None:
    st.html(format_paragraph(text, "caption"))


def render_alert(text: str) -> None:
    st.html(f'<p class="alert" role="alert">{escape_html(text)}</p>')


def render_notes(notes: Iterable[str], is_numbered: bool = False) -> None:
    tag = "ol" if is_numbered else "ul"
    items = "".join(f"<li>{escape_html(note)}</li>" for note in notes)
    st.html(f'<{tag} class="note-list">{items}</{tag}>')


def render_metrics(metrics: Iterable[Metric]) -> None:
    template = "<div><dt>{}</dt><dd>{}</dd><dd>{}</dd></div>"
    items = "".join(template.format(*map(escape_html, metric)) for metric in metrics)
    st.html(f'<dl class="metrics">{items}</dl>')


@contextmanager
def report_table_errors() -> Iterator[None]:
    """If the block raises `TableError`, render its message instead of the rest of the block."""
    try:
        yield
    except TableError as error:
        render_alert(str(error))
