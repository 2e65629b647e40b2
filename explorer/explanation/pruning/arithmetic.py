"""The arithmetic for collapsing and for keeping the split under test, in LaTeX."""

import math
from collections.abc import Callable

import numpy as np

from explorer.explanation.formulas import FormulaLine, format_latex_number
from explorer.explanation.pruning.timeline import PruningTimeline
from explorer.formatting import choose_decimal_count, format_weight
from explorer.tree.model.node import Node
from explorer.tree.pruning import description_length
from explorer.tree.pruning.c45 import C45Pruner, RaisingTrace
from explorer.tree.pruning.cost_complexity import CostComplexityPruner
from explorer.tree.pruning.pessimistic import PessimisticPruner, estimate_errors
from explorer.tree.pruning.reduced_error import ReducedErrorPruner
from explorer.tree.pruning.trace import PruningStep

_MAX_TERM_COUNT = 5


def build_pruning_formulas(timeline: PruningTimeline, step_index: int) -> list[FormulaLine]:
    step = timeline.trace[step_index]
    match timeline.pruner:
        case CostComplexityPruner(cost=cost):
            return _build_weakest_link_lines(timeline, step_index, step, cost == "error")
        case ReducedErrorPruner():
            return _build_validation_lines(timeline, step_index, step)
        case PessimisticPruner(confidence=confidence) | C45Pruner(confidence=confidence):
            return _build_estimate_lines(timeline, step_index, step, confidence)
    return _build_description_length_lines(timeline, step)


def compute_link_alpha(step: PruningStep) -> float:
    """Return the cost that the subtree saves for each leaf that it adds."""
    saving = step.leaf_cost - step.subtree_cost
    return saving / (step.subtree_leaf_count - 1) if saving > 1e-12 * step.leaf_cost else 0.0


def _build_weakest_link_lines(
    timeline: PruningTimeline, step_index: int, step: PruningStep, counts_errors: bool
) -> list[FormulaLine]:
    tree, alpha = timeline.tree, compute_link_alpha(step)
    total_weight, decimal_count = tree.root.fit_weight, _choose_precision(alpha or step.leaf_cost)

    def format_risk(node: Node) -> str:
        if counts_errors and not tree.is_regression:
            return _format_fraction(timeline.costs.leaf_costs[node.id] * total_weight, total_weight)
        return rf"{_format_fraction(node.fit_weight, total_weight)} \times {format_latex_number(node.impurity)}"

    leaf_cost, subtree_cost = (format_latex_number(cost, decimal_count) for cost in (step.leaf_cost, step.subtree_cost))
    link = rf"\frac{{{leaf_cost} - {subtree_cost}}}{{{_format_weight(step.subtree_leaf_count)} - 1}}"
    return [
        FormulaLine("Collapse", format_risk(tree.nodes[step.node_id]), step.leaf_cost, decimal_count),
        FormulaLine("Keep", _format_leaf_sum(timeline, step_index, format_risk), step.subtree_cost, decimal_count),
        FormulaLine("Per leaf", link, alpha, decimal_count),
    ]


def _build_validation_lines(timeline: PruningTimeline, step_index: int, step: PruningStep) -> list[FormulaLine]:
    losses, is_regression = timeline.costs.leaf_costs, timeline.tree.is_regression
    is_whole = not is_regression and step.leaf_cost.is_integer() and step.subtree_cost.is_integer()
    decimal_count = 0 if is_whole else choose_decimal_count(step.leaf_cost - step.subtree_cost)
    leaf_cost, subtree_cost = (format_latex_number(cost, decimal_count) for cost in (step.leaf_cost, step.subtree_cost))
    terms = _format_leaf_sum(timeline, step_index, lambda node: format_latex_number(losses[node.id], decimal_count))
    if step.subtree_leaf_count <= _MAX_TERM_COUNT:
        # A row whose value has no branch is predicted by the split where it stops.
        remainder = step.subtree_cost - sum(losses[leaf.id] for leaf in timeline.list_subtree_leaves(step_index))
        if remainder > 1e-9 * step.subtree_cost:
            terms += rf" + {format_latex_number(remainder, decimal_count)} \text{{ with no branch}}"
    return [
        FormulaLine("Collapse", r"\text{as one leaf}", step.leaf_cost, decimal_count),
        FormulaLine("Keep", terms, step.subtree_cost, decimal_count),
        FormulaLine("Change", f"{leaf_cost} - {subtree_cost}", step.leaf_cost - step.subtree_cost, decimal_count),
    ]


