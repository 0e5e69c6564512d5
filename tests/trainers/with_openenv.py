"""The OpenEnv server, started as its users start it and driven by the library's own client."""

import asyncio
import re
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from openenv import GenericEnvClient
from scripted_turns import END_WEEK, QUERY, played_directly, set_price

from ceosim.api import Refused, Simulation, Situation
from ceosim.api.training.openenv_server import create_app

COMMAND = [sys.executable, "-m", "ceosim.api.training.openenv_server"]
PAGE = (Path(__file__).parents[2] / "docs/trainers.md").read_text()


@contextmanager
def started(*arguments):
    with subprocess.Popen([*COMMAND, "--port", "0", *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            process.url = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server():
    with started("--weeks", "2", "--reward", "advantage", "--sessions", "16") as process:
        yield process


@pytest.fixture
def client(server):
    with GenericEnvClient(base_url=server.url, message_timeout_s=300).sync() as connected:
        yield connected


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == psutil.CONN_LISTEN]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_sessions_at_once_each_get_what_the_text_environment_gives(server):
    situations = [{"kind": "growth"}, {"kind": "growth", "held_out": True}, {"kind": "overload", "seed": 2}]
    plays = [(fields, [[QUERY, set_price(price)], END_WEEK, END_WEEK]) for fields in situations for price in (9, 9, 30)]

    async def play(client, situation, turns):
        return [await client.reset(situation=situation)] + [await client.step({"tool_calls": turn}) for turn in turns]

    async def play_all():
        async with AsyncExitStack() as stack:
            clients = [GenericEnvClient(base_url=server.url, message_timeout_s=300) for _ in plays]
            for client in clients:
                await stack.enter_async_context(client)
            return await asyncio.gather(*(play(client, *each) for client, each in zip(clients, plays, strict=True)))

    totals = set()
    for (fields, turns), (first, *results) in zip(plays, asyncio.run(play_all()), strict=True):
        opening, steps, total = played_directly(Situation(**fields), turns, weeks=2, reward="advantage")
        assert (first.observation["messages"], first.observation["tools"]) == (opening.messages, opening.tools)
        for result, step in zip(results, steps, strict=True):
            assert (result.reward, result.done) == (step.reward, step.done)
            assert all(result.observation[name] == getattr(step, name) for name in ("messages", "restart", "ending"))
        assert results[1].observation["restart"] and results[2].observation["ending"] == "cut_off"
        totals.add(total)
    assert len(totals) == 6


@pytest.mark.parametrize(
    "calls", [None, "some text", 7, [{"name": "nothing"}], {"name": "set_prices", "arguments": "{"}, [[]]]
)
def test_a_malformed_call_is_answered(client, calls):
    client.reset(seed=1)
    result = client.step({"tool_calls": calls})
    assert re.match("Error: |That called no tool", result.observation["messages"][0]["content"])
    assert not result.done


def test_the_state_does_not_tell_the_seed(client):
    client.reset(seed=987654321, episode_id="first")
    client.step({"tool_calls": QUERY})
    assert client.state() == {"episode_id": "first", "step_count": 1}


def test_a_client_cannot_name_a_file(client, tmp_path):
    run, scenario = str(tmp_path / "run"), tmp_path / "scenario.toml"
    Simulation.create(run, days=7).close()
    scenario.write_text("cash = 5\n")
    opening = client.reset(seed=1).observation["messages"]
    for arguments, cause in [
        ({"start": run}, "argument of reset"),
        ({"scenario": str(scenario)}, "argument of reset"),
        ({"situation": run}, "a situation is an object"),
        ({"situation": {"kind": run}}, "kind of situation"),
        ({"situation": {"path": run}}, "field of a situation"),
        ({"seed": run}, "seed"),
        ({"seed": 1, "situation": {}}, "a seed of its own"),
    ]:
        with pytest.raises(RuntimeError, match=cause):
            client.reset(**arguments)
    for tool in ("save", "python_exec"):
        answer = client.step({"tool_calls": {"name": tool, "arguments": {"path": str(tmp_path / "copy")}}})
        assert answer.observation["messages"][0]["content"].startswith("Error: ")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "scenario.toml"]
    assert client.reset(seed=1).observation["messages"] == opening


def test_the_plain_routes_describe_the_game_and_refuse_a_step_without_a_session(server):
    assert httpx.get(f"{server.url}/metadata").json()["name"] == "ceosim"
    assert "tool_calls" in httpx.get(f"{server.url}/schema").json()["action"]["properties"]
    answer = httpx.post(f"{server.url}/step", json={"action": {"tool_calls": END_WEEK}})
    assert (answer.status_code, answer.json()) == (400, {"detail": "no episode has begun. Call reset first."})


@pytest.mark.parametrize("options", [{"rules": "softened"}, {"weeks": 0}, {"sessions": 0}])
def test_a_bad_option_is_refused_before_anything_is_served(options):
    with pytest.raises(Refused):
        create_app(**options)


def test_the_pages_example_runs(server):
    (program,) = [block for block in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if "openenv" in block]
    exec(program.replace("http://127.0.0.1:8000", server.url), names := {})
    assert names["result"].done and names["total"] != 0
