"""The lesson that replays a tree's split search, one frame for each step."""

import json
from collections.abc import Callable
from copy import replace
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from explorer.explanation.gain_bars import list_gain_bars
from explorer.explanation.narration import describe_guess, list_definitions
from explorer.explanation.overview import (
    build_introduction,
    build_leaf_card,
    build_recap,
    describe_goal,
    describe_location,
    explain_expansion_order,
    list_goal_labels,
)
from explorer.explanation.redaction import redact_step
from explorer.explanation.steps import NoteType, Step, StepPhase
from explorer.explanation.terms import format_prediction
from explorer.explanation.timeline import LAST_OFFSET, StepGranularity, Timeline
from explorer.explanation.traces import narrate_step, trace_step
from explorer.plotting.charts.impurity import has_impurity_curves, plot_impurity_curves
from explorer.plotting.charts.regions import get_plottable_features
from explorer.tree.model.node import Node
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.search import NodeSearch, evaluate_split
from explorer.web.payloads import Payload
from explorer.web.steps import tables, trials
from explorer.web.steps.dots import sample_dots
from explorer.web.steps.figures import build_feature_chart, build_regions_chart, build_target_chart
from explorer.web.steps.keys import ResourceType, format_key
from explorer.web.steps.split_view import (
    build_gain_payload,
    build_node_view,
    build_own_bar,
    build_split_view,
    summarize_node,
)
from explorer.web.tree_payload import build_compact_tree_payload, get_compact_children

_MAX_LEGEND_CLASS_COUNT = 5


