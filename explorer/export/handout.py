"""Export as a self-contained HTML handout: an exercise, or its worked solution."""

import math
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from explorer.evaluation.metrics import ClassificationMetrics, RegressionErrors, compute_metrics, compute_training_score
from explorer.explanation.candidates import CandidateTable, build_candidate_table
from explorer.explanation.formulas import build_formulas, compute_weighted_impurity
from explorer.explanation.rules import format_rule
from explorer.explanation.steps import NoteType
from explorer.explanation.terms import (
    format_distribution,
    format_prediction,
    format_score,
    get_impurity_name,
    get_score_name,
    is_gain_ratio_tree,
    quote_split,
)
from explorer.explanation.timeline import LAST_OFFSET
from explorer.explanation.traces import build_step, get_split_node
from explorer.export.handout_tables import Table, build_test_tables, build_training_tables
from explorer.export.handout_task import describe_task
from explorer.formatting import format_count, format_number, format_percent
from explorer.plotting.collapse import CollapseState, get_visible_children
from explorer.plotting.node_labels import DiagramOptions, NodeStyle
from explorer.plotting.tree_diagram import build_dot, render_inline_svg
from explorer.project.analysis import Analysis
from explorer.project.queries import get_scorable_test_rows
from explorer.project.samples import get_sample
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.search import NodeSearch, evaluate_split
from explorer.web.formulas import convert_to_mathml
from explorer.web.templates import load_template

_IMPURITY_FORMULAS = {
    "gini": r"1 - \sum p^2",
    "entropy": r"-\sum p \log_2 p",
    "error": r"1 - \max p",
    "variance": r"\frac{1}{n} \sum (y - \bar{y})^2",
}
# Repeating the search of a larger table would cost several fits, so only the chosen splits are worked.
_MAX_SEARCHED_CELL_COUNT = 400_000
_MAX_LEAF_COUNT = 12
_MAX_CANDIDATE_COUNT = 30
_MAX_BRANCH_COUNT = 6
# A node with more candidates shows the calculation for its best split only.
_MAX_CALCULATION_COUNT = 6


@dataclass(frozen=True)
class _Calculation:
    caption: str | None
    lines: list[tuple[str, str]]  # (label, the content of a <math> element)


@dataclass(frozen=True)
class _NodeSection:
    title: str
    summary: str
    candidate_table: Table | None
    calculations: list[_Calculation]
    decision: str
    notes: list[str]


def to_handout(analysis: Analysis, include_solution: bool = True) -> str:
    tree, sample = analysis.tree, get_sample(analysis.state)
    impurity_name = get_impurity_name(tree)
    return load_template(Path(__file__).with_suffix(".html")).render(
        _build_solution_context(analysis) if include_solution else {"exercise_table": _build_exercise_table(tree)},
        title=sample.title if sample else analysis.state.table.source.name,
        credit=sample.credit if sample else None,
        include_solution=include_solution,
        target=tree.target,
        impurity_name=impurity_name,
        impurity_mathml=convert_to_mathml(_IMPURITY_FORMULAS[impurity_name]),
        uses_gain_ratio=is_gain_ratio_tree(tree),
        task_lines=describe_task(analysis),
        training_tables=build_training_tables(analysis),
        test_tables=build_test_tables(analysis, include_solution),
    )


def _build_solution_context(analysis: Analysis) -> dict[str, Any]:
    tree = analysis.tree
    # Subtree raising moves splits to other rows than those on which they were chosen.
    searched_tree = tree.unpruned_tree if tree.parameters.algorithm == "c45" else tree
    child_ids = get_visible_children(searched_tree, CollapseState(_MAX_LEAF_COUNT)).values()
    nodes = sorted(
        (searched_tree.nodes[node_id] for node_id in {0}.union(*child_ids)), key=attrgetter("expansion_order")
    )
    dot = build_dot(
        tree, get_visible_children(tree, CollapseState(_MAX_LEAF_COUNT)), DiagramOptions(NodeStyle.ARITHMETIC)
    )
    return {
        "sections": [_build_node_section(node) for node in nodes],
        "omitted_node_count": searched_tree.node_count - len(nodes),
        "is_large": _is_large(tree),
        "tree_svg": render_inline_svg(dot),
        "score_lines": _describe_scores(analysis),
    }


def _is_large(tree: TreeModel) -> bool:
    return tree.dataset.row_count * len(tree.features) > _MAX_SEARCHED_CELL_COUNT


def _build_node_section(node: Node) -> _NodeSection:
    title = format_rule(node) or "The root"
    summary = (
        f"{format_count(node.weighted_row_count, 'row')} ({format_distribution(node, 10)}), "
        f"{get_impurity_name(node.tree)} {format_number(node.impurity)}."
    )
    if _is_large(node.tree):
        if node.split is None:
            return _NodeSection(title, summary, None, [], f"This leaf predicts {format_prediction(node)}.", [])
        decision = f"The split is {quote_split(node.split)}, with a gain of {format_number(node.gain)}."
        return _NodeSection(title, summary, None, [_build_calculation(node)], decision, [])

    search = NodeSearch(node)
    step = build_step(node, search, LAST_OFFSET)
    best_split_node = get_split_node(node, step)
    calculated_nodes = [best_split_node] if best_split_node else []
    candidate_table = None
    if step.feature_bests:
        candidates = build_candidate_table(search, _MAX_CANDIDATE_COUNT, step)
        split_nodes = _evaluate_top_candidates(node, candidates)
        candidate_table = _format_candidate_table(node, search, candidates, split_nodes)
        if candidates.candidate_count <= _MAX_CALCULATION_COUNT:
            calculated_nodes = [split_node for split_node in split_nodes.values() if split_node]
    # The candidate table already lists the branches.
    notes = [note.text for note in step.notes if note.type is not NoteType.BRANCHES]
    calculations = [_build_calculation(split_node) for split_node in calculated_nodes]
    return _NodeSection(title, summary, candidate_table, calculations, step.sentence, notes)


