import math

import numpy as np
import pytest
from msgspec.structs import replace

from ceosim.api.gym.v1.observations import FEATURES, figures, observe
from ceosim.api.gym.v1.sight import Sight
from ceosim.domain.names import CHANNELS, GROUPS
from ceosim.domain.state.roster import COHORT_COUNT


def seen_by(player):
    """Every figure that is not 0, from a player's tools and tables alone."""

    def one(sql):
        return next(iter(player.query(sql)["rows"][0].values())) or 0

    board, settings = player.dashboard, player.analytics.get_settings()
    day, days = board["day"], board["last_step"]["days"]
    recent = f"> {day - days}"
    seen = {
        "share_of_days_played": day / board["days"],
        "days_left": board["days"] - day,
        "weekday": day % 7,
        **{name: board[name] for name in ("cash", "mrr", "open_issues")},
        "compute_cost": -one(f"SELECT SUM(amount) FROM ledger WHERE category = 'compute' AND day {recent}") / days,
        "capacity_in_use": one(
            f"SELECT MAX(1.0 * total_usage_units / capacity_units) FROM service_day WHERE day {recent}"
        ),
        "downtime_minutes": board["last_step"]["downtime_minutes"] / days,
        "capacity_tier": settings["capacity_tier"],
        "support": settings["daily_spend"]["operations"],
        "development": settings["daily_spend"]["development"],
    }
    for name, setting in {"price": "prices", "quota": "usage_quotas", "model_tier": "model_tiers"}.items():
        seen |= {f"{name}.{plan}": value for plan, value in settings[setting].items()}
    seen |= {f"development.{group}": value for group, value in settings["targeted_dev_spend"]["targeted_spend"].items()}
    seen |= {f"promotion.{group}": value for group, value in settings["promotion"]["by_group"].items()}
    ads = settings["targeted_ad_spend"]["targeted_spend"]
    total = sum(sum(by_group.values()) for by_group in ads.values())
    seen |= {f"channel.{channel}": sum(ads.get(channel, {}).values()) / total for channel in CHANNELS}
    for segment, group in {"S1": "S1", "S2": "S2", "enterprises": "E1"}.items():
        seen[f"advertising.{segment}"] = sum(by_group.get(group, 0) for by_group in ads.values())

    projects = "FROM research_projects WHERE status = 'in_progress'"
    seen["pending_projects"] = one(f"SELECT COUNT(*) {projects}")
    seen["pending_projects.expected_gain"] = one(f"SELECT SUM(expected_quality_boost) {projects}")
    threads = [thread for thread in player.enterprise.list_negotiations()["negotiations"] if thread["turn"] == "agent"]
    seen["threads_awaiting_you"] = len(threads)
    seen["threads_awaiting_you.seats"] = sum(thread["seats"] for thread in threads)
    seen["threats_to_leave"] = sum(thread["thread_type"] == "churn_prevention" for thread in threads)
    latest = """FROM enterprise_turns
        WHERE NOT closed AND message_id IN (SELECT MAX(message_id) FROM enterprise_turns GROUP BY thread_id)"""
    seen["counter_offers"] = one(f"SELECT COUNT(offer_json ->> 'price') {latest}")
    seen["counter_offers.price"] = one(f"SELECT AVG(offer_json ->> 'price') {latest}")

    for group, quality in board["quality"]["by_group"].items():
        members = (
            f"SELECT COUNT(*) FROM customers LEFT JOIN subscriptions USING (customer_id) WHERE group_id = '{group}'"
        )
        leads = one(f"{members} AND created_day {recent}")
        won = one(f"{members} AND status IN ('subscribed', 'cancelled') AND start_day {recent}")
        seen[f"quality.{group}"] = board["quality"]["base"] + board["quality"]["global_bonus"] + quality["bonus"]
        seen[f"subscribers.{group}"] = one(f"{members} AND status = 'subscribed'")
        seen[f"leads.{group}"], seen[f"conversion.{group}"] = leads / days, won / max(1, leads, won)
        seen[f"cancellations.{group}"] = one(f"{members} AND status = 'cancelled' AND end_day {recent}") / days
    return seen


def figures_of(sim):
    return dict(zip(FEATURES, figures(Sight(sim._run)), strict=True))


@pytest.mark.parametrize("more_days", [0, 25])
def test_a_player_could_work_out_every_figure_from_its_own_tools(busy_company, more_days):
    sim = busy_company.branch()
    if more_days:
        sim.analytics.set_targeted_dev_spend({"S2": 300})
        sim.pricing.set_promotion(by_group={"S1": 2})
        sim.marketing.set_daily_spend(operations=20, development=30)
        sim.step(more_days)
    shown = {name: value for name, value in figures_of(sim).items() if not name.startswith("rival_launch")}
    assert shown == pytest.approx(dict.fromkeys(shown, 0) | seen_by(sim), abs=0.01)
    for name in ("cancellations.S1",) if more_days else ("counter_offers", "pending_projects", "subscribers.E1"):
        assert shown[name] > 0


def test_a_rivals_launch_shows_as_the_feed_tells_of_it(busy_company):
    shown = figures_of(busy_company)
    assert (shown["rival_launch.freshness"], shown["rival_launch.tone"]) == (7 / 9, 2)
    unheard_of = busy_company.branch(7, changes={"competitor.posts_per_day": 0})
    unheard_of.step(7)
    assert unheard_of._run.world.agenda.last_launch.day == 12
    assert figures_of(unheard_of)["rival_launch.freshness"] == figures_of(unheard_of)["rival_launch.tone"] == 0


def test_what_is_hidden_moves_no_observation(busy_company):
    run = busy_company.branch()._run
    before, world = observe(Sight(run)), run.world
    for group in world.groups:
        group.reputation, group.quality_shift, group.budget_shift, group.happiness = 0.9, 0.3, 5, 7
        group.leads_per_1000_usd[0] = 1
    world.business.quality_shift, world.business.economy_index = 0.4, 60
    for customers in map(world.roster.cohort, range(COHORT_COUNT)):
        customers["satisfaction"], customers["relationship"] = -1, 0
        customers["traits"]["budget"], customers["traits"]["quality_floor"] = 1, 2
    world.accounts["reply_day"] += 3
    world.agenda.projects = [replace(project, due_day=15, gain=9) for project in world.agenda.projects]
    world.agenda.last_launch = replace(world.agenda.last_launch, size=3)
    assert np.array_equal(observe(Sight(run)), before)


def test_a_figure_is_put_on_its_scale_by_the_opening_cash_and_clipped(make):
    for cash in 1e6, 5e4:
        observation, _ = make(days=3650, changes={"cash": cash}).reset(seed=1)
        assert observation[FEATURES.index("cash")] == pytest.approx(math.asinh(10) / math.asinh(1e4))
        assert observation[FEATURES.index("days_left")] == 1
        assert np.count_nonzero([observation[FEATURES.index(f"quality.{group}")] for group in GROUPS]) == 6
