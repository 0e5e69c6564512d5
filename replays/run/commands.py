"""From a tool call to the events of its log entry."""

from msgspec import Struct
from msgspec.structs import replace

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, Past, Reader
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.play import Event
from ceosim.domain.simulator import Simulator
from ceosim.engine.errors import DamagedLog, Refused, unknown_name

READERS = {name: tool for name, tool in TOOLS.items() if issubclass(tool, Reader)}
_ACTIONS = {name: tool for name, tool in TOOLS.items() if not issubclass(tool, Reader)}


class Handled(Struct):
    """What came of a tool call."""

    events: list[Event]  # its record, and then what followed
    result: Data = {}
    step: StepRequested | None = None  # the last of the events, if the call asks for days to be played
    argument_at_fault: str | None = None  # no part of the log


def handle(simulator: Simulator, past: Past, record: CommandHandled) -> Handled:
    """Decide a call, apply what follows, and complete its record. A refusal is recorded, not raised."""
    try:
        if record.tool in _ACTIONS:
            decision = simulator.act(_ACTIONS[record.tool].parse(record.arguments))
            record.result = decision.result
            handled = Handled([record, *decision.events], decision.result)
            if type(step := handled.events[-1]) is StepRequested:
                handled.step = handled.events[-1] = replace(step, request_id=record.request_id)
        elif record.tool in READERS:
            handled = Handled([record], READERS[record.tool].parse(record.arguments).read(simulator.world, past))
        else:
            raise unknown_name("tool", record.tool, TOOLS)
    except DamagedLog:
        raise
    except Refused as refusal:
        record.refusal, record.refusal_kind = str(refusal), refusal.kind
        handled = Handled([record], argument_at_fault=_argument_at_fault(record.tool, refusal))
    record.cash_cents = simulator.world.business.cash_cents
    return handled


def _argument_at_fault(tool: str, refusal: Refused) -> str | None:
    """A tool with one argument need not name it, unless the fault lies elsewhere: with cash, say."""
    names = TOOLS[tool].__struct_encode_fields__ if tool in TOOLS else ()
    if len(names) == 1 and refusal.kind in ("bad_value", "unknown_name", "other"):
        return names[0]
    return refusal.argument if refusal.argument in names else None
