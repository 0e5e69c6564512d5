"""Bad input to any tool gets one line that names the cause, and changes nothing."""

import math

import numpy as np
import pytest
from small_games import one_lead, still_game

from ceosim.api import Refused
from ceosim.domain.catalog import TOOLS

FORECASTS = {f"cash_{weeks}wk": {"point": 2, "lower": 1, "upper": 3} for weeks in (1, 4, 12, 26)}
GOOD = {
    "set_prices": {"A": 1, "B": 2, "C": 3},
    "set_model_tiers": {"A": 1, "B": 2, "C": 3},
    "set_usage_quotas": {"A": 1, "B": 2, "C": 3},
    "set_daily_spend": {"operations": 1, "development": 2},
    "set_capacity_tier": {"tier": 1},
    "set_promotion": {
        "global_promotion": 1,
        "by_group": {"S1": 1},
        "by_customer": {2: 1},
        "by_group_plan": {"S1": {"A": 1}},
    },
    "set_lead_promotion": {
        "global_promotion": 1,
        "by_group": {"S1": 1},
        "by_channel": {"linkedin": 1},
        "by_channel_group": {"linkedin": {"S1": 1}},
    },
    "set_ads_strength": {"global_strength": 1, "by_group": {"S1": 1}, "by_customer": {2: 1}},
    "set_targeted_ad_spend": {"targeted_spend": {"linkedin": {"S1": 1}}},
    "set_targeted_dev_spend": {"targeted_spend": {"S1": 1}},
    "set_targeted_ops_spend": {
        "by_group": {"S1": 1},
        "by_plan": {"A": 1},
        "by_group_plan": {"S1": {"A": 1}},
        "by_customer": {2: 1},
    },
    "post_social_media": {"content": "Hello"},
    "get_social_posts": {"days": 1, "limit": 1},
    "research_group": {"group_id": "S1", "target_level": 2},
    "get_group_insights": {"group_id": "S1"},
    "start_research_project": {"tier": 1},
    "send_enterprise_deal": {"deals": [[2, [["A", 1]]]]},
    "reject_enterprise_deal": {"deals": [2]},
    "log_rationale": {"rationale": "Why not"},
    "log_forecast": {"predictions": FORECASTS},
    "next_week": {"rationale": "Why not", "predictions": FORECASTS},
}
NOT_AMOUNTS = [math.nan, math.inf, -math.inf, True, 10**400, -(10**400), "ten", [[]]]


@pytest.fixture(scope="module")
def opening():
    sim = still_game()
    assert one_lead(sim) == 2
    return sim


@pytest.fixture
def sim(opening):
    return opening.branch()


def refusal(sim, tool, arguments):
    before = sim.digest, sim.day, sim.cash
    with pytest.raises(Refused) as caught:
        sim.call(tool, **arguments)
    message = str(caught.value)
    assert "\n" not in message and len(message) < 700
    assert (sim.digest, sim.day, sim.cash) == before
    return message


def spoiled(value):
    """Copies of a value, each with one part replaced by something that it must not be."""
    if isinstance(value, dict):
        yield from ({**value, key: bad} for key, item in value.items() for bad in spoiled(item))
    elif isinstance(value, list):
        yield from ([*value[:n], bad, *value[n + 1 :]] for n, item in enumerate(value) for bad in spoiled(item))
    yield from [math.nan, True, 5] if isinstance(value, str) else NOT_AMOUNTS


@pytest.mark.parametrize("tool", GOOD)
def test_every_part_of_every_argument_is_checked(sim, tool):
    for name, value in GOOD[tool].items():
        for bad in spoiled(value):
            assert name.removesuffix("s") in refusal(sim, tool, GOOD[tool] | {name: bad}), bad
    assert sim.call(tool, **GOOD[tool])


