"""Summaries of one sample, each with an interval."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec
import numpy as np
from scipy import stats

CONFIDENCE = 0.95
# The whole range of four values misses the true median one time in eight, so no interval within it can be trusted.
FEWEST_FOR_INTERVAL = 5
_RESAMPLES = 2000
_VALUES_PER_BATCH = 2_000_000


class Estimate(msgspec.Struct, frozen=True):
    """A figure and its 95% interval. The bounds are None when there are too few values."""

    value: float
    low: float | None = None
    high: float | None = None

    def text(self, number: Callable[[float], str] = "{:.2f}".format) -> str:
        if self.low is None or self.high is None:
            return number(self.value)
        return f"{number(self.value)} [{number(self.low)}, {number(self.high)}]"


def mean(values: Sequence[float], seed: int = 0) -> Estimate:
    """The mean, with a bootstrap interval."""
    return _bootstrap(values, np.mean, seed)


def median(values: Sequence[float], seed: int = 0) -> Estimate:
    """The median, with a bootstrap interval."""
    return _bootstrap(values, np.median, seed)


def interquartile_mean(values: Sequence[float], seed: int = 0) -> Estimate:
    """The mean without the lowest and the highest quarter of the values, each rounded down to a whole count."""
    return _bootstrap(values, partial(stats.trim_mean, proportiontocut=0.25), seed)


def proportion(count: int, total: int) -> Estimate:
    """With Wilson's interval."""
    interval = stats.binomtest(count, total).proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(count / total, float(interval.low), float(interval.high))


def _bootstrap(values: Sequence[float], statistic: Callable[..., Any], seed: int) -> Estimate:
    """The expanded percentile interval: plain percentiles are too narrow in small samples, by about t against z."""
    sample = np.sort(np.asarray(values, dtype=float))  # so that the order of the rows cannot move the interval
    size = len(sample)
    if size == 0:
        raise ValueError("an estimate needs at least one value")
    value = float(statistic(sample))
    if size < FEWEST_FOR_INTERVAL:
        return Estimate(value)
    if sample[0] == sample[-1]:
        return Estimate(value, value, value)
    reach = math.sqrt(size / (size - 1)) * stats.t.ppf((1 + CONFIDENCE) / 2, size - 1)
    interval = stats.bootstrap(
        (sample,),
        statistic,
        vectorized=True,
        n_resamples=_RESAMPLES,
        batch=max(1, _VALUES_PER_BATCH // size),
        confidence_level=1 - 2 * stats.norm.sf(reach),
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return Estimate(value, float(interval.low), float(interval.high))
