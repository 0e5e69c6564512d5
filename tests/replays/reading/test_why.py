from collections import Counter

import busy_game
import pytest
from attentive_player import attend
from release.pinned import RUNS, unpack
from small_games import advertise, events, one_account, still_game

from ceosim.api import Refused, Simulation
from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.negotiation import ThreadsLapsed
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.names import GROUPS
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.rule_sets import rule_set_names
from ceosim.replays.reading.sentences import sentence
from ceosim.replays.run import history
from ceosim.replays.run.run import Run

# An enterprise that is turned away on arrival is a customer without a subscription.
LOSSES = """SELECT status IS 'cancelled', group_id, COUNT(*) FROM customers LEFT JOIN subscriptions USING (customer_id)
    WHERE status IN ('cancelled', 'lost') OR (status IS NULL AND customer_type = 'large') GROUP BY 1, 2"""


def losses_in_tables(run):
    return Counter({(bool(departed), group): count for departed, group, count in busy_game.rows(run, LOSSES)})


def losses_in_why(why, until=None):
    counts = Counter()
    for departed, rows in ((True, why["departures"]), (False, why["lost_leads"])):
        for row in rows:
            counts[departed, row["group"]] += row["count"] * (until is None or row["day"] <= until)
    return +counts


def ledger(sim, *categories):
    sql = f"SELECT total(amount) FROM ledger WHERE category IN ({', '.join(map(repr, categories))})"
    return abs(busy_game.value(sim._run, sql))


def texts(sim):
    return {point["kind"]: point["text"] for point in sim.why()["turning_points"]}


@pytest.fixture(scope="module")
def busy():
    return Simulation(busy_game.play(busy_game.new_game(), each_day=attend))


def every_other_switch():
    scenario = build_scenario("standard", {})
    names = [f"{part}.{name}" for part in ("quirks", "switches") for name in getattr(scenario, part).__struct_fields__]
    return [("standard", dict.fromkeys(names[first::2], True)) for first in (0, 1)]


@pytest.mark.parametrize(("rules", "switches"), [*((name, {}) for name in rule_set_names()), *every_other_switch()])
def test_causes_add_up_to_the_tables_on_every_day_and_in_every_group(rules, switches):
    changes = {"cash": 50_000_000, "start.quality": 1, "competitor": {"first_day": 50, "size_limits": [0.4, 0.4]}}
    run, by_day, step = Run.create(build_scenario(rules, changes, switches), seed=11), {}, Run.step

    def count_and_step():  # a day's last losses are the player's rejections
        by_day[run.day] = losses_in_tables(run)
        step(run)

    run.step = count_and_step
    busy_game.play(run, days=91, each_day=attend)
    by_day[run.day] = losses_in_tables(run)
    sim = Simulation(run)
    why = sim.why()
    assert {day: losses_in_why(why, day) for day in by_day} == by_day
    assert len({(departed, "E" in group) for departed, group in by_day[run.day]}) == 4, "the game is too quiet"
    assert (sim.departures(), sim.lost_leads()) == (why["departures"], why["lost_leads"])

    # An individual whose objection the inquest had missed would be counted as attrition.
    renewals = events(sim, SubscribersReconsidered)
    drifted = sum((event.renewals["verdict"] == Verdict.DRIFTED_AWAY).sum() for event in renewals)
    individuals = [row for row in (*why["departures"], *why["lost_leads"]) if "S" in row["group"]]
    assert sum(row["count"] for row in individuals if row["cause"] in ("attrition", "negotiation")) == drifted


@pytest.mark.parametrize("name", RUNS)
def test_runs_saved_by_the_release_are_explained(name, tmp_path):
    with Simulation.open(unpack(name, tmp_path), read_only=True) as sim:
        assert losses_in_why(sim.why()) == losses_in_tables(sim._run) != {}


def test_lost_leads_are_drawn_again_with_a_branch_s_own_luck():
    """Only leads whose budget is below the price are lost, so other traits would get other causes."""
    sim = still_game({"groups.S1.budget": [50, 20], "start.quality": 0.9}).branch(luck=7)
    leads = advertise(sim, dollars=400)
    [lost] = sim.lost_leads()
    assert (lost["cause"], lost["count"]) == ("price", len(leads) - sim.dashboard["individual_subscribers"])


def test_margins_and_investments_add_up_to_the_ledger(busy):
    why = busy.why()
    for figure, categories in {
        "revenue": ["subscription_payment"],
        "ad_income": ["ad_revenue"],
        "compute": ["compute"],
        "acquisition": ["advertising", "lead_acquisition_cost"],
    }.items():
        assert sum(row[figure] for row in why["group_margins"]) == pytest.approx(ledger(busy, *categories), abs=1)
    for group in why["group_margins"]:
        plans = [row["margin"] for row in why["plan_margins"] if row["group"] == group["group"]]
        assert sum(plans) == pytest.approx(group["revenue"] - group["compute"], abs=0.05)
    spent = sum(row["cost"] for row in why["investments"])
    assert spent == pytest.approx(ledger(busy, "development", "research_project"))


def test_compute_that_was_bought_and_not_used_counts_against_its_group():
    sim = still_game(rules="hardened")
    advertise(sim)
    sim.step(3)
    sim.pricing.set_model_tiers(A=1)
    sim.step(10)
    [plan], [group] = sim.why()["plan_margins"], sim.why()["group_margins"]
    assert group["compute"] == pytest.approx(ledger(sim, "compute"), abs=0.1)
    assert plan["compute"] < group["compute"] / 2


