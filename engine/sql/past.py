"""The tables as they were at earlier places in a log."""

from typing import NamedTuple

from ceosim.engine.sql.advice import Tables
from ceosim.engine.sql.connection import PRIVATE
from ceosim.engine.sql.database import Database
from ceosim.engine.sql.recent import ReadEvents
from ceosim.engine.sql.table_store import Progress, Store
from ceosim.engine.store.log import Entry, EventLog

_DAYS_BETWEEN_MARKS = 7
_DAYS_MARKED = 28  # before the day that is looked at
_MOST_MARKS = 16  # each holds a copy of the pages that have changed since


class _Mark(NamedTuple):
    position: int
    progress: dict[str, Progress]


class PastDatabase(Database):
    """Tables that can be moved to any entry, forwards or back. They are private, so no shared cache is touched.

    Going forwards is catching up. For going back it leaves marks on the way, which are SQLite's savepoints: rolling
    back to one undoes whatever the projectors have done since, so that none has to know how.
    """

    def __init__(self, log: EventLog, read_events: ReadEvents, tables: Tables) -> None:
        super().__init__(log, read_events, tables)
        self._entry = log.head
        self._marks: list[_Mark] = []
        self._wanted: Tables = []  # all that have been named; they move together, so that a mark serves them all

    def move_to(self, position: int) -> None:
        """Answer as of this entry from now on."""
        self._entry = self._log.entry(position)

    @property
    def _head(self) -> Entry:
        return self._entry

    def _own_store(self, named: Tables) -> Store:
        self._wanted = [table for table in self._tables if table in named or table in self._wanted]
        try:
            if self._own and self._own.has_lost_its_tables:
                self.close()
            if self._own and named:
                self._go_back(self._own)
            if self._own is None:
                self._own, self._marks = Store.temporary(), []
            if named:
                self._go_forwards(self._own)
        except BaseException:  # the marks may be gone, and a table that cannot be built must not hold up the others
            self.close()
            self._wanted = []
            raise
        return self._own

    def _go_back(self, store: Store) -> None:
        """Roll back to the last mark before the entry, or close the store if no mark will do."""
        if any(reached.position > self._entry.position for reached in store.progress.values()):
            self._marks = [mark for mark in self._marks if mark.position <= self._entry.position]
            if self._marks and len(self._marks[-1].progress) == len(self._wanted):
                store.connection.execute(f"ROLLBACK TO {PRIVATE}{len(self._marks)}")
                store.progress, store.projectors = dict(self._marks[-1].progress), {}
            else:
                self.close()

    def _go_forwards(self, store: Store) -> None:
        day = self._entry.day
        first_day = max([day - _DAYS_MARKED, 0, *(reached.day for reached in store.progress.values())]) + 1
        for marked_day in range(first_day + -first_day % _DAYS_BETWEEN_MARKS, day + 1, _DAYS_BETWEEN_MARKS):
            entry = self._log.entry(self._log.first_position(marked_day))
            self._catch_up(store, self._wanted, store.progress, entry)
            if len(self._marks) == _MOST_MARKS:
                store.connection.execute(f"RELEASE {PRIVATE}1")
                self._marks = []
            self._marks.append(_Mark(entry.position, dict(store.progress)))
            store.connection.execute(f"SAVEPOINT {PRIVATE}{len(self._marks)}")
        self._catch_up(store, self._wanted, store.progress, self._entry)
