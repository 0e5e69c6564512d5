"""A quick cut of benchmarks/parity.py."""

import pytest
from msgspec.structs import replace
from parity import compare
from yardstick import Yardstick


def early(name, last_day):
    whole = Yardstick.load(name)
    checkpoints = {day: metrics for day, metrics in whole.original["checkpoints"].items() if int(day) <= last_day}
    assert all(day is None or day > last_day for day in whole.original["bankrupt_day"])
    original = {"checkpoints": checkpoints, "bankrupt_day": [None] * 32}
    return Yardstick(whole.plan, original, last_day)


@pytest.mark.parametrize(("name", "last_day"), [("promotions", 84), ("enterprise_long", 84)])
def test_no_metric_differs_from_the_original(name, last_day):
    comparisons = list(compare(early(name, last_day), range(1, 25)))
    assert len(comparisons) > 40
    assert [comparison for comparison in comparisons if comparison.differs] == []


def test_the_comparison_notices_a_different_game():
    yardstick = early("cheap_growth", 28)
    plan = replace(yardstick.plan, actions=yardstick.plan.actions[:-1])  # no targeted development
    differing = {one.metric for one in compare(Yardstick(plan, yardstick.original, 28), range(1, 25)) if one.differs}
    assert {"cash", "individuals", "ledger_development"} <= differing
