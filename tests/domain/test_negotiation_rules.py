import math

import pytest
from small_games import (
    advertise,
    loyalty,
    moves,
    offer,
    one_account,
    one_lead,
    payments,
    required,
    still_game,
    threads,
    tonight,
)

from ceosim.api import Refused
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.names import PLANS


def counter(quality, message_number):
    """The highest price that a quality is worth, found by bisection, less the share that the account holds back."""
    low, high = 0, 100
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if required(middle, floor=0.3) <= quality else (low, middle)
    return pytest.approx(low * (1 - 0.25 * 0.7**message_number), abs=0.0051)


@pytest.mark.parametrize(("quota", "passes"), [(520, False), (530, True)])
def test_the_gate_weighs_the_whole_accounts_demand(quota, passes):
    assert (0.6 * quota / 1000 >= required(0, floor=0.3)) == passes
    sim = still_game()
    sim.pricing.set_usage_quotas(A=0, B=quota, C=0)
    leads = advertise(sim, "E1")
    assert len(threads(sim)) == sim.dashboard["last_step"]["enterprise_leads"] == (len(leads) if passes else 0)
    assert sim.cash == 1_000_000 - 530 - 40 - 0.5 * len(leads)


@pytest.mark.parametrize("quality", [0.35, 0.45, 0.499, 0.6, 0.69])
def test_counters_concede_until_the_turn_limit(quality):
    sim = still_game({"start.quality": quality})
    lead = one_lead(sim)
    for message_number in (1, 3, 5):
        assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(quality, message_number))
    assert offer(sim, lead, ["A", 0]) == "walked_away"


def test_a_counter_sent_back_is_accepted():
    sim = still_game()
    lead = one_lead(sim)
    _, plan, price = offer(sim, lead, ["B", 99])
    assert offer(sim, lead, [plan, price]) == ("accepted", "B", price)


def test_a_first_impression_scales_a_leads_quality_and_no_subscribers():
    sim = still_game({"traits.first_impression": [0.8, 0.8]})
    lead = one_lead(sim)
    assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(0.48, 1))
    assert offer(sim, lead, ["A", 10])[0] == "accepted"
    assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(0.69, 0))


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ([["A", 40], ["B", 30], ["C", 35]], ("accepted", "B", 30)),
        ([["C", 30], ["A", 30]], ("accepted", "C", 30)),
        ([["A", 99], ["B", 90], ["C", 95], ["A", 1]], ("countered", "B", counter(0.6, 1))),
        ([{"price_per_seat": 20}], ("accepted", "B", 20)),
        ([{"plan": "C", "price": 20, "price_per_seat": 99, "contract_months": 12}], ("accepted", "C", 20)),
        ([["A", 20, 12]], ("accepted", "A", 20)),
    ],
)
def test_the_best_of_the_first_three_options_is_taken(options, answer):
    sim = still_game()
    assert offer(sim, one_lead(sim), *options) == answer


@pytest.mark.parametrize("days_late", [0, 1, 2, 6])
def test_only_answering_the_customer_late_costs_relationship(days_late):
    sim = still_game()
    lead = one_lead(sim)
    sim.step(6)
    assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(0.6, 1))
    for _ in range(days_late):
        sim.step()
    assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(0.6 - 0.9 * 0.02 * max(0, days_late - 1), 3))


def test_sending_again_replaces_the_offer_and_uses_a_turn():
    sim = still_game()
    lead = one_lead(sim)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 1]]]])
    sim.step()
    assert offer(sim, lead, ["A", 99]) == ("countered", "A", counter(0.6, 2))


def test_the_deadline_is_the_last_day_to_answer_and_no_clock_runs_on_the_customer():
    sim = still_game({"groups.E1.reply_delay": [20, 0]})
    lead = one_lead(sim)
    (thread,) = sim.enterprise.list_negotiations()["negotiations"]
    assert (thread["turn"], thread["deadline_day"], thread["seats"]) == ("agent", 7, 100)
    sim.step(6)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 10]]]])
    assert sim.step(19)["enterprise_accounts"] == 0
    assert sim.step()["enterprise_accounts"] == 1


def test_a_boom_shortens_the_reply_delay():
    boom = {"economy": {"start": 60, "long_run_mean": 60}, "groups.E1.reply_delay": [19, 0]}
    sim = still_game(boom)
    sim.enterprise.send_enterprise_deal([[one_lead(sim), [["A", 10]]]])
    sim.step(30)
    assert [move.end_day for move in moves(sim)] == [1 + round(19 / (1 + 1.35 * 0.2)) + 30]


def test_the_first_bill_is_the_deals_net_price_and_later_ones_follow_the_promotion():
    sim = still_game()
    sim.pricing.set_promotion(5)
    sim.marketing.set_lead_promotion(30)
    account = one_account(sim, price=70)
    sim.pricing.set_promotion(0, by_group_plan={"E1": {"A": 20}})
    sim.pricing.set_prices(A=1)
    sim.step(60)
    assert payments(sim, account) == {31: 6500, 61: 5000}


