"""A new log made from another: as a copy, as plain data, in a folder, or as a branch."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from ceosim.domain.day.interventions import Branched, LuckChanged
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED
from ceosim.engine.store.codec import encode
from ceosim.engine.store.disk_log import DiskLog, require_vacant
from ceosim.engine.store.log import Entry, EventLog, Kind, MemoryLog, Snapshot, next_entry
from ceosim.engine.store.second_core import SecondCore
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.run.history import History

PlainLog = tuple[list[Any], list[Any], str | None]  # the entries, the snapshots and the code that played them


def in_memory(log: EventLog) -> MemoryLog:
    """A copy of a log with its newest snapshot. It shares the entries of one that is in memory already."""
    return MemoryLog(log.entries(), _newest_snapshot(log, log.head.position), log.played_by)


def as_plain(log: EventLog) -> PlainLog:
    """The same copy in Python's own types alone."""
    entries = [tuple(entry._replace(kind=int(entry.kind))) for entry in log.entries()]
    return entries, list(map(tuple, _newest_snapshot(log, log.head.position))), log.played_by


def from_plain(plain: PlainLog) -> MemoryLog:
    """The log that `as_plain` was given."""
    entries, snapshots, played_by = plain
    return MemoryLog(map(Entry._make, entries), map(Snapshot._make, snapshots), played_by)


def save_copy(history: History, folder: Path) -> None:
    """Write a whole log into a new folder, with its player's name. A scored game's is private, as it holds the seed."""
    require_vacant(folder)
    check_output(folder, folder=True)
    log = history.log
    with closing(DiskLog.create(folder, log.entries(), log.snapshots(log.head.position), log.played_by)) as saved:
        if history.scored:
            folder.chmod(0o700)
        if name := log.player():
            saved.name_player(name)


def branched(
    history: History, world: World | None, day: int | None, folder: Path | None, luck: int | None
) -> tuple[EventLog, World]:
    """The log and the world of a branch. `world` is the one at the parent's head, if that is at hand."""
    history.require_same_rules("branch it")
    log = history.log
    position = log.head.position if day is None else history.position_on(day)
    fork = log.entry(position)
    events: list[Event] = [Branched(str(log.folder) if isinstance(log, DiskLog) else None, fork.chain.hex())]
    if luck is not None:
        events.append(LuckChanged(str(whole_number("luck", luck, 0, MAX_SEED))))
    at_hand = world if position == log.head.position else None
    worlds: list[World] = []

    def make_world() -> None:
        worlds.append(at_hand.copy() if at_hand else history.rebuild(position))
        for event in events:
            event.apply(worlds[0])

    def entries() -> Iterator[Entry]:
        yield from log.entries(0, position)
        yield next_entry(fork, fork.day, Kind.CHANGE, encode(events))

    snapshots = _newest_snapshot(log, position)
    if not folder:
        make_world()
        return MemoryLog(entries(), snapshots, log.played_by), worlds[0]
    second_core = SecondCore()
    try:
        second_core.start(make_world)
        saved = DiskLog.create(folder, entries(), snapshots, log.played_by, last_check=second_core.wait)
    finally:
        second_core.wait()
    return saved, worlds[0]


def _newest_snapshot(log: EventLog, through: int) -> Iterator[Snapshot]:
    return islice(log.snapshots(through), 1)
