"""The sentence and the notes for each step of a pruner."""

from typing import NamedTuple

from explorer.explanation.pruning.arithmetic import compute_link_alpha
from explorer.explanation.pruning.timeline import PruningTimeline
from explorer.explanation.terms import format_distribution, format_prediction, get_impurity_name, quote_split
from explorer.formatting import (
    format_count,
    format_leaf_count,
    format_list,
    format_number,
    format_percent,
    format_weight,
    quote_text,
)
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.alpha_selection import CrossValidatedPruner
from explorer.tree.pruning.c45 import C45Pruner, RaisingTrace
from explorer.tree.pruning.cost_complexity import CostComplexityPruner
from explorer.tree.pruning.pessimistic import PessimisticPruner
from explorer.tree.pruning.reduced_error import ReducedErrorPruner
from explorer.tree.pruning.subtree_raising import ERROR_MARGIN
from explorer.tree.pruning.trace import PruningStep


class PruningNarration(NamedTuple):
    caption: str
    sentence: str
    notes: list[str]


def get_error_name(tree: TreeModel) -> str:
    return "mean squared error" if tree.is_regression else "error"


def format_error(tree: TreeModel, error: float) -> str:
    return format_number(error) if tree.is_regression else format_percent(round(error, 12))


def format_alpha(alpha: float) -> str:
    return f"{alpha:,.0f}" if 1_000 <= alpha < 1e15 else f"{alpha:.3g}"


def get_cost_title(timeline: PruningTimeline) -> str:
    """Name the unit of the arithmetic."""
    tree = timeline.tree
    match timeline.pruner:
        case CostComplexityPruner(cost="error") if not tree.is_regression:
            return "Cost R: the share of all training rows that are misclassified here"
        case CostComplexityPruner():
            return f"Cost R: share of the training rows × {get_impurity_name(tree)}"
        case ReducedErrorPruner():
            return f"{'Squared error' if tree.is_regression else 'Errors'} on the validation rows that reach the node"
        case PessimisticPruner() | C45Pruner():
            return "Estimated errors: rows × upper limit U(errors, rows)"
    return "Cost in squared error" if tree.is_regression else "Cost in bits"


def describe_start(timeline: PruningTimeline) -> PruningNarration:
    tree = timeline.tree
    if tree.root.is_leaf:
        note = "Allow a larger tree in the sidebar, or add features on Data."
        return PruningNarration("Before pruning", "The tree is one leaf, so there is nothing to prune.", [note])
    match timeline.pruner:
        case CostComplexityPruner() if timeline.is_preview:
            reason = "Cross-validation keeps them all" if timeline.is_full_tree_best else "It is not pruned"
            plan = f"{reason}. Step through to see what each weakest link would cost."
        case CostComplexityPruner(alpha=alpha):
            plan = f"Each leaf is charged α = {format_alpha(alpha)}, and the weakest links go first."
        case ReducedErrorPruner(validation_rows=rows):
            plan = (
                f"Each split must now help on {format_count(len(rows.weights), 'validation row')} that it has not seen."
            )
        case PessimisticPruner():
            plan = "From the bottom up, each split must lower a pessimistic estimate of the errors."
        case C45Pruner():
            plan = "From the bottom up, C4.5 keeps each split, collapses it, or raises its largest branch."
        case _:
            plan = "From the bottom up, each split must save more than it costs."
    sentence = f"The grown tree has {format_leaf_count(tree.leaf_count)}. {plan}"
    return PruningNarration("Before pruning", sentence, _list_method_notes(timeline))


def describe_decision(timeline: PruningTimeline, step_index: int, node: Node) -> PruningNarration:
    step = timeline.trace[step_index]
    assert node.split is not None
    caption = (
        f"{format_leaf_count(int(timeline.leaf_counts[step_index]))} now · testing a node at depth {node.depth} with "
        f"{format_count(node.weighted_row_count, 'training row')} ({format_distribution(node)})"
    )
    subject = quote_split(node.split)
    notes = _list_method_notes(timeline)[:1]
    if step.action == "raise":
        return PruningNarration(caption, _describe_raising(timeline, step_index, node), [_RAISING_NOTE, *notes])
    if step.action == "collapse":
        prediction = format_prediction(node) if node.tree.is_regression else quote_text(format_prediction(node))
        notes.insert(0, f"Its {format_leaf_count(step.subtree_leaf_count)} become one, which predicts {prediction}.")
        return PruningNarration(caption, f"Collapse {subject}: {_describe_reason(timeline, step)}.", notes)
    if timeline.is_protected(step):
        return PruningNarration(caption, f"Keep {subject}: you chose this split, or a node below it.", notes)
    return PruningNarration(caption, f"Keep {subject}: {_describe_reason(timeline, step)}.", notes)


