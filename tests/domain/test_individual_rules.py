import math

import pytest
from small_games import about_poisson, advertise, events, loyalty, payments, required, still_game, tonight

from ceosim.domain.service.issues import SupportWorked

ALWAYS_IN_TROUBLE = {"issues": {"base_rate": 1, "max_chance": 1, "free_fixes_per_day": 0}}


def test_a_days_ledger():
    sim = still_game()
    count = len(advertise(sim))
    assert sim.cash == 1_000_000 + count * (50 - 0.5) - 40 - 530
    sim.marketing.set_daily_spend(operations=11, development=13)
    sim.analytics.set_targeted_dev_spend({"S2": 17})
    sim.analytics.set_targeted_ops_spend(by_customer={999: 19})
    sim.pricing.set_usage_quotas(A=60.5)
    before = sim.cash
    assert sim.step()["last_step"]["usage_units"] == 61 * count
    assert before - sim.cash == pytest.approx(530 + 11 + 13 + 17 + 19 + round(61 * count * 0.012, 2))


@pytest.mark.parametrize(("impression", "price_of_a", "joins"), [(0.6, 500, False), (0.7, 500, True), (1.2, 90, True)])
def test_the_first_impression_comes_after_the_choice(impression, price_of_a, joins):
    sim = still_game({"traits.first_impression": [impression] * 2})
    sim.pricing.set_model_tiers(A=2, B=4 if price_of_a == 500 else 1)
    sim.pricing.set_prices(A=price_of_a, B=75)  # B requires 0.4; A at $90 requires 0.49, and delivers 0.45
    lead = advertise(sim)[0]
    assert payments(sim, lead) == ({1: 75 if price_of_a == 500 else 90} if joins else {})


def test_promotions_add_up_and_stop_at_zero():
    sim = still_game()
    sim.pricing.set_promotion(1, {"S1": 2, "S2": 9}, {2: 4, "3": 100}, {"S1": {"A": 8, "B": 9}})
    sim.marketing.set_lead_promotion(0.1, {"S1": 0.2}, {"linkedin": 0.4}, {"linkedin": {"S1": 0.8}})
    advertise(sim)
    sim.step(30)
    assert [payments(sim, customer) for customer in (2, 3, 4)] == [{1: 33.5, 31: 35}, {1: 0, 31: 0}, {1: 37.5, 31: 39}]


def test_leads_do_not_see_a_standing_promotion():
    sim = still_game()
    sim.pricing.set_prices(A=120)
    sim.pricing.set_promotion(70)
    advertise(sim)
    assert sim.dashboard["individual_subscribers"] == 0


def test_a_personal_promotion_keeps_only_that_customer():
    sim = still_game()
    kept = advertise(sim)[3]
    sim.pricing.set_usage_quotas(A=40)  # quality falls to a quarter or so
    sim.pricing.set_promotion(by_customer={kept: 45})
    assert sim.step(30)["individual_subscribers"] == 1
    assert payments(sim, kept) == {1: 50, 31: 5}


def test_a_better_plan_is_taken_at_renewal_at_its_list_price():
    sim = still_game()
    customers = advertise(sim)
    sim.pricing.set_prices(C=55)
    sim.pricing.set_model_tiers(C=5)
    assert sim.step(30)["last_step"]["upgrades"] == len(customers)
    assert payments(sim, customers[0]) == {1: 50, 31: 55}


def test_ad_strengths_add_up_to_at_most_one():
    sim = still_game()
    first, second, *others = advertise(sim)
    sim.marketing.set_ads_strength(0.05, {"S1": 0.05}, {first: 0.4, second: 1})
    exposure = len(others) * math.log10(1.9) + math.log10(5.5) + 1
    count, before = len(others) + 2, sim.cash
    sim.step()
    assert sim.cash - before == pytest.approx(0.1 * exposure - 530 - 1.2 * count, abs=0.0051)
    surplus = 0.6 + loyalty(1) - 0.5 * exposure / count - required(50, floor=0.1)
    assert tonight(sim).satisfaction == pytest.approx(0.45 + 0.1 * surplus)


def test_overload_outage_and_quota_in_satisfaction():
    sim = still_game({"service.outage_min": 1, "capacity_tiers.2.units": 500})
    count = len(advertise(sim))
    sim.pricing.set_usage_quotas(A=80)
    sim.step()
    quality = (0.6 - 0.08 * (80 * count / 500 - 1) - 0.2 + loyalty(1)) * 0.8
    assert tonight(sim).satisfaction == pytest.approx(0.45 + 0.1 * (quality - required(50, floor=0.1)))


