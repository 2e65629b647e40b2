"""Everything that the stage's panels show for one split, whether it is a candidate, the winner or the user's."""

from explorer.explanation.formulas import Branches, build_formulas
from explorer.explanation.gain_bars import GainBar, GainBars
from explorer.explanation.terms import format_distribution, format_prediction, get_impurity_name, quote_split
from explorer.formatting import format_count, format_number, format_weight
from explorer.plotting.charts.feature import get_threshold_position
from explorer.plotting.charts.impurity import build_branch_trace, has_impurity_curves
from explorer.plotting.node_labels import format_branch_condition
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.web.formulas import build_formula_payload
from explorer.web.payloads import Payload
from explorer.web.steps.dots import DotSample, list_class_counts

_MISSING_SUFFIX = " or missing"
_MAX_BOX_COUNT = 9
_MAX_BRANCH_CLASS_COUNT = 3


def list_display_branches(split_node: Node) -> Branches:
    """Label the branches as the tree diagram does, with low values on the left."""
    branches = [
        (format_branch_condition(child) + (_MISSING_SUFFIX if child.receives_training_missing else ""), child)
        for child in split_node.children.values()
    ]
    return branches[::-1] if split_node.split and split_node.split.is_threshold else branches


def build_node_view(node: Node) -> Payload:
    """Return the view of a node that has no split to show."""
    formulas = build_formulas(node)[:1]
    title = f"The node's {get_impurity_name(node.tree)}"
    return {"split": None, "formulaTitle": title, "formulas": build_formula_payload(formulas)}


def build_split_view(
    dots: DotSample, split_node: Node, spec: Payload, redacted_split: Split | None = None, is_chosen: bool = False
) -> Payload:
    """`spec` identifies the split to `resolve_split`. With `redacted_split`, the view reveals none of its values."""
    split, encoder = redacted_split or split_node.split, split_node.encoder
    assert split and encoder
    branches = list_display_branches(split_node)
    if redacted_split:
        branches = [(f"Branch {number}", child) for number, (_, child) in enumerate(branches, 1)]
    boxes = _build_boxes(dots, branches)
    if dots.is_anonymous:
        dots.anonymize_branches(boxes)
    view = {
        "question": str(split),
        "spec": spec,
        "isChosen": is_chosen,
        "featureIndex": split_node.feature_index,
        "thresholdPosition": get_threshold_position(encoder, split) if split.is_threshold else None,
        "valueText": split.value_text if split.is_threshold else "",
        "categories": list(split.value) if split.is_subset else None,
        "branches": boxes,
        "curveTrace": build_branch_trace(dots.node, branches[:_MAX_BOX_COUNT])
        if has_impurity_curves(dots.node)
        else None,
    }
    short_branches = [(label.removesuffix(_MISSING_SUFFIX), child) for label, child in branches]
    formulas = build_formulas(split_node, max_branch_count=3, branches=short_branches)
    return {
        "split": view,
        "formulaTitle": f"The gain of {quote_split(split)}",
        "formulas": build_formula_payload(formulas),
    }


def summarize_node(node: Node, max_class_count: int = _MAX_BRANCH_CLASS_COUNT) -> Payload:
    """Return the text under a box of dots. The short forms are for a narrow box."""
    rows, impurity = format_count(node.weighted_row_count, "row"), format_number(node.impurity)
    impurity_text = f"{get_impurity_name(node.tree)} {impurity}"
    omitted_count = max(int((node.class_totals > 0).sum()) - max_class_count, 0)
    return {
        "size": rows,
        "shortSize": format_weight(node.weighted_row_count),
        "counts": [] if node.tree.is_regression else list_class_counts(node, max_class_count),
        "countsSuffix": f"mean {format_prediction(node)}"
        if node.tree.is_regression
        else f"+{omitted_count:,}" * bool(omitted_count),
        "impurity": impurity_text,
        "shortImpurity": impurity,
        "description": f"{rows} ({format_distribution(node, 8)}), {impurity_text}",
    }


def build_gain_payload(gain_bars: GainBars, axis_end: float) -> Payload:
    return {
        "title": gain_bars.title,
        "bars": [_build_bar(bar) for bar in gain_bars.bars],
        "totalCount": gain_bars.total_count,
        "axisEnd": axis_end,
    }


def build_own_bar(label: str, split_node: Node) -> Payload:
    """Return the bar of a split that the user or the optimal search chose."""
    assert split_node.split
    return {
        "label": f"{label}: {split_node.split.condition_text}",
        "shortLabel": label,
        "gain": split_node.gain,
        "text": format_number(split_node.gain),
        "isCurrent": True,
    }


def _build_bar(bar: GainBar) -> Payload:
    if not bar.candidate:
        return {"label": bar.label, "gain": None, "text": ""}
    return {
        "label": bar.label,
        "shortLabel": bar.short_label,
        "gain": bar.gain,
        "text": bar.text,
        "isBest": bar.is_best,
        "isCurrent": bar.is_current,
        "spec": {"feature": bar.candidate.feature_index, "candidate": bar.candidate.candidate_index},
    }


def _build_boxes(dots: DotSample, branches: Branches) -> list[Payload]:
    """Give each branch a box. Above `_MAX_BOX_COUNT`, the smallest share the last one."""
    visible, omitted = list(branches), []
    if len(branches) > _MAX_BOX_COUNT:
        by_size = sorted(branches, key=lambda branch: -branch[1].weighted_row_count)
        visible = sorted(by_size[: _MAX_BOX_COUNT - 1], key=lambda branch: branch[1].id)
        omitted = [child for _, child in by_size[_MAX_BOX_COUNT - 1 :]]
    boxes = [
        {"label": label, "nodeId": child.id, **summarize_node(child), **dots.select_branch([child])}
        for label, child in visible
    ]
    if omitted:
        weight = sum(child.weighted_row_count for child in omitted)
        rows = format_count(weight, "row")
        summary = {"size": rows, "shortSize": format_weight(weight), "description": rows, "counts": []}
        blanks = dict.fromkeys(("countsSuffix", "impurity", "shortImpurity"), "")
        boxes.append(
            {"label": f"{len(omitted):,} more", "nodeId": None, **summary, **blanks, **dots.select_branch(omitted)}
        )
    return boxes
