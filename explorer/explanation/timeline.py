"""Step numbering for a whole tree, computed without running any split search.

Nodes are in expansion order. A searched node has a start step, one step per candidate or feature, and a decision
step. Any other node, and every node at `NODE` granularity, has only the decision step.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from explorer.tree.model.node import Node
from explorer.tree.model.split import NodePath
from explorer.tree.model.tree_model import TreeModel

# The offset of a node's decision step, whatever its step count.
LAST_OFFSET = -1

# With more candidates than this at the root, the default granularity is FEATURE.
_MAX_ROOT_CANDIDATE_COUNT = 40


class StepGranularity(StrEnum):
    """What one step evaluates. The values appear in lesson links and project files."""

    CANDIDATE = "candidate"
    FEATURE = "column"
    NODE = "node"


@dataclass(frozen=True)
class StepCursor:
    """Identifies a step by node path, so that it remains valid when the tree is refitted."""

    path: NodePath = ()
    offset: int = 0  # index among the node's steps, or LAST_OFFSET
    granularity: StepGranularity | None = None  # None selects it from the root's candidate count


class Timeline:
    """Converts between cursors and step numbers, which start at 1."""

    def __init__(self, tree: TreeModel, granularity: StepGranularity | None = None) -> None:
        # C4.5's subtree raising moves splits to other rows, so only the tree as grown replays its searches.
        tree = tree.unpruned_tree if tree.blends_missing else tree
        if granularity is None:
            is_small = tree.root.candidate_count <= _MAX_ROOT_CANDIDATE_COUNT
            granularity = StepGranularity.CANDIDATE if is_small else StepGranularity.FEATURE
        self.granularity = granularity
        self.tree = tree
        is_per_candidate = granularity == StepGranularity.CANDIDATE
        evaluation_counts = tree.candidate_counts if is_per_candidate else tree.searched_feature_counts
        step_counts = np.where(tree.searched_mask & (granularity != StepGranularity.NODE), evaluation_counts + 2, 1)
        # The node with expansion order i has the step indices from _boundaries[i] up to _boundaries[i + 1].
        self._boundaries = np.append(0, step_counts[tree.node_ids_by_expansion].cumsum())

    def __len__(self) -> int:
        return int(self._boundaries[-1])

    def get_step_number(self, cursor: StepCursor) -> int:
        """Return the number of `cursor`, or if no such step exists, of the decision at the last node on its path."""
        node = self.tree.follow(cursor.path)
        step_indices = self._get_step_indices(node.expansion_order)
        is_valid = node.depth == len(cursor.path) and 0 <= cursor.offset < len(step_indices)
        return step_indices[cursor.offset if is_valid else LAST_OFFSET] + 1

    def locate_step(self, step_number: int) -> tuple[int, int]:
        """Return the node id and the offset of `step_number`, after clamping it to [1, len(self)]."""
        step_index = min(max(step_number, 1), len(self)) - 1
        expansion_order = int(np.searchsorted(self._boundaries, step_index, "right")) - 1
        step_indices = self._get_step_indices(expansion_order)
        offset = LAST_OFFSET if step_index == step_indices[-1] else step_index - step_indices.start
        return int(self.tree.node_ids_by_expansion[expansion_order]), offset

    def get_first_step_number(self, node: Node) -> int:
        return self._get_step_indices(node.expansion_order).start + 1

    def get_last_step_number(self, node: Node) -> int:
        return self._get_step_indices(node.expansion_order).stop

    def _get_step_indices(self, expansion_order: int) -> range:
        return range(self._boundaries[expansion_order], self._boundaries[expansion_order + 1])
