"""One agent's line on a board."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, pstdev

from msgspec import Struct

from ceosim.replays.evaluation import statistics
from ceosim.replays.evaluation.results.result import Result
from ceosim.replays.evaluation.statistics import Estimate


class Standing(Struct, kw_only=True):
    """Cash is in dollars, and zero for a run that did not reach the horizon."""

    rank: int = 0
    agent: str
    runs: int
    seeds: int
    bankruptcies: int
    crashes: int  # games that ran out of time included
    incomplete: int
    unscored: int  # runs that are not known to have been scored play
    best: float
    mean: Estimate
    median: Estimate
    interquartile_mean: Estimate
    survival_days_mean: float | None
    survival_days_sd: float | None
    cost_usd_mean: float | None  # None unless every run has a cost
    cash_by_seed: list[float]  # in rising order, and without the seeds, which may be secret


def cash_by_seed(results: Sequence[Result]) -> dict[int, float]:
    """Runs on one seed share their luck, so they count as one value: their mean."""
    scores: dict[int, list[float]] = defaultdict(list)
    for result in results:
        if result.seed is not None:
            scores[result.seed].append(result.score)
    return {seed: fmean(repeats) for seed, repeats in scores.items()}


def standing_of(agent: str, results: Sequence[Result]) -> Standing:
    """Sum up one agent's results."""
    cash = sorted([*cash_by_seed(results).values(), *(result.score for result in results if result.seed is None)])
    statuses = Counter(result.status for result in results)
    survivals = [days for days in map(_survival_days, results) if days is not None]
    costs = [result.cost_usd for result in results if result.cost_usd is not None]
    return Standing(
        agent=agent,
        runs=len(results),
        seeds=len(cash),
        bankruptcies=statuses["bankrupt"],
        crashes=statuses["crashed"] + statuses["timed_out"],
        incomplete=statuses["incomplete"],
        unscored=sum(not result.scored for result in results),
        best=max(result.score for result in results),
        mean=statistics.mean(cash),
        median=statistics.median(cash),
        interquartile_mean=statistics.interquartile_mean(cash),
        survival_days_mean=fmean(survivals) if len(survivals) == len(results) else None,
        survival_days_sd=pstdev(survivals) if len(survivals) == len(results) else None,
        cost_usd_mean=math.fsum(costs) / len(costs) if len(costs) == len(results) else None,
        cash_by_seed=cash,
    )


def _survival_days(result: Result) -> int | None:
    """A killed game leaves no day behind."""
    if result.survival_days is not None:
        return result.survival_days
    return {"horizon": result.setting.days, "crashed": 0, "timed_out": 0}.get(result.status)
