"""Renders ranked segments as HTML, for the Segments page and the report."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explorer.evaluation.segments import Segment, SegmentRanking, Verdict
from explorer.explanation.segments import format_lift, format_rate, format_test_interval, list_conditions
from explorer.formatting import format_count, format_percent, format_weight, truncate_text
from explorer.plotting.charts.gains import get_outcome_color
from explorer.web.templates import load_template

_VERDICT_SYMBOLS = {Verdict.HOLDS: "✓", Verdict.FAILS: "✗", Verdict.INCONCLUSIVE: "~", Verdict.UNTESTED: "?"}
_MAX_NAME_LENGTH = 60


def render_segment_list(
    ranking: SegmentRanking, segments: Sequence[Segment], is_selectable: bool, max_phrase_length: int = 200
) -> str:
    """Return the content of a `.segment-list` element. `segments` is any selection from `ranking`."""
    outcome, tree = ranking.outcome, ranking.outcome.tree
    ranks = {segment.node_id: rank for rank, segment in enumerate(ranking.segments, start=1)}
    # One scale for all of the ranking, so that paging and filtering never resize a bar.
    rates = [rate for segment in ranking.segments for rate in (segment.rate, segment.test_rate)]
    start, end = float(np.nanmin([0, *rates])), float(np.nanmax([0, *rates]))
    end = end if tree.is_regression else min(1.2 * end, 1)

    def format_position(rate: float) -> str:
        return f"{min(max((rate - start) / (end - start or 1), 0), 1):.2%}"

    def format_span(first_rate: float, second_rate: float) -> str:
        low, high = sorted((first_rate, second_rate))
        return f"left: {format_position(low)}; right: calc(100% - {format_position(high)})"

    is_grouped = list(segments) == sorted(segments, key=lambda segment: ranks[segment.node_id])
    first_small = next((segment for segment in segments if segment.is_small and is_grouped), None)
    rows = [
        {
            "node_id": segment.node_id,
            "rank": ranks[segment.node_id],
            "is_small": segment.is_small,
            "starts_small_group": segment is first_small,
            "conditions": [
                (truncate_text(name, _MAX_NAME_LENGTH), truncate_text(phrase, max_phrase_length))
                for name, phrase in list_conditions(tree.nodes[segment.node_id])
            ],
            "size": _describe_size(ranking, segment),
            "rate": format_rate(outcome, segment.rate),
            "lift": format_lift(segment.lift),
            "bar_style": format_span(0, segment.rate),
            "test_size": format_count(segment.test_row_count, "test row"),
            "test_rate": format_rate(outcome, segment.test_rate),
            "test_position": "" if math.isnan(segment.test_rate) else format_position(segment.test_rate),
            "interval": (interval := format_test_interval(outcome, segment)),
            "interval_style": interval and format_span(segment.test_rate_low, segment.test_rate_high),
            "verdict": segment.verdict,
        }
        for segment in segments
    ]
    return load_template(Path(__file__).with_suffix(".html")).render(
        rows=rows,
        rate_title="Mean" if tree.is_regression else "Rate",
        has_wide_rates=tree.is_regression,
        has_lift=outcome.has_ratios,
        has_test_rows=bool(ranking.test_row_count),
        overall_rate=format_rate(outcome, ranking.overall_rate),
        overall_position=format_position(ranking.overall_rate),
        color=get_outcome_color(outcome),
        symbols=_VERDICT_SYMBOLS,
        is_selectable=is_selectable,
    )


def _describe_size(ranking: SegmentRanking, segment: Segment) -> str:
    share = format_percent(segment.row_count / ranking.outcome.tree.root.weighted_row_count)
    test_size = f" · {format_weight(segment.test_row_count)} test" if ranking.test_row_count else ""
    return f"{format_count(segment.row_count, 'row')} ({share}){test_size} · id {segment.node_id}"
