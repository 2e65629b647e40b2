"""The sentence that compares a tree with forced splits to the greedy tree."""

from explorer.explanation.terms import format_score, get_score_name
from explorer.formatting import format_leaf_count
from explorer.project import queries
from explorer.project.analysis import Analysis

# These trees are not cross-validated, because the search saw the rows of every fold.
_SEARCH_DESCRIPTIONS = {
    "complete": "Its splits are the optimal ones for this depth.",
    "timeout": "Its splits are the best that the optimal search found in time.",
    "outdated": "Its splits are from an optimal search before your last changes; search again on Compare.",
}


def compare_with_greedy(analysis: Analysis) -> str:
    """Use cross-validation, because choosing splits by the test score would leak the test rows."""
    if search := analysis.optimal_search:
        return _SEARCH_DESCRIPTIONS[search]
    custom, greedy = _describe_score(analysis), _describe_score(analysis.replace_state(forced_splits=()))
    return f"Cross-validated {get_score_name(analysis.tree)}: yours {custom}; greedy {greedy}."


def _describe_score(analysis: Analysis) -> str:
    validation = queries.get_cross_validation(analysis)
    score = format_score(analysis.tree, validation.score) if validation else "n/a"
    return f"{score} with {format_leaf_count(analysis.tree.leaf_count)}"
