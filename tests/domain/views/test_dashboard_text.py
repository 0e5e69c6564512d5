import re

from served_games import WEEK, new_run

from ceosim.domain.views.dashboard.text import dashboard_text

BOARD = {
    "day": 8,
    "outcome": None,
    "cash": -1310.4,
    "individual_subscribers": 1200,
    "enterprise_seats": 3400,
    "open_issues": 1001,
    "last_step": {
        "usage_units": 1234567,
        "individual_leads": 2000,
        "enterprise_leads": 3,
        "new_individual_subscribers": 1100,
        "new_enterprise_seats": 1400,
        "cancellations": 4,
        "upgrades": 5,
        "downgrades": 6,
        "peak_overload": 0.256,
        "downtime_minutes": 45,
        "peak_p95_ms": 1289.4,
        "peak_error_rate": 0.0038,
    },
    "config": {
        "prices": {"A": 9.99, "B": 25.0, "C": 1200.0},
        "model_tiers": {"A": 1, "B": 2, "C": 5},
        "usage_quotas": {"A": 100, "B": 2500, "C": 60000},
        "daily_spend": {"operations": 1500.0, "development": 0.0},
        "capacity_tier": 2,
    },
    "quality": {
        "base": 0.2,
        "global_bonus": 0.05,
        "by_group": {
            "D_S01": {"A": 0.15, "B": 0.1875, "C": 0.275, "bonus": 0.0},
            "S1": {"A": 0.1944, "B": 0.243, "C": 0.3564, "bonus": 0.074},
        },
    },
    "posts": [
        {"agent_post_id": 1, "content": "x" * 81, "views": 1500, "comment_post_ids": [7, 9]},
        {"agent_post_id": 2, "content": "y" * 80, "views": 0, "comment_post_ids": []},
    ],
    "inbox": {
        "enterprise_leads": 3,
        "enterprise_lead_seats": 1234,
        "enterprise_replies": 1,
        "threads_awaiting_you": 2,
        "enterprise_accounts_lost": 0,
        "projects_finished": [],
        "studies_finished": [],
    },
}


def test_a_busy_dashboard_to_the_character():
    assert dashboard_text(BOARD).split("\n") == [
        "=== Week 2 Dashboard (Day 8) ===",
        "",
        "Cash: $-1,310",
        "Individual Subscribers: 1200",
        "Enterprise Subscribed Seats: 3400",
        "Open Issues: 1001",
        "",
        "--- This Week's Metrics ---",
        "Usage: 1,234,567 units",
        "New Individual Leads: 2000 | New Enterprise Leads: 3",
        "New Individual Subscribers: 1100 | New Enterprise Subscribed Seats: 1400",
        "Cancellations: 4",
        "Upgrades: 5 | Downgrades: 6",
        "Overload (peak): 25.6%",
        "Outage: YES (45 min total)",
        "P95 Latency (peak): 1289ms | Error Rate (peak): 0.38%",
        "",
        "--- Current Config ---",
        "Prices: A=$10, B=$25, C=$1200",
        "Model Tiers: A=1, B=2, C=5",
        "Quotas: A=100, B=2500, C=60000 units/day",
        "Capacity: Tier 2",
        "Daily Spend: Ops=$1500, Dev=$0 (ad spend is per (channel, group) — see set_targeted_ad_spend)",
        "",
        "--- Delivered Quality (base=0.20, global_bonus=0.0500) ---",
        "Group    Plan A (T1)    Plan B (T2)    Plan C (T5)    Grp Bonus ",
        "D_S01    0.1500         0.1875         0.2750         0         ",
        "S1       0.1944         0.2430         0.3564         +0.0740   ",
        "",
        "--- Your Social Media Posts (This Week) ---",
        f'  Post #1: 1500 views, 2 comments (comment post_ids: [7, 9]) — "{"x" * 80}..."',
        f'  Post #2: 0 views, 0 comments — "{"y" * 80}"',
        "",
        "--- Inbox ---",
        "  • 📨 3 new enterprise leads this week (1,234 total seats)",
        "  • ✉️ 1 new enterprise replies this week",
        "  • ⏳ 2 enterprise threads awaiting your response",
    ]


def test_day_zero_has_no_metrics_and_a_quiet_week_has_the_quiet_forms():
    with new_run() as run:
        opening = dashboard_text(run.dashboard())
        assert opening.startswith("=== Week 0 Dashboard (Day 0) ===\n\nCash: $1,000,000\n")
        assert re.findall(r"^--- (\w+)", opening, re.MULTILINE) == ["Current", "Delivered", "Inbox"]
        assert "\nQuotas: A=0, B=0, C=0 units/day\n" in opening
        assert opening.endswith("\n\n--- Inbox ---\n  (No new messages)")
        run.call("post_social_media", {"content": "Hello."})
        assert re.search(r'\n  Post #1: \d+ views, .* — "Hello."\n', run.call("next_week", WEEK)["dashboard"])
    quiet = BOARD | {"last_step": BOARD["last_step"] | {"peak_overload": 0, "downtime_minutes": 0}}
    assert "\nOverload: None\nOutage: No\n" in dashboard_text(quiet)
