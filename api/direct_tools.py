"""The game's tools for a model to call directly, as MCP and the `tools` harness offer them."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ceosim.api.sandbox.bubblewrap import Sandbox
from ceosim.api.server.game import ServedGame
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Command, Data, Reader, require_among
from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.argument_types import input_schema, object_of
from ceosim.domain.views.manuals.descriptions import tool_description
from ceosim.engine.errors import Refused
from ceosim.engine.sql.guard import MAX_SECONDS
from ceosim.replays.run.retries import STEP_TOOLS

_CODE_RUNNERS = ("python_exec", "run_script")
_CLIENT_CALL = """
import json, sys
sys.path.insert(0, "docs")
from novamind_api import _running
function, arguments = json.load(sys.stdin)
result = getattr(_running, function)(*arguments)
print(result if isinstance(result, str) else json.dumps(result, ensure_ascii=False), end="")
"""


class ToolSpec(NamedTuple):
    """A tool as a model is shown it."""

    name: str
    description: str
    schema: Data
    reads_only: bool = False

    def as_function(self) -> Data:
        """The tool in the form of OpenAI's chat completions. Its schema is shared."""
        function = {"name": self.name, "description": self.description, "parameters": self.schema}
        return {"type": "function", "function": function}


def object_schema(required: dict[str, str], optional: dict[str, str] | None = None) -> Data:
    """The schema of a tool's arguments, each of which is given with its JSON type."""
    needed, others = ({name: {"type": kind} for name, kind in kinds.items()} for kinds in (required, optional or {}))
    return object_of(needed, others)


_QUERY = ToolSpec(
    "query",
    "Run one SQLite SELECT on the company's tables (see `describe_tables`). Free. It returns at most 5,000 rows.",
    object_schema({"sql": "string"}),
    reads_only=True,
)


@lru_cache(maxsize=16)
def tool_specs(scenario: Scenario, *, with_code: bool = False) -> tuple[ToolSpec, ...]:
    """The game's tools, described for a scenario. Their schemas are shared, so copy one before changing it."""
    return (*(_spec(tool, scenario) for tool in TOOLS.values() if with_code or tool.module != "scripts"), _QUERY)


class DirectTools:
    """The tools of one game, described for its scenario. Those that keep or run code need a shell to run it in."""

    def __init__(self, game: ServedGame, shell: Sandbox | None = None, query_seconds: float = MAX_SECONDS) -> None:
        self._game, self._shell, self._query_seconds = game, shell, query_seconds
        with game.locked() as run:
            self.specs = list(tool_specs(run.world.scenario, with_code=shell is not None))
        self._types = {spec.name: spec.schema["properties"] for spec in self.specs}

    def call(self, name: str, arguments: Data) -> str:
        """Call a tool. A step gives the dashboard's text, and any other tool its data as JSON. Raises `Refused`."""
        require_among("tool", [name], list(self._types))
        arguments = self.unquoted(name, arguments)
        if name == _QUERY.name:
            require_among("argument of query", arguments, ["sql"])
            return _as_text(self._game.query(arguments.get("sql", ""), self._query_seconds))
        data, refusal, _ = self._game.send(name, arguments)
        if data is None:
            raise Refused(self._game.without_paths(str(refusal)))
        if self._shell and name in _CODE_RUNNERS:
            return _on_players_side(self._shell, "run_code", data["code"])
        if self._shell and name in STEP_TOOLS and "calculations" in data:
            return _on_players_side(self._shell, "with_calculations", data["dashboard"], data["calculations"])
        return str(data["dashboard"]) if name in STEP_TOOLS else _as_text(data)

    def unquoted(self, name: str, arguments: Data) -> Data:
        """A tool's arguments, as the game is to get them."""
        return {key: _unquoted(value, self._types[name].get(key, {})) for key, value in arguments.items()}


def _unquoted(value: Any, schema: Data) -> Any:
    """The value that some JSON text holds, if the argument takes such values. Some clients quote what they send."""
    kinds = {choice.get("type") for choice in schema.get("anyOf", [schema])}
    if isinstance(value, str) and schema:
        with suppress(ValueError, RecursionError):
            held = json.loads(value)
            if "string" not in kinds or (isinstance(held, list) and "array" in kinds):
                return held
    return value


def _spec(tool: type[Command], scenario: Scenario) -> ToolSpec:
    description = tool_description(tool, scenario) + (f"\n\nExample: {_as_text(tool.example)}" if tool.example else "")
    reads_only = issubclass(tool, Reader) and tool.name() not in _CODE_RUNNERS
    return ToolSpec(tool.name(), description, input_schema(tool, scenario), reads_only)


def _on_players_side(shell: Sandbox, function: str, *arguments: object) -> str:
    finished = shell.run(["python", "-c", _CLIENT_CALL], json.dumps([function, arguments]).encode())
    return finished.stdout + finished.stderr


def _as_text(data: Data) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
