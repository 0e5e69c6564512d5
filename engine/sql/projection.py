"""A projector keeps one SQL table up to date from events."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import Any, ClassVar, TypeVar

import msgspec
from numpy.typing import NDArray

# Begins the name of every helper table and function. No query may contain it.
PRIVATE = "_ceosim_"

_VALUES_AT_A_TIME = 50_000
_ROWS_AT_A_TIME = 1_000

F = TypeVar("F", bound=Callable[..., None])


def on(*kinds: type) -> Callable[[F], F]:
    """Mark a projector's method as the handler of these kinds of event."""

    def mark(handler: F) -> F:
        vars(handler)["kinds"] = kinds
        return handler

    return mark


class Projector:
    """It may be replaced by a new one between any two log entries, so what it needs to know is in the database.

    What may not be stored there is kept in memory, and `recall_days` says how far back a new projector must read to
    learn it. While it is `recalling`, it writes nothing.
    """

    table: ClassVar[str]
    schema: ClassVar[str]  # statements that end in semicolons; `$name` is a private name
    functions: ClassVar[Mapping[str, Callable[..., Any]]] = {}  # that its view calls, as `$name(...)`
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # every possible value of its enumerated columns
    recall_days: ClassVar[int] = 0
    handlers: ClassVar[dict[type, Callable[[Any, Any], None]]]

    def __init_subclass__(cls) -> None:
        cls.handlers = {kind: method for method in vars(cls).values() for kind in getattr(method, "kinds", ())}

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.day = 0  # of the event in hand
        self.head_day = 0  # that it is catching up to
        self.recalling = False
        self._added: list[tuple[object, ...]] = []

    @classmethod
    @cache
    def columns(cls) -> list[str]:
        with closing(sqlite3.connect(":memory:")) as connection:
            cls.provide_functions(connection)
            cls(connection).create()
            return [column[0] for column in connection.execute(f"SELECT * FROM {cls.table}").description]

    @classmethod
    def provide_functions(cls, connection: sqlite3.Connection) -> None:
        for name, function in cls.functions.items():
            connection.create_function(PRIVATE + name, -1, function, deterministic=True)

    def create(self) -> None:
        for statement in self.schema.split(";")[:-1]:
            self.execute(statement)

    def caught_up(self) -> None:
        """Called after the last event of a catch-up."""

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        self.write_added()
        return self._connection.execute(sql.replace("$", PRIVATE), values)

    def execute_each(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.write_added()
            self._connection.executemany(sql.replace("$", PRIVATE), rows)

    def add(self, *values: object) -> None:
        """Insert a row, or replace the one with its key. A key of None counts up."""
        self._added.append(values)
        if len(self._added) == _ROWS_AT_A_TIME:
            self.write_added()

    def write_added(self) -> None:
        if self._added:
            sql = f"REPLACE INTO {self.table} VALUES (?{', ?' * (len(self._added[0]) - 1)})"
            self._connection.executemany(sql, self._added)
            self._added = []

    def execute_over(self, sql: str, numbers: NDArray[Any], *values: object) -> None:
        """Run a statement that reads whole numbers from the table `each`, as `value`, with their index as `place`.

        This is several times as fast as binding a row at a time.
        """
        each = "WITH each AS (SELECT ? + key AS place, value FROM json_each(?)) "
        for start in range(0, len(numbers), _VALUES_AT_A_TIME):
            listed = msgspec.json.encode(numbers[start : start + _VALUES_AT_A_TIME].tolist()).decode()
            self.execute(each + sql, start, listed, *values)
