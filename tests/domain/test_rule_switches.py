"""Each switch between the rule sets, turned on alone and off."""

import pytest
from small_games import (
    about_poisson,
    advertise,
    loyalty,
    offer,
    one_account,
    one_lead,
    payments,
    required,
    still_game,
    threads,
    tonight,
)

both_ways = pytest.mark.parametrize("on", [False, True], ids=["standard", "original"])


@both_ways
def test_shifts_count_twice(on):
    shift_of_a_tenth = {"drift.grace_days": 0, "groups.S1.market_quality_drift": 0.1 / 30}
    sim = still_game({"quirks.shifts_count_twice": on} | shift_of_a_tenth)
    sim.step(30)
    advertise(sim)
    sim.step()
    surplus = 0.6 + loyalty(1) - required(50, floor=0.3 if on else 0.2)
    assert tonight(sim).satisfaction == pytest.approx(0.45 + 0.1 * surplus)


@both_ways
def test_budget_shifts_count_three_times_in_satisfaction(on):
    sim = still_game({"quirks.shifts_count_twice": on, "drift.grace_days": 0, "groups.S1.market_budget_drift": 1})
    sim.step(30)
    advertise(sim)
    sim.step()
    surplus = 0.6 + loyalty(1) - required(50, floor=0.1, budget=190 if on else 130)
    assert tonight(sim).satisfaction == pytest.approx(0.45 + 0.1 * surplus)


@both_ways
def test_renewal_weighs_list_price(on):
    sim = still_game({"quirks.renewal_weighs_list_price": on})
    customers = advertise(sim)
    sim.pricing.set_prices(A=500)
    assert sim.step(30)["individual_subscribers"] == (0 if on else len(customers))
    assert payments(sim, customers[0]) == ({1: 50} if on else {1: 50, 31: 50})


@both_ways
def test_enterprises_ignore_budget_when_quality_is_above_their_ceiling(on):
    sim = still_game({"quirks.enterprises_ignore_budget": on, "start.quality": 0.9})
    answer = offer(sim, one_lead(sim), ["A", 1_000_000])
    assert answer == (("accepted", "A", 1_000_000) if on else ("countered", "A", 82.5))  # 100 × (1 - 0.25 × 0.7)


@both_ways
def test_offer_quality_is_clipped_at_one(on):
    sim = still_game({"quirks.enterprises_ignore_budget": on, "start.quality": 2, "groups.E1.quality_floor": [1.2, 0]})
    assert offer(sim, one_lead(sim), ["A", 10]) == ("walked_away" if on else ("accepted", "A", 10))


@both_ways
def test_an_option_within_budget_beats_a_better_one_above_it(on):
    sim = still_game({"quirks.enterprises_ignore_budget": on, "start.quality": 0.9})
    sim.pricing.set_model_tiers(A=1, C=5)  # surpluses of 0.99 - 0.7 and 0.54 - 0.48
    answer = offer(sim, one_lead(sim), ["C", 101], ["A", 49])
    assert answer == (("accepted", "C", 101) if on else ("accepted", "A", 49))


@both_ways
def test_a_budget_that_drifts_below_the_agreed_price(on):
    halving = {"drift.grace_days": 0, "groups.E1.budget_drift": -0.02}
    sim = still_game({"quirks.enterprises_ignore_budget": on, "start.quality": 0.9} | halving)
    one_account(sim, price=80)
    sim.step(30 - sim.day)
    assert threads(sim) == ([] if on else ["churn_prevention"])


@both_ways
def test_markets_overshoot_in_one_day(on):
    sim = still_game({"quirks.markets_overshoot": on, "groups.S1.market_size": 400})
    assert about_poisson(len(advertise(sim, dollars=10_000)), 5000 if on else 400)


