import re
from pathlib import Path

from stub_provider import call, stub_provider

import ceosim.api as api
from ceosim.api.cli import COMMANDS
from ceosim.domain.notes.journal import NextWeek

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_the_pages_examples_run_as_one_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "inspect"))
    monkeypatch.setenv("STUB_API_KEY", "made-up-key")
    program = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
    with stub_provider() as provider:
        monkeypatch.setenv("STUB_BASE_URL", provider.url)
        provider.replies = [call("next_week", **NextWeek.example)]
        exec(program.replace("openai/gpt-5", "openai-api/stub/scripted"), names := {"__name__": "page"})

    assert len(names["usage"]) > 5000
    assert names["leads"]["fields.subscribed"].sum() == names["days"]["sign_ups"].sum() > 0
    assert names["story"][0]["text"].startswith("Arrived as a lead in S1")
    assert (names["calm"].outcome, names["played"]["ending"]) == ("horizon", "horizon")
    assert list(names["standings"]["team"]) == ["Shopkeepers"]
    with api.Simulation.open("runs/served", read_only=True) as served:
        assert served.dashboard["config"]["prices"]["A"] == 12


def test_the_page_names_every_command_and_every_function():
    commands = [name for group in COMMANDS.values() for name in group]
    functions = [name for name in (*api.__all__, *api.cases.__all__, *api.contest.__all__) if name.islower()]
    assert [name for name in (*commands, *functions) if not re.search(rf"[`.]{name}[`(]", PAGE)] == []
