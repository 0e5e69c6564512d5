"""Where commands write: a bad path is refused before the work, and a saved run is whole or absent."""

from pathlib import Path

import pytest

from ceosim.api import Simulation
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.engine.store.log import EventLog, Kind, MemoryLog
from ceosim.replays.output import pages

WHAT_IF = ("whatif", "run", "--day", 2, "--do", "set_prices(A=9)", "--workers", 1)
BRANCH = ("branch", "run", "--day", 2, "--set", "leads.cost=3")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Simulation.create("run", days=6) as sim:
        sim.step(6)
    Path("mine.txt").write_text("mine")
    pages.write_page(Path("review.html"), pages.page("Blind review"))


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("review.html", "another kind of page"),
        ("mine.txt", "not a ceosim page"),
        ("mine.txt/page.html", "is not a folder"),
        ("run", "is a folder"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        ("leaderboard", "run", "--out", "new.csv", "--html"),
        ("sweep", "--out", "new.csv", "--html"),
        ("audit", "missing.csv", "--html"),
        ("report", "run", "--out"),
    ],
)
def test_a_page_that_cannot_be_written_is_refused_before_the_work(cli, command, path, cause):
    before = {file: file.read_bytes() for file in Path().iterdir() if file.is_file()}
    assert cause in cli(*command, path).err
    assert {file: file.read_bytes() for file in Path().iterdir() if file.is_file()} == before


def test_the_other_outputs_of_boards_and_sweeps_are_checked_first(cli):
    for command in (("leaderboard", "run"), ("sweep",)):
        assert "both name" in cli(*command, "--out", "same", "--html", "same").err
    assert "not a leaderboard" in cli("leaderboard", "missing.csv", "--out", "mine.txt").err
    Path("review.html").rename("new-ablations.html")
    assert "another kind of page" in cli("sweep", "--ablations", "--out", "new.csv").err
    assert not Path("new.csv").exists()


@pytest.mark.parametrize(("path", "cause"), [("run", "never overwritten"), ("mine.txt/new", "not a folder")])
def test_a_what_if_checks_its_folder_before_it_plays(cli, monkeypatch, path, cause):
    monkeypatch.setattr("ceosim.replays.whatif.question.play_under_recording", interrupt)
    assert cause in cli(*WHAT_IF, "--out", path).err


@pytest.mark.parametrize("moment", ["playing", "writing"])
@pytest.mark.parametrize(("command", "last_day"), [(WHAT_IF, 6), ((*WHAT_IF, "--agent", "idle"), 6), (BRANCH, 2)])
def test_an_interrupted_save_leaves_no_run_and_can_be_repeated(cli, monkeypatch, command, last_day, moment):
    append, entries = EventLog.append, MemoryLog.entries

    def append_until_interrupted(log, day, kind, *rest, **options):
        return interrupt() if day == 4 or kind == Kind.CHANGE else append(log, day, kind, *rest, **options)

    def entries_until_interrupted(log, *span):
        for entry in entries(log, *span):
            yield interrupt() if entry.day == 2 and Path("new").exists() else entry

    with monkeypatch.context() as patched:
        if moment == "playing":
            patched.setattr(EventLog, "append", append_until_interrupted)
        else:
            patched.setattr(MemoryLog, "entries", entries_until_interrupted)
        with pytest.raises(SystemExit, match="130"):
            cli(*command, "--out", "new")
    assert not Path("new", LOG_FILE).exists()
    assert cli(*command, "--out", "new").code == cli("replay", "new").code == 0
    with Simulation.open("new") as saved:
        assert saved.day == last_day
        assert saved.diff("run")["parting"]["day"] == 2
