"""The best gain of each feature at a node."""

from explorer.explanation.gain_bars import rank_features
from explorer.explanation.steps import Step
from explorer.plotting.charts.common import plot_bars
from explorer.plotting.theme import ACCENT_COLOR, NEUTRAL_COLOR, Figure
from explorer.tree.model.node import Node


def plot_feature_ranking(node: Node, step: Step) -> Figure:
    ranking = rank_features(node, step)
    bars, title = ranking.bars, ranking.title.lower()
    if len(bars) < ranking.total_count:
        title += f" ({len(bars)} of {ranking.total_count:,})"
    texts = [f"{bar.text} ★ best" if bar.is_best else bar.text for bar in bars]
    colors = [ACCENT_COLOR if bar.is_best else NEUTRAL_COLOR for bar in bars]
    return plot_bars([bar.label for bar in bars], [bar.gain for bar in bars], texts, title, colors)
