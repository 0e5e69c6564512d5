"""What `2026-11` changes in negotiations and accounts, worked out by hand in the still world."""

import math

import pytest
from small_games import (
    advertise,
    feed,
    november_game,
    offer,
    one_account,
    one_lead,
    payments,
    required,
    threads,
    tonight,
)

from ceosim.api import Refused
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.enterprise.tools import offers_pending
from ceosim.domain.scenario.building import change_scenario
from ceosim.engine.store.log import Kind

FINE = [["A", 10]]
SLUMP = {"economy": {"start": 45, "long_run_mean": 45}, "groups.E1.budget": [50, 0], "start.quality": 1}
ALWAYS_ASKING = {"enterprise.plan_change_chance": 1}
NO_GOODWILL = {"enterprise.relationship_on_signing": 0, "perception.tenure_scale": 0}


def rows(sim, sql):
    return [tuple(row.values()) for row in sim.query(sql)["rows"]]


def subscription(sim, customer_id):
    return rows(sim, f"SELECT status, end_day FROM subscriptions WHERE customer_id = {customer_id}")[0]


def endings(sim, customer_id):
    """How each of a customer's threads ended, with the sender of the message that says so."""
    sql = f"""SELECT thread_type, close_reason, sender FROM enterprise_turns WHERE message_id IN (
        SELECT MAX(message_id) FROM enterprise_turns WHERE customer_id = {customer_id} GROUP BY thread_id)
        AND closed ORDER BY thread_id"""
    return rows(sim, sql)


def notices_today(sim):
    return rows(sim, f"SELECT type FROM notifications WHERE day = {sim.day} AND type != 'macro_economic_update'")


def change(sim, changes):
    sim._run.record(Kind.CHANGE, [ScenarioChanged.to(change_scenario(sim._run.world.scenario, changes))])


def step_to(sim, day):
    return sim.step(day - sim.day)


def threaten(sim, day):
    """Spoil plan A for one day, on which its accounts threaten to leave."""
    step_to(sim, day - 1)
    sim.pricing.set_model_tiers(A=1)
    sim.step()
    sim.pricing.set_model_tiers(A=4)
    assert threads(sim) == ["churn_prevention"]


@pytest.mark.parametrize(("delay", "paid"), [(3, {33: 2700, 60: 3000}), (30, {60: 3000})])
def test_signing_brings_a_bill_for_the_days_until_the_billing_day(delay, paid):
    sim = november_game({"groups.E1.reply_delay": [delay, 0]})
    sim.step(29)
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 30]]]])
    step_to(sim, 89)
    assert payments(sim, lead) == paid


def test_a_later_deal_brings_no_bill_and_leaves_the_start_day():
    sim = november_game()
    account = one_account(sim, price=30)
    assert offer(sim, account, ["A", 20]) == ("accepted", "A", 20)
    step_to(sim, 31)
    assert payments(sim, account) == {3: 2800, 31: 2000}
    assert rows(sim, f"SELECT start_day FROM subscriptions WHERE customer_id = {account}") == [(3,)]


def test_promotions_leave_an_enterprises_price_alone():
    sim = november_game()
    sim.pricing.set_promotion(9999)
    account = one_account(sim, price=30)
    assert step_to(sim, 31)["mrr"] == payments(sim, account)[31] == 3000
    assert rows(sim, "SELECT promotion, effective_price FROM subscriptions WHERE status = 'subscribed'") == [(0, 30)]


@pytest.mark.parametrize(("margin", "answer"), [(1e-4, "accepted"), (-1e-4, "countered")])
def test_an_offer_is_valued_with_tenure_and_no_ceiling(margin, answer):
    floor = 1.25493 - required(60, floor=0) - margin
    settled = {"enterprise.relationship_on_signing": 0, "switches.accounts_refuse_worse_deals": False}
    sim = november_game(settled | {"start.quality": 1.2, "groups.E1.quality_floor": [floor, 0]})
    account = one_account(sim, price=10)
    sim.step(58)
    assert offer(sim, account, ["A", 60])[0] == answer


