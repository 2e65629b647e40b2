"""Override the search with splits that the user chose."""

import numpy as np

from explorer.tree.build_state import BuildState
from explorer.tree.kernels.criterion import TIE_TOLERANCE
from explorer.tree.kernels.packing import ROW_MASK
from explorer.tree.kernels.records import RecordArray, StopReason
from explorer.tree.kernels.routing import is_nontrivial_split
from explorer.tree.model.split import ForcedSplits, NodePath, Split
from explorer.tree.model.split_encoding import decode_split, encode_split


class ForcedSplitTracker:
    """Follows the forced paths through a tree as it grows."""

    def __init__(self, forced_splits: ForcedSplits, state: BuildState) -> None:
        self._state = state
        self._pending = {tuple(path): split for path, split in forced_splits.items()}
        self._prefixes = {path[:length] for path in self._pending for length in range(len(path) + 1)}
        self._frontier: dict[NodePath, int] = {(): 0} if forced_splits else {}

    @property
    def has_splits(self) -> bool:
        return bool(self._prefixes)

    @property
    def pending_paths(self) -> tuple[NodePath, ...]:
        return tuple(self._pending)

    def is_on_forced_path(self, node_id: int) -> bool:
        return node_id in self._frontier.values()

    def apply_splits(self, nodes: RecordArray) -> None:
        """Apply the forced splits of the nodes that have no children yet."""
        for path, node_id in self._frontier.items():
            if path in self._pending and self._apply_split(self._pending[path], nodes[node_id : node_id + 1]):
                del self._pending[path]

    def advance_frontier(self, nodes: RecordArray) -> None:
        """Move from each expanded node to its children that are on a forced path."""
        parents, self._frontier = self._frontier, {}
        for path, node_id in parents.items():
            node = nodes[node_id]
            if node["child_count"] and not node["first_child"]:
                self._frontier[path] = node_id
            elif node["child_count"]:
                encoder = self._state.dataset.encoders[node["feature_index"]]
                split = decode_split(node, self._state.rows.split_categories, encoder)
                for child_id, label in enumerate(split.branch_labels, int(node["first_child"])):
                    if (*path, label) in self._prefixes:
                        self._frontier[*path, label] = child_id

    def update_gains(self, nodes: RecordArray) -> None:
        """Compute each forced split's gain from its children, because the search may not have scored it."""
        if not self._prefixes:
            return
        for node_id in np.flatnonzero(nodes["is_forced"] & (nodes["child_count"] > 0)):
            node = nodes[node_id]
            children = nodes[node["first_child"] : node["first_child"] + node["child_count"]]
            gain = node["impurity"] - np.average(children["impurity"], weights=children["fit_weight"])
            node["gain"] = gain if gain > TIE_TOLERANCE * node["impurity"] else 0.0

    def _apply_split(self, split: Split | None, node_slice: RecordArray) -> bool:
        """Write `split` to the one node in `node_slice`. Return False, and change nothing, if it is not valid there."""
        dataset, rows, node = self._state.dataset, self._state.rows, node_slice[0]
        if split is None:
            node["stop_reason"], node["child_count"], node["is_forced"] = StopReason.FORCED, 0, True
            return True
        feature_index = dataset.get_feature_index(split.column)
        if feature_index is None or node["stop_reason"] == StopReason.PURE:
            return False
        start, updated = node["row_start"], node_slice.copy()
        values = dataset.feature_values[feature_index].take(rows.entries[start : start + node["row_count"]] & ROW_MASK)
        if self._state.parameters.is_c45:
            values = values[~np.isnan(values)]
        categories = encode_split(split, updated[0], dataset.encoders[feature_index], values)
        if categories is None or not is_nontrivial_split(updated, categories, values):
            return False
        rows.split_categories[start : start + len(categories)] = categories
        updated["feature_index"], updated["is_forced"] = feature_index, True
        updated["stop_reason"] = StopReason.NOT_STOPPED
        node_slice[:] = updated
        return True
