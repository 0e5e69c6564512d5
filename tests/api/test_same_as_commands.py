import asyncio
import json
import subprocess
import sys

import pytest
from case_samples import case, write_jsonl

from ceosim import api
from ceosim.api import Refused, Simulation
from ceosim.replays.evaluation.cases.case import Case, Origin
from ceosim.replays.evaluation.cases.judge import solver_prompt


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_importing_the_api_loads_none_of_it_and_yet_lists_all_of_it():
    program = "import sys, ceosim.api as api; print(sum(name.startswith('ceosim.') for name in sys.modules), *dir(api))"
    loaded, *names = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert loaded == "1"
    assert set(api.__all__) <= set(names)


def test_a_plan_is_run_to_its_own_horizon_and_verifies_as_the_commands_say(cli):
    with api.run("baseline", days=9) as first:
        first.export("files", "plan")
    with api.run("files/plan.json", "again") as again:
        assert (again.day, again.outcome) == (9, "horizon")
        assert again.digest == cli("run", "--agent", "files/plan.json", "--json").json["digest"]
    assert api.verify("again") == cli("replay", "again", "--json").json
    assert api.recover("again", "copy") == {
        "run": "copy",
        "day": 9,
        "entries": again._run.log.head.position + 1,
        "damage": None,
    }


def test_a_scenarios_figures_are_the_commands_and_can_be_given_back_as_changes(cli):
    shown = cli("scenario", "competitor", "--scenario", "hard", "--json").json
    figures = api.scenario_figures("competitor", scenario="hard")
    assert (json.loads(json.dumps(figures)), list(api.scenario_presets())) == (shown["figures"], shown["presets"])
    assert api.scenario_figures("competitor", changes=figures) == figures != api.scenario_figures("competitor")
    api.scenario_presets()["hard"].clear()
    assert api.scenario_figures("competitor", scenario="hard") == figures


@pytest.mark.parametrize("path", [None, "child"])
def test_a_branch_takes_changes_and_shocks_and_a_bad_one_leaves_nothing(path, tmp_path):
    sim = api.run("idle", days=9)
    with pytest.raises(Refused, match="the day of a shock"):
        sim.branch(3, path, shocks={2: 0.1})
    assert not any(tmp_path.iterdir())
    with sim.branch(3, path, changes={"discovery.cost": 7}, shocks={5: 0.1}) as child:
        cash = child.cash
        child.market.research_market()
        assert child.cash == pytest.approx(cash - 7)
        child.step(6)
        assert child.truth(5, group="S1")[0]["competitor_launch"] == 0.1
        assert api.verify(child)["verified"]


def test_a_served_folder_is_carried_on_but_never_made_into_another_game():
    with api.serve("run", days=5, seed=3) as environment:
        assert list(environment) == ["NOVAMIND_API_PORT"]
    for options, cause in [({"days": 9}, "holds a game already"), ({"scored": True}, "cannot become a scored one")]:
        with pytest.raises(Refused, match=cause), api.serve("run", **options):
            pass
    with api.serve("run"), Simulation.open("run", read_only=True) as watched:
        assert watched.digest == Simulation.create(days=5, seed=3).digest


def test_a_model_answers_cases_inside_a_notebooks_event_loop(tmp_path):
    cases, told = write_jsonl(tmp_path / "cases.jsonl", [case()]), []

    async def cell():
        return api.cases.answer(cases, model="none/none", out="a.jsonl", on_progress=lambda *count: told.append(count))

    assert list(asyncio.run(cell())["failed"]) == api.cases.check(cases)["kept"]
    assert told == [(1, 1)]


def test_a_solver_is_told_of_the_tools_under_its_cases_rule_set():
    def prompt(**origin):
        return solver_prompt(Case("c", "product", "What now?", (), origin=Origin("run", 0, **origin))).system

    without_the_run = prompt()
    Simulation.create("run", rules="2026-11").close()
    assert prompt() == prompt(rules="2026-11") != prompt(rules="standard") == without_the_run


def test_a_branch_stands_where_the_command_says(cli):
    api.run("baseline", "parent", days=9).close()
    printed = cli("branch", "parent", "--day", 7, "--out", "child", "--shock", "8=0.1", "--json").json
    assert printed | {"verified": True, "difference": None} == api.verify("child") | {"parent": "parent"}
