"""The newest entries of a log, kept ready for the tables that will want them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from ceosim.engine.errors import DamagedLog
from ceosim.engine.store.log import Entry, EventLog

ReadEvents = Callable[[bytes, frozenset[Any]], Sequence[Any]]

_MOST_ENTRIES = 64
_MOST_BYTES = 32_000_000  # of payloads; a live event's rows may be the start of a longer array, never written to


class RecentEntries:
    """A cache of the events in a log's newest entries, which spares a table that catches up from decoding them."""

    def __init__(self, log: EventLog, read_events: ReadEvents) -> None:
        self._log, self._read_events = log, read_events
        self._kinds: frozenset[Any] = frozenset()  # all that have been asked for, and so are decoded
        self._kept: deque[tuple[int, int, int, Sequence[Any]]] = deque()  # position, day, size and events
        self._bytes = 0

    def keep(self, entry: Entry, size: int, events: Sequence[Any]) -> None:
        """Remember an entry that was just written or read. Nothing may change its events afterwards."""
        kept = self._kept
        if kept and kept[-1][0] != entry.position - 1:
            self.clear()
        kept.append((entry.position, entry.day, size, events))
        self._bytes += size
        while self._bytes > _MOST_BYTES or len(kept) > _MOST_ENTRIES:
            self._bytes -= kept.popleft()[2]

    def forget_through(self, position: int) -> None:
        """Let go of the entries up to this one. It costs less now than once their memory has gone cold."""
        kept = self._kept
        while kept and kept[0][0] <= position:
            self._bytes -= kept.popleft()[2]

    def clear(self) -> None:
        """Forget every entry."""
        self._kept.clear()
        self._bytes = 0

    def events(self, kinds: frozenset[Any], first: int, last: int) -> Iterator[tuple[int, int, Sequence[Any]]]:
        """Position, day and events, of these kinds at least, for each entry from `first` to `last`."""
        if not kinds <= self._kinds:
            self._kinds |= kinds
            self.clear()
        kept = self._kept
        if kept and kept[0][0] <= first <= kept[-1][0]:
            for position, day, _, events in islice(kept, first - kept[0][0], last + 1 - kept[0][0]):
                yield position, day, events
            first = kept[-1][0] + 1
        for entry in self._log.entries(first, last) if first <= last else ():
            payload, is_recent = entry.payload, entry.position > last - _MOST_ENTRIES
            try:
                events = self._read_events(payload, self._kinds if is_recent else kinds)
            except DamagedLog:  # other tables may have no need of what cannot be read
                self._kinds = frozenset()
                raise
            if is_recent:
                self.keep(entry, len(payload), events)
            yield entry.position, entry.day, events
