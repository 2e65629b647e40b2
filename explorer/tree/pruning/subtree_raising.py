"""C4.5's pruning: bottom up, replace a split by a leaf or by its largest branch if that is estimated to do no worse.

Raising a branch sends all of the split's rows through it, so the result is not a subset of the grown tree's nodes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import Literal, NamedTuple

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.weights import choose_weight_unit
from explorer.tree.kernels.criterion import C45_TOLERANCE, TIE_TOLERANCE, compute_information_term
from explorer.tree.kernels.records import FALSE_BRANCH, TRUE_BRANCH, Record, RecordArray, SplitType, StopReason
from explorer.tree.kernels.redistribution import (
    GROUP_DTYPE,
    ROUTE_DTYPE,
    ROW_OVERFLOW,
    RedistributionBuffers,
    redistribute_rows,
)
from explorer.tree.model.arrays import ClassTotals, TreeArrays, take_nodes
from explorer.tree.model.split_encoding import sort_branch_codes
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.pruning.pessimistic import estimate_errors

type RaisingAction = Literal["keep", "collapse", "raise"]

# The smaller tree wins unless its estimate is higher by more than this many errors.
ERROR_MARGIN = 0.1

_INITIAL_GROUP_CAPACITY = 16


class RaisingStep(NamedTuple):
    node_id: int  # the split under test, in the unpruned tree
    weight: float
    errors: float  # as a leaf
    leaf_estimate: float
    subtree_estimate: float
    raised_estimate: float
    raised_child_id: int  # the largest branch, in the unpruned tree
    action: RaisingAction
    subtree_leaf_count: int
    leaf_count: int  # of the whole tree after the step


@dataclass(frozen=True, eq=False)
class RaisingResult:
    arrays: TreeArrays
    node_ids: IntArray  # the unpruned node that each node came from; for a branch that raising added, its parent's
    steps: list[RaisingStep]


def prune_with_raising(tree: TreeModel, confidence: float, step_count: int | None = None) -> RaisingResult:
    """Prune an unpruned C4.5 tree. `step_count` stops early, to show the tree after that many steps."""
    pruner = _RaisingPruner(tree, confidence)
    steps = list(islice(pruner.generate_steps(), step_count))
    return RaisingResult(*_create_arrays(tree, pruner.root), steps)


class _Rows(NamedTuple):
    indices: IntArray
    weights: FloatArray


@dataclass(slots=True)
class _Subtree:
    source_id: int
    weight: float
    errors: float
    leaf_estimate: float = 0.0
    # By category code, or by branch index at a threshold.
    children: dict[int, _Subtree] = field(default_factory=dict)
    # These are set only if the rows differ from those of `source_id`.
    class_totals: FloatArray | None = None
    row_count: int = 0
    has_missing: bool = False

    def list_nodes(self) -> list[_Subtree]:
        """Return the nodes in level order."""
        nodes = [self]
        for node in nodes:
            nodes += node.children.values()
        return nodes

    def list_leaves(self) -> list[_Subtree]:
        return [node for node in self.list_nodes() if not node.children]


class _Router:
    """Sends rows through the splits of a `_Subtree`. Each call overwrites the results of the last."""

    def __init__(self, tree: TreeModel, confidence: float) -> None:
        self._tree, self._confidence = tree, confidence
        # Multiples of one unit add exactly, so the order of the rows cannot change a sum.
        self._weight_unit = choose_weight_unit(tree.dataset.total_weight, 52)
        self._allocate_buffers(2 * len(tree.row_indices), _INITIAL_GROUP_CAPACITY)

    def get_root_rows(self) -> _Rows:
        weights = self._tree.dataset.get_sample_weights(self._tree.row_indices)
        return _Rows(self._tree.row_indices, np.ceil(weights / self._weight_unit) * self._weight_unit)

    def select_rows(self, parent: _Subtree, key: int, rows: _Rows) -> _Rows:
        """Return the rows of a child that has a split."""
        self._route_rows([(parent.source_id, 0, 0), (parent.children[key].source_id, 0, key)], rows)
        selected = slice(self._routes["row_start"][1], self._routes["row_end"][1])
        return _Rows(self._buffers.row_indices[selected].copy(), self._buffers.row_weights[selected].copy())

    def estimate_subtree(self, template: _Subtree, rows: _Rows) -> float:
        """Return the estimated errors of `template` if it held `rows`."""
        splits: list[tuple[int, int, int]] = []
        stack = [(template, 0, 0)]
        while stack:
            node, parent_index, key = stack.pop()
            stack += [(child, len(splits), key) for key, child in node.children.items() if child.children]
            splits.append((node.source_id, parent_index, key))
        groups = self._route_rows(splits, rows)
        self._estimates = estimate_errors(groups["weight"], groups["errors"], self._confidence)
        return math.fsum(np.delete(self._estimates, self._routes["group_index"]).tolist())

    def create_subtree(self, template: _Subtree) -> _Subtree:
        """Return the subtree that `estimate_subtree` has just estimated. It may have more branches than `template`."""
        groups, totals = self._buffers.groups[: len(self._estimates)].tolist(), self._buffers.group_totals
        nodes = [
            _Subtree(template.source_id, weight, errors, estimate, {}, totals[index].copy(), row_count)
            for index, ((_, row_count, _, weight, errors), estimate) in enumerate(
                zip(groups, self._estimates.tolist(), strict=True)
            )
        ]
        templates: list[_Subtree] = []
        for route in self._routes:
            source = templates[route["parent_index"]].children[route["key"]] if templates else template
            templates.append(source)
            node = nodes[route["group_index"]]
            node.has_missing = bool(route["missing_count"])
            for key, index in sorted(
                (groups[index][0], index) for index in range(route["group_start"], route["group_end"])
            ):
                node.children[key] = nodes[index]
                nodes[index].source_id = source.children.get(key, source).source_id
        return nodes[0]

    def _route_rows(self, splits: list[tuple[int, int, int]], rows: _Rows) -> RecordArray:
        """Return the groups. `splits` holds the input fields of `ROUTE_DTYPE`."""
        arrays, dataset, row_count = self._tree.arrays, self._tree.dataset, len(rows.indices)
        self._routes = np.empty(len(splits), ROUTE_DTYPE)
        self._routes.view(np.int64).reshape(len(splits), -1)[:, :3] = splits
        while True:
            buffers = self._buffers
            buffers.row_indices[:row_count], buffers.row_weights[:row_count] = rows
            result = redistribute_rows(
                arrays.nodes,
                arrays.split_categories,
                dataset.feature_values,
                dataset.target.class_indices,
                self._routes,
                row_count,
                self._weight_unit,
                buffers,
            )
            if result > 0:
                return buffers.groups[:result]
            row_factor, group_factor = (2, 1) if result == ROW_OVERFLOW else (1, 4)
            self._allocate_buffers(row_factor * len(buffers.row_indices), group_factor * len(buffers.groups))

    def _allocate_buffers(self, row_capacity: int, group_capacity: int) -> None:
        class_count = len(self._tree.classes)
        key_count = max([2, *(len(encoder.categories) for encoder in self._tree.encoders)])
        self._buffers = RedistributionBuffers(
            row_indices=np.empty(row_capacity, np.int64),
            row_weights=np.empty(row_capacity),
            row_keys=np.empty(row_capacity, np.int64),
            groups=np.empty(group_capacity, GROUP_DTYPE),
            group_totals=np.empty((group_capacity, class_count)),
            group_indices=np.zeros(key_count, np.int64),
            missing_totals=np.empty(class_count),
        )


@dataclass(slots=True)
class _Frame:
    """A split on the path from the root to the split under test. Its rows are found only if they are needed."""

    node: _Subtree
    key: int
    rows: _Rows | None = None
    pending_keys: list[int] | None = None


class _RaisingPruner:
    def __init__(self, tree: TreeModel, confidence: float) -> None:
        self._tree, self._confidence, self._leaf_count = tree, confidence, tree.leaf_count
        self._router = _Router(tree, confidence)
        self._is_multiway = (tree.arrays.nodes["split_type"] == SplitType.MULTIWAY.value).tolist()

    @cached_property
    def root(self) -> _Subtree:
        tree, records = self._tree, self._tree.arrays.nodes
        weights, errors = tree.weighted_row_counts, tree.arrays.compute_error_weights()
        estimates = estimate_errors(weights, errors, self._confidence)
        nodes = list(
            map(_Subtree, range(tree.node_count), weights.tolist(), errors.tolist(), estimates.tolist(), strict=True)
        )
        split_ids, codes = np.flatnonzero(~tree.leaf_mask), tree.arrays.split_categories.astype(np.int64).tolist()
        fields = records[["first_child", "child_count", "category_start"]][split_ids].tolist()
        for node_id, (first_child, child_count, start) in zip(split_ids.tolist(), fields, strict=True):
            keys = codes[start : start + child_count] if self._is_multiway[node_id] else (TRUE_BRANCH, FALSE_BRANCH)
            nodes[node_id].children = dict(zip(keys, nodes[first_child : first_child + child_count], strict=True))
        return nodes[0]

    def generate_steps(self) -> Iterator[RaisingStep]:
        """Prune `root` in place, children first. The stack is explicit, because a tree can be very deep."""
        path = [_Frame(self.root, 0, self._router.get_root_rows())] if self.root.children else []
        while path:
            frame = path[-1]
            if frame.pending_keys is None:
                frame.pending_keys = [key for key, child in reversed(frame.node.children.items()) if child.children]
            if frame.pending_keys:
                key = frame.pending_keys.pop()
                path.append(_Frame(frame.node.children[key], key))
                continue
            step = self._evaluate_split(path)
            if step.action == "raise":
                # The raised branch has more rows now, so it is pruned again.
                frame.pending_keys = None
            else:
                path.pop()
            yield step

    def _evaluate_split(self, path: list[_Frame]) -> RaisingStep:
        node = path[-1].node
        source_id, leaves, largest = node.source_id, node.list_leaves(), self._find_largest_child(node)
        subtree_estimate = math.fsum(leaf.leaf_estimate for leaf in leaves)
        raised_estimate = node.leaf_estimate
        if largest.children:
            raised_estimate = self._router.estimate_subtree(largest, self._find_rows(path))
        action: RaisingAction = "keep"
        if node.leaf_estimate <= min(subtree_estimate, raised_estimate) + ERROR_MARGIN + C45_TOLERANCE:
            action, node.children = "collapse", {}
            self._leaf_count -= len(leaves) - 1
        elif raised_estimate <= subtree_estimate + ERROR_MARGIN + C45_TOLERANCE:
            action, raised = "raise", self._router.create_subtree(largest)
            node.source_id, node.children, node.class_totals = raised.source_id, raised.children, raised.class_totals
            node.has_missing, node.row_count = raised.has_missing, raised.row_count
            self._leaf_count -= len(leaves) - len(node.list_leaves())
        estimates = (node.leaf_estimate, subtree_estimate, raised_estimate)
        return RaisingStep(
            source_id, node.weight, node.errors, *estimates, largest.source_id, action, len(leaves), self._leaf_count
        )

    def _find_largest_child(self, node: _Subtree) -> _Subtree:
        """A tie goes to the last category, or to the values above the threshold."""
        min_weight = max(child.weight for child in node.children.values()) - C45_TOLERANCE
        keys = [key for key, child in node.children.items() if child.weight >= min_weight]
        return node.children[max(keys) if self._is_multiway[node.source_id] else min(keys)]

    def _find_rows(self, path: list[_Frame]) -> _Rows:
        start = next(index for index in reversed(range(len(path))) if path[index].rows)
        for parent, frame in pairwise(path[start:]):
            assert parent.rows
            frame.rows = self._router.select_rows(parent.node, frame.key, parent.rows)
        assert path[-1].rows
        return path[-1].rows


def _create_arrays(tree: TreeModel, root: _Subtree) -> tuple[TreeArrays, IntArray]:
    source, nodes, category_starts = tree.arrays, [root], []
    codes: list[int] = []
    for node in nodes:
        keys, record = list(node.children), source.nodes[node.source_id] if node.children else None
        category_starts.append(len(codes))
        if record is not None and record["split_type"] == SplitType.MULTIWAY.value:
            keys = sort_branch_codes(np.sort(keys), tree.encoders[record["feature_index"]]).tolist()
            codes += keys
        nodes += [node.children[key] for key in keys]
    source_ids = np.array([node.source_id for node in nodes])
    records, child_counts = take_nodes(source.nodes, source_ids), np.array([len(node.children) for node in nodes])
    records["stop_reason"][(records["child_count"] > 0) & (child_counts == 0)] = StopReason.PRUNED
    records["child_count"], records["first_child"] = (
        child_counts,
        np.where(child_counts, 1 + child_counts.cumsum() - child_counts, 0),
    )
    records["parent"] = np.append(source.nodes["parent"][0], np.repeat(np.arange(len(nodes)), child_counts))
    records["category_start"], records["category_count"] = category_starts, np.diff([*category_starts, len(codes)])
    records["expansion_order"] = np.arange(len(nodes))
    depths = [0]
    for parent_id in records["parent"][1:].tolist():
        depths.append(depths[parent_id] + 1)
    records["depth"] = depths

    class_chunks, weight_chunks = [source.class_totals.class_indices], [source.class_totals.weights]
    pair_count = len(source.class_totals.weights)
    # Children come first, because a parent's gain needs their impurities.
    for node, record in zip(reversed(nodes), records[::-1], strict=True):
        if node.class_totals is not None:
            class_indices = np.flatnonzero(node.class_totals)
            class_chunks.append(class_indices.astype(np.int16))
            weight_chunks.append(node.class_totals[class_indices])
            record["totals_start"], record["totals_length"] = pair_count, len(class_indices)
            pair_count += len(class_indices)
            _update_statistics(record, node, node.class_totals)
            children = records[record["first_child"] : record["first_child"] + record["child_count"]]
            children_impurity = children["impurity"] @ children["fit_weight"] / node.weight
            record["gain"] = max(record["impurity"] - children_impurity, 0.0) if node.children else 0.0
    totals = ClassTotals(np.concatenate(class_chunks), np.concatenate(weight_chunks))
    return TreeArrays(records, np.array(codes, np.float64), source.row_indices, totals), source_ids


def _update_statistics(record: Record, node: _Subtree, class_totals: FloatArray) -> None:
    record["weighted_row_count"] = record["fit_weight"] = node.weight
    record["row_count"], record["has_training_missing"] = node.row_count, node.has_missing
    record["impurity"] = sum(compute_information_term(total, node.weight) for total in class_totals.tolist())
    record["prediction"] = (class_totals >= class_totals.max() * (1 - TIE_TOLERANCE)).argmax()
    if not node.children:
        record["stop_reason"] = StopReason.RAISED if record["impurity"] else StopReason.PURE
