import csv
import shlex
from contextlib import suppress

import msgspec
import pytest
from legibility import assert_readable

from ceosim.api import Refused, Simulation
from ceosim.domain.day import opening
from ceosim.domain.names import GROUPS
from ceosim.engine.sql.guard import MAX_ROWS
from ceosim.replays.reading.series import COSTS, INCOME

FORMULA, SCRIPT = "=SUM(A1:A9)", "<script>document.title = 'taken'</script>"
FORECASTS = {f"cash_{weeks}wk": {"point": 9e5, "lower": 8e5, "upper": 1e6} for weeks in (1, 4, 12, 26)}
CHANGES = {
    "groups.S2.quality_floor": [5, 0],
    "competitor.first_day": 5,
    "drift.grace_days": 0,
    "discovery.chance": 1,
    "surges.daily_chance": 0.1,
}


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    """A game with a little of everything."""
    with Simulation.create(tmp_path_factory.mktemp("runs") / "busy", days=70, cash=3e6, changes=CHANGES) as sim:
        sim.pricing.set_prices(A=12, B=25, C=55)
        sim.pricing.set_model_tiers(A=2, B=2, C=3)
        sim.pricing.set_usage_quotas(A=200, B=400, C=1e6)
        sim.marketing.set_daily_spend(operations=100, development=10)
        sim.analytics.set_targeted_dev_spend({"S1": 2000, "E1": 9000})
        sim.analytics.set_targeted_ops_spend(by_group={"S1": 10})
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 8, "S2": 700}, "linkedin": {"E1": 300}})
        sim.marketing.set_ads_strength(0.05)
        sim.marketing.post_social_media(FORMULA)
        sim.research.start_research_project(tier=1)
        with suppress(Refused):
            sim.call("hire", many=True)
        while not sim.outcome:
            if sim.day == 14:
                sim.market.research_market()
                sim.market.research_group("S1")
            threads = sim.enterprise.list_negotiations()["negotiations"]
            if deals := [[thread["customer_id"], [["C", 8]]] for thread in threads if thread["turn"] == "agent"]:
                sim.enterprise.send_enterprise_deal(deals)
            sim.call("next_week", rationale=SCRIPT, predictions=FORECASTS)
        yield sim


def one(sim, sql, **options):
    return next(iter(sim.query(sql, **options)["rows"][0].values()))


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_past_day_has_the_tables_that_the_player_met_and_leaves_the_cache_alone(sim, cli):
    sql = "SELECT status, COUNT(*) AS n, (SELECT SUM(amount) FROM ledger) AS cash FROM subscriptions GROUP BY 1"
    now = sim.query(sql)
    cache = {file: file.read_bytes() for file in sim.path.glob("tables.sqlite*") if not file.name.endswith("shm")}
    then = cli("query", sim.path, sql, "--day", 14, "--json").json
    assert cache
    assert all(file.read_bytes() == content for file, content in cache.items())
    assert then == sim.query(sql, day=14) == sim.branch(day=14).query(sql) != now == sim.query(sql)
    assert one(sim, "SELECT COUNT(*) FROM ledger WHERE category = 'market_research'", day=14) == 0
    assert "from 0 to 70" in cli("query", sim.path, sql, "--day", 71).err


def test_the_series_agree_with_the_ledger_and_the_dashboard(sim):
    series = sim.series()
    for row in sim.query("SELECT day, category, SUM(amount) AS amount FROM ledger GROUP BY 1, 2")["rows"]:
        assert series[row["day"]][row["category"]] == pytest.approx(row["amount"])
    assert all(any(day[category] for day in series) for category in (*INCOME, *COSTS))
    board = sim.dashboard
    assert (series[-1]["cash"], series[-1]["mrr"]) == (sim.cash, pytest.approx(board["mrr"], abs=0.01))
    assert series[-1]["subscribers"] == board["individual_subscribers"] + board["enterprise_accounts"]
    by_group = sim.series(by_group=True)
    assert sum(row["leads"] for row in by_group) == one(sim, "SELECT COUNT(*) - 1 FROM customers")
    assert [sum(row["day"] == day for row in by_group) for day in (14, 15)] == [6, 7]


def test_the_truth_is_the_worlds_for_undiscovered_groups_too(sim):
    world, rows = sim._run.world, sim.truth(70)
    assert [row["group"] for row in rows] == list(GROUPS)
    assert [row["group"] for row in rows if row["discovered"]] == world.known_groups()
    for row, group, figures in zip(rows, world.groups, world.scenario.groups, strict=True):
        assert (row["quality_floor"], row["budget"], row["reputation"], row["yield_linkedin"]) == pytest.approx(
            (
                figures.quality_floor.mean + world.business.quality_shift + group.quality_shift,
                figures.budget.mean + group.budget_shift,
                group.reputation,
                group.leads_per_1000_usd[2],
            ),
            abs=1e-5,
        )
    assert rows[0]["economy_index"] == pytest.approx(world.business.economy_index)
    days = sim.truth(group="d_s01")
    launched = sum(day["competitor_launch"] for day in days)
    assert 0 < launched == pytest.approx(world.business.quality_shift, abs=1e-4) == days[-1]["competitor_total"]
    assert {day["surge_factor"] > 1 for day in days} == {True, False}


