"""Runs a stranger's SQL: one statement that only reads, within limits of time, memory and size."""

import math
import re
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from typing import Any, TypeVar

from ceosim.engine.errors import Refused
from ceosim.engine.sql.projection import PRIVATE

MAX_ROWS = 5_000
MAX_SQL_BYTES = 100_000
MAX_VALUE_BYTES = 1_000_000
MAX_RESULT_BYTES = 64_000_000
MAX_MEMORY_BYTES = 512_000_000
MAX_SECONDS = 120

T = TypeVar("T")

# A server sets this, to say whether the answer has ceased to be wanted.
ABANDONED: ContextVar[Callable[[], bool]] = ContextVar("abandoned", default=lambda: False)

_LIMITS = {
    sqlite3.SQLITE_LIMIT_LENGTH: MAX_VALUE_BYTES,
    sqlite3.SQLITE_LIMIT_COLUMN: 250,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 1_000,
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
}
_STEPS_BETWEEN_CHECKS = 2_000
_SECONDS_BETWEEN_WEIGHINGS = 0.02
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_FUNCTION}
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_ONLY_READING = "a query may only read the tables, with SELECT or WITH ... SELECT."

_BLANK = r"(?:[\s;\ufeff]|--[^\n]*|/\*.*?(?:\*/|\Z))*+"
_NOTHING = re.compile(_BLANK, re.DOTALL)
_OTHER_STATEMENT = re.compile(
    _BLANK + r"(insert|replace|update|delete|drop|alter|create|attach|detach|pragma|vacuum|reindex|analyze|explain"
    r"|begin|commit|end|rollback|savepoint|release)\b",
    re.DOTALL | re.IGNORECASE,
)
# Judged by the text, since the authorizer cannot tell a view's reads from those of a CTE with the view's name.
_INTERNAL_NAME = re.compile(
    rf"{PRIVATE}\w*|\b(?:sqlite_(?:(?:temp_)?(?:master|schema)|stmt|dbpage)|dbstat)\b", re.ASCII | re.IGNORECASE
)


class EmptySql(Refused):
    """There is no statement."""


class ForbiddenSql(Refused):
    """It does something other than read the public tables."""


class SqlTimedOut(Refused):
    """It ran past its time limit."""


class WrongSql(Refused):
    """It is not valid, or it is past a limit of size."""


def check_request(sql: object, time_limit_seconds: object) -> None:
    """Refuse what can be refused before any table is built."""
    if not isinstance(sql, str):
        raise WrongSql(f"sql must be text, not {type(sql).__name__}.")
    limit = time_limit_seconds
    if isinstance(limit, bool) or not isinstance(limit, int | float) or not 0 < limit <= MAX_SECONDS:
        raise Refused(f"the time limit must be above 0 and at most {MAX_SECONDS} seconds, not {limit!r:.40}.")
    _check_text(sql)


@lru_cache(maxsize=64)  # agents ask the same every week
def _check_text(sql: str) -> None:
    try:
        size = len(sql[: MAX_SQL_BYTES + 1].encode())
    except UnicodeEncodeError:
        raise WrongSql("the SQL is not valid Unicode.") from None
    if size > MAX_SQL_BYTES:
        raise WrongSql(f"the SQL is past the limit of {MAX_SQL_BYTES // 1000} kB.")
    if _NOTHING.fullmatch(sql):
        raise EmptySql("the SQL is empty.")
    if statement := _OTHER_STATEMENT.match(sql):
        raise ForbiddenSql(f"{statement[1].upper()} is not allowed: {_ONLY_READING}")
    if name := _INTERNAL_NAME.search(sql):
        raise ForbiddenSql(f"{name[0][:80]} is internal and cannot be read. The tables' manual lists their columns.")


