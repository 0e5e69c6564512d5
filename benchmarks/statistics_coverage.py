"""How often the intervals hold the truth, and how often the overfitting mark is right, on simulated boards."""

import math

import numpy as np
from scipy import stats

from ceosim.replays.evaluation import statistics
from ceosim.replays.evaluation.audit.log import HIDDEN, PUBLIC, Log, Submission
from ceosim.replays.evaluation.audit.transfer import public_against_hidden

BOARDS = 1000
SIZES = (5, 10, 30)
QUARTILE = stats.norm.ppf(0.75)
LOGNORMAL_MIDDLE = 2 * math.exp(0.5) * (stats.norm.cdf(QUARTILE - 1) - stats.norm.cdf(-QUARTILE - 1))
luck = np.random.default_rng(0)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def correlated(size):
    return luck.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], size).T


def marks(public, hidden):
    submissions = [
        Submission(str(n), n + 1, str(n), "", "finished", "", False, {PUBLIC: public[n], HIDDEN: hidden[n]})
        for n in range(len(public))
    ]
    [found] = public_against_hidden(Log(submissions, [PUBLIC, HIDDEN], 1, []))
    return {shift.team for shift in found.teams if shift.overfitted}


def board(size, boost=0):
    """Skills spread three times as widely as the noise in a score. Team 0's public score gets the boost."""
    public, hidden = luck.normal(0, 3, size) + luck.normal(0, 1, (2, size))
    public[0] += boost
    return np.array([public, hidden])


TRIALS = {
    "median, lognormal": lambda size: holds(statistics.median(luck.lognormal(size=size)), 1),
    "interquartile mean, lognormal": lambda size: holds(
        statistics.interquartile_mean(luck.lognormal(size=size)), LOGNORMAL_MIDDLE
    ),
    "mean, normal": lambda size: holds(statistics.mean(luck.normal(size=size)), 0),
    "mean, lognormal": lambda size: holds(statistics.mean(luck.lognormal(size=size)), math.exp(0.5)),
    "Pearson, normal": lambda size: holds(statistics.pearson(*correlated(size)), 0.6),
    "Spearman, normal": lambda size: holds(statistics.spearman(*correlated(size)), 6 / math.pi * math.asin(0.3)),
    "false mark, normal": lambda size: bool(marks(*board(size))),
    "false mark, lognormal": lambda size: bool(marks(*np.exp(board(size) / 3))),
    "overfitter marked, normal": lambda size: "0" in marks(*board(size, boost=10)),
    "overfitter marked, lognormal": lambda size: "0" in marks(*np.exp(board(size, boost=10) / 3)),
}

if __name__ == "__main__":
    print(f"{'Size':32}", *(f"{size:>5}" for size in SIZES))
    for name, trial in TRIALS.items():
        print(f"{name:32}", *(f"{np.mean([trial(size) for _ in range(BOARDS)]):5.0%}" for size in SIZES), flush=True)