class SplitLesson:
    """Implements `explorer.web.lesson.Lesson`.

    If `include_rows` is false, the frames contain no cell value other than those in the tree's own splits.
    `get_search` lets a caller share its cache of searches. `is_optimal_search` attributes the forced splits to the
    optimal search.
    """

    def __init__(
        self,
        tree: TreeModel,
        granularity: StepGranularity | None = None,
        include_rows: bool = True,
        *,
        get_search: Callable[[Node], NodeSearch] = NodeSearch,
        is_optimal_search: bool = False,
    ) -> None:
        # The list of a feature's candidates is the list of its values.
        if not include_rows and granularity != StepGranularity.NODE:
            granularity = StepGranularity.FEATURE
        self.timeline = Timeline(tree, granularity)
        self.tree = self.timeline.tree
        self._include_rows, self._is_optimal_search = include_rows, is_optimal_search
        self._get_search = lru_cache(2)(get_search)
        self._get_dots = lru_cache(2)(lambda node: sample_dots(node, is_anonymous=not include_rows))
        self._get_tree_key = lru_cache(2)(self._find_tree_key)
        self._has_regions = include_rows and bool(get_plottable_features(tree))
        self._has_feature_charts = self._has_regions or (
            include_rows and any(item.is_ordered for item in tree.encoders)
        )

    @property
    def step_count(self) -> int:
        return len(self.timeline)

    def build_frame(self, step_number: int) -> Payload:
        node_id, offset = self.timeline.locate_step(step_number)
        node = self.tree.nodes[node_id]
        frame = self._build_step_frame(node, offset)
        is_first_of_node = step_number == self.timeline.get_first_step_number(node)
        if is_first_of_node and (explanation := explain_expansion_order(node)):
            frame["notes"] = [explanation, *frame["notes"]]
        if step_number == self.step_count:
            recap = build_recap(self.tree)
            if frame["gains"]:
                frame["notes"] = [f"{recap.title}.", *frame["notes"]]
            else:
                frame["card"] = asdict(recap)
        return frame

    def build_resource(self, key: str) -> Payload:
        resource_type, node_id, *arguments = json.loads(key)
        builders: dict[ResourceType, Callable[..., Payload]] = {
            ResourceType.NODE: self._build_node,
            ResourceType.TREE: self._build_tree,
            ResourceType.GUESS: self._build_guess,
            ResourceType.TARGET: build_target_chart,
            ResourceType.CURVES: lambda node: {"figure": plot_impurity_curves(node)},
            ResourceType.REGIONS: build_regions_chart,
            ResourceType.FEATURE: lambda node, index: build_feature_chart(
                node, self._get_search(node).search_feature(index)
            ),
            ResourceType.CANDIDATES: lambda node: tables.build_candidates_payload(node, self._get_search(node)),
            ResourceType.DOT_ROWS: self._build_dot_rows,
            ResourceType.ROWS: self._build_rows,
            ResourceType.SWEEP: self._build_sweep,
            ResourceType.TRIAL: lambda node, spec: trials.build_trials(
                self._get_dots(node), self._get_search(node), [spec]
            ),
            ResourceType.FORM: lambda node: trials.build_form(node, self._get_search(node)),
            ResourceType.INPUT: lambda node, index: trials.build_split_input(self._get_search(node), index),
        }
        return builders[resource_type](self.tree.nodes[node_id], *arguments)

    # Frames

    def _build_step_frame(self, node: Node, offset: int) -> Payload:
        search = self._get_search(node)
        step, split_node = self._trace_step(node, offset)
        frame: Payload = {
            "nodeId": node.id,
            "phase": step.phase,
            "caption": describe_location(node),
            "sentence": step.sentence,
            "notes": [note.text for note in step.notes if note.type != NoteType.BRANCHES],
            "builtNodeCount": node.expansion_order + (step.phase == StepPhase.DECIDE),
            "evaluatedCount": step.total_evaluated_count,
            "bestQuestion": str(step.best.split) if step.best else None,
            "gains": None,
            **self._build_view(node, step, split_node),
            **self._list_keys(node, step),
        }
        if step.phase == StepPhase.DECIDE and not step.feature_bests and node.is_leaf:
            frame["card"] = asdict(build_leaf_card(node))
        else:
            frame["gains"] = build_gain_payload(list_gain_bars(node, search, step), node.best_gain)
        if step.phase == StepPhase.DECIDE and node.is_forced and not node.is_leaf:
            frame["ownBar"] = build_own_bar("optimal" if step.is_optimal_search else "yours", node)
        if step.phase == StepPhase.DECIDE and node.is_leaf:
            frame["leafLabel"] = f"Leaf: {format_prediction(node)}"
        if step.phase == StepPhase.EVALUATE and step.granularity == StepGranularity.CANDIDATE:
            frame["isCurvePartial"] = step.evaluated_count < step.feature_bests[-1].candidate_count
        if offset == 1 and not node.parent:
            frame["notes"] = frame["notes"] or list_definitions(self.tree)
        if step.phase == StepPhase.START and not node.parent:
            frame |= {
                "sentence": describe_goal(node),
                "notes": [step.sentence],
                "card": asdict(build_introduction(self.tree)),
                "goalLabels": list_goal_labels(self.tree),
            }
        return frame

    def _trace_step(self, node: Node, offset: int) -> tuple[Step, Node | None]:
        search = self._get_search(node)
        step, split_node = trace_step(node, search, offset, self.timeline.granularity)
        step = replace(step, is_optimal_search=step.is_optimal_search or self._is_optimal_search)
        return narrate_step(
            node, search, step if self._include_rows else redact_step(node, step), split_node
        ), split_node

    def _build_view(self, node: Node, step: Step, split_node: Node | None) -> Payload:
        if not (split_node and step.split):
            return build_node_view(node)
        is_chosen, spec = split_node is node, {}
        if not is_chosen and step.current:
            spec = {"feature": step.current.feature_index, "candidate": step.current.candidate_index}
        is_redacted = not self._include_rows and str(step.split.split) != node.question
        redacted_split = step.split.split if is_redacted else None
        return build_split_view(self._get_dots(node), split_node, spec, redacted_split, is_chosen)

    def _list_keys(self, node: Node, step: Step) -> Payload:
        node_key, tree_key, chart_key = format_key(ResourceType.NODE, node.id), self._get_tree_key(node), None
        optional_keys = [format_key(ResourceType.GUESS, node.id)] if node.has_search else []
        if has_impurity_curves(node):
            optional_keys.append(format_key(ResourceType.CURVES, node.id))
        if self._include_rows:
            optional_keys.append(format_key(ResourceType.DOT_ROWS, node.id))
            if node.has_search:
                optional_keys.append(format_key(ResourceType.CANDIDATES, node.id))
        if self._has_regions:
            built_count = node.expansion_order + (step.phase == StepPhase.DECIDE)
            optional_keys.append(format_key(ResourceType.REGIONS, node.id, built_count, None, None))
        if self._has_feature_charts:
            if step.split:
                chart_key = format_key(ResourceType.FEATURE, node.id, step.split.feature_index)
                if step.split.split.is_threshold and self.tree.parameters.supports_forced_splits:
                    optional_keys.append(format_key(ResourceType.SWEEP, node.id, step.split.feature_index))
            elif step.phase == StepPhase.START:
                chart_key = format_key(ResourceType.TARGET, node.id)
        resource_keys = [key for key in (node_key, tree_key, chart_key) if key]
        return {
            "treeKey": tree_key,
            "chartKey": chart_key,
            "resourceKeys": resource_keys,
            "optionalKeys": optional_keys,
        }

    def _find_tree_key(self, node: Node) -> str:
        """Name the diagram by the shallowest node that needs it, so that consecutive nodes share one."""
        required_id = node.child_ids[0] if node.child_ids else node.id
        is_in_default = any(required_id in child_ids for child_ids in get_compact_children(self.tree).values())
        return format_key(ResourceType.TREE, 0 if is_in_default else required_id)

    # Resources

    def _build_node(self, node: Node) -> Payload:
        can_try_splits = self._include_rows and self.tree.parameters.supports_forced_splits
        panes = {
            "my_split": can_try_splits,
            "candidates": self._include_rows,
            "rows": self._include_rows,
            "regions": self._has_regions,
            "curves": not self.tree.is_regression,
        }
        return {
            "dots": self._get_dots(node).build_payload(),
            "summary": summarize_node(node, _MAX_LEGEND_CLASS_COUNT),
            "hasSearch": node.has_search,
            "hasCurves": has_impurity_curves(node),
            "isLeaf": node.is_leaf,
            "hasFeatureCharts": self._has_feature_charts,
            "canTrySplits": can_try_splits,
            "expansionOrder": node.expansion_order,
            "firstStep": self.timeline.get_first_step_number(node),
            "panes": [name for name, is_available in panes.items() if is_available],
        }

    def _build_tree(self, required_node: Node) -> Payload:
        diagram = build_compact_tree_payload(self.tree, [required_node])
        nodes = [self.tree.nodes[node["id"]] for node in diagram["nodes"]]
        return {
            "diagram": diagram,
            "stepNumbers": {str(node.id): self.timeline.get_first_step_number(node) for node in nodes},
        }

    def _build_guess(self, node: Node) -> Payload:
        """Return the frame that hides the node's gains, and the verdict on each feature that the user may pick."""
        step, _ = self._trace_step(node, LAST_OFFSET)
        start_frame = self._build_step_frame(node, 0)
        options: list[dict[str, Any]] = [
            {"name": str(candidate.split.column), "verdict": describe_guess(node, candidate, step)}
            for candidate in step.feature_bests
        ]
        hidden_frame = start_frame | {
            "caption": describe_location(node, hide_total=True),
            "sentence": "Which column will win? Pick one, or press Next to see.",
            "notes": start_frame["notes"] if "goalLabels" in start_frame else [start_frame["sentence"]],
            "card": None,
            "goalLabels": None,
        }
        return {"frame": hidden_frame, "options": options, "decisionStep": self.timeline.get_last_step_number(node)}

    def _build_dot_rows(self, node: Node) -> Payload:
        dots = self._get_dots(node)
        return tables.build_row_table(node, dots.row_indices, dots.weights)

    def _build_rows(self, node: Node, spec: Payload | None, page_index: int) -> Payload:
        split = None if spec is None else trials.resolve_split(node, self._get_search(node), spec)
        return tables.build_rows_page(node, evaluate_split(node, split) if split else None, page_index)

    def _build_sweep(self, node: Node, feature_index: int) -> Payload:
        search = self._get_search(node)
        return trials.build_trials(self._get_dots(node), search, trials.list_sweep_specs(node, search, feature_index))
