"""Faults that people met in the original. Those that a switch decides are in test_rule_switches.py."""

import pytest
from small_games import advertise, dated, events, moves, one_account, one_lead, payments, still_game, threads

from ceosim.api import Refused, Simulation
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.outside.economy import EconomyMoved
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.views.dashboard.text import dashboard_text


@pytest.fixture(params=["standard", "original"])
def rules(request):
    return request.param


def test_a_channels_promotion_cuts_the_first_bill_only(rules):
    sim = still_game(rules=rules)
    sim.marketing.set_lead_promotion(by_channel={"linkedin": 40})
    promoted, other = advertise(sim)[0], advertise(sim, channel="search_ads")[0]
    sim.step(30)
    assert payments(sim, promoted) == {1: 10, 31: 50}
    assert payments(sim, other) == {2: 50, 32: 50}


@pytest.mark.parametrize(("joined_at", "changed_to"), [(100, 10), (10, 12)])
def test_bills_follow_price_cuts_but_not_rises(rules, joined_at, changed_to):
    sim = still_game(rules=rules)
    sim.pricing.set_prices(A=joined_at)
    customer = advertise(sim)[0]
    sim.pricing.set_prices(A=changed_to)
    sim.step(30)
    assert payments(sim, customer) == {1: joined_at, 31: 10}


def selling(**options):
    """The real, varied market."""
    sim = Simulation.create(**options)
    sim.pricing.set_prices(A=10, B=500, C=500)
    sim.pricing.set_model_tiers(A=5, B=5, C=5)
    sim.pricing.set_usage_quotas(A=1e6, B=1e6, C=1e6)
    return sim


def test_raising_every_price_drives_out_nobody_who_keeps_the_old_one():
    kept = selling()
    advertise(kept, dollars=20_000)
    raised = kept.branch()
    raised.pricing.set_prices(A=500)
    assert raised.step(30)["last_step"]["cancellations"] > 0
    kept.step(30)
    assert _paying_twice(raised) == _paying_twice(kept) != []


def _paying_twice(sim):
    return [customer for customer in range(2, 30) if 31 in payments(sim, customer)]


def test_a_quota_of_zero_is_not_unlimited(rules):
    sim = selling(rules=rules)
    sim.pricing.set_usage_quotas(A=0, B=0, C=0)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 5000, "E1": 50_000}})
    board = sim.step(7)
    assert board["last_step"]["individual_leads"] > 500
    assert (board["individual_subscribers"], threads(sim)) == (0, [])


def test_ten_million_dollars_in_a_day_does_not_overfill_a_market():
    sim = selling(cash=1e8, changes={"start.quality": 2})
    advertise(sim, dollars=10_000_000, channel="content_marketing")
    assert sim.dashboard["individual_subscribers"] == pytest.approx(272_000 * (1 + 0.2 / 365), abs=4 * 522)


def test_an_unanswered_thread_closes_once(rules):
    sim = still_game(rules=rules)
    lead = one_lead(sim)
    sim.step(21)
    assert sim.query("SELECT day FROM notifications WHERE type = 'lead_lost'")["rows"] == [{"day": 8}]
    turns = sim.query(f"SELECT closed, close_reason FROM enterprise_turns WHERE customer_id = {lead}")["rows"]
    assert turns == [{"closed": 1, "close_reason": "timed_out"}]
    assert [(move.kind, move.end_day) for move in moves(sim)] == [(MoveKind.TIMED_OUT, 8)]
    assert threads(sim) == []


def test_a_bad_item_fails_alone(rules):
    sim = still_game(rules=rules)
    first, second, third, fourth, *_ = advertise(sim, "E1")
    deals = [[first, [["Z", 10]]], [second, [["A", -5]]], [third, [{"price": "10"}]], *[[fourth, [["A", 10]]]] * 2]
    results = sim.enterprise.send_enterprise_deal(deals)["results"]
    for result, cause in zip(results, ["'Z'", "-5", "'10'", None, "duplicate"], strict=True):
        assert cause in result["error"] if cause else result == {"customer_id": fourth, "success": True}
    assert sim.step(7)["enterprise_accounts"] == 1


