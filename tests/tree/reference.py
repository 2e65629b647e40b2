"""A brute-force implementation of the learning rules that shares no code with `explorer`.

A row is a dict whose target is `y`, with an optional sample weight `w`. None is a missing value.
"""

import itertools
import math
import statistics
from collections import Counter, namedtuple
from decimal import Decimal

Candidate = namedtuple("Candidate", "feature text gain branches branch_weights")


def to_rows(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


def compute_entropy(counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


def count_rows(rows):
    return math.fsum(row.get("w", 1) for row in rows)


def get_fit_weight(row, parameters):
    return row.get("w", 1) * (parameters.get("class_weight") or {}).get(row["y"], 1)


def sum_fit_weights(rows, parameters):
    return math.fsum(get_fit_weight(row, parameters) for row in rows)


def sum_by_class(rows, parameters):
    totals = Counter()
    for row in rows:
        totals[row["y"]] += get_fit_weight(row, parameters)
    return totals


def compute_impurity(rows, parameters):
    if parameters["criterion"] == "squared_error":
        shifted, weights = [row["y"] - rows[0]["y"] for row in rows], [row.get("w", 1) for row in rows]
        mean = statistics.fmean(shifted, weights)
        return statistics.fmean([(target - mean) ** 2 for target in shifted], weights)
    totals = list(sum_by_class(rows, parameters).values())
    if parameters["criterion"] == "error":
        return 1 - max(totals) / sum(totals)
    if parameters["criterion"] == "gini":
        return 1 - sum((total / sum(totals)) ** 2 for total in totals)
    return compute_entropy(totals)


def meets_limit(rows, limit, default):
    """A limit at its default does not exclude rows that weigh less than 1."""
    return bool(rows) and (limit == default or count_rows(rows) >= limit - 1e-9)


def compute_tolerance(rows, parameters):
    return 1e-10 * compute_impurity(rows, parameters)


def score_split(rows, feature, text, branches, parameters):
    """Return a `Candidate`, or None if the split violates `min_samples_leaf`."""
    if sum(meets_limit(branch, parameters["min_samples_leaf"], 1) for branch in branches.values()) < 2:
        return None
    weights = [sum_fit_weights(branch, parameters) for branch in branches.values()]
    impurities = [compute_impurity(branch, parameters) for branch in branches.values()]
    gain = compute_impurity(rows, parameters) - statistics.fmean(impurities, weights)
    return Candidate(feature, text, gain, branches, weights)


def score_binary_split(rows, feature, text, true_values, parameters):
    branches = {
        "True": [row for row in rows if row[feature] in true_values],
        "False": [row for row in rows if row[feature] not in true_values],
    }
    return score_split(rows, feature, text, branches, parameters)


def format_threshold(value):
    return str(int(value)) if value == int(value) else repr(value)


def score_feature(rows, feature, parameters):
    values = sorted({row[feature] for row in rows} - {None})
    if values and isinstance(values[0], str):
        if parameters["algorithm"] == "id3":
            values.sort(key=lambda value: int(value) if value.isdigit() else value.lower())
            branches = {value: [row for row in rows if row[feature] == value] for value in values}
            if missing_rows := [row for row in rows if row[feature] is None]:
                branches["(blank)"] = missing_rows
            yield score_split(rows, feature, f"{feature}?", branches, parameters)
            return
        for value in values:
            yield score_binary_split(rows, feature, f"Is {feature} == {value}?", {value}, parameters)
    else:
        tolerance = compute_tolerance(rows, parameters)
        for index in range(1, len(values)):
            text = f"Is {feature} >= {format_threshold(values[index])}?"
            if parameters["thresholds"] == "midpoint":
                midpoint = (Decimal(repr(values[index - 1])) + Decimal(repr(values[index]))) / 2
                text = f"Is {feature} > {format_threshold(float(midpoint))}?"
            missing_false = score_binary_split(rows, feature, text, set(values[index:]), parameters)
            missing_true = score_binary_split(rows, feature, text, {*values[index:], None}, parameters)
            if missing_true and (not missing_false or missing_true.gain > missing_false.gain + tolerance):
                yield missing_true
            else:
                yield missing_false
    yield score_binary_split(rows, feature, f"Is {feature} blank?", {None}, parameters)


def list_candidates(rows, parameters):
    features = [name for name in rows[0] if name not in ("y", "w")]
    return [candidate for feature in features for candidate in score_feature(rows, feature, parameters) if candidate]


def compute_best_subset_gain(rows, feature, parameters):
    values = sorted({row[feature] for row in rows} - {None})
    subsets = [set(subset) for size in range(len(values)) for subset in itertools.combinations(values, size + 1)]
    candidates = [score_binary_split(rows, feature, "", subset, parameters) for subset in subsets]
    return max((candidate.gain for candidate in candidates if candidate), default=None)


def compute_gain_ratio(candidate):
    return candidate.gain / compute_entropy(candidate.branch_weights)


def find_best_split(rows, parameters):
    candidates = list_candidates(rows, parameters)
    if not candidates:
        return None
    tolerance = compute_tolerance(rows, parameters)
    tie_rule = parameters["ties"] or {"cart": "last", "id3": "first"}[parameters["algorithm"]]

    def select_best(candidates, get_score=lambda candidate: candidate.gain):
        min_score = max(map(get_score, candidates)) - tolerance
        tied = [candidate for candidate in candidates if get_score(candidate) >= min_score]
        return tied[-1 if tie_rule == "last" else 0]

    if parameters["criterion"] != "gain_ratio":
        return select_best(candidates)
    groups = itertools.groupby(candidates, lambda candidate: candidate.feature)
    best_by_feature = [select_best(list(group)) for _, group in groups]
    mean_gain = statistics.fmean(candidate.gain for candidate in best_by_feature)
    eligible = [candidate for candidate in best_by_feature if candidate.gain >= mean_gain - tolerance]
    return select_best(eligible, compute_gain_ratio)


def expand_node(rows, depth, parameters):
    """Return the node's `Candidate`, or its stop reason."""
    if len({row["y"] for row in rows}) == 1:
        return "pure"
    if depth == parameters["max_depth"]:
        return "max_depth"
    if not meets_limit(rows, parameters["min_samples_split"], 2):
        return "min_samples_split"
    best = find_best_split(rows, parameters)
    if best is None:
        return "no_candidate"
    if parameters["algorithm"] == "cart" and best.gain <= compute_tolerance(rows, parameters):
        return "no_gain"
    return "min_gain" if max(best.gain, 0) < parameters["min_gain"] else best


def grow_best_first(rows, parameters, max_leaf_count):
    """Return the text of each split, in the order in which best-first growth makes them."""
    leaves, texts, leaf_count = [(rows, 0)], [], 1
    while True:
        options = []
        for index, (leaf_rows, depth) in enumerate(leaves):
            best = expand_node(leaf_rows, depth, parameters)
            if not isinstance(best, str) and leaf_count + len(best.branches) - 1 <= max_leaf_count:
                options.append((best.gain * sum_fit_weights(leaf_rows, parameters), index, best))
        if not options:
            return texts
        max_priority = max(priority for priority, _, _ in options)
        _, index, best = next(option for option in options if option[0] >= max_priority - 1e-8)
        _, depth = leaves.pop(index)
        leaves += [(branch, depth + 1) for branch in best.branches.values()]
        texts.append(best.text)
        leaf_count += len(best.branches) - 1
