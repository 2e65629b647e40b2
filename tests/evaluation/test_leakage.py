import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluation.leakage import find_leaking_features


def test_recoded_target_is_reported_but_identifier_is_not():
    table = explorer.load_sample("penguins")
    table = table.assign(code=table["species"].str[0], name=[f"n{label}" for label in table.index])
    assert find_leaking_features(table, "species", table.columns.drop("species"), is_regression=False) == ["code"]


def test_leaking_feature_is_found_beyond_feature_limit():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 200))).add_prefix("x")
    table["code"] = table["y"] = rng.choice(["a", "b"], 60)
    assert find_leaking_features(table, "y", table.columns.drop("y"), is_regression=False) == ["code"]


@pytest.mark.parametrize(
    "labels",
    [np.arange(20_000) % 1_000 == 7, np.arange(5_000) % 500, np.arange(1_000) % 500, np.arange(3_000) % 2],
    ids=["rare", "many", "pairs", "alternating"],
)
def test_copy_of_target_is_reported_but_noise_is_not(labels):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"number": labels * 2.0, "text": [f"c{label}" for label in labels], "y": labels})
    table = table.assign(noise=rng.normal(size=len(table)), group=rng.choice(list("abc"), len(table)))
    assert find_leaking_features(table, "y", table.columns.drop("y"), is_regression=False) == ["number", "text"]


@pytest.mark.parametrize("seed", range(3))
def test_copy_of_heavy_tailed_number_target_is_reported(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"y": rng.pareto(0.7, 300), "noise": rng.normal(size=300)}).eval("cents = y * 100")
    assert find_leaking_features(table, "y", ["noise", "cents"], is_regression=True) == ["cents"]
