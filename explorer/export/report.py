"""A one-page report for a reader who does not know decision trees, as self-contained HTML."""

import math
from pathlib import Path

from explorer.evaluation.gains import ROW_SHARES, GainsCurve
from explorer.evaluation.metrics import ClassificationMetrics, compute_metrics
from explorer.evaluation.segments import Outcome, Segment, SegmentRanking, Verdict
from explorer.explanation.segments import (
    describe_gains,
    describe_ranking,
    format_rate,
    get_rate_name,
    list_conditions,
)
from explorer.export.report_cautions import list_cautions
from explorer.export.report_tree import build_tree_boxes
from explorer.formatting import format_count, format_percent, quote_text, truncate_text
from explorer.plotting.charts.gains import get_outcome_color
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.web import assets
from explorer.web.segment_list import render_segment_list
from explorer.web.templates import load_template

_MAX_SEGMENT_COUNT = 5
_MAX_PHRASE_LENGTH = 90
_MAX_CAUTION_COUNT = 6
# The list, the tree and the cautions share the text lines that the fixed parts leave on one page.
_PAGE_LINE_COUNT = 42
_MIN_CAUTION_LINE_COUNT = 10
_MIN_TREE_LINE_COUNT, _MAX_TREE_LINE_COUNT = 11, 22
_LINES_PER_TREE_BOX = 1.75
_RULE_LINE_LENGTH, _CAUTION_LINE_LENGTH = 58, 50


def to_report(analysis: Analysis, top_percent: int = 10) -> str:
    """The report quotes the gains of the top `top_percent` of the test rows. It holds no table rows."""
    if not 1 <= top_percent <= len(ROW_SHARES):
        raise ValueError(f"top_percent must be in the range [1, {len(ROW_SHARES)}]; got {top_percent}.")
    ranking = scoring.get_segment_ranking(analysis)
    segments, box_count = _fit_to_page(analysis, ranking)
    curve = scoring.get_gains_curve(analysis) if ranking.test_row_count and len(ranking.segments) > 1 else None
    return load_template(Path(__file__).with_suffix(".html")).render(
        question=_format_question(ranking.outcome),
        source=_describe_source(analysis, ranking),
        answer=describe_ranking(ranking),
        color=get_outcome_color(ranking.outcome),
        list_note=_describe_list(ranking),
        list_markup=render_segment_list(ranking, segments, is_selectable=False, max_phrase_length=_MAX_PHRASE_LENGTH),
        list_stylesheet=(Path(assets.__file__).parent / "static" / "segments.css").read_text("utf-8"),
        tree_root=build_tree_boxes(ranking.outcome, segments, box_count),
        rate_name=get_rate_name(ranking.outcome),
        gains=_build_gains_chart(curve, top_percent - 1) if curve and curve.has_ratios else None,
        validation=_describe_validation(analysis, segments, curve, top_percent - 1),
        cautions=list_cautions(analysis, ranking, segments)[:_MAX_CAUTION_COUNT],
    )


def _fit_to_page(analysis: Analysis, ranking: SegmentRanking) -> tuple[list[Segment], int]:
    """Return the segments to list, and the number of tree boxes that fit from top to bottom."""
    candidates = (ranking.select_leaders() or ranking.segments)[:_MAX_SEGMENT_COUNT]
    cautions = list_cautions(analysis, ranking, candidates)[:_MAX_CAUTION_COUNT]
    caution_line_count = sum(math.ceil(len(caution) / _CAUTION_LINE_LENGTH) + 0.2 for caution in cautions)
    free_line_count = _PAGE_LINE_COUNT - max(caution_line_count, _MIN_CAUTION_LINE_COUNT)
    segments: list[Segment] = []
    for segment in candidates:
        conditions = list_conditions(analysis.tree.nodes[segment.node_id])
        length = sum(len(f"{name} {phrase[:_MAX_PHRASE_LENGTH]} and ") for name, phrase in conditions)
        line_count = math.ceil(length / _RULE_LINE_LENGTH) + 1.3
        if segments and free_line_count - line_count < _MIN_TREE_LINE_COUNT:
            break
        segments.append(segment)
        free_line_count -= line_count
    return segments, max(int(min(free_line_count, _MAX_TREE_LINE_COUNT) / _LINES_PER_TREE_BOX), 2)


def _format_question(outcome: Outcome) -> str:
    target = truncate_text(str(outcome.tree.target), 40)
    if outcome.tree.is_regression:
        return f"Which groups have the {outcome.label}est {target}?"
    return f"In which groups is {target} most often {quote_text(str(outcome.label))}?"


def _describe_source(analysis: Analysis, ranking: SegmentRanking) -> str:
    training_rows = format_count(analysis.tree.root.weighted_row_count, "training row")
    sentence = f"From {quote_text(analysis.state.table.source.name)}. The groups were found in {training_rows}"
    if not ranking.test_row_count:
        return f"{sentence}."
    return (
        f"{sentence}, then checked on {format_count(ranking.test_row_count, 'test row')} that played no part in that."
    )


def _describe_list(ranking: SegmentRanking) -> str:
    sentences = [
        f"A segment is a group of rows that meet the same conditions; the tree has {len(ranking.segments):,}.",
        f"The bar is its {get_rate_name(ranking.outcome)}.",
    ]
    if ranking.outcome.has_ratios:
        sentences.append("Lift is that divided by the overall figure.")
    if ranking.test_row_count:
        sentences.append("The dot is the figure on test rows, and its line is the margin of error.")
    return " ".join(sentences)


def _build_gains_chart(curve: GainsCurve, index: int) -> dict[str, object]:
    """Coordinates are percentages, with y downward."""
    points = [(100 * x, 100 * (1 - y)) for x, y in zip(ROW_SHARES, curve.captured_shares, strict=True)]
    point_list = " ".join(f"{x:.0f},{y:.1f}" for x, y in [(0, 100), *points])
    return {"points": point_list, "x": f"{points[index][0]:.0f}", "y": f"{points[index][1]:.1f}"}


def _describe_validation(
    analysis: Analysis, segments: list[Segment], curve: GainsCurve | None, index: int
) -> list[str]:
    if not (test_set := scoring.find_test_set(analysis)):
        return ["It has not been checked: there are no test rows."]
    outcome, metrics, sentences = scoring.get_outcome(analysis), compute_metrics(test_set), []
    if curve:
        if curve.has_ratios or outcome.tree.is_regression:
            sentences.append(describe_gains(curve, index))
        holding_count = sum(segment.verdict is Verdict.HOLDS for segment in segments)
        sentences.append(f"Listed segments that hold up: {holding_count} of {len(segments)}.")
    if isinstance(metrics, ClassificationMetrics):
        sentences.append(
            f"The tree's answer is right for {format_percent(metrics.accuracy)} of the test rows. Always answering "
            f"{quote_text(str(metrics.baseline_class))} is right for {format_percent(metrics.baseline_accuracy)}."
        )
    else:
        sentences.append(
            f"The tree's estimate for a test row is off by {format_rate(outcome, metrics.tree_errors.mae)} on average. "
            f"Always answering the overall mean is off by {format_rate(outcome, metrics.baseline_errors.mae)}."
        )
    return sentences
