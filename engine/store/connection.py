"""A connection to a log's file that is never carried across a fork, and that can read a read-only folder."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import can_write


class LogConnection:
    """A connection that is made when it is needed, and made again after a fork.

    A child inherits SQLite's belief that it holds locks, but not the locks. Whatever it then did with the file, closing
    it included, could spoil the log. So every connection is closed before a fork, and each process makes its own.
    """

    def __init__(self, file: Path, pragmas: str, *, read_only: bool = False, as_protected: bool = False) -> None:
        self._file, self._pragmas = file.absolute(), pragmas
        self._journal = f"{self._file}-wal"
        self._is_protected = as_protected or is_protected(file)
        self._mode = "ro" if read_only or self._is_protected else "rw"
        self._connection: sqlite3.Connection | None = None
        self._file_state: tuple[int, int] | None = None
        self._closed = False
        self._in_use = threading.RLock()
        with _registering:
            _every_connection.add(self)

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        """The connection, for one statement or transaction."""
        with self._in_use:
            if self._closed:
                raise Refused("this run has been closed.")
            if self._is_protected and (state := self._state_at_rest()) != self._file_state:
                self._disconnect()  # the run's owner has written to it
                self._file_state = state
            self._connection = self._connection or self._connect()
            yield self._connection

    def close(self) -> None:
        """Let go of the file for good."""
        with self._in_use:
            self._closed = True
            self._disconnect()

    def _connect(self) -> sqlite3.Connection:
        # Even to read, SQLite makes a journal beside the file, unless it is told that the file will not change.
        address = f"{self._file.as_uri()}?mode={self._mode}&immutable={int(self._file_state is not None)}"
        connection = sqlite3.connect(address, uri=True, timeout=30, check_same_thread=False)
        try:
            connection.executescript(self._pragmas)
        except BaseException:
            connection.close()
            raise
        return connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _state_at_rest(self) -> tuple[int, int] | None:
        """The file's size and time of change, or None while some of the log is in its journal."""
        with suppress(FileNotFoundError):
            if os.path.getsize(self._journal):  # noqa: PTH202 (a path takes longer to make than to look up)
                return None
        status = self._file.stat()
        return status.st_size, status.st_mtime_ns


def is_protected(file: Path) -> bool:
    """Whether this process may only read a database, since it cannot change the file or add a journal beside it."""
    return not (can_write(file) and can_write(file.parent))


_every_connection: WeakSet[LogConnection] = WeakSet()
_registering = threading.RLock()
_held_over_fork = threading.local()


def _before_fork() -> None:
    held = _held_over_fork.locks = ExitStack()
    held.enter_context(_registering)
    for connection in list(_every_connection):
        held.enter_context(connection._in_use)
        connection._disconnect()


def _after_fork() -> None:
    _held_over_fork.locks.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
