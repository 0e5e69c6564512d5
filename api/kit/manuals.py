"""The player's manuals, made from the definitions of the tools, the tables and the commands."""

import inspect
import json
import re
from argparse import HelpFormatter
from functools import partial
from importlib.resources import files

from ceosim.api import client
from ceosim.api.client._operation.grammar import operation_parser
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Command, Data, Reader
from ceosim.domain.notes.scripts import CODE_RUNNERS
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.views.manuals.briefing import briefing
from ceosim.domain.views.manuals.table_manual import TABLE_NAMES, table_manual, tables_markdown
from ceosim.domain.views.manuals.tool_manual import tool_manual, tools_markdown

_TOOLS_OPENING = """\
# Tools

After `import novamind_api as nm`, call a tool as in `nm.pricing.set_prices(A=12)`. It returns its data, or raises
`nm.NovaMindAPIError` and changes nothing. `next_week` and `next_day` are commands (see `cli-reference.md`). Other tools
without a module are called as in `nm._client.call("list_all_tables")`.

"""
_TABLES_OPENING = """\
# Tables

Read them with `./novamind-operation query SQL`, or with `nm.query(sql)["rows"]`, which is a list of dicts.

"""
_COMMANDS_OPENING = """\
# ./novamind-operation

Exit codes: 0 done, 1 failed, 2 bad usage. Scripts are stopped after 300 seconds.
"""


def manuals(scenario: Scenario | None = None) -> dict[str, str]:
    """The text of each manual, by its path under `docs/`. They describe one scenario, by default the usual one."""
    scenario, commands = scenario or build_scenario(), _commands_markdown()
    instructions = (files("ceosim.api.kit") / "instructions.md").read_text(encoding="utf-8")
    pages = {
        "simulator-instructions.md": instructions.replace("{briefing}", briefing(scenario)),
        "tools-reference.md": _TOOLS_OPENING + tools_markdown(TOOLS.values(), scenario),
        "tables-reference.md": _TABLES_OPENING + tables_markdown(scenario),
        "cli-reference.md": commands,
        "cli.md": commands,
    }
    for module in {tool.module for tool in TOOLS.values() if tool.module}:
        entries = [_entry(tool, scenario) for tool in TOOLS.values() if tool.module == module]
        pages[f"api/{module}.json"] = _json(entries)
    return pages | {f"tables/{name}.json": _json(table_manual(name, scenario)) for name in TABLE_NAMES}


def _entry(tool: type[Command], scenario: Scenario) -> Data:
    """A tool's entry under `api/`. The library's docstrings end by naming the keys that come back."""
    library_doc = inspect.getdoc(getattr(getattr(client, tool.module), tool.name())) or ""
    returns = library_doc[library_doc.index("Returns ") :]
    keys = [key for listed in re.findall(r"`\{(.*?)\}`", returns) for key in listed.split(", ")]
    impact = "Reads only." if issubclass(tool, Reader) else "Recorded at once. Refused after the game has ended."
    return tool_manual(tool, scenario) | {
        "returns": returns,
        "output_schema": {"type": "object", "properties": {key: {} for key in keys}},
        "impact": "Whatever the code does." if tool.name() in CODE_RUNNERS else impact,
    }


def _commands_markdown() -> str:
    sections = [_COMMANDS_OPENING]
    for name, parser in operation_parser(server_mode=False)[1].items():
        parser.formatter_class = partial(HelpFormatter, width=110)  # and not the terminal's
        sections.append(f"## {name}\n\n```\n{parser.format_help()}```\n")
    return "\n".join(sections)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