def test_personal_drift_is_felt_on_its_day_and_the_markets_on_the_next():
    drifts = {"budget_drift": -0.005, "quality_drift": 0.005, "market_budget_drift": -0.5, "market_quality_drift": 1e-3}
    sim = still_game({"groups.S1": drifts, "perception.smoothing": 1})
    sim.step(80)
    advertise(sim)
    sim.step(7)
    budget, growth = 100 * 0.995**30, 1.005**30
    for requirement in (
        required(50, 0.1),
        required(50, 0.1 * growth, budget, 0.4 * growth),
        required(50, 0.1 * growth + 0.03, budget - 15, 0.4 * growth),
    ):
        sim.step()
        assert tonight(sim).satisfaction == pytest.approx(0.6 + loyalty(sim.day - 81) - requirement, abs=1e-6)


def test_reputation_follows_satisfaction_and_spreads_along_strong_links():
    sim = still_game({"reputation.daily_gain": 0.0005})
    count = len(advertise(sim, dollars=2000))
    sim.step()
    change = 0.0005 * math.log2(count) * tonight(sim).satisfaction
    expected = {"S1": 0.5 + change, "S3": 0.5 + 0.3 * 0.15 * change, "S2": 0.5}
    assert {group: tonight(sim, group).reputation for group in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("age_days", "relationship"), [(1, 0.9), (2, 0.79), (3, 0.48)])
def test_a_quick_fix_wins_goodwill(age_days, relationship):
    sim = still_game(ALWAYS_IN_TROUBLE)
    advertise(sim)
    sim.step(age_days)
    sim.marketing.set_daily_spend(operations=1000)
    assert sim.step()["open_issues"] == 0
    before = tonight(sim).satisfaction
    sim.step()
    surplus = 0.6 + 0.9 * (relationship - 0.5) + loyalty(age_days + 2) - required(50, floor=0.1)
    assert tonight(sim).satisfaction == pytest.approx(0.9 * before + 0.1 * surplus)


@pytest.fixture(scope="module")
def backlog():
    """Everyone has an issue: S1 customers on plan A and on plan B, and as many E1 accounts on plan A."""
    sim = still_game(ALWAYS_IN_TROUBLE | {"groups.E1.market_size": 1e6})
    accounts = advertise(sim, "E1", 4000)
    sim.enterprise.send_enterprise_deal([[account, [["A", 10]]] for account in accounts])
    on_a = advertise(sim, dollars=4000)
    sim.pricing.set_prices(B=20)
    on_b = advertise(sim, dollars=4000)
    assert sim.step()["open_issues"] == len(accounts) + len(on_a) + len(on_b)
    return sim, (on_a, on_b, accounts)


def fixed_in_a_day(backlog, **scopes):
    sim = backlog[0].branch()
    sim.analytics.set_targeted_ops_spend(**scopes)
    sim.step()
    fixed = events(sim, SupportWorked, sim.day)[0].fixed["customer_id"].tolist()
    return [sum(customer in cohort for customer in fixed) for cohort in backlog[1]]


@pytest.mark.parametrize(
    ("scopes", "means"),
    [
        ({"by_group": {"S1": 1000}}, [300, 300, 0]),
        ({"targeted_spend": {"E1": 1000}}, [0, 0, 100]),
        ({"by_plan": {"A": 2000}}, [600, 0, 100]),
        ({"by_group_plan": {"S1": {"B": 1000, "C": 1000}}}, [0, 600, 0]),
        ({"by_group": {"S1": 1000}, "by_group_plan": {"S1": {"A": 500}}}, [600, 300, 0]),
    ],
)
def test_targeted_operations_fix_only_their_pool(backlog, scopes, means):
    for count, mean in zip(fixed_in_a_day(backlog, **scopes), means, strict=True):
        assert about_poisson(count, mean) if mean else count == 0


def test_spending_on_one_customer_may_fail(backlog):
    on_a, _, accounts = backlog[1]
    fixed = fixed_in_a_day(backlog, by_customer=dict.fromkeys([*on_a, *accounts], 2))
    shares = [fixed[0] / len(on_a), fixed[1], fixed[2] / len(accounts)]
    assert shares == pytest.approx([1 - math.exp(-1.2), 0, 1 - math.exp(-0.2)], abs=0.04)
