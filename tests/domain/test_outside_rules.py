import math
from itertools import accumulate, pairwise
from statistics import mean, stdev

import pytest
from small_games import about_poisson, advertise, dated, events, feed, still_game, tonight

from ceosim.api import Simulation
from ceosim.domain.leads.surges import SurgeBegan
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.outside.economy import EconomyMoved, ReadingPublished

SEEDS = 30
DAILY_LAUNCHES = {"enabled": True, "first_day": 50, "mean_gap_days": 1, "size_limits": [0.01, 0.01]}


@pytest.fixture(scope="module")
def idle_games():
    games = [Simulation.create(seed=seed, days=497) for seed in range(SEEDS)]
    for sim in games:
        sim.step(497)
    return games


def check_spread(values, expected_mean, expected_sd):
    assert mean(values) == pytest.approx(expected_mean, abs=3.5 * expected_sd / math.sqrt(len(values)))
    assert stdev(values) == pytest.approx(expected_sd, rel=3.5 / math.sqrt(2 * len(values)))


def test_the_economy_slumps_and_then_booms(idle_games):
    paths = [events(sim, EconomyMoved) for sim in idle_games]
    check_spread([path[79].index for path in paths], 44.7, 2.3)
    check_spread([path[329].index for path in paths], 55.8, 2.3)


def test_competitors_against_an_idle_company(idle_games):
    launches = [dated(sim, CompetitorLaunched) for sim in idle_games]
    check_spread([len(game) for game in launches], 48.7, 6.2)
    check_spread([sum(launch.size for _, launch in game) for game in launches], 2.87, 0.69)
    halfway = [sum(launch.size for day, launch in game if day <= 250) for game in launches]
    assert mean(halfway) == pytest.approx(0.70, abs=0.15)
    days = [[day for day, _ in game] for game in launches]
    assert all(game[0] >= 60 and game[-1] <= 467 for game in days)
    running = [later for game in days for earlier, later in pairwise(game) if later == earlier + 1]
    assert min(running) >= 248


def test_surges_are_rare_and_short(idle_games):
    surges = [(day, began.surge) for sim in idle_games for day, began in dated(sim, SurgeBegan)]
    assert about_poisson(len(surges), 0.005 * 497 * SEEDS)
    assert {surge.last_day - day + 1 for day, surge in surges} == set(range(3, 11))
    check_spread([surge.lead_factor for _, surge in surges], 5, math.sqrt(3))


def test_chatter_quotes_the_true_index(idle_games):
    sim = idle_games[0]
    path, posts = events(sim, EconomyMoved), feed(sim, "chatter")
    assert all(post.figure == round(path[day - 1].index, 1) for day, _, post in posts)
    days = [day for day, _, _ in posts]
    assert all(5 <= later - earlier <= 20 for earlier, later in pairwise([0, *sorted(set(days))]))
    assert all(2 <= days.count(day) <= 8 for day in days)


def test_readings_are_monthly_means_published_a_month_late():
    def tomorrow(index, day):
        return index + 0.015 * (49.37 + 8 * math.sin(2 * math.pi * day / 548 + 4.71239) - index)

    path = list(accumulate(range(1, 501), tomorrow, initial=49.37))
    sim = Simulation.create(changes={"economy.daily_sd": 0})
    sim.step(30)
    assert sim.market.get_market_overview()["macroeconomic"] is None
    sim.step(470)
    assert [moved.index for moved in events(sim, EconomyMoved)] == pytest.approx(path[1:])
    published = dated(sim, ReadingPublished)
    assert [(day, event.reading.day, event.reading.value) for day, event in published] == [
        (day + 30, day, round(mean(path[max(1, day - 29) : day + 1]), 1)) for day in range(1, 471, 30)
    ]
    labels = {event.reading.day: (event.trend, event.phase) for _, event in published}
    assert [labels[day] for day in (1, 61, 151, 211, 271, 421)] == [
        ("neutral", "declining"),
        ("contraction", "declining"),
        ("contraction", "trough"),
        ("neutral", "recovering"),
        ("expansion", "recovering"),
        ("expansion", "peak"),
    ]


@pytest.mark.parametrize(("index", "lead_factor", "stays"), [(60, 1.3, True), (30, 0.5, False)])
def test_the_economy_moves_leads_and_budgets_at_renewal(index, lead_factor, stays):
    sim = still_game({"economy": {"start": index, "long_run_mean": index}})
    sim.pricing.set_prices(A=51)
    count = len(advertise(sim, dollars=10_000))
    assert about_poisson(count, 5000 * lead_factor)
    assert sim.dashboard["individual_subscribers"] == count
    assert sim.step(30)["individual_subscribers"] == (count if stays else 0)


def test_launches_grow_over_the_game_and_groups_react_by_their_own_share():
    sim = still_game({"competitor": DAILY_LAUNCHES}, days=100)
    sim.step(100)
    sizes = {day: 0.01 * (1 + 3 * (day - 1) / 69) for day in range(50, 71)}
    assert {day: launch.size for day, launch in dated(sim, CompetitorLaunched)} == pytest.approx(sizes)
    assert tonight(sim, "S1").quality_floor == pytest.approx(0.1 + 1.15 * sum(sizes.values()))
    posts = feed(sim, "competitor")
    assert [day for day, _, _ in posts] == sorted([*range(50, 74)] * 2)
    assert all(0.74 < post.figure / sizes[min(day, 70)] < 1.26 for day, _, post in posts)
    assert all(post.subject == ("minor" if post.figure < 0.03 else "moderate") for _, _, post in posts)


def test_competitors_copy_a_share_of_what_is_not_yet_copied():
    shares = {"catch_up_share": [0.5, 0.5], "group_catch_up_share": [0.1, 0.1], "ramp": [1, 1]}
    project = {"research.tiers.1": {"days": [30, 0], "gain": [0.1, 0]}}
    sim = still_game({"competitor": DAILY_LAUNCHES | shares} | project, days=100)
    sim.research.start_research_project(1)
    sim.analytics.set_targeted_dev_spend({"S1": 5000})
    sim.step(10)
    sim.analytics.set_targeted_dev_spend({})
    assert sim.step(44)["quality"]["global_bonus"] == 0.1
    sizes = [0.05, 0.025, 0.0125, 0.01, 0.01]
    assert [launch.size for launch in events(sim, CompetitorLaunched)] == pytest.approx(sizes)
    copied_for_s1 = 0.225 * math.log(2) * (1 - 0.9**5)
    assert tonight(sim, "S1").quality_floor == pytest.approx(0.1 + 1.15 * sum(sizes) + copied_for_s1)


def test_a_game_under_90_days_has_no_competitor():
    sim = Simulation.create(days=89, changes={"competitor.mean_gap_days": 1})
    sim.step(89)
    assert not events(sim, CompetitorLaunched)
