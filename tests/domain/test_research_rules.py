import math
from statistics import mean, stdev

import pytest
from small_games import advertise, still_game

from ceosim.api import Refused, Simulation

NO_NOISE = {f"discovery.levels.{level}.noise": 0 for level in range(1, 6)}


def test_development_has_diminishing_returns():
    sim = still_game()
    sim.marketing.set_daily_spend(development=5000)
    sim.analytics.set_targeted_dev_spend({"S1": 10_000})
    sim.pricing.set_model_tiers(B=2)
    quality = sim.step(10)["quality"]["by_group"]
    assert quality["S2"]["A"] == pytest.approx(0.6 + 0.045 * math.log(2))
    assert quality["S1"]["B"] == pytest.approx(0.75 * (0.6 + 0.045 * math.log(2) + 0.225 * math.log(3)))


def test_a_project_pays_off_on_its_day_and_customers_feel_it_the_next():
    sim = still_game({"start.quality": 0.2, "research.tiers.2": {"days": [31.9, 0], "gain": [0.25, 0]}})
    project = sim.research.start_research_project(2)
    assert (project["project_id"], project["expected_completion_day"], sim.cash) == ("t2_1", 31, 1_000_000 - 333_333)
    with pytest.raises(Refused, match="already running, until day 31"):
        sim.research.start_research_project(2)
    assert sim.step(30)["quality"]["global_bonus"] == 0
    advertise(sim)
    assert (sim.dashboard["quality"]["global_bonus"], sim.dashboard["individual_subscribers"]) == (0.25, 0)
    assert len(advertise(sim)) == sim.dashboard["individual_subscribers"]
    assert sim.research.start_research_project(2)["project_id"] == "t2_2"
    tier = sim.research.list_research_projects()["tiers"][1]
    assert (tier["in_progress"], tier["completed"], tier["total_quality_boost"]) == (1, 1, 0.25)


def test_a_project_has_a_least_duration_and_gain():
    sim = still_game({"research.tiers.1": {"days": [12, 0], "gain": [-1, 0]}})
    project = sim.research.start_research_project(1)
    assert (project["expected_duration_days"], project["expected_quality_boost"]) == (30, 0.001)


def test_projects_and_discoveries_do_not_depend_on_the_day_or_on_each_other():
    def outcomes(sim):
        project = sim.research.start_research_project(9)
        searches = [sim.market.research_market() for _ in range(12)]
        return project["expected_duration_days"], project["expected_quality_boost"], searches

    early, late = Simulation.create(cash=1e7), Simulation.create(cash=1e7)
    late.research.start_research_project(8)
    late.step(11)
    assert outcomes(early) == outcomes(late) != outcomes(Simulation.create(cash=1e7, seed=1))


def test_the_spread_of_projects_and_the_chance_of_discovery():
    start = Simulation.create(cash=1e7)
    games = [start.branch(luck=luck) for luck in range(1, 201)]
    gains = [sim.research.start_research_project(10)["expected_quality_boost"] for sim in games]
    assert (mean(gains), stdev(gains)) == pytest.approx((0.85, 0.425), abs=0.1)
    found = [sim.market.research_market().get("discovered_group_id") for sim in games for _ in range(5)]
    assert found.count(None) / len(found) == pytest.approx(0.7, abs=0.05)
    assert len(set(found) - {None}) == 20


def test_a_discovered_group_is_usable_at_once_and_the_fee_never_stops():
    sim = Simulation.create(changes={"discovery.chance": 1})
    with pytest.raises(Refused, match="undiscovered group 'D_S01'"):
        sim.marketing.set_targeted_ad_spend({"linkedin": {"D_S01": 1000}})
    assert len({sim.market.research_market()["discovered_group_id"] for _ in range(20)}) == 20
    assert sim.market.research_market() == {"cost": 25_000}
    assert (sim.cash, sim.market.get_market_overview()["undiscovered_count"]) == (1_000_000 - 21 * 25_000, 0)
    assert advertise(sim, "D_S01", 1000)


