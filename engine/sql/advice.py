"""What to tell someone whose query failed, or found nothing because it asked for the impossible."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ceosim.engine.sql.projection import Projector

Tables = Sequence[type[Projector]]

_LITERAL = r"""'[^']*'|"[^"]*\""""
_COMPARISON = re.compile(rf"\b(\w+)\s*(?:==?\s*({_LITERAL})|\sin\s*\(((?:\s*(?:{_LITERAL})\s*,?)+))", re.IGNORECASE)


def explained(error: str, named: Tables, tables: Tables) -> str:
    """SQLite's message on one line, followed by the valid choices. `named` are the tables that the query names."""
    error = " ".join(error.split())[:300].rstrip(".")
    fault, _, culprit = error.partition(": ")
    name = culprit.rpartition(".")[2].lower()
    if fault == "no such table":
        names = [table.table for table in tables]
        return f"{error}.{_did_you_mean(name, names)} Tables: {', '.join(names)}."
    if fault == "ambiguous column name":
        choices = [f"{owner}.{name}" for owner in _owners(name, named)]
        return f"{error}. Put its table or alias before it{': ' if choices else ''}{', '.join(choices)}."
    if fault == "no such column" and name in ("rowid", "_rowid_", "oid") and named:
        keys = "".join(f" The key of {table.table}: {', '.join(table.shape.key)}." for table in named)
        return f"{error}. Use a key in its place.{keys}"
    if fault == "no such column":
        owners = _owners(name, named) or _owners(name, tables)
        advice = f" {name} is a column of {', '.join(owners)}." if owners else ""
        if not _owners(name, named):
            advice = _did_you_mean(name, [column for table in named for column in table.shape.columns]) + advice
        listed = "".join(f" Columns of {table.table}: {', '.join(table.shape.columns)}." for table in named)
        return f"{error}.{advice}{listed}"
    return f"{error}."


def hint(sql: str, rows: list[dict[str, Any]], named: Tables) -> str | None:
    """Advice on an impossible comparison, if the result is empty or one row of zeros and NULLs."""
    if len(rows) > 1 or (rows and any(rows[0].values())):
        return None
    key: tuple[Any, ...] = tuple(named)  # mypy takes these classes for unhashable
    return _impossible_comparison(sql, key)


@lru_cache(maxsize=64)
def _impossible_comparison(sql: str, named: Tables) -> str | None:
    for column, single, several in _COMPARISON.findall(sql):
        column = column.lower()
        choices = list(dict.fromkeys(value for table in named for value in table.shape.choices.get(column, ())))
        for literal in re.findall(_LITERAL, single or several) if choices else ():
            value = literal[1:-1]
            if value not in choices and not (literal[0] == '"' and _owners(value.lower(), named)):
                listed = ", ".join(map(repr, choices))
                return f"{column} is never {value[:80]!r}.{_did_you_mean(value, choices)} Its values: {listed}."
    return None


def _owners(column: str, tables: Tables) -> list[str]:
    return [table.table for table in tables if column in map(str.lower, table.shape.columns)]


def _did_you_mean(name: str, choices: Iterable[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(name.lower()[:80], by_lower, n=1)
    return f" Did you mean {by_lower[nearest[0]]!r}?" if nearest else ""
