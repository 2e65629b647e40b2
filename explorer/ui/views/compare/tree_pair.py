"""Two trees side by side, with their first difference and the rows on which they disagree."""

import streamlit as st

from explorer.evaluation.comparison import PairedTestResult, find_first_difference, run_paired_test
from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.evaluation.metrics import compute_metrics, compute_training_score
from explorer.explanation.optimality import describe_training_errors
from explorer.explanation.rules import format_rule
from explorer.explanation.terms import (
    describe_algorithm,
    describe_size,
    format_prediction,
    format_score,
    get_impurity_name,
    get_score_name,
    quote_split,
)
from explorer.formatting import choose_decimal_count, format_count, format_number, format_value, format_weight
from explorer.project.analysis import Analysis
from explorer.project.comparison import TreeComparison
from explorer.project.stages.evaluation import encode_test_rows
from explorer.tree.array_types import IntArray
from explorer.tree.model.node import Node
from explorer.tree.search import evaluate_split
from explorer.tree.tree import Tree
from explorer.ui.widgets import text
from explorer.ui.widgets.grid import ROW_HEIGHT, GridColumn, render_grid, select_page, to_grid_columns
from explorer.ui.widgets.tree_viewer import render_tree

_PAGE_SIZE = 1_000
_MAX_DATA_COLUMN_COUNT = 40


def render_tree_pair(comparison: TreeComparison, headline: str = "", explanation: str = "") -> None:
    """Without a `headline`, the page leads with the trees' first difference."""
    left, right = comparison.left, comparison.right
    differing_nodes = find_first_difference(left.tree, right.tree)
    summary_container, columns = st.container(), st.columns(2, gap="medium")
    evaluation_sets = test_sets = result = None
    with summary_container:
        text.render_headline(headline or _describe_difference(comparison.titles, differing_nodes))
        if explanation:
            text.render_paragraph(explanation)
        with text.report_table_errors():
            if len(encode_test_rows(right.tree, comparison.common_test_rows)):
                evaluation_sets = test_sets = comparison.build_evaluation_sets(comparison.common_test_rows)
            else:
                evaluation_sets = comparison.build_evaluation_sets(right.table.frame)
            result = run_paired_test(*evaluation_sets)
            text.render_paragraph(_describe_result(comparison, result, evaluation_sets[1], bool(test_sets)))
    # If the trees do not differ, the gains at the roots still show the effect of the change.
    nodes = differing_nodes or (left.tree.root, right.tree.root)
    for index, analysis in enumerate((left, right)):
        with columns[index]:
            test_set = test_sets[index] if test_sets else None
            title = text.format_paragraph(_describe_tree(analysis, comparison.titles[index]), "body-text bold-text")
            st.html(title + text.format_paragraph(_describe_scores(analysis.tree, test_set), "body-text"))
            render_tree(
                analysis,
                f"compared-tree-{index}",
                f"max(280px, 100vh - {420 if headline else 350}px)",
                current_node=nodes[index] if differing_nodes else None,
                classes=comparison.classes,
            )
            if not headline:
                text.render_caption(_describe_gains(nodes[index], nodes[1 - index]))
    if evaluation_sets and result and len(result.disagreement_indices):
        _render_disagreements(comparison.titles, evaluation_sets, result.disagreement_indices)


def _describe_difference(titles: tuple[str, str], nodes: tuple[Node, Node] | None) -> str:
    if nodes is None:
        return "The two trees ask the same questions throughout."
    left, right = (
        f"asks {quote_split(node.split)}" if node.split else f"predicts {format_prediction(node)}" for node in nodes
    )
    if left == right:
        right += " with other branches, or another side for blanks"
    location = f"where {format_rule(nodes[1])}" if nodes[1].parent else "at the root"
    return f"They first differ {location}: {titles[0]} {left} and {titles[1]} {right}"


def _describe_result(
    comparison: TreeComparison, result: PairedTestResult, row_set: EvaluationSet, is_held_out: bool
) -> str:
    row_count = row_set.weighted_row_count
    if is_held_out:
        rows = f"{format_count(row_count, 'test row')} that neither has seen"
    else:
        rows = f"{format_count(row_count, 'row')} of the table"
    disagreement_count = row_set.weights[result.disagreement_indices].sum()
    agreement = (
        f"They disagree on {format_weight(disagreement_count)} of {rows}."
        if disagreement_count
        else f"They agree on all {rows}."
    )
    if not is_held_out:
        return f"{agreement} To compare their scores, hold out test rows that neither has seen."
    if not disagreement_count:
        return agreement
    test_name = "paired test of the squared errors" if comparison.right.roles.is_regression else "exact McNemar test"
    p_value = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.3f}"
    if not result.is_significant:
        return f"{agreement} The difference in score is within noise ({test_name}, {p_value})."
    better_title = comparison.titles[0 if result.is_left_better else 1]
    return f"{agreement} {better_title} is better, beyond noise ({test_name}, {p_value})."


def _describe_tree(analysis: Analysis, title: str) -> str:
    description = title if analysis.optimal_search else describe_algorithm(analysis.tree)
    if title.lower() not in description.lower():
        description = f"{title}: {description}"
    return f"{description}, {describe_size(analysis.tree)}"


def _describe_scores(tree: Tree, test_set: EvaluationSet | None) -> str:
    scores = [f"training R² {format_score(tree, compute_training_score(tree))}"]
    if not tree.is_regression:
        scores = [describe_training_errors(tree.root)]
    if test_set is not None:
        scores.append(f"test {get_score_name(tree)} {format_score(tree, compute_metrics(test_set).score)}")
    return ", ".join(scores)


def _describe_gains(node: Node, other_node: Node) -> str:
    """Give the gains of both nodes' splits on the rows of `node`, by its tree's criterion."""
    trial_node = None
    if other_node.split and other_node.question != node.question and node.tree.parameters.supports_forced_splits:
        trial_node = evaluate_split(node, other_node.split)
    decimal_count = choose_decimal_count(node.gain)
    if trial_node and round(trial_node.gain, decimal_count) == round(node.gain, decimal_count):
        decimal_count += 2
    gains = f"{quote_split(node.split)} gains {format_number(node.gain, decimal_count)}" if node.split else "it stops"
    if trial_node and trial_node.split:
        gains += f"; {quote_split(trial_node.split)} would gain {format_number(trial_node.gain, decimal_count)}"
    return f"At the {'marked node' if node.parent else 'root'}, by {get_impurity_name(node.tree)}, {gains}."


def _render_disagreements(
    titles: tuple[str, str], evaluation_sets: tuple[EvaluationSet, EvaluationSet], row_indices: IntArray
) -> None:
    text.render_paragraph("The rows on which they disagree:")
    row_indices = row_indices[select_page(len(row_indices), _PAGE_SIZE, "disagreement-page")]
    rows, tree = evaluation_sets[1].rows.iloc[row_indices], evaluation_sets[1].tree
    formatter = format_number if tree.is_regression else format_value
    columns = [
        GridColumn("row", rows.index),
        GridColumn("actual", [format_value(value) for value in rows[tree.target]]),
    ]
    for title, evaluation_set in zip(titles, evaluation_sets, strict=True):
        predictions = evaluation_set.tree.predict(evaluation_set.rows.iloc[row_indices])
        columns.append(GridColumn(title, [formatter(prediction) for prediction in predictions]))
    columns += to_grid_columns(rows.drop(columns=tree.target))[:_MAX_DATA_COLUMN_COUNT]
    render_grid(columns, height=min(ROW_HEIGHT * len(row_indices) + 48, 320))