def test_seats_drift_from_day_90_and_are_billed_whole():
    sim = still_game({"groups.E1.seat_drift": 0.002})
    account = one_account(sim, price=70)
    sim.step(90)
    assert payments(sim, account) == {31: 7000, 61: 7000, 91: 70 * math.floor(100 * 1.002**30)}


@pytest.mark.parametrize(
    ("opens_on", "saved_on", "is_billed"), [(27, 30, True), (27, 31, False), (30, 33, False), (31, 34, True)]
)
def test_a_bill_is_skipped_if_a_threat_to_leave_stood_that_morning(opens_on, saved_on, is_billed):
    sim = still_game()
    account = one_account(sim)
    sim.step(opens_on - 1 - sim.day)
    sim.pricing.set_model_tiers(A=1)
    sim.step(saved_on - 2 - sim.day)
    assert threads(sim) == ["churn_prevention"]
    sim.pricing.set_model_tiers(A=4)
    assert offer(sim, account, ["A", 70])[0] == "accepted"
    sim.step(61 - sim.day)
    assert payments(sim, account) == ({31: 7000} if is_billed else {}) | {61: 7000}


def test_a_renegotiation_changes_plan_and_price_but_not_tenure_or_billing_day():
    sim = still_game()
    account = one_account(sim, price=40)
    sim.pricing.set_prices(A=500)  # or the account would ask to go back
    assert offer(sim, account, ["C", 80]) == ("accepted", "C", 80)
    assert sim.query("SELECT start_day FROM subscriptions WHERE plan = 'C'")["rows"] == [{"start_day": 3}]
    before = tonight(sim, "E1").satisfaction
    sim.step()
    surplus = 0.6 + 0.09 + loyalty(3) - required(80, floor=0.3)
    assert tonight(sim, "E1").satisfaction == pytest.approx(0.9 * before + 0.1 * surplus)
    sim.step(30)
    assert payments(sim, account) == {31: 8000}


def test_an_abandoned_renegotiation_loses_the_account_but_a_rejected_one_does_not():
    abandoned = still_game()
    account = one_account(abandoned)
    assert offer(abandoned, account, ["A", 99])[0] == "countered"
    rejected = abandoned.branch()
    rejected.enterprise.reject_enterprise_deal(account)
    assert rejected.step(7)["enterprise_accounts"] == 1
    assert abandoned.step(7)["enterprise_accounts"] == 0
    assert (moves(abandoned)[-1].kind, moves(abandoned)[-1].end_day) == (MoveKind.TIMED_OUT, 33)


@pytest.mark.parametrize(("price_of_b", "asks"), [(69, False), (66, True)])
def test_accounts_ask_for_a_plan_that_is_a_tenth_better(price_of_b, asks):
    held, other = (0.69 + loyalty(1) - required(price, floor=0.3) for price in (70, price_of_b))
    assert (other > 1.1 * held) == asks
    sim = still_game()
    leads = advertise(sim, "E1", 2000)
    sim.enterprise.send_enterprise_deal([[lead, [["A", 70]]] for lead in leads])
    sim.step(2)
    sim.pricing.set_prices(B=price_of_b)
    sim.step()
    assert set(threads(sim)) == ({"plan_change"} if asks else set())
    assert len(threads(sim)) / len(leads) == pytest.approx(0.3 if asks else 0, abs=0.05)
    assert {PLANS[move.plan] for move in moves(sim, sim.day)} <= {"B"}


def test_a_lost_lead_does_no_harm_and_cannot_be_reached():
    sim = still_game()
    lead = one_lead(sim)
    sim.enterprise.reject_enterprise_deal({"customer_id": lead})
    sim.step()
    assert tonight(sim, "E1").reputation == 0.5
    with pytest.raises(Refused, match="no subscription"):
        sim.enterprise.send_enterprise_deal([[lead, [["A", 1]]]])
    with pytest.raises(Refused, match="no active thread"):
        sim.enterprise.reject_enterprise_deal([lead])


def test_unreadable_items_come_first_with_their_codes():
    sim = still_game()
    individual, lead = advertise(sim)[0], one_lead(sim)
    fine = [["A", 10]]
    reachable = [[10**6, fine], [individual, fine], {"customer_id": str(lead), "offerings": fine}]
    unreadable = ["deal", {"offerings": fine}, [lead, []], [lead, [["A"]]], [lead, [{"plan": "A"}]], [lead, [5]]]
    results = sim.enterprise.send_enterprise_deal(reachable + unreadable)["results"]
    assert [result.get("error") for result in results] == [
        "invalid format",
        "missing customer_id",
        "offerings required",
        "offering 0 too short",
        "offering 0 missing price",
        "offering 0 invalid",
        "not found",
        "not enterprise",
        None,
    ]
