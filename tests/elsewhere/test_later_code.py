"""The release's runs, under a copy of the source that has been changed as a later release might change it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from release.pinned import unpack

pytestmark = pytest.mark.elsewhere

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def source(tmp_path):
    for folder in ("engine", "domain", "replays", "api"):
        shutil.copytree(PROJECT / folder, tmp_path / "source" / "ceosim" / folder)
    return tmp_path / "source" / "ceosim"


def edit(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text(encoding="utf-8"), count=1)
    assert count, f"{file.name} no longer has {pattern}"
    file.write_text(text, encoding="utf-8")


def python(source, *arguments):
    environment = os.environ | {"PYTHONPATH": str(source.parent)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, cwd=PROJECT, capture_output=True, text=True, check=False)


def test_a_new_switch_and_new_fields_leave_the_releases_runs_verifying_and_playing_on(source):
    domain = source / "domain"
    edit(domain / "scenario/switches.py", r"\Z", "\n    moods_freeze: bool = False\n")
    edit(domain / "scenario/default.toml", r"\[switches\].*\n", r"\g<0>moods_freeze = false\n")
    edit(domain / "state/customer.py", r"    issue_age_days: ", r"    days_served: Int32\n\g<0>")
    edit(domain / "state/customer.py", r"    ad_yield: ", r"    patience: Byte\n\g<0>")  # which events hold too
    edit(domain / "state/business.py", r"    open_issues: ", r"    visits: int\n\g<0>")
    edit(domain / "state/agenda.py", r"    chatter_day: ", r"    anniversaries: int = 1\n\g<0>")
    edit(domain / "day/closing.py", r"    groups: Rows\[GroupDay\]\n", r"\g<0>    weather: str = 'fine'\n")
    counting = r"\1customer.days_served += 1\n\1if not scenario.switches.moods_freeze:\n    \g<0>"
    edit(domain / "customers/satisfaction.py", r"( +)customer\.satisfaction = ", counting)

    switched = "from ceosim.api import Simulation; Simulation.create(changes={'switches.moods_freeze': True}).step()"
    assert python(source, "-c", switched).returncode == 0, "the changed copy is not the code that runs"
    tests = ["tests/release/test_released_runs.py", "tests/release/test_released_files.py"]
    chosen = "verifies or opens or branches or what_ifs or sweep"
    finished = python(source, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests, "-k", chosen)
    assert finished.returncode == 0, finished.stdout[-3000:]


def test_an_edited_rule_is_refused_by_name_and_the_run_is_unharmed(source, tmp_path, cli):
    run = unpack("standard", tmp_path)
    edit(source / "domain/customers/reputation.py", r"max\(voices, 2\)", r"\g<0> + 1")
    for command in ("status", "step"):
        finished = python(source, "-c", "from ceosim.api.cli import main; raise SystemExit(main())", command, run)
        assert finished.returncode == 1
        assert "this ceosim's `standard` rules are not those that the run was played under" in finished.stderr
    assert cli("step", run).code == cli("replay", run).code == 0
