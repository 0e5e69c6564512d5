"""Turning what the engine found into the plain results that the API returns."""

import os
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from msgspec import to_builtins

from ceosim.replays.output.frames import Table

Result = TypeVar("Result")


def as_result(kind: type[Result], found: object) -> Result:
    """Structs and paths as JSON's types, with a `Table` in each field that the TypedDict `kind` declares as one."""
    data = to_builtins(found, enc_hook=os.fspath)
    return cast(Result, data | {name: as_table(row, data[name]) for name, row in _table_fields(kind)})


def as_table(kind: type[Result], rows: Any) -> Table[Result]:
    """Rows as a `Table`. If there are none, its frame still has the columns of the TypedDict `kind`."""
    rows = list(rows)
    return Table(rows, None if rows else list(getattr(kind, "__annotations__", ())))


def _table_fields(kind: type) -> list[tuple[str, Any]]:
    return [(name, get_args(hint)[0]) for name, hint in get_type_hints(kind).items() if get_origin(hint) is Table]
