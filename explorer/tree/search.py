"""Repeat the search at one node, keeping every candidate."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.build_state import BuildState
from explorer.tree.builders.breadth_first import BreadthFirstTreeBuilder
from explorer.tree.builders.c45 import C45TreeBuilder
from explorer.tree.dataset.training_data import TrainingData
from explorer.tree.kernels.best_split import (
    compute_feature_scores,
    compute_mean_gain,
    find_best_index,
    search_nodes,
    write_candidates,
)
from explorer.tree.kernels.buffers import MAX_EXHAUSTIVE_CATEGORIES, FeatureMatrix
from explorer.tree.kernels.criterion import TIE_TOLERANCE, compute_tie_tolerance
from explorer.tree.kernels.packing import CLASS_MASK, ROW_BITS
from explorer.tree.kernels.records import FEATURE_SUMMARY_DTYPE, NODE_DTYPE, RecordArray, SplitType
from explorer.tree.kernels.sorted_entries import SortedEntries
from explorer.tree.kernels.splitter import FeatureSearchResult, compute_threshold_penalty
from explorer.tree.model.node import Node
from explorer.tree.model.split import ForcedSplits, Split
from explorer.tree.model.split_encoding import SplitConverter, decode_split
from explorer.tree.model.tree_model import TreeModel

__all__ = ["MAX_EXHAUSTIVE_CATEGORIES", "FeatureSearch", "NodeSearch", "SplitCandidate", "evaluate_split"]

# A `FeatureSearch` at a large node takes tens of megabytes, so the cache is bounded by total row count.
_MAX_CACHED_ROWS = 2_000_000
_FIXED_OVERHEAD_ROWS = 10_000
_BYTES_PER_SEARCHED_ROW = 80


def evaluate_split(node: Node, split: Split) -> Node | None:
    """Return the root of a depth-1 tree that applies `split` to the node's rows, or None if it does not divide them."""
    tree, parameters = node.tree, replace(node.tree.parameters, max_depth=0)
    forced_splits: ForcedSplits = {(): split}
    builder_type = C45TreeBuilder if tree.blends_missing else BreadthFirstTreeBuilder
    arrays = builder_type(parameters, forced_splits).build_tree(_get_node_data(node))
    if arrays.rejected_paths:
        return None
    if tree.blends_missing:
        # C4.5's gain depends on the search, through the known fraction and the threshold penalty.
        root = arrays.nodes[0]
        search = NodeSearch(node).search_feature(int(root["feature_index"]))
        is_same = search.get_thresholds(np.arange(len(search))) == root["threshold"] if split.is_threshold else ...
        values = tree.dataset.feature_values[root["feature_index"], node.row_indices]
        root["has_training_missing"] = np.isnan(values).any()
        root["gain"] = next(iter(search.gains[is_same]), root["gain"])
    return TreeModel(tree.dataset, parameters, arrays, forced_splits).root


def _get_node_data(node: Node) -> TrainingData:
    tree = node.tree
    return TrainingData(
        tree.dataset, node.row_indices, tree.class_weights, node.row_weights if tree.blends_missing else None
    )


@dataclass(frozen=True)
class SplitCandidate:
    feature_index: int
    candidate_count: int  # of this feature
    candidate_index: int
    split: Split
    gain: float
    gain_ratio: float  # NaN unless the criterion is gain ratio and this is the feature's best candidate


