"""A projector keeps one SQL table up to date from events."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, ClassVar, TypeVar

import apsw
import numpy as np
from numpy.typing import NDArray

from ceosim.engine.sql.connection import PRIVATE
from ceosim.engine.sql.packing import packed, unpacking_sql
from ceosim.engine.sql.shape import Shape, View

_ROWS_AT_A_TIME = 1_024
_ROWS_IN_A_STATEMENT = 32
_FEW_ROWS = 8  # up to here, NumPy takes longer to pack rows than SQLite takes to run a statement for each

F = TypeVar("F", bound=Callable[..., None])


def on(*kinds: type) -> Callable[[F], F]:
    """Mark a projector's method as the handler of these kinds of event."""

    def mark(handler: F) -> F:
        vars(handler)["kinds"] = kinds
        return handler

    return mark


def name_at(index_sql: str, names: Sequence[str]) -> str:
    """The SQL expression that turns an index into the name at that place."""
    cases = " ".join(f"WHEN {index} THEN '{name}'" for index, name in enumerate(names))
    return f"CASE {index_sql} {cases} END"


def appending(table: str, **columns: object) -> str:
    """The statement that gives a table a row for each of `each`, with these columns. Each is an SQL expression.

    It is a speed trick to name the table's first columns, in order, and to leave out its key, which then counts up.
    SQLite then computes each value in its place, sets the other columns once for all rows, and seeks no conflict.
    """
    return (
        f"INSERT OR FAIL INTO {table} ({', '.join(columns)}) SELECT {', '.join(map(str, columns.values()))} FROM each"
    )


class Cursor(apsw.Cursor):
    """The rows of a projector's statement."""

    def fetchone(self) -> Any:
        """The next row, or None."""
        return next(self, None)

    @property
    def lastrowid(self) -> int:
        """The key of the newest row that was inserted."""
        return self.connection.last_insert_rowid()


