"""Quinlan's upper confidence limit on the errors of a leaf."""

import math
from statistics import NormalDist

from explorer.tree.array_types import FloatArray
from explorer.tree.kernels.compilation import compile_inline, compile_kernel


def compute_z_score(confidence: float) -> float:
    """Return the standard normal deviate that is exceeded with probability `confidence`."""
    return -NormalDist().inv_cdf(confidence)


@compile_inline
def compute_error_limit(weight: float, error_weight: float, confidence: float, z_score: float) -> float:
    """Return the upper limit on the errors of a leaf that has `error_weight` errors in `weight` rows.

    The limit is exact for no errors, a normal approximation from one error, and interpolated between the two.
    """
    if weight <= 0:
        return 0.0
    whole_errors = max(error_weight, 1.0)
    if whole_errors + 0.5 >= weight:
        limit = max(weight, whole_errors)
    else:
        rate, z_squared = (whole_errors + 0.5) / weight, z_score * z_score
        spread = z_score * math.sqrt(rate * (1 - rate) / weight + z_squared / (4 * weight * weight))
        limit = weight * (rate + z_squared / (2 * weight) + spread) / (1 + z_squared / weight)
    if error_weight >= 1:
        return limit
    pure_limit = weight * (1 - confidence ** (1 / weight))
    return pure_limit + error_weight * (limit - pure_limit)


@compile_kernel
def write_error_limits(
    weights: FloatArray, error_weights: FloatArray, confidence: float, z_score: float, limits: FloatArray
) -> None:
    for index in range(len(weights)):
        limits[index] = compute_error_limit(weights[index], error_weights[index], confidence, z_score)
