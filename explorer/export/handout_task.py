"""States a tree's learning rules for the handout, completely enough to reproduce the tree by hand."""

from explorer.explanation.rules import format_rule
from explorer.explanation.terms import describe_algorithm
from explorer.formatting import format_list, format_number, format_percent, format_value
from explorer.project.analysis import Analysis
from explorer.tree.parameters import TreeParameters
from explorer.tree.tree import Tree

_GAIN_RATIO_RULE = (
    "Take each feature's split with the highest gain, and discard those whose gain is below the mean of these gains. "
    "Of the rest, the highest gain ratio wins: the gain divided by the entropy of the branch sizes."
)
_C45_RULES = (
    "A text feature has a branch for each value. A split needs two branches of {min_row_count} rows or more.",
    "A number feature asks x > v, where v is the largest training value at or below the midpoint. Each side needs a "
    "tenth of the node's rows per class, held between {min_row_count} and 25. Its gain is reduced by "
    "log₂(its thresholds) / rows.",
    "A row with a missing value goes down every branch in fractions, and the gain is scaled by the known share.",
    "Collapse each subtree that does not lower the training error.",
)


def describe_task(analysis: Analysis) -> list[str]:
    tree, parameters = analysis.tree, analysis.parameters
    if parameters.algorithm == "optimal" or analysis.optimal_search:
        lines = _describe_optimal_search(analysis)
    else:
        lines = [*_describe_search(tree, parameters), *_describe_limits(parameters), *_describe_forced_splits(analysis)]
    lines += [*_describe_weights(tree), *_describe_pruning(tree, parameters)]
    if cutoff := tree.cutoff:
        label = format_value(tree.classes[cutoff.class_index])
        lines.append(f"A leaf predicts {label} if at least {format_percent(cutoff.value)} of its rows are {label}.")
    return lines


def _describe_optimal_search(analysis: Analysis) -> list[str]:
    lines = [
        f"Find the two-way tree of depth at most {analysis.parameters.max_depth} with the fewest training errors, "
        "and of those, the fewest leaves. Its splits need not have the highest gain."
    ]
    if not (analysis.optimal_search == "complete" or analysis.tree.is_optimal):
        lines.append("This tree is the best that the search found. It is not proven optimal for these rows.")
    return lines


def _describe_search(tree: Tree, parameters: TreeParameters) -> list[str]:
    lines = [
        f"Learn {describe_algorithm(tree)}. Of equal scores, the {parameters.tie_rule} one tried wins.",
        "Features are tried from left to right, and values in ascending order.",
    ]
    if parameters.criterion == "gain_ratio":
        lines.append(_GAIN_RATIO_RULE)
    if parameters.algorithm == "c45":
        return lines + [rule.format(min_row_count=max(parameters.min_samples_leaf, 2)) for rule in _C45_RULES]
    if not all(encoder.is_categorical for encoder in tree.encoders):
        condition = "x > m halfway between neighbouring values" if parameters.thresholds == "midpoint" else "x >= v"
        lines.append(f"A number feature asks {condition}.")
    if not parameters.is_multiway:
        ordered_encoders = [encoder for encoder in tree.encoders if encoder.is_ordered]
        lines += [
            f"{encoder.name} asks x >= v in the order {format_list(encoder.categories)}."
            for encoder in ordered_encoders
        ]
        if parameters.categories == "subsets":
            lines.append("A text feature may ask about any subset of its values.")
    if parameters.min_samples_leaf > 1:
        lines.append(f"A split needs two branches of {parameters.min_samples_leaf} rows or more.")
    return lines


def _describe_limits(parameters: TreeParameters) -> list[str]:
    lines = []
    if parameters.max_depth is not None:
        lines.append(f"The depth is at most {parameters.max_depth}.")
    if parameters.max_leaf_nodes is not None:
        lines.append(
            "Grow best-first: always split the leaf with the highest gain times its share of the rows, "
            f"up to {parameters.max_leaf_nodes} leaves."
        )
    if parameters.min_samples_split > 2:
        lines.append(f"A node needs {parameters.min_samples_split} rows to split.")
    if parameters.min_gain:
        lines.append(f"A split must gain at least {parameters.min_gain}.")
    return lines


def _describe_weights(tree: Tree) -> list[str]:
    lines = []
    if tree.dataset.weight_name is not None:
        lines.append(f"Each row counts as many rows as its {tree.dataset.weight_name} says. That column is no feature.")
    if (tree.class_weights != 1).any():
        weights = [
            f"{format_value(label)} by {weight:.4g}"
            for label, weight in zip(tree.classes, tree.class_weights, strict=True)
        ]
        lines.append(f"For impurity, gain and predictions, multiply the rows of {format_list(weights)}.")
    return lines


def _describe_pruning(tree: Tree, parameters: TreeParameters) -> list[str]:
    if parameters.algorithm == "c45" or parameters.pruning == "pessimistic":
        line = (
            "Then prune from the bottom up: collapse a node if the upper limit of its errors as a leaf, at confidence "
            f"{parameters.confidence:g}, is no worse than that of its subtree."
        )
        raising = (
            " A node's largest branch replaces it if that is better still." if parameters.algorithm == "c45" else ""
        )
        return [line + raising]
    if parameters.pruning == "reduced_error":
        return [
            "Grow the tree without the validation rows, which are marked in the table. Then repeatedly collapse the "
            "node that most lowers the error on them, as long as that error does not rise."
        ]
    if parameters.pruning == "auto":
        return ["The tree is then pruned automatically. The app's Prune page shows each decision."]
    if not parameters.ccp_alpha:
        return []
    cost = "the share of misclassified rows" if parameters.ccp_cost == "error" else "the impurity"
    line = (
        f"Then prune at α = {format_number(tree.alpha)}: collapse each subtree that lowers {cost} of the tree by at "
        "most α for each leaf that it adds."
    )
    if parameters.ccp_alpha != "auto":
        return [line]
    rule = "the one-standard-error rule" if parameters.ccp_rule == "one_se" else "the least error"
    return [f"{line} Cross-validation chose α by {rule}."]


def _describe_forced_splits(analysis: Analysis) -> list[str]:
    lines = []
    for path, split in analysis.forced_splits.items():
        if path not in analysis.tree.rejected_paths:
            node = analysis.tree.follow(path)
            location = f"Where {format_rule(node)}" if path else "At the root"
            lines.append(f"{location}, ask {node.question}" if split else f"{location}, stop.")
    return lines
