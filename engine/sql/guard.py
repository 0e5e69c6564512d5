"""Runs a stranger's SQL: one statement that only reads, within limits of time, memory and size."""

import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import apsw

from ceosim.engine.errors import Refused
from ceosim.engine.sql.connection import PRIVATE
from ceosim.engine.sql.portable import PortableFunctions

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
    apsw.SQLITE_LIMIT_COLUMN: 250,
    apsw.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 1_000,
    apsw.SQLITE_LIMIT_ATTACHED: 0,
}
# SQLite can be stopped only where its program loops, and never inside a function. A light query is one that comes to
# such a place within a fraction of a second, because its program, its values and its patterns are all short.
_LIGHT_BYTES = 4_000
_LIGHT_LIMITS = _LIMITS | {
    apsw.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 50,
    apsw.SQLITE_LIMIT_FUNCTION_ARG: 32,
    apsw.SQLITE_LIMIT_VDBE_OP: 4_000,
}
_PAST_A_LIGHT_LIMIT = ("pattern too complex", "too many arguments")
_HEAVY_FUNCTIONS = {"trim", "ltrim", "rtrim", "unhex", "json_patch", "jsonb_patch"}  # slow even on short values

_STEPS_BETWEEN_CHECKS = 1_000
SECONDS_BETWEEN_WEIGHINGS = 0.02
_READING = {apsw.SQLITE_SELECT, apsw.SQLITE_READ, apsw.SQLITE_RECURSIVE, apsw.SQLITE_FUNCTION}
_FORBIDDEN_FUNCTIONS = {"load_extension", "fts3_tokenizer", "sqlite_compileoption_get", "sqlite_compileoption_used"}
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
    rf"{PRIVATE}\w*|\b(?:sqlite_(?:(?:temp_)?(?:master|schema)|stmt|dbpage|stat\d)|dbstat)\b", re.ASCII | re.IGNORECASE
)


class EmptySql(Refused):
    """There is no statement."""


class ForbiddenSql(Refused):
    """It does something other than read the public tables."""


class SqlTimedOut(Refused):
    """It ran past its time limit."""


class WrongSql(Refused):
    """It is not valid, or it is past a limit of size."""


class Heavy(Exception):
    """The query might not stop when told to, so it must be run in a process that can be killed."""


class Question(NamedTuple, Generic[T]):
    """SQL that has passed `check_request`, with all else that its answer depends on."""

    sql: str
    parameters: Sequence[Any]
    day: int
    read: Callable[[list[str], Iterable[Any]], T]  # makes the answer from the column names and the rows
    time_limit_seconds: float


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
    if "\0" in sql:
        raise WrongSql("the SQL contains a null character.")
    if _NOTHING.fullmatch(sql):
        raise EmptySql("the SQL is empty.")
    if statement := _OTHER_STATEMENT.match(sql):
        raise ForbiddenSql(f"{statement[1].upper()} is not allowed: {_ONLY_READING}")
    if name := _INTERNAL_NAME.search(sql):
        raise ForbiddenSql(f"{name[0][:80]} is internal and cannot be read. The tables' manual lists their columns.")


def reason_to_stop(deadline: float, time_limit_seconds: float) -> SqlTimedOut | None:
    """The refusal of a query that has had its time, or whose answer is no longer wanted."""
    if time.monotonic() > deadline:
        return SqlTimedOut(f"the query ran past its time limit of {time_limit_seconds:g} s.")
    if ABANDONED.get()():
        return SqlTimedOut("the query was stopped: its client has gone, or the server is ending.")
    return None


def past_memory_limit() -> WrongSql:
    """The refusal of a query that takes too much memory."""
    return WrongSql(f"the query is past the limit of {MAX_MEMORY_BYTES // 10**6} MB of memory.")


