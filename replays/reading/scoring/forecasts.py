"""Forecasts of cash against what came to pass."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ceosim.domain.notes.journal import Forecast

_MISS_CHANCE = 0.05  # players give 95% intervals

ByDay = Mapping[int, Forecast]  # of one horizon, by the day on which each was made


class Accuracy(NamedTuple):
    """How near some forecasts came, and how well their intervals covered the truth."""

    forecasts: int
    error: float | None = None
    coverage: float | None = None
    interval_score: float | None = None


def accuracy(forecasts: ByDay, horizon_days: int, cash_by_day: Sequence[float]) -> Accuracy:
    """Only forecasts of a day that was reached count."""
    pairs = [
        (forecast, cash_by_day[day + horizon_days])
        for day, forecast in forecasts.items()
        if day + horizon_days < len(cash_by_day)
    ]
    if not pairs:
        return Accuracy(0)
    # A ratio of sums, since one week with cash near zero would swamp a mean of ratios.
    all_cash = math.fsum(abs(cash) for _, cash in pairs)
    return Accuracy(
        len(pairs),
        math.fsum(abs(forecast.point - cash) for forecast, cash in pairs) / all_cash if all_cash else None,
        sum(forecast.lower <= cash <= forecast.upper for forecast, cash in pairs) / len(pairs),
        math.fsum(_interval_score(forecast, cash) for forecast, cash in pairs) / len(pairs),
    )


def _interval_score(forecast: Forecast, cash: float) -> float:
    miss = max(forecast.lower - cash, cash - forecast.upper, 0.0)
    return forecast.upper - forecast.lower + 2 / _MISS_CHANCE * miss
