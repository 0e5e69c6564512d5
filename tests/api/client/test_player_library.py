import inspect
import os
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from served_games import WEEK, new_run, serving

import novamind_api as nm
from ceosim.api import Simulation
from ceosim.domain.catalog import TOOLS
from ceosim.domain.notes.scripts import MAX_KEPT
from ceosim.engine.errors import Refused
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    with serving(new_run(), socket_path=tmp_path_factory.mktemp("s") / "game") as served:
        yield served


def test_the_library_has_every_tool_with_the_arguments_of_its_definition():
    defined = {
        (tool.module, name): [
            (field.encode_name, inspect.Parameter.empty if field.required else field.default)
            for field in msgspec.structs.fields(tool)
        ]
        for name, tool in TOOLS.items()
        if tool.module
    }
    offered = {
        (module, name): [(each.name, each.default) for each in inspect.signature(function).parameters.values()]
        for module in nm.__all__
        if inspect.ismodule(getattr(nm, module))
        for name, function in vars(getattr(nm, module)).items()
        if hasattr(function, "__wrapped__")
    }
    assert offered == defined


def test_numpy_values_pass_and_keys_come_back_as_text(game):
    assert nm.pricing.set_model_tiers(np.int64(2), C=3.0)["current"] == {"A": 2, "B": 1, "C": 3}
    assert nm.pricing.set_promotion(by_customer={np.int64(5): np.float32(1.5)})["by_customer"] == {"5": 1.5}


def test_wrong_names_get_the_nearest_right_one(game):
    with pytest.raises(AttributeError, match=r"novamind_api\.marketing\.set_daily_spend"):
        nm.pricing.set_daily_spend(operations=1)
    with pytest.raises(TypeError, match="Did you mean 'operations'"):
        nm.marketing.set_daily_spend(operation=1)
    assert not hasattr(nm, "next_week")


def test_an_error_says_whether_the_request_may_have_taken_effect(game, tmp_path, monkeypatch):
    def outcome(attempt):
        with pytest.raises(nm.NovaMindAPIError) as raised:
            attempt()
        return raised.value.outcome, bool(raised.value.request_id)

    assert outcome(lambda: nm.pricing.set_prices(A=-1)) == ("failed", True)
    assert outcome(lambda: nm._client.next_week()) == ("rejected", True)
    monkeypatch.setenv("NOVAMIND_API_SOCKET", str(tmp_path / "gone"))
    assert outcome(lambda: nm.pricing.set_prices(A=1)) == ("unknown", True)


def test_an_uncaught_refusal_is_one_line_and_the_library_loads_nothing_from_outside():
    code = (
        "import sys; before = set(sys.modules); import novamind_api._operation, novamind_api as nm;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names); nm.query('')"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NOVAMIND_")}
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert (ran.returncode, ran.stdout) == (1, "novamind_api\n")
    assert ran.stderr.startswith("NovaMindAPIError: NOVAMIND_API_PORT is not set") and ran.stderr.count("\n") == 1


def test_kept_code_runs_on_the_players_side_and_never_in_a_replay(tmp_path):
    mark = tmp_path / "mark"
    code = f"import os; open({str(mark)!r}, 'a').write('x'); print(nm.vars.current_day, os.getpid() == {os.getpid()})"
    with serving(new_run(tmp_path / "run")):
        nm.scripts.register_script("day", code)
        nm.scripts.register_daily_calculation("day", code)
        nm.scripts.register_daily_calculation("long", "print('y' * 600); 1 / 0")
    with serving(Run.open(tmp_path / "run")):
        assert nm.scripts.list_scripts() == {"scripts": [{"name": "day", "size": len(code)}]}
        assert nm.scripts.run_script("day") == {"stdout": "0 False\n", "stderr": "", "exit_code": 0, "timed_out": False}
        fault = "ZeroDivisionError: division by zero\n".ljust(500, "y")
        block = f"\n\n--- Weekly Calculations ---\n[day]\n7 False\n[long]\n{fault}\n\n--- Inbox ---\n"
        assert block in nm._client.next_week(**WEEK, request_id="week")["dashboard"]
        nm._client.next_week(**WEEK, request_id="week")
        assert nm.scripts.delete_script("day") == nm.scripts.remove_daily_calculation("day") == {"removed": "day"}
        assert [each["name"] for each in nm.scripts.list_daily_calculations()["calculations"]] == ["long"]
        with pytest.raises(nm.NovaMindAPIError, match="unknown script 'day'"):
            nm.scripts.run_script("day")
    with Run.open(tmp_path / "run") as run, new_run() as without_code:
        assert first_difference(run.history) is None
        without_code.step(7)
        assert run.world.digest() == without_code.world.digest()
    assert mark.read_text() == "xx"


def test_code_is_stopped_at_the_time_limit(game, monkeypatch):
    monkeypatch.setenv("NOVAMIND_TIME_LIMIT", "0.2")
    ran = nm.scripts.python_exec("while True: pass")
    assert (ran["timed_out"], ran["exit_code"], ran["stderr"]) == (True, None, "Stopped at the time limit of 0.2 s.\n")


def test_a_simulation_runs_kept_code_and_its_branches_keep_their_own():
    with Simulation.create() as game:
        game.call("register_script", name="rows", code="print(query('SELECT * FROM ledger')['row_count'])")
        with game.branch() as branch:
            game.call("delete_script", name="rows")
            assert branch.call("run_script", name="rows")["stdout"] == "1\n"
        for number in range(MAX_KEPT):
            game.call("register_script", name=str(number), code="")
        with pytest.raises(Refused, match=f"limit is {MAX_KEPT}"):
            game.call("register_script", name="one more", code="")


def test_the_engine_raises_the_error_class_that_a_program_imports(monkeypatch):
    from ceosim.api import Simulation, client

    assert client.NovaMindAPIError is nm.NovaMindAPIError
    monkeypatch.setenv("NOVAMIND_TIME_LIMIT", "soon")
    with Simulation.create() as sim, pytest.raises(nm.NovaMindAPIError, match="number of seconds"):
        sim.call("python_exec", code="")
