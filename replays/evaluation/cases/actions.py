"""The tool calls that an answer may carry, and how a model writes them. They are parsed, never evaluated."""

import ast
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Reader
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.domain.views.manuals.descriptions import tool_description
from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.evaluation.cases.answer import ToolCall
from ceosim.replays.evaluation.cases.case import Origin
from ceosim.replays.input.calls import Call, parse_call
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import read_calls

_NOT_DECISIONS = ("log_rationale", "log_forecast", "next_day", "next_week")
_BLOCK = re.compile(r"^[ \t]*```[ \t]*(?P<label>\w*)[ \t]*\r?\n(?P<code>.*?)(?:^[ \t]*```|\Z)", re.M | re.S)
_TOOL_CALL = re.compile(rf"\b(?:{'|'.join(TOOLS)})\(")

_HOW_TO_ACT = """

To carry out your decisions, end with one block of tool calls, one a line, with plain values as arguments:

```actions
tool_name(argument=value)
```

Leave the block out if you change nothing. The tools:

"""


def how_to_act(origin: Origin) -> str:
    """The tools as a case's game has them, but for those of negotiations: a situation names no single customer."""
    scenario = build_scenario(_rule_set(origin))
    offered = {name: tool for name, tool in TOOLS.items() if _decides(name) and tool.module != "enterprise"}
    return _HOW_TO_ACT + "\n\n".join(
        f"{name}({', '.join(tool.__struct_fields__)}): {' '.join(tool_description(tool, scenario).split())} "
        f"Example: {Call(name, tool.example)}"
        for name, tool in offered.items()
    )


def _rule_set(origin: Origin) -> str:
    """The rule set that an origin names, or else its run's. A case can be answered where its run is not at hand."""
    if origin.rules or not (Path(origin.run) / LOG_FILE).exists():
        return origin.rules or DEFAULT_RULE_SET
    with Run.open(Path(origin.run), writable=False) as run:
        return run.history.start.rules


def split_reply(reply: str) -> tuple[str, tuple[ToolCall, ...]]:
    """The prose, and the calls of every code block that is labelled `actions` or calls a tool."""
    calls: list[Call] = []

    def take(block: re.Match[str]) -> str:
        if block["label"].casefold() != "actions" and not _TOOL_CALL.search(block["code"]):
            return block[0]
        calls.extend(_calls_in(textwrap.dedent(block["code"])))
        return ""

    if not (prose := _BLOCK.sub(take, reply).strip()):
        raise Refused("the reply has tool calls and no memo.")
    return prose, tuple(ToolCall(*call) for call in decisions(calls))


def decisions(calls: Iterable[Call]) -> list[Call]:
    """Checked, and without those that only read, write to the journal or let time pass."""
    wanted = [call for call in calls if call.tool not in TOOLS or not _is_passive(call.tool)]
    for call in wanted:
        if call.tool in TOOLS and not _decides(call.tool):
            raise Refused(f"{call.tool} is for scripts, and an answer's code is never run.")
    return read_calls(wanted)


def _is_passive(tool: str) -> bool:
    return tool in _NOT_DECISIONS or (issubclass(TOOLS[tool], Reader) and TOOLS[tool].module != "scripts")


def _decides(tool: str) -> bool:
    return not _is_passive(tool) and TOOLS[tool].module != "scripts"


def _calls_in(code: str) -> list[Call]:
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", None) or "they are too involved"
        raise Refused(f"cannot read the tool calls: {cause}. Write one a line, like set_prices(A=12).") from None
    return [parse_call(ast.get_source_segment(code, statement) or "") for statement in statements]
