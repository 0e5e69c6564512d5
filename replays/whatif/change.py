"""What a what-if changes: actions added, recorded actions dropped, and the world itself."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, Reader
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.names import MAX_DAYS
from ceosim.domain.outside.competitor import ShockScheduled
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import change_scenario, dotted_figures
from ceosim.domain.state.agenda import Launch
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data, whole_number
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.input.calls import Call, parse_call
from ceosim.replays.whatif.recording import RecordedCall

_READ_ONLY_AT_THE_START = ("days", "cash", "start.reputation", "groups.*.known_at_start", "*.leads_per_1000_usd.*")
_DROP = re.compile(r"(?P<call>.*?)\s*(?:@\s*(?P<first>\d{1,9})\s*(?P<onwards>-\s*(?P<last>\d{1,9})?)?)?", re.DOTALL)


class Change(Struct, frozen=True):
    """By default nothing, which is the arm that a change is held against."""

    calls: Sequence[Call] = ()
    dropped: frozenset[int] = frozenset()  # positions in the log
    figures: Data = {}  # of the scenario
    shocks: Mapping[int, float] = {}  # by day
    hold: bool = True

    def in_words(self) -> list[str]:
        """All but what is dropped."""
        return [
            *map(call_in_words, self.calls),
            *(f"{key} = {_without_noise(value)}" for key, value in self.figures.items()),
            *(f"a competitor's launch of {_without_noise(size)} on day {day}" for day, size in self.shocks.items()),
        ]

    def world_events(self, world: World) -> list[Event]:
        events: list[Event] = []
        if self.figures:
            scenario = change_scenario(world.scenario, self.figures)
            for key in figures_changed(world.scenario, scenario):
                if any(fnmatchcase(key, pattern) for pattern in _READ_ONLY_AT_THE_START):
                    raise Refused(f"{key} is fixed when a game starts. Start a new game to change it.")
            events.append(ScenarioChanged.to(scenario))
        for day, size in self.shocks.items():
            day = whole_number("the day of a shock", day, world.day + 1, world.scenario.days)
            if type(size := plain_data(size)) not in (int, float) or not 0 < size <= 1:
                raise Refused(f"a shock's size is the quality it adds, above 0 and at most 1, not {size!r:.40}.")
            events.append(ShockScheduled(Launch(day, float(size))))
        return events


def call_in_words(call: Call) -> str:
    """A call as it is shown to a reader."""
    return str(Call(call.tool, _without_noise(call.arguments)))


def _without_noise(value: Any) -> Any:
    """A figure without the last digits that arithmetic leaves in it, as in 345.20000000000005."""
    if isinstance(value, dict):
        return {key: _without_noise(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_without_noise, value))
    return float(f"{value:.12g}") if isinstance(value, float) else value


def figures_changed(old: Scenario, new: Scenario) -> Data:
    """The scenario's figures that differ, with their new values, by dotted key."""
    before = dotted_figures(old)
    return {key: value for key, value in dotted_figures(new).items() if value != before[key]}


def read_calls(given: Iterable[str | Call]) -> list[Call]:
    """The tool calls that a user gave, parsed."""
    calls = []
    for item in given:
        if not isinstance(item, str | Call):
            raise Refused(f"an action is text such as 'set_prices(A=12)', not {item!r:.40}.")
        tool, arguments = parse_call(item) if isinstance(item, str) else item
        if tool not in TOOLS:
            raise unknown_name("tool", tool, TOOLS)
        if issubclass(TOOLS[tool], Reader) or tool in ("next_week", "next_day"):
            raise Refused(f"{tool} is not an action that a what-if can add.")
        calls.append(Call(tool, plain_data(arguments)))
        TOOLS[tool].parse(calls[-1].arguments)
    return calls


def find_dropped(text: str, recorded_calls: Sequence[RecordedCall], day: int) -> list[RecordedCall]:
    """`text` is a tool, a call or `all`, and then `@56`, `@56-84` or `@56-`. With no day it means the what-if's own."""
    parts = _DROP.fullmatch(text.strip())
    assert parts
    first = int(parts["first"] or day)
    last = int(parts["last"] or MAX_DAYS) if parts["onwards"] else first
    if first < day:
        raise Refused(f"cannot drop {text!r:.80}: the what-if begins on day {day}.")
    wanted = None if parts["call"].lower() == "all" else parse_call(parts["call"])
    alike = [
        recorded
        for recorded in recorded_calls
        if recorded.is_decision and (wanted is None or _matches(recorded.call, wanted))
    ]
    if found := [recorded for recorded in alike if first <= recorded.day <= last]:
        return found
    days = ", ".join(map(str, list(dict.fromkeys(recorded.day for recorded in alike))[:10]))
    hint = f"Such decisions were made on day {days}." if days else f"There is none from day {day} on."
    when = f"day {first}" if first == last else f"days {first} to {last}"
    raise Refused(f"nothing to drop: no call like {parts['call']!r:.80} changed anything on {when}. {hint}")


def _matches(call: Call, wanted: Call) -> bool:
    if call.tool != wanted.tool:
        return False
    given, sought = (TOOLS[call.tool].respelled(plain_data(each.arguments)) for each in (call, wanted))
    return all(given.get(name) == value for name, value in sought.items())
