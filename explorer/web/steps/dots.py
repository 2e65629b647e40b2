"""The rows that a node draws as dots, and their colors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.explanation.terms import format_class
from explorer.formatting import format_number, format_weight, truncate_text
from explorer.plotting.theme import REGRESSION_SCALE, get_class_color, get_class_symbol, get_regression_color
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import get_value_range
from explorer.tree.model.node import Node
from explorer.web.payloads import Payload

MAX_DOT_COUNT = 160

_COLOR_LEVEL_COUNT = 16
_MIN_DOT_SCALE = 0.3


@dataclass(frozen=True)
class DotSample:
    """A sample of a node's rows, stratified by group: the class, or for regression, the level of the color scale."""

    node: Node
    row_indices: IntArray  # in a mixed order
    groups: IntArray
    weights: FloatArray
    is_anonymous: bool  # if true, the payloads reveal only counts, and nothing about any one row

    def build_payload(self) -> Payload:
        node, dot_count = self.node, len(self.groups)
        captions = []
        if dot_count < node.row_count:
            captions.append(f"A stratified sample of {dot_count} of {node.row_count:,} rows; all counts are exact.")
        scales = self._compute_scales(self.weights)
        if scales:
            captions.append("A dot's area shows its weight.")
        return {
            # A dot keeps its id from node to node, so that it can be animated.
            "ids": [f"{node.id}.{index}" for index in range(dot_count)]
            if self.is_anonymous
            else self.row_indices.tolist(),
            "groups": self._displayed_groups.tolist(),
            "scales": scales,
            "styles": {str(group): _build_style(node, group) for group in self._list_styled_groups()},
            "colorScale": _build_color_scale(node, 2 if self.is_anonymous else 3) if node.tree.is_regression else None,
            "caption": " ".join(captions),
        }

    def select_branch(self, children: list[Node]) -> Payload:
        """Return the indices of the dots in `children`. Under C4.5, a dot can be in several branches."""
        rows = np.concatenate([child.row_indices for child in children])
        positions = np.flatnonzero(np.isin(rows, self.row_indices))
        dot_indices = self._row_order[np.searchsorted(self.row_indices, rows[positions], sorter=self._row_order)]
        weights = np.concatenate([child.row_weights for child in children])[positions]
        weights = np.bincount(dot_indices, weights, len(self.groups))
        dot_indices = np.unique(dot_indices)
        dot_indices = dot_indices[np.argsort(self.groups[dot_indices], kind="stable")]
        return {"dots": dot_indices.tolist(), "scales": self._compute_scales(weights[dot_indices])}

    def anonymize_branches(self, branches: list[Payload]) -> None:
        """Replace the dots of each branch with the next unused dots of the same groups."""
        dots_by_group = {group: np.flatnonzero(self._displayed_groups == group) for group in set(self.groups.tolist())}
        used_counts = dict.fromkeys(dots_by_group, 0)
        for branch in branches:
            for position, group in enumerate(self.groups[branch["dots"]].tolist()):
                dots = dots_by_group[group]
                branch["dots"][position] = int(dots[used_counts[group] % len(dots)])
                used_counts[group] += 1

    @cached_property
    def _displayed_groups(self) -> IntArray:
        return np.random.default_rng(0).permutation(np.sort(self.groups)) if self.is_anonymous else self.groups

    @cached_property
    def _row_order(self) -> IntArray:
        return np.argsort(self.row_indices)

    def _list_styled_groups(self) -> list[int]:
        return (
            np.unique(self.groups).tolist()
            if self.node.tree.is_regression
            else np.flatnonzero(self.node.class_totals).tolist()
        )

    def _compute_scales(self, weights: FloatArray) -> list[float] | None:
        """Return each dot's diameter relative to the heaviest row's, or None if all are full size."""
        scales = np.sqrt(weights / self.weights.max()).clip(_MIN_DOT_SCALE, 1).round(2)
        return None if self.is_anonymous or (scales == 1).all() else scales.tolist()


def sample_dots(node: Node, is_anonymous: bool = False) -> DotSample:
    """Take the rows with the lowest hashes in each group, so that a child's sample mostly extends its parent's."""
    rows = node.row_indices
    hashes, groups = _hash_indices(rows), _assign_groups(node)
    positions = np.arange(len(rows))
    if len(rows) > MAX_DOT_COUNT:
        selections = []
        for group, quota in enumerate(_allocate_quotas(np.bincount(groups)).tolist()):
            if quota:
                members = np.flatnonzero(groups == group)
                selections.append(members[np.argpartition(hashes[members], quota - 1)[:quota]])
        positions = np.concatenate(selections)
    positions = positions[np.argsort(hashes[positions])]
    return DotSample(node, rows[positions], groups[positions], node.row_weights[positions], is_anonymous)


def list_class_counts(node: Node, max_count: int) -> list[tuple[int, str]]:
    """Return the group and the formatted count of the `max_count` most frequent classes, in class order."""
    totals = node.class_totals
    class_indices = np.sort(np.argsort(-totals, kind="stable")[:max_count]).tolist()
    return [(index, format_weight(totals[index])) for index in class_indices if totals[index]]


def _allocate_quotas(counts: IntArray) -> IntArray:
    """Divide `MAX_DOT_COUNT` in proportion to `counts`, with at least one for each group if there is room."""
    shares = counts * MAX_DOT_COUNT / counts.sum()
    quotas = shares.astype(np.int64)
    if np.count_nonzero(counts) <= MAX_DOT_COUNT // 2:
        quotas = np.maximum(quotas, counts > 0)
    while surplus := int(np.sign(quotas.sum() - MAX_DOT_COUNT)):
        quotas[quotas.argmax() if surplus > 0 else (shares - quotas).argmax()] -= surplus
    return quotas


def _hash_indices(indices: IntArray) -> IntArray:
    """Two rounds of multiply and xorshift. The result does not depend on a seed or on the other rows."""
    hashes = indices.astype(np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        hashes *= np.uint64(multiplier)
        hashes ^= hashes >> np.uint64(31)
    return hashes.view(np.int64)


def _assign_groups(node: Node) -> IntArray:
    target = node.tree.dataset.target
    if not target.is_regression:
        return target.class_indices[node.row_indices]
    min_value, max_value = get_value_range(target.values)
    fractions = (target.values[node.row_indices] - min_value) / (max_value - min_value or 1)
    return np.rint(fractions * (_COLOR_LEVEL_COUNT - 1)).astype(np.int64)


def _build_style(node: Node, group: int) -> Payload:
    if node.tree.is_regression:
        return {"color": get_regression_color(group / (_COLOR_LEVEL_COUNT - 1)), "symbol": "circle", "label": ""}
    label = format_class(node.tree.classes[group])
    return {"color": get_class_color(group), "symbol": get_class_symbol(group), "label": label}


def _build_color_scale(node: Node, digit_count: int) -> Payload:
    """The ends of the scale are cell values, and are rounded to `digit_count` significant digits of their range."""
    min_value, max_value = get_value_range(node.tree.dataset.target.values)
    decimal_count = digit_count - 1 - int(np.floor(np.log10(max_value - min_value or 1)))
    low, high = (format_number(round(value, decimal_count), max(decimal_count, 0)) for value in (min_value, max_value))
    return {"label": truncate_text(str(node.tree.target), 24), "colors": REGRESSION_SCALE, "low": low, "high": high}