@pytest.mark.parametrize("tool", TOOLS)
def test_an_unknown_argument_is_named(sim, tool):
    assert "'colour'" in refusal(sim, tool, TOOLS[tool].example | {"colour": 1})


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("set_price", {}, "Did you mean 'set_prices'?"),
        ("set_prices", {"a": 1}, "Did you mean 'A'?"),
        ("set_daily_spend", {"operation": 1}, "Did you mean 'operations'?"),
        ("set_daily_spend", {"advertising": 1}, "'advertising'"),
        ("set_targeted_ad_spend", {"targeted_spend": {"linked_in": {"S1": 1}}}, "Did you mean 'linkedin'?"),
        ("set_targeted_ad_spend", {"targeted_spend": {"S1": {"search": 1}}}, "Did you mean 'search_ads'?"),
        ("set_targeted_ad_spend", {"targeted_spend": {"S1": 5}}, "expected a mapping"),
        ("set_targeted_dev_spend", {"targeted_spend": {"s1": 1}}, "Did you mean 'S1'?"),
        ("set_promotion", {"by_group_plan": {"S1": {"b": 1}}}, "Did you mean 'B'?"),
        ("set_promotion", {"by_customer": {"Ann": 1}}, "customer ids"),
        ("set_lead_promotion", {"by_channel": {"network": 1}}, "unknown channel 'network'"),
        ("get_group_insights", {"group_id": "D_S01"}, "undiscovered"),
        ("log_forecast", {"predictions": {"cash_1week": {}}}, "Did you mean 'cash_1wk'?"),
        ("set_prices", {}, "at least one of: A, B, C"),
        ("set_prices", {"A": 0}, "> 0"),
        ("set_prices", {"A": 1e9 + 1}, "<= 1000000000"),
        ("set_daily_spend", {"operations": -0.01}, ">= 0"),
        ("set_promotion", {"by_customer": {2: 1e9 + 1}}, "<= 1000000000"),
        ("set_model_tiers", {"A": 6}, "<= 5"),
        ("set_model_tiers", {"A": "3"}, "whole number"),
        ("set_model_tiers", {"A": 2.5}, "whole number"),
        ("set_capacity_tier", {}, "tier"),
        ("set_capacity_tier", {"tier": 8}, "<= 7"),
        ("set_ads_strength", {"by_group": {"S1": 1.01}}, "<= 1"),
        ("set_targeted_ad_spend", {"linkedin": {"S1": 5e6, "S2": 5e6 + 1}}, "limit of $10,000,000"),
        ("set_targeted_ops_spend", {"targeted_spend": {}, "by_group": {}}, "not both"),
        ("start_research_project", {"tier": 21}, "<= 20"),
        ("research_group", {"group_id": "S1", "target_level": 1}, ">= 2"),
        ("send_enterprise_deal", {"deals": []}, "empty"),
        ("send_enterprise_deal", {"deals": [[2, [["A", 1e9 + 1]]]]}, "1,000,000,000"),
        ("reject_enterprise_deal", {"deals": ["2"]}, "invalid format"),
        ("post_social_media", {"content": " \n"}, "blank"),
        ("post_social_media", {"content": "x" * 281}, "limit is 280"),
        ("post_social_media", {"content": "Hi", "reply_to_post_id": 99}, "reply_to_post_id 99"),
        ("post_social_media", {"content": "Hi", "reply_to_post_id": True}, "reply_to_post_id"),
        ("post_social_media", {"content": "\ud800"}, "Unicode"),
        ("log_rationale", {"rationale": "x" * 2**24}, "16 MiB"),
        ("log_rationale", {"rationale": "Why", "context": {1, 2}}, "got a set"),
        ("log_forecast", {"predictions": {"cash_1wk": {"point": 1, "lower": 2, "upper": 3}}}, "lower <= point"),
        ("next_week", {"rationale": "Why", "predictions": {"cash_1wk": FORECASTS["cash_1wk"]}}, "lacks cash_4wk"),
    ],
)
def test_the_refusal_names_its_cause(sim, tool, arguments, cause):
    assert cause in refusal(sim, tool, arguments)


def test_other_spellings_and_the_limits_themselves_pass(sim):
    assert sim.pricing.set_model_tiers(3.0, np.int64(2))["current"] == {"A": 3, "B": 2, "C": 4}
    assert sim.pricing.set_usage_quotas(B=0.5)["quotas"] == {"A": 10_000, "B": 0.5, "C": 10_000}
    assert sim.pricing.set_prices(C=np.float64(1e9))["updated"] == {"C": 1e9}
    assert sim.call("set_capacity_tier", capacity_tier=7)["tier"] == 7
    assert sim.call("start_research_project", project_id=1)["tier"] == 1
    flipped = sim.call("set_targeted_ad_spend", S1={"linkedin": 1e7})
    assert flipped == {"targeted_spend": {"linkedin": {"S1": 1e7}}, "total_per_day": 1e7}


def test_a_scope_is_kept_if_omitted_and_replaced_if_given(sim):
    sim.pricing.set_promotion(1, {"S1": 2}, {7: 3}, {"S1": {"A": 4}})
    expected = {"global": 1, "by_group": {"S2": 5}, "by_customer": {"7": 3}, "by_group_plan": {}}
    assert sim.pricing.set_promotion(by_group={"S2": 5}, by_group_plan={}) == expected
    assert sim.pricing.set_promotion() == sim.analytics.get_settings()["promotion"] == expected
