"""C4.5 by brute force, sharing no code with `explorer`. Rows are as in `reference`, and always have a weight `w`."""

import math
import statistics
from dataclasses import dataclass, field
from decimal import Decimal

from tests.tree.reference import compute_entropy, compute_impurity, count_rows, format_threshold, sum_by_class

TOLERANCE = 1e-6


@dataclass
class Subtree:
    rows: list
    feature: str | None = None
    threshold: float | None = None  # None for a branch for each category
    children: dict = field(default_factory=dict)

    @property
    def errors(self):
        return count_rows(self.rows) - max(sum_by_class(self.rows, {}).values())

    @property
    def question(self):
        if not self.children:
            return None
        if self.threshold is None:
            return f"{self.feature}?"
        return f"Is {self.feature} > {format_threshold(self.threshold)}?"

    def get_label(self, value):
        return value if self.threshold is None else str(value > self.threshold)

    def list_leaves(self):
        return [leaf for child in self.children.values() for leaf in child.list_leaves()] or [self]

    def group_known_rows(self, rows):
        groups = {}
        for row in rows:
            if row[self.feature] is not None:
                groups.setdefault(self.get_label(row[self.feature]), []).append(row)
        return dict(sorted(groups.items()))

    def divide_rows(self, rows):
        groups, missing_rows = self.group_known_rows(rows), [row for row in rows if row[self.feature] is None]
        known_weight = count_rows(rows) - count_rows(missing_rows)
        return {
            label: group + [{**row, "w": row["w"] * count_rows(group) / known_weight} for row in missing_rows]
            for label, group in groups.items()
        }

    def predict_shares(self, row):
        value = row[self.feature] if self.children else None
        if self.children and value is None:
            shares = dict.fromkeys(sum_by_class(self.rows, {}), 0.0)
            for child in self.children.values():
                for label, share in child.predict_shares(row).items():
                    shares[label] += share * count_rows(child.rows) / count_rows(self.rows)
            return shares
        if self.children and self.get_label(value) in self.children:
            return self.children[self.get_label(value)].predict_shares(row)
        return {label: total / count_rows(self.rows) for label, total in sum_by_class(self.rows, {}).items()}


def score_split(split, min_weight):
    """Return the gain and the split information, or None unless two branches have `min_weight`."""
    groups = list(split.group_known_rows(split.rows).values())
    weights, entropy = [count_rows(group) for group in groups], {"criterion": "entropy"}
    if sum(weight >= min_weight - TOLERANCE for weight in weights) < 2:
        return None
    gain = compute_impurity([row for group in groups for row in group], entropy)
    gain -= statistics.fmean([compute_impurity(group, entropy) for group in groups], weights)
    missing_weight = count_rows([row for row in split.rows if row[split.feature] is None])
    return gain * sum(weights) / count_rows(split.rows), compute_entropy([*filter(None, [*weights, missing_weight])])


def find_feature_split(rows, feature, all_rows):
    """Return the feature's best split, gain and split information, or None."""
    known_rows = [row for row in rows if row[feature] is not None]
    values = sorted({row[feature] for row in known_rows})
    if values and isinstance(values[0], str):
        score = score_split(Subtree(rows, feature), 2)
        return score and (Subtree(rows, feature), *score)
    min_weight = min(max(count_rows(known_rows) / 10 / len({row["y"] for row in all_rows}), 2), 25)
    scores = {value: score for value in values if (score := score_split(Subtree(rows, feature, value), min_weight))}
    if not scores:
        return None
    lower = next(value for value in scores if scores[value][0] >= max(scores.values())[0] - TOLERANCE)
    gain = scores[lower][0] - math.log2(len(scores)) / count_rows(rows)
    midpoint = float((Decimal(repr(lower)) + Decimal(repr(values[values.index(lower) + 1]))) / 2)
    threshold = max(row[feature] for row in all_rows if row[feature] is not None and row[feature] <= midpoint)
    return (Subtree(rows, feature, threshold), gain, scores[lower][1]) if gain > TOLERANCE else None


def grow_tree(rows, all_rows):
    leaf, features = Subtree(rows), [name for name in rows[0] if name not in ("y", "w")]
    many_valued = {
        feature
        for feature in features
        if len({row[feature] for row in all_rows if isinstance(row[feature], str)}) >= 0.3 * count_rows(all_rows)
    }
    options = [option for feature in features if (option := find_feature_split(rows, feature, all_rows))]
    gains = [gain for split, gain, _ in options if split.feature not in many_valued or many_valued == set(features)]
    if not gains:
        return leaf
    ratios = [gain / information if gain >= statistics.fmean(gains) - 1e-3 else 0 for _, gain, information in options]
    if max(ratios) <= TOLERANCE:
        return leaf
    split = next(option[0] for option, ratio in zip(options, ratios, strict=True) if ratio >= max(ratios) - TOLERANCE)
    split.children = {label: grow_tree(branch, all_rows) for label, branch in split.divide_rows(rows).items()}
    return split


def collapse_tree(tree):
    if sum(leaf.errors for leaf in tree.list_leaves()) >= tree.errors - 1e-3:
        tree.children = {}
    for child in tree.children.values():
        collapse_tree(child)
    return tree


def redistribute_rows(template, rows):
    tree = Subtree(rows, template.feature, template.threshold)
    if template.children:
        for label, branch in tree.divide_rows(rows).items():
            tree.children[label] = redistribute_rows(template.children.get(label, Subtree([])), branch)
    return tree


def prune_tree(tree, estimate_leaf):
    """`estimate_leaf(weight, errors)` returns the upper limit on a leaf's errors."""
    if not tree.children:
        return tree
    tree.children = {label: prune_tree(child, estimate_leaf) for label, child in tree.children.items()}
    max_weight = max(count_rows(child.rows) for child in tree.children.values())
    *_, largest = (child for child in tree.children.values() if count_rows(child.rows) >= max_weight - TOLERANCE)
    leaf, raised = Subtree(tree.rows), redistribute_rows(largest, tree.rows)
    leaf_estimate, raised_estimate, tree_estimate = (
        sum(estimate_leaf(count_rows(node.rows), node.errors) for node in option.list_leaves())
        for option in (leaf, raised, tree)
    )
    if leaf_estimate <= min(tree_estimate, raised_estimate) + 0.1 + TOLERANCE:
        return leaf
    return prune_tree(raised, estimate_leaf) if raised_estimate <= tree_estimate + 0.1 + TOLERANCE else tree
