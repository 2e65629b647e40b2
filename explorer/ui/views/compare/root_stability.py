"""How often each split wins the root when the training rows are resampled."""

from collections import Counter

from explorer.plotting.charts.common import plot_bars
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR
from explorer.project import queries
from explorer.project.analysis import Analysis
from explorer.ui.widgets import text
from explorer.ui.widgets.chart import render_chart

_MAX_BAR_COUNT = 12


def render_root_stability(analysis: Analysis) -> None:
    split_counts = queries.get_root_split_counts(analysis)
    feature_counts = Counter(split.column if split else None for split in split_counts.elements())
    top_feature, win_count = feature_counts.most_common(1)[0]
    subject = "No split at all" if top_feature is None else f"A question about {top_feature}"
    text.render_headline(
        f"{subject} wins the root in {win_count} of {split_counts.total()} resamples.",
        "Each resample is a random half of the training rows. A root that often changes won by luck.",
    )
    top_counts = dict(split_counts.most_common(_MAX_BAR_COUNT))
    names, labels, colors = [], [], []
    for split, count in top_counts.items():
        # Compared as text, which ignores the branch for missing values.
        is_current = str(split) == analysis.tree.root.question
        names.append(split.condition_text if split else "no split")
        labels.append(f"{count} ★ this tree's" if is_current else str(count))
        colors.append(ACCENT_COLOR if is_current else NEUTRAL_COLOR)
    title = "resamples won"
    if len(top_counts) < len(split_counts):
        title += f" ({len(top_counts)} of {len(split_counts)} questions)"
    figure = plot_bars(names, list(top_counts.values()), labels, title, colors)
    render_chart(figure, "root", "max(300px, 100vh - 240px)")
