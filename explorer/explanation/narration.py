"""The sentence and the notes of a step."""

import math
from collections.abc import Iterator

import numpy as np

from explorer.explanation.steps import Note, NoteType, Step, StepPhase
from explorer.explanation.terms import (
    DEFINITIONS,
    format_distribution,
    format_prediction,
    get_impurity_name,
    is_gain_ratio_tree,
    quote_split,
)
from explorer.explanation.timeline import StepGranularity
from explorer.formatting import (
    MAX_LISTED_ITEMS,
    format_count,
    format_leaf_count,
    format_list,
    format_number,
    format_percent,
    format_weight,
    quote_text,
    truncate_text,
)
from explorer.tree.model.node import Node, StopReason
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.search import MAX_EXHAUSTIVE_CATEGORIES, NodeSearch, SplitCandidate

_ORDERED_SUBSETS_NOTE = Note(
    NoteType.ORDERED_SUBSETS,
    f"With over {MAX_EXHAUSTIVE_CATEGORIES} values and more than two classes, subsets are tried only along one order "
    "of the values, by their share of the commonest class.",
)
_NO_GAIN_NOTE = Note(
    NoteType.NO_GAIN, "CART stops when nothing gains. ID3 would go on, and you can force a question under My split."
)


def build_sentence(node: Node, step: Step) -> str:
    if step.phase == StepPhase.START:
        impurity = f"{get_impurity_name(node.tree)} {format_number(node.impurity)}"
        return f"{_describe_rows(node)} ({step.node.distribution}) have {impurity}: which question lowers it most?"
    if step.phase == StepPhase.EVALUATE:
        return _describe_evaluation(step)
    if node.is_leaf:
        return f"{_describe_stop_reason(node, step)}, so this is a leaf that predicts {format_prediction(node)}."
    return _describe_winner(node, step)


def build_notes(node: Node, search: NodeSearch, step: Step, split_node: Node | None) -> Iterator[Note]:
    """Yield the notes of `step` in display order. `split_node` is the node that `step.split` summarizes."""
    if step.phase == StepPhase.START:
        yield from (Note(NoteType.DEFINITION, text) for text in list_definitions(node.tree))
        return
    current = step.current
    if node.stop_reason == StopReason.PRUNED:
        yield Note(NoteType.PRUNING, _describe_pruning(node))
    else:
        if current and step.ties:
            yield from _build_tie_notes(node, step, current)
        if current and is_gain_ratio_tree(node.tree):
            yield Note(NoteType.GAIN_RATIO, _describe_gain_ratio_rule(search, step, current))
        if current and (
            penalty := search.search_feature(current.feature_index).penalty if node.tree.blends_missing else 0
        ):
            text = f"C4.5 charges a number {format_number(penalty)} for having many thresholds to choose from."
            yield Note(NoteType.THRESHOLD_PENALTY, text)
        if split_node:
            yield from build_split_notes(split_node)
    if current and len(node.counts) > 2 and _is_ordered_subset(search, current):
        yield _ORDERED_SUBSETS_NOTE
    if node.stop_reason == StopReason.NO_GAIN and not node.tree.parameters.is_multiway:
        yield _NO_GAIN_NOTE
    if node.is_leaf and np.count_nonzero(node.fit_totals == node.fit_totals.max(initial=0)) > 1:
        text = f"The commonest classes tie, and {format_prediction(node)} comes first in sorted order."
        yield Note(NoteType.CLASS_TIE, text)


def list_definitions(tree: TreeModel) -> list[str]:
    return [DEFINITIONS[get_impurity_name(tree)], DEFINITIONS["gain"]]


def build_split_notes(split_node: Node) -> list[Note]:
    """Describe the branches of `split_node`, and which of them receives the missing values."""
    split = split_node.split
    assert split
    labels, children = list(split_node.children), list(split_node.children.values())
    descriptions = [
        f"{truncate_text(label, 30)} ({format_distribution(child, 3)})"
        for label, child in zip(labels[:MAX_LISTED_ITEMS], children, strict=False)
    ]
    notes = [Note(NoteType.BRANCHES, f"Branches: {format_list(descriptions, len(labels))}.")]
    if split_node.has_training_missing and not split.is_missing_test:
        assert split_node.feature_index is not None
        missing_weight = count_missing_rows(split_node, split_node.feature_index)
        missing_count = f"{format_weight(missing_weight)} of {format_weight(split_node.weighted_row_count)}"
        if split_node.tree.blends_missing:
            fractions = [format_percent(fraction) for fraction in split_node.branch_fractions[:MAX_LISTED_ITEMS]]
            fractions = fractions[::-1] if split.is_threshold else fractions
            routing = f"go down every branch in fractions: {format_list(fractions, len(labels))}"
        elif split.is_threshold:
            assert split_node.missing_branch_index is not None
            routing = f"answer {labels[split_node.missing_branch_index]}, the side where they gain most"
        else:
            routing = "get a branch of their own" if split.is_multiway else "answer False"
        notes.append(Note(NoteType.MISSING_VALUES, f"Rows with a missing {split.column} ({missing_count}) {routing}."))
    if not split_node.tree.is_regression and split_node.gain and len({child.prediction for child in children}) == 1:
        text = (
            f"Every branch predicts {format_prediction(children[0])}, yet the split gains: "
            "it sharpens the probabilities and can set up later splits."
        )
        notes.append(Note(NoteType.SAME_PREDICTION, text))
    return notes


