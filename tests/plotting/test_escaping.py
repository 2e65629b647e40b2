import pytest

from explorer.plotting.escaping import escape_graphviz, escape_html, escape_markdown, escape_plotly


@pytest.mark.parametrize(
    ("escape_text", "text", "expected"),
    [
        (escape_html, '<a href="x">\n', "&lt;a href=&quot;x&quot;&gt; "),
        (escape_plotly, "<b>$x$</b> &lt;", "&lt;b&gt;&#36;x&#36;&lt;/b&gt; &amp;lt;"),
        (escape_graphviz, "a\\N<", "a\\\u200bN&lt;"),
        (escape_graphviz, "", " "),
        (escape_markdown, "a `` b", "``` a `` b ```"),
    ],
)
def test_markup_is_escaped(escape_text, text, expected):
    assert escape_text(text) == expected