def _evaluate_top_candidates(node: Node, candidates: CandidateTable) -> dict[Split, Node | None]:
    """Return `node` as split by each of the top `_MAX_CANDIDATE_COUNT` candidates by gain, in search order."""
    top_splits = {row.split for row in sorted(candidates.rows, key=lambda row: -row.gain)[:_MAX_CANDIDATE_COUNT]}
    return {row.split: evaluate_split(node, row.split) for row in candidates.rows if row.split in top_splits}


def _format_candidate_table(
    node: Node, search: NodeSearch, candidates: CandidateTable, split_nodes: dict[Split, Node | None]
) -> Table:
    eligible_features = {
        best.split.column
        for best, score in zip(search.best_candidates, search.scores, strict=True)
        if score > -math.inf
    }
    rows = []
    for candidate in candidates.rows:
        if split_node := split_nodes.get(candidate.split):
            question = f"{candidate.split}{' ★' if str(candidate.split) == node.question else ''}"
            weighted_impurity = compute_weighted_impurity(split_node)
            row = [
                question,
                _format_branches(split_node),
                format_number(weighted_impurity),
                format_number(candidate.gain),
            ]
            if is_gain_ratio_tree(node.tree):
                # Only the best split of each feature has a ratio.
                ratio = "" if math.isnan(candidate.gain_ratio) else format_number(candidate.gain_ratio)
                row.append(
                    f"{ratio} (excluded)" if ratio and candidate.split.column not in eligible_features else ratio
                )
            rows.append(row)
    notes = []
    if not candidates.is_complete:
        notes.append(f"Of {candidates.candidate_count:,} candidates, this is the best of each of {len(rows)} features.")
    if len(eligible_features) < len(search.best_candidates):
        notes.append("A feature is excluded if its gain is below the mean gain.")
    return Table(_get_candidate_headers(node.tree), rows, " ".join(notes))


def _format_branches(split_node: Node) -> str:
    lines = [
        f"{label} ({format_distribution(child)}) {format_number(child.impurity)}"
        for label, child in islice(split_node.children.items(), _MAX_BRANCH_COUNT)
    ]
    if omitted_count := len(split_node.child_ids) - len(lines):
        lines.append(f"and {omitted_count:,} more")
    return "\n".join(lines)


def _build_exercise_table(tree: TreeModel) -> Table:
    """List the root's candidates, or the features if there are too many: the best splits are the solution."""
    prompts = [f"Best on {name}:" for name in tree.features[:_MAX_CANDIDATE_COUNT]]
    if 0 < tree.root.candidate_count <= _MAX_CANDIDATE_COUNT and not _is_large(tree):
        prompts = [str(row.split) for row in build_candidate_table(NodeSearch(tree.root), _MAX_CANDIDATE_COUNT).rows]
    headers = _get_candidate_headers(tree)
    return Table(headers, [[prompt, *[""] * (len(headers) - 1)] for prompt in prompts])


def _get_candidate_headers(tree: TreeModel) -> list[str]:
    headers = ["split", f"branches and their {get_impurity_name(tree)}", "weighted", "gain"]
    return [*headers, "ratio"] if is_gain_ratio_tree(tree) else headers


def _build_calculation(split_node: Node) -> _Calculation:
    lines = [
        (formula.label, convert_to_mathml(rf"{formula.expression} {formula.result}"))
        for formula in build_formulas(split_node, max_branch_count=12, max_term_count=5)
    ]
    return _Calculation(split_node.question, lines)


def _describe_scores(analysis: Analysis) -> list[str]:
    tree = analysis.tree
    training_line = f"Training {get_score_name(tree)}: {format_score(tree, compute_training_score(tree))}."
    if not len(get_scorable_test_rows(analysis)):
        return [training_line, "There are no test rows, so there is no test score."]
    metrics = compute_metrics(analysis.test_set)
    if isinstance(metrics, ClassificationMetrics):
        accuracy = format_percent(metrics.accuracy)
        return [
            training_line,
            f"Test accuracy: {accuracy}, {metrics.correct_count:,} of {metrics.row_count:,} rows.",
            f"Baseline, always {metrics.baseline_class}: {format_percent(metrics.baseline_accuracy)}.",
        ]
    return [
        training_line,
        f"Test, {metrics.row_count:,} rows: {_format_errors(metrics.tree_errors)}.",
        f"Baseline, the mean: {_format_errors(metrics.baseline_errors)}.",
    ]


def _format_errors(errors: RegressionErrors) -> str:
    return f"R² {format_number(errors.r2)}, RMSE {format_number(errors.rmse)}, MAE {format_number(errors.mae)}"
