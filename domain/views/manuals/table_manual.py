"""The tables' manual."""

import inspect
from typing import get_args

from ceosim.domain.command import Data, Past, Reader, require_among
from ceosim.domain.names import GROUPS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.world import World
from ceosim.domain.views.manuals.table_descriptions import table_descriptions, values_never_taken
from ceosim.domain.views.tables.shapes import SHAPES

TABLE_NAMES = tuple(SHAPES)


def table_manual(name: str, scenario: Scenario) -> Data:
    """One table's manual in a scenario. `columns` maps each name, in order, to its type and description."""
    from ceosim.domain.views.tables.models import MODELS

    require_among("table", [name], TABLE_NAMES)
    model, shape = MODELS[name], SHAPES[name]
    choices, described = shape.choices, table_descriptions(scenario)
    columns, absent = {}, values_never_taken(scenario)
    for column, field in model.model_fields.items():
        nullable = type(None) in get_args(field.annotation)
        meaning = described.get(f"{name}.{column}", field.description)
        text = f"{shape.columns[column]}{' or NULL' if nullable else ''}. {meaning}"
        if choices.get(column, GROUPS) != GROUPS:
            text += f" Values: {', '.join(repr(value) for value in choices[column] if value not in absent)}."
        columns[column] = text
    return {"table": name, "description": described.get(name, inspect.getdoc(model)), "columns": columns}


def tables_markdown(scenario: Scenario) -> str:
    """The manual of every table in a scenario, as Markdown."""
    lines = []
    for manual in (table_manual(name, scenario) for name in TABLE_NAMES):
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
        tables = {name: table_manual(name, world.scenario)["description"] for name in TABLE_NAMES}
        return {"tables": tables, "count": len(tables)}


class DescribeTables(Reader):
    """Describe the columns of one table, of a list of tables, or by default of all. Free.

    Returns `tables`, as `{name: {"table": ..., "description": ..., "columns": {name: text}}}`.
    """

    module = ""
    example = {"table_names": ["subscriptions", "ledger"]}

    table_names: list[str] | str | None = None

    def read(self, world: World, past: Past) -> Data:
        names = asked_for(self.table_names, TABLE_NAMES)
        return {"tables": {name: table_manual(name, world.scenario) for name in names}}


def asked_for(names: list[str] | str | None, every: tuple[str, ...]) -> tuple[str, ...]:
    """The names that an argument means: one, several, or by default all."""
    if not names or names == "all":
        return every
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))
