"""SQL over a log. A table catches up when a query names it, so a log that is never queried costs nothing."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import apsw

from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.sql.advice import Tables, explained, hint
from ceosim.engine.sql.guard import MAX_ROWS, MAX_SECONDS, Question, WrongSql, check_request, every_row, query_result
from ceosim.engine.sql.isolation import MovedOn
from ceosim.engine.sql.projection import Projector
from ceosim.engine.sql.recent import ReadEvents, RecentEntries
from ceosim.engine.sql.row_ids import with_key_for_row_id, with_row_id_as_name
from ceosim.engine.sql.table_store import Progress, Store
from ceosim.engine.store.log import Entry, EventLog

_WORD = re.compile(r"\w+", re.ASCII)
_QUERYS_OWN_FAULTS = (apsw.SQLError, apsw.MismatchError, apsw.RangeError, apsw.BindingsError)
_OUT_OF_REACH = (OSError, apsw.BusyError, apsw.ReadOnlyError, apsw.CantOpenError, apsw.FullError)

T = TypeVar("T")


class _Foreign(Exception):
    """The cache was made from another log, or by other code."""


class WholeTable:
    """The rows of a table, to be read once, with the name and type of each column as its `description`."""

    def __init__(self, description: list[tuple[str, str]], rows: Iterator[Any]) -> None:
        self.description, self._rows = description, rows

    def __iter__(self) -> Iterator[Any]:
        return self._rows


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

    def query(
        self, sql: str, time_limit_seconds: float = MAX_SECONDS, most_rows: int | None = MAX_ROWS
    ) -> dict[str, Any]:
        """The answer as of the log's head. Catching up does not count towards the time limit."""
        check_request(sql, time_limit_seconds)
        named = _named_in(sql, self._tables)
        read = partial(query_result, most_rows=most_rows)
        result = self._ask(named, Question(sql, (), self._head.day, read, time_limit_seconds))
        if advice := hint(sql, result["rows"], named):
            result["hint"] = advice
        return result

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> tuple[list[str], list[Any]]:
        """The column names and every row of a statement with parameters. It is guarded as a query is."""
        check_request(sql, MAX_SECONDS)
        return self._ask(
            _named_in(sql, self._tables), Question(sql, parameters, self._head.day, every_row, MAX_SECONDS)
        )

    @contextmanager
    def whole_table(self, name: str) -> Iterator[WholeTable]:
        """Every row, past the limits of a query. The table is built afresh in a temporary file."""
        [table] = [table for table in self._tables if table.table == name]
        with closing(Store.temporary()) as store:
            self._catch_up(store, [table], self._head)
            store.provide_functions([table])
            rows = store.connection.execute(f"SELECT * FROM {table.table}")
            yield WholeTable(list(table.shape.columns.items()), rows)

    def close(self) -> None:
        """Let go of the connections, and of any tables that are not in the shared file."""
        for store in filter(None, (self._shared, self._own)):
            store.close()
        self._shared = self._own = None
        self.recent.clear()

    @property
    def _head(self) -> Entry:
        """The last entry that answers take in."""
        return self._log.head

    def _ask(self, named: Tables, question: Question[T]) -> T:
        answer = self._ask_shared(self._file, named, question) if self._file else None
        return self._ask_own(named, question) if answer is None else answer

    def _ask_shared(self, file: Path, named: Tables, question: Question[T]) -> T | None:
        """A cache that is unsound is replaced. One that cannot serve this reader is left alone, and None returned."""
        for afresh in (False, True):
            try:
                store = self._shared = self._shared or Store.shared(file, afresh=afresh)
                while True:
                    with store.transaction(writing=False):
                        if not self._behind(named, self._verified(store.read_progress()), self._head):
                            return self._run(store, named, question)
                    self._catch_up(store, named, self._head)
            except (MovedOn, *_OUT_OF_REACH):
                break
            except (_Foreign, apsw.Error, UnicodeDecodeError):
                if self._shared:
                    self._shared.close()
                self._shared = None
        return None

    def _ask_own(self, named: Tables, question: Question[T]) -> T:
        try:
            return self._run(self._own_store(named), named, question)
        except (apsw.IOError, *_OUT_OF_REACH) as error:
            raise Refused(f"the tables cannot be built or read: {error}.") from error

    def _own_store(self, named: Tables) -> Store:
        """The store that is not shared, with these tables up to date."""
        store = self._own = self._own or (Store.temporary() if self._file else Store.in_memory())
        if self._behind(named, store.progress, self._head):
            self._catch_up(store, named, self._head)
        return store

    def _run(self, store: Store, named: Tables, question: Question[T]) -> T:
        deadline = time.monotonic() + question.time_limit_seconds
        if '"' in question.sql and any(table.view for table in named):
            question = question._replace(sql=with_row_id_as_name(question.sql))
        while True:
            try:
                return store.answer(question, named, deadline)
            except _QUERYS_OWN_FAULTS as error:
                if str(error).startswith("no such table") and not all(map(store.can_read, named)):
                    raise
                if not (sql := with_key_for_row_id(question.sql, error, named)):
                    raise WrongSql(explained(str(error), named, self._tables)) from None
                question = question._replace(sql=sql)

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

    def _behind(self, named: Tables, progress: dict[str, Progress], head: Entry) -> Tables:
        positions = {table: progress[table.table].position if table.table in progress else -1 for table in named}
        if any(position > head.position for position in positions.values()):
            raise MovedOn
        return [table for table, position in positions.items() if position < head.position]

    def _catch_up(self, store: Store, named: Tables, head: Entry) -> None:
        """All or nothing, and in one pass over the log."""
        reached = Progress(head.position, head.day, head.chain, self._version)
        with store.transaction(writing=True):
            progress = self._verified(store.read_progress()) if store.is_shared else store.progress
            behind = self._behind(named, progress, head)
            readers = [self._prepare(store, table, progress.get(table.table), head) for table in behind]
            kinds = frozenset(kind for table in behind for kind in table.handlers)
            oldest = min([first for _, first, _ in readers], default=head.position + 1)
            for position, day, events in self.recent.events(kinds, oldest, head.position):
                for event in events:
                    for projector, first, first_new in readers:
                        if position >= first and (handle := projector.handlers.get(type(event))):
                            projector.day, projector.recalling = day, position < first_new
                            handle(projector, event)
            for projector, _, _ in readers:
                projector.caught_up()
                projector.write_added()
            if store.is_shared:
                store.write_progress(behind, reached)
        for projector, _, _ in readers:
            store.projectors[projector.table], store.progress[projector.table] = projector, reached

    def _prepare(
        self, store: Store, table: type[Projector], reached: Progress | None, head: Entry
    ) -> tuple[Projector, int, int]:
        """A projector, the first entry for it to read, and the first that is new to its table."""
        projector = store.projectors.pop(table.table, None)  # put back on success, since a failure may leave it astray
        first = first_new = reached.position + 1 if reached else 0
        if projector is None or store.progress[table.table] != reached:
            projector = table(store.connection)
            if reached is None:
                projector.create()
            elif table.recall_days:
                first = self._log.first_position(reached.day - table.recall_days)
        projector.head_day = head.day
        return projector, first, first_new


@lru_cache(maxsize=64)
def _named_in(sql: str, tables: tuple[Any, ...]) -> Tables:
    """By the text, since the authorizer is silent on cached statements and on some joins."""
    words = set(_WORD.findall(sql.lower()))
    return [table for table in tables if table.table in words]
