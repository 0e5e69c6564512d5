"""Scripts written for the original rely on these keys and types. `str` as a key stands for any key."""

from types import NoneType

import pytest
from small_games import advertise, still_game

from ceosim.domain.views.dashboard.text import dashboard_text

AMOUNTS = {str: float}
HEADING = {"group_id": str, "group_name": str, "segment": str, "info_level": int, "noise": str}
INFLUENCE = {"outgoing": AMOUNTS, "incoming": AMOUNTS}
CAPACITY = {"capacity_units": int, "cost_per_day": int}
SPEND = {"operations": float, "development": float}
ESTIMATES = {"market_cap": int} | dict.fromkeys(
    ["willingness_to_pay", "usage_volume", "quality_floor_q_min", "contract_lockin_aversion"], float
)
ESTIMATES["annual_market_cap_growth_rate"] = float
ENTERPRISE_ESTIMATES = ESTIMATES | {"seat_range": [int], "decision_rounds": int, "avg_response_days": float}
INSIGHTS = HEADING | {"network_influence": INFLUENCE, "reputation_influence": INFLUENCE}
READING = {"pmi_value": float, "pmi_trend": str, "pmi_change": float, "cycle_phase": str, "description": str}
TIER = {"tier": int, "name": str, "cost": int}
PROJECTS = {"mean_days": int, "mean_quality_boost": float, "in_progress": int, "completed": int}
TIMING = {"expected_completion_day": int, "expected_duration_days": int}
MODEL = {"cost_per_usage_unit": float, "quality_multiplier": float, "class": str}
DEALS = {"results": [{"customer_id": int, "success": bool}]}
SCOPES = {"global": float, "by_group": AMOUNTS}

CALLS = [
    ("set_prices", {"A": 1.5}, {"updated": {"A": float}, "current": dict.fromkeys("ABC", float)}),
    ("set_model_tiers", {"B": 2}, {"updated": {"B": int}, "current": dict.fromkeys("ABC", int)}),
    ("set_usage_quotas", {"A": 1, "B": 2, "C": 3}, {"quotas": dict.fromkeys("ABC", int)}),
    ("set_daily_spend", {"operations": 1.5}, {"updated": {"operations": float}, "current": SPEND}),
    ("set_capacity_tier", {"tier": 1}, {"tier": int} | CAPACITY),
    (
        "set_promotion",
        {"by_group": {"S1": 1}, "by_customer": {2: 1}, "by_group_plan": {"S1": {"A": 1}}},
        SCOPES | {"by_customer": AMOUNTS, "by_group_plan": {str: AMOUNTS}},
    ),
    ("set_ads_strength", {"global_strength": 1, "by_customer": {2: 1}}, SCOPES | {"by_customer": AMOUNTS}),
    (
        "set_lead_promotion",
        {"by_channel": {"linkedin": 1}, "by_channel_group": {"linkedin": {"S1": 1}}},
        SCOPES | {"by_channel": AMOUNTS, "by_channel_group": {str: AMOUNTS}},
    ),
    ("set_targeted_ad_spend", {"linkedin": {"S1": 1.5}}, {"targeted_spend": {str: AMOUNTS}, "total_per_day": float}),
    ("set_targeted_dev_spend", {"S1": 1.5}, {"targeted_spend": AMOUNTS, "total_extra_per_day": float}),
    (
        "set_targeted_ops_spend",
        {"S1": 1.5},
        {"by_group": AMOUNTS, "by_plan": {}, "by_group_plan": {}, "by_customer": {}}
        | {"total_extra_per_day": float, "targeted_spend": {"S1": float}},
    ),
    (
        "post_social_media",
        {"content": "Hi"},
        {"agent_post_id": int, "day": int, "content": str, "reply_to_post_id": NoneType},
    ),
    ("get_cost_info", {}, {"model_tiers": {str: MODEL}, "capacity_tiers": {str: CAPACITY}, "note": str}),
    ("send_enterprise_deal", {"deals": [[2, [["A", 1]]]]}, DEALS),
    ("reject_enterprise_deal", {"deals": [2]}, DEALS),
    ("research_market", {}, {"cost": float}),
    (
        "research_group",
        {"group_id": "S1"},
        {"group_id": str, "new_level": int, "expected_completion_day": int, "is_refresh": bool},
    ),
    ("get_market_overview", {}, {"known_groups": [HEADING], "undiscovered_count": int, "macroeconomic": READING}),
    ("get_group_insights", {"group_id": "S2"}, INSIGHTS | {"estimates": ESTIMATES}),
    ("get_group_insights", {"group_id": "E2"}, INSIGHTS | {"estimates": ENTERPRISE_ESTIMATES}),
    ("start_research_project", {"tier": 1}, TIER | TIMING | {"project_id": str, "expected_quality_boost": float}),
    ("list_research_projects", {}, {"tiers": [TIER | PROJECTS | {"total_quality_boost": float}]}),
    ("log_rationale", {"rationale": "Why not"}, {"logged": bool}),
]


