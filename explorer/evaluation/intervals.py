"""95% confidence intervals for weighted rows."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from explorer.tree.array_types import FloatArray

_UPPER_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_UPPER_QUANTILE)


def compute_sample_sizes(weights: FloatArray, group_ids: ArrayLike, group_count: int) -> FloatArray:
    """Return each group's number of observations. Whole weights are counts; others give Kish's effective size."""
    totals = np.bincount(np.asarray(group_ids), weights, group_count).astype(np.float64)
    if (weights == np.floor(weights)).all():
        return totals
    squares = np.bincount(np.asarray(group_ids), np.square(weights), group_count)
    return np.divide(np.square(totals), squares, out=np.zeros(group_count), where=squares > 0)


def compute_sample_size(weights: FloatArray) -> float:
    return float(compute_sample_sizes(weights, np.zeros(len(weights), np.intp), 1)[0])


def compute_wilson_intervals(rates: FloatArray, sample_sizes: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the Wilson score bounds, or NaN for a size of 0. SciPy's takes only one whole count at a time."""
    with np.errstate(divide="ignore", invalid="ignore"):
        prior_weights = _Z**2 / sample_sizes
        centers = (rates + prior_weights / 2) / (1 + prior_weights)
        margins = np.sqrt(prior_weights * (rates * (1 - rates) + prior_weights / 4)) / (1 + prior_weights)
    return np.where(rates == 0, 0.0, centers - margins), np.where(rates == 1, 1.0, centers + margins)


def compute_mean_intervals(
    means: FloatArray, variances: FloatArray, sample_sizes: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return Student's t bounds from population `variances`, or NaN below 2 observations."""
    from scipy.special import stdtrit  # deferred, because only a number target needs this slow import

    degrees_of_freedom = np.where(sample_sizes >= 2, sample_sizes - 1, np.nan)
    margins = stdtrit(degrees_of_freedom, _UPPER_QUANTILE) * np.sqrt(variances / degrees_of_freedom)
    return means - margins, means + margins
