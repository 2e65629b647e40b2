"""A view of one node in a tree's arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from explorer.formatting import normalize_number
from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.features import FeatureEncoder
from explorer.tree.kernels.criterion import compute_information_term
from explorer.tree.kernels.records import NO_BRANCH, Record, StopReason
from explorer.tree.model.blending import find_fractional_rows
from explorer.tree.model.predicate import Predicate
from explorer.tree.model.split import NodePath, Split

if TYPE_CHECKING:
    from explorer.tree.model.tree_model import TreeModel

__all__ = ["Node", "NodeSequence", "StopReason"]

# The reasons for which a builder makes a leaf of a node that it has searched.
REJECTED_SPLIT_REASONS = (StopReason.NO_GAIN, StopReason.MIN_GAIN, StopReason.MAX_LEAF_NODES, StopReason.COLLAPSED)


@dataclass(frozen=True)
class Node:
    tree: TreeModel
    id: int

    def __repr__(self) -> str:
        return f"Node({self.id}, {self.question or f'predict {self.prediction!r}'}, {self.weighted_row_count} rows)"

    @cached_property
    def _record(self) -> Record:
        return self.tree.arrays.nodes[self.id]

    # Training rows

    @property
    def row_count(self) -> int:
        """The length of `row_indices`. The count to report is `weighted_row_count`."""
        return int(self._record["row_count"])

    @property
    def weighted_row_count(self) -> float:
        """The total sample weight, as an `int` if it is whole."""
        return normalize_number(self._record["weighted_row_count"])

    @property
    def fit_weight(self) -> float:
        """The total of sample weight times class weight."""
        return float(self.tree.fit_weights[self.id])

    @property
    def row_indices(self) -> IntArray:
        """The node's rows in `tree.dataset`."""
        if self.tree.blends_missing:
            return self._fractional_rows[0]
        start = int(self._record["row_start"])
        return self.tree.row_indices[start : start + self.row_count]

    @property
    def row_weights(self) -> FloatArray:
        """The sample weight of each of `row_indices`, times the fraction of the row that reaches the node."""
        if self.tree.blends_missing:
            return self._fractional_rows[1]
        return self.tree.dataset.get_sample_weights(self.row_indices)

    @cached_property
    def _fractional_rows(self) -> tuple[IntArray, FloatArray]:
        return find_fractional_rows(self.tree.arrays, self.tree.dataset, self.id)

    @property
    def impurity(self) -> float:
        return float(self._record["impurity"])

    @cached_property
    def class_totals(self) -> FloatArray:
        """The total sample weight of each of `tree.classes`."""
        start, totals = self._record["totals_start"], self.tree.arrays.class_totals
        pairs = slice(start, start + self._record["totals_length"])
        weights = np.bincount(totals.class_indices[pairs], totals.weights[pairs], len(self.tree.classes))
        return weights.astype(np.float64, copy=False)

    @property
    def fit_totals(self) -> FloatArray:
        """`class_totals` times the class weights, which determine the impurity and the prediction."""
        return self.class_totals * self.tree.class_weights

    @cached_property
    def class_counts(self) -> IntArray:
        """`class_totals` as integers."""
        return self.class_totals.round().astype(np.int64)

    @property
    def counts(self) -> dict[Any, float]:
        """The weighted row count of each class that is present. Empty for regression."""
        totals = self.class_totals
        return {self.tree.classes[index]: normalize_number(totals[index]) for index in np.flatnonzero(totals)}

    @property
    def encoded_prediction(self) -> float:
        """The prediction in the encoding of `Target.values`."""
        return float(self._record["prediction"])

    @property
    def class_index(self) -> int:
        """The index of the predicted class in `tree.classes`."""
        return int(self._record["prediction"])

    @property
    def prediction(self) -> Any:
        return self.encoded_prediction if self.tree.is_regression else self.tree.classes[self.class_index]

    # The split

    @property
    def is_leaf(self) -> bool:
        return not self._record["child_count"]

    @property
    def is_forced(self) -> bool:
        return bool(self._record["is_forced"])

    @property
    def stop_reason(self) -> StopReason | None:
        return StopReason(int(self._record["stop_reason"])) if self.is_leaf else None

    @property
    def feature_index(self) -> int | None:
        return None if self.is_leaf else int(self._record["feature_index"])

    @property
    def encoder(self) -> FeatureEncoder | None:
        return None if self.is_leaf else self.tree.encoders[self._record["feature_index"]]

    @cached_property
    def split(self) -> Split | None:
        return None if self.is_leaf else self.tree.get_split(self.id)

    @property
    def question(self) -> str | None:
        return str(self.split) if self.split else None

    @property
    def column(self) -> Any:
        return self.split.column if self.split else None

    @property
    def gain(self) -> float:
        return 0.0 if self.is_leaf else self.best_gain

    @property
    def branch_fractions(self) -> FloatArray:
        """Each child's share of the node's weighted rows."""
        return self.tree.weighted_row_counts[self.child_ids.start : self.child_ids.stop] / self.weighted_row_count

    @property
    def split_information(self) -> float:
        """The entropy of the branch weights. C4.5 counts the rows with a missing value as a branch of their own."""
        branch_weights = self.tree.fit_weights[self.child_ids.start : self.child_ids.stop].tolist()
        node_weight = self.fit_weight
        if self.tree.blends_missing and self.has_training_missing:
            is_missing = np.isnan(self.tree.dataset.feature_values[self.feature_index][self.row_indices])
            missing_weight = float(self.row_weights[is_missing].sum())
            branch_weights = [*(self.branch_fractions * (node_weight - missing_weight)).tolist(), missing_weight]
        return sum((compute_information_term(weight, node_weight) for weight in branch_weights), 0.0)

    @property
    def gain_ratio(self) -> float:
        return 0.0 if self.is_leaf else self.gain / self.split_information

    @property
    def has_training_missing(self) -> bool:
        """Whether the split's feature is missing in any of the node's training rows."""
        return not self.is_leaf and bool(self._record["has_training_missing"])

    @property
    def missing_branch_index(self) -> int | None:
        """The branch that a missing value takes, if any."""
        index = int(self._record["missing_branch"])
        return None if self.is_leaf or index == NO_BRANCH else index

    # The search

    @property
    def has_search(self) -> bool:
        """Whether the node has a split, or had a best candidate that was rejected or pruned."""
        return self.stop_reason in (None, StopReason.PRUNED, *REJECTED_SPLIT_REASONS)

    @property
    def candidate_count(self) -> int:
        return int(self._record["candidate_count"])

    @property
    def best_gain(self) -> float:
        """The gain of the split or, at a leaf, of the candidate that was rejected or pruned."""
        return float(self._record["gain"])

    @property
    def expansion_order(self) -> int:
        """The node's position in the order in which the builder visited the nodes."""
        return int(self._record["expansion_order"])

    # Position in the tree

    @property
    def depth(self) -> int:
        return int(self._record["depth"])

    @property
    def leaf_count(self) -> int:
        return int(self.tree.subtree_leaf_counts[self.id])

    @property
    def child_ids(self) -> range:
        first_child = int(self._record["first_child"])
        return range(first_child, first_child + int(self._record["child_count"]))

    @cached_property
    def children(self) -> dict[str, Node]:
        labels = self.split.branch_labels if self.split else ()
        return {label: Node(self.tree, child_id) for label, child_id in zip(labels, self.child_ids, strict=True)}

    @property
    def parent(self) -> Node | None:
        return Node(self.tree, int(self._record["parent"])) if self.id else None

    @property
    def branch_index(self) -> int | None:
        """The node's index among its parent's branches."""
        return self.id - self.parent.child_ids.start if self.parent else None

    @property
    def predicate(self) -> Predicate | None:
        """The predicate of the branch that leads to this node."""
        parent = self.parent
        return parent.split.branch_predicates[self.id - parent.child_ids.start] if parent and parent.split else None

    @property
    def receives_training_missing(self) -> bool:
        """Whether the parent's threshold sent missing training values here, which the split's text does not show."""
        parent = self.parent
        if not (parent and parent.split and parent.split.is_threshold):
            return False
        return parent.has_training_missing and parent.missing_branch_index == self.branch_index

    @cached_property
    def ancestors(self) -> list[tuple[Node, str]]:
        """Each ancestor, from the root, with the label of its branch toward this node."""
        ancestors, node = [], self
        while (parent := node.parent) and parent.split:
            ancestors.append((parent, parent.split.branch_labels[node.id - parent.child_ids.start]))
            node = parent
        return ancestors[::-1]

    @property
    def path(self) -> NodePath:
        return tuple(label for _, label in self.ancestors)

    # Pruning

    @property
    def unpruned_node(self) -> Node:
        source = self.tree.pruning_source
        return Node(source.tree, int(source.node_ids[self.id])) if source else self

    @property
    def collapse_alpha(self) -> float | None:
        """The alpha from which pruning removes the split of `unpruned_node`. None unless pruned by alpha."""
        source = self.tree.pruning_source
        return (
            float(source.collapse_alphas[source.node_ids[self.id]])
            if source and source.collapse_alphas is not None
            else None
        )

    # The public API's names

    n_rows = weighted_row_count
    n_leaves = leaf_count

    @property
    def stop(self) -> str | None:
        reason = self.stop_reason
        return None if reason is None else reason.name.lower()


class NodeSequence(Sequence[Node]):
    """A tree's nodes by id, created on access."""

    def __init__(self, tree: TreeModel) -> None:
        self._tree = tree

    def __len__(self) -> int:
        return self._tree.node_count

    @overload
    def __getitem__(self, index: int) -> Node: ...
    @overload
    def __getitem__(self, index: slice) -> list[Node]: ...
    def __getitem__(self, index: int | slice) -> Node | list[Node]:
        selected = range(len(self))[index]
        if isinstance(selected, range):
            return [Node(self._tree, node_id) for node_id in selected]
        return Node(self._tree, selected)
