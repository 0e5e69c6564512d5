"""`novamind-operation`, as a kit's file in processes of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from conftest import Finished
from served_games import FORECAST_WORDS, WEEK, ask, new_run, serving, until

import novamind_api as nm
from ceosim.api.kit import write_kit
from ceosim.api.server.harness_game import HarnessGame
from ceosim.api.server.session import create_session
from ceosim.domain.scenario.building import build_scenario
from ceosim.engine.errors import Refused
from ceosim.replays.run.run import Run
from novamind_api._operation import daily_scripts_main, main
from novamind_api._operation.sessions import Session


@pytest.fixture
def kit(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("NOVAMIND_")]:
        monkeypatch.delenv(name)
    write_kit(tmp_path / "kit")
    yield tmp_path / "kit"
    for folder in tmp_path.glob("*/sessions/*"):
        Session(folder).stop_server()


def operate(kit, *arguments, **variables):
    command = [sys.executable, "-S", kit / "novamind-operation", *arguments]  # -S: a Python without the engine
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | variables)
    return Finished(ran.returncode, ran.stdout, ran.stderr)


def new_session(base):
    return Session(base / "sessions" / create_session(base, build_scenario("standard", {}), "default", 1)["session_id"])


def test_a_session_starts_on_demand_survives_a_kill_and_ends_when_idle(kit):
    assert operate(kit, "query", "SELECT 1") == (
        1,
        "",
        f"Error: there is no session in {kit}. Start one with new-session.\n",
    )
    session = new_session(kit)
    assert operate(kit, "status").json.items() >= {"status": "created", "server_running": False, "seed": 1}.items()
    with ThreadPoolExecutor() as pool:
        calls = [("call", "set_prices", "--args", json.dumps({plan: 12})) for plan in "ABC"]
        assert all(pool.map(lambda call: operate(kit, *call).json["success"], calls))
    os.kill(operate(kit, "status").json["pid"], signal.SIGKILL)
    until(lambda: not session.server())
    assert operate(kit, "list-sessions").json["sessions"][0]["status"] == "stopped"

    week = operate(kit, "next-week", "Hold.", *FORECAST_WORDS, NOVAMIND_IDLE_SECONDS="0.7")
    assert week.out.startswith("=== Week 1 Dashboard (Day 7) ===\n") and "Prices: A=$12, B=$12, C=$12\n" in week.out
    until(lambda: not session.server())
    assert operate(kit, "stop").json == {"success": True, "message": "No server is running."}
    assert [
        (entry["type"], entry["day"], entry.get("rationale")) for entry in operate(kit, "history").json["history"]
    ] == [
        ("next_week", 7, "Hold."),
        ("next_week", 7, None),
    ]
    assert session.facts().items() >= {"current_day": 7, "status": "stopped", "scored": False}.items()


@contextmanager
def foreground(*command, **variables):
    """Yields the process and its first line of output."""
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, env=os.environ | variables) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.terminate()


def test_the_steps_of_the_originals_harness(kit, tmp_path, monkeypatch):
    base, saved = tmp_path / "workspace", tmp_path / "checkpoint.nmdb"
    created = operate(kit, "--base", base, "new-session", "--days", "497", NOVAMIND_SERVER_MODE="1").json
    assert list(created) == ["session_id", "seed", "total_days", "initial_cash", "workspace", "status"]
    world = base / "sessions" / created["session_id"] / "world.nmdb"
    shutil.copy2(kit / "novamind-operation", base)
    start = kit / "novamind-operation", "--base", base, "start-server", "--session", created["session_id"]
    with foreground(*start, NOVAMIND_SERVER_MODE="1") as (server, first_line):
        assert (first_line["pid"], first_line["status"]) == (server.pid, "running")
        monkeypatch.setenv("NOVAMIND_API_PORT", str(first_line["port"]))
        nm._client.next_week(**WEEK)
        shutil.copy2(world, saved)
        nm._client.next_week(**WEEK)
        nm.pricing.set_prices(A=50)

        shutil.copy2(saved, world)
        assert ask("GET", "/game-status")[1]["day"] == 14
        assert nm.query("SELECT * FROM service_day")["row_count"] == 14
        status = operate(base, "status").json
        assert (status["current_day"], status["total_days"], status["server_port"]) == (14, 497, first_line["port"])
        stopped = operate(kit, "--base", base, "stop-server", NOVAMIND_SERVER_MODE="1").json
        assert (stopped["stopped_pid"], server.wait()) == (server.pid, 0)
    assert list(world.parent.rglob("*.nmdb*")) == [world]
    with Run.open(world.parent / "run") as run:
        assert run.call("get_settings", {})["prices"]["A"] == 50


def price_in(session):
    with closing(HarnessGame(session)) as game:
        return game.send("get_settings", {}).data["prices"]["A"]


def test_a_session_follows_its_world_file_while_the_server_is_down(tmp_path):
    session = new_session(tmp_path)
    world = session.folder / "world.nmdb"
    at_start = world.read_bytes()
    with Run.open(session.folder / "run") as run:  # as a killed server leaves it: ahead of its export
        run.call("set_prices", {"A": 5})
    assert price_in(Session(shutil.copytree(session.folder, tmp_path / "copied"))) == 5
    shutil.rmtree(tmp_path / "copied" / "run")
    assert price_in(Session(tmp_path / "copied")) == 5

    for unsound in (b"", b"not a run", at_start[: len(at_start) // 2]):
        world.write_bytes(unsound)
        with pytest.raises(Refused, match=r"world\.nmdb cannot be restored"):
            price_in(session)
    world.unlink()
    assert price_in(session) == 5
    world.write_bytes(at_start)
    assert price_in(session) == 0
    with Run.open(session.folder / "replaced-1") as displaced:
        assert displaced.call("get_settings", {})["prices"]["A"] == 5


def test_ceosim_serve_keeps_a_scored_game_from_its_player(kit, cli, tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "ceosim.api.server.listening.wait_for_end",
        lambda game, signals: seen.append(operate(kit, "status", **game.environment).json),
    )
    assert cli("serve", tmp_path / "run", "--scored", "--days", 30).out.startswith("NOVAMIND_API_PORT=")
    assert cli("serve", tmp_path / "run", "--scored", "--json").json["scored"]
    assert [(status["scored"], status["total_days"], "seed" in status) for status in seen] == [(True, 30, False)] * 2
    with Run.open(tmp_path / "run") as run:
        assert run.history.scored and run.world.seed.bit_length() > 90
    assert "holds a game already" in cli("serve", tmp_path / "run", "--seed", 1).err
    new_run(tmp_path / "plain").close()
    assert "cannot become a scored one" in cli("serve", tmp_path / "plain", "--scored").err


def test_the_novamind_command_keeps_daily_scripts(tmp_path, capsys):
    (tmp_path / "cash.py").write_text("print(1)")
    with serving(new_run()):
        for arguments, shown in (
            (["register-daily-script", str(tmp_path / "cash.py")], {"registered": "cash.py"}),
            (["list-daily-scripts"], {"scripts": [{"name": "cash.py", "size": 8}]}),
            (["remove-daily-script", "cash.py"], {"removed": "cash.py"}),
        ):
            assert daily_scripts_main(arguments) == 0
            assert json.loads(capsys.readouterr().out).items() >= shown.items()


@pytest.fixture
def guest(tmp_path, capfd):
    """The command in this process, with a server named by the environment."""

    def call(*arguments):
        try:
            code = main([str(argument) for argument in arguments], kit=tmp_path)
        except SystemExit as usage:
            code = usage.code
        return Finished(code, *capfd.readouterr())

    with serving(new_run()):
        yield call


def test_outputs_and_exit_codes(guest):
    assert guest("query", "SELECT 1 AS a WHERE 0").out == '{"columns": ["a"], "rows": [], "row_count": 0}\n'
    assert guest("query", "SELECT 1 AS a").out.startswith('{\n  "columns": [\n')
    many = guest("query", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")
    assert many.json["row_count"] == 5000 and "5,000" in many.err
    assert guest("query", "SELECT nope").err.startswith("Error: no such column: nope")
    refused = guest("call", "set_prices", "--args", '{"A": 0}')
    assert (refused.code, json.loads(refused.out)["success"], json.loads(refused.out)["data"]) == (1, False, None)
    assert guest("next-week", " ", *FORECAST_WORDS) == (1, "", "Error: rationale is blank.\n")
    for usage in (
        ["next-week"],
        ["next-week", "Why.", *FORECAST_WORDS[1:], "1,000"],
        ["next-day", "--weeks"],
        ["nope"],
    ):
        assert guest(*usage).code == 2
    assert "(Day 1)" in guest("next-day").out
    for _ in range(2):
        assert "(Day 8)" in guest("next-week", "--request-id", "w", "-5% off.", *FORECAST_WORDS).out
    assert guest("request-status", "w").json["response"]["day"] == 8
    assert "(Day 8)" in guest("resume").out
    assert guest("history").out == '{"history": [], "count": 0}\n'
    assert "message" in guest("stop").json
    assert guest("status").json["current_day"] == 8


def test_scripts_get_the_game_their_arguments_and_a_time_limit(guest, tmp_path, monkeypatch):
    script = tmp_path / "elsewhere" / "look.py"
    script.parent.mkdir()
    script.write_text(
        "import os, sys, novamind_api as nm\nprint(nm.vars.cash, os.getcwd(), *sys.argv[1:])\nsys.exit('no')"
    )
    assert guest("python", script, "a", "--b") == (1, f"1000000.0 {tmp_path} a --b\n", "no\n")
    assert guest("python-c", "raise SystemExit(3)").code == 3
    assert guest("python", "missing.py") == (1, "", "Error: there is no script missing.py.\n")
    monkeypatch.setenv("NOVAMIND_TIME_LIMIT", "0.2")
    assert guest("python-c", "while True: pass") == (
        1,
        "",
        "Error: the script was stopped at the time limit of 0.2 s.\n",
    )
