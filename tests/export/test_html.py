import json
import re

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.export.html import to_html
from explorer.export.notebook import to_notebook_html


def read_payload(html):
    return json.loads(re.search(r'id="lesson-data">(.*?)</script>', html, re.DOTALL)[1])


@pytest.fixture(scope="module")
def private_tree():
    table = pd.DataFrame(
        {
            "name": ["Secret Ann", "Secret Bob"] * 3,
            "salary": [71234, 72345, 73456, 84567, 85678, 86789],
            "y": list("aaabbb"),
        }
    )
    return explorer.fit(table, "y")


def test_default_file_has_no_cell_value_except_tree_splits(private_tree):
    html = to_html(private_tree)
    text = json.dumps(read_payload(html)).replace(",", "")
    assert "84567" in text
    assert re.findall("Secret|71234|72345|73456|85678|86789", text) == []
    assert "This file holds no rows" in html
    assert read_payload(html)["practice"] is None


def test_included_rows_are_declared(private_tree):
    html = to_html(private_tree, include_rows=True)
    assert read_payload(html)["practice"]["tables"]["0"]["rows"][0]["cells"] == ["a", "Secret Ann", "71234"]
    assert "cell values from the 6 training rows, for the target and 2 features" in html


def test_user_text_cannot_end_script_element():
    text = "</script><!--<script>"
    tree = explorer.fit(pd.DataFrame({text: [text, "b"], "y": [text, "c"]}), "y", algorithm="id3")
    html = to_html(tree, include_rows=True, title=text)
    assert text not in html
    assert read_payload(html)["practice"]["tables"]["0"]["rows"][0]["cells"] == [text, text]
    assert text not in to_notebook_html(tree)


def test_notebook_display_of_large_tree_is_small_and_names_omitted_nodes():
    random = np.random.default_rng(0)
    tree = explorer.fit(pd.DataFrame({"x": random.random(2_000), "y": random.choice(list("ab"), 2_000)}), "y")
    html = tree._repr_html_()
    assert f"The top {html.count('class="node"')} of its {tree.node_count:,} nodes are drawn." in html
    assert len(html) < 60_000
