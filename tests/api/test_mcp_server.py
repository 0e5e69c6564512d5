import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from ceosim.api import Refused, Simulation
from ceosim.api.direct_tools import DirectTools
from ceosim.api.server import ServedGame
from ceosim.domain.catalog import TOOLS
from ceosim.domain.notes.journal import NextWeek
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.run.run import Run


def test_a_real_client_plays_a_week_over_stdio_and_its_code_runs_in_the_sandbox(bubblewrap, tmp_path):
    with Simulation.create(tmp_path / "run", seed=7, days=30) as sim:
        sim.step(7)
    arguments = ["-c", "from ceosim.api.cli import main; main()", "mcp", str(tmp_path / "run"), "--code-tools"]

    async def play():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:

            async def use(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return ("Error: " if result.is_error else "") + result.content[0].text

            assert "lasts 30 days" in client.instructions
            assert {tool.name for tool in (await client.list_tools()).tools} == {*TOOLS, "query"}
            assert json.loads(await use("set_prices", A=12))["updated"] == {"A": 12}
            assert (await use("set_prices", A=-1)).startswith("Error: set_prices: A")
            assert (await use("query", sql="SELECT c_max FROM customers")).startswith("Error: no such column")
            code = f"import os; print(nm.vars.current_day, os.path.exists({str(tmp_path)!r}))"
            assert json.loads(await use("python_exec", code=code))["stdout"] == "7 False\n"
            await use("register_daily_calculation", name="today", code="print(nm.vars.current_day)")
            dashboard = await use("next_week", **NextWeek.example)
            assert dashboard.startswith("=== Week 2 Dashboard (Day 14) ===")
            assert "[today]\n14\n" in dashboard

    anyio.run(play)
    with Simulation.open(tmp_path / "run") as sim:
        assert (sim.day, sim.dashboard["config"]["prices"]["A"]) == (14, 12)


def test_the_code_tools_are_absent_unless_asked_for():
    tools = DirectTools(ServedGame(Run.create(load_scenario("standard"), 1)))
    assert len(TOOLS.keys() - {spec.name for spec in tools.specs}) == 8
    with pytest.raises(Refused, match="unknown tool 'python_exec'"):
        tools.call("python_exec", {"code": ""})


def test_json_text_is_understood_where_an_argument_is_not_text():
    tools = DirectTools(ServedGame(Run.create(load_scenario("standard"), 1)))
    with pytest.raises(Refused, match="customer 9: not found"):
        tools.call("send_enterprise_deal", {"deals": '[[9, [["A", 18]]]]'})
    tools.call("set_promotion", {"by_group": '{"S1": 2}', "global_promotion": "1.5"})
    promotion = json.loads(tools.call("get_settings", {}))["promotion"]
    assert promotion["by_group"] == {"S1": 2}
    assert list(json.loads(tools.call("describe_tables", {"table_names": '["ledger"]'}))["tables"]) == ["ledger"]
    assert json.loads(tools.call("post_social_media", {"content": "[1, 2]"}))["content"] == "[1, 2]"
    with pytest.raises(Refused, match="by_group"):
        tools.call("set_promotion", {"by_group": '{"S1": '})


def test_direct_tools_and_episodes_load_nothing_of_the_shell():
    modules = "ceosim.api.cli.mcp, ceosim.api.cli.episode, ceosim.api.episodes.harnesses"
    code = f"import sys; sys.modules['ceosim.api.sandbox.player_shell'] = sys.modules['fcntl'] = None; import {modules}"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("scored", [False, True])
def test_a_new_game_has_a_secret_seed_only_if_it_is_scored(cli, tmp_path, monkeypatch, scored):
    monkeypatch.setattr("ceosim.api.mcp.serve_stdio", lambda tools, instructions: None)
    assert cli("mcp", tmp_path / "run", *["--scored"] * scored).code == 0
    with Run.open(tmp_path / "run") as run:
        assert (run.history.scored, run.world.seed != 42) == (scored, scored)
    assert cli("mcp", tmp_path / "run", "--code-tools", "--no-sandbox").code == scored
