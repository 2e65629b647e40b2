"""Escaping of user text, with one function for each markup language."""

import html
import re

from explorer.formatting import to_single_line

_ZERO_WIDTH_SPACE = "\u200b"


def escape_html(text: object) -> str:
    return html.escape(to_single_line(text))


def escape_plotly(text: object) -> str:
    # Plotly does not decode &quot;, and passes text between two dollar signs to MathJax.
    return html.escape(to_single_line(text), quote=False).replace("$", "&#36;")


def escape_graphviz(text: object) -> str:
    r"""Escape for an HTML-like label, where \N expands to the node name and an empty element is a syntax error."""
    return re.sub(r"\\(?=[NGEHTL])", "\\\\" + _ZERO_WIDTH_SPACE, escape_html(text)) or " "


def escape_markdown(text: object) -> str:
    """Return a code span, the only Markdown element whose content Streamlit does not interpret."""
    content = to_single_line(text).replace(":material/", f":{_ZERO_WIDTH_SPACE}material/")
    delimiter = "`" * (1 + max(map(len, re.findall("`+", content)), default=0))
    return f"{delimiter} {content} {delimiter}"