@pytest.mark.parametrize(("margin", "answer"), [(1e-4, "accepted"), (-1e-4, "countered")])
def test_a_lead_values_an_offer_with_that_days_outage_and_demand_but_no_tenure(margin, answer):
    floor = (0.9 - 0.2) * 10 / (10 * 1.25) - required(60, floor=0) - margin
    day = {"service": {"outage_base": 1, "outage_min": 1}, "calendar.weekday_factor": [1.25] * 7}
    sim = november_game(day | {"start.quality": 0.9, "groups.E1.quality_floor": [floor, 0]})
    sim.pricing.set_usage_quotas(A=10)
    assert offer(sim, one_lead(sim), ["A", 60])[0] == answer


def test_the_first_option_is_countered_when_all_are_above_the_budget():
    sim = november_game()
    sim.pricing.set_model_tiers(B=3)
    lead = one_lead(sim)
    assert offer(sim, lead, ["B", 200], ["A", 101])[:2] == ("countered", "B")
    assert offer(sim, lead, ["B", 200], ["A", 99])[:2] == ("countered", "A")


@pytest.mark.parametrize(
    ("price", "answer"), [(30, ("countered", 37)), (25, ("countered", 37)), (20, ("accepted", 20))]
)
def test_an_account_takes_no_deal_that_is_not_better_than_its_own(price, answer):
    sim = november_game(NO_GOODWILL | {"start.quality": 0.7, "groups.E1.quality_floor": [0.5, 0]})
    assert offer(sim, one_account(sim, price=25), ["A", price])[::2] == answer


def test_a_better_plan_can_be_sold_dearer_and_an_unhappy_account_needs_only_a_surplus():
    sim = november_game()
    sim.pricing.set_model_tiers(B=5)
    account = one_account(sim, price=40)
    assert offer(sim.branch(), account, ["B", 50]) == ("accepted", "B", 50)
    threaten(sim, 10)
    assert offer(sim, account, ["A", 70]) == ("accepted", "A", 70)


def test_a_counter_is_rounded_down_to_a_dollar_and_below_one_the_lead_walks_away():
    sim = november_game({"start.quality": required(41, floor=0.3)})
    assert offer(sim, one_lead(sim), ["A", 99]) == ("countered", "A", 33)
    sim = november_game({"start.quality": required(1.2, floor=0.3)})
    assert offer(sim, one_lead(sim), ["A", 99]) == "walked_away"


def test_a_slump_shrinks_the_budget_in_answers():
    sim = november_game(SLUMP)
    lead = one_lead(sim)
    assert offer(sim, lead, ["A", 44.01]) == ("countered", "A", math.floor(44 * 0.825))
    assert offer(sim, lead, ["A", 43.99])[0] == "accepted"


def test_a_price_that_a_slump_puts_above_the_budget_brings_a_threat():
    sim = november_game(SLUMP | {"economy": {"start": 50, "long_run_mean": 50, "reversion": 1}})
    one_account(sim, price=45)
    assert not threads(sim)
    change(sim, {"economy.long_run_mean": 45})
    sim.step()
    assert threads(sim) == ["churn_prevention"]


@pytest.mark.parametrize("in_talks", [False, True])
def test_an_account_drifts_away_quietly_on_its_billing_day_before_the_bill(in_talks):
    sim = november_game({"groups.E1.attrition": [1, 0]})
    sim.step(4)
    account = one_account(sim)
    step_to(sim, 34)
    if in_talks:
        sim.enterprise.send_enterprise_deal([[account, FINE]])
    sim.step()
    assert (subscription(sim, account), list(payments(sim, account))) == (("cancelled", 35), [7])
    assert endings(sim, account)[1:] == [("renegotiation", "involuntary", "agent")] * in_talks
    assert (notices_today(sim), tonight(sim, "E1").reputation) == ([], 0.5)
    assert "left" not in [post.subject for _, _, post in feed(sim, "customer")]


def test_an_account_does_not_drift_away_on_the_day_that_it_signs():
    sim = november_game({"groups.E1": {"attrition": [1, 0], "reply_delay": [30, 0]}})
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, FINE]])
    step_to(sim, 70)
    assert (subscription(sim, lead), payments(sim, lead)) == (("cancelled", 61), {31: 1000})


def test_an_ignored_request_for_a_plan_closes_and_the_account_pays_on():
    sim = november_game(ALWAYS_ASKING)
    account = one_account(sim)
    sim.pricing.set_prices(B=10)
    step_to(sim, 37)
    assert threads(sim) == ["plan_change"]
    sim.step()
    assert (threads(sim), notices_today(sim), endings(sim, account)[1]) == (
        [],
        [],
        ("plan_change", "timeout", "customer"),
    )
    step_to(sim, 61)
    assert (payments(sim, account)[61], tonight(sim, "E1").reputation) == (7000, 0.5)


