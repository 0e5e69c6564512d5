from contextlib import closing

import pytest

from ceosim.engine.errors import DamagedLog
from ceosim.engine.store.disk_log import LOG_FILE, DamagedDiskLog, DiskLog
from ceosim.engine.store.log import Kind, next_entry


def test_a_row_that_claims_an_earlier_position_does_not_hide_the_entry_there(tmp_path):
    entries = [next_entry(None, 0, Kind.OPENING, b"opening")]
    for day in range(1, 50):
        entries.append(next_entry(entries[-1], day, Kind.DAY, b"day"))
    DiskLog.create(tmp_path, entries).close()
    stored = bytearray((tmp_path / LOG_FILE).read_bytes())
    # SQLite stores the position, a header of six bytes, the day and then the chain. A kind of 1 takes no room.
    position_at = stored.index(entries[40].chain) - 8
    assert stored[position_at] == 40
    stored[position_at] = 8
    (tmp_path / LOG_FILE).write_bytes(stored)

    read = []
    with closing(DamagedDiskLog(tmp_path)) as log, pytest.raises(DamagedLog, match="entry 40 is missing"):
        read.extend(log.remains())
    assert read == entries[:40]
