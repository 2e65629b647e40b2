"""The hyperparameters of a tree, and the combinations that are valid."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args

type Algorithm = Literal["cart", "id3", "c45", "optimal"]
type Criterion = Literal["gini", "entropy", "gain_ratio", "error", "squared_error"]
type ThresholdMode = Literal["observed", "midpoint"]
type CategoryMode = Literal["single", "subsets"]
type TieRule = Literal["first", "last"]
type CcpAlpha = float | Literal["auto"]
type CcpCost = Literal["impurity", "error"]
type CcpRule = Literal["min", "one_se"]
type PruningMethod = Literal["auto", "reduced_error", "pessimistic"]
type ClassWeight = Literal["balanced"] | Mapping[Any, float] | tuple[tuple[Any, float], ...]

MAX_OPTIMAL_DEPTH = 20
DEFAULT_OPTIMAL_DEPTH = 2
# Above one half, the upper confidence limit would be below the observed error rate.
MAX_CONFIDENCE = 0.5

_CHOICES = {
    "algorithm": get_args(Algorithm.__value__),
    "criterion": (*get_args(Criterion.__value__), None),
    "thresholds": get_args(ThresholdMode.__value__),
    "categories": get_args(CategoryMode.__value__),
    "ties": (*get_args(TieRule.__value__), None),
    "pruning": (*get_args(PruningMethod.__value__), None),
    "ccp_cost": get_args(CcpCost.__value__),
    "ccp_rule": get_args(CcpRule.__value__),
}
_PRUNING_FIELDS = ("pruning", "confidence", "ccp_alpha", "ccp_cost", "ccp_rule", "fold_count")
# The first is the default.
_CRITERIA: dict[Algorithm, tuple[Criterion, ...]] = {
    "cart": ("gini", "entropy", "gain_ratio", "error"),
    "id3": ("entropy", "gini", "gain_ratio", "error"),
    "c45": ("gain_ratio",),
    "optimal": ("gini", "entropy", "error"),
}
_GREEDY_ONLY_FIELDS = ("pruning", "ccp_alpha", "max_leaf_nodes", "min_samples_split", "min_gain", "categories")
# The fields that must keep their defaults.
_UNSUPPORTED_FIELDS: dict[str, tuple[str, ...]] = {
    "c45": (*_GREEDY_ONLY_FIELDS, "class_weight", "thresholds", "ties"),
    "optimal": (*_GREEDY_ONLY_FIELDS, "min_samples_leaf"),
}


@dataclass(frozen=True)
class TreeParameters:
    """If `criterion` or `ties` is None, the algorithm and the target determine it."""

    algorithm: Algorithm = "cart"
    criterion: Criterion | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    thresholds: ThresholdMode = "observed"
    categories: CategoryMode = "single"
    ties: TieRule | None = None
    ccp_alpha: CcpAlpha = 0.0
    max_leaf_nodes: int | None = None
    class_weight: ClassWeight | None = None  # a mapping is stored as (class, weight) pairs, which are hashable
    timeout: float = 10.0  # in seconds, for the optimal search
    pruning: PruningMethod | None = None
    confidence: float = 0.25
    ccp_cost: CcpCost = "impurity"
    ccp_rule: CcpRule = "min"
    fold_count: int | None = None  # None chooses by the row count

    def __post_init__(self) -> None:
        if isinstance(self.class_weight, Mapping):
            object.__setattr__(self, "class_weight", tuple(self.class_weight.items()))
        self._check_values()
        self._check_combination()

    @property
    def tie_rule(self) -> TieRule:
        return self.ties or ("first" if self.is_multiway else "last")

    @property
    def is_multiway(self) -> bool:
        """Whether a text feature gets a branch for each category."""
        return self.algorithm in ("id3", "c45")

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The classification criteria that the algorithm takes, its default first."""
        return _CRITERIA[self.algorithm]

    @property
    def supports_regression(self) -> bool:
        return self.algorithm in ("cart", "id3")

    supports_forced_splits = supports_regression

    def is_supported(self, name: str) -> bool:
        """Return whether the algorithm takes a value other than the default for the field `name`."""
        return name not in _UNSUPPORTED_FIELDS.get(self.algorithm, ())

    def resolve_criterion(self, is_regression: bool) -> Criterion:
        """Return `criterion`, or the default if it is None or does not apply to the target."""
        if is_regression:
            return "squared_error"
        return self.criteria[0] if self.criterion is None or self.criterion == "squared_error" else self.criterion

    def without_pruning(self) -> Self:
        changes = {name: _DEFAULTS[name] for name in _PRUNING_FIELDS if getattr(self, name) != _DEFAULTS[name]}
        # Validating a copy would be a noticeable part of a small fit.
        return replace(self, **changes) if changes else self

    def update(self, **changes: Any) -> Self:
        """Return a copy with `changes`, in which every field that conflicts with them has its default."""
        values = vars(self) | changes
        algorithm = values["algorithm"]
        values |= {name: _DEFAULTS[name] for name in _UNSUPPORTED_FIELDS.get(algorithm, ())}
        if "criterion" not in changes and values["criterion"] not in (*_CRITERIA.get(algorithm, ()), "squared_error"):
            values["criterion"] = None
        if algorithm == "optimal":
            max_depth = values["max_depth"]
            values["max_depth"] = DEFAULT_OPTIMAL_DEPTH if max_depth is None else min(max_depth, MAX_OPTIMAL_DEPTH)
        if values["pruning"] and values["ccp_alpha"]:
            name = "ccp_alpha" if changes.get("pruning") else "pruning"
            values[name] = _DEFAULTS[name]
        return replace(self, **values)

    def _check_values(self) -> None:
        for name, choices in _CHOICES.items():
            _check_choice(name, getattr(self, name), choices)
        _check_integer("min_samples_split", self.min_samples_split, 2)
        _check_integer("min_samples_leaf", self.min_samples_leaf, 1)
        _check_non_negative("min_gain", self.min_gain)
        _check_positive("timeout", self.timeout)
        _check_positive("confidence", self.confidence, MAX_CONFIDENCE)
        if self.max_depth is not None:
            _check_integer("max_depth", self.max_depth, 0)
        if self.max_leaf_nodes is not None:
            _check_integer("max_leaf_nodes", self.max_leaf_nodes, 1)
        if self.fold_count is not None:
            _check_integer("fold_count", self.fold_count, 2)
        if self.ccp_alpha != "auto":
            _check_non_negative("ccp_alpha", self.ccp_alpha)
        _check_class_weight(self.class_weight)

    def _check_combination(self) -> None:
        algorithm = self.algorithm
        if self.pruning and self.ccp_alpha:
            raise ValueError(f"pruning={self.pruning!r} cannot be combined with ccp_alpha={self.ccp_alpha!r}.")
        if self.criterion not in (None, "squared_error"):
            _check_choice(f"criterion with algorithm={algorithm!r}", self.criterion, self.criteria)
        for name in _UNSUPPORTED_FIELDS.get(algorithm, ()):
            value = getattr(self, name)
            # C4.5 always prunes pessimistically, so naming that method is allowed.
            if value != _DEFAULTS[name] and (algorithm, value) != ("c45", "pessimistic"):
                raise ValueError(f"{name} must be {_DEFAULTS[name]!r} with algorithm={algorithm!r}; got {value!r}.")
        if algorithm == "optimal" and (self.max_depth is None or self.max_depth > MAX_OPTIMAL_DEPTH):
            raise ValueError(
                f"max_depth must be in the range [0, {MAX_OPTIMAL_DEPTH}] with algorithm='optimal'; "
                f"got {self.max_depth!r}."
            )