class FeatureSearch:
    """Every candidate of one feature at one node, in search order."""

    def __init__(self, state: BuildState, root: RecordArray, feature_index: int, converter: SplitConverter) -> None:
        self.feature_index, self.encoder = feature_index, state.dataset.encoders[feature_index]
        self._converter = converter
        # The kernel receives a matrix of this feature alone, so its feature index there is 0.
        self._matrix = FeatureMatrix._make(array[feature_index : feature_index + 1] for array in state.features)
        rows = state.get_search_rows()._replace(sorted_entries=np.empty((1, state.row_count), np.int64))
        is_presorted = self._matrix.level_counts[0] == 0
        if is_presorted:
            state.write_sorted_entries(feature_index, rows.sorted_entries[0])
        buffers = self._buffers = state.allocate_buffers()
        summaries, zero_index = np.empty((1, 1), FEATURE_SUMMARY_DTYPE), np.zeros(1, np.int64)
        entry_count, is_aggregated, *result_fields = search_nodes(
            self._matrix, rows, root, zero_index, zero_index, state.parameters, buffers, summaries, np.empty(1)
        )
        entries = rows.sorted_entries[0] if is_presorted else buffers.gathered_entries[:entry_count]
        self._result = FeatureSearchResult._make((SortedEntries(entries, is_aggregated), *result_fields))
        self._slots = np.flatnonzero(buffers.gains[: self._result.slot_count] > -np.inf)
        self.summary: tuple[float, float, int] = summaries[0, 0].item()
        self.best_gain_ratio = float(summaries["gain_ratio"][0, 0])
        self.raw_gains: FloatArray = buffers.gains[self._slots]
        # Rounding errors around zero are not reported as gains. Only C4.5's penalty makes a gain negative.
        self.gains: FloatArray = np.where(
            np.abs(self.raw_gains) > TIE_TOLERANCE * root["impurity"][0], self.raw_gains, 0.0
        )
        # In C4.5, a gain is `known_fraction` times the gain on the rows that have a value, minus `penalty`.
        self.known_fraction = 1 - self._result.unscored_weight / int(root["weight_sum"][0])
        self.penalty = 0.0
        if state.parameters.is_c45:
            self.penalty = compute_threshold_penalty(self.threshold_count, float(root["weighted_row_count"][0]))

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def threshold_count(self) -> int:
        """The number of threshold candidates. They precede the missing-value test."""
        if self._matrix.is_categorical[0] or not len(self):
            return 0
        return len(self) - 1 if self._get_split_type(-1) == SplitType.IS_MISSING else len(self)

    @property
    def uses_ordered_subsets(self) -> bool:
        """Whether only the prefixes of one category order were scored, and not every subset."""
        return len(self) > 0 and self._get_split_type(0) == SplitType.SUBSET and not self._result.is_exhaustive

    def get_split(self, index: int) -> Split:
        records, categories = self._create_records(np.array([index]))
        return decode_split(records[0], categories, self.encoder)

    def list_splits(self) -> list[Split]:
        records, categories = self._create_records(np.arange(self.threshold_count))
        threshold_splits = [decode_split(record, categories, self.encoder) for record in records]
        return [*threshold_splits, *map(self.get_split, range(self.threshold_count, len(self)))]

    def get_thresholds(self, indices: IntArray) -> FloatArray:
        """Return the encoded thresholds of the candidates at `indices`."""
        return self._create_records(indices)[0]["threshold"]

    def _get_split_type(self, index: int) -> int:
        return int(self._buffers.candidates[self._slots[index]] >> ROW_BITS & CLASS_MASK)

    def _create_records(self, indices: IntArray) -> tuple[RecordArray, FloatArray]:
        records, categories = np.zeros(len(indices), NODE_DTYPE), np.empty(self._result.category_count)
        # The kernel writes to this buffer, and several threads may share a cached search.
        buffers = self._buffers._replace(is_group_left=np.empty(len(categories) + 1, np.bool_))
        write_candidates(records, self._matrix, 0, self._result, self._slots[indices], buffers, categories)
        records["feature_index"] = self.feature_index
        self._converter.convert_thresholds(records, np.arange(len(records)))
        self._converter.order_branches(records, np.arange(len(records)), categories)
        return records, categories


