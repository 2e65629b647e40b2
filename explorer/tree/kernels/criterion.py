"""Gini impurity, entropy, misclassification error, squared error and gain.

Without weights, three impurities are functions of a row count and one running integer, the criterion sum:

    gini            1 - Σp²         Σc², over the class counts c
    entropy         -Σp·log₂p       Σc·log₂c, in fixed point
    squared error   the variance    the sum of the residuals from the node's mean, in fixed point

Misclassification error has no such sum, and nor do weighted classes. They are computed from the class totals, which are
integers too: a fractional weight is in fixed point.

Integer addition is associative, so the order of the rows cannot change a gain even by a rounding error.
"""

import math
from functools import lru_cache

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.kernels.buffers import KernelParameters, RowPartition
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, compile_subroutine, int64
from explorer.tree.kernels.packing import get_class_index, get_row_index, pack_fields, to_unsigned
from explorer.tree.kernels.records import NO_FEATURE, ImpurityType, Record, RecordArray, StopReason
from explorer.tree.kernels.sorted_entries import get_row_weight, load_node_weights, sort_in_place

# Gains that differ by at most this fraction of the node's impurity are tied.
TIE_TOLERANCE = 1e-10
# C4.5 compares with absolute tolerances: one for ties, and a wider one for the mean gain.
C45_TOLERANCE, C45_MEAN_TOLERANCE = 1e-6, 1e-3


def compute_tie_tolerance(impurity: float, is_c45: bool) -> float:
    return C45_TOLERANCE if is_c45 else TIE_TOLERANCE * impurity


compute_tie_tolerance_inline = compile_inline(compute_tie_tolerance)


@compile_inline
def compute_gini(row_count: int, criterion_sum: int) -> float:
    """Return `row_count` times the Gini impurity."""
    return (row_count * row_count - criterion_sum) / row_count


@compile_inline
def compute_entropy(row_count: int, criterion_sum: int, entropy_table: IntArray) -> float:
    """Return `row_count` times the entropy."""
    return float(entropy_table[to_unsigned(row_count)] - criterion_sum)


@compile_inline
def compute_squared_error(row_count: int, criterion_sum: int) -> float:
    """Return `row_count` times the variance, minus the sum of squares, which cancels out of every gain."""
    return -float(criterion_sum) * float(criterion_sum) / row_count


@compile_inline
def compute_weighted_impurity(impurity_type: int, row_count: int, criterion_sum: int, entropy_table: IntArray) -> float:
    if impurity_type == ImpurityType.GINI:
        return compute_gini(row_count, criterion_sum)
    if impurity_type == ImpurityType.ENTROPY:
        return compute_entropy(row_count, criterion_sum, entropy_table)
    return compute_squared_error(row_count, criterion_sum)


@compile_inline
def sum_fit_weights(class_entries: IntArray, totals: IntArray, class_weights: FloatArray) -> float:
    """Sum `totals`, which is indexed by class, times `class_weights` over the classes in `class_entries`."""
    fit_weight = 0.0
    for entry in class_entries:
        fit_weight += totals[get_class_index(entry)] * class_weights[get_class_index(entry)]
    return fit_weight


@compile_subroutine
def compute_totals_impurity(
    impurity_type: int, class_entries: IntArray, totals: IntArray, class_weights: FloatArray
) -> float:
    """Return `sum_fit_weights` times the impurity."""
    fit_weight = sum_fit_weights(class_entries, totals, class_weights)
    impurity = np.inf if impurity_type == ImpurityType.ERROR else 0.0
    for entry in class_entries:
        weight = totals[get_class_index(entry)] * class_weights[get_class_index(entry)]
        if impurity_type == ImpurityType.ERROR:
            impurity = min(impurity, fit_weight - weight)
        elif weight > 0 and impurity_type == ImpurityType.GINI:
            impurity += weight * (fit_weight - weight) / fit_weight
        elif weight > 0:
            impurity += weight * math.log2(fit_weight / weight)
    return impurity


@compile_inline
def compute_gain(parent_impurity: float, children_impurity: float, gain_scale: float) -> float:
    """Return the impurity decrease. Both impurities are weighted by row count, which `gain_scale` divides out."""
    return (parent_impurity - children_impurity) * gain_scale


@compile_inline
def compute_class_term(impurity_type: int, row_count: int, entropy_table: IntArray) -> int:
    """Return what a class with `row_count` rows adds to the criterion sum."""
    return row_count * row_count if impurity_type == ImpurityType.GINI else entropy_table[to_unsigned(row_count)]


def compute_information_term(branch_weight: float, node_weight: float) -> float:
    """Return one branch's term of the split information, the denominator of the gain ratio."""
    return branch_weight / node_weight * math.log2(node_weight / branch_weight) if branch_weight > 0 else 0.0


compute_information_term_inline = compile_inline(compute_information_term)


def get_entropy_table(row_count: int) -> tuple[IntArray, float]:
    """Return c·log₂c in fixed point for every count c up to `row_count`, and the fixed-point scale."""
    return _build_entropy_table(max(row_count.bit_length(), 10))


@lru_cache(maxsize=4)
def _build_entropy_table(bit_count: int) -> tuple[IntArray, float]:
    counts = np.arange(1 << bit_count, dtype=np.float64)
    scale = 2.0 ** (bit_count + bit_count.bit_length() - 62)
    return np.rint(counts * np.log2(np.maximum(counts, 1)) / scale).astype(np.int64), scale


