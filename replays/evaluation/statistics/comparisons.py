"""Which agents can be told apart on the seeds that they share."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ceosim.replays.evaluation.statistics.estimates import CONFIDENCE, FEWEST_FOR_INTERVAL, Estimate

_Seed = TypeVar("_Seed")
_FALSE_ALARM_RATE = 1 - CONFIDENCE
_POWER = 0.8
_MOST_SEEDS_ENUMERATED = 16
_MOST_SEEDS_ADVISED = 1_000_000


class Comparison(msgspec.Struct, frozen=True):
    """A test of two agents on the seeds that both played."""

    ahead: str  # by the mean on the shared seeds
    behind: str
    shared_seeds: int
    difference: Estimate  # of the means; its t interval is not corrected for the number of pairs
    p_value: float
    corrected_p_value: float
    told_apart: bool
    # In all, for four chances in five of settling it if the difference is as seen. None if it is settled, if one
    # seed is all there is to go by, or if the difference is too small to chase.
    seeds_needed: int | None
    too_few_seeds: bool = False  # even a win on every shared seed would not have told them apart

    @property
    def verdict(self) -> str:
        """The finding, and whether the seeds were too few for any other."""
        is_hopeless = self.too_few_seeds and self.seeds_needed
        return f"{self.finding}, and no outcome on {self.shared_seeds:,} could" if is_hopeless else self.finding

    @property
    def finding(self) -> str:
        if self.told_apart:
            return f"{self.ahead} beats {self.behind}"
        undecided = f"{self.ahead} and {self.behind} cannot be told apart"
        if self.seeds_needed:
            return f"{undecided}; about {self.seeds_needed:,} shared seeds would settle it"
        return f"{undecided} on one shared seed" if self.shared_seeds == 1 else f"{undecided}; they score alike"


def compare_pairs(scores: Mapping[str, Mapping[_Seed, float]]) -> list[Comparison]:
    """Compare each two agents that share a seed, given each agent's score by seed.

    Holm's correction keeps the chance of any false "beats" on the whole board to 5%.
    """
    pairs = []
    for first, second in combinations(scores, 2):
        gaps = np.sort(
            [float(score - scores[second][seed]) for seed, score in scores[first].items() if seed in scores[second]]
        )
        if len(gaps):
            pairs.append((first, second, gaps) if gaps.mean() >= 0 else (second, first, -gaps))
    p_values = [_paired_p_value(gaps) for _, _, gaps in pairs]
    best_cases = holm([2.0 ** (1 - len(gaps)) for _, _, gaps in pairs])
    comparisons = []
    for (ahead, behind, gaps), p_value, corrected, best_case in zip(
        pairs, p_values, holm(p_values), best_cases, strict=True
    ):
        told_apart, too_few = corrected <= _FALSE_ALARM_RATE, best_case > _FALSE_ALARM_RATE
        needed = None if told_apart else _seeds_needed(gaps, len(pairs))
        comparisons.append(
            Comparison(ahead, behind, len(gaps), _mean_gap(gaps), p_value, corrected, told_apart, needed, too_few)
        )
    return comparisons


def fewest_seeds(pairs: int) -> int:
    """The fewest shared seeds on which any outcome can tell two agents apart, on a board with so many pairs."""
    return math.ceil(1 - math.log2(_FALSE_ALARM_RATE / pairs))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values after Holm's correction for making several tests."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p_value)) for p_value in corrected]


def _paired_p_value(gaps: NDArray[np.float64]) -> float:
    """The exact sign-flip test, which needs no bell curve; with many seeds, the t test that it approaches."""
    gaps = gaps[gaps != 0]
    if len(gaps) > _MOST_SEEDS_ENUMERATED:
        by_t = stats.ttest_1samp(gaps, 0).pvalue if np.ptp(gaps) > 1e-9 * abs(gaps.mean()) else 0
        return max(float(by_t), 2.0 ** (1 - len(gaps)))
    totals = np.zeros(1)
    for gap in gaps:
        totals = np.concatenate((totals + gap, totals - gap))
    return float(np.mean(np.abs(totals) >= abs(totals[0]) - 1e-12 * np.abs(gaps).sum()))


def _mean_gap(gaps: NDArray[np.float64]) -> Estimate:
    value = abs(float(gaps.mean()))
    if len(gaps) < FEWEST_FOR_INTERVAL:
        return Estimate(value)
    reach = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(gaps) - 1) * gaps.std(ddof=1) / math.sqrt(len(gaps)))
    return Estimate(value, value - reach, value + reach)


def _seeds_needed(gaps: NDArray[np.float64], pairs: int) -> int | None:
    """The normal formula for a paired test's sample size, with Guenther's allowance for an estimated spread."""
    if len(gaps) < 2 or gaps.mean() == 0:
        return None
    critical = stats.norm.isf(_FALSE_ALARM_RATE / pairs / 2)
    for_power = ((critical + stats.norm.ppf(_POWER)) * gaps.std(ddof=1) / gaps.mean()) ** 2 + critical**2 / 2
    needed = max(for_power, fewest_seeds(pairs), len(gaps) + 1)
    return math.ceil(needed) if needed <= _MOST_SEEDS_ADVISED else None
