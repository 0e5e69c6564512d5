import json
import math
import re
import time

import pytest
from busy_game import DAYS, new_game, play, rows, value

from ceosim.domain.day.closing import DayClosed
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import PLANS
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.state.customer import Customer
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.replays.run.run import Run


@pytest.fixture(scope="module", params=["standard", "original", "2026-11", "hardened"])
def run(request):
    with play(new_game(rules=request.param)) as played:
        yield played


def subscribers(run):
    return [Customer.at(run.world.roster.rows, row) for row in run.world.roster.subscribers.tolist()]


def dead_thread_reasons(run):
    return (
        ("timeout", "timeout")
        if run.world.scenario.switches.departures_use_later_names
        else ("timed_out", "walked_away")
    )


def nightly(run, column):
    closings = run.history.events(frozenset({DayClosed}))
    return {day: int(closed.groups[column].sum()) for day, closed in closings}


def test_every_table_has_rows_and_only_the_listed_values(run):
    assert len(PROJECTORS) == 19
    for table in PROJECTORS:
        assert value(run, f"SELECT COUNT(*) FROM {table.table}") > 0, table.table
        for column, choices in table.shape.choices.items():
            assert {seen for (seen,) in rows(run, f"SELECT DISTINCT {column} FROM {table.table}")} <= {*choices, None}


def test_the_ledger_sums_to_cash_on_every_day(run):
    closings = {day: closed.cash_cents for day, closed in run.history.events(frozenset({DayClosed}))}
    sql = "SELECT day, SUM(SUM(CAST(ROUND(amount * 100) AS INT))) OVER (ORDER BY day) FROM ledger GROUP BY day"
    balances = dict(rows(run, sql))
    assert all(balances[day] == closings[day] for day in range(1, DAYS + 1))  # on day 0, purchases follow the night
    assert value(run, "SELECT SUM(amount) FROM ledger") == pytest.approx(run.cash, abs=0.005)
    assert value(run, "SELECT MAX(id) - COUNT(*) FROM ledger") == 0


def test_ledger_notes_are_the_ones_that_players_parse(run):
    notes = {(category, re.sub(r"\d+", "N", note)) for category, note in rows(run, "SELECT category, note FROM ledger")}
    assert notes >= {
        ("subscription_payment", "Subscription payment from customer N"),
        ("lead_acquisition_cost", "Lead acquisition cost for customer N"),
        ("capacity", "Daily capacity cost"),
        ("compute", "Compute costs"),
        ("operations", "Daily operations spend"),
        ("operations", "Targeted ops spend"),
        ("development", "Daily development spend"),
        ("development", "Targeted dev spend"),
        ("advertising", "Targeted ad spend"),
    }
    fees = rows(run, "SELECT day, CAST(substr(note, 36) AS INT), amount FROM ledger WHERE note LIKE 'Lead%'")
    assert fees == rows(run, "SELECT created_day, customer_id, -0.5 FROM customers WHERE customer_id > 1")


def test_daily_usage_sums_to_service_day_and_keeps_about_a_month(run):
    totals = rows(run, "SELECT day, SUM(usage_units) FROM daily_usage GROUP BY day")
    assert totals == rows(run, "SELECT day, total_usage_units FROM service_day WHERE day >= 60")
    users = rows(
        run, "SELECT day, COUNT(DISTINCT customer_id), COUNT(*) FROM daily_usage WHERE day % 3 != 1 GROUP BY 1"
    )
    last_night = nightly(run, "subscribers")  # on the other days, rejections have come between
    assert all(distinct == count == last_night[day - 1] for day, distinct, count in users)


def test_ads_revenue_sums_to_the_ledger(run):
    earned = dict(rows(run, "SELECT day, SUM(revenue) FROM ads_revenue GROUP BY day"))
    booked = dict(rows(run, "SELECT day, amount FROM ledger WHERE category = 'ad_revenue'"))
    assert earned == pytest.approx(booked, abs=0.00501)
    strengths = rows(run, "SELECT DISTINCT group_id, ads_strength FROM ads_revenue WHERE day > 56 ORDER BY 1")
    assert strengths == [("E1", pytest.approx(math.log10(1.09))), ("S1", pytest.approx(math.log10(1.9)))]


def test_live_subscriptions_are_the_worlds_subscribers(run):
    sql = """SELECT customer_id, plan, listed_price, effective_price, start_day FROM subscriptions
        WHERE status = 'subscribed'"""
    for seen, held in zip(rows(run, sql), sorted(subscribers(run), key=lambda held: held.customer_id), strict=True):
        assert seen == (held.customer_id, PLANS[held.plan], held.listed_price, held.running_price, held.start_day)
    assert value(run, "SELECT MAX(subscription_id) - COUNT(*) FROM subscriptions") == 0


