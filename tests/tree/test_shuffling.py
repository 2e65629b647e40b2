"""These orders determine the test rows and the automatic alpha of saved projects, so they must never change."""

import numpy as np
import pandas as pd

from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.shuffling import shuffle_dataset_rows, shuffle_table_rows

TABLE = pd.DataFrame(
    {"number": [3.5, None, 1, 2, 8, -1, 0, 4], "text": ["b", "a", None, "c", "a", "b", "c", "a"], "y": list("ABABBAAB")}
)


def test_table_shuffle_matches_released_order():
    assert shuffle_table_rows(TABLE, 7, np.zeros(8, np.int64)).tolist() == [3, 7, 1, 6, 0, 5, 4, 2]


def test_dataset_shuffle_matches_released_order():
    dataset = build_dataset(TABLE, "y", None, is_regression=False)
    assert shuffle_dataset_rows(dataset, np.arange(8), 7).tolist() == [3, 1, 2, 6, 0, 4, 5, 7]
