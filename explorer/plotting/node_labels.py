"""The Graphviz HTML-like labels of a tree diagram's nodes and branches."""

import textwrap
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import numpy as np

from explorer.explanation.terms import format_prediction, get_impurity_name, list_distribution_parts
from explorer.formatting import (
    format_count,
    format_leaf_count,
    format_number,
    format_percent,
    to_single_line,
    truncate_text,
)
from explorer.plotting.diagram_colors import MUTED_COLOR, SPLIT_COLOR
from explorer.plotting.escaping import escape_graphviz
from explorer.plotting.node_charts import build_distribution_chart, build_stacked_bar
from explorer.tree.model.node import Node
from explorer.tree.model.predicate import Comparison

_MAX_LINE_LENGTH, _MAX_TEXT_LENGTH = 18, 60
_MAX_BRANCH_LINE_LENGTH, _MAX_BRANCH_TEXT_LENGTH = 18, 44
_MAX_LISTED_CATEGORIES = 4
_OPERATOR_SYMBOLS = {">=": ("≥", "<"), ">": (">", "≤"), "==": ("=", "≠")}


class NodeStyle(StrEnum):
    COMPACT = auto()
    DISTRIBUTION = auto()
    ARITHMETIC = auto()


STYLE_LABELS = {
    NodeStyle.COMPACT: "Compact",
    NodeStyle.DISTRIBUTION: "Distributions",
    NodeStyle.ARITHMETIC: "Arithmetic",
}


@dataclass(frozen=True)
class DiagramOptions:
    style: NodeStyle = NodeStyle.COMPACT
    classes: tuple[Any, ...] | None = None  # a class is colored by its index here; None means `tree.classes`
    shaded_class: Any = None  # if set, nodes show the rate of this class, and not that of their prediction
    is_small: bool = False  # a compact node omits its row count


def build_node_label(node: Node, options: DiagramOptions, class_colors: list[str], is_collapsed: bool) -> str:
    """Stack the prediction, the statistics, a chart and the split's feature, which sits next to its branches."""
    chart = None
    if options.style is NodeStyle.DISTRIBUTION:
        chart = build_distribution_chart(node, class_colors)
    rows = _list_prediction_rows(node, options)
    if detail_lines := _list_detail_lines(node, options):
        rows.append(_format_lines(detail_lines, f'point-size="12" color="{MUTED_COLOR}"'))
    if chart or np.count_nonzero(node.class_totals) > 1:
        rows.append(chart or build_stacked_bar(node.class_totals, class_colors))
    if not node.is_leaf:
        feature_lines = _wrap_text(str(node.column), _MAX_LINE_LENGTH)
        rows.append(_format_lines(feature_lines, f'point-size="15" color="{SPLIT_COLOR}"', is_bold=True))
    if is_collapsed:
        rows.append(_format_lines([format_leaf_count(node.leaf_count)], f'point-size="12" color="{SPLIT_COLOR}"'))
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="1">{cells}</table>>'


def list_branch_lines(child: Node) -> list[str]:
    """Return the lines that label the edge to `child`. The root has none."""
    if not child.parent:
        return []
    lines = _wrap_text(format_branch_condition(child), _MAX_BRANCH_LINE_LENGTH, _MAX_BRANCH_TEXT_LENGTH)
    return [*lines, "or missing"] if child.receives_training_missing else lines


def format_branch_condition(child: Node) -> str:
    """Return the condition on the parent's feature that leads to `child`, as in "< 4.5", "≠ Red" or "Sunny"."""
    parent, predicate = child.parent, child.predicate
    assert parent and parent.split and predicate
    split, is_true_branch = parent.split, child.branch_index == 0
    if split.is_multiway:
        return "missing" if predicate.comparison is Comparison.IS_MISSING else str(predicate.value[0])
    if split.is_missing_test:
        return "missing" if is_true_branch else "not missing"
    if split.is_subset:
        if not is_true_branch:
            return "any other"
        omitted_count = len(split.value) - _MAX_LISTED_CATEGORIES
        return ", ".join(split.value[:_MAX_LISTED_CATEGORIES]) + (f" +{omitted_count:,}" if omitted_count > 0 else "")
    return f"{_OPERATOR_SYMBOLS[split.test][not is_true_branch]} {split.value_text}"


def get_class_share(node: Node, class_index: int) -> float:
    return float(node.class_totals[class_index] / node.weighted_row_count) if node.weighted_row_count else 0.0


def _list_prediction_rows(node: Node, options: DiagramOptions) -> list[str]:
    def format_heading(text: str) -> str:
        font_size = 15 if node.is_leaf else 14
        return _format_lines(_wrap_text(text, _MAX_LINE_LENGTH), f'point-size="{font_size}"', is_bold=node.is_leaf)

    if options.shaded_class is not None:
        return [format_heading(format_percent(get_class_share(node, node.tree.classes.index(options.shaded_class))))]
    prediction = format_prediction(node)
    if node.tree.is_regression:
        return [format_heading(prediction if node.is_leaf else f"mean {prediction}")]
    if options.style is NodeStyle.ARITHMETIC:
        return [format_heading(prediction)] if node.is_leaf else []
    share = _format_whole_percent(get_class_share(node, node.class_index))
    if node.is_leaf or len(prediction) + len(share) >= _MAX_LINE_LENGTH:
        return [format_heading(prediction), _format_lines([share], 'point-size="14"')]
    # The dot keeps a numeric class apart from its percentage.
    return [format_heading(f"{prediction}{' · ' if prediction[-1:].isdigit() else ' '}{share}")]


def _list_detail_lines(node: Node, options: DiagramOptions) -> list[str]:
    size = format_count(node.weighted_row_count, "row")
    if options.style is not NodeStyle.ARITHMETIC:
        return [] if options.is_small else [size]
    lines = []
    if not node.tree.is_regression:
        parts = list_distribution_parts(node, 3)
        lines = [", ".join(parts)]
        if len(lines[0]) > _MAX_LINE_LENGTH + 2:
            lines = [truncate_text(part, 26) for part in parts]
    impurity = f"{get_impurity_name(node.tree)} {format_number(node.impurity)}"
    # The diagram's leaves determine its width, and its internal nodes its height.
    return [*lines, size, impurity] if node.is_leaf else [*lines, f"{size} · {impurity}"]


def _format_whole_percent(fraction: float) -> str:
    """Round to an integer, but print 0% and 100% only when exact."""
    return f"{fraction:.0%}" if 0.01 <= fraction <= 0.99 else format_percent(float(np.round(fraction, 12)))


def _format_lines(lines: list[str], font_attributes: str, is_bold: bool = False) -> str:
    text = "<br/>".join(map(escape_graphviz, lines))
    return f"<font {font_attributes}>{f'<b>{text}</b>' if is_bold else text}</font>"


def _wrap_text(text: str, max_length: int, max_text_length: int = _MAX_TEXT_LENGTH) -> list[str]:
    """Wrap at spaces, except after an operator."""
    text = truncate_text(to_single_line(text), max_text_length)
    lines = textwrap.wrap(text, max_length, break_long_words=False, break_on_hyphens=False) or [""]
    return [" ".join(lines[:2]), *lines[2:]] if len(lines[0]) == 1 else lines
