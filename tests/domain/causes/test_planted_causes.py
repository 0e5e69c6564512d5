"""Each cause is planted in a healthy company, and must come out on top."""

from collections import Counter

import pytest
from small_games import STILL, advertise, november_game, offer, one_account, one_lead, still_game

from ceosim.api import Simulation
from ceosim.domain.causes.blame import CAUSES
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.outside.competitor import ShockScheduled
from ceosim.domain.scenario.building import change_scenario
from ceosim.domain.scenario.rule_sets import rule_set_names
from ceosim.domain.state.agenda import Launch
from ceosim.engine.store.log import Kind

PLANTED_ON = 35


def totals(rows, after=-1):
    counts = Counter()
    for row in rows:
        if row["day"] > after:
            counts[row["cause"]] += row["count"]
    return counts


def launch(sim, size):
    sim._run.record(Kind.CHANGE, [ShockScheduled(Launch(sim.day + 1, float(size)))])


def change(sim, changes):
    sim._run.record(Kind.CHANGE, [ScenarioChanged.to(change_scenario(sim._run.world.scenario, changes))])


def healthy_company(rules):
    """The usual market, with its varied customers, issues and drift, but with no rivals and few referrals."""
    changes = {"start.quality": 0.5, "competitor.enabled": False, "groups.S1.referrals": [0] * 26}
    sim = Simulation.create(rules=rules, changes=changes, cash=50_000_000)
    sim.pricing.set_prices(A=9, B=9, C=9)
    sim.pricing.set_model_tiers(A=5, B=5, C=5)
    sim.pricing.set_usage_quotas(A=5000, B=5000, C=5000)
    sim.infrastructure.set_capacity_tier(3)
    sim.marketing.set_daily_spend(operations=2000, development=0)
    sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 300}})
    sim.step(PLANTED_ON)
    return sim


def overload(sim):
    """Support can keep up with the usual issues, but not with those that overload and outages add."""
    change(sim, {"capacity_tiers.0.units": 20_000, "service.outage_min": 0.03})
    sim.infrastructure.set_capacity_tier(0)
    sim.marketing.set_daily_spend(operations=400)


def annoy(sim):
    change(sim, {"perception.ad_curve": 1e6})
    sim.marketing.set_ads_strength(global_strength=1)


def spoil(sim):
    change(sim, {"model_tiers.1.quality_factor": 0.1, "perception.relationship_slope": 0})
    sim.pricing.set_model_tiers(A=1, B=1, C=1)


PLANTS = {
    "price": lambda sim: change(sim, {"groups.S1.budget_sensitivity": 9, "economy.multiplier_min": 0.1} | RECESSION),
    "quota": lambda sim: sim.pricing.set_usage_quotas(A=5, B=5, C=5),
    "quality": spoil,
    "rivals": lambda sim: launch(sim, 0.8),
    "service": overload,
    "support": lambda sim: sim.marketing.set_daily_spend(operations=0),
    "ads": annoy,
    "attrition": lambda sim: None,
}
RECESSION = {"economy.limits": [30, 31]}


@pytest.mark.parametrize("rules", rule_set_names())
@pytest.mark.parametrize("cause", [cause for cause in CAUSES if cause != "negotiation"])
def test_a_planted_cause_leads_the_departures(cause, rules):
    sim = healthy_company(rules)
    PLANTS[cause](sim)
    sim.step(45)
    [(leading, count)] = totals(sim.departures(), PLANTED_ON).most_common(1)
    assert (leading, count > 20) == (cause, True)


@pytest.mark.parametrize("rules", rule_set_names())
@pytest.mark.parametrize("cause", ["price", "quota", "quality", "rivals"])
def test_a_planted_cause_leads_the_lost_leads(cause, rules):
    sim = healthy_company(rules)
    sim.pricing.set_prices(A=150, B=150, C=150) if cause == "price" else PLANTS[cause](sim)
    sim.step(10)
    lost = totals(sim.lost_leads(), PLANTED_ON)
    assert lost[cause] > max(100, 0.8 * lost.total())


@pytest.mark.parametrize("cause", ["service", "ads"])
def test_leads_that_see_the_whole_offer_are_lost_to_it(cause):
    sim = healthy_company("2026-11")
    PLANTS[cause](sim)
    sim.step(10)
    lost = totals(sim.lost_leads(), PLANTED_ON)
    assert lost[cause] > max(100, 0.8 * lost.total())


@pytest.mark.parametrize("rules", rule_set_names())
def test_leads_that_nobody_answers_are_lost_in_negotiation(rules):
    sim = still_game(rules=rules)
    leads = advertise(sim, "E1")
    sim.step(10)
    assert sim.lost_leads() == [{"day": 8, "group": "E1", "cause": "negotiation", "count": len(leads)}]


def cause_of_lost_individuals(sim):
    day, leads = sim.day, advertise(sim)
    [(cause, count)] = totals(sim.lost_leads(), day).items()
    assert count == len(leads)
    return cause


@pytest.mark.parametrize(
    ("quality", "price", "cause"),
    [(0.15, 30, "quality"), (0.25, 55, "quality"), (0.05, 500, "quality"), (0.35, 90, "price"), (0.9, 101, "price")],
)
def test_price_and_quality_meet_at_the_middle_of_the_curve(quality, price, cause):
    sim = still_game({"start.quality": quality})
    sim.pricing.set_prices(A=price)
    assert cause_of_lost_individuals(sim) == cause


@pytest.mark.parametrize("rules", rule_set_names())
@pytest.mark.parametrize(("quality", "cause"), [(0.2, "quality"), (0.35, "rivals")])
def test_rivals_are_blamed_only_if_the_product_was_once_good_enough(quality, cause, rules):
    sim = still_game({"start.quality": quality}, rules=rules)
    launch(sim, 2)
    sim.step(2)
    assert cause_of_lost_individuals(sim) == cause