class Guard:
    """Takes over a connection, which from then on cannot write."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._trusting = True
        self._verdict: Refused | None = None
        self._seconds = self._deadline = self._next_weighing = math.inf
        self._memory_at_start: int | None = None
        connection.execute("PRAGMA query_only = ON")
        if sys.version_info >= (3, 12):  # some builds of SQLite have double-quoted strings off by default
            connection.setconfig(sqlite3.SQLITE_DBCONFIG_DQS_DML, True)
        for limit, value in _LIMITS.items():
            connection.setlimit(limit, value)
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        connection.set_authorizer(self._authorize)
        connection.set_progress_handler(self._should_stop, _STEPS_BETWEEN_CHECKS)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Everything read inside sees the database as it was at the first read."""
        self._connection.execute(f"BEGIN -- {PRIVATE}")  # no query can share this text, and so its cached statement
        try:
            yield self._connection
        finally:
            self._connection.rollback()

    def run(
        self, sql: str, time_limit_seconds: float, parameters: Sequence[Any], read: Callable[[sqlite3.Cursor], T]
    ) -> T:
        """Run SQL that has passed `check_request`, and `read` it. SQLite's other errors are left to the caller."""
        now = time.monotonic()
        self._seconds, self._deadline = time_limit_seconds, now + time_limit_seconds
        self._next_weighing, self._memory_at_start = now + _SECONDS_BETWEEN_WEIGHINGS, None
        self._trusting, self._verdict = False, None
        try:
            with closing(self._connection.execute(sql, parameters)) as cursor:
                return read(cursor)
        except sqlite3.Error as error:
            if self._verdict:
                raise self._verdict from None
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:  # sqlite3 swallows what is raised inside a callback
                raise KeyboardInterrupt from None
            if code == sqlite3.SQLITE_TOOBIG:
                raise WrongSql(f"a value is past the limit of {MAX_VALUE_BYTES // 10**6} MB.") from None
            if str(error).endswith(("because it is a view", "may not be modified")):
                raise ForbiddenSql(_ONLY_READING) from None
            raise
        finally:
            self._trusting, self._deadline, self._next_weighing = True, math.inf, math.inf

    def _authorize(self, action: int, table: str | None, name: str | None, *_: str | None) -> int:
        if action in _READING and not (action == sqlite3.SQLITE_FUNCTION and name in _UNSAFE_FUNCTIONS):
            return sqlite3.SQLITE_OK
        # SQLite asks about its own schema when it first sets up json_each, and then writes nothing.
        if self._trusting or (action == sqlite3.SQLITE_UPDATE and table == "sqlite_master"):
            return sqlite3.SQLITE_OK
        self._verdict = ForbiddenSql(_ONLY_READING)
        return sqlite3.SQLITE_DENY

    def _should_stop(self) -> bool:
        now = time.monotonic()
        if now > self._deadline:
            self._verdict = SqlTimedOut(f"the query ran past its time limit of {self._seconds:g} s.")
            return True
        if now > self._next_weighing:
            self._next_weighing = now + _SECONDS_BETWEEN_WEIGHINGS
            if ABANDONED.get()():
                self._verdict = SqlTimedOut("the query was stopped: its client has gone, or the server is ending.")
                return True
            memory = _memory_bytes()
            self._memory_at_start = self._memory_at_start or memory
            if memory - self._memory_at_start > MAX_MEMORY_BYTES:
                self._verdict = WrongSql(f"the query is past the limit of {MAX_MEMORY_BYTES // 10**6} MB of memory.")
                return True
        return False


def _memory_bytes() -> int:
    """SQLite's own heap limit would bind every connection in the process, and could never be raised again."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def every_row(cursor: sqlite3.Cursor) -> tuple[list[str], list[Any]]:
    """A statement's column names and all its rows, as tuples."""
    return [column[0] for column in cursor.description], cursor.fetchall()


def query_result(cursor: sqlite3.Cursor) -> dict[str, Any]:
    """A statement's answer as a player gets it: plain data, within the limits of a result."""
    columns = [column[0] for column in cursor.description]
    places = {name: columns.index(name) for name in columns}.items()  # of two with one name, the first is kept
    rows: list[dict[str, Any]] = []
    result = {"success": True, "columns": columns, "rows": rows, "row_count": 0}
    size = 0
    for values in cursor:
        if len(rows) == MAX_ROWS:
            result["truncated"] = True
            result["warning"] = f"Only the first {MAX_ROWS:,} rows are shown. Aggregate, filter, or page with OFFSET."
            break
        row = {}
        for name, place in places:
            value = values[place]
            if type(value) is bytes:
                value = value.hex()
            if type(value) is str:
                size += len(value)
            elif type(value) is float and not math.isfinite(value):
                value = None
            row[name] = value
        if size > MAX_RESULT_BYTES:
            raise WrongSql(f"the result is past the limit of {MAX_RESULT_BYTES // 10**6} MB.")
        rows.append(row)
    result["row_count"] = len(rows)
    return result
