"""Score every candidate split of one feature at one node.

The builder keeps only the best candidate and `NodeSearch` keeps them all, but both call `score_feature`.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.buffers import (
    MAX_EXHAUSTIVE_CATEGORIES,
    FeatureMatrix,
    KernelParameters,
    RowPartition,
    SearchBuffers,
)
from explorer.tree.kernels.compilation import compile_inline, compile_ir_inline, compile_subroutine, int64
from explorer.tree.kernels.criterion import (
    TIE_TOLERANCE,
    compute_gain,
    compute_totals_impurity,
    compute_weighted_impurity,
)
from explorer.tree.kernels.packing import (
    ROW_BITS,
    ROW_MASK,
    get_class_index,
    get_rank,
    get_row_index,
    get_split_position,
    get_split_type,
    pack_fields,
    to_unsigned,
)
from explorer.tree.kernels.records import ImpurityType, Record, SplitType
from explorer.tree.kernels.sorted_entries import (
    SortedEntries,
    gather_sorted_entries,
    get_feature_value,
    sort_in_place,
)
from explorer.tree.kernels.split_sums import (
    TO_LEFT,
    TO_RIGHT,
    CriterionState,
    SplitSums,
    compute_left_fit_weight,
    compute_side_impurity,
    compute_split_gain,
    get_entry_weight,
    get_residual,
    move_entries,
    move_entry,
    reset_sums,
    specialize_state,
)

# Each side of a C4.5 threshold needs a tenth of the known rows per class, but no more than this.
C45_MAX_SIDE_WEIGHT = 25


class FeatureSearchResult(NamedTuple):
    """Describes what `score_feature` wrote to `SearchBuffers`."""

    sorted_entries: SortedEntries
    slot_count: int  # the length of `gains` in use, including candidates that violate min_samples_leaf
    category_count: int  # 0 for a numeric feature
    has_missing: bool
    is_exhaustive: bool  # whether every subset was scored
    unscored_weight: int  # of the rows that C4.5 left out for their missing value


@compile_ir_inline
def score_feature(
    features: FeatureMatrix,
    rows: RowPartition,
    node: Record,
    feature_index: int,
    parameters: KernelParameters,
    buffers: SearchBuffers,
) -> FeatureSearchResult:
    sorted_entries = gather_sorted_entries(features, rows, node, feature_index, parameters, buffers)
    entries = sorted_entries.entries
    missing_start = len(entries)
    last_rank = get_rank(entries[missing_start - 1])
    if get_rank(entries[0]) == last_rank:
        return FeatureSearchResult(sorted_entries, 0, 0, False, False, 0)
    # Reading a value is a cache miss, which is much of the work at a small node.
    has_missing = features.has_missing[feature_index] and math.isnan(
        get_feature_value(features, feature_index, sorted_entries, missing_start - 1)
    )
    if has_missing:
        while get_rank(entries[missing_start - 1]) == last_rank:
            missing_start -= 1
    # C4.5 scores a split on the rows whose value is known, and has no candidate for the others.
    scored_count = missing_start if parameters.is_c45 else len(entries)
    present_entries, missing_entries = entries[:missing_start], entries[missing_start:scored_count]
    is_categorical = features.is_categorical[feature_index]
    state = _create_state(rows, node, sorted_entries, scored_count, is_categorical, parameters, buffers)

    category_count, is_exhaustive = 0, False
    if not is_categorical:
        slot_count = _score_thresholds(
            state, present_entries, missing_entries, TIE_TOLERANCE * node["impurity"], buffers
        )
        if parameters.is_c45:
            _subtract_threshold_penalty(buffers.gains[:slot_count], node["weighted_row_count"])
    else:
        group_count = _find_groups(entries, buffers)
        category_count = group_count - has_missing
        is_order_optimal = len(state.class_entries) <= 2 and state.min_leaf_weight <= 1
        if parameters.is_multiway:
            branch_count = category_count if parameters.is_c45 else group_count
            slot_count = _score_multiway_split(state, entries, branch_count, buffers)
        elif not parameters.uses_subsets:
            slot_count = _score_categories(state, entries, category_count, buffers)
        elif category_count <= MAX_EXHAUSTIVE_CATEGORIES and not is_order_optimal:
            is_exhaustive = True
            slot_count = _score_all_subsets(state, entries, category_count, has_missing, buffers)
        else:
            _sort_groups(state, entries, group_count, int64(node["prediction"]), buffers)
            slot_count = _score_ordered_subsets(state, entries, category_count, group_count, buffers)
    if len(missing_entries) and not (is_categorical and parameters.is_multiway):
        sums = move_entries(state, reset_sums(state), missing_entries, TO_LEFT)
        gain = compute_split_gain(state, sums)
        _store_candidate(state, sums, buffers, slot_count, gain, SplitType.IS_MISSING.value, missing_start)
        slot_count += 1
    unscored_weight = node["weight_sum"] - state.weight_sum
    return FeatureSearchResult(sorted_entries, slot_count, category_count, has_missing, is_exhaustive, unscored_weight)


@compile_inline
def _create_state(
    rows: RowPartition,
    node: Record,
    sorted_entries: SortedEntries,
    scored_count: int,
    is_categorical: bool,
    parameters: KernelParameters,
    buffers: SearchBuffers,
) -> CriterionState:
    """Describe the first `scored_count` of the node's entries."""
    start, weight_sum, is_aggregated = node["row_start"], node["weight_sum"], sorted_entries.is_aggregated
    impurity_type, totals = parameters.impurity_type, buffers.node_totals
    class_entries = rows.class_entries[start : start + node["present_class_count"]]
    weights = buffers.gathered_weights if is_aggregated else rows.weights
    for index in range(len(class_entries)):
        totals[get_class_index(class_entries[index])] = rows.class_totals[start + index]
    for entry in sorted_entries.entries[scored_count:]:
        totals[get_class_index(entry)] -= weights[get_row_index(entry)]
        weight_sum -= weights[get_row_index(entry)]
    if parameters.uses_class_totals:
        impurity = compute_totals_impurity(impurity_type, class_entries, totals, parameters.class_weights)
    else:
        impurity = compute_weighted_impurity(impurity_type, weight_sum, node["criterion_sum"], parameters.entropy_table)
    min_leaf_weight = parameters.min_leaf_weight
    if parameters.is_c45 and not is_categorical:
        min_side_weight = min(weight_sum / (10 * parameters.class_count), C45_MAX_SIDE_WEIGHT / parameters.weight_unit)
        min_leaf_weight = max(min_leaf_weight, int64(min_side_weight * (1 - TIE_TOLERANCE)))
    return CriterionState(
        impurity_type,
        is_aggregated,
        len(weights) > 0,
        parameters.uses_class_totals,
        parameters.uses_gain_ratio,
        weight_sum,
        node["criterion_sum"],
        min_leaf_weight,
        impurity,
        # Dividing by the weight of all the node's rows scales C4.5's gain by the known fraction.
        node["impurity_scale"] / node["weight_sum"],
        class_entries,
        buffers.left_totals,
        buffers.right_totals,
        totals,
        parameters.class_weights,
        weights,
        buffers.residual_sums if is_aggregated else rows.residuals,
        parameters.entropy_table,
    )


