import json
import re
import shlex
import subprocess
import sys

import pytest
from served_games import new_run, serving

from ceosim.api.kit import write_kit
from ceosim.domain.catalog import TOOLS
from ceosim.domain.notes.scripts import CODE_RUNNERS
from ceosim.engine.errors import Refused
from ceosim.replays.run.run import Run
from novamind_api._operation import main


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    write_kit(folder)
    return folder / "docs"


def test_the_manuals_cover_every_tool_and_table_and_name_the_keys_that_come_back(docs):
    assert {file.stem for file in docs.glob("*.md")} == {
        *("simulator-instructions", "tools-reference", "tables-reference", "cli-reference", "cli")
    }
    entries = {entry["name"]: entry for file in docs.glob("api/*.json") for entry in json.loads(file.read_bytes())}
    in_order = [entries.pop(name) for name, tool in TOOLS.items() if tool.module]
    assert not entries
    with new_run() as run:
        for entry in in_order:
            assert set(entry) >= {"python_call", "category", "description", "parameters", "inputSchema", "impact"}
            assert set(entry["example_call"]["arguments"]) <= set(entry["parameters"])
            if entry["name"] not in (
                *CODE_RUNNERS,
                "send_enterprise_deal",
                "reject_enterprise_deal",
                "research_market",
            ):
                result = run.call(entry["name"], entry["example_call"]["arguments"])
                assert set() < set(entry["output_schema"]["properties"]) <= set(result), entry["name"]
        tables = [json.loads(file.read_bytes()) for file in docs.glob("tables/*.json")]
        assert len(tables) == 19
        for table in tables:
            assert list(table["columns"]) == run.query(f"SELECT * FROM {table['table']}")["columns"]


def test_the_commands_manual_has_no_doubled_percent_sign(docs):
    assert "(95%)" in (docs / "cli-reference.md").read_text()


def test_the_commands_in_the_instructions_work(docs, capfd):
    lines = re.findall(r"^\./novamind-operation (.*)", (docs / "simulator-instructions.md").read_text(), re.MULTILINE)
    with serving(new_run()):
        assert [main(shlex.split(line), kit=docs.parent) for line in lines] == [0, 0, 0]
    assert "Prices: A=$10, B=$20, C=$40" in capfd.readouterr().out


def test_a_kit_overwrites_nothing_unless_told_to(cli, tmp_path):
    assert cli("kit", tmp_path).code == cli("kit", tmp_path).code == 0
    (tmp_path / "docs" / "cli.md").write_text("My notes")
    assert "cli.md exists" in cli("kit", tmp_path).err
    assert (tmp_path / "docs" / "cli.md").read_text() == "My notes"
    assert str(tmp_path / "docs" / "cli.md") in cli("kit", tmp_path, "--replace", "--json").json["files"]
    assert "next-week" in (tmp_path / "docs" / "cli.md").read_text()
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "docs").symlink_to(tmp_path / "docs")
    with pytest.raises(Refused, match="leads out"):
        write_kit(tmp_path / "linked", replace=True)


def test_a_kit_for_a_rule_set_describes_it_and_starts_its_games(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("NOVAMIND_RULES", raising=False)
    assert cli("kit", tmp_path, "--rules", "2026-11").code == 0
    assert "a tier from 1 to 10" in (tmp_path / "docs" / "tools-reference.md").read_text()
    subprocess.run([sys.executable, "novamind-operation", "new-session"], cwd=tmp_path, check=True, timeout=120)
    [log] = tmp_path.rglob("log.sqlite")
    with Run.open(log.parent, writable=False) as run:
        assert run.world.scenario.rules == "2026-11"
