"""The shape of a public table, and the SQL that declares it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct


class View(NamedTuple):
    """How a public table is read from private ones. A column that is not `computed` is the source's own."""

    source: str
    computed: Mapping[str, str] = {}


class Shape(Struct, frozen=True):
    """A table's name, columns and key, as plain data that is quick to load."""

    name: str
    columns: dict[str, str]  # each one's SQL type, in order
    key: tuple[str, ...]
    choices: dict[str, tuple[str, ...]] = {}  # every possible value of the enumerated columns

    def declaration(self, column: str) -> str:
        """A column's name and type, as CREATE TABLE wants them."""
        return f"{column} {self.columns[column]}"

    def create_table(self) -> str:
        """The statement that makes it a stored table."""
        columns = ", ".join(map(self.declaration, self.columns))
        option = " WITHOUT ROWID" if len(self.key) > 1 else ""
        return f"CREATE TABLE {self.name} ({columns}, PRIMARY KEY ({', '.join(self.key)})){option}"

    def create_view(self, view: View) -> str:
        """The statement that makes it a view."""
        if unknown := view.computed.keys() - self.columns.keys():
            raise ValueError(f"{self.name} has no column {min(unknown)}.")
        columns = (f"{view.computed[name]} AS {name}" if name in view.computed else name for name in self.columns)
        return f"CREATE VIEW {self.name} AS SELECT {', '.join(columns)} FROM {view.source}"
