"""What each switch of `hardened` does when it is set alone, worked out by hand in the still world."""

import pytest
from small_games import advertise, hardened_game, november_game, one_account, payments, threads, tonight

from ceosim.api import Simulation
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.rule_sets import rule_set_changes
from ceosim.domain.views.manuals.briefing import briefing

DAY_ON_TIER_4 = 100 * 0.012  # the compute of an individual, and a tenth of an account's


def repaired(switch, changes=None, **options):
    return november_game({f"switches.{switch}": True} | (changes or {}), **options)


def booked(sim, category):
    """Today's dollars in a category of the ledger."""
    sql = f"SELECT TOTAL(amount) AS dollars FROM ledger WHERE category = '{category}' AND day = {sim.day}"
    return abs(sim.query(sql)["rows"][0]["dollars"])


def step_to(sim, day):
    sim.step(day - sim.day)


def threaten(sim, day):
    """Spoil plan A for one day, on which its accounts threaten to leave."""
    step_to(sim, day - 1)
    sim.pricing.set_usage_quotas(A=0)
    sim.step()
    sim.pricing.set_usage_quotas(A=10_000)
    assert set(threads(sim)) == {"churn_prevention"}


@pytest.mark.parametrize(
    ("remembers", "days_off", "stay"), [(False, 29, True), (True, 29, False), (True, 2, True), (True, 0, True)]
)
def test_a_good_billing_day_does_not_make_up_for_a_bad_month(remembers, days_off, stay):
    sim = november_game({"switches.renewal_remembers": remembers})
    subscribers = len(advertise(sim))
    for day in range(2, 32):
        sim.pricing.set_usage_quotas(A=0 if 31 - days_off <= day < 31 else 10_000)
        sim.step()
    assert tonight(sim).subscribers == (subscribers if stay else 0)
    assert [(row["cause"], row["count"]) for row in sim.departures()] == ([] if stay else [("quota", subscribers)])


def test_a_good_month_does_not_make_up_for_a_bad_billing_day():
    sim = repaired("renewal_remembers")
    advertise(sim)
    step_to(sim, 30)
    sim.pricing.set_usage_quotas(A=0)
    assert sim.step()["individual_subscribers"] == 0


@pytest.mark.parametrize(("tier", "quota", "day_after_the_cut"), [(3, 10_000, 100 * 0.006), (4, 90, 90 * 0.012)])
def test_a_cut_saves_compute_only_from_each_subscribers_next_bill(tier, quota, day_after_the_cut):
    sim = repaired("compute_is_bought_ahead")
    early = len(advertise(sim))
    sim.pricing.set_model_tiers(A=tier)
    sim.pricing.set_usage_quotas(A=quota)
    late = len(advertise(sim))
    step_to(sim, 31)
    assert booked(sim, "compute") == pytest.approx(early * DAY_ON_TIER_4 + late * day_after_the_cut)
    sim.step()
    assert booked(sim, "compute") == pytest.approx((early + late) * day_after_the_cut)


def test_a_plan_that_is_good_only_on_the_day_of_signing_is_paid_for_until_the_billing_day():
    sim = repaired("compute_is_bought_ahead")
    sim.pricing.set_usage_quotas(A=0)
    lead, *others = advertise(sim, "E1")
    sim.enterprise.reject_enterprise_deal(others)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 70]]]])
    sim.step()
    sim.pricing.set_usage_quotas(A=10_000)
    sim.step()
    sim.pricing.set_usage_quotas(A=0)
    assert sim.step()["last_step"]["usage_units"] == 0
    assert booked(sim, "compute") == 10 * DAY_ON_TIER_4


@pytest.mark.parametrize(("threat_day", "last_day"), [(10, 31), (30, 31), (32, 61)])
def test_a_leaver_keeps_its_compute_for_the_month_that_it_paid_for(threat_day, last_day):
    sim = repaired("leavers_see_out_the_month")
    account = one_account(sim)
    threaten(sim, threat_day)
    sim.enterprise.reject_enterprise_deal([account])
    step_to(sim, last_day)
    assert booked(sim, "compute") == 10 * DAY_ON_TIER_4
    sim.step()
    assert booked(sim, "compute") == 0


