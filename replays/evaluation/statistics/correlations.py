"""How two columns move together. The answer is None for fewer than three pairs, or a column that does not vary."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import stats

from ceosim.replays.evaluation.statistics.estimates import CONFIDENCE, FEWEST_FOR_INTERVAL, Estimate


def pearson(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """With Fisher's interval, which assumes roughly normal values. Prefer `spearman` for skewed ones."""
    if not _can_correlate(first, second):
        return None
    result = stats.pearsonr(np.subtract(first, first[0]), np.subtract(second, second[0]))  # shifted, to keep digits
    if len(first) < FEWEST_FOR_INTERVAL:
        return Estimate(float(result.statistic))
    interval = result.confidence_interval(CONFIDENCE)
    return Estimate(float(result.statistic), float(interval.low), float(interval.high))


def spearman(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """With Fisher's transform and Bonett and Wright's variance, (1 + r²/2) / (n − 3)."""
    if not _can_correlate(first, second):
        return None
    value, size = float(stats.spearmanr(first, second).statistic), len(first)
    if size < FEWEST_FOR_INTERVAL:
        return Estimate(value)
    # A perfect order would get an interval of no width, so it borrows that of an order with one swap.
    one_swap = 1 - max(12 / (size * (size**2 - 1)), 1e-12)
    centre = max(-one_swap, min(one_swap, value))
    reach = stats.norm.ppf((1 + CONFIDENCE) / 2) * math.sqrt((1 + centre**2 / 2) / (size - 3))
    low, high = (math.tanh(math.atanh(centre) + side * reach) for side in (-1, 1))
    return Estimate(value, min(low, value), max(high, value))


def _can_correlate(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(first) >= 3 and min(first) < max(first) and min(second) < max(second)
