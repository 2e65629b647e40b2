"""The tables beside the stage: a node's candidates, and its rows."""

import math

import numpy as np

from explorer.explanation.candidates import build_candidate_table
from explorer.explanation.terms import get_impurity_name, is_gain_ratio_tree
from explorer.formatting import format_count, format_number, format_value, format_weight, truncate_text
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.model.node import Node
from explorer.tree.search import NodeSearch
from explorer.web.payloads import Payload
from explorer.web.steps.split_view import list_display_branches

ROWS_PER_PAGE = 50

_MAX_CANDIDATE_COUNT = 2_000
_MAX_CELL_LENGTH = 60


def build_candidates_payload(node: Node, search: NodeSearch) -> Payload:
    """List the candidates with six decimals, so that students can check their own calculations.

    A row is displayed once `revealedAt` candidates have been evaluated.
    """
    table, impurity_name = build_candidate_table(search, _MAX_CANDIDATE_COUNT), get_impurity_name(node.tree)
    decimal_count = 6 if search.impurity < 100 else None
    has_ratio = is_gain_ratio_tree(node.tree)
    counts = [1] * len(table.rows) if table.is_complete else [best.candidate_count for best in search.best_candidates]

    def format_cells(*values: float) -> list[str]:
        return ["" if math.isnan(value) else format_number(value, decimal_count) for value in values]

    rows = [
        {
            "cells": [str(row.split), *format_cells(row.weighted_impurity, row.gain, *[row.gain_ratio] * has_ratio)],
            "revealedAt": revealed_at,
        }
        for row, revealed_at in zip(table.rows, np.cumsum(counts).tolist(), strict=True)
    ]
    description = (
        "The questions tried so far" if table.is_complete else "Too many to list, so this is each column's best"
    )
    return {
        "columns": ["question", f"weighted {impurity_name}", "gain", *["ratio"] * has_ratio],
        "rows": rows,
        "caption": f"{description}. The node's {impurity_name} is {format_number(search.impurity, decimal_count)}.",
    }


def build_rows_page(node: Node, split_node: Node | None, page_index: int) -> Payload:
    """Return one page of the node's rows, ordered by the branch of `split_node`, whose feature is listed first."""
    branches = list_display_branches(split_node) if split_node else [("", node)]
    sizes = [child.row_count for _, child in branches]
    branch_indices = np.repeat(np.arange(len(branches)), sizes)
    rows = np.concatenate([child.row_indices for _, child in branches])
    weights = np.concatenate([child.row_weights for _, child in branches])
    page_count = math.ceil(len(rows) / ROWS_PER_PAGE)
    start = min(page_index, page_count - 1) * ROWS_PER_PAGE
    order = np.argsort(branch_indices * node.tree.dataset.row_count + rows, kind="stable")[
        start : start + ROWS_PER_PAGE
    ]
    table = build_row_table(node, rows[order], weights[order], split_node.feature_index if split_node else None)
    return table | {
        "branches": [branches[index][0] for index in branch_indices[order].tolist()],
        "classes": node.tree.dataset.target.class_indices[rows[order]].tolist(),
        "pageIndex": start // ROWS_PER_PAGE,
        "pageCount": page_count,
        "caption": f"{start + 1:,} to {start + len(order):,} of {format_count(len(rows), 'row')}",
    }


def build_row_table(
    node: Node, row_indices: IntArray, weights: FloatArray, first_feature: int | None = None
) -> Payload:
    """The first `leadingCount` columns are the row's label, its target, and its weight unless all weights are 1."""
    dataset, target = node.tree.dataset, node.tree.dataset.target
    target_texts = [
        format_value(value if target.is_regression else target.classes[int(value)])
        for value in target.values[row_indices].tolist()
    ]
    columns = [("row", [str(label) for label in dataset.index[row_indices]]), (target.name, target_texts)]
    if (weights != 1).any():
        columns.append(("weight", [format_weight(weight) for weight in weights.tolist()]))
    leading_count = len(columns)
    for index in sorted(range(len(dataset.encoders)), key=lambda index: index != first_feature):
        encoder, codes = dataset.encoders[index], dataset.feature_values[index, row_indices].tolist()
        texts = ["" if math.isnan(code) else encoder.schema.format_value(encoder.decode_value(code)) for code in codes]
        columns.append((encoder.name, texts))
    return {
        "columns": [str(name) for name, _ in columns],
        "leadingCount": leading_count,
        "rows": [
            [truncate_text(text, _MAX_CELL_LENGTH) for text in row]
            for row in zip(*(texts for _, texts in columns), strict=True)
        ],
    }
