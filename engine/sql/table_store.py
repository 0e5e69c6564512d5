"""One SQLite database of projected tables, with a connection that writes them and a guarded one that reads."""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import filelock

from ceosim.engine.sql.guard import Guard
from ceosim.engine.sql.projection import PRIVATE, Projector

_PROGRESS = f"{PRIVATE}progress"
_WAIT_SECONDS = 120
_FILE_SETTINGS = f"""
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = OFF;
    PRAGMA cache_size = -32000;
    PRAGMA journal_size_limit = 64000000;
    CREATE TABLE IF NOT EXISTS {_PROGRESS} (name PRIMARY KEY, position, day, chain, version) WITHOUT ROWID;
"""


class Progress(NamedTuple):
    """The last entry that a table has taken in, and the version of the code that projected it."""

    position: int
    day: int
    chain: bytes
    version: str


class Store:
    """An open SQLite database of tables, with the projectors that last wrote them."""

    def __init__(self, address: str, *, on_disk: bool, resources: ExitStack | None = None) -> None:
        self.projectors: dict[str, Projector] = {}
        self.progress: dict[str, Progress] = {}  # as this store left each table; in a shared file it may have moved on
        self._with_functions: set[type[Projector]] = set()
        with resources or ExitStack() as held:
            self.writer = held.enter_context(closing(_connect(address)))
            if on_disk:
                self.writer.executescript(_FILE_SETTINGS)
            self._reader = held.enter_context(closing(_connect(f"{address}?mode=ro" if on_disk else address)))
            if on_disk:
                self._reader.execute("PRAGMA cache_size = -32000")
                read_progress(self._reader)  # opens the journal's files now, while nobody can be replacing them
            self.guard = Guard(self._reader)
            self.close: Callable[[], Any] = weakref.finalize(self, held.pop_all().close)

    @classmethod
    def in_memory(cls) -> "Store":
        """A store that lives in this process's memory."""
        return cls(f"file:{os.urandom(16).hex()}?mode=memory&cache=shared", on_disk=False)

    @classmethod
    def temporary(cls) -> "Store":
        """A store in a temporary folder, which is deleted with it."""
        resources = ExitStack()
        folder = Path(resources.enter_context(TemporaryDirectory(prefix="ceosim-")))
        return cls((folder / "tables").as_uri(), on_disk=True, resources=resources)

    @classmethod
    def shared(cls, file: Path, *, afresh: bool) -> "Store":
        """A store in a file that processes share. Anyone who still has a replaced file open carries on with it."""
        with filelock.FileLock(file.with_suffix(".lock"), timeout=_WAIT_SECONDS):
            if afresh or not file.exists():
                for suffix in ("", "-wal", "-shm"):
                    file.with_name(file.name + suffix).unlink(missing_ok=True)
            return cls(file.absolute().as_uri(), on_disk=True)

    def provide_functions(self, tables: Sequence[type[Projector]]) -> None:
        """Let queries call the Python functions behind these tables' views."""
        for table in tables:
            if table.functions and table not in self._with_functions:
                self._with_functions.add(table)
                table.provide_functions(self._reader)

    def can_read(self, table: type[Projector]) -> bool:
        """Whether a table, and all that it is a view of, is there."""
        try:
            self._reader.execute(f"SELECT * FROM {table.table} LIMIT 0 -- {PRIVATE}")
        except sqlite3.OperationalError:
            return False
        return True

    def write_progress(self, tables: Iterable[type[Projector]], reached: Progress) -> None:
        """Record in the file how far these tables have come."""
        for table in tables:
            self.writer.execute(f"REPLACE INTO {_PROGRESS} VALUES (?, ?, ?, ?, ?)", (table.table, *reached))


def read_progress(connection: sqlite3.Connection) -> dict[str, Progress]:
    """How far each table in a file has come."""
    return {name: Progress(*rest) for name, *rest in connection.execute(f"SELECT * FROM {_PROGRESS}")}


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
