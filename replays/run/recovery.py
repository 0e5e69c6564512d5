"""Saving what is left of a damaged run."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from msgspec import Struct

from ceosim.engine.errors import DamagedLog
from ceosim.engine.store.disk_log import DamagedDiskLog, DiskLog
from ceosim.engine.store.log import Entry


class Recovery(Struct, frozen=True):
    run: str
    day: int  # the last whole one
    entries: int
    damage: str | None  # what the copy stopped at


def recover(folder: Path, out: Path) -> Recovery:
    """Copy the log up to its first fault. A step that was under way there can be finished with `resume`."""
    faults: list[str] = []

    def until_damage(entries: Iterator[Entry]) -> Iterator[Entry]:
        try:
            yield from entries
        except DamagedLog as damage:
            faults.append(str(damage))

    with closing(DamagedDiskLog(folder)) as damaged:
        intact = until_damage(damaged.remains())
        if (opening := next(intact, None)) is None:
            raise DamagedLog(faults[0])
        log = DiskLog.create(out, chain([opening], intact))
    log.close()
    return Recovery(str(out), log.head.day, log.head.position + 1, faults[0] if faults else None)
