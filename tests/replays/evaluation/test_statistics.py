import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ceosim.replays.evaluation import statistics
from ceosim.replays.evaluation.statistics.comparisons import holm


def board(**agents):
    return {name: dict(enumerate(scores)) for name, scores in agents.items()}


def test_centres():
    values = [100, 1, 2, 3, 4, 9, 10, -50]  # the middle half is 2, 3, 4, 9
    assert statistics.median(values).value == 3.5
    assert statistics.interquartile_mean(values).value == 4.5
    assert statistics.mean(values).value == 79 / 8


def test_an_interval_needs_five_values_and_ignores_their_order():
    assert statistics.median([1, 2, 3, 4]) == statistics.Estimate(2.5)
    assert statistics.median([5, 1, 3, 2, 4]).text("{:g}".format) == "3 [1, 5]"
    assert statistics.mean([1, 7, 2, 9, 4, 30]) == statistics.mean([30, 9, 7, 4, 2, 1])
    assert statistics.mean([7] * 6) == statistics.Estimate(7, 7, 7)


def test_wilsons_interval():
    # (0.5 + 1.96²/200 ± 1.96 √(0.25/100 + 1.96²/40000)) / (1 + 1.96²/100)
    assert statistics.proportion(50, 100).text("{:.4f}".format) == "0.5000 [0.4038, 0.5962]"


def test_correlations():
    first, second = [1, 2, 3, 4, 5], [2, 1, 4, 3, 5]  # products about the means sum to 8, squares to 10 and 10
    # tanh(ln 3 ± 1.96 / √2), and tanh(ln 3 ± 1.96 √(1.32 / 2))
    assert statistics.pearson(first, second).text() == "0.80 [-0.28, 0.99]"
    assert statistics.spearman(first, [10**value for value in second]).text() == "0.80 [-0.46, 0.99]"
    assert statistics.spearman(first, first).low < 0
    assert statistics.pearson(first, [3] * 5) is statistics.spearman([1, 2], [1, 2]) is None


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.5]) == approx([0.09, 0.04, 0.09, 0.5])


def test_winning_all_of_three_seeds_is_not_enough_but_all_of_six_is():
    [few] = statistics.compare_pairs(board(a=[0] * 3, b=[5] * 3))
    assert few.p_value == 2 / 8
    assert (
        few.verdict == "b and a cannot be told apart; about 6 shared seeds would settle it, and no outcome on 3 could"
    )
    [enough] = statistics.compare_pairs(board(a=[0] * 6, b=[5] * 6))
    assert (enough.p_value, enough.verdict) == (2 / 64, "b beats a")


@pytest.mark.parametrize(("agents", "fewest"), [(2, 6), (3, 7), (5, 9), (10, 11)])
def test_a_board_knows_when_no_outcome_could_tell_its_agents_apart(agents, fewest):
    assert statistics.fewest_seeds(agents * (agents - 1) // 2) == fewest
    for seeds, enough in ((fewest - 1, False), (fewest, True)):
        pairs = statistics.compare_pairs(board(**{f"agent {n}": [n] * seeds for n in range(agents)}))
        assert {(pair.told_apart, pair.too_few_seeds) for pair in pairs} == {(enough, not enough)}


def test_only_shared_seeds_are_compared():
    [pair] = statistics.compare_pairs({"a": {1: 10, 2: 999}, "b": {1: 12, 3: 0}, "c": {4: 1}})
    assert (pair.difference.value, pair.verdict) == (2, "b and a cannot be told apart on one shared seed")
    [twins] = statistics.compare_pairs(board(a=range(20), b=range(20)))
    assert (twins.p_value, twins.seeds_needed) == (1, None)


def test_the_paired_test_agrees_with_scipys_enumeration():
    gaps = [3.1, -0.4, 2.2, 0.0, 5.9, -2.2, 1.0, 0.7]
    [pair] = statistics.compare_pairs(board(a=gaps, b=[0] * 8))
    assert pair.p_value == approx(stats.permutation_test((gaps,), np.mean, permutation_type="samples").pvalue)


def test_a_gap_of_half_a_deviation_needs_the_textbook_34_seeds():
    [pair] = statistics.compare_pairs(board(a=[-1, -1, 1, 3, 3], b=[0] * 5))  # mean 1, deviation 2
    assert pair.seeds_needed == 34
    assert pair.difference.text() == "1.00 [-1.48, 3.48]"  # 2.776 × 2 / √5
    luck = np.random.default_rng(0)
    settled = [statistics.compare_pairs(board(a=luck.normal(1, 2, 34), b=[0] * 34))[0].told_apart for _ in range(300)]
    assert np.mean(settled) == approx(0.8, abs=0.07)


@pytest.mark.parametrize("seeds", [10, 25])
def test_equal_agents_are_seldom_told_apart(seeds):
    luck = np.random.default_rng(1)

    def any_false_win():
        market = luck.lognormal(0, 1, seeds)
        agents = {name: market * luck.lognormal(0, 1, seeds) for name in "abcd"}
        return any(pair.told_apart for pair in statistics.compare_pairs(board(**agents)))

    assert np.mean([any_false_win() for _ in range(150)]) <= 0.08


# Between its quartiles, a standard lognormal has the mean 2 √e (Φ(q − 1) − Φ(−q − 1)), where q = 0.6745.
@pytest.mark.parametrize(
    ("estimate", "draw", "truth"),
    [
        (statistics.median, "lognormal", 1),
        (statistics.interquartile_mean, "lognormal", 2 * math.exp(0.5) * (0.37240 - 0.04702)),
        (statistics.mean, "normal", 0),
    ],
)
def test_bootstrap_intervals_cover(estimate, draw, truth):
    samples = getattr(np.random.default_rng(2), draw)(size=(250, 12))
    assert 0.91 <= np.mean([found.low <= truth <= found.high for found in map(estimate, samples)]) <= 0.99


@pytest.mark.parametrize(
    ("estimate", "truth"), [(statistics.pearson, 0.6), (statistics.spearman, 6 / math.pi * math.asin(0.3))]
)
def test_correlation_intervals_cover(estimate, truth):
    samples = np.random.default_rng(3).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], size=(400, 15))
    intervals = [estimate(*sample.T) for sample in samples]
    assert 0.92 <= np.mean([found.low <= truth <= found.high for found in intervals]) <= 0.98
