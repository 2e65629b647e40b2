"""Practice questions on a small table: at each node its impurity, some gains, and the winning split."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from explorer.explanation.formulas import FormulaLine, build_formulas
from explorer.explanation.practice_answers import NumberAnswer, list_gain_answers, list_impurity_answers
from explorer.explanation.practice_splits import SplitAnswer, list_split_answers
from explorer.explanation.terms import format_distribution, get_impurity_name, is_gain_ratio_tree, quote_split
from explorer.formatting import format_count, format_number, truncate_text
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.search import NodeSearch, SplitCandidate, evaluate_split

MAX_ROW_COUNT, MAX_FEATURE_COUNT = 500, 30

_MAX_NODE_COUNT = 6
_MAX_GAIN_QUESTION_COUNT = 5


@dataclass(frozen=True)
class PracticeQuestion:
    node_id: int
    prompt: str
    answers: tuple[NumberAnswer, ...] | tuple[SplitAnswer, ...]
    solution: str
    facts: tuple[str, ...]  # the counts or scores from which the answer follows
    formulas: tuple[FormulaLine, ...]  # the working
    formula_title: str = ""
    feature_index: int | None = None  # of the split that a gain question asks about
    is_split_question: bool = False


def is_practice_supported(tree: TreeModel) -> bool:
    return tree.dataset.row_count <= MAX_ROW_COUNT and len(tree.features) <= MAX_FEATURE_COUNT


def build_questions(tree: TreeModel) -> list[PracticeQuestion]:
    """Ask about the first splits of `tree`, in the order of growth. `node_id` refers to `tree`."""
    node_ids = [
        node_id for node_id in tree.node_ids_by_expansion.tolist() if node_id == 0 or not tree.leaf_mask[node_id]
    ]
    return [
        question for node_id in node_ids[:_MAX_NODE_COUNT] for question in _build_node_questions(tree.nodes[node_id])
    ]


def _build_node_questions(node: Node) -> Iterator[PracticeQuestion]:
    impurity_name = get_impurity_name(node.tree)
    yield PracticeQuestion(
        node.id,
        f"What is the {impurity_name} of these rows?",
        tuple(list_impurity_answers(node)),
        f"The {impurity_name} is {format_number(node.impurity)}.",
        (_describe_counts("This node", node), *_describe_class_weights(node.tree)),
        tuple(build_formulas(node)[:1]),
    )
    search = NodeSearch(node)
    if not (node.impurity and (winner := search.winner)):
        return
    # The winner and its closest competitors, in the table's order so that the order gives nothing away.
    ranked = sorted(search.best_candidates, key=lambda best: (best.feature_index != winner.feature_index, -best.gain))
    candidates = sorted(ranked[:_MAX_GAIN_QUESTION_COUNT], key=lambda best: best.feature_index)
    for candidate in candidates:
        if split_node := evaluate_split(node, candidate.split):
            yield _build_gain_question(node, candidate, split_node)
    yield _build_split_question(node, search, winner, candidates)


def _build_gain_question(node: Node, candidate: SplitCandidate, split_node: Node) -> PracticeQuestion:
    suffix = ", after C4.5's corrections" if node.tree.parameters.algorithm == "c45" else ""
    facts = [
        f"{_describe_counts('This node', node)}, {get_impurity_name(node.tree)} {format_number(node.impurity)}",
        *(_describe_counts(label, child) for label, child in split_node.children.items()),
        *_describe_class_weights(node.tree),
    ]
    return PracticeQuestion(
        node.id,
        f"What is the gain of splitting on {truncate_text(candidate.split.condition_text, 90)}{suffix}?",
        tuple(list_gain_answers(split_node, candidate.gain)),
        f"The gain is {format_number(candidate.gain)}.",
        tuple(facts),
        tuple(build_formulas(split_node, max_branch_count=6)),
        str(candidate.split),
        candidate.feature_index,
    )


def _build_split_question(
    node: Node, search: NodeSearch, winner: SplitCandidate, candidates: list[SplitCandidate]
) -> PracticeQuestion:
    facts = [f"{candidate.split} {_describe_score(candidate)}" for candidate in candidates]
    if len(candidates) < len(search.best_candidates):
        facts.append("No other feature gains more than the best of these.")
    if is_gain_ratio_tree(node.tree):
        facts.append("A feature whose best gain is below the mean of the features' best gains is excluded.")
    split_node = evaluate_split(node, winner.split)
    return PracticeQuestion(
        node.id,
        "Which split wins?",
        tuple(list_split_answers(node, search)),
        f"{quote_split(winner.split)} wins, with {_describe_score(winner)}.",
        tuple(facts),
        tuple(build_formulas(split_node, max_branch_count=6)) if split_node else (),
        str(winner.split),
        is_split_question=True,
    )


def _describe_score(candidate: SplitCandidate) -> str:
    ratio = "" if math.isnan(candidate.gain_ratio) else f" and ratio {format_number(candidate.gain_ratio)}"
    return f"gain {format_number(candidate.gain)}{ratio}"


def _describe_counts(label: str, node: Node) -> str:
    return f"{label}: {format_count(node.weighted_row_count, 'row')} ({format_distribution(node, 26)})"


def _describe_class_weights(tree: TreeModel) -> list[str]:
    if (tree.class_weights == 1).all():
        return []
    weights = (f"{label} by {weight:.4g}" for label, weight in zip(tree.classes, tree.class_weights, strict=True))
    return [f"Multiply the counts of {', '.join(weights)}."]
