import json
import sqlite3
from contextlib import closing

import pytest

from ceosim.api import Simulation
from ceosim.domain.catalog import read_events
from ceosim.domain.money.costs import CostsBooked
from ceosim.engine.store.codec import encode
from ceosim.engine.store.disk_log import DiskLog
from ceosim.engine.store.log import next_entry
from ceosim.replays.run.run import Run


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_one_line(finished, *words):
    assert finished.code in (1, 2)
    assert finished.err.startswith("Error: ")
    assert finished.err.count("\n") == 1
    assert all(word in finished.err for word in words), finished.err


def test_run_plays_saves_and_replays(cli):
    result = cli("run", "--days", 50, "--seed", 7, "--out", "a", "--json").json
    assert (result["day"], result["outcome"]) == (50, "horizon")
    with Simulation.open("a") as sim:
        assert (sim.cash, sim.digest) == (result["cash"], result["digest"])
    assert cli("replay", "a", "--json").json["digest"] == result["digest"]


def test_run_never_overwrites(cli, tmp_path):
    first = cli("run", "--agent", "idle", "--days", 3, "--json").json
    assert first["cash"] == 1_000_000 - 3 * 85
    assert cli("run", "--agent", "idle", "--days", 4, "--json").json["run"] != first["run"]
    assert_one_line(cli("run", "--out", first["run"]), "never overwritten")
    assert cli("status", first["run"], "--json").json["digest"] == first["digest"]


def test_playing_by_hand_equals_playing_in_python(cli):
    cli("new", "a", "--seed", 3, "--set", "start.quality=0.4", "--scenario", "short")
    sim = Simulation.create(seed=3, scenario="short", changes={"start.quality": 0.4})
    assert cli("do", "a", "set_prices(A=12)").json == sim.pricing.set_prices(A=12)
    assert cli("do", "a", " pricing.set_usage_quotas(100, C=5)").json == sim.pricing.set_usage_quotas(100, C=5)
    assert cli("do", "a", "get_settings").json == sim.analytics.get_settings()
    assert cli("step", "a").out.startswith("=== Week 1 Dashboard (Day 1) ===")
    stepped = cli("step", "a", "--days", 99, "--json").json
    sim.step(50)
    assert (stepped["day"], stepped["digest"]) == (50, sim.digest)
    assert_one_line(cli("step", "a"), "horizon")


def test_query_prints_a_table_csv_or_json(cli):
    cli("new", "a")
    sql = "SELECT day, amount, '=1+1' AS text FROM ledger"
    assert cli("query", "a", sql).out.split() == ["day", "amount", "text", "0", "1000000.0", "=1+1"]
    assert cli("query", "a", sql, "--csv").out.splitlines() == ["day,amount,text", "0,1000000.0,'=1+1"]
    assert cli("query", "a", sql, "--json").json["rows"] == [{"day": 0, "amount": 1e6, "text": "=1+1"}]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("set_prices(A=open('made', 'w'))", "not a plain value"),
        ("open('made', 'w')", "unknown tool"),
        ("set_price(A=1)", "Did you mean 'set_prices'"),
        ("set_prices(A=", "cannot read"),
        ("set_prices(1, A=2)", "twice"),
        ("set_prices(A=true)", "boolean"),
        ("set_prices(A=1e999)", "inf"),
        ("1 + 1", "not a tool call"),
    ],
)
def test_a_call_is_parsed_and_never_evaluated(cli, tmp_path, call, cause):
    digest = cli("new", "a", "--json").json["digest"]
    assert_one_line(cli("do", "a", call), cause)
    assert not (tmp_path / "made").exists()
    assert cli("status", "a", "--json").json["digest"] == digest


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--days", "3651"], "3650"),
        (["--days", "soon"], "--days"),
        (["--seed", str(2**128)], "seed"),
        (["--cash", "nan"], "cash"),
        (["--every", "0"], "every"),
        (["--rules", "orignal"], "Did you mean 'original'"),
        (["--scenario", "hrad"], "Did you mean 'hard'"),
        (["--scenario", "missing.toml"], "missing.toml"),
        (["--set", "competitor.enable=false"], "Did you mean 'enabled'"),
        (["--set", "surges.daily_chance=2"], "surges.daily_chance"),
        (["--set", "days"], "key=value"),
        (["--agent", "basline"], "Did you mean 'baseline'"),
        (["--agent", "missing.py:me"], "missing.py"),
    ],
)
def test_bad_options_are_one_line_and_leave_nothing_behind(cli, tmp_path, options, cause):
    assert_one_line(cli("run", *options), cause)
    assert list(tmp_path.iterdir()) == []


def test_a_users_agent_plays_and_its_crash_loses_nothing(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __call__(self, player):\n        player.pricing.set_prices(A=70 / (14 - player.day))\n"
    )
    assert_one_line(cli("run", "--agent", "mine.py:Mine", "--days", 20, "--out", "a"), "day 14", "mine.py, line 3")
    assert cli("do", "a", "get_settings()").json["prices"]["A"] == 10
    assert cli("resume", "a", "--agent", "idle", "--json").json["day"] == 20


def test_a_step_that_was_cut_short_is_finished_by_a_retry(cli):
    def interrupt(day):
        if day == 3:
            raise KeyboardInterrupt

    cli("new", "a")
    with Run.open(Simulation.open("a", read_only=True).path) as run, pytest.raises(KeyboardInterrupt):
        run.step(7, on_day=interrupt)
    assert cli("step", "a", "--days", 7, "--json").json["last_step"]["days"] == 7
    assert cli("status", "a", "--json").json["day"] == 7


def cheaper(payload):
    events = read_events(payload)
    for event in events:
        if isinstance(event, CostsBooked):
            event.capacity -= 1
    return encode(events)


@pytest.mark.parametrize("chain_mended", [False, True])
def test_replay_names_the_first_day_and_event_that_differ(cli, tmp_path, chain_mended):
    cli("run", "--agent", "idle", "--days", 9, "--out", "a")
    with Run.open(tmp_path / "a", writable=False) as run:
        entries, target = list(run.log.entries()), run.log.first_position(5)
    if chain_mended:
        forged = entries[:target]
        for entry in entries[target:]:
            forged.append(next_entry(forged[-1], entry.day, entry.kind, cheaper(entry.payload)))
        DiskLog.create(tmp_path / "b", forged).close()
    else:
        with closing(sqlite3.connect("a/log.sqlite")) as log, log:
            log.execute("UPDATE entries SET body = ? WHERE position = ?", (cheaper(entries[target].payload), target))
    finished = cli("replay", "b" if chain_mended else "a", "--json")
    assert_one_line(finished, "day 5", "CostsBooked", "capacity")
    assert json.loads(finished.out)["difference"]["day"] == 5


def test_the_printed_scenario_reads_back_as_the_same_scenario(cli, tmp_path):
    (tmp_path / "all.toml").write_text(cli("scenario", "--scenario", "hard", "--rules", "original").out)
    figures = cli("scenario", "--scenario", "all.toml", "--json").json["figures"]
    assert figures == cli("scenario", "--scenario", "hard", "--rules", "original", "--json").json["figures"]
    assert figures["competitor.catch_up_share"] == [0.5, 0.8]
