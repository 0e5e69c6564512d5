"""An event log in one SQLite file, with one writer and any number of readers."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.connection import LogConnection, is_protected
from ceosim.engine.store.log import AlteredEntry, Entry, EventLog, Kind, Snapshot, link
from ceosim.engine.store.whole_files import can_write, check_output, is_draft, whole_file

FORMAT_VERSION = 1
LOG_FILE = "log.sqlite"

_LOCK_FILE = "writer.lock"
_LOCK_WAIT_SECONDS = 0.25  # outlasts `has_writer`, which holds the lock for an instant
_BATCH_SECONDS = 0.1  # about the most by which readers lag, and that a kill can take from an unfinished step
_ENTRIES_READ_TOGETHER = 64
_SHORT_ENTRY_BYTES = 16_384
_FIRST_RELEASES_DRAFT = "log.unfinished"
_APPLICATION_ID = int.from_bytes(b"ceos")
_SCHEMA = f"""
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = OFF;
    BEGIN;  -- it ends when the entries are in, since every transaction waits for the disk
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE entries (position INTEGER PRIMARY KEY, day INTEGER, kind INTEGER, chain BLOB, body BLOB);
    CREATE TABLE snapshots (position INTEGER PRIMARY KEY, checksum BLOB, body BLOB);
    CREATE TABLE head (position INTEGER);  -- shows when entries are missing from the end