def _build_estimate_lines(
    timeline: PruningTimeline, step_index: int, step: PruningStep, confidence: float
) -> list[FormulaLine]:
    def get_error_weight(node: Node) -> float:
        return max(1 - node.fit_totals[node.class_index] / node.fit_weight, 0.0) * node.weighted_row_count

    def format_estimate(node: Node) -> str:
        weight = node.weighted_row_count
        [limit] = estimate_errors(np.array([weight]), np.array([get_error_weight(node)]), confidence)
        return rf"{_format_weight(node.fit_weight)} \times {format_latex_number(limit / weight, 3)}"

    node = timeline.get_snapshot(step_index).node
    assert node is not None
    bound = rf"U({_format_weight(get_error_weight(node))},\ {_format_weight(node.weighted_row_count)})"
    leaf_expression = rf"{_format_weight(node.fit_weight)} \times {bound} = {format_estimate(node)}"
    lines = [
        FormulaLine("Collapse", leaf_expression, step.leaf_cost, 2),
        FormulaLine("Keep", _format_leaf_sum(timeline, step_index, format_estimate), step.subtree_cost, 2),
    ]
    if not isinstance(timeline.trace, RaisingTrace):
        return [*lines, _build_change_line(step, 2)]
    raised_estimate = timeline.trace.steps[step_index].raised_estimate
    estimates = {"collapse": step.leaf_cost, "keep": step.subtree_cost, "raise": raised_estimate}
    return [
        *lines,
        FormulaLine("Raise", r"\text{largest branch, all rows}", raised_estimate, 2),
        FormulaLine("Chosen", rf"\text{{{step.action}}}", estimates[step.action], 2),
    ]


def _build_description_length_lines(timeline: PruningTimeline, step: PruningStep) -> list[FormulaLine]:
    terms, node = timeline.description_length, timeline.tree.nodes[step.node_id]
    split_cost, added_leaf_count = float(terms.split_costs[node.id]), len(node.child_ids) - 1
    decimal_count = choose_decimal_count(split_cost) if node.tree.is_regression else 1
    spread, choice_bits = format_latex_number(terms.spreads[node.id]), float(terms.choice_bits[node.id])
    is_plain_count = math.isclose(choice_bits, math.log2(max(node.candidate_count, 1)))
    choice = rf"\log_2 {_format_weight(max(node.candidate_count, 1))}" if is_plain_count else f"{choice_bits:.1f}"
    leaf_expression = rf"{_format_weight(terms.row_counts[node.id])} \times {spread}"
    if node.tree.is_regression:
        constant = description_length.SPLIT_VARIANCES + description_length.BRANCH_VARIANCES * added_leaf_count
        floor = format_latex_number(description_length.ROOT_VARIANCES * terms.spreads[0])
        split_expression = rf"{spread} \times ({choice} + {constant}) + {floor}"
    else:
        leaf_expression += rf" + {_format_weight(terms.errors[node.id])} \times {terms.error_bits:.2f}"
        leaf_expression += f" + {_format_weight(terms.class_bits)}"
        branch_bits = terms.branch_bits * added_leaf_count
        split_expression = rf"{description_length.CHOICE_FACTOR} \times {choice} + {branch_bits:.2f}"
    branch_costs = [_get_best_cost(timeline, child_id) for child_id in node.child_ids[: _MAX_TERM_COUNT + 1]]
    if len(node.child_ids) > _MAX_TERM_COUNT:
        branch_costs = [step.subtree_cost - split_cost]
    keep_expression = " + ".join(format_latex_number(cost, decimal_count) for cost in (split_cost, *branch_costs))
    return [
        FormulaLine("Collapse", leaf_expression, step.leaf_cost, decimal_count),
        FormulaLine("Split", split_expression, split_cost, decimal_count),
        FormulaLine("Keep", keep_expression, step.subtree_cost, decimal_count),
        _build_change_line(step, decimal_count),
    ]


def _get_best_cost(timeline: PruningTimeline, node_id: int) -> float:
    """Return the cost of a branch after its own test."""
    if timeline.tree.leaf_mask[node_id]:
        return float(timeline.costs.leaf_costs[node_id])
    step = timeline.trace[int(np.argmax(timeline.trace.node_ids == node_id))]
    return step.subtree_cost if step.action == "keep" else step.leaf_cost


def _build_change_line(step: PruningStep, decimal_count: int) -> FormulaLine:
    """The operands are rounded first, so that the subtraction can be checked as displayed."""
    leaf_cost, subtree_cost = round(step.leaf_cost, decimal_count), round(step.subtree_cost, decimal_count)
    if not leaf_cost:
        leaf_cost, subtree_cost = step.leaf_cost, step.subtree_cost
    expression = " - ".join(format_latex_number(cost, decimal_count) for cost in (leaf_cost, subtree_cost))
    return FormulaLine("Change", expression, leaf_cost - subtree_cost, decimal_count)


def _format_leaf_sum(timeline: PruningTimeline, step_index: int, format_term: Callable[[Node], str]) -> str:
    leaf_count = timeline.trace[step_index].subtree_leaf_count
    if leaf_count > _MAX_TERM_COUNT:
        return rf"\text{{sum over}}\ {_format_weight(leaf_count)}\ \text{{leaves}}"
    return " + ".join(map(format_term, timeline.list_subtree_leaves(step_index)))


def _choose_precision(value: float) -> int:
    """Return the decimals that give three significant digits, since alphas are compared and typed."""
    return max(2 - math.floor(math.log10(value)), 0) if value > 0 else 3


def _format_fraction(numerator: float, denominator: float) -> str:
    return rf"\frac{{{_format_weight(numerator)}}}{{{_format_weight(denominator)}}}"


def _format_weight(weight: float) -> str:
    return format_weight(round(weight, 9)).replace(",", "{,}")
