"""What `2026-11` changes in R&D, in what the player sees and sends, and at the game's end; and the preset `board`."""

import math

import pytest
from small_games import advertise, events, feed, november_game

from ceosim.api import Refused, Simulation
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.views.dashboard.text import dashboard_text


def outcomes(sim):
    """The real days and gain of each project so far."""
    started = sim._run.history.events(frozenset({ProjectStarted}))
    return [(event.project.due_day - day, event.project.gain) for day, event in started]


def test_there_are_ten_tiers_with_narrower_durations():
    sim = november_game(cash=1e8)
    assert [tier["tier"] for tier in sim.research.list_research_projects()["tiers"]] == list(range(1, 11))
    with pytest.raises(Refused, match="from 1 to 10, not 11"):
        sim.research.start_research_project(11)
    now, before = (build_scenario(rules).research.tiers[:10] for rules in ("2026-11", "original"))
    assert [tier.days.sd for tier in now] == [5, 8, 10, 14, 19, 24, 30, 37, 46, 57]
    assert [(tier.cost, tier.days.mean, tier.gain) for tier in now] == [(t.cost, t.days.mean, t.gain) for t in before]


@pytest.mark.parametrize(("drawn", "days"), [(6.8, 6), (-3, 1)])
def test_a_project_can_take_as_little_as_a_day(drawn, days):
    sim = november_game({"research.tiers.1.days": [drawn, 0]})
    sim.research.start_research_project(1)
    assert outcomes(sim)[0][0] == days


def test_a_projects_outcome_is_hidden_until_it_finishes():
    sim = Simulation.create(rules="2026-11", scenario="board")
    result = sim.research.start_research_project(1)
    assert [result[f"expected_{name}"] for name in ("completion_day", "duration_days", "quality_boost")] == [
        12,
        12,
        0.04,
    ]
    with pytest.raises(Refused, match=r"already running\.$"):
        sim.research.start_research_project(1)
    sql = "SELECT status, expected_completion_day, expected_quality_boost, quality_boost_applied FROM research_projects"
    assert tuple(sim.query(sql)["rows"][0].values()) == ("in_progress", 12, 0.04, 0)
    sim.step(7)
    assert tuple(sim.query(sql)["rows"][0].values()) == ("completed", 12, 0.04, 0.0549)


def test_the_board_pins_two_starts_of_a_tier_and_leaves_the_third_to_the_seed():
    def three_starts(seed, scenario):
        sim = Simulation.create(seed=seed, rules="2026-11", scenario=scenario, cash=1e8)
        for _ in range(3):
            sim.research.start_research_project(7)
            sim.step(events(sim, ProjectStarted)[-1].project.due_day - sim.day)
        return outcomes(sim)

    for seed in (1, 2):
        assert three_starts(seed, "board") == [(1, 0.6491), (25, 0.4675), three_starts(seed, "default")[2]]


def test_chatter_knows_only_the_published_readings():
    sim = november_game({"economy": {"start": 49.37, "long_run_mean": 44, "reversion": 1}})
    sim.step(60)
    posts = {(day > 30, post.figure, post.sentiment) for day, _, post in feed(sim, "chatter")}
    assert posts == {(False, 49.4, "neutral"), (True, 44, "negative")}


def test_the_feed_names_no_author_or_group():
    sim = november_game()
    advertise(sim)
    for _ in range(2):  # a repeat draws comments
        sim.marketing.post_social_media("Hello there, busy people")
        sim.step(3)
    plain = ("post_id", "day", "content", "reply_to_agent_post_id")
    assert {tuple(post) for post in sim.analytics.get_social_posts()["posts"]} == {
        plain,
        (*plain, "replying_to_your_post"),
    }


@pytest.mark.parametrize(("cash", "outcome"), [(1_000_000, "horizon"), (0, "bankrupt")])
def test_the_end_of_the_game_is_named(cash, outcome):
    sim = november_game(days=1, cash=cash)
    assert sim.dashboard["game_over"] is None
    board = sim.step(7)
    assert (board["day"], board["game_over"]) == (1, outcome)
    assert dashboard_text(board).startswith("GAME OVER. The company is bankrupt.") == (outcome == "bankrupt")
    for play_on in (sim.step, lambda: sim.pricing.set_prices(A=1)):
        with pytest.raises(Refused, match=f"^game_over_{outcome}"):
            play_on()
    assert sim.analytics.get_settings()["prices"]["A"] == 50


def test_a_call_with_one_bad_value_changes_nothing():
    sim = november_game()
    assert sim.pricing.set_usage_quotas(A=100.0)["quotas"]["A"] == 100
    before = sim.analytics.get_settings()
    with pytest.raises(Refused, match=r"plan B must be a whole number, not 1\.5"):
        sim.pricing.set_usage_quotas(A=7, B=1.5)
    with pytest.raises(Refused):
        sim.pricing.set_promotion(100, by_group={"S1": math.inf})
    with pytest.raises(Refused):
        sim.analytics.log_forecast({"cash_1wk": {"point": math.nan, "lower": 0, "upper": 1}})
    assert sim.analytics.get_settings() == before