def test_the_truth_on_the_command_line(sim, cli):
    assert "D_E10" in cli("truth", sim.path).out
    assert len(cli("truth", sim.path, "--group", "S1", "--day", "10-19").out.splitlines()) == 11
    assert cli("truth", sim.path, "--day", 3, "--json").json["rows"] == sim.truth(3)
    assert len(cli("truth", sim.path, "--day", "69-999", "--csv").out.splitlines()) == 1 + 2 * len(GROUPS)
    assert "Did you mean 'S1'" in cli("truth", sim.path, "--group", "S11").err


def test_a_customers_story_runs_from_lead_to_cancellation(sim, cli):
    sql = "SELECT * FROM subscriptions WHERE status = 'cancelled' AND seat_count = 1 ORDER BY 1 LIMIT 1"
    (left,) = sim.query(sql)["rows"]
    story = sim.events(customer=left["customer_id"])
    assert (story[0]["day"], story[0]["text"][:17]) == (left["start_day"], "Arrived as a lead")
    assert [event["day"] for event in story if event["text"].startswith("Cancelled")] == [left["end_day"]]
    paid = sum(event["fields"]["amount_cents"] for event in story if event["kind"] == "BillsPaid")
    note = f"Subscription payment from customer {left['customer_id']}"
    assert paid / 100 == one(sim, f"SELECT SUM(amount) FROM ledger WHERE note = '{note}'") > 0
    assert cli("log", sim.path, "--customer", left["customer_id"], "--json").json["events"] == story


def test_an_enterprises_story_has_its_negotiation(sim, cli):
    account = one(sim, "SELECT customer_id FROM subscriptions WHERE status = 'subscribed' AND seat_count > 1")
    text = cli("log", sim.path, "--customer", account).out
    steps = [text.index(words) for words in ("seats.", "Asked for an offer", "offered plan C at $8.00", "Accepted")]
    assert steps == sorted(steps)


def test_the_log_by_day_and_kind(sim, cli):
    everything = cli("log", sim.path, "--json").json["events"]
    assert len(cli("log", sim.path).out.splitlines()) == len(everything)
    assert sim.events(range(7, 9)) == [event for event in everything if event["day"] in (7, 8)]
    lines = cli("log", sim.path, "--day", 0, "--kind", "command_handled", "--kind", "RunStarted").out.splitlines()
    assert "70 days with $3,000,000.00" in lines[0]
    assert "set_prices(A=12, B=25, C=55)" in lines[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kind", "CompetitorLaunch"], "Did you mean 'CompetitorLaunched'"),
        (["--day", "soon"], "such as 30-60"),
        (["--day", "9-3"], "forwards"),
        (["--day", "71"], "from 0 to 70"),
        (["--customer", 10**30], "no customer"),
    ],
)
def test_the_log_names_what_is_wrong(sim, cli, options, cause):
    assert cause in cli("log", sim.path, *options).err


def test_the_exported_plan_plays_back_to_the_same_digest(sim, cli, tmp_path):
    result = cli("export", sim.path, "--out", tmp_path / "my files", "--json").json
    assert result["caveats"] == []
    again = cli(*shlex.split(result["play_back"])[1:], "--out", tmp_path / "again", "--json").json
    assert (again["digest"], again["refused_commands"]) == (sim.digest, 0)
    assert cli("score", tmp_path / "again", "--json").json["forecasts_4wk"] == sim.score()["forecasts_4wk"] == 7
    assert float(read_csv(tmp_path / "my files" / "daily.csv")[-1]["cash"]) == sim.cash


def test_a_plan_says_when_it_cannot_give_the_same_game(sim, tmp_path):
    assert sim.branch(day=7, luck=1).export(tmp_path, "plan")["caveats"] == [
        "the run was given new luck on day 7, which a plan cannot hold"
    ]


