"""A read-only SQLModel session on a `Database`. SQLModel is slow to load, so import this lazily.

SQLAlchemy never holds a real connection. It is given one that hands each statement to `Database.rows`, so that a
session's statements are guarded, and bring their tables up to date, just as queries do.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import islice
from types import SimpleNamespace
from typing import Any, NoReturn

import apsw
import numpy as np
from sqlalchemy import NullPool, create_engine, event
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.base import SQLiteDialect
from sqlalchemy.orm import ORMExecuteState
from sqlmodel import Session

from ceosim.engine.sql.database import Database
from ceosim.engine.sql.guard import ForbiddenSql

_READ_ONLY = "this session can only read the tables. To change the game, use a tool."


class _Cursor:
    """As much of a DB-API cursor as SQLAlchemy needs for reading."""

    rowcount = -1

    def __init__(self, database: Callable[[], Database]) -> None:
        self._database = database

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        columns, rows = self._database().rows(sql, list(map(_bindable, parameters)))
        self.description = [(name, None, None, None, None, None, None) for name in columns]
        self._rows = iter(rows)

    def executemany(self, *_: object) -> NoReturn:
        raise ForbiddenSql(_READ_ONLY)

    def fetchone(self) -> Any:
        return next(self._rows, None)

    def fetchmany(self, size: int = 1) -> list[Any]:
        return list(islice(self._rows, size))

    def fetchall(self) -> list[Any]:
        return list(self._rows)

    def close(self) -> None:
        self._rows = iter(())


def _bindable(value: Any) -> Any:
    """A parameter in a type that SQLite knows. It would take a NumPy scalar for bytes, which equal no number.

    A whole number past 64 bits becomes a float, as it does when it is written in SQL.
    """
    value = value.item() if isinstance(value, np.generic) else value
    return float(Decimal(value)) if isinstance(value, int) and not -(2**63) <= value < 2**63 else value


class _Connection:
    """A DB-API connection that holds nothing open, and so has nothing to commit, roll back or close."""

    def __init__(self, database: Callable[[], Database]) -> None:
        self._database = database

    def cursor(self) -> _Cursor:
        return _Cursor(self._database)

    def close(self) -> None:
        pass

    commit = rollback = close


class Dialect(SQLiteDialect):
    """SQLite's SQL, without the set-up that SQLAlchemy performs on a real connection."""

    driver = "ceosim"
    supports_statement_cache = True

    @classmethod
    def import_dbapi(cls) -> Any:
        """What tells SQLAlchemy the version of SQLite and the style of its parameters."""
        version = tuple(map(int, apsw.sqlite_lib_version().split(".")))
        return SimpleNamespace(sqlite_version_info=version, paramstyle="qmark", Error=apsw.Error)

    def get_isolation_level(self, dbapi_connection: Any) -> Any:
        """A constant, since the guard refuses the PRAGMA that would ask."""
        return "SERIALIZABLE"


registry.register("sqlite.ceosim", __name__, Dialect.__name__)


class ReadOnlySession(Session):
    """A SQLModel session that refuses every write. Each statement reads the tables as they are when it runs."""

    def __init__(self, database: Callable[[], Database], on_close: Callable[[], None] = lambda: None) -> None:
        engine = create_engine("sqlite+ceosim://", creator=lambda: _Connection(database), poolclass=NullPool)
        super().__init__(engine, expire_on_commit=False)
        self._on_close = on_close

    def add(self, *_: object, **__: object) -> NoReturn:
        """Refused, as are `add_all`, `delete` and `merge`."""
        raise ForbiddenSql(_READ_ONLY)

    add_all = delete = merge = add

    def close(self) -> None:
        """Let go of the rows that were read, and of any tables that were built for this session alone."""
        super().close()
        self._on_close()


@event.listens_for(ReadOnlySession, "before_flush")
def _refuse_changed_rows(*_: object) -> NoReturn:
    raise ForbiddenSql(_READ_ONLY)


@event.listens_for(ReadOnlySession, "do_orm_execute")
def _refresh_rows_in_hand(state: ORMExecuteState) -> None:
    """The game may have moved on since a row was last read."""
    state.update_execution_options(populate_existing=True)
