"""Tools, calls and messages in the form of OpenAI's chat completions, which chat templates and trainers share."""

import copy
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ceosim.api.direct_tools import ToolSpec
from ceosim.domain.command import Data
from ceosim.domain.validation import plain_data, valid_unicode
from ceosim.engine.errors import Refused

MAX_ARGUMENT_CHARACTERS = 100_000

_MAX_NAME_CHARACTERS = 80
_NO_CALL = 'a tool call is a JSON object with a "name" and "arguments".'

_NAMES_OF_ARGUMENTS = ("arguments", "parameters", "args", "input")  # OpenAI's, Llama's, LangChain's and Anthropic's
_NOT_ARGUMENTS = {"name", "function", "id", "call_id", "type", "index", *_NAMES_OF_ARGUMENTS}


class ToolCall(NamedTuple):
    """A call as a model made it. Nothing about its arguments has been checked."""

    id: str | None
    name: str
    given: Any

    def arguments(self) -> Data:
        """The arguments as plain data. Raises `Refused` if the call is malformed."""
        if not self.name:
            raise Refused(_NO_CALL)
        is_text = isinstance(self.given, str)
        if self.given is None or (is_text and not self.given.strip()):
            return {}
        size = len(self.given) if is_text else _characters(self.given)
        if size > MAX_ARGUMENT_CHARACTERS:
            raise Refused(f"the arguments are past the limit of {MAX_ARGUMENT_CHARACTERS:,} characters.")
        try:
            arguments = plain_data(json.loads(self.given) if is_text else self.given)
        except (ValueError, RecursionError):
            raise Refused(f"the arguments of {self.name} are not valid JSON.") from None
        if arguments is None:
            return {}
        if not isinstance(arguments, dict):
            raise Refused(f"the arguments of {self.name} must be a JSON object, with each under its name.")
        return arguments

    def answer(self, content: str) -> Data:
        """The message that answers this call."""
        addressed = {} if self.id is None else {"tool_call_id": self.id}
        return {"role": "tool", **addressed, "name": self.name, "content": content}


def chat_tools(specs: Iterable[ToolSpec]) -> list[Data]:
    """Function schemas for some tools. They are the caller's own to change."""
    return [copy.deepcopy(spec.as_function()) for spec in specs]


def read_calls(reply: Any) -> list[ToolCall]:
    """The calls in a list of them, a lone call or an assistant message: as dicts, or as a client library's objects."""
    if _field(reply, "role") is not None or _has(reply, "tool_calls"):
        reply = _field(reply, "tool_calls")
    if reply is None or isinstance(reply, str):  # text alone calls nothing
        return []
    return [_read_call(item) for item in (reply if isinstance(reply, list | tuple) else [reply])]


def _read_call(item: Any) -> ToolCall:
    function = _field(item, "function")
    if isinstance(function, str):  # as Inspect has it
        name, function = function, item
    else:
        function = item if function is None else function
        name = _field(function, "name")
    shown = valid_unicode(name[:_MAX_NAME_CHARACTERS]) if isinstance(name, str) else ""
    call_id = _field(item, "call_id") or _field(item, "id")  # OpenAI's Responses have both, and answer the first
    return ToolCall(valid_unicode(call_id) if isinstance(call_id, str) else None, shown, _given(function))


def _given(function: Any) -> Any:
    """A call's arguments, wherever they are. To overlook them would be to make another call than was meant."""
    for name in _NAMES_OF_ARGUMENTS:
        if (given := _field(function, name)) is not None:
            return given
    if isinstance(function, Mapping):  # small models put them beside the name
        return {name: value for name, value in function.items() if name not in _NOT_ARGUMENTS}
    return None


def _has(holder: Any, name: str) -> bool:
    return name in holder if isinstance(holder, Mapping) else hasattr(holder, name)


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def _characters(value: Any) -> int:
    """A lower bound on the length of a value as JSON. It stops counting past the limit, so a cycle ends too."""
    size, waiting = 0, [value]
    while waiting and size <= MAX_ARGUMENT_CHARACTERS:
        item = waiting.pop()
        size += len(item) if isinstance(item, str | Mapping | list | tuple) else 0
        if isinstance(item, Mapping | list | tuple) and size <= MAX_ARGUMENT_CHARACTERS:
            waiting += [*item, *item.values()] if isinstance(item, Mapping) else item
    return size