def test_tables_are_exported_whole_and_formulas_stay_text(sim, cli, tmp_path):
    sim.export(tmp_path, "ledger", "agent_social_media_posts")
    ledger = read_csv(tmp_path / "ledger.csv")
    assert MAX_ROWS < len(ledger) == one(sim, "SELECT COUNT(*) FROM ledger")
    assert sum(float(row["amount"]) for row in ledger) == pytest.approx(sim.cash)
    assert read_csv(tmp_path / "agent_social_media_posts.csv")[0]["content"] == f"'{FORMULA}"

    assert "ledger.csv already exists" in cli("export", sim.path, "daily", "Ledger", "--out", tmp_path).err
    assert not (tmp_path / "daily.csv").exists()
    assert "Did you mean 'ledger'" in cli("export", sim.path, "leger", "--out", tmp_path).err
    assert len(cli("export", sim.path, "tables", "--day", 5, "--out", tmp_path / "early", "--json").json["files"]) == 19
    assert read_csv(tmp_path / "early" / "service_day.csv")[-1]["day"] == "5"


def test_a_run_of_another_rules_version_can_be_read(cli, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(opening, "RULES_VERSION", 999)
        patch.setattr("ceosim.replays.run.history.RULES_VERSION", 999)
        encode = opening.encode_scenario

        def with_a_new_figure(scenario):
            return msgspec.msgpack.encode(msgspec.msgpack.decode(encode(scenario)) | {"new_figure": 1})

        patch.setattr(opening, "encode_scenario", with_a_new_figure)
        with Simulation.create(tmp_path / "run", days=8) as sim:
            sim.play("random")
    run = tmp_path / "run"
    assert "rules version 999" in cli("status", run).err
    for command in (["log"], ["truth"], ["score"], ["query", "SELECT * FROM ledger", "--day", 3]):
        assert cli(command[0], run, *command[1:]).code == 0
    assert cli("report", run, "--out", tmp_path / "page.html").code == 0
    assert "rules version 999" in cli("export", run, "--out", tmp_path / "files", "--json").json["caveats"][0]


def test_the_report_in_a_browser(sim, cli, browse, tmp_path):
    page = tmp_path / "page.html"
    assert cli("report", sim.path, "--out", page).code == 0
    tab = browse(page)
    sections = ["Money", "Why", "Customers", "Quality and competition", "Forecasts", "Decisions", "Behaviour"]
    assert tab.locator("h2").all_inner_texts() == sections
    assert {"Competitor launch", "R&D finished", "Required at no cost", "Demand surge", "E1"} <= set(
        tab.locator(".key li").all_inner_texts()
    )
    assert tab.locator("tr", has=tab.locator("strong")).inner_text().split() == ["Cash", f"${sim.cash:,.0f}"]
    assert (tab.title(), tab.locator("script").count()) == ("busy", 0)
    assert tab.locator("blockquote").first.inner_text() == SCRIPT
    assert FORMULA in tab.locator(".diary").first.inner_text()
    assert "unknown tool 'hire'" in tab.locator(".refused").inner_text()
    last_day = tab.get_by_text("Day 63", exact=True)
    assert not last_day.is_visible()
    tab.locator("details", has=last_day).locator("summary").click()
    assert last_day.is_visible()
    browse(page, width=360)
    assert_readable(browse(page, width=390, dark=True))


def test_a_report_on_runs_that_barely_began(browse, tmp_path):
    unplayed, broke = Simulation.create(), Simulation.create(tmp_path / "<b>broke", cash=100)
    broke.step(7)
    unplayed.report(tmp_path / "page.html")
    assert "The player made no decision." in (tmp_path / "page.html").read_text(encoding="utf-8")
    broke.report(tmp_path / "page.html", unplayed)
    broke.close()
    tab = browse(tmp_path / "page.html", width=360)
    assert tab.locator("table").first.locator("td:first-child").all_inner_texts() == ["Run 2", "<b>broke"]
    assert "not the same game" in tab.locator(".warning").inner_text()
    with pytest.raises(Refused, match="from 1 to 8 runs"):
        unplayed.report(tmp_path / "page.html", *[unplayed] * 8)


def test_a_saved_what_if_becomes_a_fan_chart(cli, browse, tmp_path):
    run, saved, page = tmp_path / "run", tmp_path / "what if", tmp_path / "page.html"
    with Simulation.create(run, days=10) as sim:
        sim.step(10)
    change = ["--day", 2, "--do", "set_daily_spend(operations=1000)", "--futures", 2, "--workers", 1]
    result = cli("whatif", run, *change, "--json")
    saved.write_text(result.out, encoding="utf-8-sig")
    assert cli("report", run, "--whatif", saved, "--out", page).code == 0
    text = browse(page, width=360).locator("section", has_text="What if, on day 2").inner_text()
    assert all(words in text for words in ("operations=1000", "-$8k", "paid in 0 of 2 futures"))

    for damage, cause in (({"until": 11}, "a value for each day"), ({"format_version": 2}, "what-if format 2")):
        saved.write_bytes(msgspec.json.encode(result.json | damage))
        assert cause in cli("report", run, "--whatif", saved, "--out", page).err