def describe_result(timeline: PruningTimeline) -> PruningNarration:
    tree, leaf_count = timeline.tree, int(timeline.leaf_counts[-1])
    changes = [
        f"{name} {format_error(tree, errors[0])} → {format_error(tree, errors[-1])}"
        for name, errors in timeline.errors.items()
    ]
    notes = [f"{get_error_name(tree).capitalize()}: {format_list(changes)}."]
    if timeline.is_preview:
        sentence = f"The path ends at {format_leaf_count(leaf_count)}. "
        sentence += f"Your tree keeps all {tree.leaf_count:,} unless you stop at one of these steps."
        return PruningNarration("The end of the path", sentence, notes)
    if leaf_count == tree.leaf_count:
        sentence = f"Every split passes its test, so all {format_leaf_count(leaf_count)} stay."
    else:
        sentence = (
            f"Pruning keeps {leaf_count:,} of the {format_leaf_count(tree.leaf_count)}. Every page uses this tree."
        )
    return PruningNarration("After pruning", sentence, [*notes, *_list_method_notes(timeline)[1:2]])


_RAISING_NOTE = "The rows of the other branches go down the raised one, which is then tested again."


def _describe_raising(timeline: PruningTimeline, step_index: int, node: Node) -> str:
    assert isinstance(timeline.trace, RaisingTrace) and node.split is not None
    step = timeline.trace.steps[step_index]
    raised_split = timeline.tree.get_split(step.raised_child_id)
    return (
        f"Raise {quote_split(raised_split)} in place of {quote_split(node.split)}: "
        f"{step.raised_estimate:,.2f} estimated errors, against {step.subtree_estimate:,.2f}."
    )


def _describe_reason(timeline: PruningTimeline, step: PruningStep) -> str:
    is_kept, is_regression = step.action == "keep", timeline.tree.is_regression
    match timeline.pruner:
        case CostComplexityPruner(alpha=alpha):
            saving = f"saves {format_alpha(compute_link_alpha(step))} for each leaf that it adds"
            if is_kept:
                return f"it {saving}, more than α = {format_alpha(alpha)}"
            limit = "" if timeline.is_preview else f", no more than α = {format_alpha(alpha)}"
            return f"this weakest link {saving}{limit}"
        case ReducedErrorPruner():
            format_loss = format_number if is_regression else format_weight
            name = "validation squared error" if is_regression else "validation errors"
            if format_loss(step.leaf_cost) == format_loss(step.subtree_cost) and not is_kept:
                return f"a leaf does as well, with {name} at {format_loss(step.leaf_cost)}"
            verb = "would raise" if is_kept else "lowers"
            return f"a leaf {verb} {name} from {format_loss(step.subtree_cost)} to {format_loss(step.leaf_cost)}"
        case PessimisticPruner() | C45Pruner():
            return f"{step.leaf_cost:,.2f} estimated errors as a leaf, against {step.subtree_cost:,.2f} with the split"
    if is_regression:
        return (
            f"it costs {format_number(step.leaf_cost)} as a leaf, and {format_number(step.subtree_cost)} with the split"
        )
    return f"it costs {step.leaf_cost:,.1f} bits as a leaf, and {step.subtree_cost:,.1f} with the split"


def _list_method_notes(timeline: PruningTimeline) -> list[str]:
    """The first note defines the arithmetic, and is shown at every decision."""
    tree = timeline.tree
    match timeline.pruner:
        case CostComplexityPruner() as pruner:
            notes = ["The weakest link is the split with the least (R as a leaf − R of its leaves) / (leaves − 1)."]
            if isinstance(pruner, CrossValidatedPruner):
                notes.append(f"α was chosen by {pruner.curve.method}, with no test row. The α table has the figures.")
            return notes
        case ReducedErrorPruner():
            return [
                "The collapse that helps most on the validation rows goes first, until every collapse would hurt.",
                "A third of the training rows validate, and the tree is grown on the others. No test row is used.",
            ]
        case PessimisticPruner(confidence=confidence) | C45Pruner(confidence=confidence):
            notes = [f"U is a pessimistic error rate: if it were true, so few errors would have chance {confidence:g}."]
            if isinstance(timeline.pruner, C45Pruner):
                notes[0] += f" The smaller tree wins unless it is over {ERROR_MARGIN} errors worse."
            return [*notes, "Small leaves have high limits. A lower confidence prunes more."]
    terms = timeline.description_length
    if tree.is_regression:
        return [
            "A leaf costs rows × variance. A split costs more the more candidates it beat, and at least half the "
            "root's variance. Keep adds its branches.",
            "The best of many candidates lowers the variance even of pure noise, and the charge cancels that.",
        ]
    return [
        f"A leaf costs rows × entropy + errors × {terms.error_bits:.2f} + the bits that name its class. "
        "A split costs more the more candidates it beat. Keep adds its branches.",
        "An error costs more in a table whose classes are predictable, and nearly nothing in pure noise.",
    ]
