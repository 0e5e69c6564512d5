"""The tools' manual."""

import copy
from collections.abc import Iterable, Mapping
from typing import ClassVar

import msgspec

from ceosim.domain.command import Command, Data, Past, Reader, require_among
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.world import World
from ceosim.domain.views.manuals.argument_types import input_schema
from ceosim.domain.views.manuals.descriptions import tool_description
from ceosim.domain.views.manuals.table_manual import asked_for


def tool_manual(tool: type[Command], scenario: Scenario) -> Data:
    """One tool's manual in a scenario, as data."""
    schema = input_schema(tool, scenario)
    name = f"{tool.module}.{tool.name()}".lstrip(".")
    fields = msgspec.structs.fields(tool)
    signature = ", ".join(field.encode_name + ("" if field.required else f"={field.default!r}") for field in fields)
    return {
        "name": tool.name(),
        "python_call": f"{name}({signature})",
        "category": tool.module,
        "description": tool_description(tool, scenario),
        "parameters": schema["properties"],
        "inputSchema": schema,
        "example_call": {"tool": tool.name(), "arguments": copy.deepcopy(tool.example)},
    }


def tools_markdown(tools: Iterable[type[Command]], scenario: Scenario) -> str:
    """The manual of some tools in a scenario, as Markdown."""
    lines = []
    for tool in sorted(tools, key=lambda tool: (not tool.module, tool.module)):
        manual = tool_manual(tool, scenario)
        lines += [f"### {tool.name()}", "", f"`{manual['python_call']}`", "", manual["description"], ""]
        if tool.example:
            arguments = ", ".join(f"{name}={value!r}" for name, value in tool.example.items())
            lines += [f"Example: `{tool.name()}({arguments})`", ""]
    return "\n".join(lines)


class GetToolDocumentation(Reader):
    """Give the manual of one tool, of a list of tools, or by default of all. Free.

    Returns `tools`, by name, each with its `description`, `python_call`, `inputSchema` and `example_call`.
    """

    module = ""
    example = {"tool_names": ["set_prices"]}
    catalog: ClassVar[Mapping[str, type[Command]]]  # handed in by the catalog, which lists this tool too

    tool_names: list[str] | str | None = None

    def read(self, world: World, past: Past) -> Data:
        tools = self.catalog
        names = asked_for(self.tool_names, tuple(tools))
        require_among("tool", names, list(tools))
        return {"tools": {name: tool_manual(tools[name], world.scenario) for name in names}}
