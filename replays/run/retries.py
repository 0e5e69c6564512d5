"""Retry by id: a repeated request gets the saved answer and changes nothing, also after a restart."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import msgspec
import xxhash

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, Reader
from ceosim.domain.notes.journal import AnswerSaved, CommandHandled, StepRequested
from ceosim.domain.validation import plain_data, whole_number
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.run.run import OnDay, Run

STEP_TOOLS = ("next_week", "next_day")

_KINDS = (Kind.COMMAND, Kind.STEP, Kind.NOTE)


class UsedRequestId(Refused):
    """The request id has been used for a different request."""


class Answer(NamedTuple):
    """What a request got: its data or its refusal, and whether that was saved from an earlier try."""

    data: Data | None
    refusal: str | None = None
    repeated: bool = False


class Requests:
    """A run's requests, by id.

    A step that was cut short is finished before any action, and a new step is taken as its retry.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._positions: dict[str, int] = {}  # of the latest entry about each request id
        self._indexed_through = 0

    def send(self, tool: str, arguments: Mapping[str, Any], request_id: str | None, on_day: OnDay) -> Answer:
        """Carry out a request, unless one with its id has been carried out already."""
        digest = _digest(tool, plain_data(arguments))
        if request_id is not None and (record := self._record(request_id)):
            if digest != (
                record.request_digest if isinstance(record, AnswerSaved) else _digest(record.tool, record.arguments)
            ):
                raise UsedRequestId(f"the request id {request_id!r} has been used for a different request.")
            if self.status(request_id) == "done":
                return self.saved_answer(request_id)
        reads_only = issubclass(TOOLS.get(tool, Reader), Reader)
        try:
            resumed = not reads_only and self._run.resume(on_day)
            if resumed and tool in STEP_TOOLS:
                data = step_answer(self._run)
            else:
                data = self._run.call(tool, arguments, request_id, on_day)
        except DamagedLog:
            raise
        except Refused as refusal:
            return Answer(None, str(refusal))
        if request_id is not None and self._run.writable and (reads_only or tool in STEP_TOOLS):
            plain = msgspec.to_builtins(data, enc_hook=lambda number: number.item())
            self._run.record(Kind.NOTE, [AnswerSaved(request_id, tool, digest, plain)])
        return Answer(data)

    def send_on(self, day: int, tool: str, arguments: Mapping[str, Any], request_id: str | None) -> Data:
        """Carry out a request that was decided on a day, unless the game has moved on or has carried it out already."""
        record = None if request_id is None else self._record(request_id)
        if isinstance(record, CommandHandled) and record.result:
            if _digest(tool, plain_data(arguments)) != _digest(record.tool, record.arguments):
                raise UsedRequestId(f"the request id {request_id!r} has been used for a different request.")
            return record.result
        if whole_number("day", day, 0) != self._run.day:
            raise Refused(f"the game is on day {self._run.day}, and this was meant for day {day}, so nothing was done.")
        return self._run.call(tool, arguments, request_id)

    def status(self, request_id: str) -> Literal["unknown", "interrupted", "done"]:
        """How far the request with this id got."""
        if self._record(request_id) is None:
            return "unknown"
        step = self._run.history.unfinished_step()
        return "interrupted" if step and step.request_id == request_id else "done"

    def tool_of(self, request_id: str) -> str | None:
        """The tool that the request with this id used."""
        record = self._record(request_id)
        return record.tool if record else None

    def saved_answer(self, request_id: str) -> Answer:
        """The answer to a request that is done."""
        record = self._record(request_id)
        if isinstance(record, AnswerSaved):
            return Answer(record.answer, repeated=True)
        assert record
        for step in self._run.history.events_at(self._positions[request_id], StepRequested):
            # Something else finished the step, or the process died just as it ended.
            with self._run.branch(min(step.target_day, self._run.day)) as then:
                return Answer(step_answer(then), repeated=True)
        return Answer(record.result, record.refusal, repeated=True)

    def _record(self, request_id: str) -> CommandHandled | AnswerSaved | None:
        self._catch_up()
        position = self._positions.get(request_id)
        return self._run.history.events_at(position, CommandHandled, AnswerSaved)[0] if position else None

    def _catch_up(self) -> None:
        """Passes over the days, which are nearly all of the log's bytes."""
        log, found = self._run.log, dict[str, int]()
        position = log.last_position(_KINDS, log.head.position)
        while position and position > self._indexed_through:
            for event in self._run.history.events_at(position, CommandHandled, AnswerSaved):
                if event.request_id is not None:
                    found.setdefault(event.request_id, position)
            position = log.last_position(_KINDS, position - 1)
        self._positions |= found
        self._indexed_through = log.head.position


def step_answer(run: Run) -> Data:
    """What a step that ended on the run's present day answers."""
    return {"success": True, "day": run.day, "dashboard": dashboard_text(run.dashboard())}


def _digest(tool: str, arguments: Data) -> str:
    return xxhash.xxh3_128_hexdigest(msgspec.msgpack.encode((tool[:200], arguments), order="deterministic"))
