"""The splits that the user tries at a node, by dragging a threshold, clicking a bar or filling in the form."""

from dataclasses import replace

import numpy as np

from explorer.explanation.gain_bars import rank_features
from explorer.explanation.narration import build_split_notes, compare_with_best
from explorer.explanation.steps import NoteType
from explorer.explanation.terms import quote_split
from explorer.explanation.timeline import LAST_OFFSET, StepGranularity
from explorer.explanation.traces import trace_step
from explorer.plotting.charts.feature import find_nearest_threshold, to_axis_values
from explorer.tables.reader import parse_cells
from explorer.tree.model.node import Node
from explorer.tree.model.split import Split
from explorer.tree.search import FeatureSearch, NodeSearch, evaluate_split
from explorer.web.payloads import Payload
from explorer.web.steps.dots import DotSample
from explorer.web.steps.split_view import build_gain_payload, build_own_bar, build_split_view

INVALID_SPLIT_MESSAGE = "That question does not divide these rows."

_MAX_OPTION_COUNT = 300
_MAX_SWEEP_COUNT = 100
_MIN_SWEEP_COUNT = 16
# Evaluating a threshold takes a pass over the node's rows, so a large node has fewer stops.
_MAX_SWEEP_ROW_COUNT = 5_000_000


def resolve_split(node: Node, search: NodeSearch, spec: Payload) -> Split | None:
    """Return the split that `spec` describes, or None if its text does not parse.

    `spec` is empty for the node's own split. Otherwise it has a `feature` index, and at most one of a `candidate`
    index, a threshold as `text`, and a list of `categories`; with none, it is the feature's best candidate.
    """
    if not spec:
        return node.split
    feature_search = search.search_feature(spec["feature"])
    if "candidate" in spec:
        return feature_search.get_split(spec["candidate"])
    if "categories" in spec:
        encoder = feature_search.encoder
        return Split(encoder.name, "in", tuple(encoder.sort_categories(spec["categories"])))
    if "text" in spec:
        return _parse_threshold(feature_search, spec["text"])
    best = search.get_best_candidate(spec["feature"])
    return best.split if best else None


def build_trials(dots: DotSample, search: NodeSearch, specs: list[Payload]) -> Payload:
    """Return a view for each of `specs` that divides the rows, and the ranking that their bars are added to."""
    node, trials = dots.node, []
    for spec in specs:
        split = resolve_split(node, search, spec)
        if split and (trial_node := evaluate_split(node, split)):
            assert trial_node.split
            comparison = compare_with_best(trial_node, search.winner)
            trials.append(
                build_split_view(dots, trial_node, spec)
                | {
                    "sentence": f"Your question, {quote_split(trial_node.split)}, {comparison}.",
                    "notes": [note.text for note in build_split_notes(trial_node) if note.type != NoteType.BRANCHES],
                    "ownBar": build_own_bar("yours", trial_node),
                    "isNew": trial_node.split != node.split,
                }
            )
    step, _ = trace_step(node, search, LAST_OFFSET, StepGranularity.FEATURE)
    step = replace(step, split=None, feature_bests=step.feature_bests or tuple(search.best_candidates))
    gains = build_gain_payload(rank_features(node, step), node.best_gain)
    return {"trials": trials, "gains": gains, "message": "" if trials else INVALID_SPLIT_MESSAGE}


def list_sweep_specs(node: Node, search: NodeSearch, feature_index: int) -> list[Payload]:
    """Return the thresholds at which a drag stops: all of them, or the best and an even spread along the axis."""
    feature_search = search.search_feature(feature_index)
    count = feature_search.threshold_count
    max_count = int(np.clip(_MAX_SWEEP_ROW_COUNT // node.row_count, _MIN_SWEEP_COUNT, _MAX_SWEEP_COUNT))
    indices = set(range(min(count, max_count)))
    if count > max_count:
        first, last = to_axis_values(feature_search.encoder, feature_search.get_thresholds(np.array([0, count - 1])))
        fractions = np.linspace(0, 1, max_count // 2)
        indices = {find_nearest_threshold(feature_search, first * (1 - step) + last * step) for step in fractions}
        # Half of the stops are quantiles, so that a skewed feature has stops where its rows are.
        indices |= {*np.rint(fractions * (count - 1)).astype(int).tolist(), int(feature_search.gains[:count].argmax())}
    return [{"feature": feature_index, "candidate": index} for index in sorted(indices)]


def build_form(node: Node, search: NodeSearch) -> Payload:
    candidates = search.best_candidates if node.impurity > 0 else []
    features = [{"index": candidate.feature_index, "name": str(candidate.split.column)} for candidate in candidates]
    return {"features": features, "message": "" if features else "There is nothing here to divide."}


def build_split_input(search: NodeSearch, feature_index: int) -> Payload:
    """Describe the control that edits a split on the feature, initially set to its best candidate."""
    feature_search, best = search.search_feature(feature_index), search.get_best_candidate(feature_index)
    assert best
    encoder, split = feature_search.encoder, best.split
    if feature_search.threshold_count and not encoder.is_categorical:
        has_missing_test = len(feature_search) > feature_search.threshold_count
        label = "Threshold, or empty for missing" if has_missing_test else "Threshold"
        return {"type": "threshold", "label": label, "value": split.value_text if split.is_threshold else ""}
    if split.is_subset:
        options = encoder.sort_categories({*encoder.categories[:_MAX_OPTION_COUNT], *split.value})
        return {"type": "subset", "label": "Values", "options": options, "value": list(split.value)}
    top_indices = np.sort(np.argsort(-feature_search.gains, kind="stable")[:_MAX_OPTION_COUNT]).tolist()
    questions = [{"index": index, "name": str(feature_search.get_split(index))} for index in top_indices]
    return {"type": "candidate", "label": "Question", "options": questions, "value": str(split)}


def _parse_threshold(feature_search: FeatureSearch, text: str) -> Split | None:
    """Accept any value. Missing values follow the branch that they take at the nearest candidate."""
    encoder = feature_search.encoder
    if not text.strip():
        return Split(encoder.name, "blank", blanks=True)
    values = parse_cells([text], encoder.schema)
    if values.hasnans:
        return None
    code = encoder.encode_value(values.iloc[0])
    nearest_index = find_nearest_threshold(feature_search, float(to_axis_values(encoder, code)))
    return replace(feature_search.get_split(nearest_index), value=encoder.decode_value(code))
