"""The loss by which trees are scored and pruned."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.tree.array_types import FloatArray, NodeIdArray
from explorer.tree.kernels.compilation import compile_inline, compile_kernel, int64
from explorer.tree.kernels.records import NO_NODE, RecordArray


def compute_loss(prediction: Any, y_true: Any, is_regression: bool) -> Any:
    """Return the squared error, or the 0/1 loss of class indices. Accepts scalars or arrays."""
    error = prediction - y_true
    return error * error if is_regression else 1.0 * (error != 0)


_compute_loss_inline = compile_inline(compute_loss)


@compile_kernel
def accumulate_losses(
    nodes: RecordArray,
    terminal_ids: NodeIdArray,
    y_true: FloatArray,
    weights: FloatArray,
    is_regression: bool,
    is_squared: bool,
    leaf_losses: FloatArray,
    loss_changes: FloatArray,
) -> None:
    """Add each node's weighted loss as a leaf to `leaf_losses`, and the effect of its split to `loss_changes`.

    If `is_squared` is true, each row's loss is squared first, which gives the second moment for a standard error.
    """
    for row_index in range(len(terminal_ids)):
        node_id, child_loss = int64(terminal_ids[row_index]), np.nan
        while node_id != NO_NODE:
            loss = _compute_loss_inline(nodes[node_id]["prediction"], y_true[row_index], is_regression)
            loss = (loss * loss if is_squared else loss) * weights[row_index]
            leaf_losses[node_id] += loss
            if node_id != terminal_ids[row_index]:
                loss_changes[node_id] += child_loss - loss
            node_id, child_loss = nodes[node_id]["parent"], loss


@compile_kernel
def summarize_class_totals(
    nodes: RecordArray,
    class_indices: NDArray[np.int16],
    weights: FloatArray,
    class_weights: FloatArray,
    totals: FloatArray,
    errors: FloatArray,
    entropies: FloatArray,
) -> None:
    """Write each node's class-weighted training errors, and the entropy of its real class totals in bits.

    `totals` is a zeroed scratch array with one element for each class.
    """
    for node_id in range(len(nodes)):
        node = nodes[node_id]
        start, stop = node["totals_start"], node["totals_start"] + node["totals_length"]
        for index in range(start, stop):
            totals[class_indices[index]] += weights[index]
        error, entropy = 0.0, 0.0
        for index in range(start, stop):
            class_index = class_indices[index]
            if totals[class_index] > 0:
                share = totals[class_index] / node["weighted_row_count"]
                entropy -= share * math.log2(share)
                if class_index != node["prediction"]:
                    error += totals[class_index] * class_weights[class_index]
                totals[class_index] = 0.0
        errors[node_id], entropies[node_id] = error, entropy
