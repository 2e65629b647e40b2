"""A tree as nested decision lists, the intermediate form of the Python and SQL exports.

At each split the largest subtree continues the current list, and the others become nested lists. The nesting depth is
therefore logarithmic in the node count, whatever the depth of the tree.
"""

from dataclasses import dataclass

from explorer.export.outputs import NodeOutput
from explorer.tree.model.node import Node
from explorer.tree.model.predicate import Comparison, Predicate


@dataclass(frozen=True)
class DecisionList:
    cases: list[tuple[Predicate, DecisionList]]  # the first predicate that holds selects its list
    default_node: Node  # where a row ends if none holds
    is_blended: bool = False  # whether the row continues from there down every branch, as in C4.5


def build_decision_list(node: Node, get_output: NodeOutput) -> DecisionList:
    """Convert the subtree rooted at `node`, without the last cases whose output equals the default."""
    subtree_sizes = node.tree.subtree_sizes
    cases: list[tuple[Predicate, DecisionList]] = []
    while split := node.split:
        children = list(node.children.values())
        no_branch_predicate = split.no_branch_predicate
        if node.tree.blends_missing:
            is_missing = Predicate(split.column, Comparison.IS_MISSING, None, True)
            cases.append((is_missing, DecisionList([], node, is_blended=True)))
            no_branch_predicate = no_branch_predicate if split.is_multiway else None
        branches = zip(split.branch_predicates, children, strict=True)
        largest_child = max(reversed(children), key=lambda child: subtree_sizes[child.id])
        if no_branch_predicate and largest_child.is_leaf:
            # Every branch is a case, so the default covers the rows that have no branch.
            cases += [(predicate, build_decision_list(child, get_output)) for predicate, child in branches]
            break
        cases += [
            (predicate, build_decision_list(child, get_output))
            for predicate, child in branches
            if child is not largest_child
        ]
        if no_branch_predicate:
            cases.append((no_branch_predicate, DecisionList([], node)))
        node = largest_child
    while cases and _has_constant_output(cases[-1][1], get_output(node), get_output):
        cases.pop()
    return DecisionList(cases, node)


def _has_constant_output(decision_list: DecisionList, output: object, get_output: NodeOutput) -> bool:
    return not (decision_list.cases or decision_list.is_blended) and get_output(decision_list.default_node) == output
