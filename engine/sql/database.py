"""SQL over a log. A table catches up when a query names it, so a log that is never queried costs nothing."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.sql.advice import Tables, explained, hint
from ceosim.engine.sql.guard import MAX_SECONDS, Guard, WrongSql, check_request, every_row, query_result
from ceosim.engine.sql.projection import Projector
from ceosim.engine.sql.recent import ReadEvents, RecentEntries
from ceosim.engine.sql.table_store import Progress, Store, read_progress
from ceosim.engine.store.log import EventLog

_WORD = re.compile(r"\w+", re.ASCII)
_QUERYS_OWN_FAULTS = (None, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE)
_OUT_OF_REACH = ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL")

T = TypeVar("T")


class _Foreign(Exception):
    """The cache was made from another log, or by other code."""


class _Ahead(Exception):
    """Another reader has taken the cache past this one's head."""


class Database:
    """The tables of one log. They are kept in `file`, a cache that processes may share, or else in memory."""

    def __init__(
        self, log: EventLog, read_events: ReadEvents, tables: Tables, file: Path | None = None, version: str = ""
    ) -> None:
        self._log = log
        self._tables: tuple[Any, ...] = tuple(tables)
        self.recent = RecentEntries(log, read_events)
        self._file, self._version = file, version
        self._shared: Store | None = None
        self._own: Store | None = None

    def query(self, sql: str, time_limit_seconds: float = MAX_SECONDS) -> dict[str, Any]:
        """The answer as of the log's head. Catching up does not count towards the time limit."""
        check_request(sql, time_limit_seconds)
        named = _named_in(sql, self._tables)
        result = self._ask(named, lambda guard: guard.run(sql, time_limit_seconds, (), query_result))
        if advice := hint(sql, result["rows"], named):
            result["hint"] = advice
        return result

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> tuple[list[str], list[Any]]:
        """The column names and every row of a statement with parameters. It is guarded as a query is."""
        check_request(sql, MAX_SECONDS)
        return self._ask(_named_in(sql, self._tables), lambda guard: guard.run(sql, MAX_SECONDS, parameters, every_row))

    @contextmanager
    def whole_table(self, name: str) -> Iterator[sqlite3.Cursor]:
        """Every row, past the limits of a query. The table is built afresh in a temporary file."""
        named = [table for table in self._tables if table.table == name]
        with closing(Store.temporary()) as store:
            self._catch_up(store, named, shared=False)
            store.provide_functions(named)
            with store.guard.snapshot() as reader, closing(reader.execute(f"SELECT * FROM {named[0].table}")) as rows:
                yield rows

    def close(self) -> None:
        """Let go of the connections, and of any tables that are not in the shared file."""
        for store in filter(None, (self._shared, self._own)):
            store.close()
        self._shared = self._own = None
        self.recent.clear()

    def _ask(self, named: Tables, question: Callable[[Guard], T]) -> T:
        answer = self._ask_shared(self._file, named, question) if self._file else None
        return self._ask_own(named, question) if answer is None else answer

    def _ask_shared(self, file: Path, named: Tables, question: Callable[[Guard], T]) -> T | None:
        """A cache that is unsound is replaced. One that cannot serve this reader is left alone, and None returned."""
        for afresh in (False, True):
            try:
                store = self._shared = self._shared or Store.shared(file, afresh=afresh)
                while True:
                    with store.guard.snapshot() as reader:
                        if not self._behind(named, self._verified(read_progress(reader))):
                            return self._run(store, named, question)
                    self._catch_up(store, named, shared=True)
            except (_Ahead, OSError):
                break
            except (_Foreign, sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorname", "").startswith(_OUT_OF_REACH):
                    break
                if self._shared:
                    self._shared.close()
                self._shared = None
        return None

    def _ask_own(self, named: Tables, question: Callable[[Guard], T]) -> T:
        try:
            store = self._own = self._own or (Store.temporary() if self._file else Store.in_memory())
            if self._behind(named, store.progress):
                self._catch_up(store, named, shared=False)
            return self._run(store, named, question)
        except (OSError, sqlite3.OperationalError) as error:
            raise Refused(f"the tables cannot be built or read: {error}.") from error

    def _run(self, store: Store, named: Tables, question: Callable[[Guard], T]) -> T:
        store.provide_functions(named)
        try:
            return question(store.guard)
        except sqlite3.Error as error:
            lost_a_table = str(error).startswith("no such table") and not all(map(store.can_read, named))
            if lost_a_table or getattr(error, "sqlite_errorcode", None) not in _QUERYS_OWN_FAULTS:
                raise
            raise WrongSql(explained(str(error), named, self._tables)) from None

    def _verified(self, progress: dict[str, Progress]) -> dict[str, Progress]:
        head = self._log.head
        for reached in set(progress.values()):
            if reached.version != self._version or not isinstance(reached.position, int):
                raise _Foreign
        if progress:  # every catch-up has checked those before it, so the furthest vouches for the rest
            furthest = max(progress.values())
            try:
                entry = head if furthest.position == head.position else self._log.entry(furthest.position)
            except DamagedLog:
                raise _Foreign from None
            if entry.chain != furthest.chain:
                raise _Foreign
        return progress

    def _behind(self, named: Tables, progress: dict[str, Progress]) -> Tables:
        head = self._log.head.position
        positions = {table: progress[table.table].position if table.table in progress else -1 for table in named}
        if any(position > head for position in positions.values()):
            raise _Ahead
        return [table for table, position in positions.items() if position < head]

    def _catch_up(self, store: Store, named: Tables, *, shared: bool) -> None:
        """All or nothing, and in one pass over the log."""
        head = self._log.head
        reached = Progress(head.position, head.day, head.chain, self._version)
        with store.writer:
            store.writer.execute("BEGIN IMMEDIATE")
            progress = self._verified(read_progress(store.writer)) if shared else store.progress
            behind = self._behind(named, progress)
            readers = [self._prepare(store, table, progress.get(table.table)) for table in behind]
            kinds = frozenset(kind for table in behind for kind in table.handlers)
            oldest = min([first for _, first, _ in readers], default=head.position + 1)
            for position, day, events in self.recent.events(kinds, oldest):
                for event in events:
                    for projector, first, first_new in readers:
                        if position >= first and (handle := projector.handlers.get(type(event))):
                            projector.day, projector.recalling = day, position < first_new
                            handle(projector, event)
            for projector, _, _ in readers:
                projector.caught_up()
                projector.write_added()
            if shared:
                store.write_progress(behind, reached)
        for projector, _, _ in readers:
            store.projectors[projector.table], store.progress[projector.table] = projector, reached

    def _prepare(self, store: Store, table: type[Projector], reached: Progress | None) -> tuple[Projector, int, int]:
        """A projector, the first entry for it to read, and the first that is new to its table."""
        projector = store.projectors.pop(table.table, None)  # put back on success, since a failure may leave it astray
        first = first_new = reached.position + 1 if reached else 0
        if projector is None or store.progress[table.table] != reached:
            projector = table(store.writer)
            if reached is None:
                projector.create()
            elif table.recall_days:
                first = self._log.first_position(reached.day - table.recall_days)
        projector.head_day = self._log.head.day
        return projector, first, first_new


@lru_cache(maxsize=64)
def _named_in(sql: str, tables: tuple[Any, ...]) -> Tables:
    """By the text, since the authorizer is silent on cached statements and on some joins."""
    words = set(_WORD.findall(sql.lower()))
    return [table for table in tables if table.table in words]