class NodeSearch:
    """The candidates of every feature at one node. Each feature is searched on first use."""

    def __init__(self, node: Node) -> None:
        self._converter = SplitConverter(node.tree.parameters, node.tree.dataset, node.tree.row_indices)
        self._state = BuildState(_get_node_data(node), node.tree.parameters)
        self._root = self._state.create_root()
        self.impurity = float(self._root["impurity"][0])
        self.tolerance = compute_tie_tolerance(self.impurity, self._state.parameters.is_c45)
        self._cache_capacity = max(_MAX_CACHED_ROWS // (node.row_count + _FIXED_OVERHEAD_ROWS), 1) + 1
        self._feature_searches: dict[int, FeatureSearch] = {}
        self._best_candidates: dict[int, SplitCandidate | None] = {}
        self._summaries = np.empty(len(node.tree.encoders), FEATURE_SUMMARY_DTYPE)

    @property
    def nbytes(self) -> int:
        """An estimate of the memory in use, which grows as features are searched."""
        search_bytes = (self._state.row_count + _FIXED_OVERHEAD_ROWS) * _BYTES_PER_SEARCHED_ROW
        return (len(self._feature_searches) + 1) * search_bytes + 16 * self._state.dataset.row_count

    def search_feature(self, feature_index: int) -> FeatureSearch:
        search = self._feature_searches.get(feature_index)
        if search is None:
            search = FeatureSearch(self._state, self._root, feature_index, self._converter)
            # Replacing the dict, and not mutating it, is safe without a lock.
            items = [*self._feature_searches.items(), (feature_index, search)]
            self._feature_searches = dict(items[-self._cache_capacity :])
        return search

    def get_best_candidate(self, feature_index: int) -> SplitCandidate | None:
        if feature_index not in self._best_candidates:
            search = self.search_feature(feature_index)
            self._summaries[feature_index] = search.summary
            best = self.find_best_so_far(feature_index, len(search)) if len(search) else None
            self._best_candidates[feature_index] = best
        return self._best_candidates[feature_index]

    def get_candidate(self, feature_index: int, candidate_index: int) -> SplitCandidate:
        best = self.get_best_candidate(feature_index)
        if best and best.candidate_index == candidate_index:
            return best
        return self._create_candidate(self.search_feature(feature_index), candidate_index, np.nan)

    def find_best_so_far(self, feature_index: int, evaluated_count: int) -> SplitCandidate:
        """Return the best of a feature's first `evaluated_count` candidates."""
        search = self.search_feature(feature_index)
        index = self.find_best_index(search.raw_gains[:evaluated_count])
        gain_ratio = search.best_gain_ratio if evaluated_count == len(search) else np.nan
        return self._create_candidate(search, index, gain_ratio)

    def find_best_index(self, gains: FloatArray) -> int:
        """Return the index of the highest gain, with ties broken as in the builder."""
        return int(find_best_index(gains, gains.max() - self.tolerance, self._state.parameters.prefer_last))

    @cached_property
    def best_candidates(self) -> list[SplitCandidate]:
        """The best candidate of each feature that has any."""
        return [best for index in range(len(self._summaries)) if (best := self.get_best_candidate(index))]

    @cached_property
    def scores(self) -> FloatArray:
        """For each of `best_candidates`, its gain, or its gain ratio, or -inf if gain ratio excludes it."""
        feature_indices = [candidate.feature_index for candidate in self.best_candidates]
        scores = np.empty(len(self._summaries))
        compute_feature_scores(self._summaries, self.tolerance, self._state.parameters, scores)
        return scores[feature_indices]

    @cached_property
    def mean_gain(self) -> float:
        """The gain that a feature needs under gain ratio, or NaN if no feature counts towards it."""
        return (
            compute_mean_gain(self._summaries, self._state.parameters.is_many_valued)
            if self.best_candidates
            else np.nan
        )

    def is_many_valued(self, feature_index: int) -> bool:
        """Return whether C4.5 leaves the feature out of `mean_gain` for its number of categories."""
        return bool(self._state.parameters.is_many_valued[feature_index])

    @cached_property
    def tied_best(self) -> list[tuple[int, int]]:
        """The (feature index, candidate index) of every candidate that ties for best, in search order."""
        min_score = self.scores.max(initial=-np.inf) - self.tolerance
        tied: list[tuple[int, int]] = []
        for candidate, score in zip(self.best_candidates, self.scores, strict=True):
            if score >= min_score > -np.inf:
                gains = self.search_feature(candidate.feature_index).raw_gains
                min_gain = gains.max() - self.tolerance if self._state.parameters.uses_gain_ratio else min_score
                tied += [(candidate.feature_index, index) for index in np.flatnonzero(gains >= min_gain).tolist()]
        return tied

    @cached_property
    def winner(self) -> SplitCandidate | None:
        """The candidate that the builder selects."""
        if not self.tied_best:
            return None
        return self.get_candidate(*self.tied_best[-1 if self._state.parameters.prefer_last else 0])

    def list_candidates(self, feature_indices: Iterable[int]) -> list[SplitCandidate]:
        candidates = []
        for feature_index in feature_indices:
            search, best = self.search_feature(feature_index), self.get_best_candidate(feature_index)
            for index, (split, gain) in enumerate(zip(search.list_splits(), search.gains.tolist(), strict=True)):
                if best and index == best.candidate_index:
                    candidates.append(best)
                else:
                    candidates.append(SplitCandidate(feature_index, len(search), index, split, gain, np.nan))
        return candidates

    def build_candidate_table(self, candidates: Iterable[SplitCandidate]) -> pd.DataFrame:
        """Return a row for each candidate. The column names are public."""
        rows = [
            (item.split.column, str(item.split), item.gain, self.impurity - item.gain, item.gain_ratio)
            for item in candidates
        ]
        table = pd.DataFrame(rows, columns=["column", "question", "gain", "weighted_impurity", "ratio"])
        return table if self._state.parameters.uses_gain_ratio else table.drop(columns="ratio")

    @staticmethod
    def _create_candidate(search: FeatureSearch, index: int, gain_ratio: float) -> SplitCandidate:
        split, gain = search.get_split(index), float(search.gains[index])
        return SplitCandidate(search.feature_index, len(search), index, split, gain, gain_ratio)
