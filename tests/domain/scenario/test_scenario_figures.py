import math
import random

import pytest
from extreme_figures import extremes, play_busily

from ceosim.api import Refused, Simulation
from ceosim.domain.leads import arrivals
from ceosim.domain.scenario.rule_sets import rule_set_names


def launches(preset, days=160):
    """The size of each launch, in a game whose quality jumps by 1 on day 30."""
    jump = {"research.tiers.1": {"days": [30, 0], "gain": [1, 0]}, "development.daily_noise": 0}
    tiny = {"competitor.size_limits": [1e-6, 1e-6], "competitor.ramp": [1, 1]}
    sim = Simulation.create(scenario=preset, days=days, changes=jump | tiny)
    sim.research.start_research_project(1)
    sim.step(days)
    return [event["fields"]["size"] for event in sim.events(kind="CompetitorLaunched")]


@pytest.mark.parametrize(("preset", "share"), [("catch_up_10", 0.1), ("catch_up_20", 0.2), ("catch_up_30", 0.3)])
def test_under_a_catch_up_preset_each_launch_copies_its_share_of_what_is_left(preset, share):
    assert launches(preset)[:2] == pytest.approx([share, share * (1 - share)])


@pytest.mark.parametrize(
    ("preset", "low", "high"), [("default", 0.2, 0.5), ("hard", 0.5, 0.8), ("stationary", 0, 1e-5)]
)
def test_the_first_launch_copies_a_share_within_the_presets_range(preset, low, high):
    assert low <= launches(preset)[0] <= high


def test_two_presets_have_no_launch():
    assert launches("no_competitor") == []
    short = Simulation.create(scenario="short")
    short.step(500)
    assert (short.day, short.outcome, short.events(kind="CompetitorLaunched")) == (50, "horizon", [])


def test_demand_surges_keeps_the_usual_surges_and_adds_more():
    def surge_days(preset):
        sim = Simulation.create(scenario=preset, days=1500)
        sim.step(1500)
        return {event["day"] for event in sim.events(kind="SurgeBegan")}

    usual, more = surge_days("default"), surge_days("demand_surges")
    assert usual < more
    assert len(more) >= 2 * len(usual)


@pytest.mark.parametrize(("preset", "bar_moves"), [("no_competitor", False), ("stationary", False), ("hard", True)])
def test_only_an_adaptive_competitor_answers_development(preset, bar_moves):
    def required_quality(spend):
        sim = Simulation.create(scenario=preset, days=120, cash=1e7)
        sim.marketing.set_daily_spend(development=spend)
        sim.analytics.set_targeted_dev_spend({"S1": spend})
        sim.step(100)
        sim.market.research_group("S1")
        sim.step(3)
        return sim.market.get_group_insights("S1")["estimates"]["quality_floor_q_min"]

    assert (required_quality(10_000) > required_quality(0)) == bar_moves


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"competitor.enabld": False}, "Did you mean 'enabled'"),
        ({"competitor": False}, "competitor must be a table"),
        ({"days": 3651}, "days: .* <= 3650"),
        ({"cash": math.nan}, "cash"),
        ({"cash": 10**400}, "cash"),
        ({"issues.base_rate": True}, "issues.base_rate"),
        ({"groups.E2.seats": [5, 2]}, "groups.E2.seats: the low end"),
        ({"capacity_tiers.0.units": 0}, "capacity_tiers.0.units"),
        ({"service.downtime_chances": [1, 1, 1]}, "add up to 1"),
        ({"economy.trend_from": [58, 52, 48, 42]}, "trend_from must be in rising order"),
    ],
)
def test_an_impossible_figure_is_refused_by_name(changes, cause):
    with pytest.raises(Refused, match=cause):
        Simulation.create(changes=changes)


@pytest.fixture
def few_leads(monkeypatch):
    monkeypatch.setattr(arrivals, "MAX_LEADS_PER_DAY", 2000)


def test_extreme_figures_give_a_game_or_name_a_limit(few_leads):
    ends, finished = extremes(), 0
    for seed in range(24):
        chooser = random.Random(seed)
        changes = {key: chooser.choice(values) for key, values in ends.items() if chooser.random() < 0.3}
        try:
            play_busily(changes, chooser.choice(rule_set_names()), days=35)
            finished += 1
        except Refused as refusal:
            assert "limit" in str(refusal)
    assert finished >= 8


def test_the_widest_audience_can_be_counted():
    highest = {key: values[1] for key, values in extremes().items() if key.startswith("ceo_posts.views")}
    sim = play_busily(highest | {"judge.plain_score": 1}, "standard", days=14)
    views = [row["views"] for row in sim.query("SELECT views FROM agent_social_media_posts")["rows"]]
    assert max(views) > 2**31


def test_surges_without_end_meet_the_limit_on_leads():
    endless = {"daily_chance": 1, "days": [1000, 1000], "lead_factor": [1e6, 1e6]}
    sim = Simulation.create(rules="original", changes={"surges": endless})
    sim.step(100)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 1}})
    with pytest.raises(Refused, match="past the limit"):
        sim.step()
    assert sim.day == 100
