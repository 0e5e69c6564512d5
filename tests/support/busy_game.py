"""A small game in which nearly everything happens, so that every table has rows."""

from ceosim.domain.notes.journal import NextWeek
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.run.run import Run

DAYS = 98

_ACTIONS = {
    0: [
        ("set_prices", {"A": 12, "B": 25, "C": 55}),
        ("set_model_tiers", {"A": 3, "B": 4, "C": 5}),
        ("set_usage_quotas", {"A": 90, "B": 20_000, "C": 200_000}),
        ("set_daily_spend", {"operations": 15, "development": 20_000}),
        ("set_capacity_tier", {"tier": 5}),
        ("set_targeted_dev_spend", {"targeted_spend": {"S1": 9000, "E1": 30_000}}),
        ("set_targeted_ad_spend", {"content_marketing": {"S1": 40, "S3": 20}, "linkedin": {"E1": 3000, "E2": 500}}),
        ("set_lead_promotion", {"global_promotion": 2}),
        ("start_research_project", {"tier": 1}),
        ("research_group", {"group_id": "S1"}),
        *[("research_market", {})] * 8,
        ("post_social_media", {"content": "Hello, world of busy people."}),
    ],
    7: [("post_social_media", {"content": "Hello, world of busy people."})],
    21: [("set_ads_strength", {"global_strength": 0.05}), ("set_targeted_ops_spend", {"by_group": {"S1": 3}})],
    42: [("set_prices", {"A": 10, "B": 11}), ("set_promotion", {"by_group": {"S1": 1.5, "E1": 1}})],
    56: [("set_ads_strength", {"global_strength": 0, "by_group": {"S1": 0.1, "E1": 0.01}})],
    70: [("set_usage_quotas", {"A": 40.5, "B": 3000})],
}


def new_game(folder=None, seed=5, rules="standard"):
    return Run.create(build_scenario(rules, {"cash": 50_000_000}), seed, folder)


def play(run, days=DAYS, each_day=lambda run: None):
    for _ in range(days):
        for tool, arguments in _ACTIONS.get(run.day, ()):
            needs_whole = tool == "set_usage_quotas" and run.world.scenario.switches.quotas_are_whole
            run.call(tool, {plan: int(units) for plan, units in arguments.items()} if needs_whole else arguments)
        if run.day % 7 == 0:
            run.call("log_forecast", {"predictions": NextWeek.example["predictions"]})
        if run.day % 3 == 0:
            _negotiate(run)
        run.step()
        each_day(run)
    return run


def _negotiate(run):
    """Ignore some threads, reject some, overcharge some, and win the rest."""
    for thread in run.call("list_negotiations", {})["negotiations"]:
        customer_id, lot = thread["customer_id"], thread["thread_id"] % 6
        if thread["turn"] == "agent" and lot == 1:
            run.call("reject_enterprise_deal", {"deals": [customer_id]})
        elif thread["turn"] == "agent" and lot:
            price = 400 if lot == 2 else 9
            run.call("send_enterprise_deal", {"deals": [[customer_id, [["B", price], ["C", price + 8]]]]})


def rows(run, sql):
    """Every row as a tuple, however many there are."""
    return [tuple(row.values()) for row in run.database.query(sql, most_rows=None)["rows"]]


def value(run, sql):
    [(only,)] = rows(run, sql)
    return only