def test_an_account_that_walks_out_of_a_renegotiation_stays_but_one_whose_threat_is_ignored_leaves():
    sim = november_game({"groups.E1.turn_limit": [2, 0]})
    account = one_account(sim)
    assert offer(sim, account, ["A", 99])[0] == "countered"
    sim.enterprise.send_enterprise_deal([[account, FINE]])
    assert sim.step(2)["mrr"] == 7000
    assert endings(sim, account)[1] == ("renegotiation", "timeout", "agent")
    threaten(sim, 10)
    assert sim.step(7)["enterprise_accounts"] == 0
    assert tonight(sim, "E1").reputation < 0.5


def test_rejecting_a_threat_cancels_at_once_and_does_no_harm():
    sim = november_game()
    account = one_account(sim)
    threaten(sim, 35)
    sim.enterprise.reject_enterprise_deal([account])
    assert subscription(sim, account) == ("cancelled", 35)
    sim.step()
    assert (notices_today(sim), tonight(sim, "E1").reputation) == ([], 0.5)


def test_accounts_ask_for_another_plan_only_on_their_billing_day():
    sim = november_game()
    sim.step(4)
    leads = advertise(sim, "E1", 2000)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 70]]] for lead in leads])
    sim.pricing.set_prices(B=10)
    step_to(sim, 64)
    ((day, count),) = rows(
        sim, "SELECT day, COUNT(DISTINCT thread_id) FROM enterprise_turns WHERE thread_type = 'plan_change' GROUP BY 1"
    )
    assert (day, count / len(leads)) == (35, pytest.approx(0.3, abs=0.05))


def test_a_threat_supersedes_a_pending_offer_and_suspends_that_days_bill():
    sim = november_game()
    account = one_account(sim)
    step_to(sim, 30)
    sim.enterprise.send_enterprise_deal([[account, FINE]])
    sim.pricing.set_model_tiers(A=1)
    sim.step(3)
    assert endings(sim, account)[1] == ("renegotiation", "superseded_by_retention", "agent")
    opening = rows(sim, "SELECT day, turn_number, sender FROM enterprise_turns WHERE thread_type = 'churn_prevention'")
    assert opening == [(31, 0, "system"), (31, 1, "customer")]
    assert (list(payments(sim, account)), sim.dashboard["mrr"]) == ([3], 7000)


def test_an_account_that_signs_on_a_good_impression_threatens_that_day_and_skips_its_signing_bill():
    sim = november_game({"traits.first_impression": [1.2, 1.2]})
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 90]]]])
    assert sim.step(2)["enterprise_accounts"] == 1
    assert (threads(sim), payments(sim, lead)) == (["churn_prevention"], {})


@pytest.mark.parametrize(("opens_on", "saved_on", "is_billed"), [(27, 31, True), (30, 33, False), (31, 34, False)])
def test_a_bill_is_skipped_if_a_threat_stands_when_it_is_due(opens_on, saved_on, is_billed):
    sim = november_game({"traits.monthly_usage_spread": 0.2})
    account = one_account(sim)
    threaten(sim, opens_on)
    step_to(sim, saved_on - 2)
    assert offer(sim, account, ["A", 70])[0] == "accepted"
    step_to(sim, 40)
    assert (31 in payments(sim, account)) == is_billed
    assert len(rows(sim, "SELECT DISTINCT usage_units FROM daily_usage")) == 2


@pytest.mark.parametrize(("delay", "status"), [(89, "subscribed"), (90, "lost"), (200, "lost")])
def test_a_lead_expires_after_90_days_even_if_its_answer_is_due(delay, status):
    sim = november_game({"groups.E1.reply_delay": [delay, 0]})
    sim.step(9)
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, FINE]])
    step_to(sim, 100)
    assert (subscription(sim, lead), notices_today(sim)) == ((status, 100 if status == "lost" else None), [])
    assert endings(sim, lead)[0][1] == ("lead_expired" if status == "lost" else "accepted")