@pytest.mark.parametrize("cause", ["price", "quota", "quality"])
def test_launches_that_the_product_has_made_up_for_hide_no_fault(cause):
    sim = still_game({"research.tiers.1.gain": [2.3, 0], "research.tiers.1.days": [30, 0], "start.quality": 0.4})
    launch(sim, 2)  # S1 adds 15% to it
    sim.research.start_research_project(1)
    sim.step(32)
    match cause:
        case "price":
            sim.pricing.set_prices(A=95)
        case "quota":
            sim.pricing.set_usage_quotas(A=90)
        case "quality":
            sim.pricing.set_model_tiers(A=3)
    assert cause_of_lost_individuals(sim) == cause


def test_plans_that_were_never_set_up_are_no_offer():
    sim = Simulation.create(scenario=STILL)
    assert cause_of_lost_individuals(sim) == "quota"
    sim.pricing.set_prices(A=200)
    sim.pricing.set_usage_quotas(A=1000)
    assert cause_of_lost_individuals(sim) == "price"


def test_a_subscriber_is_judged_against_the_price_that_it_agreed_to():
    lured, let_down = still_game({"start.quality": 0.2}), still_game()
    lured.marketing.set_lead_promotion(global_promotion=45)
    let_down.pricing.set_prices(A=95)
    for sim, cause in ((lured, "price"), (let_down, "quality")):
        leads = advertise(sim)
        if sim is let_down:
            sim.pricing.set_model_tiers(A=1)
        sim.step(30)
        assert sim.departures() == [{"day": 31, "group": "S1", "cause": cause, "count": len(leads)}]


@pytest.mark.parametrize("cause", ["quota", "quality", "ads", "service"])
def test_a_grudge_is_put_down_to_what_earned_it(cause):
    """All is well again on the billing day, and only the memory of the weeks before loses the subscribers."""
    sim = still_game(rules="hardened")
    leads = advertise(sim, dollars=400)
    match cause:
        case "quota":
            sim.pricing.set_usage_quotas(A=10)
        case "quality":
            change(sim, {"model_tiers.1.quality_factor": 0.1})
            sim.pricing.set_model_tiers(A=1)
        case "ads":
            sim.marketing.set_ads_strength(global_strength=1)
        case "service":
            change(sim, {"capacity_tiers.0.units": 2000})
            sim.infrastructure.set_capacity_tier(0)
    sim.step(29)
    sim.pricing.set_usage_quotas(A=10_000)
    sim.pricing.set_model_tiers(A=4)
    sim.marketing.set_ads_strength(global_strength=0)
    sim.infrastructure.set_capacity_tier(2)
    sim.step()
    assert sim.departures() == [{"day": 31, "group": "S1", "cause": cause, "count": len(leads)}]


def test_launches_counted_twice_are_the_rivals_doing():
    sim = still_game(rules="original")
    launch(sim, 0.2)
    sim.step(2)
    leads = advertise(sim)
    sim.step(30)
    assert totals(sim.departures()) == {"rivals": len(leads)}


@pytest.mark.parametrize("game", [still_game, november_game])
@pytest.mark.parametrize("cause", ["quota", "quality", "rivals", "ads"])
def test_an_account_that_threatens_to_leave_is_lost_to_what_it_objects_to(cause, game):
    sim = game()
    one_account(sim)
    match cause:
        case "quota":
            sim.pricing.set_usage_quotas(A=5)
        case "quality":
            sim.pricing.set_model_tiers(A=1)
        case "rivals":
            launch(sim, 0.3)
        case "ads":
            sim.marketing.set_ads_strength(global_strength=1)
    sim.step(3)
    rejected = sim.branch()
    rejected.enterprise.reject_enterprise_deal(
        [rejected.enterprise.list_negotiations()["negotiations"][0]["customer_id"]]
    )
    sim.step(10)
    assert totals(sim.departures()) == totals(rejected.departures()) == {cause: 1}


def test_a_content_account_that_is_pushed_too_far_is_lost_in_negotiation():
    sim = still_game()
    account = one_account(sim)
    assert offer(sim, account, ["A", 99])[0] == "countered"
    sim.step(10)
    assert totals(sim.departures()) == {"negotiation": 1}


def test_a_lead_that_walks_away_is_judged_by_the_last_offer():
    sim = still_game()
    lead = one_lead(sim)
    while offer(sim, lead, ["A", 99]) != "walked_away":
        pass
    assert totals(sim.lost_leads(), after=1) == {"price": 1}


def test_leads_at_the_gate_are_lost_to_quota_or_quality():
    for changes, quota, cause in (({}, 10, "quota"), ({"start.quality": 0.2}, 10_000, "quality")):
        sim = still_game(changes)
        sim.pricing.set_usage_quotas(A=quota, B=quota, C=quota)
        leads = advertise(sim, "E1")
        assert totals(sim.lost_leads()) == {cause: len(leads)}


def test_an_expired_lead_is_lost_in_negotiation_and_a_full_market_is_attrition():
    slow = november_game({"enterprise.lead_expiry_days": 2, "groups.E1.reply_delay": [5, 0]})
    slow.enterprise.send_enterprise_deal([[one_lead(slow), [["A", 10]]]])
    slow.step(3)
    assert totals(slow.lost_leads(), after=1) == {"negotiation": 1}

    full = november_game()
    leads = advertise(full, "E1")
    change(full, {"groups.E1.market_size": 3})
    full.enterprise.send_enterprise_deal([[lead, [["A", 10]]] for lead in leads])
    full.step(2)
    assert totals(full.lost_leads()) == {"attrition": len(leads) - 3}
