import pytest

from ceosim.api.simulation import Simulation
from ceosim.domain.names import GROUP_INDEX
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.agents.strong import Strong
from ceosim.replays.agents.strong.feed import Launches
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


@pytest.fixture(scope="module")
def played_original():
    run, sim = small_game("original")
    sim.play("strong", until=135)
    return run, sim


@pytest.fixture(scope="module")
def played_later():
    (run, sim), agent = small_game("2026-11"), Strong()
    sim.play(agent)
    return run, sim, agent


def test_it_plays_the_released_rules_as_the_release_did(played, played_original):
    assert played[1].digest == "7ba4594726edf7382d3f4a831e986e5d"
    assert played_original[1].digest == "8ce1ef964f89345b265ff7a03b84507a"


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


@pytest.mark.parametrize("game", ["played", "played_later"])
def test_it_tracks_the_hidden_quality_floors(game, request):
    run, _, agent = request.getfixturevalue(game)
    world = run.world
    for group in agent._company.view.served():
        index = GROUP_INDEX[group.name]
        shift = world.business.quality_shift + world.groups[index].quality_shift
        assert group.floor == pytest.approx(world.scenario.groups[index].quality_floor.mean + shift, rel=0.25)


def test_it_does_not_overcharge_enterprises_that_ignore_their_budget(played_original):
    run, sim = played_original
    sql = """SELECT group_id, MAX(listed_price) AS price FROM subscriptions JOIN customers USING (customer_id)
        WHERE customer_type = 'large' AND status = 'subscribed' GROUP BY group_id"""
    rows = sim.query(sql)["rows"]
    assert rows
    for row in rows:
        assert row["price"] < 2.5 * run.world.scenario.groups[GROUP_INDEX[row["group_id"]]].budget.mean


def test_under_the_later_rules_it_passes_the_record_without_a_refusal(played_later):
    run, sim, _ = played_later
    assert sim.outcome == "horizon"
    assert sim.cash / SCALE > 1.67e9
    assert refusals(run) == []


def test_under_the_later_rules_it_charges_each_group_by_its_budget(played_later):
    run, sim, _ = played_later
    rows = [row for row in sim.series(by_group=True) if row["day"] == 300 and "S" in row["group"]]
    assert len(rows) == 13
    for row in rows:
        budget = run.world.scenario.groups[GROUP_INDEX[row["group"]]].budget.mean
        assert 0.8 * budget < row["mrr"] / row["subscribers"] < 2 * budget


def test_without_numbers_in_the_feed_it_reads_every_launch_and_its_rough_size(played_later):
    _, sim, _ = played_later
    launches = {row["day"]: row["competitor_launch"] for row in sim.truth(group="S1") if row["competitor_launch"]}
    posts = sim.query("SELECT day, content FROM social_media_posts ORDER BY post_id")["rows"]
    read = dict(Launches(are_quoted=False).read(posts))
    assert len(launches) > 30
    assert read.keys() == launches.keys()
    assert sum(read.values()) == pytest.approx(sum(launches.values()), rel=0.25)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(8, id="a surge fills the first markets a month before anyone pays again"),
        pytest.param(45, id="the first insights overstate the budgets"),
    ],
)
def test_it_gets_through_a_hard_opening_where_compute_is_bought_ahead(seed):
    run = Run.create(scale_market(build_scenario("hardened"), 0.06), seed)
    sim = Simulation(run)
    assert sim.play("strong", until=65)["mrr"] / 0.06 > 30e6
    assert sim.outcome is None
    assert refusals(run) == []


def test_rich_accounts_that_take_its_opening_ask_do_not_make_it_replace_final_offers():
    run, sim = small_game("2026-11", **{f"groups.{name}.budget": [100, 400] for name in ("E1", "E2", "D_E02")})
    sim.play("strong", until=135)
    assert sim.dashboard["enterprise_accounts"] > 20
    assert refusals(run) == []


def test_it_keeps_one_price_for_subscribers_whom_promotions_would_leave_paying_nothing():
    _, sim = small_game("2026-11", cash=50_000_000)
    sim.play("baseline", until=42)
    assert sim.dashboard["individual_subscribers"] > 0
    sim.play("strong", until=80)
    sql = "SELECT MIN(effective_price) AS least FROM subscriptions WHERE status = 'subscribed'"
    assert sim.query(sql)["rows"][0]["least"] > 0


def test_a_parameter_that_is_given_holds_under_the_later_rules_too():
    def days_to_next_decision(**given):
        sim = Simulation.create(rules="2026-11", changes={"competitor.enabled": False})
        sim.step(50)
        return Strong(**given)(sim)

    assert days_to_next_decision() == 1
    assert days_to_next_decision(opening_days=Strong.opening_days) == Strong.decision_days


@pytest.mark.parametrize("rules", ["standard", "2026-11"])
def test_it_takes_over_a_game_in_progress(rules):
    _, sim = small_game(rules)
    sim.play("strong", until=60)
    revenue = sim.dashboard["mrr"]
    assert sim.play("strong", until=120)["mrr"] > 2 * revenue


@pytest.mark.parametrize("changes", [{"cash": 0}, {"cash": 500}, {"days": 1}, {"days": 20}])
@pytest.mark.parametrize("rules", ["standard", "2026-11"])
def test_it_plays_games_that_it_was_not_made_for(rules, changes):
    _, sim = small_game(rules, **changes)
    sim.play("strong")
    assert sim.outcome