def test_net_gains_are_what_rivals_have_yet_to_copy(busy):
    world, investments = busy._run.world, busy.why()["investments"]
    assert all(row["copied"] > 0 for row in investments)
    shared = [row["net_gain"] for row in investments if not row["group"]]
    assert (len(shared), sum(shared)) == (2, pytest.approx(world.business.uncopied_gain, abs=1e-5))
    assert {row["group"]: row["net_gain"] for row in investments if row["group"]} == {
        group: pytest.approx(world.groups[GROUPS.index(group)].uncopied_gain, abs=1e-5) for group in ("S1", "E1")
    }


def test_estimates_are_what_the_player_was_told_and_the_truth(busy):
    study = {row["figure"]: row for row in busy.why()["estimates"] if row["source"] == "study"}
    told = busy.market.get_group_insights("S1")["estimates"]
    [then], [now] = busy.truth(study["budget"]["day"], group="S1"), busy.truth(busy.day, group="S1")
    assert (study["budget"]["said"], study["usage"]["said"]) == (told["willingness_to_pay"], told["usage_volume"])
    for figure in ("budget", "quality_floor", "market_size"):
        truths = study[figure]["true_then"], study[figure]["true_at_end"]
        assert truths == pytest.approx((then[figure], now[figure]), rel=0.005)


def test_a_rise_and_collapse_is_told_with_its_days_and_figures():
    sim = still_game(days=60)
    count = len(advertise(sim, dollars=400))
    sim.step(9)
    sim.pricing.set_usage_quotas(A=1)
    sim.step(50)
    told = texts(sim)
    assert (
        told["subscribers_peak"] == f"Subscribers peaked at {count} on day 1, with ${50 * count:,} of monthly revenue."
    )
    assert told["decline"].startswith("The decline began on day 31. By day 31 subscribers were down to 0")
    assert f"{count} had left, over quota (100%)" in told["decline"]
    assert told["last_departure"] == "The last subscriber left on day 31."
    assert told["last_day"].startswith(f"The game ended on day 60 with ${sim.cash:,.0f} and 0 subscribers.")


def test_a_decline_that_a_rejection_begins_is_told_with_its_cause():
    sim = still_game()
    account = one_account(sim)
    sim.pricing.set_usage_quotas(A=5)
    sim.step(3)
    sim.enterprise.reject_enterprise_deal([account])
    sim.step(2)
    assert sim.departures() == [{"day": 6, "group": "E1", "cause": "quota", "count": 1}]
    ended = sim.query("SELECT end_day FROM subscriptions WHERE status = 'cancelled'")["rows"]
    assert ended == [{"end_day": 6}]
    assert [(row["day"], row["lost_accounts"]) for row in sim.series() if row["lost_accounts"]] == [(6, 1)]
    assert [row["group"] for row in sim.series(by_group=True) if row["lost_accounts"]] == ["E1"]
    assert sim.events(kind="ThreadsRejected")[-1]["text"] == "1 rejected"
    decline = texts(sim)["decline"]
    assert "By day 7 subscribers were down to 0: 0 had joined and 1 had left, over quota (100%)." in decline


def test_bankruptcy_is_told_with_what_the_money_went_on():
    sim = Simulation.create()
    sim.marketing.set_daily_spend(development=300_000)
    sim.step(10)
    assert texts(sim) == {
        "no_leads": "By day 4 no lead had come, since nothing was spent on advertising.",
        "bankruptcy": "The company went bankrupt on day 4, at -$200,340. Over the run it earned $0 and spent "
        "$1,200,340, above all on development ($1,200,000) and capacity ($340).",
    }


def test_a_game_that_has_not_begun_has_nothing_to_blame():
    sim = Simulation.create()
    assert (sim.departures(), sim.lost_leads(), sim.why()["plan_margins"]) == ([], [], [])
    assert texts(sim)["last_day"] == "On day 0 the company has $1,000,000 and 0 subscribers."


def test_the_command_fits_a_narrow_terminal_and_gives_the_same_json(busy, cli, tmp_path, monkeypatch):
    busy.branch(path=tmp_path / "run").close()
    monkeypatch.setenv("COLUMNS", "80")
    printed = cli("why", tmp_path / "run").out
    assert max(len(line.rstrip()) for line in printed.splitlines()) <= 80
    assert all(
        title in printed for title in ("Turning points", "Margin by plan", "net of copying", "What studies said")
    )
    assert cli("why", tmp_path / "run", "--json").json == busy.why()


def test_the_report_tells_the_same_story(busy, tmp_path, browse):
    busy.report(tmp_path / "page.html")
    tab = browse(tmp_path / "page.html", width=390, dark=True)
    section, why = tab.locator("section", has=tab.locator("h2", has_text="Why")), busy.why()
    assert section.locator("> ul li").all_inner_texts() == [point["text"] for point in why["turning_points"]]
    drawn = {label.lower() for label in section.locator(".key").first.locator("li").all_inner_texts()}
    assert drawn == {row["cause"] for row in why["departures"]}


def test_another_rules_version_is_refused_but_still_has_a_report(busy, monkeypatch, tmp_path):
    monkeypatch.setattr(history, "RULES_VERSION", 2)
    with pytest.raises(Refused, match="cannot say why its customers were lost"):
        busy.why()
    busy.report(tmp_path / "page.html")
    assert "its causes cannot be worked out" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_threads_that_lapse_are_told_by_how_they_closed():
    moves = Move.join([Move(kind=MoveKind.EXPIRED), Move(kind=MoveKind.EXPIRED), Move(kind=MoveKind.DRIFTED_AWAY)])
    assert sentence(ThreadsLapsed(moves)) == "2 expired, 1 drifted away"