"""
_ADD_ENTRY = "INSERT INTO entries VALUES (?, ?, ?, ?, ?)"
_ENTRY = "SELECT * FROM entries WHERE position = ?"
_ENTRY_AND_CHAIN_BEFORE = "SELECT *, (SELECT chain FROM entries WHERE position = ?) FROM entries WHERE position = ?"
_SHORT_ENTRIES = f"SELECT * FROM entries WHERE position BETWEEN ? AND ? AND length(body) < {_SHORT_ENTRY_BYTES}"
_ADD_SNAPSHOT = "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)"
_STORAGE_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY")


class DiskLog(EventLog):
    """The log of a run's folder. Entries are checked against the chain as they are read.

    A writer checks them all first, unless it has just written them: whatever it added to a broken chain would be lost.
    """

    def __init__(self, folder: Path, *, writable: bool, just_written: bool = False) -> None:
        self.folder, self._file = folder, folder / LOG_FILE
        if not self._file.is_file():
            raise Refused(f"{folder} is not a run: it has no {LOG_FILE}.")
        if writable and is_protected(self._file):
            raise Refused(
                f"{folder} is read-only, so it cannot be played on. Branch it to another folder, or open it read-only."
            )
        self._opened_by = os.getpid()
        with ExitStack() as resources, _explained(folder):
            if writable:
                resources.enter_context(_writer_lock(folder))
            self._connection = resources.enter_context(closing(self._connect(writable)))
            self._check_format()
            self._durability: tuple[sqlite3.Connection, bool] | None = None
            self.refresh()
            if writable and not just_written:
                self._check_chain()
            self._resources = resources.pop_all()

    @classmethod
    def create(
        cls,
        folder: Path,
        entries: Iterable[Entry],
        snapshots: Iterable[Snapshot] = (),
        played_by: str | None = None,
        last_check: Callable[[], None] = lambda: None,
    ) -> "DiskLog":
        """Write a new log, so that the run is either whole or absent. It is absent if `last_check` raises."""
        require_vacant(folder)
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        with _writer_lock(folder), _explained(folder):
            require_vacant(folder)
            for leftover in filter(_is_unfinished_log, list(folder.iterdir())):
                leftover.unlink()
            try:
                with whole_file(folder / LOG_FILE) as draft:
                    _write_log(draft, entries, snapshots, played_by)
                    last_check()
            except BaseException:
                with suppress(OSError):  # Windows keeps a file that is locked
                    (folder / _LOCK_FILE).unlink()
                    if is_new:
                        folder.rmdir()
                raise
        return cls(folder, writable=True, just_written=True)

    def refresh(self) -> None:
        """Move the head to what the writer has committed by now. A writer drops the entries that still wait."""
        self._batch: list[Entry] = []
        self._batch_due: float | None = None  # on the monotonic clock, and only while batching
        position, newest = self._one("SELECT (SELECT position FROM head), (SELECT MAX(position) FROM entries)")
        if position is None or position != newest:
            raise DamagedLog(f"the log in {self.folder} is cut short: it ends at entry {newest} of {position}.")
        self.head = self.entry(position)
        self.played_by = self._one("SELECT MAX(code) FROM played_by")[0] if self._has_table("played_by") else None

    def entries(self, first: int = 0, last: int | None = None) -> Iterator[Entry]:
        chain = self._one("SELECT MAX(chain) FROM entries WHERE position = ?", first - 1)[0] or b""
        positions = range(first, (self.head.position if last is None else last) + 1)
        while some := positions[:_ENTRIES_READ_TOGETHER]:
            short_rows, positions = self._short_rows(some), positions[len(some) :]
            for position in some:
                try:
                    entry = self._checked(position, chain, short_rows[position])
                except (KeyError, AlteredEntry):  # it is long, or a damaged row may have taken its place
                    entry = self._checked(position, chain, self._one(_ENTRY, position))
                chain = entry.chain
                yield entry

    def entry(self, position: int) -> Entry:
        row = self._one(_ENTRY_AND_CHAIN_BEFORE, position - 1, position)
        return self._checked(position, (row and row[-1]) or b"", row and row[:-1])

    def first_position(self, day: int) -> int:
        if day > self.head.day:
            return self.head.position + 1
        found = self._one("SELECT position, day, kind FROM entries WHERE day >= ? ORDER BY position LIMIT 1", day)
        if not found or found[1] != max(0, day) or found[2] not in (Kind.OPENING, Kind.DAY):
            self._check_chain()  # the search went by columns that nothing has vouched for
        return int(found[0])

    def last_position(self, kinds: Iterable[Kind], through: int) -> int | None:
        wanted = ", ".join(str(int(kind)) for kind in kinds)
        sql = f"SELECT MAX(position) FROM entries WHERE position <= ? AND kind IN ({wanted})"
        position: int | None = self._one(sql, through)[0]
        return position

    def entries_of(self, kinds: Collection[Kind], first: int = 0, last: int | None = None) -> Iterator[Entry]:
        wanted, last = ", ".join(str(int(kind)) for kind in kinds), self.head.position if last is None else last
        sql = f"SELECT MIN(position) FROM entries WHERE position BETWEEN ? AND ? AND kind IN ({wanted})"
        while first <= last and (position := self._one(sql, first, last)[0]) is not None:
            yield self.entry(position)
            first = position + 1

    def snapshots(self, through: int) -> Iterator[Snapshot]:
        while row := self._one("SELECT * FROM snapshots WHERE position <= ? ORDER BY position DESC LIMIT 1", through):
            if isinstance(row[2], bytes):
                yield Snapshot(*row)
            through = row[0] - 1

    def mark_played_by(self, code: str) -> None:
        """Remember that this code plays the entries as they stand."""
        with self._transaction() as connection:
            _write_played_by(connection, code)
        self.played_by = code

    def player(self) -> str | None:
        name = self._one("SELECT MAX(name) FROM player")[0] if self._has_table("player") else None
        return name if isinstance(name, str) else None

    def name_player(self, name: str) -> None:
        """Label the log with whoever plays it."""
        with self._transaction(durable=False) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS player (name TEXT)")
            connection.execute("REPLACE INTO player (rowid, name) VALUES (1, ?)", (name,))

    @contextmanager
    def batching(self) -> Iterator[None]:
        # A transaction writes three pages besides its entries, which is more than most days take.
        try:
            self._batch_due = time.monotonic() + _BATCH_SECONDS
            yield
        finally:
            self._batch_due = None
            self._commit_batch(durable=False)

    def close(self) -> None:
        self._resources.close()

    def _store(self, entry: Entry, durable: bool) -> None:
        self._batch.append(entry)
        if durable or not self._batch_due or time.monotonic() >= self._batch_due:
            self._commit_batch(durable)

    def _commit_batch(self, durable: bool) -> None:
        entries, self._batch = self._batch, []
        if entries:
            with self._transaction(durable) as connection:
                connection.executemany(_ADD_ENTRY, entries)
                connection.execute("UPDATE head SET position = ?", (entries[-1].position,))
        if self._batch_due:
            self._batch_due = time.monotonic() + _BATCH_SECONDS

    def _store_snapshot(self, snapshot: Snapshot) -> None:
        self._commit_batch(durable=False)
        with self._transaction(durable=False) as connection:
            connection.execute(_ADD_SNAPSHOT, snapshot)

    @contextmanager
    def _transaction(self, durable: bool = True) -> Iterator[sqlite3.Connection]:
        if os.getpid() != self._opened_by:
            raise Refused(
                f"{self.folder} already has a writer: the process that this one was forked from. "
                "Play on a branch, or open the run in this process once the other has closed it."
            )
        with _explained(self.folder), self._connection.use() as connection:
            if self._durability != (connection, durable):
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._durability = connection, durable
            with connection:
                yield connection

    def _one(self, sql: str, *parameters: object) -> Any:
        with _explained(self.folder), self._connection.use() as connection:
            rows = connection.execute(sql, parameters).fetchall()
        return rows[0] if rows else None

    def _short_rows(self, positions: range) -> dict[int, tuple[Any, ...]]:
        """The rows of the short entries, by position. A statement for each would cost more than most take to apply."""
        try:
            with _explained(self.folder), self._connection.use() as connection:
                return {row[0]: row for row in connection.execute(_SHORT_ENTRIES, (positions[0], positions[-1]))}
        except DamagedLog:  # read one by one, those before the damage can still be had
            return {}

    def _connect(self, writable: bool) -> LogConnection:
        short_journal = "PRAGMA wal_autocheckpoint = 256"  # which is cheaper to write over
        pragmas = f"PRAGMA trusted_schema = OFF; PRAGMA query_only = {not writable}; {short_journal}"
        return LogConnection(self._file, pragmas)

    def _has_table(self, name: str) -> bool:
        return bool(self._one("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def _checked(self, position: int, chain_before: bytes, row: tuple[Any, ...] | None) -> Entry:
        if row is None:
            raise DamagedLog(f"the log in {self.folder} is damaged: entry {position} is missing.")
        entry = Entry(*row)
        well_formed = list(map(type, (chain_before, *entry))) == [bytes, int, int, int, bytes, bytes]
        if not well_formed or entry.chain != link(chain_before, entry.day, entry.kind, entry.body):
            error = AlteredEntry(
                f"the log in {self.folder} is damaged: entry {position}, of day {entry.day}, has been altered."
            )
            error.entry = entry
            raise error
        return entry

    def _check_chain(self) -> None:
        for _ in self.entries():
            pass

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id")[0] != _APPLICATION_ID:
            raise DamagedLog(f"{self._file} is not a ceosim log.")
        if (version := self._one("PRAGMA user_version")[0]) > FORMAT_VERSION:
            raise Refused(
                f"{self.folder} has log format {version}, and this ceosim reads up to {FORMAT_VERSION}. Upgrade ceosim."
            )


class GlancedDiskLog(DiskLog):
    """A log opened for a few reads by one thread, at a fraction of the usual cost.

    It makes no journal beside a log at rest, and so takes no lock. A writer that comes and goes meanwhile can make it
    seem damaged, so only a `DiskLog` can say that it is.
    """

    def __init__(self, folder: Path) -> None:
        self._held, self._read = ExitStack(), dict[int, Entry]()
        try:
            super().__init__(folder, writable=False)
        except BaseException:
            self._held.close()
            raise

    def entry(self, position: int) -> Entry:
        if position not in self._read:
            self._read[position] = super().entry(position)
        return self._read[position]

    def last_position(self, kinds: Iterable[Kind], through: int) -> int | None:
        kinds = tuple(kinds)
        if through in self._read and self._read[through].kind in kinds:
            return through
        return super().last_position(kinds, through)

    def close(self) -> None:
        self._held.close()
        super().close()

    def _connect(self, writable: bool) -> LogConnection:
        connection = LogConnection(self._file, "PRAGMA trusted_schema = OFF", as_protected=True)
        self._sqlite = self._held.enter_context(connection.use())
        return connection

    def _one(self, sql: str, *parameters: object) -> Any:
        try:
            return self._sqlite.execute(sql, parameters).fetchone()
        except Exception:
            with _explained(self.folder):
                raise


class DamagedDiskLog(DiskLog):
    """A damaged log, opened to read from its start for as long as that goes. The file is not written to."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, writable=False)

    def refresh(self) -> None:
        try:
            super().refresh()
            self._last_position = self.head.position
        except DamagedLog:
            self._last_position = sys.maxsize

    def remains(self) -> Iterator[Entry]:
        """The entries that are intact. Raises `DamagedLog` after the last of them, unless all are."""
        return self.entries(0, self._last_position)

    def _connect(self, writable: bool) -> LogConnection:
        # With a writable schema, SQLite reads a file that is shorter than its header says.
        pragmas = "PRAGMA trusted_schema = OFF; PRAGMA writable_schema = ON"
        return LogConnection(self._file, pragmas, read_only=True)


