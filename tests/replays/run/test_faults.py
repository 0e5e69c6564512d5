"""Kills, full disks, second writers and damaged files. Every process here is a fork of this one, which is quick."""

import os
import random
import shutil
import signal
import sqlite3
import time
import traceback
from contextlib import closing, contextmanager
from itertools import pairwise
from unittest.mock import patch

import pytest
from busy_game import new_game, play

from ceosim.domain.day.closing import DayClosed
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.scenario.building import build_scenario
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
SCENARIO = build_scenario()
SCRIPT = [
    ("set_prices", {"A": 12}),
    ("set_targeted_ad_spend", {"content_marketing": {"S1": 300}}),
    ("step", 4),
    ("research_market", {}),
    ("step", 3),
]
CASH = "SELECT ROUND(SUM(amount), 2) AS cash FROM ledger"


def requests(run):
    return [event.request_id for _, event in run.history.events(frozenset({CommandHandled, StepRequested}))]


def carry_on(folder, before=lambda number: None, acknowledge=lambda: None):
    """Play what is left of the script, as a client does that asks which of its requests arrived."""
    before(0)
    with Run.open(folder) if (folder / LOG_FILE).exists() else Run.create(SCENARIO, 7, folder) as run:
        acknowledge()
        run.resume()
        arrived = len(requests(run))
        for number, (tool, given) in enumerate(SCRIPT[arrived:], start=arrived + 1):
            before(number)
            run.step(given, request_id=str(number)) if tool == "step" else run.call(tool, given, str(number))
            acknowledge()
        before(len(SCRIPT) + 1)
        return run.world.digest()


def forked(work):
    """The exit code, or the negative of the signal that ended it."""
    if (child := os.fork()) == 0:
        try:
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def killed_writer(folder, stage, delay):
    """Returns how many requests it acknowledged, or None if it got to the end.

    The system's timer ends it wherever it is, with no handler run, just as SIGKILL would. A kill sent from here would
    often come late on a busy machine.
    """
    reading, writing = os.pipe()

    def before(number):
        if number == stage:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, delay)

    code = forked(lambda: carry_on(folder, before, lambda: os.write(writing, b".")))
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        acknowledged = len(pipe.read())
    assert code in (0, -signal.SIGALRM)
    return acknowledged if code else None


def stage_seconds(folder):
    """How long opening, each request and closing take in a fork, where the first touch of each page costs extra."""
    marks = []

    def work():
        carry_on(folder, lambda _: marks.append(time.perf_counter()))
        (folder / "marks").write_text(" ".join(map(str, [*marks, time.perf_counter()])))

    assert forked(work) == 0
    marks = [float(mark) for mark in (folder / "marks").read_text().split()]
    return [end - start for start, end in pairwise(marks)]


def test_a_killed_writer_loses_nothing_that_it_acknowledged(tmp_path, monkeypatch):
    monkeypatch.setattr(days_module, "_SNAPSHOT_AFTER_SUBSCRIBER_DAYS", 0)
    monkeypatch.setattr(days_module, "_SNAPSHOT_AT_MOST_EVERY_DAYS", 3)
    final_digest = carry_on(tmp_path / "unbroken")
    with Run.open(tmp_path / "unbroken") as unbroken:
        digests = [unbroken.history.closing(day).digest for day in range(unbroken.day + 1)]
    timings = [stage_seconds(tmp_path / f"timed-{attempt}") for attempt in range(3)]
    seconds, dice, folder, stops = list(map(min, *timings)), random.Random(1), tmp_path / "run", []
    while len(stops) < KILLS:
        shutil.rmtree(folder, ignore_errors=True)
        stage = dice.randrange(len(seconds))
        acknowledged = killed_writer(folder, stage, dice.uniform(1e-5, seconds[stage]))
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
