"""The tables' manual."""

import inspect
from typing import get_args

from ceosim.domain.command import Data, Past, Reader, require_among
from ceosim.domain.names import GROUPS
from ceosim.domain.state.world import World
from ceosim.domain.views.tables.shapes import SHAPES

TABLE_NAMES = tuple(SHAPES)


def table_manual(name: str) -> Data:
    """One table's manual. `columns` maps each name, in order, to its type and description."""
    from ceosim.domain.views.tables.models import MODELS

    require_among("table", [name], TABLE_NAMES)
    model, shape = MODELS[name], SHAPES[name]
    choices = shape.choices
    columns = {}
    for column, field in model.model_fields.items():
        nullable = type(None) in get_args(field.annotation)
        text = f"{shape.columns[column]}{' or NULL' if nullable else ''}. {field.description}"
        if choices.get(column, GROUPS) != GROUPS:
            text += f" Values: {', '.join(map(repr, choices[column]))}."
        columns[column] = text
    return {"table": name, "description": inspect.getdoc(model), "columns": columns}


def tables_markdown() -> str:
    """The manual of every table, as Markdown."""
    lines = []
    for manual in map(table_manual, TABLE_NAMES):
        lines += [
            f"### {manual['table']}",
            "",
            manual["description"],
            "",
            "| Column | Type | Meaning |",
            "|---|---|---|",
        ]
        lines += [f"| `{column}` | {text.replace('. ', ' | ', 1)} |" for column, text in manual["columns"].items()]
        lines.append("")
    return "\n".join(lines)


class ListAllTables(Reader):
    """List the tables that you can query. Free. Returns `tables`, as `{name: description}`, and `count`."""

    module = ""

    def read(self, world: World, past: Past) -> Data:
        return {"tables": {name: table_manual(name)["description"] for name in TABLE_NAMES}, "count": len(TABLE_NAMES)}


class DescribeTables(Reader):
    """Describe the columns of one table, of a list of tables, or by default of all. Free.

    Returns `tables`, as `{name: {"table": ..., "description": ..., "columns": {name: text}}}`.
    """

    module = ""
    example = {"table_names": ["subscriptions", "ledger"]}

    table_names: list[str] | str | None = None

    def read(self, world: World, past: Past) -> Data:
        return {"tables": {name: table_manual(name) for name in asked_for(self.table_names, TABLE_NAMES)}}


def asked_for(names: list[str] | str | None, every: tuple[str, ...]) -> tuple[str, ...]:
    """The names that an argument means: one, several, or by default all."""
    if not names or names == "all":
        return every
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))
