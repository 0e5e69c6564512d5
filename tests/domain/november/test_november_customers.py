"""What `2026-11` changes for leads, individuals and reputations, worked out by hand in the still world."""

import math

import pytest
from small_games import advertise, events, loyalty, november_game, one_account, payments, required, threads, tonight

from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.surges import SurgeBegan
from ceosim.domain.names import GROUP_INDEX
from ceosim.domain.state.customer import Customer

ALWAYS_DOWN = {"service": {"outage_base": 1, "outage_min": 1}}


def first_subscriber(sim):
    roster = sim._run.world.roster
    return Customer.at(roster.rows, int(roster.subscribers[0]))


def row(sim, sql):
    return tuple(sim.query(sql)["rows"][0].values())


def wanting(quality, price):
    """The change that makes S1 require just this quality at this price."""
    return {"groups.S1.quality_floor": [quality - required(price, floor=0), 0]}


def perceived_today(sim, price=50, floor=0.1):
    """Needs `perception.smoothing` at 1, so that satisfaction is the day's surplus."""
    return pytest.approx(tonight(sim).satisfaction + required(price, floor), abs=1e-6)


def half_overloaded(changes, quality):
    """A game on day 1 whose subscribers will use one and a half times its capacity."""
    changes = changes | {"start.quality": quality}
    subscribers = len(advertise(november_game(changes)))
    sim = november_game(changes | {"capacity_tiers.2.units": 200 * subscribers, "groups.S1.usage": [300, 0]})
    sim.pricing.set_prices(A=1)
    advertise(sim)
    assert tonight(sim).subscribers == subscribers
    return sim


@pytest.mark.parametrize(("relationship", "warmth"), [(1, 0.15), (0, -0.15)])
def test_a_relationship_is_worth_a_third_as_much(relationship, warmth):
    sim = november_game({"start.relationship": relationship, "perception.smoothing": 1})
    advertise(sim)
    sim.step()
    assert 0.6 + warmth + loyalty(1) == perceived_today(sim)


def test_a_fix_on_the_next_day_wins_a_tenth_as_much():
    sim = november_game({"issues": {"max_chance": 1, "base_rate": 1}, "perception.smoothing": 1})
    sim.marketing.set_daily_spend(operations=10_000)
    advertise(sim)
    sim.step(3)
    assert first_subscriber(sim).relationship == pytest.approx(0.54)
    assert 0.6 + 0.012 + loyalty(3) == perceived_today(sim)


def test_a_ruined_relationship_stays_ruined():
    sim = november_game({"start.relationship": 0, "issues": {"max_chance": 1, "base_rate": 1, "free_fixes_per_day": 0}})
    advertise(sim)
    sim.step(3)
    assert (first_subscriber(sim).issue_age_days, first_subscriber(sim).relationship) == (3, 0)


@pytest.mark.parametrize(("quota", "share"), [(10, 1), (5, 0.5)])
@pytest.mark.parametrize("margin", [0.001, -0.001])
def test_an_enterprise_lead_has_the_quota_for_each_seat_whatever_the_weekday(quota, share, margin):
    floor = 0.6 * share - required(0, floor=0) - margin
    sim = november_game({"groups.E1.quality_floor": [floor, 0], "calendar.weekday_factor": [1.1] * 7})
    sim.pricing.set_usage_quotas(A=quota, B=0, C=0)
    advertise(sim, "E1")
    assert bool(threads(sim)) == (margin > 0)


@pytest.mark.parametrize(("quota", "units"), [(10, 1000), (12, 1100)])
def test_an_account_uses_up_to_the_quota_for_each_seat(quota, units):
    sim = november_game({"calendar.weekday_factor": [1.1] * 7})
    sim.pricing.set_usage_quotas(A=quota)
    one_account(sim, price=30)
    assert sim.step()["last_step"]["usage_units"] == units
    assert row(sim, "SELECT usage_units FROM daily_usage") == (units,)