@both_ways
def test_leads_still_negotiating_fill_the_market(on):
    sim = still_game({"quirks.markets_overshoot": on, "groups.E1.market_size": 2000})
    taken = len(advertise(sim, "E1", 3000))
    assert about_poisson(len(advertise(sim, "E1", 1000)), 500 if on else 500 * (1 - (taken / 2000) ** 2))


@both_ways
def test_leads_ignore_quota(on):
    sim = still_game({"quirks.leads_ignore_quota": on})
    sim.pricing.set_usage_quotas(A=100)  # a tenth of the demand
    assert offer(sim, one_lead(sim), ["A", 10]) == (("accepted", "A", 10) if on else "walked_away")
    sim.step()
    assert threads(sim) == (["churn_prevention"] if on else [])


def account_threatening_to_leave(changes):
    sim = still_game(changes)
    account = one_account(sim)
    sim.pricing.set_model_tiers(A=1)
    sim.step()
    assert threads(sim) == ["churn_prevention"]
    return sim, account


@both_ways
def test_rejected_accounts_stay(on):
    sim, account = account_threatening_to_leave({"quirks.rejected_accounts_stay": on})
    sim.enterprise.reject_enterprise_deal([account])
    assert (threads(sim), sim.dashboard["enterprise_accounts"]) == ([], int(on))
    sim.step()
    assert threads(sim) == (["churn_prevention"] if on else [])
    assert tonight(sim, "E1").reputation == pytest.approx(0.5 if on else 0.5 - 0.000375 / 2)


@both_ways
def test_dead_threads_keep_harming(on):
    sim, _ = account_threatening_to_leave({"quirks.dead_threads_keep_harming": on})
    assert sim.step(7)["enterprise_accounts"] == 0
    sim.step(9)
    assert tonight(sim, "E1").reputation == pytest.approx(0.5 - (10 if on else 1) * 0.000375 / 2)


def test_a_thread_that_dies_on_a_counter_harms_once_even_under_original_rules():
    sim, account = account_threatening_to_leave({"quirks.dead_threads_keep_harming": True})
    assert offer(sim, account, ["A", 90])[0] == "countered"
    assert sim.step(20)["enterprise_accounts"] == 0
    assert tonight(sim, "E1").reputation == pytest.approx(0.5 - 0.000375 / 2)


@both_ways
def test_surges_start_early(on):
    one_each_day = {"daily_chance": 1, "days": [1, 1], "lead_factor": [2, 2]}
    sim = still_game({"quirks.surges_start_early": on, "surges": one_each_day, "groups.S1.market_size": 1e9})
    for surges_in_force in (7, 6, 5, 4, 3, 2, 1, 7) if on else [1] * 8:
        assert about_poisson(len(advertise(sim, dollars=200)), 100 * 2**surges_in_force)


@both_ways
def test_ruined_relationships_heal(on):
    sim = still_game({"quirks.ruined_relationships_heal": on, "start.relationship": 0})
    advertise(sim)
    sim.step()
    surplus = 0.6 + loyalty(1) + (0 if on else -0.45) - required(50, floor=0.1)
    assert tonight(sim).satisfaction == pytest.approx(0.45 + 0.1 * surplus)
    assert sim.step(29)["individual_subscribers"] == 0  # at renewal, 0 is 0 under both


@both_ways
def test_personal_ads_go_unnoticed_at_renewal(on):
    sim = still_game({"quirks.personal_ads_go_unnoticed": on})
    customers = advertise(sim)
    sim.marketing.set_ads_strength(by_customer={customers[0]: 1})
    assert sim.step(30)["last_step"]["cancellations"] == (0 if on else 1)


@both_ways
def test_personal_ads_go_unnoticed_in_negotiation(on):
    sim = still_game({"quirks.personal_ads_go_unnoticed": on})
    account = one_account(sim)
    sim.marketing.set_ads_strength(by_customer={account: 1})
    sim.step()
    assert threads(sim) == ([] if on else ["churn_prevention"])
    assert offer(sim, account, ["A", 60]) == (("accepted", "A", 60) if on else "walked_away")
