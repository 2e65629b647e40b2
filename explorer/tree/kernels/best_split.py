"""Select the best candidate at a node, and apply the stopping rules that depend on its gain."""

import math

import numpy as np

from explorer.tree.array_types import BoolArray, FloatArray, IntArray
from explorer.tree.kernels.buffers import FeatureMatrix, KernelParameters, RowPartition, SearchBuffers
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, compile_subroutine
from explorer.tree.kernels.criterion import (
    C45_MEAN_TOLERANCE,
    compute_information_term_inline,
    compute_tie_tolerance_inline,
)
from explorer.tree.kernels.packing import get_split_position, get_split_type
from explorer.tree.kernels.records import (
    FALSE_BRANCH,
    NO_BRANCH,
    NO_FEATURE,
    TRUE_BRANCH,
    Record,
    RecordArray,
    SplitType,
    StopReason,
)
from explorer.tree.kernels.sorted_entries import SortedEntries, get_feature_value
from explorer.tree.kernels.splitter import FeatureSearchResult, score_feature, write_split_categories

# A placeholder in `search_nodes`'s `feature_indices` for each node's best feature.
BEST_FEATURE = -2


@compile_kernel
def find_best_index(scores: FloatArray, min_score: float, prefer_last: bool) -> int:
    """Return the first index with `scores[index] >= min_score`, or the last if `prefer_last` is true; -1 if none."""
    index, step = (len(scores) - 1, -1) if prefer_last else (0, 1)
    for _ in range(len(scores)):
        if scores[index] >= min_score:
            return index
        index += step
    return -1


@compile_subroutine
def _compute_split_information(
    candidate: int, slot: int, node_weight: float, unscored_weight: int, branch_weights: FloatArray
) -> float:
    """Return the entropy of the branch weights. The rows that C4.5 did not score count as one more branch."""
    total = compute_information_term_inline(float(unscored_weight), node_weight)
    if get_split_type(candidate) != SplitType.MULTIWAY:
        right_weight = node_weight - unscored_weight - branch_weights[slot]
        total += compute_information_term_inline(branch_weights[slot], node_weight)
        return total + compute_information_term_inline(right_weight, node_weight)
    for branch_weight in branch_weights[: get_split_position(candidate)]:
        total += compute_information_term_inline(branch_weight, node_weight)
    return total


@compile_inline
def _summarize_feature(
    summary: Record, result: FeatureSearchResult, node: Record, parameters: KernelParameters, buffers: SearchBuffers
) -> None:
    gains = buffers.gains[: result.slot_count]
    best_gain, candidate_count = -np.inf, 0
    for gain in gains:
        if gain > best_gain:
            best_gain = gain
        candidate_count += gain > -np.inf
    summary["gain"], summary["candidate_count"], summary["gain_ratio"] = best_gain, candidate_count, np.nan
    if not (parameters.uses_gain_ratio and candidate_count):
        return
    tolerance = compute_tie_tolerance_inline(node["impurity"], parameters.is_c45)
    # C4.5 discards a numeric feature whose gain does not exceed its penalty.
    if parameters.is_c45 and result.category_count == 0 and best_gain <= tolerance:
        return
    slot = find_best_index(gains, best_gain - tolerance, parameters.prefer_last)
    node_weight = node["fit_weight"] / parameters.weight_unit
    split_information = _compute_split_information(
        buffers.candidates[slot], slot, node_weight, result.unscored_weight, buffers.branch_weights
    )
    summary["gain_ratio"] = max(best_gain, 0.0) / split_information if split_information > 0 else 0.0


@compile_kernel
def compute_mean_gain(summaries: RecordArray, is_many_valued: BoolArray) -> float:
    """Return the mean gain of the features that have a gain ratio and are not many-valued, or NaN if there is none."""
    total_gain, feature_count = 0.0, 0
    for index in range(len(summaries)):
        if not (math.isnan(summaries[index]["gain_ratio"]) or is_many_valued[index]):
            total_gain += summaries[index]["gain"]
            feature_count += 1
    return total_gain / feature_count if feature_count else np.nan


@compile_kernel
def compute_feature_scores(
    summaries: RecordArray, tolerance: float, parameters: KernelParameters, scores: FloatArray
) -> float:
    """Write each feature's gain or gain ratio to `scores`, and return the maximum.

    Under gain ratio, a feature whose gain is below the mean scores -inf.
    """
    best_score, min_gain = -np.inf, 0.0
    if parameters.uses_gain_ratio:
        min_gain = compute_mean_gain(summaries, parameters.is_many_valued)
        min_gain -= C45_MEAN_TOLERANCE if parameters.is_c45 else tolerance
    for index in range(len(summaries)):
        scores[index], gain_ratio = summaries[index]["gain"], summaries[index]["gain_ratio"]
        if parameters.uses_gain_ratio:
            scores[index] = gain_ratio if scores[index] >= min_gain and not math.isnan(gain_ratio) else -np.inf
        best_score = max(best_score, scores[index])
    return best_score


