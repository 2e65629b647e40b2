"""A fitted tree: its structure and its predictions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.tree.array_types import BoolArray, FloatArray, Int32Array, IntArray, NodeIdArray
from explorer.tree.dataset.dataset import Dataset, check_columns
from explorer.tree.dataset.features import FeatureEncoder, has_float32_dtype
from explorer.tree.kernels.criterion import TIE_TOLERANCE
from explorer.tree.kernels.loss import compute_loss
from explorer.tree.kernels.records import NO_FEATURE, SplitType
from explorer.tree.kernels.routing import find_terminal_nodes
from explorer.tree.kernels.subtrees import compute_subtree_ranges
from explorer.tree.model.arrays import Cutoff, TreeArrays, concatenate_ranges
from explorer.tree.model.blending import blend_rows, find_terminal_fractions
from explorer.tree.model.node import REJECTED_SPLIT_REASONS, Node, NodeSequence
from explorer.tree.model.split import ForcedSplits, NodePath, Split
from explorer.tree.model.split_encoding import decode_split
from explorer.tree.parallel import WorkerPool
from explorer.tree.parameters import TreeParameters

_ROWS_PER_TASK = 8_192


@dataclass(frozen=True, eq=False)
class PruningSource:
    """Links a pruned tree to the tree that it was pruned from."""

    tree: Any  # of the same class as the pruned tree
    node_ids: IntArray  # each node's id in `tree`
    alpha: float
    collapse_alphas: FloatArray | None  # indexed by node id in `tree`


@dataclass(frozen=True, eq=False, repr=False)
class TreeModel:
    dataset: Dataset
    parameters: TreeParameters  # `criterion` is never None
    arrays: TreeArrays
    forced_splits: ForcedSplits
    pruning_source: PruningSource | None = None
    _multiway_splits: dict[int, Split] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return (
            f"Tree({self.target!r}, {self.leaf_count} leaves, depth {self.depth}, {self.root.weighted_row_count} rows)"
        )

    # Training data

    @property
    def encoders(self) -> tuple[FeatureEncoder, ...]:
        return self.dataset.encoders

    @cached_property
    def features(self) -> list[Any]:
        return [encoder.name for encoder in self.encoders]

    @property
    def target(self) -> Any:
        return self.dataset.target.name

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.dataset.target.classes

    @property
    def is_regression(self) -> bool:
        return self.dataset.target.is_regression

    @property
    def row_indices(self) -> IntArray:
        return self.arrays.row_indices

    @property
    def rejected_paths(self) -> tuple[NodePath, ...]:
        return self.arrays.rejected_paths

    @property
    def is_optimal(self) -> bool:
        return self.arrays.is_optimal

    @property
    def class_weights(self) -> FloatArray:
        weights = self.arrays.class_weights
        return np.ones(max(len(self.classes), 1)) if weights is None else weights

    def get_fit_weights(self, row_indices: IntArray) -> FloatArray:
        """Return the sample weight times the class weight of rows of `dataset`."""
        class_weights = self.class_weights[self.dataset.target.class_indices[row_indices]]
        return self.dataset.get_sample_weights(row_indices) * class_weights

    # Structure

    @property
    def root(self) -> Node:
        return Node(self, 0)

    @property
    def nodes(self) -> NodeSequence:
        return NodeSequence(self)

    @property
    def node_count(self) -> int:
        return len(self.arrays.nodes)

    @property
    def leaf_count(self) -> int:
        return int(np.count_nonzero(self.leaf_mask))

    @property
    def depth(self) -> int:
        return int(self.depths[-1])

    @property
    def nbytes(self) -> int:
        """The size of the tree's arrays, without the dataset."""
        return self.arrays.nbytes

    @cached_property
    def used_feature_indices(self) -> list[int]:
        return np.unique(self.feature_indices[~self.leaf_mask]).tolist()

    @property
    def used_features(self) -> list[Any]:
        return [self.features[index] for index in self.used_feature_indices]

    def follow(self, path: NodePath) -> Node:
        """Return the node at `path`, or at its longest prefix that exists."""
        node = self.root
        for label in path:
            if label not in node.children:
                break
            node = node.children[label]
        return node

    def get_split(self, node_id: int) -> Split:
        """Return the split of an internal node."""
        if split := self._multiway_splits.get(node_id):
            return split
        record = self.arrays.nodes[node_id]
        split = decode_split(record, self.arrays.split_categories, self.encoders[record["feature_index"]])
        if split.is_multiway:
            # Every child needs this split for its path, so decoding it each time would be quadratic.
            self._multiway_splits[node_id] = split
        return split

    def get_thresholds(self, feature_index: int) -> FloatArray:
        """Return the distinct encoded thresholds on a feature, in ascending order."""
        nodes = self.arrays.nodes
        is_threshold = np.isin(nodes["split_type"], (SplitType.GREATER_EQUAL, SplitType.GREATER))
        return np.unique(nodes["threshold"][is_threshold & (self.feature_indices == feature_index)])

    def truncate_growth(self, expanded_count: int) -> Self:
        """Return the tree as it was after the builder had visited `expanded_count` nodes."""
        arrays, _ = self.arrays.select_splits((self.expansion_orders < expanded_count) & ~self.leaf_mask)
        return replace(self, arrays=arrays, pruning_source=None)

    @property
    def unpruned_tree(self) -> Self:
        return self.pruning_source.tree if self.pruning_source else self

    @property
    def alpha(self) -> float:
        return self.pruning_source.alpha if self.pruning_source else 0.0

    # The public API's names

    n_leaves = leaf_count

    @property
    def whole(self) -> Self:
        return self.unpruned_tree

    # Arrays indexed by node id. Callers must not modify them.

    def _get_node_field(self, name: str) -> NDArray[Any]:
        return self.arrays.nodes[name]

    @property
    def parent_ids(self) -> NodeIdArray:
        """-1 at the root."""
        return self._get_node_field("parent")

    @property
    def child_counts(self) -> Int32Array:
        return self._get_node_field("child_count")

    @property
    def depths(self) -> Int32Array:
        return self._get_node_field("depth")

    @property
    def row_counts(self) -> Int32Array:
        return self._get_node_field("row_count")

    @property
    def weighted_row_counts(self) -> FloatArray:
        return self._get_node_field("weighted_row_count")

    @property
    def fit_weights(self) -> FloatArray:
        return self._get_node_field("fit_weight")

    @property
    def impurities(self) -> FloatArray:
        return self._get_node_field("impurity")

    @property
    def expansion_orders(self) -> Int32Array:
        return self._get_node_field("expansion_order")

    @property
    def candidate_counts(self) -> IntArray:
        return self._get_node_field("candidate_count")

    @property
    def searched_feature_counts(self) -> Int32Array:
        """The number of features that had a candidate."""
        return self._get_node_field("searched_feature_count")

    @cached_property
    def encoded_predictions(self) -> FloatArray:
        """In the encoding of `Target.values`."""
        return self._get_node_field("prediction").copy()

    @cached_property
    def leaf_mask(self) -> BoolArray:
        return self.child_counts == 0

    @property
    def searched_mask(self) -> BoolArray:
        """True at a split, and at a leaf whose best candidate was rejected."""
        return ~self.leaf_mask | np.isin(self._get_node_field("stop_reason"), REJECTED_SPLIT_REASONS)

    @property
    def gains(self) -> FloatArray:
        """0 at a leaf."""
        return np.where(self.leaf_mask, 0.0, self._get_node_field("gain"))

    @cached_property
    def feature_indices(self) -> Int32Array:
        """-1 at a leaf."""
        return np.where(self.leaf_mask, NO_FEATURE, self._get_node_field("feature_index"))

    @property
    def subtree_sizes(self) -> IntArray:
        """The number of nodes in each subtree, including its root."""
        return self._postorder_ranges[1]

    @cached_property
    def subtree_leaf_counts(self) -> IntArray:
        return compute_subtree_ranges(self.arrays.nodes, self.leaf_mask.astype(np.int64))[1]

    @cached_property
    def node_ids_by_expansion(self) -> IntArray:
        """The inverse permutation of `expansion_orders`."""
        return np.argsort(self.expansion_orders, kind="stable")

    @cached_property
    def _postorder_ranges(self) -> tuple[IntArray, IntArray]:
        return compute_subtree_ranges(self.arrays.nodes, np.ones(self.node_count, np.int64))

    # Prediction

    @property
    def blends_missing(self) -> bool:
        """Whether a row with a missing value takes every branch, in the shares of `Node.branch_fractions`."""
        return self.parameters.algorithm == "c45"

    @property
    def cutoff(self) -> Cutoff | None:
        return self.arrays.cutoff

    def apply_cutoff(self, class_label: Any, cutoff: float) -> Self:
        """Return a two-class tree that predicts `class_label` wherever its probability is at least `cutoff`."""
        if len(self.classes) != 2:
            raise ValueError(f"A cutoff requires a target with 2 classes; {self.target!r} has {len(self.classes)}.")
        if not 0 <= cutoff <= 1:
            raise ValueError(f"cutoff must be in the range [0, 1]; got {cutoff!r}.")
        class_index = self.dataset.target.get_class_index(class_label, "class_label")
        arrays = replace(self.arrays, nodes=self.arrays.nodes.copy(), cutoff=Cutoff(class_index, float(cutoff)))
        tree = replace(self, arrays=arrays)
        probabilities = self.get_class_probabilities(np.arange(self.node_count, dtype=np.int32))
        arrays.nodes["prediction"] = tree.choose_classes(probabilities)
        return tree

    @cached_property
    def rarest_class(self) -> Any:
        """The last of equally rare training classes, which is "yes", "true" or 1. None for a number target."""
        counts = self.root.counts
        return min(reversed(counts), key=counts.__getitem__, default=None)

    def choose_classes(self, probabilities: FloatArray) -> IntArray:
        """Return the predicted class index for each row of `probabilities`."""
        if cutoff := self.cutoff:
            is_positive = probabilities[:, cutoff.class_index] >= cutoff.value * (1 - TIE_TOLERANCE)
            return np.where(is_positive, cutoff.class_index, 1 - cutoff.class_index)
        scores = probabilities * self.class_weights
        return (scores >= scores.max(axis=1, keepdims=True) * (1 - TIE_TOLERANCE)).argmax(axis=1)

    def predict(self, rows: pd.DataFrame, default: Any = None) -> pd.Series:
        """Return each row's class or number. `default` replaces the prediction of a row whose value has no branch."""
        values = self.encode_rows(rows, self.used_feature_indices)
        labels = self.decode_predictions(self.predict_encoded(values))
        predictions = pd.Series(labels, index=rows.index, name=self.target, copy=False)
        if default is not None and (is_unseen := self.find_unseen_rows(values)).any():
            predictions = predictions.astype(object).mask(is_unseen, default).infer_objects()
        return predictions

    def predict_proba(self, rows: pd.DataFrame) -> pd.DataFrame:
        if self.is_regression:
            raise ValueError(f"predict_proba requires a classification tree; {self.target!r} is a regression target.")
        probabilities = self.predict_proba_encoded(self.encode_rows(rows, self.used_feature_indices))
        return pd.DataFrame(probabilities, rows.index, list(self.classes), copy=False)

    def unseen(self, rows: pd.DataFrame) -> pd.Series:
        """Return whether each row stopped at a multiway split with no branch for its value."""
        is_unseen = self.find_unseen_rows(self.encode_rows(rows, self.used_feature_indices))
        return pd.Series(is_unseen, index=rows.index, name="unseen")

    def find_unseen_rows(self, values: FloatArray) -> BoolArray:
        node_ids = self.route_rows(values)
        is_unseen = ~self.leaf_mask[node_ids]
        is_unseen[self._find_blended_rows(values, node_ids)] = False
        return is_unseen

    def apply(self, rows: pd.DataFrame) -> NodeIdArray:
        """Return the id of each row's terminal node, which in C4.5 may be the first split that lacks a value."""
        return self.route_rows(self.encode_rows(rows, self.used_feature_indices))

    def encode_rows(self, rows: pd.DataFrame, feature_indices: list[int]) -> FloatArray:
        """Return an array of shape (features, rows) in which only `feature_indices` are initialized."""
        check_columns(rows, [self.features[index] for index in feature_indices])
        values = np.empty((len(self.encoders), len(rows)))
        columns = {index: rows[self.features[index]] for index in feature_indices}

        def encode_feature(index: int) -> None:
            self.encoders[index].encode_input(columns[index], values[index])
            if has_float32_dtype(columns[index]) and not self.encoders[index].is_float32:
                _snap_to_thresholds(values[index], self.get_thresholds(index))

        with WorkerPool() as pool:
            pool.apply_to_items(encode_feature, feature_indices, len(rows) * len(feature_indices) // 4)
        return values

    def route_rows(self, values: FloatArray) -> NodeIdArray:
        """Return the terminal node ids for encoded `values` of shape (features, rows)."""
        if len(values) != len(self.encoders):
            raise ValueError(f"values must have shape ({len(self.encoders)}, row_count); got {values.shape}.")
        node_ids = np.empty(values.shape[1], np.int32)

        def route_chunk(start: int) -> None:
            chunk = node_ids[start : start + _ROWS_PER_TASK]
            find_terminal_nodes(self.arrays.nodes, self.arrays.split_categories, values, start, chunk)

        with WorkerPool() as pool:
            pool.apply_to_items(route_chunk, range(0, len(node_ids), _ROWS_PER_TASK), len(node_ids) * 4)
        return node_ids

    def route_dataset_rows(self, row_indices: IntArray) -> NodeIdArray:
        values = self.dataset.feature_values
        # For most of the dataset, routing every row is faster than copying the selected ones.
        if 2 * len(row_indices) < self.dataset.row_count:
            return self.route_rows(values.take(row_indices, axis=1))
        return self.route_rows(values)[row_indices]

    def predict_encoded(self, values: FloatArray) -> FloatArray:
        node_ids = self.route_rows(values)
        predictions = self.encoded_predictions[node_ids]
        if len(row_indices := self._find_blended_rows(values, node_ids)):
            predictions[row_indices] = self.choose_classes(self.predict_proba_encoded(values.take(row_indices, axis=1)))
        return predictions

    def predict_proba_encoded(self, values: FloatArray) -> FloatArray:
        node_ids = self.route_rows(values)
        probabilities = self.get_class_probabilities(node_ids)
        if len(row_indices := self._find_blended_rows(values, node_ids)):
            blend_rows(self.arrays, values, row_indices, probabilities)
        return probabilities

    def _find_blended_rows(self, values: FloatArray, node_ids: NodeIdArray) -> IntArray:
        """Return the indices of the rows that `route_rows` stopped at a missing value, and that take every branch."""
        if not self.blends_missing:
            return np.empty(0, np.int64)
        row_indices = np.flatnonzero(~self.leaf_mask[node_ids])
        return row_indices[np.isnan(values[self.feature_indices[node_ids[row_indices]], row_indices])]

    def find_terminal_weights(self, values: FloatArray) -> list[tuple[Node, float]]:
        """Return each terminal node that the one row in `values` reaches, with its fraction, largest first."""
        if values.shape != (len(self.encoders), 1):
            raise ValueError(f"values must have shape ({len(self.encoders)}, 1); got {values.shape}.")
        if not self.blends_missing:
            return [(Node(self, int(self.route_rows(values)[0])), 1.0)]
        node_ids, fractions = find_terminal_fractions(self.arrays, np.ascontiguousarray(values))
        return [
            (Node(self, int(node_ids[index])), float(fractions[index])) for index in np.lexsort((node_ids, -fractions))
        ]

    def decode_predictions(self, predictions: FloatArray) -> Any:
        return predictions if self.is_regression else self._class_labels.array.take(predictions.astype(np.intp))

    def get_class_probabilities(self, node_ids: NodeIdArray) -> FloatArray:
        """Return the class distribution of each node's training rows, with shape (node_ids, classes)."""
        codes, unique_ids = pd.factorize(node_ids)
        class_count, totals = len(self.classes), self.arrays.class_totals
        lengths = self._get_node_field("totals_length")[unique_ids]
        pairs = concatenate_ranges(self._get_node_field("totals_start")[unique_ids], lengths)
        bins = np.repeat(np.arange(len(unique_ids)) * class_count, lengths) + totals.class_indices[pairs]
        weights = np.bincount(bins, totals.weights[pairs], len(unique_ids) * class_count).reshape(-1, class_count)
        return (weights / self.weighted_row_counts[unique_ids, None]).take(codes, axis=0)

    def find_rows_reaching(self, node: Node, node_ids: NodeIdArray) -> IntArray:
        """Return the indices of the terminal `node_ids` that are in the subtree of `node`."""
        starts, sizes = self._postorder_ranges
        offsets = starts[node_ids] + sizes[node_ids] - 1 - starts[node.id]
        return np.flatnonzero((offsets >= 0) & (offsets < sizes[node.id]))

    @cached_property
    def _class_labels(self) -> pd.Index:
        return pd.Index(list(self.classes), tupleize_cols=False)

    # Loss

    def compute_losses(self, predictions: FloatArray | float, y_true: FloatArray) -> FloatArray:
        """Return each row's squared error or 0/1 loss. Both arguments use the encoding of `Target.values`."""
        return compute_loss(predictions, y_true, self.is_regression)

    @cached_property
    def training_loss(self) -> float:
        """The mean squared error, or the error rate, on the training rows."""
        leaf_ids = np.flatnonzero(self.leaf_mask)
        if self.is_regression:
            return float(np.average(self.impurities[leaf_ids], weights=self.weighted_row_counts[leaf_ids]))
        totals, lengths = self.arrays.class_totals, self._get_node_field("totals_length")[leaf_ids]
        pairs = concatenate_ranges(self._get_node_field("totals_start")[leaf_ids], lengths)
        is_correct = totals.class_indices[pairs] == np.repeat(self.encoded_predictions[leaf_ids], lengths)
        return 1 - float(np.average(is_correct, weights=totals.weights[pairs]))


def _snap_to_thresholds(values: FloatArray, thresholds: FloatArray) -> None:
    """Replace each widened float32 by the threshold that rounds to it, so that 0.7 is not below 0.7."""
    if len(thresholds):
        with np.errstate(over="ignore"):
            rounded = thresholds.astype(np.float32)
        indices = np.minimum(np.searchsorted(rounded, values), len(rounded) - 1)
        np.copyto(values, thresholds[indices], where=rounded[indices] == values)
