"""Builds the JSON that `static/practice.js` receives."""

from dataclasses import asdict

import numpy as np

from explorer.explanation.practice import PracticeQuestion, build_questions
from explorer.explanation.rules import format_rule
from explorer.formatting import format_value, format_weight
from explorer.plotting.theme import REGRESSION_COLOR, get_class_color
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.web.formulas import build_formula_payload
from explorer.web.payloads import Payload

# The student counts the rows of a node up to this size. For a larger one, the counts are given.
_MAX_COUNTED_ROW_COUNT = 20


def build_practice_payload(tree: TreeModel) -> Payload:
    """Practice covers the growth of the tree, so it uses the tree before pruning."""
    tree = tree.unpruned_tree
    questions = build_questions(tree)
    return {
        "tables": {str(node_id): _build_table(tree.nodes[node_id]) for node_id in {item.node_id for item in questions}},
        "questions": [_build_question(tree.nodes[question.node_id], question) for question in questions],
    }


def _build_question(node: Node, question: PracticeQuestion) -> Payload:
    needs_counts = node.row_count > _MAX_COUNTED_ROW_COUNT or bool((node.tree.class_weights != 1).any())
    return {
        "nodeId": node.id,
        "caption": f"Rows where {format_rule(node)}" if node.parent else "All training rows",
        "prompt": question.prompt,
        "isSplit": question.is_split_question,
        "placeholder": "A feature, or a condition such as x >= 3" if question.is_split_question else "A number",
        "answers": [asdict(answer) for answer in question.answers],
        "solution": question.solution,
        "factsTitle": "The scores" if question.is_split_question else "The counts",
        "facts": question.facts,
        "areFactsOpen": needs_counts and not question.is_split_question,
        "formulaTitle": question.formula_title,
        "formulas": build_formula_payload(question.formulas),
        "featureIndex": question.feature_index,
        "rowOrder": _sort_rows(node, question.feature_index),
    }


def _sort_rows(node: Node, feature_index: int | None) -> list[int]:
    """Return the positions of the table's rows, sorted by the feature so that each branch is easy to count."""
    row_indices = np.sort(node.row_indices)
    keys = row_indices if feature_index is None else node.tree.dataset.feature_values[feature_index, row_indices]
    return np.argsort(keys, kind="stable").tolist()


def _build_table(node: Node) -> Payload:
    """The columns are the target, the weight if any row has one, and then the features."""
    tree, dataset = node.tree, node.tree.dataset
    has_weights = bool((node.row_weights != 1).any())
    rows = []
    for row_index, weight in sorted(zip(node.row_indices.tolist(), node.row_weights.tolist(), strict=True)):
        class_index = int(dataset.target.class_indices[row_index])
        target = float(dataset.target.values[row_index]) if tree.is_regression else tree.classes[class_index]
        features = [
            "" if np.isnan(code) else encoder.schema.format_value(encoder.decode_value(code))
            for encoder, code in zip(tree.encoders, dataset.feature_values[:, row_index], strict=True)
        ]
        cells = [format_value(target), *[format_weight(weight)] * has_weights, *features]
        rows.append({"color": REGRESSION_COLOR if tree.is_regression else get_class_color(class_index), "cells": cells})
    headers = [tree.target, *[dataset.weight_name or "weight"] * has_weights, *tree.features]
    return {"headers": list(map(str, headers)), "featureOffset": 1 + has_weights, "rows": rows}