@compile_inline
def _compute_class_statistics(node: Record, rows: RowPartition, parameters: KernelParameters, totals: IntArray) -> None:
    """Total the node's classes, and set its weights, impurity and prediction."""
    start, row_count = int64(node["row_start"]), int64(node["row_count"])
    impurity_type, entropy_table = parameters.impurity_type, parameters.entropy_table
    present_count = 0
    for entry in rows.entries[start : start + row_count]:
        class_index = get_class_index(entry)
        if totals[class_index] == 0:
            rows.class_entries[start + present_count] = pack_fields(0, class_index, 0)
            present_count += 1
        totals[class_index] += get_row_weight(rows, entry)
    class_entries = rows.class_entries[start : start + present_count]
    # A fixed order of classes makes the floating-point sums independent of the order of the rows.
    sort_in_place(class_entries)
    weight_sum, criterion_sum, max_weight = 0, 0, 0.0
    for index in range(present_count):
        class_index = get_class_index(class_entries[index])
        total = rows.class_totals[start + index] = totals[class_index]
        weight_sum += total
        if not parameters.uses_class_totals:
            criterion_sum += compute_class_term(impurity_type, total, entropy_table)
        if total * parameters.class_weights[class_index] > max_weight * (1 + TIE_TOLERANCE):
            max_weight, node["prediction"] = total * parameters.class_weights[class_index], class_index
    fit_weight = sum_fit_weights(class_entries, totals, parameters.class_weights)
    if parameters.uses_class_totals:
        scale = weight_sum / fit_weight
        weighted_impurity = compute_totals_impurity(impurity_type, class_entries, totals, parameters.class_weights)
    else:
        scale = 1.0 if impurity_type == ImpurityType.GINI else parameters.entropy_scale
        weighted_impurity = compute_weighted_impurity(impurity_type, weight_sum, criterion_sum, entropy_table)
    for entry in class_entries:
        totals[get_class_index(entry)] = 0
    node["present_class_count"], node["criterion_sum"], node["impurity_scale"] = present_count, criterion_sum, scale
    node["weight_sum"], node["fit_weight"] = weight_sum, fit_weight * parameters.weight_unit
    node["impurity"] = weighted_impurity * scale / weight_sum


@compile_inline
def _compute_regression_statistics(
    node: Record, rows: RowPartition, target_values: FloatArray, weight_unit: float
) -> None:
    """Set the node's weights, mean and variance, and each row's residual."""
    start, row_count = int64(node["row_start"]), int64(node["row_count"])
    entries, residuals = rows.entries[start : start + row_count], rows.residuals
    minimum, maximum, weight_sum = np.inf, -np.inf, 0
    for entry in entries:
        value = target_values[get_row_index(entry)]
        minimum, maximum = min(minimum, value), max(maximum, value)
        weight_sum += get_row_weight(rows, entry)
    # The smallest power of two at which this node's sums fit in 63 bits. Each node has its own, so that an outlier
    # elsewhere in the table costs no precision here.
    resolution = math.ldexp(1.0, max(math.frexp((maximum - minimum) * weight_sum)[1] - 61, -500))
    # Rounding first makes a whole weight equal to repeated rows. A fixed-point weight leaves no bits for that.
    is_whole, total = weight_unit == 1, 0
    for entry in entries:
        row_index, weight = get_row_index(entry), get_row_weight(rows, entry)
        offset = (target_values[row_index] - minimum) * (1 / resolution)
        residuals[row_index] = int64(offset + 0.5) * weight if is_whole else int64(offset * weight + 0.5)
        total += residuals[row_index]
    whole_mean, mean = total // weight_sum, total / weight_sum
    criterion_sum, sum_of_squares = 0, 0.0
    for entry in entries:
        row_index, weight = get_row_index(entry), get_row_weight(rows, entry)
        residuals[row_index] -= whole_mean * weight if is_whole else int64(mean * weight)
        criterion_sum += residuals[row_index]
        sum_of_squares += float(residuals[row_index]) ** 2 / weight
    rows.class_entries[start], rows.class_totals[start] = 0, weight_sum
    scale = resolution * resolution
    node["present_class_count"], node["criterion_sum"], node["impurity_scale"] = 1, criterion_sum, scale
    node["weight_sum"], node["fit_weight"] = weight_sum, weight_sum * weight_unit
    node["prediction"] = minimum + total * resolution / weight_sum
    node["impurity"] = max(sum_of_squares + compute_squared_error(weight_sum, criterion_sum), 0.0) * scale / weight_sum


@compile_kernel
def initialize_nodes(
    nodes: RecordArray,
    rows: RowPartition,
    target_values: FloatArray,
    parameters: KernelParameters,
    class_counter: IntArray,
) -> None:
    """Compute the statistics of new nodes, and apply the stopping rules that need no search."""
    for index in range(len(nodes)):
        node: Record = nodes[index]
        load_node_weights(rows, node)
        if parameters.impurity_type == ImpurityType.SQUARED_ERROR:
            _compute_regression_statistics(node, rows, target_values, parameters.weight_unit)
        else:
            _compute_class_statistics(node, rows, parameters, class_counter)
        node["weighted_row_count"], node["feature_index"] = node["weight_sum"] * parameters.weight_unit, NO_FEATURE
        if node["impurity"] == 0:
            node["stop_reason"] = StopReason.PURE
        elif node["depth"] >= parameters.max_depth:
            node["stop_reason"] = StopReason.MAX_DEPTH
        elif node["weight_sum"] < parameters.min_split_weight:
            node["stop_reason"] = StopReason.MIN_SAMPLES_SPLIT
        else:
            node["stop_reason"] = StopReason.NOT_STOPPED