def test_leads_that_accept_once_the_market_is_full_are_lost():
    sim = november_game()
    leads = advertise(sim, "E1")
    sim.enterprise.send_enterprise_deal([[lead, FINE] for lead in leads])
    change(sim, {"groups.E1.market_size": 3.9})
    assert sim.step(2)["enterprise_accounts"] == len(notices_today(sim)) == 3
    assert (subscription(sim, leads[3]), payments(sim, leads[3])) == (("lost", 3), {})
    assert endings(sim, leads[3]) == [("new_lead", "market_full", "customer")]


@pytest.mark.parametrize(("walks_away", "status"), [(False, "subscribed"), (True, "lost")])
def test_a_time_out_makes_room_that_day_but_walking_away_does_not(walks_away, status):
    sim = november_game({"groups.E1.turn_limit": [2, 0]})
    account = one_account(sim)
    threaten(sim, 10)
    step_to(sim, 14)
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[one, FINE] for one in ([account, lead] if walks_away else [lead])])
    change(sim, {"groups.E1.market_size": 1})
    step_to(sim, 17)
    assert (subscription(sim, account)[0], subscription(sim, lead)[0]) == ("cancelled", status)


def test_a_pending_offer_can_be_neither_replaced_nor_withdrawn():
    sim = november_game()
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, FINE]])
    assert offers_pending(sim._run.world) == {lead}
    with pytest.raises(Refused, match="an offer is pending"):
        sim.enterprise.send_enterprise_deal([[lead, [["C", 30]]]])
    with pytest.raises(Refused, match="an offer is pending"):
        sim.enterprise.reject_enterprise_deal([lead])
    assert sim.step(2)["mrr"] == 1000
    assert not offers_pending(sim._run.world)


@pytest.mark.parametrize(
    ("offerings", "cause"),
    [
        ([["D", 10]], "A, B or C"),
        ([{"price_per_seat": 10}], "A, B or C"),
        ([["A", -1]], "price must be"),
        ([["A", math.inf]], "price must be"),
        ([["A", "10"]], "price must be"),
        ([*FINE * 3, ["A", -1]], "offering 3"),
        ([], "offerings required"),
    ],
)
def test_one_bad_offer_refuses_the_whole_batch(offerings, cause):
    sim = november_game()
    first, second, *_ = advertise(sim, "E1")
    before = sim.digest
    with pytest.raises(Refused, match=f"whole batch: customer {second}: .*{cause}"):
        sim.enterprise.send_enterprise_deal([[first, FINE], [second, offerings]])
    assert sim.digest == before


def test_one_bad_customer_refuses_the_whole_batch():
    sim = november_game()
    account, (first, second, *_) = one_account(sim), advertise(sim, "E1")
    before = sim.digest
    for bad in (first, 10**6, None):
        with pytest.raises(Refused, match="whole batch"):
            sim.enterprise.send_enterprise_deal([[first, FINE], [bad, FINE]])
    for bad in (first, account, str(second), 2.5):
        with pytest.raises(Refused, match="whole batch"):
            sim.enterprise.reject_enterprise_deal([first, bad])
    assert sim.digest == before
    assert sim.enterprise.send_enterprise_deal([[first, [["A", 0]] * 4]])["results"][0]["success"]


def test_an_ignored_lead_closes_once_with_one_notice():
    sim = november_game()
    lead = one_lead(sim)
    sim.step(20)
    assert endings(sim, lead) == [("new_lead", "timeout", "system")]
    assert rows(sim, "SELECT day FROM notifications WHERE type = 'lead_lost'") == [(8,)]


def test_a_leavers_issue_closes_that_day_or_the_day_after_a_rejection():
    sim = november_game({"issues": {"max_chance": 1, "base_rate": 1, "free_fixes_per_day": 0}})
    individual, account = advertise(sim)[0], one_account(sim)
    step_to(sim, 10)
    sim.enterprise.reject_enterprise_deal([account])
    sql = f"SELECT resolved_day, resolution_type FROM issues WHERE customer_id IN ({individual}, {account})"
    assert rows(sim, sql) == [(None, None)] * 2
    step_to(sim, 40)
    assert sorted(rows(sim, sql)) == [(11, "subscription_ended"), (31, "subscription_ended")]


def test_a_customers_story_tells_of_a_quiet_ending():
    sim = november_game({"groups.E1.attrition": [1, 0]})
    account = one_account(sim)
    step_to(sim, 31)
    assert "no offer would have changed. The subscription ended." in str(sim.events(customer=account)[-1])
