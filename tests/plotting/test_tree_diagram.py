import os
import re
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import DiagramOptions, NodeStyle
from explorer.plotting.theme import get_class_color
from explorer.plotting.tree_diagram import build_dot, render_dot
from explorer.plotting.tree_layout import compute_centers
from tests.support.projects import SPECIAL_CHARACTER_CLASSES, SPECIAL_CHARACTER_CSV, analyze_sample, analyze_upload


def render_tree(tree, state=None, **options):
    dot = build_dot(tree, get_visible_children(tree, state or CollapseState()), DiagramOptions(**options))
    return ElementTree.fromstring(render_dot(dot))


def get_outline(svg, node_id):
    return svg.find(f".//*[@id='n{node_id}']/{{*}}path")


def get_horizontal_extent(svg, node_id):
    x_values = [float(x) for x in re.findall(r"(-?[\d.]+),", get_outline(svg, node_id).get("d"))]
    return min(x_values), max(x_values)


def list_branches_from_left(svg, node):
    child_ids = sorted(node.child_ids, key=lambda child_id: get_horizontal_extent(svg, child_id))
    return [" ".join(list_texts(svg, f"e{child_id}")) for child_id in child_ids]


def list_texts(element, element_id=None):
    if element_id:
        element = element.find(f".//*[@id='{element_id}']")
    return [text.text.replace("\u200b", "").strip() for text in element.findall(".//{*}text")]


@pytest.mark.parametrize(
    ("style", "expected_root", "expected_leaf"),
    [
        (NodeStyle.COMPACT, ["Yes 64%", "14 rows", "Outlook"], ["Yes", "100%", "4 rows"]),
        (NodeStyle.DISTRIBUTION, ["Yes 64%", "14 rows", "Overcast", "Sunny", "Outlook"], ["Yes", "100%", "4 rows"]),
        (
            NodeStyle.ARITHMETIC,
            ["No: 5, Yes: 9", "14 rows · entropy 0.940", "Outlook"],
            ["Yes", "Yes: 4", "4 rows", "entropy 0.000"],
        ),
    ],
)
def test_elements_have_labels_under_ids_that_tree_viewer_uses(style, expected_root, expected_leaf):
    svg = render_tree(analyze_sample("tennis").tree, style=style)
    assert (list_texts(svg, "n0"), list_texts(svg, "n1")) == (expected_root, expected_leaf)
    assert [list_texts(svg, f"e{node_id}") for node_id in (1, 2, 3)] == [["Overcast"], ["Rain"], ["Sunny"]]
    assert [svg.find(f".//*[@id='{element_id}']").get("class") for element_id in ("n1", "e1")] == ["node", "edge"]


@pytest.mark.parametrize(
    ("values", "parameters", "expected_labels"),
    [
        ([1, 2, 7, 9], {}, ["< 7", "≥ 7"]),
        ([1, 2, 7, 9], {"thresholds": "midpoint"}, ["≤ 4.5", "> 4.5"]),
        ([1, 2, 7, None], {}, ["< 7", "≥ 7 or missing"]),
        ([1, 2, None, None], {}, ["missing", "not missing"]),
        (list("ppqr"), {}, ["= p", "≠ p"]),
        (pd.Categorical(["S", "S", "M", "L"], ["S", "M", "L"], ordered=True), {}, ["< M", "≥ M"]),
        (["p", "p", "q", None], {"algorithm": "id3"}, ["p", "q", "missing"]),
    ],
)
def test_branches_show_conditions_with_low_values_on_left(values, parameters, expected_labels):
    tree = explorer.fit(pd.DataFrame({"x": values, "y": list("AABB")}), "y", **parameters)
    assert list_branches_from_left(render_tree(tree), tree.root) == expected_labels


def test_left_branch_leads_to_prediction_for_low_values_and_shows_unit():
    tree = analyze_upload("mass,y\n100 g,light\n120 g,light\n300 g,heavy\n340 g,heavy\n").tree
    svg = render_tree(tree)
    left_id = min(tree.root.child_ids, key=lambda node_id: get_horizontal_extent(svg, node_id))
    assert list_texts(svg, f"n{left_id}")[0] == "light"
    assert re.fullmatch(r"[<≤] \d+ g", list_texts(svg, f"e{left_id}")[0])


def test_shade_increases_with_purity():
    svg = render_tree(analyze_sample("tennis").tree)
    # The purities are 60%, 64% and 100%.
    rain, root, overcast = (get_outline(svg, node_id) for node_id in (2, 0, 1))
    assert float(rain.get("fill-opacity")) < float(root.get("fill-opacity")) < float(overcast.get("fill-opacity"))
    assert (root.get("fill"), get_outline(svg, 3).get("fill")) == (
        get_class_color(1).lower(),
        get_class_color(0).lower(),
    )


