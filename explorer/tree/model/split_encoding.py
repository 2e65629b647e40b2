"""Convert between a `Split` and the fields of a node record."""

from decimal import Decimal
from itertools import repeat

import numpy as np

from explorer.tree.array_types import FloatArray, IntArray
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.dataset.features import UNSEEN_CATEGORY, FeatureEncoder
from explorer.tree.kernels.buffers import MAX_REORDERED_CATEGORIES
from explorer.tree.kernels.records import (
    FALSE_BRANCH,
    NO_BRANCH,
    NO_FEATURE,
    TRUE_BRANCH,
    Record,
    RecordArray,
    SplitType,
)
from explorer.tree.model.split import Split, SplitOperator
from explorer.tree.parameters import TreeParameters

_OPERATORS_BY_TYPE: dict[int, SplitOperator] = {
    SplitType.GREATER_EQUAL: ">=",
    SplitType.GREATER: ">",
    SplitType.EQUAL: "==",
    SplitType.IS_MISSING: "blank",
    SplitType.SUBSET: "in",
    SplitType.MULTIWAY: "each",
}
_TYPES_BY_OPERATOR = {operator: split_type for split_type, operator in _OPERATORS_BY_TYPE.items()}


def decode_split(node: Record, split_categories: FloatArray, encoder: FeatureEncoder) -> Split:
    operator = _OPERATORS_BY_TYPE[int(node["split_type"])]
    missing_branch = int(node["missing_branch"])
    if operator == "blank":
        return Split(encoder.name, operator, None, True)
    if operator in ("in", "each"):
        codes = split_categories[node["category_start"] : node["category_start"] + node["category_count"]]
        categories = tuple(map(encoder.decode_value, codes.tolist()))
        if operator == "in":
            return Split(encoder.name, operator, tuple(encoder.sort_categories(categories)))
        return Split(encoder.name, operator, categories, missing_branch != NO_BRANCH)
    return Split(
        encoder.name,
        operator,
        encoder.decode_value(node["threshold"]),
        missing_branch == TRUE_BRANCH,
        schema=encoder.schema,
        order=encoder.categories if encoder.is_ordered and operator != "==" else (),
        blends_missing=missing_branch == NO_BRANCH,
    )


def encode_split(split: Split, node: Record, encoder: FeatureEncoder, values: FloatArray) -> FloatArray | None:
    """Write `split` to `node`, whose rows have the encoded `values`, and return its category codes.

    Returns None if the split does not apply to the feature's type.
    """
    is_compatible = split.is_missing_test or (encoder.has_thresholds if split.is_threshold else encoder.is_categorical)
    if split.test not in _TYPES_BY_OPERATOR or not is_compatible:
        return None
    node["split_type"], node["child_count"], node["missing_branch"] = _TYPES_BY_OPERATOR[split.test], 2, FALSE_BRANCH
    categories = np.empty(0)
    if split.is_multiway:
        is_missing = np.isnan(values)
        categories = np.flatnonzero(np.bincount(values[~is_missing].astype(np.int64))).astype(np.float64)
        categories = sort_branch_codes(categories, encoder)
        node["child_count"] = len(categories) + is_missing.any()
        node["missing_branch"] = len(categories) if is_missing.any() else NO_BRANCH
    elif split.is_subset:
        categories = np.unique([code for code in map(encoder.encode_value, split.value) if code != UNSEEN_CATEGORY])
        if len(categories) > len(values):
            # A node's slice of `RowPartition.split_categories` holds one code for each row.
            categories = categories[np.isin(categories, values)]
    elif split.is_missing_test:
        node["missing_branch"] = TRUE_BRANCH
    else:
        try:
            node["threshold"] = encoder.encode_value(split.value)
        except ValueError, TypeError, OverflowError:
            return None
        if encoder.is_ordered and node["threshold"] == UNSEEN_CATEGORY:
            return None
        if split.is_threshold and split.blanks:
            node["missing_branch"] = TRUE_BRANCH
    node["category_start"], node["category_count"] = 0, len(categories)
    return categories