_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(TreeParameters)}


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def _check_integer(name: str, value: Any, minimum: int) -> None:
    if not (isinstance(value, Integral) and minimum <= int(value) < 2**62):
        raise ValueError(f"{name} must be an integer in the range [{minimum}, 2**62); got {value!r}.")


def _check_non_negative(name: str, value: Any) -> None:
    if not (isinstance(value, Real) and value < math.inf and not value < 0):
        raise ValueError(f"{name} must be a finite number >= 0; got {value!r}.")


def _check_positive(name: str, value: Any, maximum: float = math.inf) -> None:
    if not (isinstance(value, Real) and 0 < float(value) <= maximum):
        raise ValueError(f"{name} must be a number in the range (0, {maximum:g}]; got {value!r}.")


def _check_class_weight(class_weight: object) -> None:
    if isinstance(class_weight, tuple) and all(isinstance(pair, tuple) and len(pair) == 2 for pair in class_weight):
        for label, weight in class_weight:
            if not (isinstance(weight, Real) and 1e-9 <= float(weight) <= 1e9):
                raise ValueError(f"class_weight[{label!r}] must be a number in the range [1e-9, 1e9]; got {weight!r}.")
    elif not (class_weight is None or (isinstance(class_weight, str) and class_weight == "balanced")):
        raise ValueError(
            f"class_weight must be 'balanced', a mapping of class to weight, or None; got {class_weight!r}."
        )
