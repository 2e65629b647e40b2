"""Step construction shared by the explanation and chart tests."""

from explorer.explanation.timeline import LAST_OFFSET, StepGranularity, Timeline
from explorer.explanation.traces import build_step
from explorer.tree.search import NodeSearch


def build_node_step(node, offset=LAST_OFFSET, granularity=StepGranularity.FEATURE):
    return build_step(node, NodeSearch(node), offset, granularity)


def list_steps(tree, granularity):
    timeline = Timeline(tree, granularity)
    positions = map(timeline.locate_step, range(1, len(timeline) + 1))
    return [build_node_step(tree.nodes[node_id], offset, granularity) for node_id, offset in positions]
