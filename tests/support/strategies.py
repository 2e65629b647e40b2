"""Hypothesis strategies for small tables with many ties and missing values, and a larger seeded table."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

NUMBERS = [-2.5, 0.0, 0.1, 0.7, 1.0, 2.0, 3.0, 1700000001.0, 1700000002.0]
TEXTS = ["a", "b", "c", "d", "B"]


@st.composite
def tables(draw, is_regression=False, max_row_count=40):
    # When Hypothesis draws each value, it prefers so few distinct ones that half the tables have no split.
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    row_count = rng.integers(1, max_row_count + 1)

    def sample_values(population, has_missing):
        population = rng.choice(population, rng.integers(1, len(population) + 1), replace=False).tolist()
        if has_missing:
            population.append(None)
        return [population[index] for index in rng.integers(len(population), size=row_count)]

    columns = {}
    for index in range(draw(st.integers(1, 4))):
        population, dtype = (NUMBERS, float) if rng.random() < 0.5 else (TEXTS, "str")
        columns[f"x{index}"] = pd.Series(sample_values(population, has_missing=rng.random() < 0.5), dtype=dtype)
    target_values = [0.0, 0.1, 1.5, -4.0, 1000.25] if is_regression else list("PQRS")
    columns["y"] = rng.choice(target_values[: rng.integers(2, len(target_values) + 1)], row_count).tolist()
    return pd.DataFrame(columns)


@st.composite
def fit_arguments(draw, categories=("single",)):
    """A table whose target is `y`, and keyword arguments for `fit`."""
    criterion = draw(st.sampled_from(["gini", "entropy", "gain_ratio", "error", "squared_error"]))
    return draw(tables(is_regression=criterion == "squared_error")), {
        "criterion": criterion,
        "algorithm": draw(st.sampled_from(["cart", "id3"])),
        "max_depth": draw(st.sampled_from([None, None, 2])),
        "min_samples_split": draw(st.sampled_from([2, 2, 5])),
        "min_samples_leaf": draw(st.sampled_from([1, 1, 2, 3])),
        "min_gain": draw(st.sampled_from([0.0, 0.0, 0.0713])),
        "thresholds": draw(st.sampled_from(["observed", "midpoint"])),
        "ties": draw(st.sampled_from([None, "first", "last"])),
        "categories": draw(st.sampled_from(categories)),
    }


@st.composite
def weighted_fit_arguments(draw):
    """As `fit_arguments`, with fractional sample weights in the column `w`, class weights, or both."""
    table, parameters = draw(fit_arguments())
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    if parameters["criterion"] != "squared_error" and draw(st.booleans()):
        parameters["class_weight"] = {label: rng.choice([0.3, 1, 2, 7.5]) for label in sorted(set(table["y"]))}
        if draw(st.booleans()):
            return table, parameters
    return table.assign(w=rng.choice([0.1, 0.25, 1 / 3, 1, 2.7], len(table))), {**parameters, "sample_weight": "w"}


def make_mixed_table(seed, row_count, is_regression):
    """Return numeric and categorical features of low and high cardinality, with missing values, and a target `y`."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "continuous": rng.normal(size=row_count).round(3),
            "discrete": rng.integers(0, 6, row_count).astype(float),
            "low_cardinality": rng.choice(list("abcd"), row_count),
            "high_cardinality": rng.integers(0, row_count, row_count).astype(str),
        }
    )
    signal = table["continuous"] + table["discrete"] / 3 + (table["low_cardinality"] == "b")
    signal += rng.normal(size=row_count)
    table = table.mask(rng.random(table.shape) < 0.1)
    return table.assign(y=signal.round(2) if is_regression else signal.round().clip(0, 2).astype(int))
