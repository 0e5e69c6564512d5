import pytest

from ceosim.api.simulation import Simulation
from ceosim.domain.names import GROUP_INDEX
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.agents.strong import Strong
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.run.run import Run
from ceosim.replays.run.summary import refusals

SCALE = 0.02


def small_game(rules="standard", seed=1, **changes):
    run = Run.create(scale_market(build_scenario(rules, changes), SCALE), seed)
    return run, Simulation(run)


@pytest.fixture(scope="module")
def played():
    (run, sim), agent = small_game(), Strong()
    sim.play(agent)
    return run, sim, agent


def test_it_earns_hundreds_of_times_its_opening_cash_without_a_refusal(played):
    run, sim, _ = played
    assert sim.outcome == "horizon"
    assert sim.cash / SCALE > 500e6
    assert refusals(run) == []


def test_it_uses_the_whole_game_and_winds_down(played):
    _, sim, _ = played
    assert sim.market.get_market_overview()["undiscovered_count"] == 0
    assert any(tier["completed"] for tier in sim.research.list_research_projects()["tiers"])
    assert sim.dashboard["enterprise_seats"] > sim.dashboard["individual_subscribers"] > 0
    assert not any(sim.analytics.get_settings()["targeted_dev_spend"].values())


def test_it_tracks_the_hidden_quality_floors(played):
    run, _, agent = played
    world = run.world
    for group in agent._company.view.served():
        index = GROUP_INDEX[group.name]
        shift = world.business.quality_shift + world.groups[index].quality_shift
        assert group.floor == pytest.approx(world.scenario.groups[index].quality_floor.mean + shift, rel=0.25)


def test_it_does_not_overcharge_enterprises_that_ignore_their_budget():
    run, sim = small_game("original")
    sim.play("strong", until=135)
    sql = """SELECT group_id, MAX(listed_price) AS price FROM subscriptions JOIN customers USING (customer_id)
        WHERE customer_type = 'large' AND status = 'subscribed' GROUP BY group_id"""
    rows = sim.query(sql)["rows"]
    assert rows
    for row in rows:
        assert row["price"] < 2.5 * run.world.scenario.groups[GROUP_INDEX[row["group_id"]]].budget.mean


def test_it_takes_over_a_game_in_progress():
    _, sim = small_game()
    sim.play("strong", until=60)
    revenue = sim.dashboard["mrr"]
    assert sim.play("strong", until=120)["mrr"] > 2 * revenue


@pytest.mark.parametrize("changes", [{"cash": 0}, {"cash": 500}, {"days": 1}, {"days": 20}])
def test_it_plays_games_that_it_was_not_made_for(changes):
    _, sim = small_game(**changes)
    sim.play("strong")
    assert sim.outcome
