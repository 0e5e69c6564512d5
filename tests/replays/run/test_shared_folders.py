"""Runs that a process may only read, runs that a forked child inherits, and outputs on a full disk."""

import gc
import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from forks import start_child

from ceosim.api import Refused, Simulation
from ceosim.api.cli import main
from ceosim.replays.evaluation.results.from_csv import read_results
from ceosim.replays.evaluation.results.growing_file import open_results

resource = pytest.importorskip("resource", reason="these tests fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

NOBODY = 65534


def succeeds(child):
    return os.waitpid(child, 0)[1] == 0


def test_a_forked_child_may_read_and_branch_but_not_write_and_its_closing_harms_nothing(tmp_path):
    def inherit():
        for write in (sim.step, lambda: sim.pricing.set_prices(A=9)):
            with pytest.raises(Refused, match=r"already has a writer.*forked"):
                write()
        sim.branch().step(2)
        sim.close()
        gc.collect()

    with Simulation.create(tmp_path / "run") as sim, Simulation.create() as undisturbed:
        sim.step(3)
        assert succeeds(start_child(inherit))
        with pytest.raises(Refused, match="already has a writer"):
            Simulation.open(tmp_path / "run")
        sim.step(2)
        undisturbed.step(5)
        with Simulation.open(tmp_path / "run", read_only=True) as saved:
            assert saved.digest == undisturbed.digest


def test_a_child_can_take_over_once_its_parent_has_closed_the_run(tmp_path):
    reading, writing = os.pipe()

    def take_over():
        os.read(reading, 1)
        Simulation.open(tmp_path / "run").step(2)  # and ends without closing it

    with Simulation.create(tmp_path / "run") as sim:
        sim.step(3)
        child = start_child(take_over)
        sim.step(1)
    os.write(writing, b".")
    assert succeeds(child)
    with Simulation.open(tmp_path / "run") as sim:
        assert sim.day == 6


@pytest.fixture
def archived():
    """A closed run, in a place that other users can reach, which pytest's own folders are not."""
    place = Path(tempfile.mkdtemp())
    place.chmod(0o777)
    with Simulation.create(place / "run", days=8) as sim:
        sim.step(3)
    yield place / "run"
    (place / "run").chmod(0o755)
    shutil.rmtree(place)


@contextmanager
def protected(run):
    """Root ignores permissions, so it acts as another user meanwhile."""
    user = os.geteuid()
    modes = {path: path.stat().st_mode for path in (run, *run.iterdir())}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.parametrize(
    "command",
    [
        ["status"],
        ["log"],
        ["replay"],
        ["leaderboard"],
        ["query", "SELECT COUNT(*) FROM ledger"],
        ["do", "get_cost_info()"],
        ["whatif", "--day", "1", "--do", "set_prices(A=9)", "--workers", "1"],
        ["export", "--out", "out"],
        ["branch", "--out", "out"],
        ["recover", "--out", "out"],
    ],
    ids=lambda command: command[0],
)
def test_a_run_in_a_read_only_folder_reads_as_any_other(archived, cli, monkeypatch, command):
    monkeypatch.chdir(archived.parent)
    usual = cli(command[0], archived, *command[1:])  # this also loads the code, which another user may not reach
    shutil.rmtree("out", ignore_errors=True)
    (archived / "tables.sqlite").unlink(missing_ok=True)
    with protected(archived):
        finished = cli(command[0], archived, *command[1:])
    assert (finished.code, finished.out) == (0, usual.out), finished.err


def test_writing_to_a_read_only_folder_is_refused(archived, cli):
    cli("export", archived, "--out", archived.parent / "out")
    with protected(archived):
        with pytest.raises(Refused, match="is read-only, so it cannot be played on"):
            Simulation.open(archived)
        with pytest.raises(Refused, match="is read-only"):
            Simulation.create(archived / "inner")
        assert "is read-only" in cli("export", archived, "--out", archived / "out").err


def test_a_reader_without_rights_follows_what_the_owner_adds(archived):
    with protected(archived):
        reader = Simulation.open(archived, read_only=True)
    with reader:
        with Simulation.open(archived) as owner:
            owner.step(5)
        reader._run.log.refresh()
        assert [entry.day for entry in reader._run.log.entries()][-1] == 8


@contextmanager
def disk_full_at(size):
    """For use in a child. Python would store half of the bytecode of any module that it imported meanwhile."""
    sys.dont_write_bytecode = True
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("out_exists", [False, True])
@pytest.mark.parametrize(
    "command",
    [["export", "run", "--out"], ["branch", "run", "--out"], ["new"], ["contest", "create"]],
    ids=lambda command: command[0],
)
def test_a_full_disk_leaves_nothing_and_the_same_command_then_works(tmp_path, monkeypatch, capsys, command, out_exists):
    monkeypatch.chdir(tmp_path)
    Simulation.create("run").close()
    if out_exists:
        Path("out").mkdir()

    def fail():
        with Simulation.open("run", read_only=True), disk_full_at(100):  # the reader makes the run's journal
            assert main([*command, "out"]) == 1
        assert re.search(r"\bout\b", capsys.readouterr().err)

    assert succeeds(start_child(fail))
    assert {str(path) for path in Path().rglob("*") if path.parts[0] != "run"} == ({"out"} if out_exists else set())
    assert main([*command, "out"]) == 0


def test_a_full_disk_leaves_no_half_row_of_results(tmp_path):
    def fail():
        with open_results(tmp_path / "a.csv") as results:
            results.add({"agent": "a", "final_cash": 1})
            with disk_full_at(results.path.stat().st_size + 10), pytest.raises(OSError, match=r"a\.csv"):
                results.add({"agent": "b", "final_cash": 1234567})

    assert succeeds(start_child(fail))
    assert [result.agent for result in read_results(tmp_path / "a.csv")] == ["a"]