@compile_inline
def _store_candidate(
    state: CriterionState,
    sums: SplitSums,
    buffers: SearchBuffers,
    slot: int,
    gain: float,
    split_type: int,
    split_position: int,
) -> None:
    buffers.gains[to_unsigned(slot)] = gain
    buffers.candidates[to_unsigned(slot)] = pack_fields(split_position, split_type, 0)
    if state.uses_gain_ratio:
        buffers.branch_weights[to_unsigned(slot)] = compute_left_fit_weight(state, sums)


def compute_threshold_penalty(threshold_count: int, node_weight: float) -> float:
    """Return what C4.5 subtracts from a gain for having chosen among `threshold_count` thresholds."""
    return math.log2(max(threshold_count, 1)) / node_weight


_compute_threshold_penalty_inline = compile_inline(compute_threshold_penalty)


@compile_inline
def _subtract_threshold_penalty(gains: FloatArray, node_weight: float) -> None:
    threshold_count = 0
    for gain in gains:
        threshold_count += gain > -np.inf
    penalty = _compute_threshold_penalty_inline(threshold_count, node_weight)
    for slot in range(len(gains)):
        gains[slot] -= penalty


@compile_ir_inline
def _score_thresholds(
    state: CriterionState, entries: IntArray, missing_entries: IntArray, tolerance: float, buffers: SearchBuffers
) -> int:
    """Score `x >= v` for each value but the smallest. Missing values need two scans: first as False, then as True."""
    slot_count = 0
    for scan_index in range(2 if len(missing_entries) else 1):
        is_missing_true = scan_index == 1
        sums = reset_sums(state)
        if len(missing_entries) and not is_missing_true:
            sums = move_entries(state, sums, missing_entries, TO_LEFT)
        # Most of a fit is spent in this scan, so each common case gets its own inlined copy.
        if state.has_weights or state.uses_class_totals:
            slot_count = _scan_thresholds(state, sums, entries, is_missing_true, tolerance, buffers)
        elif state.impurity_type == ImpurityType.GINI:
            gini_state = specialize_state(state, ImpurityType.GINI.value)
            slot_count = _scan_thresholds(gini_state, sums, entries, is_missing_true, tolerance, buffers)
        elif state.impurity_type == ImpurityType.ENTROPY:
            entropy_state = specialize_state(state, ImpurityType.ENTROPY.value)
            slot_count = _scan_thresholds(entropy_state, sums, entries, is_missing_true, tolerance, buffers)
        else:
            regression_state = specialize_state(state, ImpurityType.SQUARED_ERROR.value)
            slot_count = _scan_thresholds(regression_state, sums, entries, is_missing_true, tolerance, buffers)
    return slot_count