@pytest.mark.parametrize("rejection_day", [31, 33])
def test_a_leaver_whose_bill_was_skipped_keeps_nothing(rejection_day):
    sim = repaired("leavers_see_out_the_month")
    account = one_account(sim)
    threaten(sim, 30)
    step_to(sim, rejection_day)
    sim.enterprise.reject_enterprise_deal([account])
    sim.step()
    assert booked(sim, "compute") == 0


def test_a_leaver_keeps_its_place_in_the_market_until_its_billing_day():
    sim = repaired("leavers_see_out_the_month", {"groups.E1.market_size": 1})
    (account,) = advertise(sim, "E1")
    sim.enterprise.send_enterprise_deal([[account, [["A", 70]]]])
    threaten(sim, 10)
    sim.enterprise.reject_enterprise_deal([account])
    step_to(sim, 29)
    assert [len(advertise(sim, "E1")) for _ in (30, 31)] == [0, 1]


@pytest.mark.parametrize("is_rejected", [True, False])
def test_a_lead_that_is_rejected_or_ignored_holds_its_place_for_a_month_and_costs_no_compute(is_rejected):
    sim = repaired("lost_leads_hold_their_place", {"groups.E1.market_size": 1})
    (lead,) = advertise(sim, "E1")
    if is_rejected:
        sim.enterprise.reject_enterprise_deal([lead])
    step_to(sim, 29)
    assert booked(sim, "compute") == 0
    assert [len(advertise(sim, "E1")) for _ in (30, 31)] == [0, 1]


def test_what_was_bought_ahead_outlives_reopening_and_branching(tmp_path):
    with hardened_game(path=tmp_path / "run") as sim:
        account = one_account(sim)
        subscribers = len(advertise(sim))
        threaten(sim, 10)
        sim.enterprise.reject_enterprise_deal([account])
        sim.pricing.set_model_tiers(A=1)
        sim.step(5)
        branch = sim.branch()
    with Simulation.open(tmp_path / "run") as sim:
        for game in (sim, branch):
            game.step()
            assert booked(game, "compute") == pytest.approx((10 + subscribers) * DAY_ON_TIER_4)


@pytest.mark.parametrize("least_seats", [0, 150])
def test_a_market_holds_as_many_seats_whichever_leads_are_kept(least_seats):
    sim = repaired("markets_fill_by_size", {"groups.E1.market_size": 20, "groups.E1.seats": [10, 190]})
    sim.marketing.set_targeted_ad_spend({"linkedin": {"E1": 400}})
    for _ in range(29):
        sim.step()
        for thread in sim.enterprise.list_negotiations()["negotiations"]:
            if thread["turn"] == "agent" and thread["seats"] >= least_seats:
                sim.enterprise.send_enterprise_deal([[thread["customer_id"], [["A", 50]]]])
            elif thread["turn"] == "agent":
                sim.enterprise.reject_enterprise_deal([thread["customer_id"]])
    assert 20 * 100 - 190 < tonight(sim, "E1").seats <= 20 * 100


def test_an_account_earns_nothing_from_ads_while_it_threatens_to_leave():
    sim = repaired("threats_stop_ads", {"groups.E1.ad_annoyance": [0.01, 0]})
    sim.marketing.set_ads_strength(1)
    account = one_account(sim, price=50)
    assert booked(sim, "ad_revenue") == 10
    threaten(sim, 10)
    assert booked(sim, "ad_revenue") == 0
    sim.enterprise.send_enterprise_deal([[account, [["A", 50]]]])
    sim.step(2)
    assert booked(sim, "ad_revenue") == 10


@pytest.mark.parametrize(("days", "share"), [(31, 0), (37, 0.2), (61, 1)])
def test_nobody_pays_for_days_after_the_horizon(days, share):
    sim = repaired("bills_stop_at_the_horizon", days=days)
    individual = advertise(sim)[0]
    step_to(sim, 31)
    assert payments(sim, individual) == {1: 50, 31: 50 * share}


def test_the_signing_bill_stops_at_the_horizon_too():
    sim = repaired("bills_stop_at_the_horizon", days=9)
    assert payments(sim, one_account(sim, price=30)) == {3: 100 * 30 * 6 / 30}


@pytest.mark.parametrize("switch", rule_set_changes("hardened")[-1]["switches"])
def test_the_player_is_told_of_each_repair_that_is_in_force(switch):
    without = briefing(build_scenario("2026-11"))
    added = briefing(build_scenario("2026-11", {f"switches.{switch}": True})).removeprefix(without)
    assert added.strip() and added in briefing(build_scenario("hardened")) and added not in without
