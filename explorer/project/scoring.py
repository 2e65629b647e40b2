"""The queries and actions behind the Accuracy and Segments pages."""

import numpy as np

from explorer.errors import TableError
from explorer.evaluation.cutoff import ErrorCosts, build_cutoff_curve
from explorer.evaluation.evaluation_set import EvaluationSet, build_evaluation_set
from explorer.evaluation.gains import GainsCurve, compute_gains_curve
from explorer.evaluation.holdout import find_copies
from explorer.evaluation.segments import DIRECTIONS, Outcome, SegmentRanking, rank_segments, resolve_outcome
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.stages.split import TrainTestSplit
from explorer.project.stages.table import load_table
from explorer.project.state import Project
from explorer.tables.edited_table import EditedTable
from explorer.tree.tree import Tree


def find_test_set(analysis: Analysis) -> EvaluationSet | None:
    """Return None if there are no test rows, or if the tree cannot be evaluated on them."""
    return analysis.test_set if len(queries.get_scorable_test_rows(analysis)) else None


def get_training_set(analysis: Analysis) -> EvaluationSet:
    return _build_training_set(analysis.tree, analysis.split)


@cached
def _build_training_set(tree: Tree, split: TrainTestSplit) -> EvaluationSet:
    # Reduced-error pruning grows the tree on a part of the dataset.
    return build_evaluation_set(tree, split.table.frame.loc[tree.dataset.index[np.unique(tree.row_indices)]])


def get_displayed_set(analysis: Analysis) -> tuple[EvaluationSet, str]:
    """Return the test rows or, without them, the training rows; and which of the two they are."""
    test_set = find_test_set(analysis)
    return (test_set, "test rows") if test_set else (get_training_set(analysis), "training rows")


def is_split_by_groups(analysis: Analysis) -> bool:
    """Return whether the random draw kept copies of a row together."""
    state = analysis.state
    is_drawn = state.holdout.method == "share" and state.saved_test_row_ids is None
    return is_drawn and _has_copies(load_table(state.draw_spec, progress=analysis.progress), state.target_id)


@cached
def _has_copies(table: EditedTable, target_id: int) -> bool:
    return target_id in table.column_names and find_copies(table.frame, table.column_names[target_id]) is not None


# Segments


def get_outcome(analysis: Analysis) -> Outcome:
    if not analysis.tree.is_regression:
        return resolve_outcome(analysis.tree, analysis.positive_class)
    direction = analysis.state.positive_class
    return resolve_outcome(analysis.tree, direction if direction in DIRECTIONS else None)


def set_outcome(analysis: Analysis, label: object) -> Project:
    """Restate a cut-off and its costs for the other class, so that the predictions stay."""
    state, project = analysis.state, actions.set_positive_class(analysis.project, label)
    if not (cutoff := analysis.tree.cutoff):
        return project
    if str(label) == str(analysis.positive_class):
        return analysis.project
    error_costs = state.error_costs and (state.error_costs[1], state.error_costs[0])
    return project.replace_state(cutoff=round(1 - cutoff.value, 15), error_costs=error_costs)


def get_segment_ranking(analysis: Analysis) -> SegmentRanking:
    return _rank_segments(analysis.tree, get_outcome(analysis).label, find_test_set(analysis))


@cached
def _rank_segments(tree: Tree, label: object, test_set: EvaluationSet | None) -> SegmentRanking:
    return rank_segments(Outcome(tree, label), test_set)


def get_gains_curve(analysis: Analysis) -> GainsCurve:
    return _compute_gains_curve(get_outcome(analysis).label, get_displayed_set(analysis)[0])


@cached
def _compute_gains_curve(label: object, evaluation_set: EvaluationSet) -> GainsCurve:
    return compute_gains_curve(Outcome(evaluation_set.tree, label), evaluation_set)


# The cut-off


def get_cross_validated_score(analysis: Analysis) -> float | None:
    """Return the score of the predictions that the pages show, which follow the cut-off."""
    validation, tree = queries.get_cross_validation(analysis), analysis.tree
    if validation is None or not tree.cutoff or validation.probabilities is None:
        return validation.score if validation else None
    row_indices = np.flatnonzero(~np.isnan(validation.probabilities[:, 0]))
    is_correct = tree.choose_classes(validation.probabilities[row_indices]) == tree.dataset.target.values[row_indices]
    return float(np.average(is_correct, weights=tree.dataset.get_sample_weights(row_indices)))


def suggest_cutoff(analysis: Analysis) -> float:
    """Return the best cut-off for the out-of-fold probabilities of the training rows, at the project's costs."""
    validation, dataset = queries.get_cross_validation(analysis), analysis.dataset
    curve = None
    if validation and validation.probabilities is not None:
        class_index, weights = (
            get_outcome(analysis).class_index,
            dataset.get_sample_weights(np.arange(dataset.row_count)),
        )
        is_positive = dataset.target.class_indices == class_index
        curve = build_cutoff_curve(validation.probabilities[:, class_index], is_positive, weights)
    if curve is None:
        raise TableError("This tree cannot be cross-validated, so there is no suggested cut-off.")
    costs = analysis.state.error_costs
    return curve.find_best_cutoff(ErrorCosts(*costs) if costs else None)
