"""scikit-learn estimators over `fit`. They need the `sklearn` extra."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.tree.fit import fit
from explorer.tree.parameters import (
    Algorithm,
    CategoryMode,
    CcpAlpha,
    CcpCost,
    CcpRule,
    ClassWeight,
    Criterion,
    PruningMethod,
    ThresholdMode,
    TieRule,
    TreeParameters,
)
from explorer.tree.tree import Tree


@dataclass(kw_only=True, eq=False, repr=False)
class _TreeEstimator(BaseEstimator):
    """The fields are keywords of `fit`. After fitting, `tree_` is its result."""

    algorithm: Algorithm = "cart"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    thresholds: ThresholdMode = "observed"
    categories: CategoryMode = "single"
    ties: TieRule | None = None
    pruning: PruningMethod | None = None
    ccp_alpha: CcpAlpha = 0.0
    ccp_rule: CcpRule = "min"
    fold_count: int | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = replace(tags.input_tags, allow_nan=True, string=True)
        return tags

    def _build_table(self, X: Any, is_training: bool) -> pd.DataFrame:
        """A DataFrame keeps its dtypes. Columns are matched by position, after scikit-learn checks their names."""
        if not is_training:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            table = validate_data(self, X, reset=is_training, skip_check_array=True)
        else:
            # NumPy would turn a list of numbers and text into text.
            values = np.array(X, object) if isinstance(X, list) else X
            values = validate_data(self, values, reset=is_training, dtype=None, ensure_all_finite=False)
            table = pd.DataFrame(values).infer_objects()
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(table.shape[1])])
        return table.set_axis(list(names), axis=1).reset_index(drop=True)

    def _fit_tree(self, table: pd.DataFrame, y: NDArray[Any], sample_weight: ArrayLike | None, **changes: Any) -> Tree:
        check_consistent_length(table, y, sample_weight)
        target, weight_name = _choose_unused_name(table, "target"), None
        columns = {target: y}
        if sample_weight is not None:
            weight_name = _choose_unused_name(table, "weight")
            columns[weight_name] = column_or_1d(check_array(sample_weight, ensure_2d=False))
            if not columns[weight_name].any():
                raise ValueError("sample_weight must not be zero for every row.")
        return fit(table.assign(**columns), target, sample_weight=weight_name, **self.get_params() | changes)


@dataclass(kw_only=True, eq=False, repr=False)
class TreeClassifier(ClassifierMixin, _TreeEstimator):
    criterion: Criterion | None = None
    class_weight: ClassWeight | None = None
    confidence: float = 0.25
    ccp_cost: CcpCost = "impurity"
    timeout: float = 10.0

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        table, labels = self._build_table(X, is_training=True), _validate_target(y)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        # An explicit criterion stops `fit` from reading many integer labels as a number target.
        criterion = self.criterion or TreeParameters().update(algorithm=self.algorithm).resolve_criterion(False)
        self.tree_ = self._fit_tree(table, labels, sample_weight, criterion=criterion)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._build_table(X, is_training=False)
        return self.tree_.predict(table).to_numpy().astype(self.classes_.dtype)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        table = self._build_table(X, is_training=False)
        return self.tree_.predict_proba(table).reindex(columns=self.classes_.tolist(), fill_value=0.0).to_numpy()


@dataclass(kw_only=True, eq=False, repr=False)
class TreeRegressor(RegressorMixin, _TreeEstimator):
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        table, values = self._build_table(X, is_training=True), _validate_target(y).astype(np.float64)
        self.tree_ = self._fit_tree(table, values, sample_weight, criterion="squared_error")
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        table = self._build_table(X, is_training=False)
        return self.tree_.predict(table).to_numpy()


def _validate_target(y: ArrayLike) -> NDArray[Any]:
    values = column_or_1d(y, warn=True)
    assert_all_finite(values, input_name="y")
    return values


def _choose_unused_name(table: pd.DataFrame, name: str) -> str:
    while name in table.columns:
        name += "_"
    return name
