"""Checking a run both ways: folding its log gives each day's digest, and so does playing its commands again."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from ceosim.domain.catalog import read_events
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.opening import open_game
from ceosim.domain.notes.journal import CommandHandled
from ceosim.domain.play import Event
from ceosim.domain.simulator import Simulator
from ceosim.engine.errors import DamagedLog
from ceosim.engine.store.codec import decode, encode, fields_not_as_stored
from ceosim.engine.store.log import AlteredEntry, Entry, Kind
from ceosim.replays.run.commands import READERS, handle
from ceosim.replays.run.history import EditedRules, History, OnDay

_CLOSINGS: frozenset[type[Event]] = frozenset({DayClosed})


class Difference(Struct, frozen=True):
    """The first place where a log is not what its inputs lead to."""

    day: int
    entry: int
    event: str | None
    cause: str

    def __str__(self) -> str:
        return (
            f"day {self.day}, entry {self.entry}" + (f", event {self.event}" if self.event else "") + f": {self.cause}"
        )


def first_difference(history: History, on_day: OnDay | None = None) -> Difference | None:
    """Check every event and every digest of a run. None means that it verifies."""
    history.require_same_rules("verify it")
    replay, folded = _Replay(history), history.start.new_world()
    day, position = 0, 0
    try:
        for entry in history.log.entries():
            day, events = entry.day, read_events(entry.payload)
            if difference := _compare(entry, events, replay.redo(entry)):
                return difference
            for event in events:
                event.apply(folded)
                if isinstance(event, DayClosed) and event.digest != folded.digest():
                    return Difference(day, position, "DayClosed", "folding the log gives another digest")
            position += 1
            if on_day:
                on_day(day)
    except AlteredEntry as damage:
        return _altered(damage.entry, replay) or Difference(damage.entry.day, position, None, str(damage))
    except DamagedLog as damage:
        return Difference(day, position, None, str(damage))
    if not _snapshot_agrees(history, position - 1, folded.digest()):
        return Difference(day, position - 1, None, "the newest snapshot leads to another digest")
    return None


def require_same_play(history: History, on_day: OnDay | None = None) -> None:
    """Refuse a run unless this code, given its commands, plays every one of its days to the same digest."""
    replay = _Replay(history)
    for entry in history.log.entries():
        played = [event.digest for event in replay.redo(entry) if isinstance(event, DayClosed)]
        logged: list[Any] = read_events(entry.payload, _CLOSINGS)
        if played != [closing.digest for closing in logged]:
            raise history.edited_rules(entry.day)
        if on_day:
            on_day(entry.day)


class _Replay:
    """A second game, played from a log's inputs alone."""

    def __init__(self, history: History) -> None:
        start, self._history = history.start, history
        fresh = start.new_world()
        world, self._opening = open_game(
            fresh.scenario, fresh.seed, start.scored, start.format_version, start.texts_edition, start.player
        )
        self._simulator = Simulator(world)

    def redo(self, entry: Entry) -> Sequence[Event]:
        """The events that this entry should hold."""
        if entry.kind == Kind.OPENING:
            return self._opening
        if entry.kind == Kind.DAY:
            return self._simulator.play_day()
        logged = read_events(entry.payload)
        asked = logged[0] if logged else None
        if not isinstance(asked, CommandHandled):
            self._simulator.apply(logged)
            return logged
        if asked.tool in READERS:
            return [asked]
        record = CommandHandled(asked.tool, asked.arguments, asked.at, request_id=asked.request_id)
        events = handle(self._simulator, self._history, record).events
        if record.refusal and asked.refusal:
            # A refusal's wording may change between releases, and the first release gave it no kind.
            record.refusal, record.refusal_kind = asked.refusal, asked.refusal_kind
        if record.result and asked.result and _without_additions(record.result, asked.result) == asked.result:
            record.result = asked.result  # a result may gain keys between releases
        return events


def _without_additions(result: Any, logged: Any) -> Any:
    """A tool's result with only the keys that the logged one has, at every depth."""
    if isinstance(result, dict) and isinstance(logged, dict):
        return {key: _without_additions(value, logged[key]) for key, value in result.items() if key in logged}
    if isinstance(result, list) and isinstance(logged, list) and len(result) == len(logged):
        return list(map(_without_additions, result, logged))
    return result


def _compare(entry: Entry, logged: Sequence[Event], redone: Sequence[Event]) -> Difference | None:
    """Fields and columns that events have gained since the entry was written are no difference."""
    if encode(redone) == entry.payload:
        return None
    for old, new, stored in zip_longest(logged, redone, decode(entry.payload, list[dict[str, Any]])):
        if type(old) is not type(new):
            names = [type(event).__name__ if event else "nothing" for event in (old, new)]
            cause = f"the log has {names[0]} where playing again gives {names[1]}"
            return Difference(entry.day, entry.position, names[0] if old else names[1], cause)
        if encode(old) != encode(new) and (fields := fields_not_as_stored(new, stored)):
            cause = f"playing again gives another {', '.join(fields)}"
            return Difference(entry.day, entry.position, type(old).__name__, cause)
    return None


def _snapshot_agrees(history: History, position: int, digest: str) -> bool:
    try:
        return history.rebuild(position).digest() == digest
    except EditedRules:
        return False


def _altered(entry: Entry, replay: _Replay) -> Difference | None:
    """Name the event that was changed, if the entry can still be read."""
    with suppress(DamagedLog):
        if isinstance(entry.body, bytes) and entry.kind == Kind.DAY:
            return _compare(entry, read_events(entry.payload), replay.redo(entry))
    return None