def test_shade_increases_with_mean():
    tree = explorer.fit(pd.DataFrame({"x": [1, 2, 3], "y": [0.5, 2.5, 9.5]}), "y")
    svg = render_tree(tree)
    nodes = sorted(tree.nodes, key=lambda node: node.prediction)
    assert all(a < b for a, b in pairwise(float(get_outline(svg, node.id).get("fill-opacity")) for node in nodes))


def test_shaded_class_replaces_prediction_with_its_rate():
    svg = render_tree(analyze_sample("tennis").tree, shaded_class="No")
    assert [list_texts(svg, f"n{node_id}")[0] for node_id in (1, 0, 2, 3)] == ["0%", "35.7%", "40%", "60%"]
    opacities = [float(get_outline(svg, node_id).get("fill-opacity")) for node_id in (1, 0, 2, 3)]
    assert opacities == sorted(set(opacities))


def test_weighted_counts_are_not_rounded():
    table = pd.DataFrame({"x": [1, 2, 3], "w": [1.5, 1, 7.5], "y": list("aab")})
    assert list_texts(render_tree(explorer.fit(table, "y", sample_weight="w")), "n2") == ["a", "100%", "2.5 rows"]


def test_distribution_bar_is_proportional_to_class_counts():
    dot = build_dot(analyze_sample("tennis").tree, {})
    for class_index, width in enumerate((16, 28)):
        assert f'width="{width}" height="4" fixedsize="true" bgcolor="{get_class_color(class_index)}"' in dot


def test_nodes_of_one_level_do_not_overlap():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"a long name": random.random(80), "b": random.integers(9, size=80), "y": random.choice(list("pq"), 80)}
    )
    tree = explorer.fit(table, "y")
    svg = render_tree(tree, CollapseState(100))
    for depth in range(1, tree.depth + 1):
        extents = sorted(get_horizontal_extent(svg, node.id) for node in tree.nodes if node.depth == depth)
        assert all(left[1] < right[0] for left, right in pairwise(extents))


def test_parent_is_centred_over_its_children():
    children = {"root": ["a", "b"], "a": [], "b": ["c", "d"], "c": [], "d": []}
    assert compute_centers(children, dict.fromkeys(children, 11)) == {"root": 0, "a": -10, "b": 10, "c": 0, "d": 20}


def test_collapsed_node_shows_leaf_count():
    svg = render_tree(analyze_sample("tennis").tree, CollapseState(collapsed_paths=(("Rain",),)))
    assert list_texts(svg, "n2")[-1] == "2 leaves"


def test_special_characters_are_preserved(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(SPECIAL_CHARACTER_CSV, "utf-8")
    texts = list_texts(render_tree(explorer.fit(explorer.read_table(path), "<b>class</b>", algorithm="id3")))
    assert {"R&D", "<i>a</i>", "a\\Nb", "&lt;", *SPECIAL_CHARACTER_CLASSES} <= set(texts)


@pytest.mark.parametrize("name", ["", " ", "a\x01b", 'q"\\', "line\nbreak", "]]>", "\\"])
@pytest.mark.parametrize("style", [NodeStyle.COMPACT, NodeStyle.DISTRIBUTION])
def test_unusual_name_does_not_invalidate_node_label(name, style):
    tree = explorer.fit(pd.DataFrame({name: [name, "other"], "y": [name, "z"]}), "y", algorithm="id3")
    assert list_texts(render_tree(tree, style=style)).count("1 row") == 2


@pytest.mark.parametrize(("image_format", "signature"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_rendered_image_has_format_signature(image_format, signature):
    assert render_dot(build_dot(analyze_sample("fruit").tree, {0: (1, 2)}), image_format).startswith(signature)


def test_branches_above_limit_are_replaced_by_placeholder():
    table = pd.DataFrame({"x": [f"v{index}" for index in range(400)], "y": list("ab") * 200})
    tree = explorer.fit(table, "y", algorithm="id3")
    assert list_texts(render_tree(tree), "m0") == ["364 more branches"]
    assert build_dot(tree, get_visible_children(tree, CollapseState(400))).count("->") == 400


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack system fonts.")
def test_server_without_fonts_embeds_bundled_font_and_refuses_other_scripts(tmp_path):
    config_path = tmp_path / "fonts.conf"
    config_path.write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    script = """if True:
        import sys
        from explorer.plotting.tree_diagram import render_dot
        sys.stdout.buffer.write(render_dot('digraph { a [fontname=Arial, label="Größe ≥ Да"] }', "pdf"))
        render_dot('digraph { a [label="天"] }', "png")
    """
    environment = os.environ | {"FONTCONFIG_FILE": str(config_path), "PYTHONUTF8": "1"}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert b"LiberationSans" in result.stdout
    assert "ExportError: PNG and PDF need a font for 天" in result.stderr.decode()


def test_to_svg_rejects_unknown_style():
    with pytest.raises(ValueError, match="style must be one of 'compact', 'distribution', 'arithmetic'; got 'x'"):
        explorer.to_svg(analyze_sample("fruit").tree, "x")