def count_missing_rows(node: Node, feature_index: int) -> float:
    is_missing = np.isnan(node.tree.dataset.feature_values[feature_index][node.row_indices])
    return float(node.row_weights[is_missing].sum())


def compare_with_best(split_node: Node, best: SplitCandidate | None, is_optimal_search: bool = False) -> str:
    """Return a clause that compares the forced split at `split_node` with the greedy search's `best` candidate."""
    search_name = "greedy search" if is_optimal_search else "search"
    if best is None:
        return f"gains {format_number(split_node.gain)}"
    if is_gain_ratio_tree(split_node.tree):
        verb, score, best_score = "has a gain ratio of", split_node.gain_ratio, best.gain_ratio
    else:
        verb, score, best_score = "gains", split_node.gain, best.gain
    clause = f"{verb} {format_number(score)}"
    if split_node.split == best.split:
        return f"{clause}, and is the {search_name}'s own choice"
    if math.isclose(score, best_score):
        return f"{clause}, as much as {quote_split(best.split)}"
    difference = f"{format_number(abs(best_score - score))} {'less' if score < best_score else 'more'}"
    return f"{clause}: {difference} than the {search_name}'s {quote_split(best.split)}"


def describe_guess(node: Node, guess: SplitCandidate, step: Step) -> str:
    """Return the sentence that precedes the decision `step` when the user guessed the feature of `guess`."""
    if step.best and guess.feature_index == step.best.feature_index:
        return "You guessed the best column."
    score = f"gains {format_number(guess.gain)}"
    if not math.isnan(guess.gain_ratio):
        score = f"has a gain ratio of {format_number(guess.gain_ratio)}"
    return f"Your guess, {quote_text(str(guess.split.column))}, {score}."


def _describe_rows(node: Node) -> str:
    return f"{'These' if node.depth else 'The'} {format_count(node.weighted_row_count, 'row')}"


def _describe_stop_reason(node: Node, step: Step) -> str:
    parameters, best = node.tree.parameters, step.best
    match node.stop_reason:
        case StopReason.PURE if node.weighted_row_count == 1:
            return "Only one row is left"
        case StopReason.PURE:
            return f"{_describe_rows(node)} {'have one value' if node.tree.is_regression else 'are one class'}"
        case StopReason.MAX_DEPTH:
            return f"The depth limit of {parameters.max_depth} is reached"
        case StopReason.MIN_SAMPLES_SPLIT if not node.tree.blends_missing:
            return f"{_describe_rows(node)} are fewer than the {parameters.min_samples_split:,} needed to split"
        case StopReason.NO_CANDIDATE | StopReason.MIN_SAMPLES_SPLIT if node.tree.blends_missing:
            return f"No question leaves {max(parameters.min_samples_leaf, 2):,} rows in each of two branches"
        case StopReason.NO_GAIN if node.tree.blends_missing:
            return "No question has a gain that C4.5 accepts"
        case StopReason.NO_CANDIDATE if parameters.min_samples_leaf > 1:
            return f"No question leaves {parameters.min_samples_leaf:,} rows in each of two branches"
        case StopReason.NO_CANDIDATE:
            return f"{_describe_rows(node)} are alike in every feature"
        case StopReason.NO_GAIN:
            return f"No question lowers the {get_impurity_name(node.tree)}"
        case StopReason.MAX_LEAF_NODES:
            return f"The limit of {format_leaf_count(parameters.max_leaf_nodes or 0)} is reached"
        case StopReason.COLLAPSED:
            return "Splitting further would not lower the number of training errors"
        case StopReason.RAISED:
            return "Subtree raising moved more rows here"
        case StopReason.MIN_GAIN:
            best_gain = f"the best gain, {format_number(best.gain)}," if best else "the best gain"
            return f"Here {best_gain} is under the minimum of {parameters.min_gain:g}"
        case StopReason.PRUNED:
            split = best.split if best and not node.unpruned_node.is_forced else node.unpruned_node.split
            subtree = f"“{split}” and its {format_leaf_count(node.unpruned_node.leaf_count)}"
            return f"Pruning removed {subtree} as not worth their size"
        case _ if step.is_optimal_search:
            return "The optimal search found that no split here saves an error"
        case _:
            return "You chose to stop here"


