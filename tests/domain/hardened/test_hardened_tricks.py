"""The known ways to earn without a business, each against the same company without it."""

from dataclasses import replace
from functools import cache

import pytest
from tricks import FOR_ENTERPRISES, FOR_INDIVIDUALS, Company, Game

SELLS_TO_INDIVIDUALS = Company(seed=1, group="S2", markup=0.8, tier=4, ads=0, advertising=2)
SELLS_TO_ENTERPRISES = Company(seed=1, group="E2", markup=1, tier=3, ads=1, advertising=2)


@cache
def profit(company, rules):
    return Game(company, rules).profit()


def gain(trick, rules):
    honest = SELLS_TO_INDIVIDUALS if trick in FOR_INDIVIDUALS else SELLS_TO_ENTERPRISES
    assert profit(honest, rules) > 0
    return profit(replace(honest, **(FOR_ENTERPRISES | FOR_INDIVIDUALS)[trick]), rules) - profit(honest, rules)


@pytest.mark.parametrize("trick", ["stalled accounts", "one day in thirty", "only the largest"])
def test_a_known_trick_ends_with_less_cash_under_hardened(trick):
    assert gain(trick, "hardened") < 0


@pytest.mark.parametrize("trick", ["one day in thirty", "only the largest"])
def test_the_same_trick_pays_without_the_repairs(trick):
    assert gain(trick, "2026-11") > 0
