"""A quick cut of benchmarks/parity.py."""

from dataclasses import replace

import msgspec
import pytest
from parity import compare
from yardstick import Yardstick


def early(name, last_day, rules="original"):
    whole = Yardstick.load(name, rules=rules)
    checkpoints = {day: metrics for day, metrics in whole.original["checkpoints"].items() if int(day) <= last_day}
    assert all(day is None or day > last_day for day in whole.original["bankrupt_day"])
    original = {"checkpoints": checkpoints, "bankrupt_day": [None] * len(whole.original["bankrupt_day"])}
    return replace(whole, original=original, last_day=last_day)


def differing(yardstick, seeds=24):
    return {one.metric for one in compare(yardstick, range(1, seeds + 1)) if one.differs}


@pytest.mark.parametrize(
    ("rules", "name", "last_day", "seeds"),
    [
        ("original", "promotions", 84, 24),
        ("original", "enterprise_long", 84, 24),
        ("2026-11", "promotions", 84, 14),
        ("2026-11", "enterprise_terms", 56, 14),
    ],
)
def test_no_metric_differs_from_the_original(rules, name, last_day, seeds):
    comparisons = list(compare(early(name, last_day, rules), range(1, seeds + 1)))
    assert len(comparisons) > 40
    assert [comparison for comparison in comparisons if comparison.differs] == []


def test_the_comparison_notices_a_different_game():
    yardstick = early("cheap_growth", 28)
    plan = msgspec.structs.replace(yardstick.plan, actions=yardstick.plan.actions[:-1])  # no targeted development
    assert {"cash", "individuals", "ledger_development"} <= differing(replace(yardstick, plan=plan))


def test_the_comparison_notices_a_mean_that_has_no_rows():
    without_offers = replace(early("enterprise_terms", 28, "2026-11"), for_customers=[])
    assert "seat_price" in differing(without_offers, seeds=14)
