"""The frames that `static/prune_player.js` shows: the grown tree, one frame for each decision, and the result."""

from dataclasses import dataclass

from explorer.explanation.pruning import narration
from explorer.explanation.pruning.arithmetic import build_pruning_formulas
from explorer.explanation.pruning.timeline import PruningTimeline, Snapshot
from explorer.formatting import format_leaf_count
from explorer.plotting.charts.error_curves import build_cursor_trace, plot_pruning_errors
from explorer.web.formulas import build_formula_payload
from explorer.web.payloads import Payload
from explorer.web.tree_payload import build_compact_tree_payload

PRUNE_AT_STEP_ACTION = "prune_at_step"

_CHART_KEY = "chart"
# A tree up to this size is drawn once, so that its nodes stay in position while it shrinks.
_MAX_FIXED_LEAF_COUNT = 12
# Any larger tree is drawn as it is at each step: its largest branches, and the path to the split under test.
_VISIBLE_LEAF_COUNT = 5


@dataclass(frozen=True)
class PruningLesson:
    timeline: PruningTimeline

    @property
    def step_count(self) -> int:
        return len(self.timeline.trace) + 2 if len(self.timeline.trace) else 1

    def build_frame(self, step_number: int) -> Payload:
        timeline, step_index = self.timeline, max(step_number - 2, 0)
        snapshot = timeline.get_snapshot(step_index)
        node = snapshot.node if step_number > 1 else None
        if node:
            text = narration.describe_decision(timeline, step_index, node)
        else:
            text = narration.describe_start(timeline) if step_number == 1 else narration.describe_result(timeline)
        tree_key, tree_state = self._build_tree_state(step_number, snapshot)
        # A marked node's descendants are drawn as removed, which is untrue of a raised branch.
        is_collapsing = node is not None and timeline.trace[step_index].action == "collapse"
        return text._asdict() | {
            "buttons": self._list_buttons(step_number, step_index),
            "resourceKeys": [tree_key, _CHART_KEY],
            "treeKey": tree_key,
            "treeState": tree_state | {"markedIds": [tree_state["currentId"]] if is_collapsing else []},
            "chartKey": _CHART_KEY,
            "cursorTrace": build_cursor_trace(timeline, step_index),
            "formulaTitle": narration.get_cost_title(timeline) if node else "",
            "formulas": build_formula_payload(build_pruning_formulas(timeline, step_index)) if node else [],
        }

    def build_resource(self, key: str) -> Payload:
        if key == _CHART_KEY:
            figure = plot_pruning_errors(self.timeline)
            for trace in figure["data"]:
                trace["customdata"] = [index + 2 if index else 1 for index in trace["customdata"]]
            return figure
        layout, _, number = key.partition(":")
        if layout == "fixed":
            return build_compact_tree_payload(self.timeline.get_snapshot(int(number)).tree, (), _MAX_FIXED_LEAF_COUNT)
        tree, node = self.timeline.build_current_tree(self.timeline.get_snapshot(max(int(number) - 2, 0)))
        required_nodes = [tree.nodes[node.child_ids[0]]] if node and int(number) > 1 else []
        is_small = tree.leaf_count <= _MAX_FIXED_LEAF_COUNT
        return build_compact_tree_payload(tree, required_nodes, tree.leaf_count if is_small else _VISIBLE_LEAF_COUNT)

    def _build_tree_state(self, step_number: int, snapshot: Snapshot) -> tuple[str, Payload]:
        """Return the key of the diagram, and the viewer's state."""
        is_fixed = snapshot.tree.leaf_count <= _MAX_FIXED_LEAF_COUNT
        node = snapshot.node if is_fixed else self.timeline.build_current_tree(snapshot)[1]
        state: Payload = {"currentId": node.id if node and step_number > 1 else None}
        if is_fixed:
            return f"fixed:{snapshot.first_step_index}", state | {"prunedIds": snapshot.collapsed_ids.tolist()}
        return f"step:{step_number}", state

    def _list_buttons(self, step_number: int, step_index: int) -> list[Payload]:
        if step_number == 1 or not self.timeline.is_preview:
            return []
        if (alpha := self.timeline.find_alpha(step_index)) is None:
            return []
        label = f"Stop at {format_leaf_count(int(self.timeline.leaf_counts[step_index]))}"
        return [{"label": label, "action": PRUNE_AT_STEP_ACTION, "value": alpha}]