def _describe_evaluation(step: Step) -> str:
    current, runner_up = step.current, step.runner_up
    assert current
    subject = quote_split(current.split)
    if step.granularity == StepGranularity.FEATURE and current.candidate_count > 1:
        subject = f"The best of this column's {current.candidate_count:,} candidates, {subject},"
    clause = f"{subject} gains {format_number(current.gain)}"
    if runner_up is None:
        return f"{clause}: the one to beat."
    if step.ties:
        return f"{clause}: a tie with {quote_split(runner_up.split)}."
    if current.gain > runner_up.gain:
        return f"{clause}: the best so far."
    return f"{clause}, less than {quote_split(runner_up.split)} at {format_number(runner_up.gain)}."


def _describe_winner(node: Node, step: Step) -> str:
    assert node.split
    subject, winner, runner_up = quote_split(node.split), step.best, step.runner_up
    if node.is_forced or winner is None:
        chooser = "The optimal search" if step.is_optimal_search else "You"
        return f"{chooser} chose {subject}, which {compare_with_best(node, winner, step.is_optimal_search)}."
    is_gain_ratio = is_gain_ratio_tree(node.tree)

    def format_candidate_score(candidate: SplitCandidate) -> str:
        return format_number(candidate.gain_ratio if is_gain_ratio else candidate.gain)

    score = f"a {'gain ratio' if is_gain_ratio else 'gain'} of {format_candidate_score(winner)}"
    # On a binary feature, a split always ties with its complement. Only the notes report that.
    is_complement_tie = [split.column for split in step.ties] == [winner.split.column] and step.equivalent_ties
    if step.ties and not is_complement_tie:
        return f"{subject} wins a tie, with {score}."
    if runner_up is None:
        return f"{subject} wins with {score}."
    return (
        f"{subject} wins with {score}, ahead of {quote_split(runner_up.split)} at {format_candidate_score(runner_up)}."
    )


def _describe_pruning(node: Node) -> str:
    if node.collapse_alpha is None or not node.tree.alpha:
        return "The Prune page shows the arithmetic."
    cost_name = "error rate" if node.tree.parameters.ccp_cost == "error" else get_impurity_name(node.tree)
    return (
        f"Pruning charges {format_number(node.tree.alpha)} for each leaf, and these lowered the tree's "
        f"{cost_name} by at most {format_number(node.collapse_alpha)} each."
    )


def _build_tie_notes(node: Node, step: Step, current: SplitCandidate) -> Iterator[Note]:
    ties = format_list([quote_split(split) for split in step.ties], step.tie_count)
    yield Note(
        NoteType.TIE, f"It ties with {ties}. Of equal gains, the {node.tree.parameters.tie_rule} one tried wins."
    )
    if step.equivalent_ties:
        splits = format_list([quote_split(split) for split in (current.split, *step.equivalent_ties)])
        yield Note(NoteType.TIE, f"{splits} make the same split of these rows.")


def _describe_gain_ratio_rule(search: NodeSearch, step: Step, current: SplitCandidate) -> str:
    if step.phase == StepPhase.EVALUATE:
        return f"{DEFINITIONS['gain ratio']} Ratios are compared once every column has entered its best."
    # A score of -inf marks a candidate whose gain is below the mean.
    ineligible = [
        f"{quote_split(candidate.split)} ({format_number(candidate.gain_ratio)})"
        for candidate, score in zip(step.feature_bests, search.scores, strict=True)
        if score == -math.inf and candidate.gain_ratio > current.gain_ratio
    ]
    minimum = f"the columns' mean gain of {format_number(search.mean_gain)}"
    if ineligible:
        return f"A higher ratio is not enough for {format_list(ineligible)}: a question must also reach {minimum}."
    return f"Only questions that reach {minimum} compete on ratio."


def _is_ordered_subset(search: NodeSearch, candidate: SplitCandidate) -> bool:
    return candidate.split.is_subset and search.search_feature(candidate.feature_index).uses_ordered_subsets
