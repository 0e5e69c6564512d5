"""Kills, full disks, second writers and damaged files. Every writer here is a fork, which is quick."""

import os
import random
import shutil
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from multiprocessing import get_context
from unittest.mock import patch

import pytest
from busy_game import new_game, play
from forks import forked
from killed_writers import (
    FREQUENT_SNAPSHOTS,
    SCRIPT,
    carry_on,
    get_ready,
    killed_writer,
    requests,
    stage_seconds,
)

from ceosim.domain.day.closing import DayClosed
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.disk_log import FORMAT_VERSION, LOG_FILE
from ceosim.engine.store.log import Kind
from ceosim.replays.run import days as days_module
from ceosim.replays.run.database import TABLES_FILE
from ceosim.replays.run.recovery import recover
from ceosim.replays.run.run import Run

resource = pytest.importorskip("resource", reason="these tests fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

KILLS = 200
CASH = "SELECT ROUND(SUM(amount), 2) AS cash FROM ledger"


@pytest.fixture
def forking(tmp_path, monkeypatch):
    """Call a function in a new process that is ready to play. A fork costs as much as its parent is large."""
    for name, value in FREQUENT_SNAPSHOTS.items():
        monkeypatch.setattr(days_module, name, value)
    with ProcessPoolExecutor(1, get_context("spawn"), get_ready, (tmp_path / "rehearsal",)) as small_process:
        yield lambda *call: small_process.submit(*call).result()


def test_a_killed_writer_loses_nothing_that_it_acknowledged(tmp_path, forking):
    final_digest = carry_on(tmp_path / "unbroken")
    with Run.open(tmp_path / "unbroken") as unbroken:
        digests = [unbroken.history.closing(day).digest for day in range(unbroken.day + 1)]
    timings = [forking(stage_seconds, tmp_path / f"timed-{attempt}") for attempt in range(3)]
    seconds, dice, folder, stops = list(map(min, *timings)), random.Random(1), tmp_path / "run", []
    while len(stops) < KILLS:
        shutil.rmtree(folder, ignore_errors=True)
        stage = dice.randrange(len(seconds))
        acknowledged = forking(killed_writer, folder, stage, dice.uniform(1e-5, seconds[stage]))
        if acknowledged is None:
            seconds[stage] *= 0.8  # the machine was busier when it was timed
            continue
        if (folder / LOG_FILE).exists():
            with Run.open(folder, writable=False) as run:
                arrived = requests(run)
                assert arrived == [str(number) for number in range(1, len(arrived) + 1)]
                assert acknowledged - 1 <= len(arrived) <= acknowledged  # the first acknowledgement is the opening's
                assert run.day >= sum(given for tool, given in SCRIPT[: max(0, acknowledged - 1)] if tool == "step")
                closed = [event.digest for _, event in run.history.events(frozenset({DayClosed}))]
                assert closed == digests[: run.day + 1]
                stops.append(run.day)
        else:
            assert not acknowledged
            stops.append(None)
        assert carry_on(folder) == final_digest
    assert None in stops, "no kill came while the run was being made"
    assert len(set(stops) - {None, 0, 4, 7}) >= 2, "too few kills came in the middle of a step"


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    with play(new_game(tmp_path_factory.mktemp("faults") / "run"), 40) as run:
        run.query(CASH)
        return run.folder, [run.history.closing(day).digest for day in range(41)], run.cash


@pytest.fixture
def folder(intact, tmp_path):
    return shutil.copytree(intact[0], tmp_path / "run")


@contextmanager
def no_room_in_the_database(run):
    with run.log._connection.use() as connection:
        connection.execute("PRAGMA max_page_count = 1")  # as small as it already is
        yield
        connection.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def no_room_in_any_file(run, limit=200_000):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("full_disk", [no_room_in_the_database, no_room_in_any_file])
def test_a_full_disk_stops_play_at_a_whole_day_and_play_goes_on_when_there_is_room(folder, full_disk):
    def work():
        with Run.open(folder) as run, run.branch() as unhindered:
            unhindered.step(20)
            with full_disk(run):
                with pytest.raises(Refused, match=r"cannot be read or saved.*disk"):
                    run.step(20)
                with pytest.raises(Refused, match=r"cannot be read or saved.*disk"):
                    run.call("post_social_media", {"content": "Lost", "padding": os.urandom(100_000).hex()})
                assert run.day < 60
                assert run.world.digest() == unhindered.history.closing(run.day).digest
            assert run.resume()
            assert run.world.digest() == unhindered.world.digest()

    assert forked(work) == 0
    with Run.open(folder) as run:
        assert run.day == 60


def test_a_full_disk_leaves_no_half_made_branch_and_no_wrong_tables(folder, intact, tmp_path):
    def work():
        with Run.open(folder, writable=False) as run:
            (folder / TABLES_FILE).unlink()
            with no_room_in_any_file(run, 70_000):
                with pytest.raises(Refused, match="disk"):
                    run.branch(folder=tmp_path / "branch")
                assert run.query(CASH)["rows"] == [{"cash": intact[2]}]  # small tables need no file
                run.database.close()
                overflowing = patch("ceosim.engine.sql.table_store._FILE_SETTINGS", "PRAGMA cache_size = 1;")
                with overflowing, pytest.raises(Refused, match="disk"):
                    run.query(CASH + " -- customers subscriptions daily_usage")
            assert not (tmp_path / "branch" / LOG_FILE).exists()
            run.branch(folder=tmp_path / "branch").close()
            assert run.query(CASH)["rows"] == [{"cash": intact[2]}]

    assert forked(work) == 0


def test_a_second_writer_is_refused_and_readers_are_not(folder, cli):
    def intrude():
        with pytest.raises(Refused, match="already has a writer"):
            Run.open(folder)

    with Run.open(folder) as writer:
        assert forked(intrude) == 0
        assert "already has a writer" in cli("step", folder).err
        writer.step()
        assert cli("query", folder, CASH, "--json").json["rows"] == [{"cash": writer.cash}]
    assert cli("step", folder).code == 0


def test_deleting_the_tables_loses_nothing(folder):
    def contents():
        with Run.open(folder) as run:
            return [run.query(f"SELECT * FROM {name}") for name in ("ledger", "issues", "social_media_posts")]

    before = contents()
    for file in folder.iterdir():
        if file.name != LOG_FILE:
            file.unlink()
    assert contents() == before
    (folder / TABLES_FILE).write_bytes(b"not a database" * 1000)
    assert contents() == before


def edit(folder, sql):
    with closing(sqlite3.connect(folder / LOG_FILE)) as connection, connection:
        connection.executescript(sql)


NIGHT_OF_DAY_20 = f"day = 20 AND kind = {Kind.DAY.value}"


@pytest.mark.parametrize(
    ("sql", "last_intact_day"),
    [
        (f"UPDATE entries SET body = substr(body, 2) WHERE {NIGHT_OF_DAY_20}", 19),
        (f"UPDATE entries SET body = NULL WHERE {NIGHT_OF_DAY_20}", 19),
        (f"UPDATE entries SET day = 3 WHERE {NIGHT_OF_DAY_20}", 19),
        (f"DELETE FROM entries WHERE {NIGHT_OF_DAY_20}", 19),
        ("DELETE FROM entries WHERE day > 30", 30),
        ("UPDATE head SET position = 3", 40),
        ("DROP TABLE head", 40),
    ],
)
def test_an_altered_log_is_refused_untouched_and_its_intact_days_recovered(folder, intact, cli, sql, last_intact_day):
    edit(folder, sql)
    damaged = (folder / LOG_FILE).read_bytes()
    for command in (["step"], ["replay"], ["explain"], ["branch", "--day", 20, "--out", folder.parent / "branch"]):
        finished = cli(command[0], folder, *command[1:])
        assert finished.code == 1
        assert any(word in finished.err for word in ("damaged", "cut short", "does not replay")), finished.err
    assert "ceosim recover" in cli("step", folder).err
    recovered = cli("recover", folder, "--out", folder.parent / "saved", "--json").json
    assert (recovered["day"], bool(recovered["damage"])) == (last_intact_day, True)
    assert (folder / LOG_FILE).read_bytes() == damaged
    with Run.open(folder.parent / "saved") as saved:
        assert saved.history.closing(saved.day).digest == intact[1][last_intact_day]
        saved.step()


def test_a_truncated_file_gives_back_the_days_before_the_cut(folder, intact, tmp_path):
    whole, days = (folder / LOG_FILE).read_bytes(), []
    for share in (0.5, 0.7, 0.9):
        (folder / LOG_FILE).write_bytes(whole[: int(len(whole) * share)])
        with pytest.raises(DamagedLog, match="damaged"):
            Run.open(folder)
        found = recover(folder, tmp_path / str(share))
        with Run.open(tmp_path / str(share)) as saved:
            assert saved.history.closing(found.day).digest == intact[1][found.day]
        days.append(found.day)
    assert 0 < days[0] < days[1] < days[2] < 40
    for size in (0, 10, 5000):
        (folder / LOG_FILE).write_bytes(whole[:size])
        with pytest.raises(DamagedLog):
            recover(folder, tmp_path / "nothing")
        assert not (tmp_path / "nothing").exists()


def test_a_changed_byte_is_either_noticed_or_harmless(folder, intact):
    whole, dice, noticed = (folder / LOG_FILE).read_bytes(), random.Random(2), 0
    page = int.from_bytes(whole[16:18])
    headers = [start + dice.randrange(16) for start in range(page, len(whole), page)][:20]
    schema = dice.sample(range(page - 400, page), 20)
    for place in [*dice.sample(range(110), 20), *schema, *headers, *dice.sample(range(len(whole)), 20)]:
        (folder / LOG_FILE).write_bytes(whole[:place] + bytes([whole[place] ^ 0x85]) + whole[place + 1 :])
        try:
            with Run.open(folder) as run:
                assert run.world.digest() == intact[1][40]
        except Refused:
            noticed += 1
    assert noticed > 30


def test_a_damaged_snapshot_is_passed_over(folder, intact):
    with Run.open(folder) as run:
        run.log.save_snapshot(run.world.snapshot())
    edit(folder, "UPDATE snapshots SET body = substr(body, 2)")
    with Run.open(folder) as run:
        assert run.world.digest() == intact[1][40]


def test_a_sound_run_is_recovered_whole(folder, cli, tmp_path):
    assert "No damage was found" in cli("recover", folder, "--out", tmp_path / "copy").out
    assert "never overwritten" in cli("recover", folder, "--out", folder).err


def test_a_newer_format_is_refused_by_name(folder, cli, tmp_path):
    edit(folder, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    for command in (["status"], ["query", CASH], ["recover", "--out", tmp_path / "copy"]):
        assert f"has log format {FORMAT_VERSION + 1}" in cli(command[0], folder, *command[1:]).err


def test_a_run_of_other_rules_answers_queries_and_refuses_the_rest_by_name(folder, intact, cli, monkeypatch, tmp_path):
    monkeypatch.setattr("ceosim.replays.run.history.RULES_VERSION", 999)
    (folder / TABLES_FILE).unlink()
    assert cli("query", folder, CASH, "--json").json["rows"] == [{"cash": intact[2]}]
    assert cli("diff", folder, folder, "--json").json["cash"]["a"] == intact[2]
    assert cli("recover", folder, "--out", tmp_path / "copy").code == 0
    for command in (["step"], ["explain"], ["whatif", "--do", "research_market"], ["branch", "--out", tmp_path / "b"]):
        assert "this ceosim has version 999" in cli(command[0], folder, *command[1:]).err
