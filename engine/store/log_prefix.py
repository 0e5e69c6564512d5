"""The beginning of a log, as a log of its own."""

from collections.abc import Iterable, Iterator

from ceosim.engine.store.log import Entry, EventLog, Kind, Snapshot


class LogPrefix(EventLog):
    """A read-only view of a log up to `head`, which starts at the opening and may be moved. Nothing is copied."""

    def __init__(self, whole: EventLog) -> None:
        self._whole = whole
        self.head, self.played_by = whole.entry(0), whole.played_by

    def entries(self, first: int = 0, last: int | None = None) -> Iterator[Entry]:
        return self._whole.entries(first, self.head.position if last is None else min(last, self.head.position))

    def first_position(self, day: int) -> int:
        return min(self._whole.first_position(day), self.head.position + 1)

    def last_position(self, kinds: Iterable[Kind], through: int) -> int | None:
        return self._whole.last_position(kinds, min(through, self.head.position))

    def snapshots(self, through: int) -> Iterator[Snapshot]:
        return self._whole.snapshots(min(through, self.head.position))

    def close(self) -> None:
        pass

    def _store(self, entry: Entry, durable: bool) -> None:
        raise TypeError("a prefix of a log cannot be added to")

    def _store_snapshot(self, snapshot: Snapshot) -> None:
        raise TypeError("a prefix of a log cannot be added to")