class Projector:
    """The code that keeps one public table up to date, with a handler for each kind of event that bears on it.

    The table is stored as its `shape` says, unless it is a `view` of narrower private tables. In a projector's SQL,
    `$name` is a private name, which no query can reach.

    It may be replaced by a new one between any two log entries, so what it needs to know is in the database.
    What may not be stored there is kept in memory, and `recall_days` says how far back a new projector must read to
    learn it. While it is `recalling`, it writes nothing.
    """

    shape: ClassVar[Shape]
    table: ClassVar[str]  # the shape's name
    view: ClassVar[View | None] = None
    private_schema: ClassVar[str] = ""  # statements that end in semicolons; `@name` declares a column of the shape
    functions: ClassVar[Mapping[str, Callable[..., Any]]] = {}  # that its view calls, as `$name(...)`
    recall_days: ClassVar[int] = 0
    handlers: ClassVar[dict[type, Callable[[Any, Any], None]]]
    kinds: ClassVar[frozenset[type]]  # that have a handler

    def __init_subclass__(cls) -> None:
        cls.table = cls.shape.name
        cls.handlers = {kind: method for method in vars(cls).values() for kind in getattr(method, "kinds", ())}
        cls.kinds = frozenset(cls.handlers)

    def __init__(self, connection: Any) -> None:
        self._connection: apsw.Connection = connection
        self.day = 0  # of the event in hand
        self.head_day = 0  # that it is catching up to
        self.recalling = False
        self._gathered: list[Sequence[Any]] = []
        self._gathered_for = ""

    def create(self) -> None:
        """Make the empty table, and whatever is private to it."""
        self.execute(self.shape.create_view(self.view) if self.view else self.shape.create_table())
        declared = re.sub(r"@(\w+)", lambda column: self.shape.declaration(column[1]), self.private_schema)
        for statement in declared.split(";")[:-1]:
            self.execute(statement)

    def caught_up(self) -> None:
        """Called after the last event of a catch-up."""

    def execute(self, sql: str, *values: Any) -> Cursor:
        """Run one statement."""
        self.write_added()
        cursor = Cursor(self._connection)
        cursor.execute(sql.replace("$", PRIVATE), values)
        return cursor

    def execute_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        """Run one statement for each row of values."""
        if rows:
            self.write_added()
            self._connection.executemany(sql.replace("$", PRIVATE), rows)

    def add(self, **row: object) -> None:
        """Insert a row, or replace the one with its key. A key that is left out counts up."""
        self.gather(f"REPLACE INTO {self.table} ({', '.join(row)})", tuple(row.values()))

    def gather(self, insert: str, row: Sequence[Any]) -> None:
        """Keep a row for an INSERT, given up to its VALUES. Rows are written together, before any other statement."""
        if insert != self._gathered_for or len(self._gathered) == _ROWS_AT_A_TIME:
            self.write_added()
            self._gathered_for = insert
        self._gathered.append(row)

    def write_added(self) -> None:
        """Write the rows that have been gathered."""
        rows, insert = self._gathered, self._gathered_for
        if not rows:
            return
        left_over = len(rows) % _ROWS_IN_A_STATEMENT
        for start in range(0, len(rows) - left_over, _ROWS_IN_A_STATEMENT):
            values = [*chain.from_iterable(rows[start : start + _ROWS_IN_A_STATEMENT])]
            self._connection.execute(_with_values(insert, len(rows[0]), _ROWS_IN_A_STATEMENT), values)
        if left_over:
            self._connection.executemany(_with_values(insert, len(rows[0]), 1), rows[-left_over:])
        rows.clear()

    def execute_over(
        self, sql: str, rows: NDArray[Any] | dict[str, NDArray[Any]], counted_from: int = 0, **values: Any
    ) -> None:
        """Run a statement that reads many rows from the table `each`, and takes `values` as named parameters.

        `each` numbers its rows in the column `place`, from `counted_from`. One array of whole numbers is its column
        `value`, and several, in a dict, are its columns by name. SQLite reads NumPy's memory, which is far quicker than
        binding each row. Rows in a dict may be given a few at a time, so the statement must treat each by itself.
        """
        if not isinstance(rows, dict):
            if len(rows):
                self._execute_over(_with_each(sql), rows, counted_from, values)
        elif len(next(iter(rows.values()))) > _FEW_ROWS:
            for start, numbers, layout in packed(rows):
                self._execute_over(_with_each(sql, *rows), numbers, counted_from + start, values | layout)
        else:
            self.write_added()
            for place, row in enumerate(zip(*map(np.ndarray.tolist, rows.values()), strict=True), counted_from):
                values.update(zip(rows, row, strict=True), place=place)
                self._connection.execute(_with_one(sql, *rows), values)

    def _execute_over(self, sql: str, numbers: NDArray[Any], start: int, values: dict[str, Any]) -> None:
        self.write_added()
        array = apsw.carray(np.ascontiguousarray(numbers, np.int64).data)
        self._connection.execute(sql, {"each_offset": start - 1, "each_array": array, **values})


@lru_cache(maxsize=128)
def _with_values(insert: str, column_count: int, row_count: int) -> str:
    row = f"({', '.join('?' * column_count)})"
    return f"{insert.replace('$', PRIVATE)} VALUES {', '.join([row] * row_count)}"


@lru_cache(maxsize=128)
def _with_each(sql: str, *packed_columns: str) -> str:
    columns = unpacking_sql(packed_columns) or "value"
    each = f"SELECT rowid + :each_offset AS place, {columns} FROM carray(:each_array)"
    return f"WITH each AS ({each}) {sql.replace('$', PRIVATE)}"


@lru_cache(maxsize=128)
def _with_one(sql: str, *columns: str) -> str:
    each = ", ".join(f":{name} AS {name}" for name in ("place", *columns))
    return f"WITH each AS (SELECT {each}) {sql.replace('$', PRIVATE)}"