def test_subscriptions_follow_each_kind_of_customer(run):
    sql = """SELECT DISTINCT customer_type, status, plan = 'pending', end_day IS NULL, contract_start_day IS NULL
        FROM subscriptions JOIN customers USING (customer_id)"""
    assert set(rows(run, sql)) == {
        ("small", "subscribed", 0, 1, 1),
        ("small", "lost", 0, 1, 1),
        ("small", "cancelled", 0, 0, 1),
        ("large", "lead", 1, 1, 1),
        ("large", "lost", 1, 0, 1),
        ("large", "subscribed", 0, 1, 0),
        ("large", "cancelled", 0, 0, 0),
    }
    joined = "FROM customers LEFT JOIN subscriptions USING (customer_id)"
    assert value(run, f"SELECT COUNT(*) {joined} WHERE billing_day_mod30 != created_day % 30") == 0
    assert rows(run, f"SELECT DISTINCT customer_type {joined} WHERE status IS NULL AND customer_id > 1") == [("large",)]
    lost = f"SELECT DISTINCT promotion, listed_price - effective_price {joined} WHERE status = 'lost' AND plan = 'A'"
    assert rows(run, lost) == [(2, 2)]


def test_open_issues_are_the_worlds(run):
    waiting = sorted((held.customer_id, held.issue_age_days - 1) for held in subscribers(run) if held.issue_age_days)
    assert waiting
    assert rows(run, "SELECT customer_id, days_open FROM issues WHERE status = 'open' ORDER BY 1") == waiting
    joined = "FROM issues i JOIN customers c USING (customer_id) JOIN subscriptions s USING (customer_id)"
    assert value(run, f"SELECT COUNT(*) {joined} WHERE i.group_id != c.group_id") == 0
    left = f"SELECT DISTINCT i.status, s.status AS held, days_open = resolved_day - open_day {joined}"
    assert rows(run, left + " WHERE resolution_type != 'ops_resolved'") == [("resolved", "cancelled", 1)]


def test_only_live_threads_are_open(run):
    live = sorted(thread["thread_id"] for thread in run.call("list_negotiations", {})["negotiations"])
    assert rows(run, "SELECT DISTINCT thread_id FROM enterprise_turns WHERE closed = 0 ORDER BY 1") == [
        (thread_id,) for thread_id in live
    ]
    endings = """SELECT DISTINCT group_concat(sender || ' ' || close_reason) FROM enterprise_turns
        WHERE close_reason != '' GROUP BY thread_id"""
    timed_out, walked_away = dead_thread_reasons(run)
    assert {ending for (ending,) in rows(run, endings)} - {f"customer {timed_out}"} == {
        *("customer accepted,system accepted", "agent agent_rejected", f"system {timed_out}", f"agent {walked_away}")
    }
    gaps = "SELECT thread_id FROM enterprise_turns GROUP BY 1 HAVING MAX(turn_number) + 1 != COUNT(*)"
    assert rows(run, gaps) == []


def test_a_dead_thread_gives_one_notice(run):
    dead = f"SELECT customer_id FROM enterprise_turns WHERE close_reason IN {dead_thread_reasons(run)}"
    if run.world.scenario.switches.failed_talks_keep_accounts:
        dead += " AND thread_type IN ('new_lead', 'churn_prevention')"
    notices = (
        "SELECT CAST(substr(message, 10) AS INT) FROM notifications WHERE type IN ('lead_lost', 'customer_churned')"
    )
    assert sorted(rows(run, notices)) == sorted(rows(run, dead)) != []


def test_negotiation_messages_have_their_fixed_forms(run):
    for text, offer in rows(run, "SELECT message_text, offer_json FROM enterprise_turns WHERE offer_json LIKE '{\"%'"):
        price = f"{json.loads(offer)['price']:.2f}"
        assert re.fullmatch(
            rf"(Counter-offer: Plan [ABC],|Accepted: Plan [ABC] at) \${price}/seat/month, 1-month contract\.", text
        )
    first = value(
        run, "SELECT offer_json FROM enterprise_turns WHERE sender = 'agent' AND offer_json LIKE '%400%' LIMIT 1"
    )
    assert json.loads(first) == [
        {"plan": "B", "price_per_seat": 400, "contract_months": 1},
        {"plan": "C", "price_per_seat": 408, "contract_months": 1},
    ]


