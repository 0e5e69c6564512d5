"""From a tool call to the events of its log entry."""

from typing import NamedTuple

from msgspec.structs import replace

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, Past, Reader
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.play import Event
from ceosim.domain.simulator import Simulator
from ceosim.engine.errors import DamagedLog, Refused, unknown_name


class Handled(NamedTuple):
    """What came of a tool call."""

    record: CommandHandled
    events: list[Event]  # the record, and then what followed
    result: Data
    argument_at_fault: str | None = None  # no part of the log


def handle(simulator: Simulator, past: Past, asked: CommandHandled) -> Handled:
    """Decide a call and apply what follows. A refusal is recorded, not raised."""
    record = CommandHandled(asked.tool, asked.arguments, asked.at, request_id=asked.request_id)
    result: Data = {}
    events: list[Event] = []
    argument_at_fault = None
    try:
        if asked.tool not in TOOLS:
            raise unknown_name("tool", asked.tool, TOOLS)
        command = TOOLS[asked.tool].parse(asked.arguments)
        if isinstance(command, Reader):
            result = command.read(simulator.world, past)
        else:
            result, decided = simulator.act(command)
            record.result = result
            events = [
                replace(event, request_id=asked.request_id) if isinstance(event, StepRequested) else event
                for event in decided
            ]
    except DamagedLog:
        raise
    except Refused as refusal:
        record.refusal, record.refusal_kind = str(refusal), refusal.kind
        argument_at_fault = _argument_at_fault(asked.tool, refusal)
    record.cash_cents = simulator.world.business.cash_cents
    return Handled(record, [record, *events], result, argument_at_fault)


def _argument_at_fault(tool: str, refusal: Refused) -> str | None:
    """A tool with one argument need not name it, unless the fault lies elsewhere: with cash, say."""
    names = TOOLS[tool].__struct_encode_fields__ if tool in TOOLS else ()
    if len(names) == 1 and refusal.kind in ("bad_value", "unknown_name", "other"):
        return names[0]
    return refusal.argument if refusal.argument in names else None
