"""Export as one offline HTML file with the step player, the tree and practice questions."""

import json
from pathlib import Path

from explorer.explanation.practice import is_practice_supported
from explorer.explanation.terms import describe_algorithm, describe_size
from explorer.explanation.timeline import StepGranularity
from explorer.export.notebook import describe_omitted_nodes
from explorer.formatting import format_count
from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import STYLE_LABELS, DiagramOptions, NodeStyle
from explorer.tree.tree import Tree
from explorer.web.assets import bundle_script, read_plotly_script, read_stylesheet
from explorer.web.lesson import build_offline_payload
from explorer.web.payloads import Payload
from explorer.web.practice_payload import build_practice_payload
from explorer.web.steps.lesson import SplitLesson
from explorer.web.templates import load_template
from explorer.web.tree_payload import build_tree_payload

_TEMPLATE_PATH = Path(__file__).with_name("lesson.html")
_MAX_LEAF_COUNT = 100
_MAX_STEP_BYTES = 6_000_000


def to_html(
    tree: Tree,
    *,
    include_rows: bool = False,
    title: str | None = None,
    credit: str | None = None,
    granularity: StepGranularity | None = None,
    is_optimal_search: bool = False,
) -> str:
    """Return a page that makes no network request. A large tree keeps its top nodes and its first steps.

    Unless `include_rows` is true, the only cell values in the page are the classes and the values in the tree's splits.
    With it, a small table also gets practice questions. `is_optimal_search` says that the optimal search chose the
    tree's forced splits.
    """
    lesson = SplitLesson(tree, granularity, include_rows, is_optimal_search=is_optimal_search)
    steps = build_offline_payload(lesson, max_bytes=_MAX_STEP_BYTES)
    has_practice = include_rows and is_practice_supported(tree)
    payload = {
        "steps": steps,
        "tree": _build_diagrams(tree, include_rows),
        "practice": build_practice_payload(tree) if has_practice else None,
    }
    notes = [describe_included_rows(tree, include_rows)]
    if steps["stepCount"] < steps["totalStepCount"]:
        notes.append(f"It has the first {steps['stepCount']:,} of {steps['totalStepCount']:,} steps.")
    if credit:
        notes.append(f"Data: {credit}.")
    template = load_template(_TEMPLATE_PATH)
    return template.render(
        title=title or f"A decision tree for {tree.target}",
        footer=" ".join(notes),
        has_practice=has_practice,
        # Without "<", no text can end the script element or start a comment in it.
        payload_json=json.dumps(payload, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        stylesheet=read_stylesheet(),
        plotly_script=read_plotly_script(),
        script=bundle_script("offline_lesson"),
    )


def describe_included_rows(tree: Tree, include_rows: bool) -> str:
    if not include_rows:
        return "This file holds no rows: only the column names, the tree's own splits and predictions, and counts."
    return (
        f"This file holds cell values from the {format_count(tree.dataset.row_count, 'training row')}, for the target "
        f"and {format_count(len(tree.features), 'feature')}. It holds no test row and no other column."
    )


def _build_diagrams(tree: Tree, include_rows: bool) -> Payload:
    """Draw each style at the Tree page's default size and, if the tree is larger, at the file's limit."""
    layouts = [get_visible_children(tree, state) for state in (CollapseState(), CollapseState(_MAX_LEAF_COUNT))]
    if layouts[0] == layouts[1]:
        layouts.pop()
    # A distribution's axis shows cell values.
    styles = [style for style in NodeStyle if include_rows or style is not NodeStyle.DISTRIBUTION]
    summary = f"{describe_algorithm(tree)}: {describe_size(tree)}."
    return {
        "styleLabels": [STYLE_LABELS[style] for style in styles],
        "expandLabel": "Expand all" if tree.leaf_count <= _MAX_LEAF_COUNT else "Expand more",
        "sizes": [
            {
                "caption": f"{summary} {describe_omitted_nodes(tree, layout)}",
                "diagrams": [build_tree_payload(tree, layout, DiagramOptions(style)) for style in styles],
            }
            for layout in layouts
        ],
    }
