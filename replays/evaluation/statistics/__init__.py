"""Statistics for boards with few runs and skewed scores. Importing this loads SciPy, which takes about a second."""

from ceosim.replays.evaluation.statistics.comparisons import Comparison, compare_pairs, fewest_seeds
from ceosim.replays.evaluation.statistics.correlations import pearson, spearman
from ceosim.replays.evaluation.statistics.estimates import (
    CONFIDENCE,
    FEWEST_FOR_INTERVAL,
    Estimate,
    interquartile_mean,
    mean,
    median,
    proportion,
)

__all__ = [
    "CONFIDENCE",
    "FEWEST_FOR_INTERVAL",
    "Comparison",
    "Estimate",
    "compare_pairs",
    "fewest_seeds",
    "interquartile_mean",
    "mean",
    "median",
    "pearson",
    "proportion",
    "spearman",
]
