from contextlib import closing

import pytest

from ceosim.engine.errors import Refused
from ceosim.engine.store import disk_log
from ceosim.engine.store.disk_log import DiskLog
from ceosim.engine.store.log import Kind, next_entry


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_log, "_BATCH_SECONDS", 1000)
    with closing(DiskLog.create(tmp_path / "run", [next_entry(None, 0, Kind.OPENING, b"")])) as log:
        yield log


def add_day(log, payload=b"day", durable=False):
    log.append(log.head.day + 1, Kind.DAY, payload, durable=durable)


def last_day_read(log):
    with closing(DiskLog(log.folder, writable=False)) as reader:
        return [entry.day for entry in reader.entries()][-1]


def test_days_wait_for_a_durable_one_a_snapshot_or_the_end_of_the_block(log):
    with log.batching():
        add_day(log)
        assert last_day_read(log) == 0
        add_day(log, durable=True)
        assert last_day_read(log) == 2
        add_day(log)
        log.save_snapshot(b"world")
        add_day(log)
        assert last_day_read(log) == 3
    assert last_day_read(log) == 4
    add_day(log)
    assert last_day_read(log) == 5


def test_a_reader_follows_a_long_step(log, monkeypatch):
    seen = []
    monkeypatch.setattr(disk_log.time, "monotonic", lambda: 1 + 400 * len(seen))
    with log.batching():
        for _ in range(7):
            add_day(log)
            seen.append(last_day_read(log))
    assert seen == [0, 0, 0, 4, 4, 4, 7]


def test_an_interruption_keeps_the_days_that_waited(log):
    with pytest.raises(KeyboardInterrupt), log.batching():
        add_day(log)
        raise KeyboardInterrupt
    assert last_day_read(log) == 1


def test_a_batch_that_does_not_fit_is_lost_whole_and_the_log_goes_on_from_before_it(log):
    log._one("PRAGMA max_page_count = 1")
    with pytest.raises(Refused, match="full"), log.batching():
        add_day(log)
        add_day(log, bytes(range(250)) * 60)
        add_day(log, bytes(range(250)) * 60)
    log.refresh()
    add_day(log)
    assert last_day_read(log) == 1
