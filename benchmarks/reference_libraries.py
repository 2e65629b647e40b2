"""scikit-learn, XGBoost and LightGBM, each configured to fit a single tree.

Their inputs are encoded in advance, so categorical encoding is included in Explorer's time only.
"""

from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.datasets import BenchmarkDataset
from benchmarks.harness import Task
from explorer.tables.column_types import get_column_type
from explorer.tree.parallel import DEFAULT_THREAD_COUNT

_MAX_ONE_HOT_CATEGORIES = 100
_MAX_LIGHTGBM_LEAVES = 131_072


def encode_for_boosters(dataset: BenchmarkDataset) -> pd.DataFrame:
    features = dataset.table.drop(columns=dataset.target)
    for name, column in features.items():
        match get_column_type(column):
            case "text":
                features[name] = column.astype("category")
            case "date":
                features[name] = (column - column.min()).dt.total_seconds()
    return features.set_axis([f"x{index}" for index in range(features.shape[1])], axis=1)


def encode_for_sklearn(dataset: BenchmarkDataset) -> pd.DataFrame:
    """One-hot encoding gives scikit-learn the same candidate splits. High-cardinality features are ordinal-encoded."""
    features = encode_for_boosters(dataset)
    for name, column in features.select_dtypes("category").items():
        if len(column.cat.categories) > _MAX_ONE_HOT_CATEGORIES:
            features[name] = column.cat.codes
    return pd.get_dummies(features, dtype=np.float32)


def encode_target(dataset: BenchmarkDataset) -> np.ndarray:
    column = dataset.table[dataset.target]
    return column.to_numpy(float) if dataset.is_regression else pd.factorize(column, sort=True)[0]


def create_sklearn_tree(dataset: BenchmarkDataset, criterion: str = "gini", max_depth: int | None = None) -> Any:
    if dataset.is_regression:
        return DecisionTreeRegressor(max_depth=max_depth, random_state=0)
    return DecisionTreeClassifier(criterion=criterion, max_depth=max_depth, random_state=0)


def create_fit_tasks(dataset: BenchmarkDataset, criterion: str, max_depth: int | None) -> dict[str, Task]:
    sklearn_features = encode_for_sklearn(dataset)
    y = encode_target(dataset)
    sklearn_tree = create_sklearn_tree(dataset, criterion, max_depth)
    tasks: dict[str, Task] = {"scikit-learn": lambda: sklearn_tree.fit(sklearn_features, y)}
    if not dataset.is_regression and y.max() > 1:
        return tasks  # For a multiclass target, the boosters fit one tree per class.

    # Squared error on a 0/1 target ranks splits as gini does. Regularisation is off, so that tree sizes are comparable.
    features = encode_for_boosters(dataset)
    common_parameters = {"eta": 1, "lambda": 0, "min_child_weight": 0, "num_threads": DEFAULT_THREAD_COUNT}
    xgboost_parameters = common_parameters | {
        "tree_method": "hist",
        "max_depth": max_depth or 0,
        "nthread": DEFAULT_THREAD_COUNT,
        "verbosity": 0,
    }
    lightgbm_parameters = common_parameters | {
        "max_depth": max_depth or -1,
        "num_leaves": 2**max_depth if max_depth else min(len(y), _MAX_LIGHTGBM_LEAVES),
        "min_data_in_leaf": 1,
        "verbosity": -1,
    }

    def fit_xgboost() -> object:
        matrix = xgboost.QuantileDMatrix(features, y, enable_categorical=True, nthread=DEFAULT_THREAD_COUNT)
        return xgboost.train(xgboost_parameters, matrix, num_boost_round=1)

    def fit_lightgbm() -> object:
        return lightgbm.train(lightgbm_parameters, lightgbm.Dataset(features, y), num_boost_round=1)

    return tasks | {"XGBoost": fit_xgboost, "LightGBM": fit_lightgbm}
