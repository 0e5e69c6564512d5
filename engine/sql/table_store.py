"""One SQLite database of projected tables.

One connection both writes the tables and, under a guard, answers queries. A second would have to read every page
again after each catch-up.
"""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import apsw
import filelock
from msgspec import Struct, structs

from ceosim.engine.sql.connection import IN_MEMORY, PRIVATE, TEMPORARY, WAIT_SECONDS, connect
from ceosim.engine.sql.guard import Guard, Heavy, Question, past_memory_limit
from ceosim.engine.sql.isolation import READ_PROGRESS, SharedFile, ask_in_isolation
from ceosim.engine.sql.projection import Projector

T = TypeVar("T")

_FILE_SETTINGS = """
    PRAGMA page_size = 16384;
    PRAGMA secure_delete = OFF;
    PRAGMA cache_size = -64000;
"""
_SHARED_SETTINGS = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 64000000;
    CREATE TABLE IF NOT EXISTS {PRIVATE}progress (name PRIMARY KEY, position, day, chain, version) WITHOUT ROWID;
"""


class Progress(Struct, frozen=True, order=True):
    """The last entry that a table has taken in, and the version of the code that projected it."""

    position: int
    day: int
    chain: bytes
    version: str


class Store:
    """An open SQLite database of tables, with the projectors that last wrote them.

    One that is not shared lives in a single transaction, which is never committed. So SQLite keeps no copy of the pages
    that change, and a catch-up that fails cannot be undone: the store must be closed.
    """

    def __init__(self, address: str, settings: str = "") -> None:
        self.projectors: dict[str, Projector] = {}
        self.progress: dict[str, Progress] = {}  # as this store left each table; in a shared file it may have moved on
        self.is_shared = address not in (IN_MEMORY, TEMPORARY)
        self.connection = connect(address)
        self.close: Callable[[], Any] = weakref.finalize(self, self.connection.close, True)
        self._functions: dict[str, Callable[..., Any]] = {}
        try:
            self.connection.execute(settings).fetchall()
            if self.is_shared:
                self.read_progress()  # opens the journal's files now, while nobody can be replacing them
            else:
                self.connection.execute(f"BEGIN -- {PRIVATE}")
        except BaseException:
            self.close()
            raise
        self._guard = Guard(self.connection)

    @classmethod
    def in_memory(cls) -> "Store":
        """A store that lives in this process's memory."""
        return cls(IN_MEMORY)

    @classmethod
    def temporary(cls) -> "Store":
        """A store that overflows into a temporary file, which is deleted with it."""
        return cls(TEMPORARY, _FILE_SETTINGS)

    @classmethod
    def shared(cls, file: Path, *, afresh: bool) -> "Store":
        """A store in a file that processes share. Anyone who still has a replaced file open carries on with it."""
        with filelock.FileLock(file.with_suffix(".lock"), timeout=WAIT_SECONDS):
            if afresh or not file.exists():
                for suffix in ("", "-wal", "-shm"):
                    file.with_name(file.name + suffix).unlink(missing_ok=True)
            return cls(str(file.absolute()), _FILE_SETTINGS + _SHARED_SETTINGS)

    @property
    def least_position(self) -> int:
        """The last entry that every table has taken in, of those that this store has written."""
        return min(self.progress.values()).position if self.progress else -1

    @property
    def has_lost_its_tables(self) -> bool:
        """Whether SQLite has rolled back a store that is not shared, as it does when a query runs out of memory."""
        return not self.connection.in_transaction

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[None]:
        """All that is read inside sees one state of a shared file, and all that is written is kept or none."""
        connection = self.connection
        try:  # no query can share these texts, and so their cached statements
            connection.execute(f"BEGIN {'IMMEDIATE' if writing else ''} -- {PRIVATE}")
            yield
            if connection.in_transaction:  # SQLite ends one by itself after some errors
                connection.execute(f"COMMIT -- {PRIVATE}")
        finally:
            if connection.in_transaction:
                connection.execute(f"ROLLBACK -- {PRIVATE}")

    def answer(self, question: Question[T], named: Sequence[type[Projector]], deadline: float) -> T:
        """The guarded answer to a question about these tables."""
        self.provide_functions(named)
        try:
            return self._guard.run(question, deadline)
        except Heavy:
            if not self.connection.in_transaction:  # SQLite ran out of memory, and rolled back
                raise past_memory_limit() from None
            tables: SharedFile | bytes | None = None
            if named and self.is_shared:
                tables = SharedFile(self.connection.filename, self.connection.execute(READ_PROGRESS).fetchall())
            elif named:
                tables = self.connection.serialize("main")
            return ask_in_isolation(question, deadline, tables, self._functions)

    def provide_functions(self, tables: Sequence[type[Projector]]) -> None:
        """Let queries call the Python functions behind these tables' views."""
        for table in tables:
            for name, function in table.functions.items():
                if PRIVATE + name not in self._functions:
                    self._functions[PRIVATE + name] = function
                    self.connection.create_scalar_function(PRIVATE + name, function, deterministic=True)

    def can_read(self, table: type[Projector]) -> bool:
        """Whether a table, and all that it is a view of, is there."""
        try:
            self.connection.execute(f"SELECT * FROM {table.table} LIMIT 0 -- {PRIVATE}")
        except apsw.SQLError:
            return False
        return True

    def read_progress(self) -> dict[str, Progress]:
        """How far each table in a shared file has come."""
        return {name: Progress(*rest) for name, *rest in self.connection.execute(READ_PROGRESS)}

    def write_progress(self, tables: Iterable[type[Projector]]) -> None:
        """Record in a shared file how far these tables have come."""
        for table in tables:
            row = table.table, *structs.astuple(self.progress[table.table])
            self.connection.execute(f"REPLACE INTO {PRIVATE}progress VALUES (?, ?, ?, ?, ?)", row)