@compile_inline
def _write_candidate(
    node: Record,
    features: FeatureMatrix,
    feature_index: int,
    result: FeatureSearchResult,
    slot: int,
    buffers: SearchBuffers,
    split_categories: FloatArray,
) -> None:
    """Store the candidate in `slot` as the node's split."""
    split_type, position = get_split_type(buffers.candidates[slot]), get_split_position(buffers.candidates[slot])
    node["feature_index"], node["split_type"], node["gain"] = feature_index, split_type, buffers.gains[slot]
    node["child_count"], node["category_count"], node["has_training_missing"] = 2, 0, result.has_missing
    node["missing_branch"] = TRUE_BRANCH if split_type == SplitType.IS_MISSING else FALSE_BRANCH
    if split_type == SplitType.GREATER_EQUAL_OR_MISSING:
        node["split_type"], node["missing_branch"] = SplitType.GREATER_EQUAL, TRUE_BRANCH
    entries = result.sorted_entries
    if node["split_type"] == SplitType.GREATER_EQUAL:
        node["previous_value"] = get_feature_value(features, feature_index, entries, position - 1)
        node["threshold"] = get_feature_value(features, feature_index, entries, position)
    elif split_type == SplitType.EQUAL:
        node["threshold"] = get_feature_value(features, feature_index, entries, buffers.group_starts[position])
    elif split_type != SplitType.IS_MISSING:
        category_count = write_split_categories(features, feature_index, result, slot, buffers, split_categories)
        node["category_count"] = category_count
        if split_type == SplitType.MULTIWAY:
            node["child_count"] = position
            node["missing_branch"] = category_count if position > category_count else NO_BRANCH


@compile_inline
def _find_best_feature(
    node: Record, summaries: RecordArray, parameters: KernelParameters, scores: FloatArray
) -> tuple[int, float]:
    """Return the best feature's index, or `NO_FEATURE`, and the minimum gain of a candidate that ties for best."""
    for index in range(len(summaries)):
        node["candidate_count"] += summaries[index]["candidate_count"]
        node["searched_feature_count"] += summaries[index]["candidate_count"] > 0
    if node["candidate_count"] == 0:
        return NO_FEATURE, 0.0
    tolerance = compute_tie_tolerance_inline(node["impurity"], parameters.is_c45)
    min_score = compute_feature_scores(summaries, tolerance, parameters, scores) - tolerance
    if min_score == -np.inf:
        return NO_FEATURE, 0.0
    feature_index = find_best_index(scores, min_score, parameters.prefer_last)
    return feature_index, summaries[feature_index]["gain"] - tolerance if parameters.uses_gain_ratio else min_score


@compile_inline
def _apply_gain_limits(node: Record, parameters: KernelParameters) -> None:
    tolerance = compute_tie_tolerance_inline(node["impurity"], parameters.is_c45)
    if node["gain"] <= tolerance:
        node["gain"] = 0.0
    if node["gain"] == 0 and (parameters.is_c45 or not parameters.is_multiway):
        node["stop_reason"], node["child_count"] = StopReason.NO_GAIN, 0
    elif node["gain"] < parameters.min_gain - tolerance:
        node["stop_reason"], node["child_count"] = StopReason.MIN_GAIN, 0


@compile_kernel
def search_nodes(
    features: FeatureMatrix,
    rows: RowPartition,
    nodes: RecordArray,
    node_ids: IntArray,
    feature_indices: IntArray,
    parameters: KernelParameters,
    buffers: SearchBuffers,
    summaries: RecordArray,
    scores: FloatArray,
) -> tuple[int, bool, int, int, bool, bool, int]:
    """Score `feature_indices` at `node_ids`, and write the results to `summaries`, of shape (node_ids, features).

    A summary holds only the best gain. Pass `BEST_FEATURE` after all features to rescore each node's best feature and
    store its split; `scores`, of shape (features,), is scratch space for that.

    Returns the last `FeatureSearchResult` as scalars, because a kernel cannot return an array.
    """
    result = FeatureSearchResult(SortedEntries(feature_indices, False), 0, 0, False, False, 0)
    for requested_index in feature_indices:
        for index in range(len(node_ids)):
            node, feature_index, min_gain = nodes[node_ids[index]], requested_index, 0.0
            if requested_index == BEST_FEATURE:
                feature_index, min_gain = _find_best_feature(node, summaries[index], parameters, scores)
            if feature_index == NO_FEATURE:
                node["stop_reason"] = StopReason.NO_GAIN if node["candidate_count"] else StopReason.NO_CANDIDATE
                continue
            result = score_feature(features, rows, node, feature_index, parameters, buffers)
            if requested_index == BEST_FEATURE:
                slot = find_best_index(buffers.gains[: result.slot_count], min_gain, parameters.prefer_last)
                split_categories = rows.split_categories[node["row_start"] : node["row_start"] + node["row_count"]]
                _write_candidate(node, features, feature_index, result, slot, buffers, split_categories)
                _apply_gain_limits(node, parameters)
            else:
                _summarize_feature(summaries[index, feature_index], result, node, parameters, buffers)
    return (
        len(result.sorted_entries.entries),
        result.sorted_entries.is_aggregated,
        result.slot_count,
        result.category_count,
        result.has_missing,
        result.is_exhaustive,
        result.unscored_weight,
    )


@compile_kernel
def write_candidates(
    nodes: RecordArray,
    features: FeatureMatrix,
    feature_index: int,
    result: FeatureSearchResult,
    slots: IntArray,
    buffers: SearchBuffers,
    split_categories: FloatArray,
) -> None:
    """Store the candidate in `slots[i]` in `nodes[i]`. `split_categories` receives those of the last candidate."""
    for index in range(len(slots)):
        _write_candidate(nodes[index], features, feature_index, result, slots[index], buffers, split_categories)