@pytest.mark.parametrize(
    ("level", "cost", "days", "noise"),
    [(2, 60_000, 3, "±40%"), (3, 175_000, 5, "±25%"), (4, 350_000, 7, "±15%"), (5, 700_000, 10, "±5%")],
)
def test_a_study_may_skip_levels(level, cost, days, noise):
    sim = Simulation.create(cash=cost + 1000)
    before = sim.market.get_group_insights("E2")
    assert sim.market.research_group("E2", level)["expected_completion_day"] == days
    assert sim.cash == 1000
    with pytest.raises(Refused, match="already running"):
        sim.market.research_group("E2", level)
    sim.step(days - 1)
    assert sim.market.get_group_insights("E2") == before
    assert sim.step()["inbox"]["studies_finished"] == [{"group_id": "E2", "info_level": level}]
    assert sim.market.get_group_insights("E2")["noise"] == noise


def test_the_default_study_is_a_refresh_with_fresh_noise():
    sim = Simulation.create()
    assert sim.market.research_group("S2")["new_level"] == 2
    sim.step(3)
    sim.market.research_group("S2", 3)
    sim.step(5)
    before = sim.market.get_group_insights("S2")["estimates"]["usage_volume"]
    with pytest.raises(Refused, match="below the present level"):
        sim.market.research_group("S2", 2)
    refresh = sim.market.research_group("S2")
    assert (refresh["new_level"], refresh["is_refresh"]) == (3, True)
    sim.step(5)
    assert sim.market.get_group_insights("S2")["estimates"]["usage_volume"] != before
    studied = sim.query("SELECT last_research_day FROM group_info_levels WHERE group_id = 'S2'")["rows"]
    assert studied == [{"last_research_day": 8}]  # the day on which the level last rose


def test_insights_without_noise_are_the_groups_figures():
    insights = Simulation.create(changes=NO_NOISE).market.get_group_insights("E1")
    assert insights["estimates"] == {
        "willingness_to_pay": 55,
        "usage_volume": 60,
        "quality_floor_q_min": 0.5,
        "contract_lockin_aversion": 0.1,
        "market_cap": 1190,
        "annual_market_cap_growth_rate": 0.14,
        "seat_range": [50, 500],
        "decision_rounds": 6,
        "avg_response_days": 5,
    }
    outgoing = list(insights["reputation_influence"]["outgoing"].items())
    assert outgoing == [("E2", 0.07), ("E3", 0.056), ("S3", 0.05), ("S2", 0.03), ("S1", 0.02)]
    assert insights["reputation_influence"]["incoming"]["S1"] == 0.014
    assert insights["network_influence"]["outgoing"] == {}  # all too weak to be shown


@pytest.mark.parametrize(("finished_on", "drifts"), [(90, 0), (91, 1)])
def test_a_study_sees_the_market_before_that_days_drift(finished_on, drifts):
    sim = Simulation.create(changes=NO_NOISE | {"competitor.enabled": False})
    sim.step(finished_on - 3)
    sim.market.research_group("S3")
    sim.step(60)
    estimates = sim.market.get_group_insights("S3")["estimates"]
    assert estimates["quality_floor_q_min"] == round(0.25 + drifts * 30 * 0.000625, 3)
    assert estimates["market_cap"] == int(85_000 * (1 + 0.16 * finished_on / 365))


def test_insight_noise_fills_its_band_and_differs_by_seed_group_and_figure():
    errors = []
    for seed in range(30):
        sim = Simulation.create(seed=seed)
        for group, budget, size in (("S1", 50, 272_000), ("S2", 140, 136_000)):
            estimates = sim.market.get_group_insights(group)["estimates"]
            errors += [estimates["willingness_to_pay"] / budget - 1, estimates["market_cap"] / size - 1]
    assert len({round(error, 3) for error in errors}) > 105
    assert -0.65 <= min(errors) < -0.55 < 0.55 < max(errors) <= 0.65


@pytest.mark.parametrize(
    ("tool", "arguments", "cost"),
    [
        ("research_market", {}, 25_000),
        ("research_group", {"group_id": "S1"}, 60_000),
        ("start_research_project", {"tier": 1}, 166_667),
    ],
)
def test_a_purchase_needs_its_whole_price(tool, arguments, cost):
    with pytest.raises(Refused, match=f"costs \\${cost:,}"):
        Simulation.create(cash=cost - 0.01).call(tool, **arguments)
    sim = Simulation.create(cash=cost)
    sim.call(tool, **arguments)
    assert sim.cash == 0
    assert (sim.step(7)["day"], sim.outcome) == (1, "bankrupt")
