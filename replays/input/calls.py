"""Tool calls as people type them, such as `set_prices(A=12)`. They are parsed, never evaluated."""

import ast
from typing import Any, NamedTuple

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data
from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.engine.errors import Refused, unknown_name

_JSON_WORDS = {"true": True, "false": False, "null": None}


class Call(NamedTuple):
    """A tool's name with its arguments."""

    tool: str
    arguments: Data

    def __str__(self) -> str:
        return f"{self.tool}({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_WORDS[node.id]) if node.id in _JSON_WORDS else node


def parse_call(text: str) -> Call:
    """A module in front of the name is allowed, and a tool without arguments needs no brackets."""
    if len(text) > MAX_INPUT_BYTES:
        raise Refused(f"the call is past the limit of {MAX_INPUT_BYTES >> 20} MiB.")
    try:
        node = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", None) or "it is too involved"
        raise Refused(f"cannot read the call {text!r:.80}: {cause}. Write it like set_prices(A=12).") from None
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    if not isinstance(call.func, ast.Name | ast.Attribute):
        raise Refused(f"{text!r:.80} is not a tool call. Write it like set_prices(A=12).")
    tool = call.func.id if isinstance(call.func, ast.Name) else call.func.attr
    if tool not in TOOLS:
        raise unknown_name("tool", tool, TOOLS)
    named = {keyword.arg or "**": _literal(keyword.value) for keyword in call.keywords}
    if len(named) < len(call.keywords):
        raise Refused(f"the call to {tool} gives an argument twice.")
    return Call(tool, TOOLS[tool].bind([_literal(argument) for argument in call.args], named))


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(_JsonWords().visit(node))
    except (ValueError, TypeError, RecursionError):
        shown = ast.unparse(node) if sum(1 for _ in ast.walk(node)) < 100 else "an argument"
        raise Refused(f"{shown:.80} is not a plain value. Use numbers, quoted text, lists and dicts.") from None