def test_customers_and_their_sources(run):
    observer = "SELECT customer_type, group_id, created_day, email, acquisition_source FROM customers LIMIT 1"
    assert rows(run, observer) == [("small", "S1", 0, "market_observer@external", None)]
    paid = """SELECT created_day, acquisition_source, group_id, COUNT(*) FROM customers
        WHERE acquisition_source != 'network' GROUP BY 1, 2, 3"""
    counted = "SELECT day, channel_id, group_id, leads_generated FROM ad_channel_leads WHERE leads_generated"
    assert rows(run, paid) == sorted(rows(run, counted))
    assert value(run, "SELECT COUNT(*) FROM ad_channel_leads") == 4 * DAYS
    described = "SELECT persona_description, seat_count FROM customers JOIN enterprise_turns USING (customer_id)"
    early = rows(run, described + " WHERE thread_id < 9 AND day < 60")
    assert early
    if run.world.scenario.switches.profiles_hide_traits:
        assert not any("seats" in text for text, _ in early)
    else:
        assert all(f" {seats} seats" in text for text, seats in early)
    arrivals = [event for _, event in run.history.events(frozenset({LeadsArrived}))]
    logged = {key: seats for event in arrivals for key, seats in enumerate(event.leads["seats"], event.first_id)}
    openings = "SELECT customer_id, seat_count FROM enterprise_turns WHERE thread_type = 'new_lead' AND turn_number = 0"
    assert all(seats == logged[customer_id] for customer_id, seats in rows(run, openings))


def test_settings_research_and_forecasts(run):
    config = "SELECT day, price_A, price_B, tier_C, spend_operations, capacity_tier, quota_A FROM config_history"
    cut = 40 if run.world.scenario.switches.quotas_are_whole else 40.5
    assert rows(run, config) == [(0, 12, 25, 5, 15, 5, 90), (42, 10, 11, 5, 15, 5, 90), (70, 10, 11, 5, 15, 5, cut)]
    ads = "SELECT settings_json FROM config_overrides WHERE setting_type = 'ads_strength' AND day = 21"
    assert json.loads(value(run, ads)) == {"global": 0.05, "by_group": {}, "by_customer": {}}
    [project] = run.world.agenda.finished_projects
    expected = (
        (12, 0.04) if run.world.scenario.switches.project_outcomes_are_hidden else (project.due_day, project.gain)
    )
    assert rows(run, "SELECT * FROM research_projects") == [("t1_1", 1, "completed", 0, *expected, project.gain)]
    known = rows(run, "SELECT group_id FROM group_info_levels WHERE info_level")
    assert [group_id for (group_id,) in known] == run.world.known_groups()
    assert rows(run, "SELECT * FROM group_info_levels WHERE group_id = 'S1'") == [("S1", 2, 0, 0, 3)]
    assert rows(run, "SELECT COUNT(*), SUM(success), SUM(cost) FROM segment_discovery") == [
        (8, len(known) - 6, 200_000)
    ]
    assert rows(run, "SELECT day FROM macroeconomic_conditions") == [(1,), (31,), (61,)]
    assert rows(run, "SELECT horizon_days FROM predictions WHERE submit_day = 7") == [(7,), (28,), (84,), (182,)]
    assert 0 <= time.time() - value(run, "SELECT MIN(submitted_at) FROM predictions") < 3600


def test_comments_belong_to_the_ceos_post(run):
    views, listed = rows(run, "SELECT views, comment_post_ids FROM agent_social_media_posts WHERE day = 7")[0]
    comments = rows(run, "SELECT post_id FROM social_media_posts WHERE reply_to_agent_post_id = 2")
    assert views > 0
    assert json.loads(listed) == [post_id for (post_id,) in comments] != []


def test_a_renegotiation_and_amounts_too_large_to_pack():
    changes = {"cash": 10**9, "start.quality": 5, "groups.E1.usage": [10**6, 1], "groups.E1.budget": [10**6, 1]}
    changes |= {"groups.E1.seats": [20_000, 20_000], "model_tiers.1.unit_cost": 0}
    with Run.create(build_scenario("original", changes), 5) as run:
        run.call("set_prices", {"A": 10**9, "B": 10**9, "C": 10**9})
        run.call("set_usage_quotas", {"A": 10**14, "B": 10**14, "C": 10**14})
        run.call("set_targeted_ad_spend", {"linkedin": {"E1": 30_000}})
        run.step(5)
        leads = [customer_id for (customer_id,) in rows(run, "SELECT customer_id FROM enterprise_turns")]
        for plan, days in (("A", 12), ("C", 20)):
            run.call("send_enterprise_deal", {"deals": [[lead, [[plan, 10**4]]] for lead in leads]})
            run.step(days)
        turns = "SELECT DISTINCT turn_number, sender FROM enterprise_turns WHERE thread_type = 'renegotiation'"
        assert rows(run, turns + " ORDER BY 1") == [(0, "agent"), (1, "customer"), (2, "system")]
        assert value(run, "SELECT MAX(amount) FROM ledger WHERE day > 0") * 100 > 2**32
        assert value(run, "SELECT SUM(amount) FROM ledger") == pytest.approx(run.cash, abs=0.005)
        assert value(run, "SELECT MAX(usage_units) FROM daily_usage") > 2**32
        assert rows(run, "SELECT day, SUM(usage_units) FROM daily_usage GROUP BY day") == rows(
            run, "SELECT day, total_usage_units FROM service_day WHERE total_usage_units"
        )
