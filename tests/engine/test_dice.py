import numpy as np
import pytest
from scipy import stats

from ceosim.engine.dice import MAX_SEED, Dice, Draws, kth_smallest


def test_a_key_depends_on_each_of_its_parts_and_on_nothing_else():
    dice = Dice(1)
    others = [Dice(2), Dice(1 + 2**127), Dice(1, luck=1), Dice(MAX_SEED)]
    keys = [dice.key("leads", 3), dice.key("leads", 4), dice.key("usage", 3), *(one.key("leads", 3) for one in others)]
    assert len(set(keys)) == len(keys)
    assert Dice(1).key("leads", 3) == keys[0]


@pytest.mark.parametrize("stride", [1, 2**32, 2**40])
def test_draws_of_neighbouring_entities_are_uniform_and_unrelated(stride):
    entities = [Draws(Dice(7).key("test", 0), entity * stride) for entity in range(5000)]
    first, second = np.array([(draws.uniform(), draws.uniform()) for draws in entities]).T
    assert stats.kstest(first, "uniform").pvalue > 0.001
    assert stats.pearsonr(first, second).pvalue > 0.001
    assert stats.pearsonr(first[1:], first[:-1]).pvalue > 0.001


def test_integers_include_both_ends_and_weights_are_followed():
    draws = Draws(Dice(7).key("test", 0))
    assert {draws.integer(3, 5) for _ in range(200)} == {3, 4, 5}
    picks = np.bincount([draws.weighted([0.5, 0.0, 0.35, 0.15]) for _ in range(10_000)]) / 10_000
    assert picks == pytest.approx([0.5, 0.0, 0.35, 0.15], abs=0.02)


def test_kth_smallest_agrees_with_sorting():
    draws = np.random.default_rng(1).random(40)
    assert [kth_smallest(draws.copy(), k) for k in range(1, 41)] == sorted(draws)