def test_the_usage_table_follows_seats_that_drift_between_two_bills():
    sim = november_game({"groups.E1.seat_drift": -0.005})
    sim.pricing.set_usage_quotas(A=8)
    sim.step(9)
    one_account(sim, price=20)
    sim.step(91 - sim.day)
    used = sim.query("SELECT usage_units FROM daily_usage WHERE day >= 90 ORDER BY day")["rows"]
    assert [day["usage_units"] for day in used] == [800, 8 * math.floor(100 * 0.995**30)]


@pytest.mark.parametrize("margin", [0.001, -0.001])
def test_a_lead_weighs_the_price_after_both_promotions(margin):
    sim = november_game(wanting(0.6 - margin, price=14))
    sim.pricing.set_prices(A=29)
    sim.pricing.set_promotion(3, by_group_plan={"S1": {"A": 2, "B": 7}})
    sim.marketing.set_lead_promotion(10)
    lead = advertise(sim)[0]
    record = row(sim, "SELECT status, listed_price, promotion, effective_price FROM subscriptions")
    assert record == (("subscribed", 29, 5, 24) if margin > 0 else ("lost", 29, 10, 14))
    assert payments(sim, lead) == ({1: 14} if margin > 0 else {})


@pytest.mark.parametrize(("ad_strength", "quality"), [(0, 0.96), (1, 0.46)])
@pytest.mark.parametrize("margin", [0.001, -0.001])
def test_a_lead_feels_overload_and_ads(ad_strength, quality, margin):
    sim = half_overloaded(wanting(quality - margin, price=50), quality=1)
    sim.pricing.set_prices(A=50)
    sim.marketing.set_ads_strength(ad_strength)
    advertise(sim)
    assert sim.dashboard["last_step"]["peak_overload"] == 0.5
    assert bool(tonight(sim).flows.sign_ups) == (margin > 0)


def test_an_enterprise_lead_feels_outages_and_ads_at_the_gate():
    for changes, ad_strength, passes in [({}, 1, False), ({}, 0.1, True), (ALWAYS_DOWN, 0.1, False)]:
        sim = november_game(changes)
        sim.marketing.set_ads_strength(ad_strength)
        advertise(sim, "E1")
        assert bool(threads(sim)) == passes


@pytest.mark.parametrize(("price", "subscribes"), [(40.99, True), (41.01, False)])
def test_a_slump_shrinks_a_leads_budget(price, subscribes):
    sim = november_game({"economy": {"start": 45, "long_run_mean": 45}, "groups.S1.budget": [50, 0]})
    sim.pricing.set_prices(A=price)
    advertise(sim)
    assert bool(tonight(sim).subscribers) == subscribes


def test_a_project_reaches_that_days_leads_but_not_its_renewals():
    project = {"research.tiers.1": {"days": [31, 0], "gain": [0.1, 0]}, "perception.tenure_scale": 0}
    sim = november_game(wanting(0.25, price=50) | project | {"start.quality": 0.2})
    sim.research.start_research_project(1)
    sim.pricing.set_promotion(50)
    first_leads = advertise(sim)
    sim.pricing.set_promotion(0)
    sim.step(29)
    later_leads = advertise(sim)
    assert (tonight(sim).flows.cancellations, tonight(sim).flows.sign_ups) == (len(first_leads), len(later_leads))


@pytest.mark.parametrize("margin", [0.001, -0.001])
def test_renewal_feels_that_days_overload_and_outage(margin):
    sim = half_overloaded(wanting(0.26 - margin, price=1) | ALWAYS_DOWN | {"perception.tenure_scale": 0}, quality=0.5)
    assert sim.step(30)["last_step"]["peak_overload"] == 0.5
    assert bool(tonight(sim).subscribers) == (margin > 0)


def test_a_price_cut_lasts_only_while_it_is_on_the_list():
    sim = november_game({"groups.S1.budget": [1000, 0], "perception.smoothing": 1})
    sim.pricing.set_prices(A=100, B=5000, C=5000)
    subscriber = advertise(sim)[0]
    sim.pricing.set_prices(A=60)
    board = sim.step(30)
    assert row(sim, "SELECT listed_price, promotion, effective_price FROM subscriptions") == (100, 0, 60)
    assert board["mrr"] == 60 * board["individual_subscribers"]
    sim.pricing.set_prices(A=120)
    sim.step(30)
    assert row(sim, "SELECT listed_price, promotion, effective_price FROM subscriptions") == (100, 0, 100)
    assert payments(sim, subscriber) == {1: 100, 31: 60, 61: 100}


