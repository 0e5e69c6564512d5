import json
import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from served_games import ask, new_run, pointed_at, serving

import novamind_api as nm
from ceosim.api.server import create_scored_run
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.run.run import Run


def test_every_line_on_stderr_is_json_with_the_run_the_day_and_the_request(cli, tmp_path, monkeypatch):
    def play(game, signals):
        with pointed_at(game):
            nm._client.next_day(days=3, request_id="first")
        print("Something else.", file=sys.stderr)

    monkeypatch.setattr("ceosim.api.server.listening.wait_for_end", play)
    finished = cli("--log-format", "json", "serve", tmp_path / "exam", "--scored")
    *lines, printed = (line for line in map(json.loads, finished.err.splitlines()) if line["level"] != "warning")
    assert [(line["event"], line["run"], line["day"], line["request_id"]) for line in lines] == [
        ("handled a call", "exam", 0, "first"),
        ("played a step", "exam", 3, "first"),
        ("answered a request", "exam", 3, "first"),
    ]
    assert printed["event"] == "Something else."


def test_a_refused_command_is_a_json_line_too_and_the_next_command_is_quiet(cli, tmp_path):
    refused = cli("status", tmp_path, "--log-format", "json")
    assert (refused.code, json.loads(refused.err)["level"]) == (1, "error")
    assert cli("status", tmp_path).err == f"Error: {json.loads(refused.err)['event']}\n"


def test_requests_at_once_each_keep_their_own_id(caplog):
    caplog.set_level(logging.DEBUG, "ceosim")
    with serving(new_run()), ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: nm._client.next_day(request_id=f"step {number}"), range(6)))
    facts = [record.facts for record in caplog.records]
    called = {line["day"] + 1: line["request_id"] for line in facts if line["event"] == "handled a call"}
    assert called == {line["day"]: line["request_id"] for line in facts if line["event"] == "played a step"}
    assert len(set(called.values())) == 6


@pytest.mark.parametrize("scored", [True, False])
def test_a_failure_is_logged_under_its_id_and_without_its_message_if_the_game_is_scored(scored, caplog, monkeypatch):
    def fail(run, *_):
        raise ValueError(f"the seed is {run.world.seed}")

    monkeypatch.setattr(Run, "query", fail)
    run = create_scored_run(build_scenario("standard", {}), None) if scored else new_run()
    with serving(run):
        secret = f"the seed is {run.world.seed}"
        status, body = ask("POST", "/query", {"sql": "SELECT 1"})
    failure = caplog.records[-1].facts
    assert (status, failure["request_id"], failure["error"]) == (500, body["request_id"], "ValueError")
    assert (secret in caplog.text) is not scored
