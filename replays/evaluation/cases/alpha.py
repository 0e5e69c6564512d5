"""Krippendorff's alpha: agreement between any number of reviewers, with gaps allowed."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

Level = Literal["nominal", "ordinal", "interval"]


def krippendorff_alpha(units: Iterable[Sequence[float]], level: Level) -> float | None:
    """Each unit is the values given to one thing. None if nothing was rated twice, or all values are the same."""
    pairable = [np.asarray(unit, dtype=float) for unit in units if len(unit) > 1]
    if not pairable:
        return None
    distinct, counts = np.unique(np.concatenate(pairable), return_counts=True)
    if len(distinct) < 2:
        return None
    if level == "ordinal":  # the ordinal distance is the interval distance between mid-ranks
        midranks = np.cumsum(counts) - counts / 2
        pairable = [midranks[np.searchsorted(distinct, unit)] for unit in pairable]
    observed = sum(_disagreement(unit, level) for unit in pairable)
    return 1 - observed / _disagreement(np.concatenate(pairable), level)


def _disagreement(values: np.ndarray, level: Level) -> float:
    """The squared distances over all ordered pairs of the values, divided by one less than their number."""
    count = len(values)
    if level == "nominal":
        return float(count**2 - (np.unique(values, return_counts=True)[1] ** 2).sum()) / (count - 1)
    return float(2 * count**2 * values.var()) / (count - 1)