@compile_inline
def _scan_thresholds(
    state: CriterionState,
    sums: SplitSums,
    entries: IntArray,
    is_missing_true: bool,
    tolerance: float,
    buffers: SearchBuffers,
) -> int:
    """Move the entries left one at a time, and score the split wherever the value changes."""
    split_type = SplitType.GREATER_EQUAL_OR_MISSING.value if is_missing_true else SplitType.GREATER_EQUAL.value
    slot, entry = int64(0), entries[0]
    for position in range(1, len(entries)):
        sums, next_entry = move_entry(state, sums, entry, TO_LEFT), entries[to_unsigned(position)]
        if get_rank(next_entry) != get_rank(entry):
            gain = compute_split_gain(state, sums)
            if not is_missing_true or gain > buffers.gains[to_unsigned(slot)] + tolerance:
                _store_candidate(state, sums, buffers, slot, gain, split_type, position)
            slot += 1
        entry = next_entry
    return slot


@compile_inline
def _find_groups(entries: IntArray, buffers: SearchBuffers) -> int:
    """Record where each category's entries start, and return the group count. Missing values are the last group."""
    group_count, rank = 0, -1
    for index in range(len(entries)):
        if get_rank(entries[index]) != rank:
            rank = get_rank(entries[index])
            buffers.group_starts[group_count] = index
            group_count += 1
    buffers.group_starts[group_count] = len(entries)
    return group_count


@compile_inline
def _move_group(
    state: CriterionState, sums: SplitSums, entries: IntArray, group: int, direction: int, buffers: SearchBuffers
) -> SplitSums:
    return move_entries(state, sums, entries[buffers.group_starts[group] : buffers.group_starts[group + 1]], direction)


@compile_inline
def _get_sorted_group(buffers: SearchBuffers, position: int) -> int:
    return buffers.group_order[position] & ROW_MASK


@compile_inline
def _score_categories(state: CriterionState, entries: IntArray, category_count: int, buffers: SearchBuffers) -> int:
    """Score `x == v` for each category."""
    for group in range(category_count):
        sums = _move_group(state, reset_sums(state), entries, group, TO_LEFT, buffers)
        _store_candidate(state, sums, buffers, group, compute_split_gain(state, sums), SplitType.EQUAL.value, group)
    return category_count


@compile_subroutine
def _score_multiway_split(state: CriterionState, entries: IntArray, branch_count: int, buffers: SearchBuffers) -> int:
    """Score the split with a branch for each group. At least two branches must satisfy `min_leaf_weight`."""
    children_impurity, valid_branch_count = 0.0, 0
    for group in range(branch_count):
        sums = _move_group(state, reset_sums(state), entries, group, TO_LEFT, buffers)
        children_impurity += compute_side_impurity(state, sums[0], sums[1], state.left_totals)
        buffers.branch_weights[group] = compute_left_fit_weight(state, sums)
        valid_branch_count += sums[0] >= state.min_leaf_weight
    gain = compute_gain(state.parent_impurity, children_impurity, state.gain_scale)
    buffers.gains[0] = gain if valid_branch_count >= 2 else -np.inf
    buffers.candidates[0] = pack_fields(branch_count, SplitType.MULTIWAY.value, 0)
    return 1


