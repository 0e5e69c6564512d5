"""What `make test-lowest` runs besides a cut of the suite: a short use of each library that the cut does not reach."""

import sys
import tomllib
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client
from packaging.requirements import Requirement
from packaging.version import Version

from ceosim.api import Simulation

PROJECT = Path(__file__).parents[2]
TRAINERS = ("openenv", "trl", "verifiers")  # each is tested in an environment of its own


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_library_is_at_its_lower_bound():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    extras = [needs for extra, needs in project["optional-dependencies"].items() if extra not in TRAINERS]
    requirements = map(Requirement, chain(project["dependencies"], *extras))
    bounds = {
        each.name: Version(part.version) for each in requirements for part in each.specifier if part.operator == ">="
    }
    assert {name: Version(version(name)) for name in bounds} == bounds


def test_a_run_is_queried_and_drawn(cli):
    cash = cli("run", "--days", 30, "--out", "run", "--json").json["cash"]
    rows = cli("query", "run", "SELECT ROUND(SUM(amount), 2) AS cash FROM ledger", "--json").json["rows"]
    assert rows == [{"cash": cash}]
    assert cli("report", "run", "--out", "report.html").code == 0
    assert "<svg" in Path("report.html").read_text()


def test_agents_are_ranked(cli):
    Path("a.csv").write_text("agent,seed,cash\n" + "".join(f"a,{n},{n}\nb,{n},{99 + n * n}\n" for n in range(1, 9)))
    assert cli("leaderboard", "a.csv", "--html", "board.html").code == 0
    assert "<svg" in Path("board.html").read_text()


def test_a_search_plays_its_trials(cli):
    result = cli("tune", "--days", 3, "--seeds", 1, "--held-out", "8-9", "--trials", 12, "--json").json
    assert len(result["trials"]) == 12


def test_answers_are_held_against_their_references(cli):
    names = "cases.toml", "answers.jsonl", "ratings.csv"
    cases, answers, ratings = (PROJECT / "examples" / "cases" / f"made-up-{name}" for name in names)
    shown = cli("cases", "results", ratings, "--cases", cases, "--answers", answers).out
    assert "ROUGE" in shown and "BLEU" in shown


def test_an_mcp_client_uses_a_tool():
    Simulation.create("run", days=7).close()
    arguments = ["-c", "from ceosim.api.cli import main; main()", "mcp", "run"]

    async def set_a_price():
        server = stdio_client(StdioServerParameters(command=sys.executable, args=arguments), sys.__stderr__)
        async with Client(server) as client:
            await client.call_tool("set_prices", {"A": 17})

    anyio.run(set_a_price)
    with Simulation.open("run", read_only=True) as sim:
        assert sim.analytics.get_settings()["prices"]["A"] == 17
