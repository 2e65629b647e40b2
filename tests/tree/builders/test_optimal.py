"""The optimal tree, against exhaustive search."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree.builders import optimal_orderings, optimal_search
from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.fit import fit_dataset
from explorer.tree.parameters import TreeParameters


def list_candidate_masks(column):
    """Return the True rows of every CART candidate, as bit masks."""
    is_missing, values = column.isna(), column.dropna().unique()
    if column.dtype.kind == "f" or column.dtype == "category":
        masks = [mask for value in values for mask in (column >= value, (column >= value) | is_missing)]
    else:
        masks = [column == value for value in values]
    return [sum(1 << int(row) for row in np.flatnonzero(mask)) for mask in [*masks, is_missing]]


def search_exhaustively(table, weights, max_depth):
    """Return the lowest (error weight, leaf count)."""
    masks = {mask for name in table.columns.drop("y") for mask in list_candidate_masks(table[name])}
    labels = table["y"].tolist()

    @cache
    def solve_rows(rows, depth):
        totals = dict.fromkeys(labels, 0)
        for row, label in enumerate(labels):
            totals[label] += weights[row] * (rows >> row & 1)
        best = (sum(totals.values()) - max(totals.values()), 1)
        for left in {rows & mask for mask in masks} - {0, rows} if depth and best[0] else ():
            (left_errors, left_leaves), (right_errors, right_leaves) = (
                solve_rows(side, depth - 1) for side in (left, rows ^ left)
            )
            best = min(best, (left_errors + right_errors, left_leaves + right_leaves))
        return best

    return solve_rows((1 << len(table)) - 1, max_depth)


def generate_table(rng, row_count):
    columns = {}
    for index in range(rng.integers(1, 4)):
        codes = pd.Series(rng.integers(0, rng.choice([2, 4, 9]), row_count))
        column = [codes / 10, codes / 10, "v" + codes.astype(str), (9 - codes).astype(str).astype("category")][
            rng.integers(4)
        ]
        column = column.cat.as_ordered() if column.dtype == "category" else column
        columns[f"x{index}"] = column.mask(rng.random(row_count) < rng.choice([0, 0.25]))
    return pd.DataFrame({**columns, "y": rng.choice(list("abcd"[: rng.integers(2, 5)]), row_count)})


@pytest.mark.parametrize("seed", range(6))
def test_errors_and_leaves_equal_exhaustive_search(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(optimal_search, "_MIN_PARALLEL_DEPTH_TWO_SIZE", 0)
    rng = np.random.default_rng(seed)
    for _ in range(25):
        table, max_depth = generate_table(rng, rng.integers(2, 30)), int(rng.choice([0, 1, 2, 2, 3, 3, 4]))
        weights = [np.ones(len(table)), rng.integers(1, 6, len(table)), rng.integers(1, 9, len(table)) / 8][seed // 2]
        tree = explorer.fit(
            table.assign(weight=weights),
            "y",
            algorithm="optimal",
            max_depth=max_depth,
            sample_weight="weight",
            thresholds=rng.choice(["observed", "midpoint"]),
            timeout=600,
        )
        error_weight = weights[tree.predict(table) != table["y"]].sum()
        assert (error_weight, tree.n_leaves) == search_exhaustively(table, weights.tolist(), max_depth)
        assert tree.is_optimal
        assert tree.depth <= max_depth


def test_class_weight_changes_the_objective():
    table = generate_table(np.random.default_rng(1), 40)
    tree = explorer.fit(table, "y", algorithm="optimal", max_depth=2, class_weight={"a": 5})
    weights = np.where(table["y"] == "a", 5, 1)
    assert weights[tree.predict(table) != table["y"]].sum() == search_exhaustively(table, weights.tolist(), 2)[0]


def test_xor_is_learned_where_greedy_search_fails():
    table = explorer.load_sample("xor")
    greedy, optimal = (explorer.fit(table, "Lamp", algorithm=name, max_depth=2) for name in ("cart", "optimal"))
    assert greedy.training_loss > optimal.training_loss == 0
    assert (greedy.is_optimal, optimal.is_optimal) == (False, True)


def test_tree_is_independent_of_row_order_and_thread_count():
    table, parameters = explorer.load_sample("iris"), TreeParameters("optimal", max_depth=3, timeout=600)
    texts = set()
    for seed, thread_count in enumerate([1, 2, 4, 4]):
        dataset = build_dataset(table.sample(frac=1, random_state=seed), "species", None, False)
        texts.add(explorer.to_text(fit_dataset(dataset, parameters, thread_count=thread_count)))
    assert len(texts) == 1


@pytest.mark.parametrize("timeout", [1e-9, 0.2])
def test_timeout_returns_a_tree_no_worse_than_greedy(timeout):
    table = explorer.load_sample("cancer").assign(diagnosis=np.random.default_rng(0).choice(["a", "b"], 569))
    tree = explorer.fit(table, "diagnosis", algorithm="optimal", max_depth=5, timeout=timeout)
    assert not tree.is_optimal
    assert tree.depth <= 5
    assert tree.training_loss <= explorer.fit(table, "diagnosis", max_depth=5).training_loss


def test_progress_callback_cancels_the_search():
    table = explorer.load_sample("cancer").assign(diagnosis=np.random.default_rng(0).choice(["a", "b"], 569))
    fractions = []

    def cancel_on_second_report(fraction):
        fractions.append(fraction)
        if len(fractions) == 2:
            raise InterruptedError

    parameters = TreeParameters("optimal", max_depth=6, timeout=3_600)
    with pytest.raises(InterruptedError):
        fit_dataset(build_dataset(table, "diagnosis", None, False), parameters, on_progress=cancel_on_second_report)
    assert 0 <= fractions[0] <= fractions[1] <= 1


def test_number_target_is_rejected():
    with pytest.raises(ValueError, match="number"):
        explorer.fit(explorer.load_sample("diabetes"), "progression", algorithm="optimal", max_depth=2)


def test_cell_limit_is_enforced_at_its_edge(monkeypatch):
    table = explorer.load_sample("iris")
    monkeypatch.setattr(optimal_orderings, "MAX_OPTIMAL_VALUES", 600)
    assert explorer.fit(table, "species", algorithm="optimal", max_depth=1).is_optimal
    monkeypatch.setattr(optimal_orderings, "MAX_OPTIMAL_VALUES", 599)
    with pytest.raises(explorer.TableError, match="up to 599 cells"):
        explorer.fit(table, "species", algorithm="optimal", max_depth=1)