@compile_subroutine
def _score_all_subsets(
    state: CriterionState,
    entries: IntArray,
    category_count: int,
    has_missing: bool,
    buffers: SearchBuffers,
) -> int:
    """Score `x in S` for every partition of the categories. The split position is S as a bit mask."""
    # Without missing values, S and its complement are the same split, so the last category is never in S.
    # With them, the set of all categories is the missing-value test, which the caller scores.
    subset_count = (1 << category_count) - 2 if has_missing else (1 << (category_count - 1)) - 1
    sums = reset_sums(state)
    for subset in range(1, subset_count + 1):
        # Incrementing the mask clears a run of low bits and sets the next bit.
        group = 0
        while not subset >> group & 1:
            sums = _move_group(state, sums, entries, group, TO_RIGHT, buffers)
            group += 1
        sums = _move_group(state, sums, entries, group, TO_LEFT, buffers)
        gain = compute_split_gain(state, sums)
        _store_candidate(state, sums, buffers, subset - 1, gain, SplitType.SUBSET.value, subset)
    return subset_count


@compile_subroutine
def _sort_groups(
    state: CriterionState, entries: IntArray, group_count: int, majority_class: int, buffers: SearchBuffers
) -> None:
    """Sort the groups by mean target, or by their fraction of `majority_class`."""
    means = buffers.group_means
    minimum, maximum = np.inf, -np.inf
    for group in range(group_count):
        total = weight = 0
        for entry in entries[buffers.group_starts[group] : buffers.group_starts[group + 1]]:
            weight += get_entry_weight(state, entry)
            if state.impurity_type == ImpurityType.SQUARED_ERROR:
                total += get_residual(state, entry)
            elif get_class_index(entry) == majority_class:
                total += get_entry_weight(state, entry)
        means[group] = total / weight
        minimum, maximum = min(minimum, means[group]), max(maximum, means[group])
    scale = 2.0 ** (62 - ROW_BITS) / (maximum - minimum) if maximum > minimum else 0.0
    for group in range(group_count):
        buffers.group_order[group] = int64((means[group] - minimum) * scale) << ROW_BITS | group
    sort_in_place(buffers.group_order[:group_count])


@compile_subroutine
def _score_ordered_subsets(
    state: CriterionState,
    entries: IntArray,
    category_count: int,
    group_count: int,
    buffers: SearchBuffers,
) -> int:
    """Score `x in S` for each prefix S of the sorted groups. The split position is the prefix length."""
    sums, slot, missing_group = reset_sums(state), int64(0), category_count
    for position in range(1, group_count):
        group = _get_sorted_group(buffers, position - 1)
        sums = _move_group(state, sums, entries, group, TO_LEFT, buffers)
        is_missing_test = (position == 1 and group == missing_group) or (
            position == group_count - 1 and _get_sorted_group(buffers, position) == missing_group
        )
        if not is_missing_test:
            gain = compute_split_gain(state, sums)
            _store_candidate(state, sums, buffers, slot, gain, SplitType.SUBSET.value, position)
            slot += 1
    return slot


@compile_subroutine
def write_split_categories(
    features: FeatureMatrix,
    feature_index: int,
    result: FeatureSearchResult,
    slot: int,
    buffers: SearchBuffers,
    split_categories: FloatArray,
) -> int:
    """Write the category codes of a subset or multiway candidate in ascending order, and return their count."""
    category_count, is_left = result.category_count, buffers.is_group_left
    is_multiway = get_split_type(buffers.candidates[slot]) == SplitType.MULTIWAY
    split_position = get_split_position(buffers.candidates[slot])
    for index in range(category_count + result.has_missing):
        if is_multiway:
            is_left[index] = index < category_count
        elif result.is_exhaustive:
            is_left[index] = (split_position >> index & 1) == 1
        else:
            is_left[_get_sorted_group(buffers, index)] = index < split_position
    left_count = 0
    for group in range(category_count):
        left_count += is_left[group]
    # Missing values take the False branch, so list the side without them. Otherwise list the smaller side.
    if is_multiway:
        lists_left = True
    elif result.has_missing:
        lists_left = not is_left[category_count]
    elif 2 * left_count == category_count:
        lists_left = is_left[0]
    else:
        lists_left = 2 * left_count < category_count
    written_count = 0
    for group in range(category_count):
        if is_left[group] == lists_left:
            start = buffers.group_starts[group]
            split_categories[written_count] = get_feature_value(features, feature_index, result.sorted_entries, start)
            written_count += 1
    return written_count
