"""The impurity and gain calculations of a split in LaTeX. Each gain comes from the tree, and is not recomputed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.explanation.terms import get_impurity_name, is_gain_ratio_tree
from explorer.formatting import choose_decimal_count, format_number, format_weight
from explorer.tree.kernels.criterion import compute_information_term
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.search import NodeSearch

type Branches = Sequence[tuple[str, Node]]


@dataclass(frozen=True)
class FormulaLine:
    label: str  # unescaped text, which may come from the user's table
    expression: str  # LaTeX, which never contains text from the user's table
    value: float | None = None
    decimal_count: int | None = None
    is_exact: bool = True  # false if the rounded operands do not give the rounded value

    @property
    def result(self) -> str:
        if self.value is None:
            return ""
        relation = "=" if self.is_exact else r"\approx"
        return f"{relation} {format_latex_number(self.value, self.decimal_count)}"


class _Rows(NamedTuple):
    """The rows of a node or a branch, in the weights that the tree was fitted with."""

    weight: float
    impurity: float
    class_totals: list[float]  # of the classes that are present
    mean: float = 0.0


def build_formulas(
    node: Node, max_branch_count: int = 4, max_term_count: int = 4, branches: Branches | None = None
) -> list[FormulaLine]:
    """Return lines for the impurity of `node` and, unless it is a leaf, for its branches, their mean and the gain.

    `branches` gives the labels and the order of the children.
    """
    # All lines use the precision of the gain, so that the subtraction can be checked as displayed.
    decimal_count = choose_decimal_count(node.gain or node.impurity)

    def build_impurity_line(label: str, source: _Rows) -> FormulaLine:
        return FormulaLine(label, _format_impurity(node.tree, source, max_term_count), source.impurity, decimal_count)

    if node.is_leaf:
        return [build_impurity_line("Node", _summarize_rows(node))]
    parent, scored_children = _select_scored_rows(node)
    lines = [build_impurity_line("Node" if parent.weight == node.fit_weight else "Known", parent)]
    labelled_nodes = node.children.items() if branches is None else branches
    parts = [(label, scored_children[child.id]) for label, child in labelled_nodes]
    visible_count = len(parts)
    if len(parts) > max_branch_count:
        # The branches that contribute most to the weighted mean come first, so a pure one never hides an impure one.
        parts.sort(key=lambda part: -part[1].impurity * part[1].weight)
        visible_count = max(sum(rows.impurity > 0 for _, rows in parts[: max_branch_count - 1]), 1)
    lines += [build_impurity_line(label, rows) for label, rows in parts[:visible_count]]
    if omitted := parts[visible_count:]:
        label = f"{len(omitted):,} more"
        is_pure = omitted[0][1].impurity == 0
        lines.append(
            FormulaLine(label, r"\text{all pure}", 0.0, decimal_count) if is_pure else FormulaLine(label, r"\cdots")
        )
    children = [rows for _, rows in parts]
    lines += _build_gain_lines(node, parent, children, decimal_count, max_term_count)
    if is_gain_ratio_tree(node.tree):
        lines += _build_gain_ratio_lines(node, parent, children, max_term_count)
    return lines


def compute_weighted_impurity(node: Node) -> float:
    """Return the mean impurity of the children, by weight."""
    children = node.children.values()
    return sum(child.impurity * (child.fit_weight / node.fit_weight) for child in children)


def _summarize_rows(node: Node) -> _Rows:
    mean = node.prediction if node.tree.is_regression else 0.0
    return _Rows(node.fit_weight, node.impurity, [total for total in node.fit_totals.tolist() if total], mean)


def _select_scored_rows(node: Node) -> tuple[_Rows, dict[int, _Rows]]:
    """Return the rows that the gain uses, at `node` and by child id. C4.5 omits those with a missing value."""
    children = node.children.values()
    if not (node.tree.blends_missing and node.has_training_missing):
        return _summarize_rows(node), {child.id: _summarize_rows(child) for child in children}
    dataset = node.tree.dataset

    def summarize_known_rows(source: Node) -> _Rows:
        is_known = ~np.isnan(dataset.feature_values[node.feature_index][source.row_indices])
        totals = np.bincount(dataset.target.class_indices[source.row_indices], source.row_weights * is_known)
        known_totals, weight = totals[totals > 0].tolist(), float(totals.sum())
        return _Rows(
            weight, sum((compute_information_term(total, weight) for total in known_totals), 0.0), known_totals
        )

    return summarize_known_rows(node), {child.id: summarize_known_rows(child) for child in children}


def _build_gain_lines(
    node: Node, parent: _Rows, children: list[_Rows], decimal_count: int, max_term_count: int
) -> list[FormulaLine]:
    weighted_impurity = sum(child.impurity * (child.weight / parent.weight) for child in children)
    terms = [
        rf"{_format_fraction(child.weight, parent.weight)} \cdot {format_latex_number(child.impurity, decimal_count)}"
        for child in children[: max_term_count + 1]
    ]
    operands = (parent.impurity, weighted_impurity)
    expression = " - ".join(format_latex_number(value, decimal_count) for value in operands)
    displayed_gain = round(parent.impurity, decimal_count) - round(weighted_impurity, decimal_count)
    if parent.weight != node.fit_weight:
        expression = rf"{_format_fraction(parent.weight, node.fit_weight)} \cdot ({expression})"
        displayed_gain *= parent.weight / node.fit_weight
    if node.tree.blends_missing and node.feature_index is not None:
        feature_search = NodeSearch(node).search_feature(node.feature_index)
        if feature_search.penalty:
            expression += " - " + _format_fraction(rf"\log_2 {feature_search.threshold_count}", node.fit_weight)
            displayed_gain -= feature_search.penalty
    is_exact = round(displayed_gain, decimal_count) == round(node.gain, decimal_count)
    return [
        FormulaLine("Weighted", _join_terms(terms, "+", max_term_count), weighted_impurity, decimal_count),
        FormulaLine("Gain", expression, node.gain, decimal_count, is_exact),
    ]


def _build_gain_ratio_lines(node: Node, parent: _Rows, children: list[_Rows], max_term_count: int) -> list[FormulaLine]:
    """C4.5 counts the rows with a missing value as one more branch."""
    weights = [weight for weight in (*(child.weight for child in children), node.fit_weight - parent.weight) if weight]
    quotient = rf"{format_latex_number(node.gain)} \div {format_latex_number(node.split_information)}"
    return [
        FormulaLine("Sizes", _format_entropy(weights, max_term_count), node.split_information),
        FormulaLine("Ratio", quotient, node.gain_ratio),
    ]


def _format_impurity(tree: TreeModel, rows: _Rows, max_term_count: int) -> str:
    if tree.is_regression:
        deviation = f"y {'+' if rows.mean < 0 else '-'} {format_latex_number(abs(rows.mean))}"
        variance = _format_fraction(format_latex_number(rows.impurity * rows.weight), rows.weight)
        weight_factor = "" if tree.dataset.sample_weights is None else "w "
        return rf"{_format_fraction(1, rows.weight)} \Sigma {weight_factor}({deviation})^2 = {variance}"
    totals = rows.class_totals
    if len(totals) > max_term_count:
        totals = sorted(totals, reverse=True)  # A truncated formula shows the same classes as the tree diagram.
    if get_impurity_name(tree) == "entropy":
        return _format_entropy(totals, max_term_count)
    if tree.parameters.criterion == "error":
        return f"1 - {_format_fraction(max(totals), rows.weight)}"
    terms = [f"({_format_fraction(total, rows.weight)})^2" for total in totals[: max_term_count + 2]]
    return "1 - " + _join_terms(terms, "-", max_term_count + 1)


def _format_entropy(counts: list[float], max_term_count: int) -> str:
    fractions = [_format_fraction(count, sum(counts)) for count in counts[: max_term_count + 1]]
    return "-" + _join_terms([rf"{fraction} \log_2 {fraction}" for fraction in fractions], "-", max_term_count)


def _format_fraction(numerator: float | str, denominator: float) -> str:
    parts = [part if isinstance(part, str) else _format_latex_weight(part) for part in (numerator, denominator)]
    return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"


def _format_latex_weight(weight: float) -> str:
    return _to_latex_exponent(format_weight(weight).replace(",", ""))


def format_latex_number(value: float, decimal_count: int | None = None) -> str:
    return _to_latex_exponent(format_number(value, decimal_count).replace(",", "{,}"))


def _to_latex_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def _join_terms(terms: list[str], operator: str, max_term_count: int) -> str:
    if len(terms) > max_term_count:
        terms = [*terms[: max(max_term_count - 1, 2)], r"\cdots"]
    return f" {operator} ".join(terms)