class SplitConverter:
    """Rewrites the splitter's output, `x >= value` or categories by code, to the form that the parameters ask for."""

    def __init__(self, parameters: TreeParameters, dataset: Dataset, training_row_indices: IntArray) -> None:
        self._parameters, self._dataset, self._row_indices = parameters, dataset, training_row_indices
        self._training_values: dict[int, FloatArray] = {}
        self._is_reordered = np.array(
            [parameters.is_multiway and encoder.display_ranks is not None for encoder in dataset.encoders], np.bool_
        )

    def convert_thresholds(self, nodes: RecordArray, node_ids: IntArray) -> None:
        """Rewrite each threshold to `x > midpoint`, or for C4.5 to the largest training value up to the midpoint."""
        is_c45, encoders = self._parameters.algorithm == "c45", self._dataset.encoders
        if not is_c45 and self._parameters.thresholds != "midpoint":
            return
        is_threshold = nodes["split_type"][node_ids] == SplitType.GREATER_EQUAL.value
        node_ids = node_ids[is_threshold & (nodes["feature_index"][node_ids] != NO_FEATURE)]
        feature_indices = nodes["feature_index"][node_ids]
        for feature_index in set(feature_indices.tolist()):
            if (encoder := encoders[feature_index]).is_ordered:
                continue
            ids = node_ids[feature_indices == feature_index]
            lower, upper = nodes["previous_value"][ids], nodes["threshold"][ids]
            nodes["split_type"][ids] = SplitType.GREATER.value
            if is_c45:
                nodes["threshold"][ids] = self._find_training_values(feature_index, lower, upper)
                nodes["missing_branch"][ids] = NO_BRANCH
            else:
                nodes["threshold"][ids] = [*map(compute_midpoint, lower.tolist(), upper.tolist(), repeat(encoder))]

    def order_branches(self, nodes: RecordArray, node_ids: IntArray, split_categories: FloatArray) -> None:
        """Put the categories of each multiway split, which start at its `row_start`, in display order."""
        if not self._is_reordered.any():
            return
        node_ids = node_ids[nodes["split_type"][node_ids] == SplitType.MULTIWAY.value]
        for node_id in node_ids[self._is_reordered[nodes["feature_index"][node_ids]]]:
            node = nodes[node_id]
            codes = split_categories[node["row_start"] : node["row_start"] + node["category_count"]]
            codes[:] = sort_branch_codes(codes, self._dataset.encoders[node["feature_index"]])

    def _find_training_values(self, feature_index: int, lower: FloatArray, upper: FloatArray) -> FloatArray:
        if feature_index not in self._training_values:
            values = self._dataset.feature_values[feature_index]
            self._training_values[feature_index] = np.sort(values[self._row_indices])
        values = self._training_values[feature_index]
        # The margin admits a value such as 0.4, which the binary midpoint of 0.1 and 0.7 just misses.
        midpoints = lower / 2 + upper / 2 + np.spacing(np.maximum(np.abs(lower), np.abs(upper)))
        thresholds = values[np.searchsorted(values, midpoints, side="right") - 1]
        return np.where(thresholds < upper, thresholds, lower)


def sort_branch_codes(codes: FloatArray, encoder: FeatureEncoder) -> FloatArray:
    """Return the ascending category `codes` of a multiway split in the order of its branches."""
    ranks = encoder.display_ranks
    if ranks is None or len(codes) > MAX_REORDERED_CATEGORIES:
        return codes
    return codes[ranks[codes.astype(np.int64)].argsort()]


def compute_midpoint(lower: float, upper: float, encoder: FeatureEncoder) -> float:
    """Use decimal arithmetic, so that 0.1 and 0.7 give 0.4."""
    midpoint = float((Decimal(repr(float(lower))) + Decimal(repr(float(upper)))) / 2)
    if encoder.column_type == "date" or encoder.origin:
        midpoint = float(np.floor(midpoint))
    # The midpoint of adjacent floats can round to `upper`, which would not separate them.
    return midpoint if midpoint < upper else lower
