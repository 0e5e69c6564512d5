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
        self._tables = tables
        self._named_in = lru_cache(maxsize=64)(partial(_named_in, tables))
        self.recent = RecentEntries(log, read_events)
        self._file, self._version = file, version
        self._shared: Store | None = None
        self._own: Store | None = None

    def query(
        self, sql: str, time_limit_seconds: float = MAX_SECONDS, most_rows: int | None = MAX_ROWS
    ) -> dict[str, Any]:
        """The answer as of the log's head. Catching up does not count towards the time limit."""
        check_request(sql, time_limit_seconds)
        named = self._named_in(sql)
        read = query_result if most_rows == MAX_ROWS else partial(query_result, most_rows=most_rows)
        result = self._ask(named, Question(sql, (), self._head.day, read, time_limit_seconds))
        if advice := hint(sql, result["rows"], named):
            result["hint"] = advice
        return result

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> tuple[list[str], list[Any]]:
        """The column names and every row of a statement with parameters. It is guarded as a query is."""
        check_request(sql, MAX_SECONDS)
        return self._ask(self._named_in(sql), Question(sql, parameters, self._head.day, every_row, MAX_SECONDS))

    @contextmanager
    def whole_table(self, name: str) -> Iterator[WholeTable]:
        """Every row, past the limits of a query. The table is built afresh in a temporary file."""
        [table] = [table for table in self._tables if table.table == name]
        with closing(Store.temporary()) as store:
            self._catch_up(store, [table], store.progress, self._head)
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
        if self._file and (answer := self._ask_shared(self._file, named, question)) is not None:
            return answer
        try:
            return self._run(self._own_store(named), named, question)
        except (apsw.IOError, *_OUT_OF_REACH) as error:
            raise Refused(f"the tables cannot be built or read: {error}.") from error

    def _ask_shared(self, file: Path, named: Tables, question: Question[T]) -> T | None:
        """A cache that is unsound is replaced. One that cannot serve this reader is left alone, and None returned."""
        for afresh in (False, True):
            try:
                store = self._shared = self._shared or Store.shared(file, afresh=afresh)
                while True:
                    with store.transaction(writing=False):
                        if not _behind(named, self._verified(store.read_progress()), self._head):
                            return self._run(store, named, question)
                    self._catch_up_shared(store, named)
            except (MovedOn, *_OUT_OF_REACH):
                break
            except (_Foreign, apsw.Error, UnicodeDecodeError):
                if self._shared:
                    self._shared.close()
                self._shared = None
        return None

    def _catch_up_shared(self, store: Store, named: Tables) -> None:
        """All or nothing, from where any process has left the tables."""
        try:
            with store.transaction(writing=True):
                progress = self._verified(store.read_progress())
                store.write_progress(self._catch_up(store, named, progress, self._head))
        except BaseException:
            store.projectors.clear()  # they remember what has been undone
            raise
        self.recent.forget_through(store.least_position)

    def _own_store(self, named: Tables) -> Store:
        """The store that is not shared, with these tables up to date. After a failure it is built afresh."""
        store = self._own
        if store is None or store.has_lost_its_tables:
            store = self._own = Store.temporary() if self._file else Store.in_memory()
        try:
            self._catch_up(store, named, store.progress, self._head)
        except BaseException:
            self.close()
            raise
        self.recent.forget_through(store.least_position)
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

    def _catch_up(self, store: Store, named: Tables, progress: dict[str, Progress], head: Entry) -> Tables:
        """Bring tables from their progress to an entry, in one pass over the log. Returns those that were behind."""
        if not (behind := _behind(named, progress, head)):
            return behind
        readers, kinds, oldest = [], frozenset[type](), head.position
        for table in behind:
            projector, first, first_new = self._reader(store, table, progress.get(table.table))
            projector.head_day = head.day
            readers.append((projector, table.handlers, first, first_new))
            kinds, oldest = kinds | table.kinds, min(oldest, first)
        for position, day, events in self.recent.events(kinds, oldest, head.position):
            for projector, handlers, first, first_new in readers:
                for event in events if position >= first else ():
                    if type(event) in handlers:
                        projector.day, projector.recalling = day, position < first_new
                        handlers[type(event)](projector, event)
        reached = Progress(head.position, head.day, head.chain, self._version)
        for projector, *_ in readers:
            projector.caught_up()
            projector.write_added()
            store.projectors[projector.table], store.progress[projector.table] = projector, reached
        return behind

    def _reader(self, store: Store, table: type[Projector], reached: Progress | None) -> tuple[Projector, int, int]:
        """A projector, the first entry for it to read, and the first that is new to its table."""
        projector = store.projectors.get(table.table)
        first = first_new = reached.position + 1 if reached else 0
        if projector is None or store.progress[table.table] != reached:
            projector = table(store.connection)
            if reached is None:
                projector.create()
            elif table.recall_days:
                first = self._log.first_position(reached.day - table.recall_days)
        return projector, first, first_new


def _behind(named: Tables, progress: dict[str, Progress], head: Entry) -> Tables:
    behind = []
    for table in named:
        reached = progress.get(table.table)
        if reached is None or reached.position < head.position:
            behind.append(table)
        elif reached.position > head.position:
            raise MovedOn
    return behind


def _named_in(tables: Tables, sql: str) -> Tables:
    """By the text, since the authorizer is silent on cached statements and on some joins."""
    words = set(_WORD.findall(sql.lower()))
    return tuple(table for table in tables if table.table in words)