def require_vacant(folder: Path) -> None:
    """Refuse a folder in which a new run cannot be made. What a killed attempt left behind is no obstacle."""
    if folder.exists() and (
        not folder.is_dir() or not all(file.name == _LOCK_FILE or _is_unfinished_log(file) for file in folder.iterdir())
    ):
        raise Refused(f"{folder} already exists, and a run is never overwritten. Choose another folder.")
    check_output(folder, folder=True)


def _write_log(file: Path, entries: Iterable[Entry], snapshots: Iterable[Snapshot], played_by: str | None) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(_SCHEMA)
        with connection:
            connection.executemany(_ADD_ENTRY, entries)
            connection.executemany(_ADD_SNAPSHOT, snapshots)
            _write_played_by(connection, played_by)
            connection.execute("INSERT INTO head SELECT MAX(position) FROM entries")
        connection.execute("PRAGMA journal_mode = WAL")


def _write_played_by(connection: sqlite3.Connection, code: str | None) -> None:
    connection.execute("CREATE TABLE IF NOT EXISTS played_by (code TEXT)")  # the first release's logs have none
    connection.execute("REPLACE INTO played_by (rowid, code) VALUES (1, ?)", (code,))


def _is_unfinished_log(file: Path) -> bool:
    return file.name == _FIRST_RELEASES_DRAFT or (is_draft(file) and file.is_file())


def has_writer(folder: Path) -> bool:
    """Whether a run is open for writing. It changes no file, and on Windows, where it cannot tell, it says no."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with (folder / _LOCK_FILE).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def _writer_lock(folder: Path) -> Iterator[None]:
    try:
        lock = filelock.FileLock(folder / _LOCK_FILE, thread_local=False)
        held = lock.acquire(timeout=_LOCK_WAIT_SECONDS, poll_interval=0.01)
    except filelock.Timeout:
        raise Refused(f"{folder} already has a writer. Close that one, or open the run read-only.") from None
    with held:
        yield


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's complaint may quote the damage
        if getattr(error, "sqlite_errorname", "").startswith(_STORAGE_FAULTS):
            advice = " Copy it to a folder that you can write to." if folder.exists() and not can_write(folder) else ""
            raise Refused(f"the run in {folder} cannot be read or saved: {error}.{advice}") from error
        raise DamagedLog(f"the log in {folder} is damaged: {error}.") from error