def check(value, shape):
    if isinstance(shape, list):
        assert type(value) is list and value
        for item in value:
            check(item, shape[0])
    elif isinstance(shape, dict):
        assert all(type(key) is str for key in value) if str in shape else value.keys() == shape.keys()
        for key, item in value.items():
            check(item, shape[str if str in shape else key])
    else:
        assert type(value) is shape


@pytest.fixture(scope="module")
def under_way():
    sim = still_game({"discovery.chance": 0})
    sim.step(31)
    advertise(sim, "E1")
    return sim


@pytest.mark.parametrize(("tool", "arguments", "shape"), CALLS, ids=[call[0] for call in CALLS])
def test_result_shape(under_way, tool, arguments, shape):
    check(under_way.branch().call(tool, **arguments), shape)


def test_the_shape_of_the_feed():
    sim = still_game({"judge.plain_score": 1})
    assert sim.analytics.get_social_posts() == {"posts": [], "total": 0}
    advertise(sim)
    sim.marketing.post_social_media("Hi")
    sim.step(6)
    posts = sim.analytics.get_social_posts()["posts"]
    by_s1 = {post["reply_to_agent_post_id"]: post for post in posts if post["persona_name"]}
    post = {"post_id": int, "day": int, "content": str, "group_id": str, "customer_type": str}
    post |= {"custom_name": NoneType, "persona_name": str}
    check(by_s1[None], post | {"reply_to_agent_post_id": NoneType, "source_group_id": NoneType})
    check(by_s1[1], post | {"reply_to_agent_post_id": int, "source_group_id": str, "replying_to_your_post": str})


def test_the_dashboards_text():
    sim = still_game({"service.latency_ms": [180, 0], "service.error_rate": [0.003, 0]})
    sim.analytics.set_targeted_dev_spend({"S1": 5000})
    usual = "0.6000         0.6000         0.6000         0         "
    assert dashboard_text(sim.step(7)).split("\n") == [
        "=== Week 1 Dashboard (Day 7) ===",
        "",
        "Cash: $961,290",
        "Individual Subscribers: 0",
        "Enterprise Subscribed Seats: 0",
        "Open Issues: 0",
        "",
        "--- This Week's Metrics ---",
        "Usage: 0 units",
        "New Individual Leads: 0 | New Enterprise Leads: 0",
        "New Individual Subscribers: 0 | New Enterprise Subscribed Seats: 0",
        "Cancellations: 0",
        "Upgrades: 0 | Downgrades: 0",
        "Overload: None",
        "Outage: No",
        "P95 Latency (peak): 180ms | Error Rate (peak): 0.30%",
        "",
        "--- Current Config ---",
        "Prices: A=$50, B=$500, C=$500",
        "Model Tiers: A=4, B=4, C=4",
        "Quotas: A=10000, B=10000, C=10000 units/day",
        "Capacity: Tier 2",
        "Daily Spend: Ops=$0, Dev=$0 (ad spend is per (channel, group) — see set_targeted_ad_spend)",
        "",
        "--- Delivered Quality (base=0.60, global_bonus=0.0000) ---",
        "Group    Plan A (T4)    Plan B (T4)    Plan C (T4)    Grp Bonus ",
        *(f"{group}       {usual}" for group in ("E1", "E2", "E3")),
        "S1       0.7092         0.7092         0.7092         +0.1092   ",
        *(f"{group}       {usual}" for group in ("S2", "S3")),
        "",
        "--- Inbox ---",
        "  (No new messages)",
    ]