def test_the_plan_held_is_weighed_at_its_own_price():
    sim = november_game()
    sim.pricing.set_prices(A=10)
    subscriber = advertise(sim)[0]
    sim.pricing.set_prices(A=500)
    sim.step(30)
    assert payments(sim, subscriber) == {1: 10, 31: 10}


def test_reputation_hears_every_seat():
    sim = november_game({"reputation.daily_gain": 0.0005, "perception.smoothing": 0})
    one_account(sim), one_account(sim)
    world = sim._run.world
    for place, seats, satisfaction in zip(world.roster.subscribers.tolist(), (100, 300), (0.2, -0.1), strict=True):
        account = Customer.at(world.roster.rows, place)
        account.traits.seats, account.satisfaction = seats, satisfaction
    before = world.groups[GROUP_INDEX["E1"]].reputation
    sim.step()
    assert world.groups[GROUP_INDEX["E1"]].reputation - before == pytest.approx(-0.000432193, abs=1e-9)


def test_a_days_leads_stop_at_the_places_that_accounts_and_open_threads_leave():
    sim = november_game({"groups.E1": {"market_size": 1190, "market_growth": 0.14}})
    sim.step(96)
    leads = advertise(sim, "E1", 100_000)
    assert len(leads) == math.floor(1190 * (1 + 0.14 * 97 / 365))
    sim.enterprise.send_enterprise_deal([[lead, [["A", 10]]] for lead in leads[:1200]])
    sim.enterprise.reject_enterprise_deal(list(leads[1230:]))
    assert sim.step(2)["enterprise_accounts"] == 1200
    assert (len(advertise(sim, "E1", 100_000)), sim.day) == (5, 100)


def test_sources_share_the_last_places_in_proportion():
    sim = november_game({"groups.S1.market_size": 400})
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 300_000}, "search_ads": {"S1": 100_000}})
    sim.step()
    (arrived,) = events(sim, LeadsArrived)
    assert sorted(arrived.batches["count"]) == pytest.approx([100, 300], abs=3)
    assert len(arrived.leads) == 400


def test_a_markets_shift_counts_once_on_arrival_and_after():
    shift = {"drift.grace_days": 0, "groups.S1.market_quality_drift": 0.01, "perception.smoothing": 1}
    sim = november_game(shift | {"start.quality": 0.7})
    sim.step(30)
    advertise(sim)
    sim.step()
    assert first_subscriber(sim).traits.quality_floor == pytest.approx(0.1)
    assert 0.7 + loyalty(1) == perceived_today(sim, floor=0.4)


def test_a_budget_that_drifts_reaches_satisfaction_with_the_next_bill():
    sim = november_game({"drift.grace_days": 0, "groups.S1.budget_drift": -0.01, "perception.smoothing": 1})
    sim.step(9)
    advertise(sim)
    sim.step(30)
    assert 0.6 + loyalty(30) == perceived_today(sim)
    sim.step()
    assert 0.6 + loyalty(31) == perceived_today(sim, price=50 / 0.99**30)


@pytest.mark.parametrize("margin", [0.001, -0.001])
def test_ads_aimed_at_one_customer_count_at_renewal(margin):
    sim = november_game(wanting(0.5 + loyalty(30) - margin, price=50) | {"groups.S1.ad_annoyance": [0.1, 0]})
    subscriber = advertise(sim)[0]
    sim.marketing.set_ads_strength(by_customer={subscriber: 1})
    assert sim.step(30)["last_step"]["cancellations"] == (margin < 0)


def test_a_surge_starts_on_the_day_drawn():
    sim = november_game({"surges": {"daily_chance": 0.3, "days": [3, 3]}})
    sim.step(28)
    surges = [(day, began.surge.last_day) for day, began in sim._run.history.events(frozenset({SurgeBegan}))]
    assert any(day % 7 != 1 for day, _ in surges)
    assert all(last_day == day + 2 for day, last_day in surges)