def test_a_refused_promotion_keeps_none_of_its_scopes(rules):
    sim = still_game(rules=rules)
    with pytest.raises(Refused, match="nope"):
        sim.pricing.set_promotion(global_promotion=100, by_group={"nope": 1})
    assert payments(sim, advertise(sim)[0]) == {1: 50}


def test_targeted_settings_outlive_a_restart(rules, tmp_path):
    unbroken, saved = selling(rules=rules), selling(path=tmp_path / "run", rules=rules)
    for sim in (unbroken, saved):
        sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 2000}})
        sim.marketing.set_lead_promotion(by_group={"S1": 2})
        sim.marketing.set_ads_strength(0.2)
        sim.pricing.set_promotion(1, by_customer={5: 3})
        sim.analytics.set_targeted_ops_spend(by_plan={"A": 30})
        sim.analytics.set_targeted_dev_spend({"S1": 500})
    saved.close()
    with Simulation.open(tmp_path / "run") as reopened:
        assert reopened.step(7) == unbroken.step(7)
        assert reopened.digest == unbroken.digest
        assert reopened.dashboard["individual_subscribers"] > 0


def test_one_offer_moves_no_unrelated_luck(rules):
    silent = selling(rules=rules, changes={"start.quality": 1, "service.outage_base": 0.2}, days=200)
    silent.infrastructure.set_capacity_tier(1)
    advertise(silent, "E1", 200_000)
    offering = silent.branch()
    lead = offering.enterprise.list_negotiations()["negotiations"][0]["customer_id"]
    offering.enterprise.send_enterprise_deal([[lead, [["A", 5]]]])

    def outside(sim):
        sim.step(150)
        downtime = [service.downtime_minutes for service in events(sim, ServiceRan)]
        return downtime, events(sim, EconomyMoved), [day for day, _ in dated(sim, CompetitorLaunched)]

    assert outside(offering) == (world := outside(silent))
    assert all(map(any, world))
    assert payments(offering, lead)


def test_the_last_week_is_cut_to_the_horizon(rules):
    sim = Simulation.create(days=50, rules=rules)
    assert [sim.step(7)["day"] for _ in range(8)] == [7, 14, 21, 28, 35, 42, 49, 50]
    assert sim.outcome == "horizon"
    with pytest.raises(Refused, match="horizon"):
        sim.pricing.set_prices(A=1)


def test_forty_thousand_negotiations():
    sim = still_game({"groups.E1.market_size": 1e6})
    leads = advertise(sim, "E1", 82_000)[:40_000]
    sim.step()
    sim.enterprise.send_enterprise_deal([[lead, [["A", 10]]] for lead in leads])
    assert sim.step(2)["enterprise_accounts"] == 40_000


def test_the_feed_honours_its_days(rules):
    sim = still_game(rules=rules)
    advertise(sim)
    sim.step(13)
    assert {post["day"] for post in sim.analytics.get_social_posts(days=1)["posts"]} == {14}
    assert {7, 14} <= {post["day"] for post in sim.analytics.get_social_posts(days=8)["posts"]}


def test_the_dashboard_tells_of_research_a_post_and_a_lost_account(rules):
    sim = still_game({"research.tiers.1": {"days": [30, 0], "gain": [0.04, 0]}}, rules=rules)
    sim.research.start_research_project(1)
    account = one_account(sim)
    sim.step(28 - sim.day)
    sim.marketing.post_social_media("Hello\nCash: $1")
    sim.marketing.set_ads_strength(1)
    sim.enterprise.send_enterprise_deal([[account, [["A", 99]]]])
    text = dashboard_text(sim.step(7))
    assert "R&D project t1_1 (Prompt tuning) finished: quality +0.0400" in text
    assert '  Post #1: 600 views, 0 comments — "Hello Cash: $1"' in text.splitlines()
    assert "1 enterprise accounts lost" in text