class Guard:
    """Puts questions to a connection. Between them its owner may use it, under every limit but that on length.

    Unless it is `isolated` in a process of its own, it answers only light queries, and raises `Heavy` for the rest.
    """

    def __init__(self, connection: apsw.Connection, *, isolated: bool = False) -> None:
        self._connection, self._isolated = connection, isolated
        self._functions = PortableFunctions(connection)
        self._trusting = True
        self._verdict: Exception | None = None
        self._seconds = self._deadline = self._next_weighing = math.inf
        self._memory_at_start: int | None = None
        self._statement = lru_cache(maxsize=64)(_Statement)
        self._most_bytes = MAX_VALUE_BYTES if isolated else _LIGHT_BYTES
        for limit, value in (_LIMITS if isolated else _LIGHT_LIMITS).items():
            connection.limit(limit, value)
        connection.authorizer = self._authorize
        connection.create_scalar_function(f"{PRIVATE}mended", _mended_text, 1)

    def run(self, question: Question[T], deadline: float) -> T:
        """The answer, by a deadline on the monotonic clock. SQLite's other errors are left to the caller."""
        if not self._isolated and len(question.sql.encode()) > _LIGHT_BYTES:
            raise Heavy
        connection = self._connection
        self._seconds, self._deadline = question.time_limit_seconds, deadline
        self._next_weighing, self._memory_at_start = min(deadline, time.monotonic() + SECONDS_BETWEEN_WEIGHINGS), None
        usual_length = connection.limit(apsw.SQLITE_LIMIT_LENGTH, self._most_bytes)
        try:
            self._trusting, self._verdict = False, None
            connection.set_progress_handler(None if self._isolated else self._should_stop, _STEPS_BETWEEN_CHECKS)
            return self._answer(question)
        except (apsw.Error, MemoryError) as error:
            if verdict := self._verdict or self._verdict_on(error):
                raise verdict from None
            raise
        finally:
            self._trusting = True
            connection.set_progress_handler(None)
            connection.limit(apsw.SQLITE_LIMIT_LENGTH, usual_length)

    def _answer(self, question: Question[T]) -> T:
        statement = self._statement(question.sql)
        try:
            return self._read(statement, question)
        except UnicodeDecodeError:  # as when printf cuts a character in half
            if not statement.columns:
                raise WrongSql("the SQL makes text that is not valid Unicode.") from None
            columns = list(statement.columns)
            mended = question._replace(read=lambda _, rows: question.read(columns, rows))
            return self._read(_Statement(statement.with_text_mended()), mended)

    def _read(self, statement: "_Statement", question: Question[T]) -> T:
        self._functions.start(question.day, question.sql)
        cursor = self._connection.cursor()
        if not statement.columns:
            statement.inspect_on(cursor)
        try:
            cursor.execute(statement.sql, question.parameters)
            return question.read(list(statement.columns), cursor)
        finally:
            cursor.close(force=True)  # rows, or a closing comment, may be left

    def _verdict_on(self, error: Exception) -> Exception | None:
        too_big, no_memory = isinstance(error, apsw.TooBigError), isinstance(error, apsw.NoMemError | MemoryError)
        if not self._isolated and (too_big or no_memory or any(words in str(error) for words in _PAST_A_LIGHT_LIMIT)):
            return Heavy()
        if too_big:
            return WrongSql(f"a value is past the limit of {MAX_VALUE_BYTES // 10**6} MB.")
        if no_memory:
            return past_memory_limit()
        if str(error).endswith(("because it is a view", "may not be modified")):
            return ForbiddenSql(_ONLY_READING)
        return None

    def _authorize(self, action: int, table: str | None, name: str | None, *_: str | None) -> int:
        # SQLite asks about its own schema when it first sets up json_each, and then writes nothing.
        if self._trusting or (action == apsw.SQLITE_UPDATE and table == "sqlite_master"):
            return apsw.SQLITE_OK
        function = name if action == apsw.SQLITE_FUNCTION else None
        if action not in _READING or function in _FORBIDDEN_FUNCTIONS:
            self._verdict = ForbiddenSql(_ONLY_READING)
        elif function in _HEAVY_FUNCTIONS and not self._isolated:
            self._verdict = Heavy()
        else:
            return apsw.SQLITE_OK
        return apsw.SQLITE_DENY

    def _should_stop(self) -> bool:
        now = time.monotonic()
        if now <= self._next_weighing:
            return False
        self._next_weighing = min(self._deadline, now + SECONDS_BETWEEN_WEIGHINGS)
        memory = _memory_bytes()
        self._memory_at_start = self._memory_at_start or memory
        too_large = memory - self._memory_at_start > MAX_MEMORY_BYTES
        self._verdict = past_memory_limit() if too_large else reason_to_stop(self._deadline, self._seconds)
        return self._verdict is not None


class _Statement:
    """The one statement in a query's text. It is inspected once, when SQLite has compiled it and before it runs."""

    def __init__(self, sql: str) -> None:
        self.sql = sql
        self.columns: list[str] = []  # none until it has passed
        self._end = 0

    def inspect_on(self, cursor: apsw.Cursor) -> None:
        self._end, cursor.exec_trace = 0, self._inspect

    def _inspect(self, cursor: apsw.Cursor, text: str, _: object) -> bool:
        if not self.columns:  # blanks and comments come here too, as statements that do nothing
            self._end += len(text)
        if cursor.has_vdbe:
            if not cursor.is_readonly:
                raise ForbiddenSql(_ONLY_READING)
            if not _NOTHING.fullmatch(self.sql, self._end):
                raise WrongSql("a query can only be one statement.")
            self.columns = [name for name, _ in cursor.get_description()]
        return True

    def with_text_mended(self) -> str:
        """The same query, with a replacement character for whatever in its results is not UTF-8."""
        names = [f"c{place}" for place in range(len(self.columns))]
        mended = [f"iif(typeof({name}) = 'text', {PRIVATE}mended(CAST({name} AS BLOB)), {name})" for name in names]
        select = self.sql[: self._end].rstrip("; \t\r\n")
        select = re.sub(f"^{_BLANK}", "", select, flags=re.DOTALL)
        return f"WITH {PRIVATE}rows({', '.join(names)}) AS ({select}\n) SELECT {', '.join(mended)} FROM {PRIVATE}rows"


def _mended_text(*arguments: Any) -> str:
    return str(arguments[0], errors="replace")


def _memory_bytes() -> int:
    """SQLite's own heap limit would bind every connection in the process, and could never be raised again."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def every_row(columns: list[str], rows: Iterable[Any]) -> tuple[list[str], list[Any]]:
    """A statement's column names and all its rows, as tuples."""
    return columns, list(rows)


def query_result(columns: list[str], found: Iterable[Any], most_rows: int | None = MAX_ROWS) -> dict[str, Any]:
    """A statement's answer as plain data, within the limits of a result. A player's has the usual limit on rows."""
    places = {name: columns.index(name) for name in columns}.items()  # of two with one name, the first is kept
    rows: list[dict[str, Any]] = []
    result = {"success": True, "columns": columns, "rows": rows, "row_count": 0}
    size = 0
    for values in found:
        if len(rows) == most_rows:
            result["truncated"] = True
            result["warning"] = f"Only the first {most_rows:,} rows are shown. Aggregate, filter, or page with OFFSET."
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
