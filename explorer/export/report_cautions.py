"""The cautions that apply to a report."""

from explorer.evaluation.segments import Segment, SegmentRanking, Verdict
from explorer.evaluation.test_rows import describe_unknown_classes
from explorer.formatting import format_count, format_list, format_percent, quote_text
from explorer.project import queries, scoring
from explorer.project.analysis import Analysis

_MIN_TEST_ROW_COUNT = 100


def list_cautions(analysis: Analysis, ranking: SegmentRanking, listed_segments: list[Segment]) -> list[str]:
    """Return those that can invalidate the findings first."""
    return [
        *_list_validity_cautions(analysis, ranking, listed_segments),
        "These are patterns, not causes. They hold only for rows like these, and only if each condition is known "
        "before the outcome.",
        *_list_scope_cautions(analysis, ranking),
    ]


def _list_validity_cautions(analysis: Analysis, ranking: SegmentRanking, listed_segments: list[Segment]) -> list[str]:
    cautions, test_set = [], scoring.find_test_set(analysis)
    used_features = analysis.tree.used_features
    if leaking := [quote_text(name) for name in queries.get_leaking_features(analysis) if name in used_features]:
        cautions.append(f"{format_list(leaking)} alone can almost give the answer, and may be a record of it.")
    if test_set is None:
        cautions.append("No unseen rows checked these figures, so they are probably better than new rows will be.")
    elif test_set.weighted_row_count < _MIN_TEST_ROW_COUNT and len(test_set) < _MIN_TEST_ROW_COUNT:
        cautions.append(f"With only {format_count(test_set.weighted_row_count, 'test row')}, the check is rough.")
    if analysis.state.is_size_chosen_on_test_rows:
        cautions.append("The tree's size was chosen by looking at the test rows, so they flatter it.")
    ranks = [str(rank) for rank, segment in enumerate(listed_segments, start=1) if segment.verdict is Verdict.FAILS]
    if ranks:
        subject = f"Segments {format_list(ranks)} were" if len(ranks) > 1 else f"Segment {ranks[0]} was"
        cautions.append(f"{subject} clearly different on test rows. Plan on the test figure.")
    if test_set and (message := describe_unknown_classes(test_set)):
        cautions.append(message)
    return cautions


def _list_scope_cautions(analysis: Analysis, ranking: SegmentRanking) -> list[str]:
    cautions, tree, test_set = [], analysis.tree, scoring.find_test_set(analysis)
    if weight_name := analysis.roles.weight:
        cautions.append(f"Every count and rate is weighted by {quote_text(weight_name)}.")
    if tree.cutoff:
        label, cutoff = quote_text(str(tree.classes[tree.cutoff.class_index])), format_percent(tree.cutoff.value)
        cautions.append(f"The tree answers {label} wherever its rate is {cutoff} or more.")
    if test_set and test_set.copy_count:
        cautions.append(f"The check omits {format_count(test_set.copy_count, 'test row')} copied from training rows.")
    if small_count := sum(segment.is_small for segment in ranking.segments):
        cautions.append(f"Too small to rely on, and ranked last: {format_count(small_count, 'segment')}.")
    if missing_count := queries.count_missing_targets(analysis):
        cautions.append(f"The figures omit {format_count(missing_count, 'row')} with no {quote_text(tree.target)}.")
    if count := ranking.unassigned_test_row_count:
        cautions.append(f"No segment holds the {format_count(count, 'test row')} with a missing or new value.")
    return cautions
