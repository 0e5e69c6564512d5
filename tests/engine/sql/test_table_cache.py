import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import apsw
import numpy as np
import pytest
from busy_game import new_game, play, rows, value

from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.views.tables.company import ServiceDayProjector
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.errors import Refused
from ceosim.engine.sql import projection
from ceosim.replays.run import database as tables
from ceosim.replays.run import source_hash
from ceosim.replays.run.run import Run

NAMES = [table.table for table in PROJECTORS]
SUMMARY = "SELECT MAX(day), SUM(total_usage_units), (SELECT ROUND(SUM(amount), 2) FROM ledger) FROM service_day"


def everything(run):
    return {name: Counter(rows(run, f"SELECT * FROM {name}")) for name in NAMES}


def catch_up(run, names=NAMES):
    run.query("SELECT 1 -- " + " ".join(names))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Played with the tables caught up in pieces: by the writer, and by readers that come and go."""
    folder = tmp_path_factory.mktemp("cache") / "run"

    def each_day(run):
        catch_up(run, NAMES[run.day % 3 :: 3] if run.day % 5 else [])
        if run.day % 11 == 0:
            with Run.open(folder, writable=False) as reader:
                catch_up(reader)

    with play(new_game(folder), 80, each_day) as run:
        catch_up(run)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "run")


def summary(folder):
    with Run.open(folder, writable=False) as run:
        return rows(run, SUMMARY)


def test_in_pieces_and_at_once_give_the_same_rows(folder, monkeypatch):
    with Run.open(folder, writable=False) as run:
        in_pieces = everything(run)
        assert run._simulator is None
    (folder / "tables.sqlite").unlink()
    monkeypatch.setattr(projection, "_ROWS_AT_A_TIME", 7)
    with Run.open(folder) as run, run.branch() as in_memory:
        catch_up(run)
        assert everything(run) == in_pieces
        assert everything(in_memory) == in_pieces


def test_only_named_tables_are_built(tmp_path):
    with play(new_game(tmp_path / "run"), 3) as run:
        assert not (run.folder / "tables.sqlite").exists()
        run.query("SELECT COUNT(*) AS open_issues FROM SERVICE_DAY")
        with closing(apsw.Connection(str(run.folder / "tables.sqlite"))) as cache:
            assert cache.execute("SELECT name FROM _ceosim_progress").fetchall() == [("service_day",)]
    with pytest.raises(Refused, match="closed"):
        run.query("SELECT 1")


def test_no_hidden_usage_rate_is_stored(folder):
    with Run.open(folder, writable=False) as run:
        bills = [event.bills for _, event in run.history.events(frozenset({BillsPaid}))]
    rates = {rate for rate in np.concatenate(bills)["usage_rate"].tolist() if rate % 0.25}
    with closing(apsw.Connection(str(folder / "tables.sqlite"))) as cache:
        names = cache.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        stored = {cell for (name,) in names for row in cache.execute(f"SELECT * FROM {name}") for cell in row}
    assert rates and not rates & stored


def _drop_a_table(file):
    with closing(apsw.Connection(str(file))) as cache:
        cache.execute("DROP TABLE _ceosim_ledger")


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(b"not a database" * 999),
        lambda file: file.write_bytes(file.read_bytes()[:50_000]),
        lambda file: file.write_bytes(file.read_bytes()[:32_768].ljust(file.stat().st_size, b"\xff")),
        lambda file: (file.unlink(), file.mkdir()),
        _drop_a_table,
    ],
    ids=["empty", "text", "cut", "overwritten", "folder", "dropped"],
)
def test_a_damaged_cache_changes_no_answer(folder, harm):
    expected = summary(folder)
    harm(folder / "tables.sqlite")
    assert summary(folder) == expected


@pytest.mark.parametrize("days", [3, 83])
def test_a_cache_from_another_log_is_replaced(folder, tmp_path, days):
    expected = summary(folder)
    with play(new_game(tmp_path / "other", seed=6), days) as other:
        other.query(SUMMARY)
    shutil.copy(other.folder / "tables.sqlite", folder)
    assert summary(folder) == expected


def test_a_cache_from_other_code_is_replaced(folder, monkeypatch):
    expected = summary(folder)
    with closing(apsw.Connection(str(folder / "tables.sqlite"))) as cache, cache:
        cache.execute("UPDATE service_day SET total_usage_units = 0")
    monkeypatch.setattr(tables, "source_hash", lambda: "newer")
    assert summary(folder) == expected


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_folder_that_cannot_be_written_answers_queries(folder, has_cache):
    expected = summary(folder)
    for file in () if has_cache else folder.glob("tables.*"):
        file.unlink()
    with Run.open(folder, writable=False) as run:
        files = set(folder.iterdir())
        for path in (*files, folder):
            path.chmod(0o555)
        try:
            if os.access(folder, os.W_OK):
                pytest.skip("this user can write anywhere")
            assert rows(run, SUMMARY) == expected
            assert run.query_on(9, "SELECT trim(MAX(day)) AS day FROM ledger")["rows"] == [{"day": "9"}]
            assert set(folder.iterdir()) == files
        finally:
            folder.chmod(0o755)


def test_a_heavy_query_is_answered_from_a_cache_that_was_deleted_or_replaced(folder):
    heavy = "SELECT trim(MAX(day)) FROM service_day"
    with Run.open(folder, writable=False) as reader, Run.open(folder) as writer:
        assert value(reader, heavy) == "80"
        (folder / "tables.sqlite").unlink()
        assert value(reader, heavy) == "80"
        writer.step()
        assert (value(writer, heavy), value(reader, heavy)) == ("81", "80")


def test_the_cache_may_be_deleted_while_in_use(folder):
    with Run.open(folder) as run:
        run.query(SUMMARY)
        (folder / "tables.sqlite").unlink()
        run.step()
        assert summary(folder) == rows(run, SUMMARY)
        assert value(run, "SELECT MAX(day) FROM service_day") == 81


def test_a_reader_sees_its_own_head_when_the_cache_has_moved_on(folder):
    with Run.open(folder, writable=False) as reader, Run.open(folder) as writer:
        before = rows(reader, SUMMARY)
        writer.step(2)
        after = rows(writer, SUMMARY)
        assert rows(reader, SUMMARY) == before != after
        reader.log.refresh()
        assert rows(reader, SUMMARY) == after


def test_readers_catch_up_at_once_while_a_writer_plays(folder):
    def read(_):
        with Run.open(folder, writable=False) as reader:
            [(day, _, cash)] = rows(reader, SUMMARY)
            assert (day, cash) == (reader.day, reader.cash)

    (folder / "tables.sqlite").write_bytes(b"damaged" * 99)
    with Run.open(folder) as writer, ThreadPoolExecutor(4) as pool:
        readings = []
        for _ in range(8):
            readings.append(pool.map(read, range(3)))
            writer.step()
        assert [len(list(done)) for done in readings] == [3] * 8


def test_an_interrupted_catch_up_leaves_no_trace(monkeypatch):
    def interrupt(projector, event):
        if projector.day == 5:
            raise KeyboardInterrupt

    with play(new_game(), 2) as run:
        run.query(SUMMARY)
        run.step(5)
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(ServiceDayProjector, "handlers", dict.fromkeys(ServiceDayProjector.handlers, interrupt))
            run.query(SUMMARY)
        assert rows(run, SUMMARY) == rows(run.branch(), SUMMARY)


def test_tables_that_sqlite_has_rolled_back_are_built_again():
    with play(new_game(), 2) as run:
        expected = run.query(SUMMARY)
        assert run.query_on(2, SUMMARY) == expected
        for database in (run.database, run._past_tables):
            database._own.connection.execute("ROLLBACK")  # as when a query runs out of memory
        assert run.query(SUMMARY) == run.query_on(2, SUMMARY) == expected


@pytest.mark.parametrize("source", ["domain/names.py", "domain/money/ads.py", "engine/sql/packing.py"])
def test_the_key_changes_with_any_code_that_projectors_reach(source, tmp_path, monkeypatch):
    for layer in ("domain", "engine"):
        shutil.copytree(
            source_hash.files(f"ceosim.{layer}"), tmp_path / layer, ignore=shutil.ignore_patterns("__pycache__")
        )
    key = source_hash.source_hash()
    monkeypatch.setattr(source_hash, "files", lambda package: tmp_path / package.removeprefix("ceosim."))
    assert source_hash.source_hash.__wrapped__() == key
    (tmp_path / source).write_bytes((tmp_path / source).read_bytes() + b"EDITED = True\n")
    assert source_hash.source_hash.__wrapped__() != key
