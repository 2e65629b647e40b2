"""The path to a node as a rule with one condition per feature, and a row's decision path as sentences."""

from collections.abc import Hashable, Iterable, Iterator
from copy import replace
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from explorer.explanation.terms import quote_split
from explorer.formatting import format_set, format_value
from explorer.tree.model.node import Node
from explorer.tree.model.predicate import Comparison, Predicate
from explorer.tree.model.tree_model import TreeModel


@dataclass(frozen=True)
class FeatureCondition:
    """The intersection of all predicates on one feature along a path."""

    feature_name: Hashable
    includes_missing: bool  # initially false if training had no missing values, so that rules omit them
    lower_bound: Predicate | None = None
    upper_bound: Predicate | None = None
    allowed_categories: tuple[str, ...] | None = None  # None allows all; an empty tuple allows only missing values
    excluded_categories: frozenset[str] = frozenset()
    order: tuple[str, ...] = ()  # all categories, if the feature was split at a threshold in this order

    def intersect_predicate(self, predicate: Predicate) -> FeatureCondition:
        if predicate.is_lower_bound:
            bounds = filter(None, (predicate, self.lower_bound))
            return replace(self, lower_bound=max(bounds, key=lambda bound: (bound.value, not bound.is_inclusive)))
        if predicate.is_upper_bound:
            bounds = filter(None, (predicate, self.upper_bound))
            return replace(self, upper_bound=min(bounds, key=lambda bound: (bound.value, bound.is_inclusive)))
        order = predicate.order or self.order
        match predicate.comparison:
            case Comparison.IN:
                allowed = self.allowed_categories
                categories = tuple(value for value in predicate.value if allowed is None or value in allowed)
                return replace(self, allowed_categories=categories, order=order)
            case Comparison.NOT_IN:
                return replace(self, excluded_categories=self.excluded_categories.union(predicate.value), order=order)
            case Comparison.IS_MISSING:
                return replace(self, allowed_categories=())
        return self

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        """Cached, because every leaf below a node repeats its conditions."""
        name, lower, upper = self.feature_name, self.lower_bound, self.upper_bound
        if category_range := self._format_category_range():
            text = category_range
        elif self.allowed_categories is not None:
            allowed = [value for value in self.allowed_categories if value not in self.excluded_categories]
            if not allowed:
                return f"{name} is blank"
            text = f"{name} in {format_set(allowed)}" if len(allowed) > 1 else f"{name} == {allowed[0]}"
        elif excluded := sorted(self.excluded_categories):
            text = f"{name} not in {format_set(excluded)}" if len(excluded) > 1 else f"{name} != {excluded[0]}"
        elif bound := upper or lower:
            text = f"{name} {bound.comparison} {bound.format_value(bound.value)}"
            if lower and upper:
                text = f"{lower.format_value(lower.value)} {'<=' if lower.is_inclusive else '<'} {text}"
        else:
            return f"{name} is not blank"
        return f"({text} or blank)" if self.includes_missing else text

    def _format_category_range(self) -> str:
        """Return "" unless the categories are a run of two or more in `order`."""
        allowed = set(self.order if self.allowed_categories is None else self.allowed_categories)
        allowed -= self.excluded_categories
        indices = [index for index, category in enumerate(self.order) if category in allowed]
        if not 1 < len(indices) < len(self.order) or indices[-1] - indices[0] >= len(indices):
            return ""
        if indices[-1] == len(self.order) - 1:
            return f"{self.feature_name} >= {self.order[indices[0]]}"
        text = f"{self.feature_name} < {self.order[indices[-1] + 1]}"
        return f"{self.order[indices[0]]} <= {text}" if indices[0] else text


type _Conditions = dict[Hashable, FeatureCondition]


def get_conditions(node: Node) -> list[FeatureCondition]:
    """Return the conditions that a row must satisfy to reach `node`, one for each feature on its path."""
    conditions: _Conditions = {}
    for ancestor, label in node.ancestors:
        conditions = _add_branch(conditions, ancestor, list(ancestor.children).index(label))
    return list(conditions.values())


def format_rule(node: Node) -> str:
    """Return "" for the root."""
    return _format_conditions(get_conditions(node))


def iterate_leaf_rules(tree: TreeModel) -> Iterator[tuple[int, str]]:
    """Yield the node id and the rule of each leaf, from left to right."""
    stack: list[tuple[Node, _Conditions]] = [(tree.root, {})]
    while stack:
        node, conditions = stack.pop()
        if node.is_leaf:
            yield node.id, _format_conditions(conditions.values())
        children = enumerate(node.children.values())
        stack += reversed([(child, _add_branch(conditions, node, branch_index)) for branch_index, child in children])


def explain_decision_path(node: Node, row: pd.Series) -> list[str]:
    """Return one sentence for each split applied to `row`, whose path ends at `node`."""
    sentences = []
    for ancestor, label in node.ancestors:
        split = ancestor.split
        assert split
        value = row[split.column]
        if pd.isna(value):
            outcome = f"{split.column} is missing, so {label}"
            if node.tree.blends_missing:
                outcome = f"{split.column} is missing, so part of the row takes {label}"
            elif split.is_threshold and ancestor.has_training_missing:
                outcome += ", as in training"
            elif split.is_threshold:
                outcome += ", the branch with more rows"
        else:
            text = split.branch_predicates[0].format_value(value)
            outcome = label if split.is_multiway else f"{label}: it is {text}"
        sentences.append(f"{quote_split(split)} {outcome}.")
    if node.split and node.tree.blends_missing and pd.isna(row[node.split.column]):
        sentences.append(f"{quote_split(node.split)} It is missing, so the row takes every branch in part.")
    elif node.split:
        value = row[node.split.column]
        unseen = "a missing value" if pd.isna(value) else f"“{format_value(value)}”"
        sentences.append(f"{quote_split(node.split)} No training row here had {unseen}, so there is no branch to take.")
    return sentences


def _add_branch(conditions: _Conditions, node: Node, branch_index: int) -> _Conditions:
    assert node.split
    name = node.split.column
    condition = conditions.get(name) or FeatureCondition(name, node.has_training_missing)
    if branch_index != node.missing_branch_index:
        condition = replace(condition, includes_missing=False)
    return conditions | {name: condition.intersect_predicate(node.split.branch_predicates[branch_index])}


def _format_conditions(conditions: Iterable[FeatureCondition]) -> str:
    return " and ".join(map(str, conditions))
